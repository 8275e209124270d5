"""Finding bundles and their files in a tree."""

from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple
from weakref import WeakKeyDictionary

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UnreadableError
from skillzip_lint.basics.patterns import regex
from skillzip_lint.files.gitignore import Ignores
from skillzip_lint.files.misnamed_skills import is_meant_as_a_skill, skill_file
from skillzip_lint.files.tree import MAX_FILE_BYTES, Kind, Tree

MAX_BUNDLE_FILES = 50_000
MAX_BUNDLE_MARKDOWN = 64 * 2**20
VIEW_MANIFEST = ".skillzip-view.json"

_misnamed: WeakKeyDictionary[Tree, dict[str, bool]] = WeakKeyDictionary()
_TEST_FOLDER = regex(r"(?<!skills)/(?:_*tests?_*|testdata|(?:\w*[-_])?fixtures_*|evals?)/")


def is_test_data(root: str, starts: Iterable[str]) -> bool:
    """Whether a bundle lies among tests that were not asked for. It may be wrong on purpose."""
    below = [f"{paths.name(s)}/{paths.inside(root, s)}" for s in starts if paths.within(root, s)]
    return bool(below) and all(_TEST_FOLDER.search(path, path.index("/")) for path in below)


def has_skill(tree: Tree, folder: str) -> bool:
    path = skill_file(tree, folder)
    if paths.name(path) == paths.SKILL_FILE:
        return tree.listing(folder).get(paths.SKILL_FILE) not in (None, Kind.FOLDER)
    known = _misnamed.setdefault(tree, {})
    if folder not in known:
        # Above other skills it is an index, and inside a bundle one of that bundle's files.
        known[folder] = (
            is_meant_as_a_skill(tree, path)
            and not any(_entries_named(tree, [folder], (paths.SKILL_FILE,)))
            and not (folder and enclosing_bundle(tree, paths.parent(folder)) is not None)
        )
    return known[folder]


def is_unnamed_view(tree: Tree, root: str, starts: Iterable[str]) -> bool:
    """Whether `view` built this folder from another skill, and it was not asked for by name."""
    return VIEW_MANIFEST in tree.listing(root) and not any(paths.within(s, root) for s in starts)


def enclosing_bundle(tree: Tree, path: str) -> str | None:
    """The outermost folder with a SKILL.md that is, or holds, the real `path`."""
    folders = [*reversed([*paths.ancestors(path)]), path]
    return next((folder for folder in folders if has_skill(tree, folder)), None)


def folders_holding(tree: Tree, starts: Iterable[str], names: Container[str]) -> set[str]:
    """The real folders, at or below `starts`, that have an entry with one of these names."""
    return {paths.parent(path) for path in _entries_named(tree, starts, names)}


def _entries_named(tree: Tree, starts: Iterable[str], names: Container[str]) -> Iterator[str]:
    ignores, seen = Ignores(tree), set()
    todo = list(starts)
    while todo:
        folder = todo.pop()
        if folder not in seen:
            seen.add(folder)
            for entry, kind in tree.listing(folder).items():
                if entry in names:
                    yield paths.child(folder, entry)
                elif kind is Kind.FOLDER and not ignores.hides(folder, entry, True):
                    todo.append(paths.child(folder, entry))


class Discovery(NamedTuple):
    roots: set[str]
    skipped: dict[str, str]
    """Folders that could not be searched, with the cause."""


