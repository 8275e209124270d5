"""A workspace that holds only the bundles that a change affects, and knows their past."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from typing import TYPE_CHECKING

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UnreadableError, UsageError
from skillzip_lint.bundle.bundle import Bundle, Past
from skillzip_lint.bundle.costs.cost_change import costs_since
from skillzip_lint.bundle.costs.tokens import encoding
from skillzip_lint.bundle.findings import Finding
from skillzip_lint.engine import earlier_state, git_change, unstaged
from skillzip_lint.engine.affected_bundles import Affected
from skillzip_lint.engine.changes.other_files import OtherFiles
from skillzip_lint.engine.git_change import Delta
from skillzip_lint.engine.inbound_links import find_inbound
from skillzip_lint.engine.lock_files import Group, LockFiles
from skillzip_lint.engine.opening import (
    Location,
    common_settings,
    locate,
    lock_folders,
    settings_by_root,
    settled,
    wanted,
)
from skillzip_lint.engine.results import BundleResult
from skillzip_lint.engine.workspace import Fix, Inbound, Workspace
from skillzip_lint.files.config.config_file import CONFIG_FILES, Options
from skillzip_lint.files.config.nearest_config import Configs
from skillzip_lint.files.config.settings import Settings
from skillzip_lint.files.discovery import find_bundles, folders_holding, has_skill, is_unnamed_view
from skillzip_lint.files.formats.lock_file import LOCK_FILE, VERDICTS_FILE, Removal
from skillzip_lint.files.git.working_tree import working_tree
from skillzip_lint.files.gitignore import Ignores
from skillzip_lint.files.tree import Tree
from skillzip_lint.rules.catalog import expand
from skillzip_lint.rules.entry import entry_missing
from skillzip_lint.rules.run_rules import reported

if TYPE_CHECKING:
    from skillzip_lint.bundle.text_changes import TextChange

_OUTWARD_RULES = expand(["routing", "reachability", "entry", "witness-lost"], with_off=True)
"""Those that can find something new in a bundle whose own files and settings are as they were."""


class ChangedWorkspace(Workspace):
    before: Workspace

    def __init__(
        self,
        now: Workspace,
        before: Workspace,
        delta: Delta,
        configs: Configs,
        committed: LockFiles,
        *,
        writing: bool,
    ) -> None:
        vars(self).update(vars(now))
        self.before, self.delta, self.configs, self.writing = before, delta, configs, writing
        self.committed = committed
        """As the change has them. `locks` are those on disk, staged or not, which a fix adds to."""
        self.marks_findings = not delta.is_staged
        self._inbound_before: Inbound = {}

    @cached_property
    def removals(self) -> Mapping[str, tuple[Removal, ...]]:
        return self.committed.removals | self.locks.removals

    def settings_of(self, root: str) -> Settings:
        return self.own_settings.get(root) or self.configs.at(root)

    def strays(self) -> list[Group]:
        """Only those that the change has made so."""
        known = {(group.lock, group.folder) for group in self.before.locks.strays}
        new = (g for g in self.committed.strays if (g.lock, g.folder) not in known)
        return [group for group in new if self.asks_for(group.folder)]

    def bundle(self, root: str, inbound: Mapping[str, str] | None = None) -> Bundle:
        bundle = super().bundle(root, inbound)
        if (old := self.former.get(root)) is not None:
            before = self.before.bundle(old, self._inbound_before.get(old))
            bundle.past = Past(before, partial(_now_at, self.delta, old, root))
        return bundle

    def all_roots(self) -> list[str]:
        return _wanted_roots(self.tree, self.delta.roots, self.starts, self.configs)

    def may_fix(self, root: str) -> bool:
        return root in self.changed and self.delta.is_checked_out

    def inbound_of(self, roots: list[str]) -> Inbound:
        """A bundle that only had some is listed too, since its past must be judged with them."""
        olds = {self.former[root]: root for root in roots if root in self.former}
        names = map(paths.name, [*roots, *olds])
        naming = [*self.delta.naming(names), *self.delta.symlinks] if roots else []
        self._inbound_before = find_inbound(self.before, list(olds), naming)
        had: Inbound = {olds[old]: {} for old in self._inbound_before}
        return had | find_inbound(self, roots, naming)

    def result_of(self, bundle: Bundle, fix: Fix | None) -> BundleResult:
        is_changed = bundle.root in self.changed
        if is_changed and self.gives_costs:
            encoding(bundle.settings.tokenizer)  # or the check would first load a part of it
        result = super().result_of(bundle, fix)
        if bundle.past:
            bundle.past.bundle.reuse_documents(bundle, self.delta.difference.old)
        is_staged = is_changed and self.delta.is_staged
        if is_staged and (
            why := unstaged.why_not_fixed(
                self, bundle, result, self.delta.stashed, writing=self.writing
            )
        ):
            result = super().result_of(bundle, None)
            result.notices.append(why)
        result.findings = earlier_state.one_for_each_cause(result.findings)
        if not is_staged:
            result.findings = earlier_state.marked(bundle, result.findings)
        elif not result.changes and self.delta.is_checked_out:
            staged = self.committed.removals.get(bundle.root, ())
            result.findings = unstaged.with_unstaged_files(self, bundle, result.findings)
            result.findings += unstaged.unstaged_lock(self, bundle, staged)
        fixed = {path: change.new for path, change in result.changes.items()}
        if is_changed and self.gives_costs:
            result.cost_before, result.cost = costs_since(bundle, fixed)
        if is_changed and self.lists_changes:
            after = bundle.changed(fixed, result.removals) if fixed else bundle
            result.text_changes = self.text_changes(after)
        return result

    def text_changes(self, bundle: Bundle) -> "list[TextChange]":
        from skillzip_lint.engine.changes.list_changes import list_changes

        return list_changes(bundle, bundle.past, self._other_files) if bundle.past else []

    @cached_property
    def _other_files(self) -> OtherFiles:
        return OtherFiles(self.delta)

    def concluded(self, results: list[BundleResult]) -> list[BundleResult]:
        for result in results:
            if result.path not in self.changed:
                result.findings = [each for each in result.findings if each.status != "existing"]
            result.findings += self.as_new(self._dropped_records(result.path))
        hidden = filter(None, map(self._hidden, self.removed))
        return sorted([*results, *hidden], key=lambda result: result.path)

    def _dropped_records(self, root: str) -> Iterator[Finding]:
        old, kept = self.former.get(root, root), self.committed.removals.get(root, ())
        had = self.before.removals.get(old, ())
        if had and had != kept and "witness-lost" in self.settings_of(root).rules:
            lock = self.before.locks.locks_of(old)[0]
            is_deleted = {lock, self.committed.home_of(root)}.isdisjoint(self.committed.data)
            bundle = self.bundle(root).changed({}, kept)
            yield from earlier_state.dropped_records(bundle, had, lock, is_deleted=is_deleted)

    def _hidden(self, root: str) -> BundleResult | None:
        """A bundle that is gone is no fault, unless only its SKILL.md's name has changed."""
        bundle, before = self.bundle(root), self.before.bundle(root)
        renamed = self.delta.difference.renamed
        bundle.past = Past(before, lambda path: renamed.get(path, path))
        found = reported(bundle, entry_missing.check, entry_missing.renamed_entries(bundle))
        findings = self.as_new(found)
        return BundleResult(root, before.name, findings) if findings else None


