"""Entry contracts: which files must work when they are loaded directly."""

from typing import Literal, NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import matches_exactly
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.file_roles import ENTRY_POINTS_FILE
from skillzip_lint.files.config.config_file import parse_entry_points
from skillzip_lint.files.config.settings import Declarations

Contract = Literal["public", "conditional", "private"]


class Declared(NamedTuple):
    """A path or glob as a user wrote it."""

    source: str
    text: str
    folder: str
    """The skill that it is relative to."""


class Entry(NamedTuple):
    path: str
    contract: Contract
    context: tuple[str, ...] = ()
    declared: Declared | None = None


class Contracts:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self.all: dict[str, Entry] = {}
        self.missing: list[tuple[Declared, str]] = []
        """Declarations that name nothing, each with what it was declared as."""
        self.required: dict[Declared, list[str]] = {}
        self.complete = True
        """False if declarations exist that could not be read."""
        for folder in bundle.skills:
            path = bundle.skill_file(folder)
            self.all[path] = Entry(path, "public")
        for folder in reversed(bundle.skills):
            self._read_entry_points(folder)
        for folder in reversed(bundle.skills):
            for table in bundle.settings.declarations(folder):
                self._declare(table, table.source, folder)
        if self.all[bundle.entry].contract != "public":  # a host loads the root whatever it is told
            self.all[bundle.entry] = Entry(bundle.entry, "public")
        self.entries = {path: e for path, e in self.all.items() if e.contract != "private"}

    def is_private(self, path: str) -> bool:
        """Whether the author has said so."""
        return path in self.all and self.all[path].contract == "private"

    def home(self, path: str) -> str:
        """The folder of the innermost skill around `path` that can be installed alone."""
        folder = self._bundle.owner(path)
        while folder != self._bundle.root and self.is_private(self._bundle.skill_file(folder)):
            folder = self._bundle.owner(folder)
        return folder

    def _read_entry_points(self, folder: str) -> None:
        path = paths.child(folder, ENTRY_POINTS_FILE)
        if path not in self._bundle.files:
            return
        data = self._bundle.read(path)
        try:
            if data is not None:
                self._declare(parse_entry_points(data), path, folder)
        except ValueError as error:
            self._bundle.unreadable[path] = str(error)
        self.complete &= path not in self._bundle.unreadable

    def _declare(self, table: Declarations, source: str, folder: str) -> None:
        # Where two declarations name one file, the more open one is the safe one.
        contracts: list[tuple[Contract, str]] = [("private", text) for text in table.private]
        contracts += [("conditional", text) for text in table.conditional]
        contracts += [("public", text) for text in table.public]
        for contract, text in contracts:
            declared = Declared(source, text, folder)
            context: tuple[str, ...] = ()
            if contract == "conditional":
                context = self._context(table.conditional[text], declared)
            files = self._files(declared)
            if not files and contract != "private":
                self.missing.append((declared, f"{contract} entry"))
            for path in files:
                self.all[path] = Entry(path, contract, context, declared)
        for text in table.required:
            declared = Declared(source, text, folder)
            self.required[declared] = self._files(declared)

    def _context(self, names: tuple[str, ...], entry: Declared) -> tuple[str, ...]:
        context: list[str] = []
        for name in names or (paths.name(self._bundle.skill_file(entry.folder)),):
            declared = entry._replace(text=name)
            files = self._files(declared)
            if not files:
                self.missing.append((declared, f"context of `{entry.text}`"))
            context += files
        return tuple(context)

    def _files(self, declared: Declared) -> list[str]:
        path = paths.join(declared.folder, declared.text)
        if path in self._bundle.files:
            return [path]
        return [
            path
            for path in self._bundle.files
            if paths.within(path, declared.folder)
            and matches_exactly(paths.inside(path, declared.folder), paths.join("", declared.text))
        ]
