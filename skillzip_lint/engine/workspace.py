"""From the paths on a command line to repositories, their settings and their bundles."""

import os
import posixpath
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from skillzip_lint import paths
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.inbound import Roots, roots_by_name
from skillzip_lint.config.loading import CONFIG_FILES, Options
from skillzip_lint.config.nearest import Configs
from skillzip_lint.config.settings import Settings
from skillzip_lint.engine.lock_files import Group, LockFiles
from skillzip_lint.engine.results import BundleResult
from skillzip_lint.errors import UsageError
from skillzip_lint.findings import Finding
from skillzip_lint.git.checkout import working_tree
from skillzip_lint.lock.records import LOCK_FILE, Removal
from skillzip_lint.rules.catalog import expand
from skillzip_lint.rules.running import run_rules
from skillzip_lint.sources.discovery import (
    find_bundles,
    folders_holding,
    is_test_data,
    list_bundle,
    markdown_bytes,
)
from skillzip_lint.sources.folder import FolderTree
from skillzip_lint.sources.ignore import Ignores
from skillzip_lint.sources.tree import Tree

BYTES_A_SECOND = 5_000_000

Inbound = dict[str, dict[str, str]]
"""For each bundle, the files that something outside leads to, and from where."""
Mend = Callable[[Bundle], BundleResult]


class Location(NamedTuple):
    """A repository, or a folder that stands in for one, and the paths asked for in it."""

    top: str
    in_git: bool
    starts: tuple[str, ...]


@dataclass
class Workspace:
    top: str
    tree: Tree
    settings: Settings
    """Those that all its bundles share, or else those of the folder that was asked for."""
    roots: list[str]
    locks: LockFiles
    own_settings: Mapping[str, Settings] = field(default_factory=dict)
    """For each bundle, those of its nearest config."""
    skipped: Mapping[str, str] = field(default_factory=dict)
    """Folders that could not be searched, with the cause."""
    starts: tuple[str, ...] = ("",)
    """The paths that the user named."""
    shown_from_top: bool = False
    """GitHub wants paths from the repository's root, wherever the run was started."""
    deleted: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For each bundle, the files that git has and the working tree hasn't, once they are known."""
    before: "Workspace | None" = None
    """With a change: the bundles that it touches, as they were."""
    changed: set[str] = field(default_factory=set)
    """The roots that the change touches. The others are checked for what it does to them."""
    former: dict[str, str] = field(default_factory=dict)
    """Where each bundle stood before, unless it is new or there is nothing to compare."""
    marks_findings: bool = False
    """Whether findings are told apart as new or existing, as with `--base`."""
    gives_costs: bool = False
    """Whether to give each changed bundle's costs before and after, which loads the tokenizer."""

    # A change does each of these five in its own way.

    def all_roots(self) -> list[str]:
        """Every bundle under the paths, checked or not."""
        return self.roots

    def may_fix(self, root: str) -> bool:
        return True

    def inbound_of(self, roots: list[str]) -> Inbound | None:
        """The routes into these bundles, if they can be found without a walk of the tree."""
        return None

    def result_of(self, bundle: Bundle, mend: Mend | None) -> BundleResult:
        return mend(bundle) if mend else BundleResult(bundle.root, bundle.name, run_rules(bundle))

    def concluded(self, results: list[BundleResult]) -> list[BundleResult]:
        return results

    @contextmanager
    def learning_deletions(self) -> Iterator[None]:
        """Git looks for them while the block runs. In a change, each bundle's past has them."""
        is_wanted = any("broken-path" in each.rules for each in self.own_settings.values())
        if self.before or not (self.tree.bounded and is_wanted):
            yield
            return
        from skillzip_lint.git.deletions import deleted_since_commit

        roots, found = set(self.roots), dict[str, list[str]]()
        with deleted_since_commit(self.top, posixpath.commonpath(self.roots)) as wait:
            yield
            for path in wait():
                for root in roots.intersection(paths.ancestors(path)):
                    found.setdefault(root, []).append(path)
        self.deleted = {root: tuple(files) for root, files in found.items()}

    @property
    def lock_data(self) -> bytes | None:
        return self.locks.data.get(LOCK_FILE)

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
            return [replace(finding, status="") for finding in findings]
        return [replace(finding, status=finding.status or "new") for finding in findings]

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

    def seconds(self, root: str) -> float:
        """A guess at how long a bundle takes to check."""
        contents = list_bundle(self.tree, Ignores(self.tree), root)
        return markdown_bytes(self.tree, contents) / BYTES_A_SECOND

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


