"""Checking and fixing the bundles of one workspace, without writing anything."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UnreadableError
from skillzip_lint.bundle.costs.tokens import encoding
from skillzip_lint.bundle.inbound_routes import (
    Route,
    roots_by_name,
    routes_from_bundle,
    routes_from_the_rest,
)
from skillzip_lint.engine.cache import Cache
from skillzip_lint.engine.finding_rows import pack, unpack
from skillzip_lint.engine.inbound_links import by_bundle
from skillzip_lint.engine.lock_findings import add_lock_findings
from skillzip_lint.engine.pool import Pace, map_items
from skillzip_lint.engine.repository_rules import add_repository_findings
from skillzip_lint.engine.results import BundleResult
from skillzip_lint.engine.workspace import Fix, Inbound, Workspace
from skillzip_lint.files.formats.lock_file import Removal
from skillzip_lint.rules.catalog import RULES
from skillzip_lint.rules.cost.over_budget import is_to_be_split
from skillzip_lint.rules.run_rules import with_set_severity

MIN_CACHED_BYTES = 100_000


class _Look(NamedTuple):
    """A bundle, with all that its findings depend on beside the files and the settings."""

    root: str
    removals: tuple[Removal, ...]
    inbound: Mapping[str, str]
    deleted: tuple[str, ...]
    before_fix: bool
    """Whether `--fix --split` follows. A bundle that it will work on is checked only then."""


def check_workspace(workspace: Workspace, pace: Pace, fix: Fix | None) -> list[BundleResult]:
    results = _check_bundles(workspace, pace, fix)
    add_repository_findings(workspace, results, pace)
    results = workspace.concluded(results)
    add_lock_findings(workspace, results, fixing=bool(fix))
    for result in results:
        settings = workspace.settings_of(result.path)
        result.fail_on = settings.fail_on
        result.findings = [with_set_severity(each, settings) for each in result.findings]
    return results


def _check_bundles(workspace: Workspace, pace: Pace, fix: Fix | None) -> list[BundleResult]:
    """Check each bundle as if nothing led into it, then again where something does and it matters.

    Most runs so never read a file outside the bundles that they were asked about.
    """
    _ = workspace.by_name  # once, rather than in every worker and for every bundle
    settings = workspace.settings
    preload = partial(encoding, settings.tokenizer) if "over-budget" in settings.rules else None
    results: dict[str, BundleResult] = {}
    routes: list[Route] = []
    changing: set[str] = set()
    may_split = workspace.roots if fix and not workspace.before else ()
    splittable = {r for r in may_split if workspace.may_fix(r) and workspace.settings_of(r).split}

    def look_at(roots: list[str], inbound: Inbound, label: str) -> None:
        removals, deleted = workspace.removals, workspace.deleted
        looks = [
            _Look(r, removals.get(r, ()), inbound.get(r, {}), deleted.get(r, ()), r in splittable)
            for r in roots
        ]
        seen = pace.progress(cache.map(_look, looks, pace.jobs, preload), len(looks), label)
        for root, row in zip(roots, seen, strict=True):
            name, findings, outbound, notes, before, cost, listed = row
            routes.extend(map(tuple, outbound))
            if findings is None:
                changing.add(root)
            results[root] = result = BundleResult(root, name, unpack(findings) if findings else [])
            result.cost_before, result.cost, result.text_changes = before, cost, listed
            result.notes = notes

    with workspace.learning_deletions():
        cache = Cache(workspace, enabled=pace.cache and _is_worth_caching(workspace))
        # Copies of one skill come one after another, and so share some of the work.
        look_at(sorted(workspace.roots, key=paths.name), {}, "Checking")
    look_at(sorted(workspace.deleted), {}, "Checking deletions")
    changing |= {root for root, result in results.items() if _may_change(workspace, result)}
    wanted = [root for root in workspace.roots if root in changing or _needs_inbound(results[root])]
    inbound = workspace.inbound_of(wanted)
    if inbound is None:
        for found in cache.map(_routes_from_the_rest, [wanted] if wanted else [], pace.jobs):
            routes.extend(map(tuple, found))
        inbound = by_bundle(routes, wanted)
    fixing = [r for r in wanted if r in changing and workspace.may_fix(r)] if fix else []
    look_at(sorted(inbound.keys() - fixing), inbound, "Following links")
    cache.save()
    if fix:
        shared = workspace, fix, inbound
        fixed = map_items(_fix, shared, fixing, pace.jobs)
        results |= {result.path: result for result in pace.progress(fixed, len(fixing), "Fixing")}
    return [results[root] for root in workspace.roots]


def _is_worth_caching(workspace: Workspace) -> bool:
    """One small bundle is checked in less time than it takes to open the cache."""
    if workspace.before or len(workspace.roots) != 1:
        return not workspace.before
    tree, size = workspace.tree, 0
    for path, real in workspace.bundle(workspace.roots[0]).files.items():
        with suppress(UnreadableError):
            size += tree.size(real) if paths.is_markdown(path) else 0
    return size >= MIN_CACHED_BYTES


def _may_change(workspace: Workspace, result: BundleResult) -> bool:
    return result.path in workspace.removals or any(finding.edit for finding in result.findings)


def _needs_inbound(result: BundleResult) -> bool:
    """A copy that stays is still one with more routes, but a stranded file may be none."""
    return any(
        RULES[f.rule].needs_inbound and (f.severity != "info" or f.rule == "unreachable-file")
        for f in result.findings
    )


def _look(workspace: Workspace, look: _Look) -> list[Any]:
    bundle = workspace.bundle(look.root, look.inbound)
    is_left_to_fix = look.before_fix and is_to_be_split(bundle)
    if is_left_to_fix:
        result = BundleResult(bundle.root, bundle.name, [])
    else:
        result = workspace.result_of(bundle, None)
    is_first = not (look.inbound or workspace.before)
    outbound = sorted(set(routes_from_bundle(bundle, workspace.by_name))) if is_first else []
    notes = {
        rule.name: rule.notes(bundle.tree, bundle.root)
        for rule in RULES.values()
        if rule.notes and rule.name in bundle.settings.rules
    }
    bundle.release()
    costs = result.cost_before, result.cost
    findings = None if is_left_to_fix else pack(result.findings)
    return [result.name, findings, outbound, notes, *costs, result.text_changes]


def _routes_from_the_rest(workspace: Workspace, wanted: list[str]) -> list[Route]:
    scanned = set(workspace.roots)
    return sorted(set(routes_from_the_rest(workspace.tree, scanned, roots_by_name(wanted))))


def _fix(shared: tuple[Workspace, Fix, Inbound], root: str) -> BundleResult:
    workspace, fix, inbound = shared
    return workspace.result_of(workspace.bundle(root, inbound.get(root)), fix)
