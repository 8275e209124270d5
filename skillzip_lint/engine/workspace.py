"""The bundles of one repository that a run is about, with their settings and records."""

import os
import posixpath
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from functools import cached_property

from skillzip_lint.basics import paths
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding
from skillzip_lint.bundle.inbound_routes import Roots, roots_by_name
from skillzip_lint.engine.lock_files import Group, LockFiles
from skillzip_lint.engine.results import BundleResult
from skillzip_lint.files.config.settings import Settings
from skillzip_lint.files.formats.lock_file import Removal
from skillzip_lint.files.tree import Tree
from skillzip_lint.rules.run_rules import run_rules

Inbound = dict[str, dict[str, str]]
"""For each bundle, the files that something outside leads to, and from where."""
Fix = Callable[[Bundle], BundleResult]


class Workspace:
    shown_from_top = False
    deleted: Mapping[str, tuple[str, ...]] = {}
    """For each bundle, the files that git has and the working tree hasn't, once they are known."""
    before: "Workspace | None" = None
    """With a change: the bundles that it touches, as they were."""
    changed: Set[str] = frozenset()
    """The roots that the change touches. The others are checked for what it does to them."""
    former: Mapping[str, str] = {}
    """Where each bundle stood before, unless it is new or there is nothing to compare."""
    removed: Sequence[str] = ()
    """The bundles that the change deletes."""
    marks_findings = False
    """Whether findings are told apart as new or existing, as with `--base`."""
    gives_costs = False
    """Whether to give each changed bundle's costs before and after, which loads the tokenizer."""
    lists_changes = False

    def __init__(
        self,
        top: str,
        tree: Tree,
        settings: Settings,
        roots: list[str],
        locks: LockFiles,
        own_settings: Mapping[str, Settings],
        skipped: Mapping[str, str] | None = None,
        starts: tuple[str, ...] = ("",),
    ) -> None:
        self.top, self.tree, self.roots, self.locks = top, tree, roots, locks
        self.settings = settings
        """Those that all its bundles share, or else those of the folder that was asked for."""
        self.own_settings = own_settings
        """For each bundle, those of its nearest config."""
        self.skipped = skipped or {}
        """Folders that could not be searched, with the cause."""
        self.starts = starts
        """The paths that the user named."""

    # A change does each of these five in its own way.

    def all_roots(self) -> list[str]:
        """Every bundle under the paths, checked or not."""
        return self.roots

    def may_fix(self, root: str) -> bool:
        return True

    def inbound_of(self, roots: list[str]) -> Inbound | None:
        """The routes into these bundles, if they can be found without a walk of the tree."""
        return None

    def result_of(self, bundle: Bundle, fix: Fix | None) -> BundleResult:
        return fix(bundle) if fix else BundleResult(bundle.root, bundle.name, run_rules(bundle))

    def concluded(self, results: list[BundleResult]) -> list[BundleResult]:
        return results

    @contextmanager
    def learning_deletions(self) -> Iterator[None]:
        """Git looks for them while the block runs. In a change, each bundle's past has them."""
        is_wanted = any("broken-path" in each.rules for each in self.own_settings.values())
        if self.before or not (self.tree.bounded and is_wanted):
            yield
            return
        from skillzip_lint.files.git.deleted_files import deleted_since_commit

        roots, found = set(self.roots), dict[str, list[str]]()
        with deleted_since_commit(self.top, self.tree, posixpath.commonpath(self.roots)) as wait:
            yield
            for path in wait():
                for root in roots.intersection(paths.ancestors(path)):
                    found.setdefault(root, []).append(path)
        self.deleted = {root: tuple(files) for root, files in found.items()}

    @property
    def removals(self) -> Mapping[str, tuple[Removal, ...]]:
        return self.locks.removals

    def strays(self) -> list[Group]:
        """Records that match no bundle, and are about the paths asked for or a file in them."""
        free = [root for root in self.roots if root not in self.removals]
        return [
            group
            for group in self.locks.strays
            if self.asks_for(group.folder)
            or any(self.tree.kind(paths.child(r, group.records[0].place.path)) for r in free)
        ]

    def as_new(self, findings: Iterable[Finding]) -> list[Finding]:
        if not self.marks_findings:
            return [finding._replace(status="") for finding in findings]
        return [finding._replace(status=finding.status or "new") for finding in findings]

    def asks_for(self, path: str) -> bool:
        return any(paths.within(path, start) for start in self.starts)

    def settings_of(self, root: str) -> Settings:
        return self.own_settings.get(root, self.settings)

    @cached_property
    def by_name(self) -> Roots:
        return roots_by_name(self.roots)

    def bundle(self, root: str, inbound: Mapping[str, str] | None = None) -> Bundle:
        removals, deleted = self.removals.get(root, ()), self.deleted.get(root, ())
        settings = self.settings_of(root)
        return Bundle(
            self.tree, root, settings, inbound=inbound, removals=removals, deleted=deleted
        )

    @cached_property
    def is_here(self) -> bool:
        """Whether the top is the working directory."""
        return os.path.realpath(".") == self.top

    def shown(self, path: str) -> str:
        """A path of the tree, relative to the working directory."""
        if self.is_here or (self.shown_from_top and self.tree.bounded):
            return path or "."
        if path not in self._shown:
            self._shown[path] = os.path.relpath(os.path.join(self.top, path)).replace(os.sep, "/")
        return self._shown[path]

    @cached_property
    def _shown(self) -> dict[str, str]:
        return {}
