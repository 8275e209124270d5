"""A tree that is a folder on disk."""

import os
import time
from collections.abc import Mapping

from skillzip_lint.basics.errors import UnreadableError
from skillzip_lint.files.tree import Kind, Tree

_FILE = Kind.FILE
SETTLED_NS = 3 * 10**9
"""Longer than a tick of any file system's clock. A younger file can change and keep its times."""


class FolderTree(Tree):
    """Listings and sizes are read once, so make a new tree after writing."""

    def __init__(self, top: str, *, bounded: bool = True) -> None:
        super().__init__(os.path.basename(top), bounded=bounded)
        self.top = top
        self._listings: dict[str, dict[str, Kind]] = {}
        self._statuses: dict[str, tuple[int, str]] = {}
        # Only POSIX has a change time, which no tool can set back.
        self._settled_before = time.time_ns() - SETTLED_NS if os.name == "posix" else 0

    def entries(self, folder: str) -> Mapping[str, Kind]:
        if folder not in self._listings:
            try:
                with os.scandir(f"{self.top}/{folder}") as found:
                    self._listings[folder] = {
                        entry.name: _FILE if entry.is_file(follow_symlinks=False) else _kind(entry)
                        for entry in found
                    }
            except (FileNotFoundError, NotADirectoryError):
                self._listings[folder] = {}
            except OSError as error:
                raise _unreadable(error) from error
        return self._listings[folder]

    def size(self, path: str) -> int:
        try:
            return self._status(path)[0]
        except OSError as error:
            raise _unreadable(error) from error

    def stamp(self, path: str) -> str:
        try:
            return self._status(path)[1]
        except OSError:
            return ""

    def _status(self, path: str) -> tuple[int, str]:
        if path not in self._statuses:
            status = os.stat(f"{self.top}/{path}")
            times = status.st_mtime_ns, status.st_ctime_ns
            is_settled = max(times) < self._settled_before
            stamp = str(hash((times, status.st_size, status.st_ino))) if is_settled else ""
            self._statuses[path] = status.st_size, stamp
        return self._statuses[path]

    def load(self, path: str) -> bytes:
        try:
            with open(f"{self.top}/{path}", "rb", buffering=0) as file:
                return file.read()
        except OSError as error:
            raise _unreadable(error) from error

    def link_text(self, path: str) -> str:
        link = f"{self.top}/{path}"
        target = os.readlink(link)
        if os.path.isabs(target):
            target = os.path.relpath(os.path.realpath(target), os.path.dirname(link))
        return target.replace(os.sep, "/")


def _kind(entry: os.DirEntry[str]) -> Kind:
    if entry.is_symlink():
        return Kind.LINK
    return Kind.FOLDER if entry.is_dir() else Kind.OTHER


def _unreadable(error: OSError) -> UnreadableError:
    return UnreadableError((error.strerror or str(error)).lower())
