"""A workspace that holds only the bundles that a change affects, and knows their past."""

import posixpath
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from skillzip_lint import paths
from skillzip_lint.bundles.bundle import Bundle, Past
from skillzip_lint.config.loading import Options, load_settings
from skillzip_lint.engine.checking import Inbound, find_inbound
from skillzip_lint.engine.running import settled
from skillzip_lint.engine.workspace import Location, Workspace, locate
from skillzip_lint.errors import UnreadableError, UsageError
from skillzip_lint.lock.records import LOCK_FILE, VERDICTS_FILE, Removal
from skillzip_lint.review import change
from skillzip_lint.review.affected import Affected
from skillzip_lint.review.change import Delta
from skillzip_lint.rules.catalog import expand
from skillzip_lint.sources.discovery import find_bundles, has_skill, is_test_data
from skillzip_lint.sources.folder import FolderTree
from skillzip_lint.sources.ignore import Ignores
from skillzip_lint.sources.tree import Tree

if TYPE_CHECKING:
    from skillzip_lint.review.request import Request

_OUTWARD_RULES = expand(["routing", "reachability", "entry", "witness-lost"], with_off=True)
"""Those that can find something new in a bundle whose own files and settings are as they were."""


@dataclass(kw_only=True)
class ChangedWorkspace(Workspace):
    delta: Delta
    before: Workspace
    changed: set[str] = field(default_factory=set)
    """The roots that the change touches. The others are checked for what it does to them."""
    former: dict[str, str] = field(default_factory=dict)
    """Where each bundle stood before, unless it is new or there is nothing to compare."""
    removed: list[str] = field(default_factory=list)
    """The bundles that are no longer there."""
    writing: bool = False

    @cached_property
    def is_reconfigured(self) -> bool:
        return replace(self.before.settings, source_text="") != replace(
            self.settings, source_text=""
        )

    @cached_property
    def lock_data(self) -> bytes | None:
        """As it is on disk, staged or not, since that is the file that a fix adds to."""
        return Workspace(self.top, FolderTree(self.top), self.settings, []).lock_data

    @cached_property
    def staged_removals(self) -> dict[str, tuple[Removal, ...]]:
        return Workspace(self.top, self.tree, self.settings, self.roots).removals

    @cached_property
    def _inbound(self) -> Inbound:
        return find_inbound(self, self.roots, self._naming(self.roots))

    @cached_property
    def _inbound_before(self) -> Inbound:
        roots = list(self.former.values())
        return find_inbound(self.before, roots, self._naming(roots))

    def _naming(self, roots: list[str]) -> list[str]:
        return [*self.delta.naming(map(paths.name, roots)), *self.delta.symlinks]

    def with_past(self, root: str, *, inbound: bool = False) -> Bundle:
        bundle = self.bundle(root, self._inbound.get(root) if inbound else None)
        if root not in self.changed and not self.is_reconfigured:
            bundle.settings = replace(self.settings, rules=self.settings.rules & _OUTWARD_RULES)
        if (old := self.former.get(root)) is not None:
            before = self.before.bundle(old, self._inbound_before.get(old) if inbound else None)
            bundle.past = Past(before, partial(_now_at, self.delta, old, root))
        return bundle


def _now_at(delta: Delta, old_root: str, root: str, path: str) -> str:
    if not paths.within(path, old_root):
        return path
    along = paths.child(root, paths.inside(path, old_root))
    # Among files with the same contents, git pairs old and new names by chance.
    return along if delta.head.kind(along) else delta.difference.renamed.get(path, along)


