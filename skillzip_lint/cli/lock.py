"""`skillzip-lint lock accept|restore|forget`."""

import sys

import click

from skillzip_lint import paths
from skillzip_lint.cli import options, output
from skillzip_lint.config.loading import Options
from skillzip_lint.engine import mending
from skillzip_lint.engine.checking import Pace
from skillzip_lint.engine.results import Report
from skillzip_lint.engine.running import run, workspaces
from skillzip_lint.lock.records import LOCK_FILE, parse_lock
from skillzip_lint.reports.fixes import fixes_text
from skillzip_lint.reports.style import counted, printable
from skillzip_lint.reports.text import findings_text


@click.group("lock")
def command() -> None:
    """Settle removals whose witness has changed or is gone."""


def _options(config: str | None, environment: str | None) -> Options:
    return Options(config, environment, select=("witness-lost",), fail_on="warning")


def _settled(report: Report) -> int:
    versions = report.changes.get(LOCK_FILE, (None, None))
    had, has = (len(parse_lock(data)) if data else 0 for data in versions)
    return max(had - has, 0)


@command.command()
@options.paths_argument
@options.config_option
@options.environment_option
def accept(given: tuple[str, ...], config: str | None, environment: str | None) -> None:
    """Let each changed witness's new words hold for the files that relied on it."""
    with workspaces(given, _options(config, environment), writing=True) as opened:
        report = run(opened, Pace(), mending.accept, write=True)
    edits = [each for each in report.edits if paths.name(each.path) != LOCK_FILE]
    output.show(printable(f"{each.path}:{each.line} {each.message}") for each in edits)
    output.show(findings_text(report, output.style(), show_info=False))
    accepted = counted(len(edits), "change")
    output.show([f"Checked {counted(len(report.bundles), 'bundle')}: accepted {accepted}."])
    sys.exit(int(report.failed))


@command.command()
@options.paths_argument
@options.config_option
@options.environment_option
def restore(given: tuple[str, ...], config: str | None, environment: str | None) -> None:
    """Put the removed copies back where they stood."""
    with workspaces(given, _options(config, environment), writing=True) as opened:
        report = run(opened, Pace(), mending.restore, write=True)
    style, restored = output.style(), counted(_settled(report), "copy", "copies")
    output.show([*fixes_text(report, style), *findings_text(report, style, show_info=False)])
    output.show([f"Checked {counted(len(report.bundles), 'bundle')}: put back {restored}."])
    sys.exit(int(report.failed))


@command.command()
@options.paths_argument
@options.config_option
@options.environment_option
def forget(given: tuple[str, ...], config: str | None, environment: str | None) -> None:
    """Accept that the text is gone, and drop its records from the lock."""
    with workspaces(given, _options(config, environment), writing=True) as opened:
        report = run(opened, Pace(), mending.forget, write=True)
    forgotten = counted(_settled(report), "removal")
    output.show([f"Checked {counted(len(report.bundles), 'bundle')}: forgot {forgotten}."])
