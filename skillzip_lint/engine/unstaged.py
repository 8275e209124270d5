"""Where the files on disk differ from the commit that is being made."""

import os
import shlex
from collections.abc import Collection

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding
from skillzip_lint.engine.lock_findings import lock_finding
from skillzip_lint.engine.results import BundleResult
from skillzip_lint.engine.workspace import Workspace
from skillzip_lint.files.formats.lock_file import Removal
from skillzip_lint.files.tree import Change
from skillzip_lint.rules.helpers import edges_that


def why_not_fixed(
    workspace: Workspace,
    bundle: Bundle,
    result: BundleResult,
    stashed: Collection[str],
    *,
    writing: bool,
) -> str:
    """A fix is not made past something that isn't staged."""
    from skillzip_lint.files.atomic_write import digest, edited_since

    if not result.changes:
        return ""
    top, obstacle = workspace.top, next(iter(_unstaged_targets(workspace, bundle).values()), None)
    # pre-commit would roll a fix back if the edits that it has put aside no longer applied.
    written = (*result.changes, workspace.locks.home_of(bundle.root))
    obstacle = obstacle or next((path for path in written if path in stashed), None)
    if writing and not obstacle:
        for path, (old, new) in result.changes.items():
            # A fix that was undone with git has left the files that it created.
            if old is None and not edited_since(top, {path: digest(new)}):
                result.changes[path] = Change(new, new)
        expected = {path: digest(change.old) for path, change in result.changes.items()}
        obstacle = edited_since(top, result.relied_on | expected)
    if not obstacle:
        return ""
    return (
        f"{workspace.shown(bundle.root)} was not fixed: {workspace.shown(obstacle)} is not "
        "staged as it is on disk; add it, or put it aside"
    )


def with_unstaged_files(
    workspace: Workspace, bundle: Bundle, findings: list[Finding]
) -> list[Finding]:
    """A target that is only missing from the commit needs `git add`, not another link."""
    targets = _unstaged_targets(workspace, bundle) if findings else {}
    found = []
    for finding in findings:
        target = targets.get((finding.place.path, finding.place.offset))
        if target and finding.rule in ("broken-link", "broken-path"):
            hint = f"it is on disk, but not in the commit: {_add(workspace, target)}"
            finding = finding._replace(hint=hint, edit=None)
        found.append(finding)
    return found


def _unstaged_targets(workspace: Workspace, bundle: Bundle) -> dict[tuple[str, int], str]:
    return {
        (edge.source, edge.reference.start): path
        for _, edge in edges_that(bundle, "missing")
        if os.path.lexists(os.path.join(workspace.top, path := edge.resolution.path))
        and not bundle.ignores.covers(path, "")
    }


def unstaged_lock(
    workspace: Workspace, bundle: Bundle, staged: tuple[Removal, ...]
) -> list[Finding]:
    """`commit -a` after a first fix leaves the new lock out, and nothing would watch the rules."""
    lock = workspace.locks.home_of(bundle.root)
    if set(bundle.removals) <= set(staged) or not bundle.settings.reports("witness-lost", lock):
        return []
    from skillzip_lint.edits.lock.witness_status import removal_statuses

    made = {each.removal for each in bundle.derive(removal_statuses) if each.state == "covered"}
    if made.issubset(staged) or bundle.ignores.covers(lock, ""):  # that has a finding of its own
        return []
    message = f"the commit has a fix of {bundle.name}, but not the record of what it removed"
    return [lock_finding(lock, message, _add(workspace, lock))]


def _add(workspace: Workspace, path: str) -> str:
    return f"git add {shlex.quote(workspace.shown(path))}"
