"""Running the rules that need all the bundles at once."""

from collections.abc import Callable
from copy import copy
from functools import cache, partial
from typing import Any

from skillzip_lint.basics import paths
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.engine.pool import Pace, map_items
from skillzip_lint.engine.results import BundleResult
from skillzip_lint.engine.workspace import Workspace
from skillzip_lint.files.memory_tree import MemoryTree
from skillzip_lint.rules.catalog import RULES
from skillzip_lint.rules.rule import Repository
from skillzip_lint.rules.run_rules import in_order, reported


def add_repository_findings(workspace: Workspace, results: list[BundleResult], pace: Pace) -> None:
    """Each goes to the bundle that it stands in, or else to the first that has its rule on."""
    if fixed := {path: each.new for result in results for path, each in result.changes.items()}:
        workspace = copy(workspace)
        workspace.tree = MemoryTree(fixed, workspace.tree)
    repository, by_root = _repository(workspace, pace), {result.path: result for result in results}
    repository = repository._replace(
        names={root: each.name for root, each in by_root.items()},
        notes={root: each.notes for root, each in by_root.items()},
    )
    added = set()
    for rule in (rule for rule in RULES.values() if rule.scope == "repository"):
        users = [root for root in by_root if rule.name in workspace.settings_of(root).rules]
        for finding in rule.check(repository) if users else ():
            folders = paths.ancestors(finding.place.path)
            root = next((folder for folder in folders if folder in by_root), users[0])
            by_root[root].findings += workspace.as_new(
                reported(repository.bundle(root), rule, [finding])
            )
            added.add(root)
    for root in added:
        by_root[root].findings = in_order(by_root[root].findings)


def _repository(workspace: Workspace, pace: Pace) -> Repository:
    def map_bundles(task: Callable[[Bundle], Any]) -> list[Any]:
        roots = workspace.all_roots()
        results = map_items(partial(_with_bundle, task), workspace, roots, pace.jobs)
        return list(pace.progress(results, len(roots), "Comparing"))

    return Repository(
        workspace.tree,
        workspace.own_settings,
        cache(workspace.bundle),
        map_bundles,
        _repository(workspace.before, pace) if workspace.before else None,
        workspace.changed,
        workspace.former,
        all_roots=workspace.all_roots,
    )


def _with_bundle(task: Callable[[Bundle], Any], workspace: Workspace, root: str) -> Any:
    return task(workspace.bundle(root))
