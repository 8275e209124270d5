"""A tree that is a folder on disk."""

import os
from collections.abc import Mapping

from skillzip_lint.errors import UnreadableError
from skillzip_lint.sources.tree import Kind, Tree


class FolderTree(Tree):
    """Listings are read once, so make a new tree after writing."""

    def __init__(self, top: str, *, bounded: bool = True) -> None:
        super().__init__(os.path.basename(top), bounded=bounded)
        self.top = top
        self._listings: dict[str, dict[str, Kind]] = {}

    def entries(self, folder: str) -> Mapping[str, Kind]:
        if folder not in self._listings:
            try:
                with os.scandir(f"{self.top}/{folder}") as found:
                    self._listings[folder] = {entry.name: _kind(entry) for entry in found}
            except (FileNotFoundError, NotADirectoryError):
                self._listings[folder] = {}
            except OSError as error:
                raise _unreadable(error) from error
        return self._listings[folder]

    def size(self, path: str) -> int:
        try:
            return os.stat(f"{self.top}/{path}").st_size
        except OSError as error:
            raise _unreadable(error) from error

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
    if entry.is_file(follow_symlinks=False):
        return Kind.FILE
    if entry.is_symlink():
        return Kind.LINK
    return Kind.FOLDER if entry.is_dir() else Kind.OTHER


def _unreadable(error: OSError) -> UnreadableError:
    return UnreadableError((error.strerror or str(error)).lower())
