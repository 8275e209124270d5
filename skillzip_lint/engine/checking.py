"""Checking and fixing the bundles of one workspace, without writing anything."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from skillzip_lint import paths
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.inbound import (
    Roots,
    Route,
    roots_by_name,
    routes_from_bundle,
    routes_from_the_rest,
)
from skillzip_lint.engine.pool import map_items
from skillzip_lint.engine.results import BundleResult
from skillzip_lint.engine.workspace import Workspace
from skillzip_lint.rules.catalog import RULES
from skillzip_lint.rules.running import run_rules

Inbound = dict[str, dict[str, str]]
"""For each bundle, the files that something outside leads to, and from where."""
Progress = Callable[[Iterator[Any], int, str], Iterable[Any]]
Mend = Callable[[Bundle], BundleResult]


@dataclass(frozen=True)
class Pace:
    jobs: int | None = None
    progress: Progress = lambda results, total, label: results


Check = Callable[[Workspace, Pace, Mend | None], list[BundleResult]]


class _FirstLook(NamedTuple):
    result: BundleResult
    routes: list[Route]
    needs_inbound: bool


def check_workspace(
    workspace: Workspace, pace: Pace, mend: Mend | None = None
) -> list[BundleResult]:
    """Check each bundle as if nothing led into it, then again where something does and it matters.

    Most runs so never read a file outside the bundles that they were asked about.
    """
    roots = workspace.roots
    _ = workspace.removals  # read once, before any worker starts
    looks = map_items(_first_look, (workspace, roots_by_name(roots)), roots, pace.jobs)
    first: dict[str, _FirstLook] = dict(
        zip(roots, pace.progress(looks, len(roots), "Checking"), strict=True)
    )
    wanted = [root for root in roots if first[root].needs_inbound]
    known = [route for look in first.values() for route in look.routes]
    inbound = find_inbound(workspace, wanted, known, scanned=set(roots))
    again = [
        (root, inbound.get(root, {}))
        for root in wanted
        if root in inbound or (mend and _may_change(workspace, first[root].result))
    ]
    results = {root: look.result for root, look in first.items()}
    second = map_items(_second_look, (workspace, mend), again, pace.jobs)
    for result in pace.progress(second, len(again), "Fixing" if mend else "Following links"):
        results[result.path] = result
    return list(results.values())


def _may_change(workspace: Workspace, result: BundleResult) -> bool:
    return result.path in workspace.removals or any(finding.edit for finding in result.findings)


def find_inbound(
    workspace: Workspace,
    roots: list[str],
    known: Iterable[Route] = (),
    scanned: set[str] | None = None,
    among: Iterable[str] | None = None,
) -> Inbound:
    """The routes into these bundles. `known` are those that start in the `scanned` ones.

    `among` spares the walk: no other file names one of the bundles.
    """
    if not roots:
        return {}
    found: Inbound = {}
    wanted = set(roots)
    rest = routes_from_the_rest(workspace.tree, scanned or set(), roots_by_name(roots), among)
    for target, source in sorted({*known, *rest}):
        for root in wanted.intersection(paths.ancestors(target)):
            if not paths.within(source, root):
                found.setdefault(root, {}).setdefault(target, source)
    return found


def _first_look(shared: tuple[Workspace, Roots], root: str) -> _FirstLook:
    workspace, roots = shared
    bundle = workspace.bundle(root)
    result = check_bundle(bundle)
    needs_inbound = _may_change(workspace, result) or any(
        RULES[finding.rule].needs_inbound and finding.severity != "info"
        for finding in result.findings
    )
    return _FirstLook(result, routes_from_bundle(bundle, roots), needs_inbound)


def _second_look(
    shared: tuple[Workspace, Mend | None], item: tuple[str, Mapping[str, str]]
) -> BundleResult:
    workspace, mend = shared
    return (mend or check_bundle)(workspace.bundle(*item))


def check_bundle(bundle: Bundle) -> BundleResult:
    return BundleResult(bundle.root, bundle.name, run_rules(bundle))