def find_bundles(tree: Tree, ignores: Ignores, starts: list[str]) -> Discovery:
    """Every bundle at, above or below these real paths. A symlinked mirror counts once."""
    found, seen = Discovery(set(), {}), set()
    todo = [(start, True) for start in starts]
    while todo:
        folder, jumped = todo.pop()
        if folder in seen:
            continue
        seen.add(folder)
        root = enclosing_bundle(tree, folder) if jumped else None
        if root is not None or has_skill(tree, folder):
            root = folder if root is None else root
            if not is_unnamed_view(tree, root, starts):
                found.roots.add(root)
            continue
        try:
            entries = tree.entries(folder)
        except UnreadableError as error:
            found.skipped[folder] = str(error)
            continue
        for entry, kind in entries.items():
            if kind not in (Kind.FOLDER, Kind.LINK) or ignores.hides(folder, entry, True):
                continue
            path = paths.child(folder, entry)
            if kind is Kind.FOLDER:
                todo.append((path, False))
                continue
            real = tree.resolve(path)
            if real is None or paths.escapes(real):
                if entry == "skills" or paths.name(folder) == "skills":
                    cause = "leaves the repository" if real else "loops or has no target"
                    found.skipped[path] = f"it is a symlink that {cause}"
            elif tree.own_kind(real) is Kind.FOLDER and not paths.within(folder, real):
                todo.append((real, True))
    return found


class Contents(NamedTuple):
    """A bundle's files, by the paths under which an agent sees them."""

    files: dict[str, str]
    """The real path of each file. It differs for what is reached through a symlink."""
    escaping: list[str]
    unreadable: dict[str, str]


def list_bundle(tree: Tree, ignores: Ignores, root: str) -> Contents:
    contents = Contents({}, [], {})
    todo, linked_folders = [(root, root)], set()
    root_file = skill_file(tree, root)
    while todo:
        folder, real_folder = todo.pop()
        try:
            entries = tree.entries(real_folder)
        except UnreadableError as error:
            contents.unreadable[folder] = str(error)
            continue
        for entry, kind in sorted(entries.items()):
            path, real = paths.child(folder, entry), paths.child(real_folder, entry)
            is_skill = entry == paths.SKILL_FILE or path == root_file
            if not is_skill and ignores.hides(real_folder, entry, kind is Kind.FOLDER):
                continue
            if kind is Kind.LINK:
                target = tree.resolve(real)
                if target is None or paths.within(real_folder, target):
                    contents.unreadable[path] = "it is a symlink that loops or has no target"
                    continue
                if paths.escapes(target):
                    contents.escaping.append(path)
                    continue
                real, kind = target, tree.own_kind(target) or Kind.OTHER
                if kind is Kind.FOLDER:
                    if real in linked_folders:
                        continue
                    linked_folders.add(real)
            if kind is Kind.FOLDER:
                todo.append((path, real))
            elif kind is Kind.FILE:
                contents.files[path] = real
            elif paths.is_markdown(entry):
                contents.unreadable[path] = "it is not a regular file"
        if len(contents.files) > MAX_BUNDLE_FILES:
            return _refused(root_file, f"{MAX_BUNDLE_FILES:,} files")
    if _has_too_much_markdown(tree, contents):
        return _refused(root_file, f"{MAX_BUNDLE_MARKDOWN // 2**20} MiB of Markdown")
    return contents._replace(files=dict(sorted(contents.files.items())))


def _refused(root_file: str, limit: str) -> Contents:
    cause = f"its bundle is over the limit of {limit}"
    return Contents({}, [], {root_file: cause})


def _has_too_much_markdown(tree: Tree, contents: Contents) -> bool:
    may = sum(map(paths.is_markdown, contents.files)) * MAX_FILE_BYTES > MAX_BUNDLE_MARKDOWN
    return may and _markdown_bytes(tree, contents) > MAX_BUNDLE_MARKDOWN


def _markdown_bytes(tree: Tree, contents: Contents) -> int:
    total = 0
    for path, real in contents.files.items():
        if paths.is_markdown(path):
            with suppress(UnreadableError):
                size = tree.size(real)
                total += size if size <= MAX_FILE_BYTES else 0  # a larger one is never read
    return total


def walk(tree: Tree, ignores: Ignores, skip: set[str]) -> Iterator[tuple[str, Kind]]:
    """The files and symlinks of the whole tree, but for the folders in `skip`."""
    todo = [] if "" in skip else [""]
    while todo:
        folder = todo.pop()
        for entry, kind in tree.listing(folder).items():
            path = paths.child(folder, entry)
            if path in skip or ignores.hides(folder, entry, kind is Kind.FOLDER):
                continue
            if kind is Kind.FOLDER:
                todo.append(path)
            else:
                yield path, kind