def _now_at(delta: Delta, old_root: str, root: str, path: str) -> str:
    if not paths.within(path, old_root):
        return path
    along = paths.child(root, paths.inside(path, old_root))
    # Among files with the same contents, git pairs old and new names by chance.
    return along if delta.head.kind(along) else delta.difference.renamed.get(path, along)


@contextmanager
def changed_workspaces(
    given: Sequence[str], options: Options, base: str | None, *, pre_commit: bool, writing: bool
) -> Iterator[Sequence[Workspace]]:
    with ExitStack() as stack:
        opened = []
        for location in locate(["."] if pre_commit else given or ["."], may_be_gone=True):
            if not location.in_git:
                raise UsageError(f"{location.top} is not in a git repository, so it has no changes")
            stack.enter_context(settled(location.top, writing=writing))
            if pre_commit:
                delta = git_change.from_pre_commit(location.top, given, writing=writing)
            elif base is None:
                delta = git_change.staged(location.top)
            else:
                delta = git_change.since(location.top, base)
            stack.callback(delta.objects.close)
            _require_starts(location, delta)
            opened.append(_open(location, options, delta, writing))
        yield opened


def _require_starts(location: Location, delta: Delta) -> None:
    """A path may name what the change deletes."""
    for start in location.starts:
        path = os.path.join(location.top, start)
        if not (os.path.lexists(path) or delta.base.kind(start)):
            raise UsageError(f"{os.path.relpath(path)}: no such file or folder")


