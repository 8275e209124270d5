"""The log of an update."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, get_args

from skillzip_lint.basics.terminal import Style, counted, printable, shortened
from skillzip_lint.bundle.findings import Stage
from skillzip_lint.modes.update.update_bundle import Update
from skillzip_lint.modes.update.update_log import Fate, LoggedUnit
from skillzip_lint.reports.fixes import savings
from skillzip_lint.reports.json_report import edit_data, finding_data
from skillzip_lint.reports.text_report import finding_lines

QUOTED_CHARACTERS = 60


def update_text(update: Update, style: Style) -> Iterator[str]:
    lines = [printable(_unit_line(unit)) for unit in update.units]
    lines += (
        printable(f"{'repaired':<10} {edit.path}:{edit.line} {edit.rule}: {edit.message}")
        for edit in update.edits
        if edit.stage is Stage.REPAIR
    )
    yield from [*lines, ""] if lines else ()
    for finding in update.findings:
        if finding.severity != "info":
            yield from finding_lines(finding, style)
    if update.already_in:
        yield printable(f"Already there, and not added again: {', '.join(update.already_in)}.")
    if update.repacked:
        yield f"Repacked the whole bundle: {update.repacked}."
    fates = Counter(unit.fate for unit in update.units)
    told = ", ".join(f"{fates[fate]:,} {fate}" for fate in get_args(Fate) if fates[fate])
    saved = f"; {savings(update.edits)}" if update.edits else ""
    files = counted(len(update.written), "file")
    yield style(
        printable(f"Updated {update.path} ({files}): {told or 'no new unit'}{saved}."), "bold"
    )


def _unit_line(unit: LoggedUnit) -> str:
    other = unit.other_path + (f":{unit.other_line}" if unit.other_line else "")
    detail = f" ({' '.join(filter(None, (unit.detail, other)))})" if unit.detail else ""
    text = shortened(unit.text, QUOTED_CHARACTERS)
    return f"{unit.fate:<10} {unit.path}:{unit.line} {text}{detail}"


def update_data(update: Update) -> dict[str, Any]:
    return vars(update) | {
        "units": list(map(vars, update.units)),
        "edits": list(map(edit_data, update.edits)),
        "findings": list(map(finding_data, update.findings)),
    }
