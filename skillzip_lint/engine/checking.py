"""Checking and fixing the bundles of one workspace, without writing anything."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from skillzip_lint import paths
from skillzip_lint.bundles.inbound import (
    Route,
    roots_by_name,
    routes_from_bundle,
    routes_from_files,
    routes_from_the_rest,
)
from skillzip_lint.bundles.roles import may_be_a_manifest, only_tells_of_files
from skillzip_lint.cost.tokens import encoding
from skillzip_lint.engine.cache import Cache
from skillzip_lint.engine.lock_findings import add_lock_findings
from skillzip_lint.engine.packing import pack, unpack
from skillzip_lint.engine.pool import Hints, Jobs, Pace, map_items
from skillzip_lint.engine.repository_rules import add_repository_findings
from skillzip_lint.engine.results import BundleResult
from skillzip_lint.engine.workspace import Inbound, Mend, Workspace
from skillzip_lint.lock.records import Removal
from skillzip_lint.rules.catalog import RULES
from skillzip_lint.sources.discovery import walk
from skillzip_lint.sources.ignore import Ignores
from skillzip_lint.sources.tree import Kind

BATCH_FILES = 200

__all__ = ["Inbound", "Mend", "Pace", "check_workspace", "find_all_inbound", "find_inbound"]

Check = Callable[[Workspace, Pace, Mend | None], list[BundleResult]]


class _Look(NamedTuple):
    """A bundle, with all that its findings depend on beside the files and the settings."""

    root: str
    removals: tuple[Removal, ...]
    inbound: Mapping[str, str]
    deleted: tuple[str, ...]


def check_workspace(
    workspace: Workspace, pace: Pace, mend: Mend | None = None
) -> list[BundleResult]:
    results = _check_bundles(workspace, pace, mend)
    add_repository_findings(workspace, results, pace)
    results = workspace.concluded(results)
    add_lock_findings(workspace, results, fixing=bool(mend))
    return results


def _check_bundles(workspace: Workspace, pace: Pace, mend: Mend | None) -> list[BundleResult]:
    """Check each bundle as if nothing led into it, then again where something does and it matters.

    Most runs so never read a file outside the bundles that they were asked about.
    """
    _ = workspace.by_name  # once, rather than in every worker and for every bundle
    settings = workspace.settings
    preload = partial(encoding, settings.tokenizer) if "over-budget" in settings.rules else None
    hints = Hints(lambda look: workspace.seconds(look.root), preload)
    results: dict[str, BundleResult] = {}
    routes: list[Route] = []

    def look_at(roots: list[str], inbound: Inbound, label: str) -> None:
        removals, deleted = workspace.removals, workspace.deleted
        looks = [
            _Look(r, removals.get(r, ()), inbound.get(r, {}), deleted.get(r, ())) for r in roots
        ]
        seen = pace.progress(cache.map(_look, looks, pace.jobs, hints), len(looks), label)
        for root, (name, findings, outbound, before, cost) in zip(roots, seen, strict=True):
            results[root] = BundleResult(
                root, name, unpack(findings), cost_before=before, cost=cost
            )
            routes.extend(map(tuple, outbound))

    with workspace.learning_deletions():
        cache = Cache(workspace, enabled=pace.cache and not workspace.before)
        # Copies of one skill come one after another, and so share some of the work.
        look_at(sorted(workspace.roots, key=paths.name), {}, "Checking")
    look_at(sorted(workspace.deleted), {}, "Checking deletions")
    changing = {root for root, result in results.items() if _may_change(workspace, result)}
    wanted = [root for root in workspace.roots if root in changing or _needs_inbound(results[root])]
    inbound = workspace.inbound_of(wanted)
    if inbound is None:
        for found in cache.map(_routes_from_the_rest, [wanted] if wanted else [], pace.jobs):
            routes.extend(map(tuple, found))
        inbound = _by_bundle(routes, wanted)
    fixing = [r for r in wanted if r in changing and workspace.may_fix(r)] if mend else []
    look_at(sorted(inbound.keys() - fixing), inbound, "Following links")
    cache.save()
    if mend:
        shared = workspace, mend, inbound
        fixed = map_items(_mend, shared, fixing, pace.jobs, Hints(workspace.seconds))
        results |= {result.path: result for result in pace.progress(fixed, len(fixing), "Fixing")}
    return [results[root] for root in workspace.roots]


def _may_change(workspace: Workspace, result: BundleResult) -> bool:
    return result.path in workspace.removals or any(finding.edit for finding in result.findings)


def _needs_inbound(result: BundleResult) -> bool:
    """A copy that stays is still one with more routes, but a stranded file may be none."""
    return any(
        RULES[f.rule].needs_inbound and (f.severity != "info" or f.rule == "unreachable-file")
        for f in result.findings
    )


def find_inbound(
    workspace: Workspace, roots: list[str], among: Iterable[str] | None = None
) -> Inbound:
    """The routes into these bundles. `among` spares the walk: no other file names one of them."""
    if not roots:
        return {}
    return _by_bundle(
        routes_from_the_rest(workspace.tree, set(), roots_by_name(roots), among), roots
    )


def find_all_inbound(workspace: Workspace, jobs: Jobs) -> Inbound:
    """The routes into every bundle. That reads every file, so the work is shared out."""
    files = list(walk(workspace.tree, Ignores(workspace.tree), set()))
    batches = [files[at : at + BATCH_FILES] for at in range(0, len(files), BATCH_FILES)]
    found = map_items(_routes_from_files, workspace, batches, jobs)
    return _by_bundle(chain.from_iterable(found), workspace.roots)


def _routes_from_files(workspace: Workspace, files: list[tuple[str, Kind]]) -> set[Route]:
    return set(routes_from_files(workspace.tree, files, workspace.by_name))


def _by_bundle(routes: Iterable[Route], roots: list[str]) -> Inbound:
    found: Inbound = {}
    wanted = set(roots)
    # Only one source is kept for each file, and a README's mention must not hide a real route.
    ranked = {(target, _weakness(source), source) for target, source in routes}
    for target, _, source in sorted(ranked):
        for root in wanted.intersection(paths.ancestors(target)):
            if not paths.within(source, root):
                found.setdefault(root, {}).setdefault(target, source)
    return found


def _weakness(source: str) -> tuple[bool, bool]:
    """A real route comes first, then a manifest, which forbids new files, then a README."""
    return only_tells_of_files(source), not may_be_a_manifest(source)


def _look(workspace: Workspace, look: _Look) -> list[Any]:
    bundle = workspace.bundle(look.root, look.inbound)
    result = workspace.result_of(bundle, None)
    is_first = not (look.inbound or workspace.before)
    outbound = sorted(set(routes_from_bundle(bundle, workspace.by_name))) if is_first else []
    bundle.release()
    return [result.name, pack(result.findings), outbound, result.cost_before, result.cost]


def _routes_from_the_rest(workspace: Workspace, wanted: list[str]) -> list[Route]:
    scanned = set(workspace.roots)
    return sorted(set(routes_from_the_rest(workspace.tree, scanned, roots_by_name(wanted))))


def _mend(shared: tuple[Workspace, Mend, Inbound], root: str) -> BundleResult:
    workspace, mend, inbound = shared
    return workspace.result_of(workspace.bundle(root, inbound.get(root)), mend)
