"""The cache on disk: one checksummed file of JSON lines for each way of checking a repository.

A cache is only ever a shortcut, so no failure to read or write it is an error.
"""

import os
import sys
import zlib
from contextlib import suppress
from functools import cache

import skillzip_lint
from skillzip_lint.basics.digests import sha256

VERSION = 1
PREFIX, SUFFIX = "skillzip-results-", ".jsonl"
MAX_FILES = 200
MAX_BYTES = 128 * 2**20


def folder() -> str:
    from platformdirs import user_cache_dir

    return os.environ.get("SKILLZIP_CACHE_DIR") or user_cache_dir("skillzip-lint", appauthor=False)


@cache
def program_digest() -> str:
    """Changes with this package's source, with Python, and with any installed library."""
    parts = [sys.version, skillzip_lint.__version__]
    for parent, folders, names in os.walk(skillzip_lint.__path__[0]):
        folders[:] = sorted(name for name in folders if name != "__pycache__")
        for name in sorted(name for name in names if name.endswith(".py")):
            status = os.stat(f"{parent}/{name}")
            parts.append(f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}")
    for place in filter(os.path.isdir, sys.path):
        parts += sorted(name for name in os.listdir(place) if name.endswith("-info"))
    return sha256(os.fsencode(",".join(parts)))


class CacheFile:
    def __init__(self, name: str, premises: str) -> None:
        """What the file holds is dropped when the `premises` or the program change."""
        self._folder = folder()
        self._path = os.path.join(self._folder, PREFIX + name + SUFFIX)
        self._premises = premises

    def _header(self, body: bytes) -> bytes:
        return f'[{VERSION}, "{program_digest()}", "{self._premises}", {zlib.crc32(body)}]'.encode()

    def read(self) -> list[bytes]:
        try:
            with open(self._path, "rb") as file:
                header, body = file.readline(1000), file.read(MAX_BYTES)
        except OSError:
            return []
        return body.split(b"\n") if body and header == self._header(body) + b"\n" else []

    def touch(self) -> None:
        with suppress(OSError):
            os.utime(self._path)

    def write(self, lines: list[bytes]) -> None:
        body, draft = b"\n".join(lines), f"{self._path}.{os.getpid()}{SUFFIX}"
        if len(body) > MAX_BYTES // 2:
            return
        with suppress(OSError):
            os.makedirs(self._folder, mode=0o700, exist_ok=True)
            try:
                # Findings quote the skills, which may be private.
                with open(draft, "xb", opener=lambda p, flags: os.open(p, flags, 0o600)) as file:
                    file.writelines((self._header(body), b"\n", body))
                os.replace(draft, self._path)
            except OSError:
                os.unlink(draft)
            self._prune()

    def _prune(self) -> None:
        """The files that were used last stay."""
        with os.scandir(self._folder) as entries:
            files = [(each.stat(), each.path) for each in entries if _is_ours(each.name)]
        total = 0
        for count, (status, path) in enumerate(sorted(files, key=lambda f: -f[0].st_mtime_ns), 1):
            total += status.st_size
            if count > MAX_FILES or total > MAX_BYTES:
                os.unlink(path)


def _is_ours(name: str) -> bool:
    """The folder may be one that the user chose, with other files in it."""
    return name.startswith(PREFIX) and name.endswith(SUFFIX)
