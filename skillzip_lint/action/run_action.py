"""One run of the Action."""

import os
from pathlib import Path

from skillzip_lint.action import posting
from skillzip_lint.action.committing import Pushed, push_fix
from skillzip_lint.action.github_api import Api, ApiError
from skillzip_lint.action.inputs import Context, Pull
from skillzip_lint.action.path_input import checkout_of, expanded
from skillzip_lint.action.remote import Remote, git_access
from skillzip_lint.action.suggestions import suggest
from skillzip_lint.basics.errors import UsageError
from skillzip_lint.basics.terminal import counted
from skillzip_lint.bundle.findings import Finding
from skillzip_lint.engine import fixing
from skillzip_lint.engine.finding_identity import key_of
from skillzip_lint.engine.results import Report
from skillzip_lint.engine.run import Request, open_request, run
from skillzip_lint.files.config.config_file import Options
from skillzip_lint.files.git.commands import GitError, commit_of
from skillzip_lint.reports.annotations import annotations, workflow_command
from skillzip_lint.reports.markdown_escaping import prose
from skillzip_lint.reports.markdown_parts import STEP_SUMMARY_BYTES, Setting
from skillzip_lint.reports.markdown_report import as_markdown, verdict
from skillzip_lint.reports.sarif import as_sarif
from skillzip_lint.reports.summary import Summary, settled_by_fix, summarise


def act(context: Context) -> int:
    """Gives the exit code. Only findings and bad usage fail the job, never what GitHub refuses."""
    if context.inputs.post_report:
        _say_why_no_comment(context, posting.relay(context, context.inputs.post_report))
        return 0
    if context.event_name == "pull_request_target":
        raise UsageError(
            "`pull_request_target` checks out the base, not the change: use `pull_request`, "
            "and `post-report` to comment on forks"
        )
    with git_access(checkout_of(context.inputs.path_list), context) as remote:
        return _check(context, remote)


def _check(context: Context, remote: Remote) -> int:
    remote.fetch_settings()
    request, pull = _request(context, remote), context.pull
    checked = run(request)
    pushed = _fix(context, remote, request, checked)
    if pushed.commit and checked.fixed:
        changes = {path: each for bundle in pushed.bundles for path, each in bundle.changes.items()}
        checked.fixed.bundles, checked.fixed.changes = list(pushed.bundles), changes
    show_info = checked.fails_on_info
    summary = summarise(request, checked, applied=bool(pushed.commit), show_info=show_info)
    summary.notes += pushed.notes
    settled = set(map(id, settled_by_fix(checked))) if pushed.commit else set()
    found = [each for each in checked.findings if show_info or each.severity != "info"]
    for line in annotations(each for each in found if id(each) not in settled):
        print(line)
    for note in summary.notes:
        print(workflow_command("notice", note, title="skillzip-lint"))
    if context.inputs.sarif_file:
        _write_sarif(context.inputs.sarif_file, request, found, show_info=show_info)
    setting = _publish(context, summary, commit_of(remote.top, "HEAD") or "", pushed.commit)
    if pull and context.inputs.comment:
        _say_why_no_comment(context, posting.comment(context, pull.number, summary, setting))
    print(verdict(summary))
    return int(summary.failed)


def _request(context: Context, remote: Remote) -> Request:
    """A pull request or a merge queue is judged by its change; any other event as a whole."""
    inputs, base = context.inputs, None
    if context.pull:
        base = remote.base_of(context.pull)
    elif context.event_name == "merge_group":
        base = remote.commit(context.event["merge_group"]["base_sha"])
    options = Options(config=inputs.config, fail_on=inputs.fail_on, split=inputs.split)
    return Request(
        expanded(inputs.path_list, remote.top, base),
        options,
        fixing.fix,
        base=base,
        baseline=inputs.baseline,
        costs=True,
        before_and_after=True,
        paths_from_top=True,
    )


def _fix(context: Context, remote: Remote, request: Request, checked: Report) -> Pushed:
    pull, mode, fixed = context.pull, context.inputs.fix, checked.fixed
    if mode == "off" or not pull or not fixed or not fixed.changes:
        return Pushed()
    if mode == "suggest":
        return Pushed(notes=_suggest(context, pull, request, settled_by_fix(checked)))
    if pull.is_fork:
        return Pushed(notes=("the fix was not pushed: the branch is in a fork",))
    if pull.branch == context.event["repository"]["default_branch"]:
        return Pushed(notes=("the fix was not pushed: the branch is the default branch",))
    try:
        with open_request(request) as (workspace,):
            return push_fix(remote, pull, workspace, fixed)
    except GitError as error:
        need = "that needs `contents: write`, and a branch that isn't protected"
        return Pushed(notes=(f"the fix was not pushed ({need}): {' '.join(str(error).split())}",))


def _suggest(
    context: Context, pull: Pull, request: Request, fixable: list[Finding]
) -> tuple[str, ...]:
    try:
        with open_request(request) as (workspace,):
            left = len(fixable) - suggest(Api(context), pull, workspace, fixable)
    except ApiError as error:
        return (f"there are no suggestions: {posting.explained(context, error)}",)
    why = "they lie outside the diff, or change several places at once; `--fix` makes them"
    if left <= 0:
        return ()
    return (f"no suggestion was made for {counted(left, 'fix', 'fixes')}: {why}",)


def _write_sarif(file: str, request: Request, found: list[Finding], *, show_info: bool) -> None:
    """Of every bundle: code scanning takes an alert that an upload lacks for fixed."""
    if request.is_change and _leaves_a_bundle(request):
        left = list(filter(os.path.lexists, request.paths))
        whole = request._replace(paths=left, base=None, fix=None, before_and_after=False)
        everywhere = run(whole).findings
        known = set(map(key_of, found))
        found = found + [
            each
            for each in everywhere
            if key_of(each) not in known and (show_info or each.severity != "info")
        ]
    try:
        Path(file).parent.mkdir(parents=True, exist_ok=True)
        Path(file).write_text(as_sarif(found), encoding="utf-8", errors="replace")
    except OSError as error:
        raise UsageError(f"{file} can't be written: {error.strerror}") from error


def _leaves_a_bundle(request: Request) -> bool:
    with open_request(request) as (workspace,):
        return bool(workspace.all_roots())


def _publish(context: Context, summary: Summary, head: str, pushed: str) -> Setting:
    """Writes all that needs no token, and gives the setting for the comment."""
    applied = f"in [`{pushed[:7]}`]({context.url}/commit/{pushed})" if pushed else ""
    setting = Setting(f"{context.url}/blob/{head}", STEP_SUMMARY_BYTES, applied=applied)
    report, folder = as_markdown(summary, setting), context.new_folder()
    (folder / "report.md").write_text(report, encoding="utf-8")
    (folder / "report.json").write_bytes(posting.report_data(summary, head))
    context.append("GITHUB_STEP_SUMMARY", report)
    outputs = {
        "bundles": summary.checked,
        "errors": summary.count("error"),
        "warnings": summary.count("warning"),
        "fixable": sum(finding.fixable for finding in summary.findings),
        "tokens-saved": summary.saved,
        "commit": pushed,
        "report": folder / "report.md",
        "report-data": folder / "report.json",
    }
    context.append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in outputs.items()))
    return Setting(setting.files_url, rest=context.run_link(), applied=applied)


def _say_why_no_comment(context: Context, reason: str) -> None:
    if reason:
        print(workflow_command("notice", f"There is no comment: {reason}.", title="skillzip-lint"))
        context.append("GITHUB_STEP_SUMMARY", f"\n> There is no comment: {prose(reason)}.\n")
