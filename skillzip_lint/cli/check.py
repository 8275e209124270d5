"""`skillzip-lint check`, with `--fix` and `--diff`."""

import os
import sys
from collections.abc import Iterator
from typing import get_args

import click

from skillzip_lint.cli import options, output, reviewing
from skillzip_lint.config.loading import Options
from skillzip_lint.config.settings import FailOn
from skillzip_lint.engine.checking import Mend, Pace
from skillzip_lint.engine.results import Report
from skillzip_lint.engine.running import run
from skillzip_lint.errors import UsageError
from skillzip_lint.reports.data import as_json, report_data
from skillzip_lint.reports.fixes import fixes_text, savings, untouched_text
from skillzip_lint.reports.style import Style, counted
from skillzip_lint.reports.text import closing_lines, findings_text
from skillzip_lint.review.request import Request


@click.command("check")
@options.paths_argument
@click.option("--fix", is_flag=True, help="Write the fixes.")
@click.option("--diff", is_flag=True, help="Print the fixes as a patch, and write nothing.")
@click.option("--exit-non-zero-on-fix", is_flag=True, help="Exit 1 if --fix wrote anything.")
@options.split_option
@click.option("--reword", is_flag=True, help="Also find and fix what only rewording can shorten.")
@click.option("--model", metavar="NAME", help="Send --reword's open questions to this model.")
@click.option("--preview", is_flag=True, help="Show what --model would send, and send nothing.")
@click.option(
    "--max-requests",
    type=click.IntRange(min=2),
    default=50,
    metavar="N",
    help="Send --model at most N requests.  [default: 50]",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, 3600, min_open=True),
    default=120,
    metavar="SECONDS",
    help="Wait so long for each of its replies.  [default: 120]",
)
@click.option("--staged", is_flag=True, help="Check what is staged, in the bundles it affects.")
@click.option("--base", metavar="REF", help="Check what changed since REF. Only new findings fail.")
@click.option("--pre-commit", is_flag=True, help="Run as the hook: PATHs are pre-commit's files.")
@click.option("--baseline", metavar="FILE", help="Leave out the findings that FILE lists.")
@click.option("--write-baseline", metavar="FILE", help="List the present findings in FILE.")
@options.rules_option("--select", "Run only these rules or families.")
@options.rules_option("--extend-select", "Run these too.")
@options.rules_option("--ignore", "Don't run these.")
@options.format_option("text", "json", "github", "sarif", "markdown")
@click.option(
    "--fail-on",
    type=click.Choice(get_args(FailOn)),
    help="The lowest severity that exits 1.  [default: error]",
)
@click.option("--show-info", is_flag=True, help="List info findings, rather than count them.")
@options.config_option
@options.environment_option
@options.no_cache_option
@options.jobs_option
@options.scheduler_option
def command(
    *,
    given: tuple[str, ...],
    fix: bool,
    diff: bool,
    exit_non_zero_on_fix: bool,
    split: bool,
    reword: bool,
    model: str | None,
    preview: bool,
    max_requests: int,
    timeout: float,
    staged: bool,
    base: str | None,
    pre_commit: bool,
    baseline: str | None,
    write_baseline: str | None,
    select: tuple[str, ...],
    extend_select: tuple[str, ...],
    ignore: tuple[str, ...],
    form: str,
    fail_on: FailOn | None,
    show_info: bool,
    config: str | None,
    environment: str | None,
    no_cache: bool,
    jobs: int | None,
    scheduler: str | None,
) -> None:
    """Check bundles, and with --fix mend them.

    A PATH is a repository, a bundle or any file in one. The default is the working directory.
    """
    if fix and diff:
        raise UsageError("--fix writes the fixes and --diff only prints them: choose one")
    if staged + pre_commit + (base is not None) > 1:
        raise UsageError("--staged, --base and --pre-commit each name a change: choose one")
    mend: Mend | None = None
    if fix or diff:
        from skillzip_lint.engine.mending import fix as mend
    chosen = Options(
        config, environment, select or None, extend_select, ignore, fail_on, reword, split
    )
    request = Request(given, chosen, staged, base, pre_commit, baseline)
    if write_baseline and (request.is_change or baseline or diff):
        raise UsageError(
            "--write-baseline lists all findings under the paths, so it doesn't go with "
            "--staged, --base, --baseline or --diff"
        )
    if scheduler and (request.is_change or fix):
        raise UsageError(
            "--scheduler checks whole trees: it doesn't go with --fix, --staged or --base"
        )
    if (model is not None and not reword) or (preview and model is None):
        raise UsageError("--model needs --reword, and --preview needs --model")
    if model is not None:
        from skillzip_lint.cli.consulting import consult

        consult(request, model, max_requests, timeout, fixing=fix or diff, shows=preview)
        if preview:
            return None
    pace = Pace(options.executor(jobs, scheduler, given), output.progress, not no_cache)
    check = request.check(costs=form == "markdown" or (form == "json" and base is not None))
    with request.open(writing=fix) as opened:
        for workspace in opened:
            show_info |= workspace.settings.fail_on == "info"
            workspace.shown_from_top = form in ("github", "sarif", "markdown")
        if write_baseline:
            return reviewing.write_baseline(write_baseline, opened, pace, check, mend)
        if form == "markdown":
            report = reviewing.show_markdown(opened, pace, check, fix=fix, show_info=show_info)
        else:
            report = run(opened, pace, mend, write=fix, check=check)
    for notice in report.notices:
        output.complain(f"warning: {notice}")
    if form != "text":
        output.show(_formatted(report, form, show_info=show_info))
    elif diff:
        _show_patch(report, opened[0].top)
    else:
        _show_text(report, fix=fix, show_info=show_info)
        if report.written and (staged or pre_commit):
            output.show(reviewing.staging_advice(report))
    stops = diff or exit_non_zero_on_fix or pre_commit
    sys.exit(int(report.failed or (stops and bool(report.changes))))


def _formatted(report: Report, form: str, *, show_info: bool) -> Iterator[str]:
    listed = [each for each in report.findings if show_info or each.severity != "info"]
    if form == "json":
        yield as_json(report_data(report))
    elif form == "sarif":
        from skillzip_lint.reports.sarif import as_sarif

        yield as_sarif(listed)
    elif form == "github":
        from skillzip_lint.reports.annotations import annotations

        yield from annotations(listed)
        yield from closing_lines(report, Style(), show_info=show_info)


def _show_patch(report: Report, top: str) -> None:
    from skillzip_lint.reports.patch import as_patch

    output.show_bytes(as_patch(report.changes))
    outcome = f"--fix would make {savings(report.edits)}" if report.changes else "nothing to fix"
    if report.failed:
        outcome += "; other findings need you (run without --diff to list them)"
    output.complain(f"Checked {counted(len(report.bundles), 'bundle')}: {outcome}.")
    if report.changes and not os.path.samefile(top, "."):  # `git apply` skips what lies above it
        output.complain(f"Apply the patch in {os.path.relpath(top)}, where its paths start.")


def _show_text(report: Report, *, fix: bool, show_info: bool) -> None:
    style = output.style()
    if fix:
        output.show([*fixes_text(report, style), *untouched_text(report, style)])
    output.show(findings_text(report, style, show_info=show_info))
    if report.written:
        files = counted(len(report.written), "file")
        output.show([f"Wrote {files}: {savings(report.edits)} ({report.tokenizer})."])
    output.show(closing_lines(report, style, show_info=show_info))