def locate(given: Iterable[str]) -> list[Location]:
    found: dict[tuple[str, bool], list[str]] = {}
    for path in given:
        if not os.path.lexists(path):
            raise UsageError(f"{path}: no such file or folder")
        folder = os.path.realpath(path if os.path.isdir(path) else os.path.dirname(path) or ".")
        top, in_git = _top_of(folder)
        start = paths.from_disk(folder, top)
        if not os.path.isdir(path):
            start = paths.child(start, os.path.basename(path))
        found.setdefault((top, in_git), []).append(start)
    return [Location(*key, tuple(starts)) for key, starts in sorted(found.items())]


def _top_of(folder: str) -> tuple[str, bool]:
    chain = [folder]
    while (above := os.path.dirname(chain[-1])) != chain[-1]:
        chain.append(above)
    for each in chain:
        if os.path.lexists(os.path.join(each, ".git")):
            return each, True
    here = os.path.realpath(".")
    bundles = [each for each in chain if os.path.isfile(os.path.join(each, paths.SKILL_FILE))]
    outermost = bundles[-1] if bundles else folder
    if here in chain and len(here) > 1:
        top = min(here, outermost, key=len)
    else:
        top = os.path.dirname(outermost) if bundles else folder
    # An earlier fix may have been run from further up, and has its verdicts beside its lock.
    locks = LockFiles(top, FolderTree(top, bounded=False), [""])
    used = (group.lock for groups in locks.groups.values() for group in groups)
    return os.path.normpath(os.path.join(top, paths.parent(min(used, key=len, default="")))), False


def open_workspace(location: Location, options: Options) -> Workspace:
    top, starts = location.top, location.starts
    tree = working_tree(top, in_git=location.in_git)
    configs = Configs(top, tree, options, expand, tree.checkout.left_out_text)
    found = find_bundles(tree, Ignores(tree), list(starts))
    roots = wanted(found.roots, starts, configs)
    roots = roots or [r for r in sorted(found.roots) if not configs.excludes(r, shared(starts))]
    # One walk finds both, and the check itself then has these listings at hand.
    special = folders_holding(tree, [*starts, *roots], (LOCK_FILE, *CONFIG_FILES))
    own = settings_by_root(configs, roots, special)
    holding = (folder for folder in special if LOCK_FILE in tree.listing(folder))
    locks = LockFiles(top, tree, lock_folders(holding, roots, starts, configs))
    settings = common_settings(own, configs, starts)
    return Workspace(top, tree, settings, roots, locks, own, found.skipped | locks.skipped, starts)


def shared(starts: Sequence[str]) -> str:
    return posixpath.commonpath(starts)


def wanted(folders: Iterable[str], starts: Sequence[str], configs: Configs) -> list[str]:
    """Those that are neither excluded nor data for tests."""
    start = shared(starts)
    real = (folder for folder in folders if not is_test_data(folder, starts))
    return sorted(folder for folder in real if not configs.excludes(folder, start))


def lock_folders(
    found: Iterable[str], roots: Iterable[str], starts: Sequence[str], configs: Configs
) -> set[str]:
    """Where locks are read: at and above what is checked, and in the wanted ones of `found`."""
    above = {up for path in (*roots, *starts) for up in (path, *paths.ancestors(path))}
    return above.union(wanted(found, starts, configs))


def settings_by_root(configs: Configs, roots: list[str], found: set[str]) -> dict[str, Settings]:
    """`found` are the folders that may hold a config."""
    inner: dict[str, list[str]] = {root: [] for root in roots}
    for folder in sorted(found):
        for root in inner.keys() & set(paths.ancestors(folder)):
            inner[root].append(folder)
    return {root: configs.at(root, inner[root]) for root in roots}


def common_settings(
    own: Mapping[str, Settings], configs: Configs, starts: Sequence[str]
) -> Settings:
    distinct = list({id(each): each for each in own.values()}.values())
    return distinct[0] if len(distinct) == 1 else configs.at(shared(starts))


def require_bundles(workspaces: list[Workspace], given: Iterable[str]) -> None:
    if not any(workspace.roots or workspace.strays() for workspace in workspaces):
        causes = "".join(
            f"\n  {workspace.shown(path)} was skipped: {cause}"
            for workspace in workspaces
            for path, cause in sorted(workspace.skipped.items())
        )
        raise UsageError(
            f"no bundle to check: found no SKILL.md in {', '.join(given)} "
            f"that is neither excluded nor ignored by git{causes}"
        )
