"""The one way through, for the command line, API, Action, hook and server: `run(request)`."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING, NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UsageError
from skillzip_lint.bundle.findings import MadeEdit, Stage
from skillzip_lint.engine.checking import check_workspace
from skillzip_lint.engine.opening import workspaces
from skillzip_lint.engine.pool import Pace
from skillzip_lint.engine.results import BundleResult, Report
from skillzip_lint.engine.workspace import Fix, Workspace
from skillzip_lint.files.config.config_file import Options
from skillzip_lint.files.tree import Change, Changes

if TYPE_CHECKING:
    from skillzip_lint.engine.baseline import Recording
    from skillzip_lint.engine.edited_workspace import Buffers


class Request(NamedTuple):
    paths: Sequence[str]
    options: Options
    fix: Fix | None = None
    """What to work out for each bundle that may need it: a function of `engine.fixing`."""
    write: bool = False
    pace: Pace = Pace()
    staged: bool = False
    base: str | None = None
    pre_commit: bool = False
    """As `staged`, with `paths` for the files that pre-commit names."""
    baseline: str | None = None
    write_baseline: str | None = None
    costs: bool = False
    """Whether to give each changed bundle's costs before and after."""
    lists_changes: bool = False
    """Whether to tell what became of each changed bundle's passages."""
    before_and_after: bool = False
    """Whether to report the check, with the result of `fix` beside it in `Report.fixed`."""
    paths_from_top: bool = False
    """GitHub wants paths from the repository's root, wherever the run was started."""
    earlier: Changes | None = None
    """What some files held before an edit, by absolute path. Only what is new is reported."""
    buffers: "Buffers | None" = None
    """An editor's text, which stands in for the files on disk."""

    @property
    def is_change(self) -> bool:
        return self.staged or self.pre_commit or self.base is not None


def run(request: Request) -> Report:
    baseline = None
    if request.write_baseline:
        from skillzip_lint.engine.baseline import Recording

        baseline = Recording(request.write_baseline)
    with open_request(request) as opened:
        for workspace in opened:
            workspace.lists_changes = request.lists_changes or request.before_and_after
        if not request.before_and_after:
            report = _report(opened, request, baseline)
        else:
            report = _report(opened, request._replace(fix=None, write=False), baseline)
            if request.write or any(finding.edit for finding in report.findings):
                for workspace in opened:
                    workspace.lists_changes = False
                report.fixed = _report(opened, request, baseline)
    if baseline:
        baseline.save()
    return report


@contextmanager
def open_request(request: Request) -> Iterator[Sequence[Workspace]]:
    """One workspace for each repository. A plain check imports nothing that knows of changes."""
    given, options, writing = request.paths, request.options, request.write
    opening: AbstractContextManager[Sequence[Workspace]]
    if request.is_change:
        from skillzip_lint.engine.changed_workspace import changed_workspaces

        opening = changed_workspaces(
            given, options, request.base, pre_commit=request.pre_commit, writing=writing
        )
    elif request.earlier is not None:
        from skillzip_lint.engine.edited_workspace import after_edit

        opening = nullcontext(after_edit(given, options, request.earlier))
    elif request.buffers is not None:
        from skillzip_lint.engine.edited_workspace import with_buffers

        opening = nullcontext(with_buffers(given, options, request.buffers))
    else:
        opening = workspaces(given, options, writing=writing)
    with opening as opened:
        for workspace in opened:
            workspace.gives_costs, workspace.shown_from_top = request.costs, request.paths_from_top
        yield opened


def _report(opened: Sequence[Workspace], request: Request, baseline: "Recording | None") -> Report:
    report = Report(top=opened[0].top, tokenizer=opened[0].settings.tokenizer)
    for workspace in opened:
        results = check_workspace(workspace, request.pace, request.fix)
        if baseline:
            baseline.add(workspace, results)
        elif _has_baseline(workspace, request):
            from skillzip_lint.engine.baseline import apply_baselines

            apply_baselines(workspace, results, request.baseline)
        changes = _changes(workspace, results, request.fix) if request.fix else {}
        if request.write:
            _write(workspace, results, changes)
            report.written += map(workspace.shown, changes)
        else:  # a patch can't reach an outer repository's lock, where a spare record does no harm
            changes = {path: each for path, each in changes.items() if not paths.escapes(path)}
        report.changes |= changes
        report.bundles += (
            result if workspace.is_here and result.path else result.seen_from(workspace.shown)
            for result in results
        )
        report.removed += map(workspace.shown, workspace.removed)
        report.notices += (
            f"{workspace.shown(path)} was not searched: {cause}"
            for path, cause in sorted(workspace.skipped.items())
        )
        report.notices += (notice for result in results for notice in result.notices)
    return report


def _has_baseline(workspace: Workspace, request: Request) -> bool:
    if request.baseline is not None:  # an empty name turns the config's off
        return bool(request.baseline)
    return any(each.baseline for each in workspace.own_settings.values())


def _changes(workspace: Workspace, results: list[BundleResult], fix: Fix) -> dict[str, Change]:
    """Those to the bundles, and those to the locks."""
    from skillzip_lint.engine.fixing import forget

    locks, updated = workspace.locks, {}
    for result in results:
        if result.removals is not None:
            updated[result.path] = result.removals
        elif result.path in locks.removals and workspace.may_fix(result.path):
            updated[result.path] = locks.removals[result.path]  # in case the bundle has moved
    strays = [g for g in locks.strays if workspace.asks_for(g.folder)] if fix is forget else []
    for lock in locks.unsettled if results else ():
        done = "kept the records of both sides of the merge"
        results[0].edits.append(MadeEdit("witness-lost", lock, 1, done, Stage.REPAIR, 0, 0, None))
    changes = {path: change for result in results for path, change in result.changes.items()}
    return changes | locks.changes(updated, strays, keep_empty=fix is forget)


def _write(workspace: Workspace, results: list[BundleResult], changes: dict[str, Change]) -> None:
    """A fix was judged on all of a bundle's text: the witnesses, not only the files it rewrites."""
    from skillzip_lint.files import atomic_write

    for result in results:
        if path := atomic_write.edited_since(workspace.top, result.relied_on):
            raise UsageError(f"nothing was written: {workspace.shown(path)} was edited meanwhile")
    if changes:
        atomic_write.write(workspace.top, changes)
