"""Reading files straight from git's objects."""

import os
import subprocess
from typing import IO, Any, NamedTuple

from skillzip_lint.basics.errors import UnreadableError
from skillzip_lint.files.git.commands import NO_FETCH, start
from skillzip_lint.files.tree import Kind

_KINDS = {"120000": Kind.LINK, "160000": Kind.FOLDER}


class Stored(NamedTuple):
    """A file, symlink or submodule as a commit or the index holds it."""

    mode: str
    object: str

    @property
    def kind(self) -> Kind:
        return _KINDS.get(self.mode, Kind.FILE)


class Objects:
    """One `git cat-file` serves all reads. Each worker process starts its own."""

    def __init__(self, top: str, may_fetch: bool = True) -> None:
        self._top, self._may_fetch = top, may_fetch
        self._readers: dict[tuple[int, str], subprocess.Popen[bytes]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Objects, (self._top, self._may_fetch)

    def size(self, name: str) -> int:
        return self._ask("--batch-check", name)[0]

    def load(self, name: str) -> bytes:
        size, answer = self._ask("--batch", name)
        return answer.read(size + 1)[:-1]

    def _ask(self, form: str, name: str) -> tuple[int, IO[bytes]]:
        key = os.getpid(), form
        if key not in self._readers:
            env = None if self._may_fetch else NO_FETCH
            self._readers[key] = start(
                self._top, "cat-file", form, env=env, stderr=subprocess.DEVNULL
            )
        reader = self._readers[key]
        assert reader.stdin and reader.stdout
        reader.stdin.write(name.encode() + b"\n")
        reader.stdin.flush()
        header = reader.stdout.readline().split()
        if len(header) != 3:
            self._readers.pop(key).communicate()
            raise UnreadableError(f"git has no object {name}")
        return int(header[2]), reader.stdout

    def close(self) -> None:
        while self._readers:
            self._readers.popitem()[1].communicate()
