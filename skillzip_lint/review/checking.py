"""Checking the bundles that a change affects, each beside its earlier self."""

from dataclasses import dataclass, replace

from skillzip_lint.bundles.bundle import Bundle, Past
from skillzip_lint.cost.history import costs_since
from skillzip_lint.cost.tokens import encoding
from skillzip_lint.engine.checking import Mend, Pace, check_bundle, needs_inbound
from skillzip_lint.engine.pool import map_items
from skillzip_lint.engine.results import BundleResult
from skillzip_lint.engine.workspace import Workspace
from skillzip_lint.findings import Finding
from skillzip_lint.review import staging
from skillzip_lint.review.identity import known_before
from skillzip_lint.review.workspace import ChangedWorkspace
from skillzip_lint.rules import entry_missing
from skillzip_lint.rules.catalog import RULES
from skillzip_lint.rules.running import run_rules


@dataclass(frozen=True)
class Review:
    """A `Check` for a `ChangedWorkspace`."""

    costs: bool = False
    """Whether to give the costs before and after, which loads the tokenizer."""

    def __call__(self, workspace: Workspace, pace: Pace, mend: Mend | None) -> list[BundleResult]:
        assert isinstance(workspace, ChangedWorkspace)
        _ = workspace.removals  # read once, before any worker starts
        roots = workspace.roots
        results = map_items(_review, (self, workspace, mend), roots, pace.jobs)
        found = list(pace.progress(results, len(roots), "Checking"))
        hidden = (_hidden(workspace, root) for root in workspace.removed)
        return sorted([*found, *filter(None, hidden)], key=lambda result: result.path)


def _review(shared: tuple[Review, ChangedWorkspace, Mend | None], root: str) -> BundleResult:
    review, workspace, mend = shared
    is_changed, is_staged = root in workspace.changed, workspace.delta.is_staged
    if is_changed and review.costs:
        encoding(workspace.settings.tokenizer)  # or the check would first load a part of it
    bundle, result = look(workspace, root)
    if is_changed and mend and _may_change(bundle, result):
        result = staging.mended(workspace, bundle, result, mend) if is_staged else mend(bundle)
    findings = one_for_each_cause(result.findings)
    if is_changed and is_staged:
        findings = staging.with_unstaged_files(workspace, bundle, findings, bool(result.changes))
    else:
        findings = marked(workspace, bundle, findings)
    result.findings = [each for each in findings if is_changed or each.status == "new"]
    if is_changed and review.costs:
        fixed = {path: change.new for path, change in result.changes.items()}
        result.cost_before, result.cost = costs_since(bundle, fixed)
    return result


def look(workspace: ChangedWorkspace, root: str) -> tuple[Bundle, BundleResult]:
    """The routes into a bundle are only searched for if a finding or a fix depends on them."""
    first = workspace.with_past(root)
    result = check_bundle(first)
    if not _may_change(first, result) and not needs_inbound(result):
        return first, result
    bundle = workspace.with_past(root, inbound=True)
    if not bundle.inbound and not (bundle.past and bundle.past.bundle.inbound):
        return first, result
    bundle.reuse_documents(first, ())
    return bundle, check_bundle(bundle)


def _may_change(bundle: Bundle, result: BundleResult) -> bool:
    return bool(bundle.removals) or any(finding.edit for finding in result.findings)


def one_for_each_cause(findings: list[Finding]) -> list[Finding]:
    lost = (each for each in findings if each.rule == "lost-route")
    explained = {place.path for each in lost for place in (each.place, *each.related)}
    return [f for f in findings if f.rule != "unreachable-file" or f.place.path not in explained]


def marked(workspace: ChangedWorkspace, bundle: Bundle, findings: list[Finding]) -> list[Finding]:
    known = [False] * len(findings)
    if findings and bundle.past:
        before, now_at = bundle.past
        before.reuse_documents(bundle, workspace.delta.difference.old)
        names = {finding.rule for finding in findings} & before.settings.rules
        # `unreadable-file` reports what the other rules came upon, so it can't run alone.
        rules = None if "unreadable-file" in names else [RULES[name] for name in sorted(names)]
        known = known_before(findings, run_rules(before, rules), now_at)
    return [
        replace(finding, status="existing" if is_known else "new")
        for finding, is_known in zip(findings, known, strict=True)
    ]


def _hidden(workspace: ChangedWorkspace, root: str) -> BundleResult | None:
    """A bundle that is gone is no fault, unless only its SKILL.md's name has changed."""
    bundle, before = workspace.bundle(root), workspace.before.bundle(root)
    renamed = workspace.delta.difference.renamed
    bundle.past = Past(before, lambda path: renamed.get(path, path))
    rule = entry_missing.check._replace(check=entry_missing.renamed_entries)
    findings = run_rules(bundle, [rule])
    if not workspace.delta.is_staged:
        findings = [replace(finding, status="new") for finding in findings]
    return BundleResult(root, before.name, findings) if findings else None
