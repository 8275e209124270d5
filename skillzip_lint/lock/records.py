"""The lock file's format."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from typing import Any

from skillzip_lint.errors import UsageError

LOCK_FILE = "skillzip.lock"
VERSION = 1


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


def dump_lock(removals: Iterable[Removal]) -> bytes | None:
    """One removal to a line, so that changes to different skills merge. None if there are none."""
    lines = [
        json.dumps(_filled(asdict(each)), ensure_ascii=False) for each in sorted(set(removals))
    ]
    body = ",\n".join(lines)
    text = f'{{"version": {VERSION}, "removals": [\n{body}\n]}}\n'
    # A file name that isn't UTF-8 becomes a JSON escape.
    return text.encode(errors="backslashreplace") if lines else None


def parse_lock(data: bytes) -> list[Removal]:
    try:
        content = json.loads(data)
        if content["version"] != VERSION:
            raise UsageError(
                f"{LOCK_FILE} has format version {content['version']!r}, and this release reads "
                f"version {VERSION}: upgrade skillzip-lint"
            )
        return [_build(Removal, record) for record in content["removals"]]
    except (ValueError, RecursionError) as error:
        cause = "it holds a merge conflict" if b"\n<<<<<<<" in data else f"not valid JSON: {error}"
        raise UsageError(f"{LOCK_FILE} can't be read: {cause}") from error
    except (KeyError, TypeError, AttributeError) as error:
        raise UsageError(f"{LOCK_FILE} is not laid out as a lock should be: {error}") from error


def _filled(record: dict[str, Any]) -> dict[str, Any]:
    return {
        key: _filled(value) if isinstance(value, dict) else value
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
