"""Where the files on disk differ from the commit that is being made."""

import os
import shlex
from dataclasses import replace

from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.engine.checking import Mend
from skillzip_lint.engine.results import BundleResult
from skillzip_lint.findings import Finding, Place
from skillzip_lint.lock.records import LOCK_FILE
from skillzip_lint.review.workspace import ChangedWorkspace
from skillzip_lint.rules.shared import edges_that
from skillzip_lint.sources.tree import Change


def mended(
    workspace: ChangedWorkspace, bundle: Bundle, checked: BundleResult, mend: Mend
) -> BundleResult:
    """The fix, or only the check if the fix would be made past something that isn't staged."""
    from skillzip_lint.publish import digest, edited_since

    result = mend(bundle)
    if not result.changes:
        return result
    top, obstacle = workspace.top, next(iter(_unstaged_targets(workspace, bundle).values()), None)
    if workspace.writing and not obstacle:
        for path, (old, new) in result.changes.items():
            # When pre-commit rolls a fix back, the files that it created stay behind.
            if old is None and not edited_since(top, {path: digest(new)}):
                result.changes[path] = Change(new, new)
        expected = {path: digest(change.old) for path, change in result.changes.items()}
        obstacle = edited_since(top, result.relied_on | expected)
    if not obstacle:
        return result
    notice = (
        f"{workspace.shown(bundle.root)} was not fixed: {workspace.shown(obstacle)} is not "
        "staged as it is on disk; add it, or put it aside"
    )
    return replace(checked, notices=[notice])


def with_unstaged_files(
    workspace: ChangedWorkspace, bundle: Bundle, findings: list[Finding], is_fixed: bool
) -> list[Finding]:
    """A target that is only missing from the commit needs `git add`, not another link."""
    if is_fixed:
        return findings
    targets = _unstaged_targets(workspace, bundle) if findings else {}
    found = []
    for finding in findings:
        target = targets.get((finding.place.path, finding.place.offset))
        if target and finding.rule in ("broken-link", "broken-path"):
            hint = f"it is on disk, but not in the commit: {_add(workspace, target)}"
            finding = replace(finding, hint=hint, edit=None)
        found.append(finding)
    return [*found, *_unstaged_lock(workspace, bundle)]


def _unstaged_targets(workspace: ChangedWorkspace, bundle: Bundle) -> dict[tuple[str, int], str]:
    return {
        (edge.source, edge.reference.start): path
        for _, edge in edges_that(bundle, "missing")
        if os.path.lexists(os.path.join(workspace.top, path := edge.resolution.path))
        and not bundle.ignores.covers(path, "")
    }


def _unstaged_lock(workspace: ChangedWorkspace, bundle: Bundle) -> list[Finding]:
    """`commit -a` after a first fix leaves the new lock out, and nothing would watch the rules."""
    if not bundle.removals or not bundle.settings.reports("witness-lost", LOCK_FILE):
        return []
    from skillzip_lint.repeats.reliance import reliances

    made = {each.removal for each in bundle.derive(reliances) if each.state == "covered"}
    staged = workspace.staged_removals.get(bundle.root, ())
    if made.issubset(staged) or bundle.ignores.covers(LOCK_FILE, ""):
        return []
    message = f"the commit has a fix of {bundle.name}, but not the record of what it removed"
    hint = _add(workspace, LOCK_FILE)
    return [Finding(Place(LOCK_FILE), message, hint, severity="error", rule="witness-lost")]


def _add(workspace: ChangedWorkspace, path: str) -> str:
    return f"git add {shlex.quote(workspace.shown(path))}"
