"""`skillzip-lint check`, with `--fix` and `--diff`."""

import sys
from typing import get_args

import click

from skillzip_lint.cli import options, output
from skillzip_lint.config.loading import Options
from skillzip_lint.config.settings import FailOn
from skillzip_lint.engine.checking import Mend, Pace
from skillzip_lint.engine.results import Report
from skillzip_lint.engine.running import run, workspaces
from skillzip_lint.errors import UsageError
from skillzip_lint.reports.data import as_json, report_data
from skillzip_lint.reports.fixes import fixes_text, savings
from skillzip_lint.reports.style import counted
from skillzip_lint.reports.text import closing_lines, findings_text


@click.command("check")
@options.paths_argument
@click.option("--fix", is_flag=True, help="Write the fixes.")
@click.option("--diff", is_flag=True, help="Print the fixes as a patch, and write nothing.")
@click.option("--exit-non-zero-on-fix", is_flag=True, help="Exit 1 if --fix wrote anything.")
@options.rules_option("--select", "Run only these rules or families.")
@options.rules_option("--extend-select", "Run these too.")
@options.rules_option("--ignore", "Don't run these.")
@options.format_option("text", "json")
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
def command(
    *,
    given: tuple[str, ...],
    fix: bool,
    diff: bool,
    exit_non_zero_on_fix: bool,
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
) -> None:
    """Check bundles, and with --fix mend them.

    A PATH is a repository, a bundle or any file in one. The default is the working directory.
    """
    if fix and diff:
        raise UsageError("--fix writes the fixes and --diff only prints them: choose one")
    mend: Mend | None = None
    if fix or diff:
        from skillzip_lint.engine.mending import fix as mend
    chosen = Options(config, environment, select or None, extend_select, ignore, fail_on)
    with workspaces(given, chosen, writing=fix) as opened:
        report = run(opened, Pace(jobs, output.progress), mend, write=fix)
        show_info |= any(workspace.settings.fail_on == "info" for workspace in opened)
    for notice in report.notices:
        output.complain(f"warning: {notice}")
    if form == "json":
        output.show([as_json(report_data(report))])
    elif diff:
        _show_patch(report)
    else:
        _show_text(report, show_info=show_info)
    changed = bool(report.changes) and (diff or exit_non_zero_on_fix)
    sys.exit(int(report.failed or changed))


def _show_patch(report: Report) -> None:
    from skillzip_lint.reports.patch import as_patch

    output.show_bytes(as_patch(report.changes))
    outcome = (
        f"--fix would make {savings(list(report.edits))}" if report.changes else "nothing to fix"
    )
    if report.failed:
        outcome += "; other findings need you (run without --diff to list them)"
    output.complain(f"Checked {counted(len(report.bundles), 'bundle')}: {outcome}.")


def _show_text(report: Report, *, show_info: bool) -> None:
    style = output.style()
    output.show(fixes_text(report, style))
    output.show(findings_text(report, style, show_info=show_info))
    if report.written:
        files = counted(len(report.written), "file")
        output.show([f"Wrote {files}: {savings(list(report.edits))} ({report.tokenizer})."])
    output.show(closing_lines(report, style, show_info=show_info))
