"""Workspaces for skills that are being edited: by an agent just now, or in an editor's buffers.

Neither writes anything, so neither finishes an interrupted fix.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy

from skillzip_lint.basics import paths
from skillzip_lint.bundle.bundle import Bundle, Past
from skillzip_lint.engine import earlier_state
from skillzip_lint.engine.finding_identity import known_before
from skillzip_lint.engine.inbound_links import find_inbound
from skillzip_lint.engine.opening import locate, open_workspace
from skillzip_lint.engine.pool import Pace
from skillzip_lint.engine.repository_rules import add_repository_findings
from skillzip_lint.engine.results import BundleResult
from skillzip_lint.engine.workspace import Fix, Inbound, Workspace
from skillzip_lint.files.config.config_file import Options
from skillzip_lint.files.discovery import has_skill, is_test_data
from skillzip_lint.files.memory_tree import MemoryTree
from skillzip_lint.files.tree import Changes, Tree


class EditedWorkspace(Workspace):
    """Reports only what has come about since `before`."""

    before: Workspace

    def __init__(self, now: Workspace, edited: Changes) -> None:
        """`edited` is what the edited files held."""
        vars(self).update(vars(now))
        self.edited, self.before = edited, copy(now)
        self.before.tree = tree = MemoryTree(edited, now.tree)
        self.before.roots = [root for root in now.roots if has_skill(tree, root)]
        self.changed, self.former = set(now.roots), {root: root for root in self.before.roots}

    def bundle(self, root: str, inbound: Mapping[str, str] | None = None) -> Bundle:
        bundle = super().bundle(root, inbound)
        if root in self.former:
            bundle.past = Past(self.before.bundle(root, inbound), lambda path: path)
        return bundle

    def result_of(self, bundle: Bundle, fix: Fix | None) -> BundleResult:
        result = super().result_of(bundle, fix)
        found = earlier_state.one_for_each_cause(result.findings)
        if bundle.past:
            bundle.past.bundle.reuse_documents(bundle, self.edited)
        marked = earlier_state.marked(bundle, found)
        result.findings = [finding for finding in marked if finding.status == "new"]
        if self.lists_changes and bundle.past:
            from skillzip_lint.engine.changes.list_changes import list_changes

            result.text_changes = list_changes(bundle, bundle.past)
        return result

    def concluded(self, results: list[BundleResult]) -> list[BundleResult]:
        """The rules about a whole repository have added findings that are not yet marked."""
        for result in results:
            unmarked = [finding for finding in result.findings if not finding.status]
            past = BundleResult(result.path, result.name, [])
            if unmarked and result.path in self.former:
                add_repository_findings(self.before, [past], Pace())
            known = known_before(unmarked, past.findings, lambda path: path)
            result.findings = [finding for finding in result.findings if finding.status]
            result.findings += (
                finding._replace(status="new")
                for finding, is_known in zip(unmarked, known, strict=True)
                if not is_known
            )
        return results


class Buffers:
    """An editor's text, and what the run for one keystroke can leave to the next."""

    def __init__(self) -> None:
        self.texts: dict[str, bytes] = {}
        """By absolute path."""
        self.inbound: dict[tuple[str, str], Mapping[str, str]] = {}
        self.deleted: dict[tuple[str, ...], Mapping[str, tuple[str, ...]]] = {}

    def look_again(self) -> None:
        """Files have changed on disk."""
        self.inbound.clear()
        self.deleted.clear()


class UnsavedWorkspace(Workspace):
    """Searches the repository and asks git only for what `buffers` doesn't know yet."""

    def __init__(self, opened: Workspace, buffers: Buffers) -> None:
        vars(self).update(vars(opened))
        self.buffers = buffers

    def bundle(self, root: str, inbound: Mapping[str, str] | None = None) -> Bundle:
        return super().bundle(root, self.buffers.inbound.get((self.top, root), inbound))

    def inbound_of(self, roots: list[str]) -> Inbound:
        unknown = [root for root in roots if (self.top, root) not in self.buffers.inbound]
        found = find_inbound(self, unknown)
        self.buffers.inbound |= {(self.top, root): found.get(root, {}) for root in unknown}
        return found

    @contextmanager
    def learning_deletions(self) -> Iterator[None]:
        key = (self.top, *self.roots)
        if key not in self.buffers.deleted:
            with super().learning_deletions():
                pass
            self.buffers.deleted[key] = self.deleted
        self.deleted = self.buffers.deleted[key]
        yield


def after_edit(given: Sequence[str], options: Options, earlier: Changes) -> list[Workspace]:
    """`earlier` is what the edited files held, by absolute path."""
    return [EditedWorkspace(now, _in_tree(now.top, earlier)) for now in _open(given, options)]


def with_buffers(given: Sequence[str], options: Options, buffers: Buffers) -> list[Workspace]:
    def overlay(top: str, disk: Tree) -> Tree:
        return MemoryTree(_in_tree(top, buffers.texts), disk)

    opened = (open_workspace(location, options, overlay) for location in locate(given))
    return [UnsavedWorkspace(each, buffers) for each in opened]


def _open(given: Sequence[str], options: Options) -> Iterator[Workspace]:
    """An edit doesn't ask for a check, so excluded skills and data for tests stay out."""
    for location in locate(given):
        workspace = open_workspace(location, options)
        workspace.roots = [
            root
            for root in workspace.roots
            if not is_test_data(root, [""])
            and not workspace.settings_of(root).excludes(paths.child(root, paths.SKILL_FILE))
        ]
        yield workspace


def _in_tree(top: str, files: Changes) -> Changes:
    inside = os.path.join(top, "")
    return {paths.from_disk(f, top): data for f, data in files.items() if f.startswith(inside)}
