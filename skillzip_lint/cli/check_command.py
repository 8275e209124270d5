"""`skillzip-lint check`, with `--fix` and `--diff`."""

import os
import shlex
import sys
from argparse import ArgumentTypeError
from collections.abc import Callable, Iterator
from typing import get_args

from skillzip_lint.basics.errors import UsageError
from skillzip_lint.basics.terminal import Style, counted, printable
from skillzip_lint.cli import options, output
from skillzip_lint.cli.parsing import at_least, flag, option, takes
from skillzip_lint.engine.pool import Pace
from skillzip_lint.engine.results import Report
from skillzip_lint.engine.run import Request, run
from skillzip_lint.files.config.config_file import Options
from skillzip_lint.files.config.settings import FailOn
from skillzip_lint.reports.fixes import fixes_text, savings, untouched_text
from skillzip_lint.reports.json_report import as_json, report_data
from skillzip_lint.reports.text_report import (
    closing_lines,
    concise_text,
    findings_text,
    statistics_text,
)

MAX_TIMEOUT = 3600


def seconds(text: str) -> float:
    if not 0 < float(text) <= MAX_TIMEOUT:
        raise ArgumentTypeError(f"it must be above 0 and at most {MAX_TIMEOUT}")
    return float(text)


@takes(
    "[PATH]...",
    options.paths_argument,
    flag("--fix", "Write the fixes."),
    flag("--diff", "Print the fixes as a patch, and write nothing."),
    flag("--exit-non-zero-on-fix", "Exit 1 if --fix wrote anything."),
    options.split_option,
    flag("--reword", "Also find and fix what only rewording can shorten."),
    option("--model", metavar="NAME", help="Send --reword's open questions to this model."),
    flag("--preview", "Show what --model would send, and send nothing."),
    option(
        "--max-requests",
        type=at_least(2),
        default=50,
        metavar="N",
        help="Send --model at most N requests.  [default: 50]",
    ),
    option(
        "--timeout",
        type=seconds,
        default=120,
        metavar="SECONDS",
        help="Wait so long for each of its replies.  [default: 120]",
    ),
    flag("--staged", "Check what is staged, in the bundles it affects."),
    option("--base", metavar="REF", help="Check what changed since REF. Only new findings fail."),
    flag("--pre-commit", "Run as the hook: PATHs are pre-commit's files."),
    option("--baseline", metavar="FILE", help="Leave out the findings that FILE lists."),
    option("--write-baseline", metavar="FILE", help="List the present findings in FILE."),
    options.rules_option("--select", "Run only these rules or families."),
    options.rules_option("--extend-select", "Run these too."),
    options.rules_option("--ignore", "Don't run these."),
    options.format_option("text", "concise", "json", "github", "sarif", "markdown"),
    option(
        "--fail-on",
        help="The lowest severity that exits 1.  [default: error]",
        choices=get_args(FailOn),
    ),
    flag("--show-info", "List info findings, rather than count them."),
    flag("--statistics", "Count the findings by rule, and list none."),
    options.config_option,
    options.environment_option,
    options.no_cache_option,
    options.jobs_option,
    options.scheduler_option,
)
def command(
    *,
    given: list[str],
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
    select: list[str],
    extend_select: list[str],
    ignore: list[str],
    form: str,
    fail_on: FailOn | None,
    show_info: bool,
    statistics: bool,
    config: str | None,
    environment: str | None,
    no_cache: bool,
    jobs: int | None,
    scheduler: str | None,
) -> None:
    """Check bundles, and with --fix repair them.

    A PATH is a repository, a bundle or any file in one. The default is the working directory.
    """
    if fix and diff:
        raise UsageError("--fix writes the fixes and --diff only prints them: choose one")
    if staged + pre_commit + (base is not None) > 1:
        raise UsageError("--staged, --base and --pre-commit each name a change: choose one")
    is_text = form in ("text", "concise")
    if statistics and (diff or not is_text):
        raise UsageError("--statistics prints a table: it doesn't go with --diff or this --format")
    chosen = Options(
        config,
        environment,
        tuple(select) or None,
        tuple(extend_select),
        tuple(ignore),
        fail_on,
        reword,
        split,
    )
    has_summary = form == "markdown" and not write_baseline
    request = Request(
        given,
        chosen,
        write=fix,
        staged=staged,
        base=base,
        pre_commit=pre_commit,
        baseline=baseline,
        write_baseline=write_baseline,
        costs=has_summary or (form == "json" and base is not None),
        lists_changes=form in ("text", "json") and not (pre_commit or diff or statistics),
        before_and_after=has_summary,
        paths_from_top=form in ("github", "sarif", "markdown"),
    )
    if fix or diff or has_summary:
        from skillzip_lint.engine import fixing

        request = request._replace(fix=fixing.fix)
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
        from skillzip_lint.cli.model_options import consult

        consult(request, model, max_requests, timeout, fixing=fix or diff, shows=preview)
        if preview:
            return None
    with options.executor(jobs, scheduler, given) as workers:
        report = run(request._replace(pace=Pace(workers, output.progress, not no_cache)))
    show_info |= report.fails_on_info
    if write_baseline:
        return _show_baseline(report, write_baseline)
    if has_summary:
        _show_summary(request, report, show_info=show_info)
        report = report.fixed if fix and report.fixed else report
    for notice in report.notices:
        output.complain(f"warning: {notice}")
    if not is_text:
        output.show(_formatted(report, form, show_info=show_info))
    elif diff:
        _show_patch(report)
    else:
        listing = concise_text if form == "concise" else findings_text
        _show_text(report, statistics_text if statistics else listing, fix=fix, show_info=show_info)
        if report.written and (staged or pre_commit):
            _show_staging_advice(report)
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


