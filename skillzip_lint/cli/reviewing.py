"""The formats and options of `check` that serve hooks and pull requests."""

import shlex
from collections.abc import Sequence

from skillzip_lint.cli import output
from skillzip_lint.engine.checking import Check, Mend, Pace
from skillzip_lint.engine.results import Report
from skillzip_lint.engine.running import run
from skillzip_lint.engine.workspace import Workspace
from skillzip_lint.reports.style import counted, printable


def show_markdown(
    opened: Sequence[Workspace], pace: Pace, check: Check, *, fix: bool, show_info: bool
) -> Report:
    from skillzip_lint.engine import mending
    from skillzip_lint.reports.markdown import Setting, as_markdown
    from skillzip_lint.reports.summary import summarise

    checked = run(opened, pace, check=check)
    is_fixable = any(finding.edit for finding in checked.findings)
    fixed = run(opened, pace, mending.fix, write=fix, check=check) if fix or is_fixable else checked
    summary = summarise(opened, checked, fixed, applied=fix, show_info=show_info)
    setting = Setting(applied="in the working tree" * fix)
    output.show([as_markdown(summary, setting).rstrip()])
    return fixed if fix else checked


def write_baseline(
    file: str, opened: Sequence[Workspace], pace: Pace, check: Check, mend: Mend | None
) -> None:
    from skillzip_lint.review.baseline import Baseline

    baseline = Baseline(file, check, recording=True)
    report = run(opened, pace, mend, write=bool(mend), check=baseline)
    checked, listed = counted(len(report.bundles), "bundle"), counted(baseline.save(), "finding")
    output.show([printable(f"Checked {checked}: {file} now lists {listed}.")])


def staging_advice(report: Report) -> list[str]:
    """A hook never stages, and `commit -a` or `add -u` would leave new files out."""
    command = shlex.join(["git", "add", "--", *report.written])
    return ["Nothing was staged. Look at the fix, then run:", printable(f"  {command}")]
