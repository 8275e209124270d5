"""The lock file's format."""

from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Any, NamedTuple

from skillzip_lint.basics.errors import UsageError
from skillzip_lint.files.formats.json_lines import Format, Record
from skillzip_lint.files.formats.lock_conflicts import union

LOCK_FILE = "skillzip.lock"
VERDICTS_FILE = "skillzip-verdicts.lock"
_FORMAT = Format("lock", version=1, key="removals")


class Spot(NamedTuple):
    """A place in a file, told by what stands around it, so that it survives edits."""

    path: str
    """Relative to the bundle. For a guarantee, the environment contract."""
    line: int = 0
    headings: tuple[str, ...] = ()
    scope: tuple[str, ...] = ()
    after: str = ""
    before: str = ""
    """Fingerprints of the blocks on either side."""


class Removal(NamedTuple):
    bundle: str
    place: Spot
    text: str
    rule: str
    kind: str
    witness: Spot
    guarantee: str = ""
    sha256: str = ""
    """For an `environment` witness: the guarantee's id and the contract's digest."""
    stand_in: str = ""
    """The line that was left in the text's place, if any."""
    witness_text: str = ""
    """What the witness says, in a paraphrase or in new words that the author has accepted."""
    verdict: str = ""
    """For a `model` witness, the id of the question that was answered."""

    @property
    def witness_words(self) -> str:
        return self.witness_text or self.text


def dump_lock(removals: Iterable[Removal]) -> bytes | None:
    """None if there are no removals."""
    return _dump(_records(removals))


def parse_lock(data: bytes) -> list[Removal]:
    return _parse(data, lambda record: _build(Removal, record))


def _dump(records: list[dict[str, Any]]) -> bytes | None:
    groups = [list(group) for _, group in groupby(records, key=lambda record: record["bundle"])]
    return _FORMAT.dump(*groups) if groups else None


def _parse(data: bytes, build: Callable[[Any], Record]) -> list[Record]:
    try:
        return _FORMAT.parse(LOCK_FILE, data, build)
    except UsageError:
        if merged := union(data):
            return _FORMAT.parse(LOCK_FILE, merged, build)
        raise


def _records(removals: Iterable[Removal]) -> list[dict[str, Any]]:
    # Most come in order, as they were read, and sort fastest that way.
    return [_filled(each._asdict()) for each in sorted(dict.fromkeys(removals))]


def _filled(record: dict[str, Any]) -> dict[str, Any]:
    return {
        key: _filled(value._asdict()) if isinstance(value, Spot) else value
        for key, value in record.items()
        if value or key in ("bundle", "path")
    }


_STRINGS = tuple[str, ...]
_FIELD_TYPES = {kind: kind.__annotations__ for kind in (Spot, Removal)}


def _build(kind: Any, value: Any) -> Any:
    """Checked by hand, because every run reads the lock and pydantic is slow to start."""
    if type(value) is kind:
        if kind is str and "\0" in value:
            raise TypeError(f"{value!r} holds a NUL")
        return value
    if isinstance(value, list) and kind == _STRINGS:
        return tuple([_build(str, each) for each in value])
    if types := _FIELD_TYPES.get(kind):
        return kind(**{key: _build(types[key], each) for key, each in value.items()})
    raise TypeError(f"{value!r} has the wrong type")
