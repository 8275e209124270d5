"""`skillzip-lint lock accept|restore|forget`."""

import sys

from skillzip_lint.basics import paths
from skillzip_lint.basics.terminal import counted, printable
from skillzip_lint.cli import options, output
from skillzip_lint.cli.parsing import Group, takes
from skillzip_lint.engine import fixing
from skillzip_lint.engine.results import Report
from skillzip_lint.engine.run import Request, run
from skillzip_lint.engine.workspace import Fix
from skillzip_lint.files.config.config_file import Options
from skillzip_lint.files.formats.lock_file import LOCK_FILE, parse_lock
from skillzip_lint.reports.fixes import fixes_text
from skillzip_lint.reports.text_report import findings_text


def _settle(fix: Fix, given: list[str], config: str | None, environment: str | None) -> Report:
    chosen = Options(config, environment, select=("witness-lost",), fail_on="warning")
    return run(Request(given, chosen, fix, write=True))


def _settled(report: Report) -> int:
    locks = [change for path, change in report.changes.items() if paths.name(path) == LOCK_FILE]
    had = sum(len(parse_lock(old)) for old, _ in locks if old)
    # The file that others were merged into comes back, and keeps its records.
    created = sum(old is None and paths.is_markdown(p) for p, (old, _) in report.changes.items())
    return max(had - sum(len(parse_lock(new)) for _, new in locks if new), created)


@takes("[PATH]...", options.paths_argument, options.config_option, options.environment_option)
def accept(given: list[str], config: str | None, environment: str | None) -> None:
    """Let each changed witness's new words hold for the files that relied on it."""
    report = _settle(fixing.accept, given, config, environment)
    edits = [each for each in report.edits if paths.name(each.path) != LOCK_FILE]
    output.show(printable(f"{each.path}:{each.line} {each.message}") for each in edits)
    output.show(findings_text(report, output.style(), show_info=False))
    accepted = counted(len(edits), "change")
    output.show([f"Checked {counted(len(report.bundles), 'bundle')}: accepted {accepted}."])
    sys.exit(int(report.failed))


@takes("[PATH]...", options.paths_argument, options.config_option, options.environment_option)
def restore(given: list[str], config: str | None, environment: str | None) -> None:
    """Put the removed copies back where they stood."""
    report = _settle(fixing.restore, given, config, environment)
    style, restored = output.style(), counted(_settled(report), "copy", "copies")
    output.show([*fixes_text(report, style), *findings_text(report, style, show_info=False)])
    output.show([f"Checked {counted(len(report.bundles), 'bundle')}: put back {restored}."])
    sys.exit(int(report.failed))


@takes("[PATH]...", options.paths_argument, options.config_option, options.environment_option)
def forget(given: list[str], config: str | None, environment: str | None) -> None:
    """Accept that the text is gone, and drop its records from the lock."""
    report = _settle(fixing.forget, given, config, environment)
    forgotten = counted(_settled(report), "removal")
    output.show([f"Checked {counted(len(report.bundles), 'bundle')}: forgot {forgotten}."])


command = Group(
    "Settle removals whose witness has changed or is gone.",
    accept=accept,
    restore=restore,
    forget=forget,
)
