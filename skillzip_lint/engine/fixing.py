"""The ways in which a run can change one bundle. A plain check never imports this."""

from dataclasses import replace

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.costs.meter import compare
from skillzip_lint.bundle.findings import Finding, MadeEdit, Stage
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.edits.lock.witness_status import accepted, removal_statuses, up_to_date
from skillzip_lint.engine.fix import checkout_safety
from skillzip_lint.engine.fix.planner import Outcome, fix_bundle
from skillzip_lint.engine.results import BundleResult
from skillzip_lint.files.atomic_write import digest
from skillzip_lint.files.tree import Change
from skillzip_lint.rules.redundancy.lost_witnesses import (
    change_of,
    changed_place,
    changed_witnesses,
    deleted_survivors,
    restorations,
)
from skillzip_lint.rules.run_rules import run_rules


def fix(bundle: Bundle) -> BundleResult:
    if cause := checkout_safety.why_not_writable(bundle):
        return _held_back(BundleResult(bundle.root, bundle.name, run_rules(bundle)), "fixed", cause)
    bundle = checkout_safety.committable(bundle)
    if cause := checkout_safety.why_only_repairs(bundle):
        repaired = _result(bundle, fix_bundle(bundle, checkout_safety.repairs))
        return _held_back(repaired, "compressed", cause)
    return _result(bundle, fix_bundle(bundle))


def _held_back(result: BundleResult, what: str, cause: str) -> BundleResult:
    if any(finding.edit for finding in result.findings):
        result.notices.append(f"{result.name} was not {what}: {cause}")
    return result


def restore(bundle: Bundle) -> BundleResult:
    """Put back every removal whose witness is gone or changed."""

    def propose(current: Bundle, stage: Stage) -> list[Finding]:
        found = restorations(current, ("lost", "deleted")) if stage is Stage.REPAIR else []
        return [finding._replace(rule="witness-lost") for finding in found if finding.edit]

    files: dict[str, bytes | None] = {
        path: merged[0].witness_text.encode(errors="replace")
        for path, merged in deleted_survivors(bundle).items()
    }
    outcome = fix_bundle(bundle.changed(files, bundle.removals) if files else bundle, propose)
    return _result(bundle, replace(outcome, changes=files | outcome.changes))


def accept(bundle: Bundle) -> BundleResult:
    """Record the new words of each witness that has changed. The edits say which those were."""
    edits = []
    for first, *_ in changed_witnesses(bundle):
        place, change = changed_place(first), change_of(first)
        edits.append(
            MadeEdit("witness-lost", place.path, place.line, change, Stage.REPAIR, 0, 0, None)
        )
    if not edits:
        return BundleResult(bundle.root, bundle.name, run_rules(bundle))
    after = bundle.changed({}, tuple(map(accepted, bundle.derive(removal_statuses))))
    return BundleResult(
        bundle.root, bundle.name, run_rules(after), edits, removals=up_to_date(after)
    )


def forget(bundle: Bundle) -> BundleResult:
    """Drop the records of removals whose witness is gone, or that have nothing left to watch."""
    kept = tuple(
        each.removal for each in bundle.derive(removal_statuses) if each.state == "covered"
    )
    return BundleResult(bundle.root, bundle.name, [], removals=kept)


def _result(bundle: Bundle, outcome: Outcome) -> BundleResult:
    result = BundleResult(bundle.root, outcome.bundle.name, outcome.findings, outcome.edits)
    result.changes = {
        path: Change(bundle.read(path) if path in bundle.files else None, data)
        for path, data in sorted(outcome.changes.items())
    }
    if set(outcome.bundle.removals) != set(bundle.removals):
        result.removals = outcome.bundle.removals
    if result.changes:
        documents = bundle.derive(Graph).documents
        result.relied_on = {document.path: digest(document.data) for document in documents}
        result.cost_before, result.cost = compare(bundle, outcome.bundle)
    return result
