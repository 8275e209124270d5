"""The lock file's format."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any

from skillzip_lint.stored import Format

LOCK_FILE = "skillzip.lock"
VERDICTS_FILE = "skillzip-verdicts.lock"
_FORMAT = Format("lock", version=1, key="removals")


@dataclass(frozen=True, order=True)
class Spot:
    """A place in a file, told by what stands around it, so that it survives edits."""

    path: str
    """Relative to the bundle. For a guarantee, the environment contract."""
    line: int = 0
    headings: tuple[str, ...] = ()
    scope: tuple[str, ...] = ()
    after: str = ""
    before: str = ""
    """Fingerprints of the blocks on either side."""


@dataclass(frozen=True, order=True)
class Removal:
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
    """What the witness says, if it says it in other words."""
    verdict: str = ""
    """For a `model` witness, the id of the question that was answered."""


def dump_lock(removals: Iterable[Removal]) -> bytes | None:
    """None if there are no removals."""
    records = [_filled(vars(each)) for each in sorted(set(removals))]
    return _FORMAT.dump(records) if records else None


def parse_lock(data: bytes) -> list[Removal]:
    return _FORMAT.parse(LOCK_FILE, data, lambda record: _build(Removal, record))


def _filled(record: dict[str, Any]) -> dict[str, Any]:
    return {
        key: _filled(vars(value)) if isinstance(value, Spot) else value
        for key, value in record.items()
        if value or key in ("bundle", "path")
    }


_FIELD_TYPES = {kind: {each.name: each.type for each in fields(kind)} for kind in (Spot, Removal)}


def _build(kind: Any, value: Any) -> Any:
    """Checked by hand, because every run reads the lock and pydantic is slow to start."""
    if kind in _FIELD_TYPES:
        return kind(**{key: _build(_FIELD_TYPES[kind][key], each) for key, each in value.items()})
    if kind == tuple[str, ...] and isinstance(value, list):
        return tuple(_build(str, each) for each in value)
    if type(value) is not kind:
        raise TypeError(f"{value!r} has the wrong type")
    if kind is str and "\0" in value:
        raise TypeError(f"{value!r} holds a NUL")
    return value
