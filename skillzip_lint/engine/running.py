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
from skillzip_lint.findings import MadeEdit, Stage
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
        changes = _changes(workspace, results, mend) if mend else {}
        if write and changes:
            from skillzip_lint import publish

            publish.write(workspace.top, changes)
            report.written += map(workspace.shown, changes)
        # A patch can't reach the lock of an outer repository, where a settled record is harmless.
        report.changes |= {
            p: change for p, change in changes.items() if write or not paths.escapes(p)
        }
        report.bundles += (
            result if workspace.is_here and result.path else result.seen_from(workspace.shown)
            for result in results
        )
        report.notices += (
            f"{workspace.shown(path)} was not searched: {cause}"
            for path, cause in sorted(workspace.skipped.items())
        )
        report.notices += (notice for result in results for notice in result.notices)
        for result in results:
            fail_on = workspace.settings_of(result.path).fail_on
            report.failed |= any(fails(finding, fail_on) for finding in result.findings)
        report.tokenizer = workspace.settings.tokenizer
    return report


def _changes(workspace: Workspace, results: list[BundleResult], mend: Mend) -> dict[str, Change]:
    from skillzip_lint.engine.mending import forget

    locks, is_forgetting = workspace.locks, mend is forget
    updated = {
        result.path: locks.removals[result.path] if result.removals is None else result.removals
        for result in results
        if result.removals is not None
        or (result.path in locks.removals and workspace.may_fix(result.path))
    }
    strays = [g for g in locks.strays if workspace.asks_for(g.folder)] if is_forgetting else []
    for lock in locks.unsettled if results else ():
        done = "kept the records of both sides of the merge"
        results[0].edits.append(MadeEdit("witness-lost", lock, 1, done, Stage.REPAIR, 0, 0, None))
    changes = {path: change for result in results for path, change in result.changes.items()}
    return changes | locks.changes(updated, strays, keep_empty=is_forgetting)


def _require_unchanged(workspace: Workspace, results: list[BundleResult]) -> None:
    """A fix was judged on all of a bundle's text: the witnesses, not only the files it rewrites."""
    from skillzip_lint.publish import edited_since

    for result in results:
        if path := edited_since(workspace.top, result.relied_on):
            raise UsageError(f"nothing was written: {workspace.shown(path)} was edited meanwhile")
