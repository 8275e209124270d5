"""The layout of the files that users commit: the lock and baselines."""

import json
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

from skillzip_lint.basics.errors import UsageError

Record = TypeVar("Record")


class Format(NamedTuple):
    """JSON with a version, and one record to a line, so that changes to different skills merge."""

    kind: str
    version: int
    key: str

    def dump(self, *groups: Iterable[dict[str, Any]]) -> bytes:
        encode = json.JSONEncoder(ensure_ascii=False).encode
        # Git can merge changes to two groups only if an unchanged line stands between them.
        body = "\n,\n".join(",\n".join(map(encode, records)) for records in groups)
        text = f'{{"version": {self.version}, "{self.key}": [\n{body}\n]}}\n'
        # A file name that isn't UTF-8 becomes a JSON escape.
        return text.encode(errors="backslashreplace")

    def parse(self, file: str, data: bytes, build: Callable[[Any], Record]) -> list[Record]:
        try:
            content = json.loads(data)
            if content["version"] != self.version:
                raise UsageError(
                    f"{file} has format version {content['version']!r}, and this release reads "
                    f"version {self.version}: upgrade skillzip-lint"
                )
            return list(map(build, content[self.key]))
        except (ValueError, RecursionError) as error:
            has_conflict = b"\n<<<<<<<" in data
            cause = "it holds a merge conflict" if has_conflict else f"not valid JSON: {error}"
            raise UsageError(f"{file} can't be read: {cause}") from error
        except (KeyError, TypeError, AttributeError) as error:
            message = f"{file} is not laid out as a {self.kind} should be: {error}"
            raise UsageError(message) from error