@contextmanager
def changed_workspaces(request: "Request", *, writing: bool) -> Iterator[list[ChangedWorkspace]]:
    with ExitStack() as stack:
        opened = []
        for location in locate(["."] if request.pre_commit else request.given or ["."]):
            if not location.in_git:
                raise UsageError(f"{location.top} is not in a git repository, so it has no changes")
            stack.enter_context(settled(location.top, writing=writing))
            if request.pre_commit:
                delta = change.from_pre_commit(location.top, request.given)
            elif request.base is None:
                delta = change.staged(location.top)
            else:
                delta = change.since(location.top, request.base)
            stack.callback(delta.objects.close)
            opened.append(_open(location, request.options, delta, writing))
        yield opened


def _open(location: Location, options: Options, delta: Delta, writing: bool) -> ChangedWorkspace:
    top, start = location.top, posixpath.commonpath(location.starts)
    earlier = settings = load_settings(top, start, options, expand)
    if any(paths.suffix(path) in (".toml", ".json") for path in delta.difference.old):
        with suppress(UsageError):  # the change may be the one that mends the config
            earlier = load_settings(top, start, options, expand, partial(_text_before, delta))
    affected = Affected(delta)
    before = Workspace(top, delta.base, earlier, sorted(affected.former))
    workspace = ChangedWorkspace(
        top,
        delta.head,
        settings,
        [],
        starts=location.starts,
        delta=delta,
        before=before,
        writing=writing,
    )
    others = delta.roots
    if not workspace.is_reconfigured:
        others = affected.neighbours | _with_changed_records(workspace)
    workspace.roots = wanted_roots(workspace, delta.head, affected.named | others)
    workspace.changed = affected.named.intersection(workspace.roots)
    workspace.former = _former_roots(workspace, affected)
    gone = affected.former - delta.roots - set(workspace.former.values())
    workspace.removed = wanted_roots(workspace, delta.base, gone)
    return workspace


def _text_before(delta: Delta, path: str) -> str | None:
    if path not in delta.difference.old:
        return None
    try:
        return delta.base.read(path).decode("utf-8-sig", "replace")
    except UnreadableError:
        return ""


def _with_changed_records(workspace: ChangedWorkspace) -> set[str]:
    """The bundles whose records in the lock changed, or rest on verdicts that did."""
    changed, roots = workspace.delta.difference.old, workspace.delta.roots
    found: set[str] = set()
    if changed.keys().isdisjoint((LOCK_FILE, VERDICTS_FILE)):
        return found
    now = Workspace(workspace.top, workspace.tree, workspace.settings, []).removals
    if LOCK_FILE in changed:
        old = workspace.before.removals
        found.update(root for root in roots if now.get(root) != old.get(root))
    if VERDICTS_FILE in changed:
        found.update(root for root in roots if any(r.verdict for r in now.get(root, ())))
    return found


def wanted_roots(workspace: Workspace, tree: Tree, roots: set[str]) -> list[str]:
    """Those that a check of the given paths would find."""
    ignores = Ignores(tree)
    if "" not in workspace.starts:
        roots = roots & find_bundles(tree, ignores, list(workspace.starts)).roots
    else:
        roots = {root for root in roots if not ignores.covers(paths.child(root, "."), "")}
    roots = {root for root in roots if not is_test_data(root, workspace.starts)}
    excludes = workspace.settings.excludes
    return sorted(root for root in roots if not excludes(paths.child(root, paths.SKILL_FILE)))


def _former_roots(workspace: ChangedWorkspace, affected: Affected) -> dict[str, str]:
    """A bundle that moved is known by git's view of its SKILL.md, or else by its folder's name."""
    delta = workspace.delta
    compared = set(workspace.roots) - (affected.named - affected.changed)
    found = {root: root for root in compared if has_skill(delta.base, root)}
    for old in sorted(affected.former - delta.roots):
        free = sorted(compared - found.keys())
        moved = delta.difference.renamed.get(paths.child(old, paths.SKILL_FILE))
        homes = [root for root in free if paths.child(root, paths.SKILL_FILE) == moved]
        homes += [root for root in free if paths.name(root) == paths.name(old)]
        if homes:
            found[homes[0]] = old
    return found
