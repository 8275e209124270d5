"""The settings of a run, as plain data."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import matches, matches_exactly
from skillzip_lint.files.config.hosts import Host

Severity = Literal["error", "warning", "info"]
FailOn = Literal["error", "warning", "info", "never"]
Tokenizer = Literal["cl100k_base", "o200k_base"]


class Declarations(NamedTuple):
    """One `[bundle."..."]` table. Paths and globs are relative to the bundle."""

    public: tuple[str, ...] = ()
    private: tuple[str, ...] = ()
    conditional: Mapping[str, tuple[str, ...]] = {}
    required: tuple[str, ...] = ()
    skills: str = ""
    """The glob that names the skills' folders."""
    source: str = ""
    """The config that it stands in."""


class Unmatched(NamedTuple):
    """A glob that is meant to protect files, and names none."""

    source: str
    key: Literal["bundle", "locked"]
    glob: str


class Guarantee(NamedTuple):
    """Something that the host already tells the agent."""

    id: str
    content: str
    type: str
    modality: str | None = None
    guard: str = ""
    resources: tuple[str, ...] = ()
    allow_workflow: bool = False


class Environment(NamedTuple):
    path: str
    sha256: str
    guarantees: tuple[Guarantee, ...]


class View(NamedTuple):
    """A view moves files. The config's globs are about their places in the source."""

    sources: Mapping[str, str]
    root: str
    private: tuple[str, ...]


class Settings(NamedTuple):
    rules: frozenset[str] = frozenset()
    fail_on: FailOn = "error"
    reword: bool = False
    """Whether a fix may change wording, and act on recorded verdicts."""
    split: bool = False
    """Whether a fix may move sections out of a SKILL.md that is over its budget."""
    exclude: tuple[str, ...] = ()
    locked: tuple[str, ...] = ()
    environment: Environment | None = None
    tokenizer: Tokenizer = "cl100k_base"
    hosts: tuple[Host, ...] = ()
    branch_probability: float = 0.5
    budget: Mapping[str, int] = {}
    bundle_budgets: Mapping[str, Mapping[str, int]] = {}
    """By the glob that names the skills' folders."""
    file_budgets: tuple[tuple[str, int], ...] = ()
    """Globs with their limits. The last one that names a file holds."""
    growth: float | None = None
    """The percentage by which one change may raise a cost."""
    per_file_ignores: Mapping[str, frozenset[str]] = {}
    severities: Mapping[str, Severity] = {}
    baseline: str = ""
    """Its path in the tree."""
    bundles: tuple[Declarations, ...] = ()
    unmatched: tuple[Unmatched, ...] = ()
    """While there are any, no fix can tell which files it must leave."""
    texts: Mapping[str, str] = {}
    """The text of each config that has a say, by its path in the tree."""
    config: str = ""
    """The nearest config's path."""
    base: str = ""
    """The nearest config's folder."""
    top: str = ""
    """The way to the top of the tree from where the globs start, if a config lies above it."""
    view: View | None = None

    def means_the_same(self, other: "Settings") -> bool:
        return self._replace(texts=other.texts, config=other.config) == other

    def _matches(self, path: str, globs: tuple[str, ...]) -> bool:
        if self.view:
            path = self.view.sources.get(path, path)
        return (
            bool(globs) and not paths.escapes(path) and matches(paths.child(self.top, path), globs)
        )

    def excludes(self, path: str) -> bool:
        return self._matches(path, self.exclude)

    def protects(self, path: str) -> bool:
        return self._matches(path, self.locked)

    def reports(self, rule: str, path: str) -> bool:
        """Whether `rule` is on for this file."""
        return (
            rule in self.rules
            and not self.excludes(path)
            and not any(
                rule in rules and self._matches(path, (glob,))
                for glob, rules in self.per_file_ignores.items()
            )
        )

    def declarations(self, folder: str) -> list[Declarations]:
        """The tables that name this skill folder."""
        if self.view:
            return [Declarations(private=self.view.private)] if folder == self.view.root else []
        return [table for table in self.bundles if self._names_skill(table.skills, folder)]

    def _names_skill(self, glob: str, folder: str) -> bool:
        entry = paths.child(self.top, paths.child(folder, paths.SKILL_FILE))
        return matches_exactly(entry, paths.join(glob, paths.SKILL_FILE))

    def budget_of(self, folder: str) -> Mapping[str, int]:
        """The limits that are set for the skill in this folder."""
        budget = dict(self.budget)
        for glob, limits in self.bundle_budgets.items():
            if self._names_skill(glob, folder):
                budget |= limits
        return budget

    def file_limit(self, path: str) -> int | None:
        limits = (n for glob, n in reversed(self.file_budgets) if self._matches(path, (glob,)))
        return next(limits, None)

    def activation_limit(self, path: str) -> int | None:
        """The lowest limit that is set for the body of this SKILL.md."""
        limits = self.budget_of(paths.parent(path)).get("activation"), self.file_limit(path)
        return min(filter(None, limits), default=None)
