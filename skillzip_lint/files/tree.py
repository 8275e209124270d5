"""A read-only view of a repository's files."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UnreadableError
from skillzip_lint.basics.grouping import grouped
from skillzip_lint.files.checkout_facts import Checkout

MAX_FILE_BYTES = 10 * 2**20
MAX_LEVELS = 200
"""Of folders. A path with more leads nowhere."""
MAX_LINK_HOPS = 40

Changes = Mapping[str, bytes | None]
"""New contents by path. None deletes the file."""


class Change(NamedTuple):
    """None stands for a file that doesn't exist."""

    old: bytes | None
    new: bytes | None


class Kind(StrEnum):
    FILE = "file"
    FOLDER = "folder"
    LINK = "symlink"
    OTHER = "special file"


class Tree(ABC):
    """Lookups go through listings, so letter case counts on every file system."""

    checkout = Checkout()
    """A tree that lies over another takes over this, and the next."""
    private_ignores: str | None = None
    """None for a check, which finds the same for every user."""

    def __init__(self, name: str, *, bounded: bool = True) -> None:
        self.name = name
        self.bounded = bounded
        """True in a repository, where nothing above the top is looked at."""
        self._kinds: dict[str, Kind | None] = {}
        self._real_folders: dict[str, str | None] = {"": ""}
        self._steps: dict[str, str | None] = {}
        self._ordered: dict[str, list[str]] = {}
        self._folded: dict[str, dict[str, list[str]]] = {}

    @abstractmethod
    def entries(self, folder: str) -> Mapping[str, Kind]:
        """What a real folder holds; nothing if it is missing. Raises UnreadableError."""

    @abstractmethod
    def size(self, path: str) -> int:
        """A real file's length in bytes."""

    @abstractmethod
    def load(self, path: str) -> bytes:
        """A real file's bytes, however many. Raises UnreadableError."""

    @abstractmethod
    def link_text(self, path: str) -> str:
        """Where a symlink points, relative to its folder."""

    def stamp(self, path: str) -> str:
        """Something cheap that any edit of a real file is sure to change; "" if there is none."""
        return ""

    def read(self, path: str) -> bytes:
        """The bytes behind `path`, through symlinks, within the size limit."""
        real = self.resolve(path)
        if real is None:
            raise UnreadableError("it is missing, or a symlink that loops or has no target")
        if paths.escapes(real):
            raise UnreadableError("it is a symlink that leaves the repository")
        if self.own_kind(real) is not Kind.FILE:
            raise UnreadableError("it is not a regular file")
        if self.size(real) > MAX_FILE_BYTES:
            raise UnreadableError(f"it is over the size limit of {MAX_FILE_BYTES // 2**20} MiB")
        return self.load(real)

    def listing(self, folder: str) -> Mapping[str, Kind]:
        """Like `entries`, for callers to whom an unreadable folder is an empty one."""
        try:
            return self.entries(folder)
        except UnreadableError:
            return {}

    def folders_in(self, folder: str) -> list[str]:
        """The names of its real folders, in order."""
        if folder not in self._ordered:
            listing = self.listing(folder)
            self._ordered[folder] = sorted(n for n, kind in listing.items() if kind is Kind.FOLDER)
        return self._ordered[folder]

    def own_kind(self, path: str) -> Kind | None:
        """What stands at a path whose folders are real, without following a last symlink."""
        folder, _, entry = path.rpartition("/")
        return Kind.FOLDER if entry in ("", "..") else self.listing(folder).get(entry)

    def kind(self, path: str) -> Kind | None:
        """What `path` leads to, or None if nothing."""
        if path not in self._kinds:
            real = self.resolve(path)
            if real is None:
                self._kinds[path] = None
            else:
                is_outside = self.bounded and paths.escapes(real)
                self._kinds[path] = Kind.OTHER if is_outside else self.own_kind(real)
        return self._kinds[path]

    def resolve(self, path: str, hops: int = 0) -> str | None:
        """`path` with symlinks followed, or None if it is missing or loops."""
        folder, _, entry = path.rpartition("/")
        if entry in ("", "..") or (path[0] == "." and self.bounded and paths.escapes(path)):
            return path
        if folder not in self._real_folders:
            if folder.count("/") >= MAX_LEVELS:
                return None
            self._real_folders[folder] = self.resolve(folder, hops)
        real_folder = self._real_folders[folder]
        if real_folder is None:
            return None
        real = paths.child(real_folder, entry)
        if self.bounded and paths.escapes(real):
            return real
        kind = self.listing(real_folder).get(entry)
        if kind is not Kind.LINK:
            return real if kind else None
        if hops == MAX_LINK_HOPS:
            return None
        return self.resolve(paths.join(real_folder, self.link_text(real)), hops + 1)

    def respell(self, path: str) -> str | None:
        """The one existing path that differs from `path` only in letter case."""
        found = self._spelled(path) if path.count("/") <= MAX_LEVELS else None
        return found if found != path else None

    def _spelled(self, path: str) -> str | None:
        if path not in self._steps:
            folder, slash, part = path.rpartition("/")
            above = self._spelled(folder) if slash else ""
            self._steps[path] = None if above is None else self._step(above, part)
        return self._steps[path]

    def _step(self, folder: str, part: str) -> str | None:
        if part == "..":
            return paths.child(folder, part)
        real = self.resolve(folder)
        if real is None or (self.bounded and paths.escapes(real)):
            return None
        names = self.listing(real)
        if part in names:
            return paths.child(folder, part)
        spellings = self._spellings(real).get(paths.fold(part), ())
        return paths.child(folder, spellings[0]) if len(spellings) == 1 else None

    def _spellings(self, folder: str) -> dict[str, list[str]]:
        if folder not in self._folded:
            self._folded[folder] = grouped(self.listing(folder), paths.fold)
        return self._folded[folder]