def _show_summary(request: Request, report: Report, *, show_info: bool) -> None:
    from skillzip_lint.reports.markdown_parts import Setting
    from skillzip_lint.reports.markdown_report import as_markdown
    from skillzip_lint.reports.summary import summarise

    summary = summarise(request, report, applied=request.write, show_info=show_info)
    setting = Setting(applied="in the working tree" if request.write else "")
    output.show([as_markdown(summary, setting).rstrip()])


def _show_baseline(report: Report, file: str) -> None:
    from skillzip_lint.engine.baseline import read_baseline

    checked, listed = counted(len(report.bundles), "bundle"), len(read_baseline(file))
    output.show([printable(f"Checked {checked}: {file} now lists {counted(listed, 'finding')}.")])


def _show_staging_advice(report: Report) -> None:
    """A hook never stages, and `commit -a` or `add -u` would leave new files out."""
    command = shlex.join(["git", "add", "--", *report.written])
    output.show(["Nothing was staged. Look at the fix, then run:", printable(f"  {command}")])


def _show_patch(report: Report) -> None:
    from skillzip_lint.reports.patch import as_patch

    output.show_bytes(as_patch(report.changes))
    outcome = f"--fix would make {savings(report.edits)}" if report.changes else "nothing to fix"
    if report.failed:
        outcome += "; other findings need you (run without --diff to list them)"
    output.complain(f"Checked {counted(len(report.bundles), 'bundle')}: {outcome}.")
    top = report.top
    if report.changes and not os.path.samefile(top, "."):  # `git apply` skips what lies above it
        output.complain(f"Apply the patch in {os.path.relpath(top)}, where its paths start.")


def _show_text(
    report: Report, listing: Callable[..., Iterator[str]], *, fix: bool, show_info: bool
) -> None:
    style = output.style()
    if fix:
        output.show([*fixes_text(report, style), *untouched_text(report, style)])
    if changes := report.text_changes:
        from skillzip_lint.reports.change_list import MAX_CHANGES, changes_text

        output.show(changes_text(changes, style, MAX_CHANGES))
    output.show(listing(report, style, show_info=show_info))
    if report.written:
        files = counted(len(report.written), "file")
        output.show([f"Wrote {files}: {savings(report.edits)} ({report.tokenizer})."])
    output.show(closing_lines(report, style, show_info=show_info))
