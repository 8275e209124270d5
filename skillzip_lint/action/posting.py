"""Getting the report onto the pull request, also from a fork, whose own run may not comment."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from skillzip_lint.action.github_api import Api, ApiError
from skillzip_lint.action.inputs import Context
from skillzip_lint.action.sticky_comment import keep_comment
from skillzip_lint.action.validation import validate
from skillzip_lint.basics.errors import UsageError
from skillzip_lint.reports.markdown_parts import Setting
from skillzip_lint.reports.markdown_report import as_markdown
from skillzip_lint.reports.summary import Summary

MAX_DATA_BYTES = 32 * 2**20


class ReportData(BaseModel):
    version: Literal[1]
    commit: Annotated[str, Field(pattern=r"^[0-9a-f]{40,64}$")]
    summary: Summary


def report_data(summary: Summary, commit: str) -> bytes:
    content = {"version": 1, "commit": commit, "summary": asdict(summary)}
    return json.dumps(content, ensure_ascii=False).encode(errors="replace")


def comment(context: Context, number: int, summary: Summary, setting: Setting) -> str:
    """Gives the reason if there is no comment. A report without news only replaces an old one."""
    has_news = summary.has_news or bool(setting.applied)
    try:
        report = as_markdown(summary, setting)
        keep_comment(Api(context), number, context.inputs.key, report, may_create=has_news)
    except ApiError as error:
        return explained(context, error) if has_news else ""
    return ""


def explained(context: Context, error: ApiError) -> str:
    if error.status not in (403, 404):
        return str(error)
    if context.pull and context.pull.is_fork:
        return (
            "a pull request from a fork gets a read-only token; a `workflow_run` job with "
            "`post-report` can comment in its place"
        )
    return f"{error}; the job needs the permission `pull-requests: write`"


def relay(context: Context, file: str) -> str:
    """Post the report that another run uploaded. Gives the reason if there is no comment.

    Whoever opened the pull request could write anything into that file. So the pull request is
    found from what GitHub says about the run, and the report is rendered here.
    """
    run = context.event.get("workflow_run")
    if context.event_name != "workflow_run" or not run:
        raise UsageError("input `post-report` is for a job that `workflow_run` starts")
    if run["event"] != "pull_request" or not run["head_repository"]:
        return "the run was not that of a pull request"
    if not Path(file).is_file():
        return "the run left no report"
    data = _read(file)
    setting = Setting(f"{context.url}/blob/{data.commit}", rest=context.run_link(run["id"]))
    source = run["head_repository"]["full_name"]
    try:
        api = Api(context)
        head = f"{source.partition('/')[0]}:{run['head_branch']}"
        pulls = api.attempt(lambda: list(api.repository.get_pulls("open", head=head)))
    except ApiError as error:
        return explained(context, error)
    numbers = [
        pull.number
        for pull in pulls
        if pull.head.sha == run["head_sha"]
        and pull.head.repo
        and pull.head.repo.full_name == source
    ]
    if len(numbers) != 1:
        return f"{len(numbers)} open pull requests are at the run's commit"
    return comment(context, numbers[0], data.summary, setting)


def _read(file: str) -> ReportData:
    if Path(file).is_symlink() or Path(file).stat().st_size > MAX_DATA_BYTES:
        raise UsageError(f"{file} is not a plain file of at most {MAX_DATA_BYTES // 2**20} MiB")
    try:
        return validate(ReportData, json.loads(Path(file).read_bytes()))
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{file} is not a report of this release: {str(error)[:300]}") from error
