"""Which lock holds each bundle's records, and which one new records go to.

A lock speaks of bundles by their paths from its own folder. Every lock at, above or inside a bundle
is read, so its records are found wherever a fix was started.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, lru_cache, partial
from itertools import product
from typing import NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UnreadableError, UsageError
from skillzip_lint.bundle.inbound_routes import roots_by_name
from skillzip_lint.edits.lock.recorded_places import Leaves
from skillzip_lint.files.discovery import enclosing_bundle, find_bundles, has_skill
from skillzip_lint.files.folder_tree import FolderTree
from skillzip_lint.files.formats.lock_conflicts import is_json
from skillzip_lint.files.formats.lock_file import LOCK_FILE, Removal, dump_lock, parse_lock
from skillzip_lint.files.gitignore import Ignores
from skillzip_lint.files.tree import Change, Kind, Tree
from skillzip_lint.markdown.document import Document

EMPTY_LOCK = b'{"version": 1, "removals": [\n]}\n'
"""Left where the author drops the last record, to tell that from a lock deleted by mistake."""

MIN_SIGNS = 0.5
"""The share of what stood around the removed text that a bundle of another name must still have."""

_parse = lru_cache(maxsize=4)(parse_lock)
"""The two sides of a change mostly have the same lock."""


class Group(NamedTuple):
    """Records that one lock has for one folder."""

    lock: str
    folder: str
    """Where they say that the bundle is, as a path of the tree."""
    records: list[Removal]
    """As the lock has them."""


class LockFiles:
    def __init__(
        self, top: str, tree: Tree, folders: Iterable[str], source: Tree | None = None
    ) -> None:
        """The locks in these folders of `source`, and above `top`, for the bundles of `tree`."""
        self._top, self._tree, self._folders = top, tree, sorted(folders)
        self.data: dict[str, bytes] = {}
        self.skipped: dict[str, str] = {}
        """Locks above the top that can't be read, with the cause. They may be others' alone."""
        self.groups: dict[str, list[Group]] = {}
        """By the bundle that they are about today."""
        self.strays: list[Group] = []
        """Those that are about no bundle."""
        self._all: list[Group] = []
        self._moved: set[str] = set()
        source = source or tree
        for folder in (each for each in self._folders if LOCK_FILE in source.listing(each)):
            self._read(source, paths.child(folder, LOCK_FILE))
        for lock in (paths.child(folder, LOCK_FILE) for folder in paths.folders_above(top)):
            if os.path.isfile(os.path.join(top, lock)):
                self._read_above(lock)
        self._follow_moves()
        self.removals = {
            root: tuple(dict.fromkeys(r for group in groups for r in self._in_tree(group, root)))
            for root, groups in self.groups.items()
        }

    def read_again(self) -> "LockFiles":
        """As they are on disk after a write."""
        return LockFiles(self._top, self._tree, self._folders, FolderTree(self._top))

    def _read(self, source: Tree, lock: str) -> None:
        if source.own_kind(lock) is not Kind.FILE:
            raise UsageError(f"{lock} can't be read: it is not a regular file")
        try:
            self._take(lock, source.load(lock))
        except UnreadableError as error:
            raise UsageError(f"{lock} can't be read: {error}") from error
        except UsageError as error:  # it starts with the file's name
            raise UsageError(paths.child(paths.parent(lock), str(error))) from error

    def _read_above(self, lock: str) -> None:
        try:
            with open(os.path.join(self._top, lock), "rb") as file:
                self._take(lock, file.read())
        except (OSError, UsageError) as error:
            self.skipped[lock] = str(error)

    def _take(self, lock: str, data: bytes) -> None:
        by_place: dict[tuple[str, str], list[Removal]] = {}
        for each in _parse(data) if data else ():
            by_place.setdefault((each.bundle, paths.parent(each.place.path)), []).append(each)
        self.data[lock] = data
        strays: dict[str, Group] = {}
        for (bundle, inner), records in by_place.items():
            folder = self._tree_path(lock, bundle)
            if not paths.escapes(folder):  # a bundle may have moved and left a symlink
                folder = self._tree.resolve(folder) or folder
            place = self._tree_path("", paths.join(folder, inner))
            group = Group(lock, folder, records)
            if paths.escapes(place):
                self._all.append(group)
            elif (root := enclosing_bundle(self._tree, place)) is not None:
                self.groups.setdefault(root, []).append(group)
                self._all.append(group)
            else:
                strays.setdefault(folder, group._replace(records=[])).records.extend(records)
        self._all += strays.values()
        self.strays += (group for group in strays.values() if not self._is_absent(group.folder))

    def _is_absent(self, folder: str) -> bool:
        """Whether it lies in a submodule that is not checked out."""
        has_submodules = ".gitmodules" in self._tree.listing("")
        return has_submodules and Ignores(self._tree).covers(folder, "")

    def _tree_path(self, lock: str, path: str) -> str:
        joined = paths.join(paths.parent(lock), path)
        if paths.escapes(joined):  # it may lead back in
            return paths.from_disk(os.path.join(self._top, joined), self._top)
        return joined

    def _follow_moves(self) -> None:
        """Records go with a bundle that has moved, if one bundle fits them best."""
        if not self.strays:
            return
        # A bundle that git ignores is found only if it was asked for.
        starts = ["", *(folder for folder in self._folders if has_skill(self._tree, folder))]
        free = find_bundles(self._tree, Ignores(self._tree), starts).roots - self.groups.keys()
        namesakes, signs_in = roots_by_name(free), cache(partial(_signs_in, self._tree))
        strays, self.strays = self.strays, []
        for group in strays:
            root = _best_fit(group, namesakes.get(paths.name(group.folder), []), 0, signs_in)
            if root is None:
                root = _best_fit(group, free, MIN_SIGNS, signs_in)
            if root is None:
                self.strays.append(group)
            else:
                self._moved.add(root)
                self.groups.setdefault(root, []).append(group)

    def _in_tree(self, group: Group, root: str) -> Iterator[Removal]:
        """The records with paths from the top of the tree and from `root`."""
        folder = root if root in self._moved else group.folder
        if group.lock == LOCK_FILE and folder == root == group.records[0].bundle:
            yield from group.records
            return

        def local(path: str) -> str:
            return paths.relative(self._tree_path("", paths.join(folder, path)), root)

        for each in group.records:
            if each.kind == "environment":
                witness = self._tree_path(group.lock, each.witness.path)
            else:
                witness = local(each.witness.path)
            yield each._replace(
                bundle=root,
                place=each.place._replace(path=local(each.place.path)),
                witness=each.witness._replace(path=witness),
            )

    def _as_stored(self, lock: str, removal: Removal) -> Removal:
        if lock == LOCK_FILE:
            return removal

        def from_lock(path: str) -> str:
            folder = os.path.join(self._top, paths.parent(lock))
            return paths.from_disk(os.path.join(self._top, path), folder)

        witness = removal.witness
        if removal.kind == "environment":
            witness = witness._replace(path=from_lock(witness.path))
        return removal._replace(bundle=from_lock(removal.bundle), witness=witness)

    def repository_of(self, folder: str) -> str | None:
        """The innermost repository of the tree that holds a folder."""
        found = (f for f in (folder, *paths.ancestors(folder)) if ".git" in self._tree.listing(f))
        return next(found, "" if self._tree.bounded else None)

    def locks_of(self, root: str) -> list[str]:
        return list(dict.fromkeys(group.lock for group in self.groups.get(root, ())))

    def home_of(self, root: str) -> str:
        """The lock for a bundle's records: the one that a clone of its repository would have."""
        repository = self.repository_of(root)
        for lock in self.locks_of(root):
            folder = paths.parent(lock)
            is_above = paths.escapes(folder) or paths.within(root, folder)
            if is_above and (repository is None or paths.within(folder, repository)):
                return lock
        return paths.child(repository or "", LOCK_FILE)

    @property
    def unsettled(self) -> list[str]:
        """The locks that a merge has left with a conflict, or with both sides."""
        ours = (lock for lock in self.data if not paths.escapes(lock))
        return [lock for lock in ours if self.data[lock] and not is_json(self.data[lock])]

    def changes(
        self,
        updated: Mapping[str, tuple[Removal, ...]],
        dropped: Iterable[Group] = (),
        *,
        keep_empty: bool = False,
    ) -> dict[str, Change]:
        """The locks, settled, with these records for these bundles and without `dropped`."""
        gone, added = list(dropped), dict[str, list[Removal]]()
        for root, removals in updated.items():
            if root in self._moved or set(removals) != set(self.removals.get(root, ())):
                gone += self.groups.get(root, ())
                lock = self.home_of(root)
                added.setdefault(lock, []).extend(self._as_stored(lock, r) for r in removals)
        changes, replaced = {}, set(map(id, gone))
        for lock in sorted({*added, *(group.lock for group in gone), *self.unsettled}):
            kept = (g for g in self._all if g.lock == lock and id(g) not in replaced)
            old = self.data.get(lock)
            new = dump_lock([*(r for group in kept for r in group.records), *added.get(lock, ())])
            if new is None and old is not None and keep_empty:
                new = EMPTY_LOCK
            if new != old:
                changes[lock] = Change(old, new)
        return changes


def _best_fit(
    group: Group, roots: Iterable[str], least: float, signs_in: Callable[[str], set[str] | None]
) -> str | None:
    """The one bundle that has some of the records' files, and the largest share of their signs."""
    wanted: dict[str, set[str]] = {}
    # Of a file that was merged away, only the survivor is left.
    for place in (each.place if each.place.line else each.witness for each in group.records):
        signs = filter(None, (*place.headings[:1], place.after, place.before))
        wanted.setdefault(place.path, set()).update(signs)
    counts: dict[str, int] = {}
    for root, path in product(roots, wanted):
        if (found := signs_in(paths.child(root, path))) is not None:
            counts[root] = counts.get(root, 0) + len(wanted[path] & found)
    needed = max([least * max(sum(map(len, wanted.values())), 1), *counts.values()])
    best = [root for root, count in counts.items() if count >= needed]
    return best[0] if len(best) == 1 else None


def _signs_in(tree: Tree, path: str) -> set[str] | None:
    """A file's outermost headings, and the fingerprints of its blocks."""
    try:
        leaves = Document(path, tree.read(path)).derive(Leaves)
    except UnreadableError:
        return None
    return {*leaves.prints, *(headings[0] for headings in leaves.paths.values() if headings)}
