"""A run over every repository that the given paths lie in."""

import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext

from skillzip_lint import paths
from skillzip_lint.config.loading import Options
from skillzip_lint.engine.checking import Check, Mend, Pace, check_workspace
from skillzip_lint.engine.results import BundleResult, Report, fails
from skillzip_lint.engine.workspace import Workspace, locate, open_workspace, require_bundles
from skillzip_lint.errors import UsageError
from skillzip_lint.findings import Finding, MadeEdit, Place, Stage
from skillzip_lint.lock.merging import has_conflict, is_json
from skillzip_lint.lock.records import LOCK_FILE, dump_lock
from skillzip_lint.sources.discovery import has_skill
from skillzip_lint.sources.ignore import JOURNAL_FOLDER
from skillzip_lint.sources.tree import Change


@contextmanager
def workspaces(
    given: Sequence[str], options: Options, *, writing: bool = False
) -> Iterator[list[Workspace]]:
    """The workspaces for these paths, after any interrupted fix in them has been finished."""
    given = given or (".",)
    locations = locate(given)
    with ExitStack() as stack:
        for location in locations:
            stack.enter_context(settled(location.top, writing=writing))
        opened = [open_workspace(location, options) for location in locations]
        require_bundles(opened, given)
        yield opened


def named_skill(workspace: Workspace, given: str) -> tuple[str, str]:
    """The one bundle that a path means, and the innermost skill of it that the path lies in."""
    root, *others = workspace.roots
    if others:
        example = workspace.shown(root)
        raise UsageError(f"{given} holds {len(others) + 1} bundles: name one, such as {example}")
    start = workspace.starts[0]
    inner = (each for each in (start, *paths.ancestors(start)) if paths.within(each, root))
    return root, next((each for each in inner if has_skill(workspace.tree, each)), root)


def settled(top: str, *, writing: bool) -> AbstractContextManager[None]:
    """Finishes an interrupted fix, and keeps other fixers out if this run may write."""
    if not writing and not os.path.lexists(os.path.join(top, JOURNAL_FOLDER)):
        return nullcontext()
    from skillzip_lint.publish import exclusively

    return exclusively(top)


def run(
    opened: Sequence[Workspace],
    pace: Pace,
    mend: Mend | None = None,
    *,
    write: bool = False,
    check: Check = check_workspace,
) -> Report:
    """Check, or with `mend` also work out changes, or with `write` also make them."""
    report = Report()
    for workspace in opened:
        results = check(workspace, pace, mend)
        if write:
            _require_unchanged(workspace, results)
        is_unsettled = bool(workspace.lock_data and not is_json(workspace.lock_data))
        changes = _changes(workspace, results, rewrite_lock=is_unsettled and bool(mend))
        if is_unsettled and results:
            _report_merge(workspace, results[0], is_settled=bool(mend))
        if write and changes:
            from skillzip_lint import publish

            publish.write(workspace.top, changes)
            report.written += map(workspace.shown, changes)
        report.changes |= changes
        report.bundles += (
            result if workspace.is_here and result.path else result.seen_from(workspace.shown)
            for result in results
        )
        report.notices += (
            f"{workspace.shown(path)} was not searched: {cause}"
            for path, cause in sorted(workspace.skipped.items())
        )
        report.notices += (notice for result in results for notice in result.notices)
        fail_on = workspace.settings.fail_on
        report.failed |= any(fails(f, fail_on) for result in results for f in result.findings)
        report.tokenizer = workspace.settings.tokenizer
    return report


def _report_merge(workspace: Workspace, result: BundleResult, *, is_settled: bool) -> None:
    """The lock belongs to no one bundle, so any of them can carry the news."""
    if is_settled:
        done = "kept the records of both sides of the merge"
        result.edits.append(MadeEdit("witness-lost", LOCK_FILE, 1, done, Stage.REPAIR, 0, 0, None))
    elif workspace.settings.reports("witness-lost", LOCK_FILE):
        has_markers = has_conflict(workspace.lock_data or b"")
        result.findings.append(
            Finding(
                Place(LOCK_FILE),
                f"a merge has left the lock with {'a conflict' if has_markers else 'invalid JSON'}",
                "`skillzip-lint --fix --select witness-lost` keeps the records of both sides; "
                "then commit the lock",
                severity="error" if has_markers else "warning",
                rule="witness-lost",
            )
        )


def _changes(
    workspace: Workspace, results: list[BundleResult], *, rewrite_lock: bool
) -> dict[str, Change]:
    changes = {path: change for result in results for path, change in result.changes.items()}
    updated = {result.path: result.removals for result in results if result.removals is not None}
    if rewrite_lock or any(
        set(removals) != set(workspace.removals.get(root, ())) for root, removals in updated.items()
    ):
        lock = dump_lock(
            each for group in (workspace.removals | updated).values() for each in group
        )
        changes[LOCK_FILE] = Change(workspace.lock_data, lock)
    return changes


def _require_unchanged(workspace: Workspace, results: list[BundleResult]) -> None:
    """A fix was judged on all of a bundle's text: the witnesses, not only the files it rewrites."""
    from skillzip_lint.publish import edited_since

    for result in results:
        if path := edited_since(workspace.top, result.relied_on):
            raise UsageError(f"nothing was written: {workspace.shown(path)} was edited meanwhile")
