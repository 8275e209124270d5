"""The index and older commits, as trees.

Both lie over the working tree, and take from git's objects only the files that differ from it.
That is the fastest way to read them, and a fix is then made on the bytes that are on disk, whatever
git does to line ends.
"""

import os
from bisect import bisect_left
from collections.abc import Mapping

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UnreadableError
from skillzip_lint.files.folder_tree import FolderTree
from skillzip_lint.files.git.objects import Objects, Stored
from skillzip_lint.files.git.working_tree import working_tree
from skillzip_lint.files.tree import Kind, Tree


class TrackedTree(Tree):
    """The files that the index lists, as they are on disk."""

    def __init__(self, disk: FolderTree, index: Mapping[str, str], objects: Objects) -> None:
        super().__init__(disk.name)
        self._disk, self._index, self._objects = working_tree(disk.top), index, objects
        self.checkout = self._disk.checkout
        self._paths = sorted(index)
        self._listings: dict[str, Mapping[str, Kind]] = {}

    def entries(self, folder: str) -> Mapping[str, Kind]:
        if folder not in self._listings:
            self._listings[folder] = self._list(folder)
        return self._listings[folder]

    def _list(self, folder: str) -> Mapping[str, Kind]:
        if any(each in self._index for each in (folder, *paths.ancestors(folder))):
            return self._disk.listing(folder)  # a submodule has an index of its own
        found: dict[str, Kind] = {}
        prefix = paths.child(folder, "")
        at = bisect_left(self._paths, prefix)
        while at < len(self._paths) and (path := self._paths[at]).startswith(prefix):
            entry, is_folder, _ = path[len(prefix) :].partition("/")
            found[entry] = Kind.FOLDER if is_folder else self._stored(path).kind
            # "0" is the character after "/", so this skips all that lies in the folder.
            at = bisect_left(self._paths, f"{prefix}{entry}0", at) if is_folder else at + 1
        return found

    def _stored(self, path: str) -> Stored:
        return Stored(*self._index[path].split()[:2])

    def _is_on_disk(self, path: str) -> bool:
        """A file may have been deleted and the deletion not staged."""
        return path not in self._index or self._disk.own_kind(path) is Kind.FILE

    def size(self, path: str) -> int:
        if self._is_on_disk(path):
            return self._disk.size(path)
        return self._objects.size(self._stored(path).object)

    def load(self, path: str) -> bytes:
        if self._is_on_disk(path):
            return self._disk.load(path)
        return self._objects.load(self._stored(path).object)

    def link_text(self, path: str) -> str:
        if path not in self._index or self._disk.own_kind(path) is Kind.LINK:
            return self._disk.link_text(path)
        return _link_text(self._objects, self._stored(path))


class EarlierTree(Tree):
    """Another tree, with the paths that differ as git has stored them."""

    def __init__(self, later: Tree, old: Mapping[str, Stored | None], objects: Objects) -> None:
        super().__init__(later.name)
        self._later, self._objects, self.checkout = later, objects, later.checkout
        self._stored = {path: stored for path, stored in old.items() if stored}
        self._listings: dict[str, dict[str, Kind]] = {}
        for path in old.keys() - self._stored.keys():
            for gone in filter(None, (path, *paths.ancestors(path))):  # git has no empty folders
                siblings = self._own_listing(paths.parent(gone))
                siblings.pop(paths.name(gone), None)
                if siblings:
                    break
        for path, stored in self._stored.items():
            self._own_listing(paths.parent(path))[paths.name(path)] = stored.kind
            for folder in filter(None, paths.ancestors(path)):
                self._own_listing(paths.parent(folder))[paths.name(folder)] = Kind.FOLDER

    def _own_listing(self, folder: str) -> dict[str, Kind]:
        if folder not in self._listings:
            is_real = self._later.resolve(folder) == folder
            self._listings[folder] = dict(self._later.listing(folder)) if is_real else {}
        return self._listings[folder]

    def entries(self, folder: str) -> Mapping[str, Kind]:
        return self._listings[folder] if folder in self._listings else self._later.entries(folder)

    def size(self, path: str) -> int:
        stored = self._stored.get(path)
        return self._objects.size(stored.object) if stored else self._later.size(path)

    def load(self, path: str) -> bytes:
        stored = self._stored.get(path)
        return self._objects.load(stored.object) if stored else self._later.load(path)

    def link_text(self, path: str) -> str:
        stored = self._stored.get(path)
        return _link_text(self._objects, stored) if stored else self._later.link_text(path)


def _link_text(objects: Objects, link: Stored) -> str:
    try:
        return os.fsdecode(objects.load(link.object))
    except UnreadableError:
        return "."