def _open(location: Location, options: Options, delta: Delta, writing: bool) -> ChangedWorkspace:
    top, starts, changed = location.top, location.starts, delta.difference.old
    disk, affected = working_tree(top) if delta.is_checked_out else delta.head, Affected(delta)
    configs = Configs(top, disk, options, expand, partial(_text_after, delta))
    old_configs, reconfigured = _configs_before(delta, options, configs, starts)
    near = affected.named | reconfigured
    if not delta.roots <= near:
        near |= affected.neighbours
    listed = {paths.parent(p) for p in (*delta.index, *changed) if p.endswith(LOCK_FILE)}
    folders = lock_folders(listed, near, starts, configs)
    old_locks, committed = (LockFiles(top, tree, folders) for tree in (delta.base, delta.head))
    near |= _with_changed_records(delta, old_locks, committed)
    roots = _wanted_roots(delta.head, near, starts, configs)
    former = _former_roots(delta, roots, affected)
    gone = affected.former - delta.roots - set(former.values())
    removed = _wanted_roots(delta.base, gone, starts, configs)
    inner = folders_holding(delta.head, roots, CONFIG_FILES)
    own, olds = settings_by_root(configs, roots, inner), sorted([*former.values(), *removed])
    settings, old_own = (
        common_settings(own, configs, starts),
        settings_by_root(old_configs, olds, inner),
    )
    for root in own.keys() - affected.named - reconfigured:
        own[root] = own[root]._replace(rules=own[root].rules & _OUTWARD_RULES)
    locks = LockFiles(top, delta.head, folders, disk) if delta.is_staged else committed
    now = Workspace(top, delta.head, settings, roots, locks, own, committed.skipped, starts)
    now.changed, now.former, now.removed = affected.named.intersection(roots), former, removed
    before = Workspace(top, delta.base, settings, olds, old_locks, old_own)
    return ChangedWorkspace(now, before, delta, configs, committed, writing=writing)


def _configs_before(
    delta: Delta, options: Options, configs: Configs, starts: Sequence[str]
) -> tuple[Configs, set[str]]:
    """The configs as they were, and the bundles whose settings the change alters."""
    may_differ = any(paths.suffix(path) in (".toml", ".json") for path in delta.difference.old)
    roots = _wanted_roots(delta.head, delta.roots, starts, configs) if may_differ else []
    now = {root: configs.at(root) for root in roots}
    try:
        before = Configs(delta.top, delta.base, options, expand, partial(_text_before, delta))
        for path in delta.difference.old if may_differ else ():
            if paths.name(path) in CONFIG_FILES:
                before.at(paths.parent(path))
        return before, {root for root in roots if not before.at(root).means_the_same(now[root])}
    except UsageError:  # the change may be the one that corrects a config
        return configs, set()


def _text_after(delta: Delta, path: str) -> str | None:
    """A config's text, if it isn't that on disk."""
    if not delta.is_checked_out and path in delta.unstaged:
        return _text(delta.head, path)
    return delta.head.checkout.left_out_text(path)


def _text_before(delta: Delta, path: str) -> str | None:
    return _text(delta.base, path) if path in delta.difference.old else _text_after(delta, path)


def _text(tree: Tree, path: str) -> str:
    try:
        return tree.read(path).decode("utf-8-sig", "replace")
    except UnreadableError:
        return ""


def _with_changed_records(delta: Delta, before: LockFiles, after: LockFiles) -> set[str]:
    """The bundles whose records changed, or rest on verdicts that did."""
    old, new = before.removals, after.removals
    found = {root for root in {*old, *new} if old.get(root) != new.get(root)}
    if VERDICTS_FILE in delta.difference.old:
        found.update(root for root in new if any(each.verdict for each in new[root]))
    return {root for root in found if has_skill(delta.head, root)}


def _wanted_roots(
    tree: Tree, roots: set[str], starts: Sequence[str], configs: Configs
) -> list[str]:
    """Those that a check of the given paths would find."""
    ignores = Ignores(tree)
    if "" not in starts:
        roots = roots & find_bundles(tree, ignores, list(starts)).roots
    else:
        roots = {root for root in roots if not ignores.covers(paths.child(root, "."), "")}
        roots = {root for root in roots if not is_unnamed_view(tree, root, starts)}
    return wanted(roots, starts, configs)


def _former_roots(delta: Delta, roots: list[str], affected: Affected) -> dict[str, str]:
    """A bundle that moved is known by git's view of its SKILL.md, or else by its folder's name."""
    compared = set(roots) - (affected.named - affected.changed)
    found = {root: root for root in compared if has_skill(delta.base, root)}
    for old in sorted(affected.former - delta.roots):
        free = sorted(compared - found.keys())
        moved = delta.difference.renamed.get(paths.child(old, paths.SKILL_FILE))
        homes = [root for root in free if paths.child(root, paths.SKILL_FILE) == moved]
        homes += [root for root in free if paths.name(root) == paths.name(old)]
        if homes:
            found[homes[0]] = old
    return found
