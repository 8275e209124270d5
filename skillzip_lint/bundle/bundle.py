"""The files of one bundle, read through a tree and parsed on first use."""

from collections.abc import Callable, Container, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UnreadableError, UsageError
from skillzip_lint.basics.memo import Derives
from skillzip_lint.bundle import file_roles
from skillzip_lint.files.config.settings import Settings
from skillzip_lint.files.discovery import list_bundle
from skillzip_lint.files.formats.lock_file import Removal
from skillzip_lint.files.gitignore import Ignores
from skillzip_lint.files.memory_tree import MemoryTree
from skillzip_lint.files.misnamed_skills import skill_file
from skillzip_lint.files.tree import Changes, Tree
from skillzip_lint.markdown.document import Document

_document_elsewhere = lru_cache(maxsize=32)(Document)
"""Many skills of one repository link to the same few files."""


class Past(NamedTuple):
    bundle: "Bundle"
    now_at: Callable[[str], str]
    """Where one of its files stands after the change, if it still exists."""


class Bundle(Derives):
    """A SKILL.md and all that lies under its folder, nested skills included."""

    def __init__(
        self,
        tree: Tree,
        root: str,
        settings: Settings,
        *,
        inbound: Mapping[str, str] | None = None,
        removals: tuple[Removal, ...] = (),
        deleted: tuple[str, ...] = (),
    ) -> None:
        super().__init__()
        self.tree, self.root, self.settings, self.removals = tree, root, settings, removals
        self.inbound = inbound or {}
        """The files that something outside the bundle leads to, each with one such source."""
        self.deleted = deleted
        """The files that it had at the last commit, and has lost since."""
        self.entry = skill_file(tree, root)
        """Its SKILL.md, in whatever letter case."""
        self.ignores = Ignores(tree)
        contents = list_bundle(tree, self.ignores, root)
        self.files, self.escaping = contents.files, contents.escaping
        self.unreadable = contents.unreadable
        """The cause for each file that could not be read so far."""
        self.past: Past | None = None
        """The bundle before a change, for the rules that compare."""
        self._documents: dict[str, Document | None] = {}
        self._owners: dict[str, str] = {}

    def changed(self, changes: Changes, removals: tuple[Removal, ...] | None = None) -> "Bundle":
        """This bundle as it would be after `changes`."""
        other = Bundle(
            MemoryTree(changes, self.tree),
            self.root,
            self.settings,
            inbound=self.inbound,
            removals=self.removals if removals is None else removals,
            deleted=self.deleted,
        )
        other.past = self.past
        other.reuse_documents(self, changes)
        return other

    def reuse_documents(self, other: "Bundle", changed: Container[str]) -> None:
        """Take over what `other` has parsed, but for the files that differ."""
        self._documents |= {
            path: document
            for path, document in other._documents.items()
            if document and other.files.get(path, path) not in changed
        }

    def read(self, path: str) -> bytes | None:
        """A file's bytes, or None if it can't be read."""
        if document := self._documents.get(path):
            return document.data
        try:
            return self.tree.read(path)
        except UnreadableError as error:
            self.unreadable[path] = str(error)
            return None

    def size(self, path: str) -> int:
        """In bytes. Without it, a cost would be wrong."""
        try:
            return self.tree.size(self.files[path])
        except UnreadableError as error:
            raise UsageError(f"{path} can't be measured: {error}") from error

    def document(self, path: str) -> Document | None:
        if path not in self._documents:
            data = self.read(path)
            try:
                parse = Document if path in self.files else _document_elsewhere
                self._documents[path] = None if data is None else parse(path, data)
            except UnreadableError as error:
                self.unreadable[path], self._documents[path] = str(error), None
        return self._documents[path]

    def target(self, path: str) -> Document | None:
        """A linked document, in the bundle or not. One elsewhere is not ours to complain about."""
        document = self.document(path)
        if path not in self.files:
            self.unreadable.pop(path, None)
        return document

    def is_hidden(self, path: str) -> bool:
        """Whether it, or a folder above it, could not be read: it may well exist."""
        return not self.unreadable.keys().isdisjoint((path, *paths.ancestors(path)))

    def release(self) -> None:
        super().release()
        for path, document in self._documents.items():
            if document and path in self.files:
                document.release()
        self._documents.clear()

    def holds(self, path: str) -> bool:
        return paths.within(path, self.root)

    def local(self, path: str) -> str:
        return paths.inside(path, self.root)

    def folder_name(self, folder: str) -> str:
        return paths.name(folder) or self.tree.name

    @cached_property
    def name(self) -> str:
        document = self.document(self.entry)
        matter = document and document.front_matter
        return (matter and matter.text("name")) or self.folder_name(self.root)

    @cached_property
    def skills(self) -> list[str]:
        """The folders of the root skill and of each nested one. A sample SKILL.md is no skill."""
        nested = [
            paths.parent(path)
            for path in self.files
            if path.endswith("/" + paths.SKILL_FILE)
            and path != self.entry
            and not file_roles.is_in_material_folder(_above_skill(self.local(path)))
        ]
        return [self.root, *nested]

    @cached_property
    def _skill_folders(self) -> frozenset[str]:
        return frozenset(self.skills)

    def owner(self, path: str) -> str:
        """The folder of the innermost skill that holds `path`."""
        folder = paths.parent(path)
        if folder not in self._owners:
            above = (each for each in paths.ancestors(path) if each in self._skill_folders)
            self._owners[folder] = next(above, self.root)
        return self._owners[folder]

    def skill_file(self, folder: str) -> str:
        """The SKILL.md of one of its skills."""
        return self.entry if folder == self.root else paths.child(folder, paths.SKILL_FILE)

    def skill_document(self, path: str) -> Document | None:
        """The SKILL.md of the innermost skill that holds `path`."""
        return self.document(self.skill_file(self.owner(path)))

    def is_skill_file(self, path: str) -> bool:
        return path == self.entry or paths.name(path) == paths.SKILL_FILE

    def in_skill(self, path: str) -> str:
        """`path`, relative to its innermost skill."""
        return paths.inside(path, self.owner(path))

    @cached_property
    def for_agent(self) -> list[str]:
        """The files that are meant for the agent: all but housekeeping."""
        return [path for path in self.files if not file_roles.is_housekeeping(self.in_skill(path))]

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        """The files with each case-folded name."""
        found: dict[str, list[str]] = {}
        for path in self.files:
            found.setdefault(paths.fold(paths.name(path)), []).append(path)
        return found

    @cached_property
    def folders(self) -> dict[str, tuple[str, ...]]:
        """Every folder below the root, with all the files under it."""
        found: dict[str, list[str]] = {}
        for path in self.files:
            folder = paths.parent(path)
            while folder != self.root:
                found.setdefault(folder, []).append(path)
                folder = paths.parent(folder)
        return {folder: tuple(files) for folder, files in found.items()}

    @cached_property
    def plugin_root(self) -> str:
        marks = (".claude-plugin", ".codex-plugin", ".cursor-plugin")
        for folder in (self.root, *paths.ancestors(self.root)):
            if any(mark in self.tree.listing(folder) for mark in marks):
                return folder
        return paths.parent(paths.parent(self.root))


def _above_skill(skill_file: str) -> str:
    """The folders that a nested skill lies in. A skill's own name may be anything."""
    folder = paths.parent(skill_file)
    if paths.name(folder) in ("assets", "template", "templates", "examples"):
        return folder + "/"
    return paths.parent(folder) + "/"
