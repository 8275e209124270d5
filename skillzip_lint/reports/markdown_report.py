"""The pull-request report: the verdict, the costs, the findings, and the fix folded away."""

from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import quote

from skillzip_lint.basics.terminal import counted
from skillzip_lint.reports.markdown_escaping import cell, code, diff_block, prose
from skillzip_lint.reports.summary import CostRow, Edited, Layers, Line, Listed, Summary
from skillzip_lint.reports.text_report import split_text, stakes

COMMENT_BYTES = 60_000
STEP_SUMMARY_BYTES = 1_000_000
FRAME_BYTES = 2_500
"""Kept free for the words around the lists."""
MAX_RELATED = 3
_SIGNS = {"error": "❌", "warning": "⚠️", "info": "ℹ️"}


@dataclass(frozen=True)
class Setting:
    """What the one who renders knows for certain."""

    files_url: str = ""
    """The address of the repository's files at the commit that was checked."""
    limit: int = COMMENT_BYTES
    rest: str = "`skillzip-lint` and `skillzip-lint --diff` print everything"
    """Where to find what was cut, in Markdown."""
    applied: str = ""
    """Where the fix was made, in Markdown, if it was."""


class _Room:
    """Hands out the size limit, and remembers what didn't fit."""

    def __init__(self, limit: int) -> None:
        self._left = limit - FRAME_BYTES
        self.cut: list[str] = []

    def take(self, pieces: Iterable[str], total: int, what: str, share: float = 1) -> list[str]:
        taken, floor = [], self._left * (1 - share)
        for piece in pieces:
            size = len(piece.encode()) + 2
            if self._left - size >= floor:
                taken.append(piece)
                self._left -= size
        if len(taken) < total:
            self.cut.append(f"{total - len(taken):,} of {total:,} {what}")
        return taken


def as_markdown(summary: Summary, setting: Setting) -> str:
    room = _Room(setting.limit)
    notes = room.take(
        (f"> Note: {prose(n)}" for n in summary.notes), len(summary.notes), "notes", 0.1
    )
    costs = _costs(summary, room)
    findings = _findings(summary, setting, room)
    fix = _fix(summary, setting, room)
    if summary.splits:
        fix.append(f"**`skillzip-lint --fix --split` would take** {split_text(summary.splits)}.")
    cut = f"> **Cut to fit:** {', '.join(room.cut)}. For the rest, {setting.rest}."
    if room.cut:
        notes = [*notes, cut]
    parts = [f"### {verdict(summary)}", *notes, *costs, *findings, *fix]
    return "\n\n".join(parts) + "\n"


def verdict(summary: Summary) -> str:
    if summary.is_change and summary.is_empty:
        return "✅ skillzip-lint: this change touches no skill"
    new = "new " if summary.has_base else ""
    counts = [counted(n, new + kind) for kind in ("error", "warning") if (n := summary.count(kind))]
    sign = "❌" if summary.failed else "⚠️" if counts else "✅"
    found = " and ".join(counts) or f"no {new}errors or warnings"
    where = counted(summary.checked, "bundle")
    return f"{sign} skillzip-lint: {found} in {where}"


def _costs(summary: Summary, room: _Room) -> list[str]:
    rows = room.take(map(_cost_rows, summary.costs), len(summary.costs), "bundles' costs", 0.3)
    names = room.take(map(code, summary.removed), len(summary.removed), "removed bundles", 0.05)
    header = (
        "| Bundle | Tokens | Catalog | Activation | Mean path | Worst path | Deployment |\n"
        "|---|---|--:|--:|--:|--:|--:|"
    )
    legend = (
        f"<sub>Counted with {summary.tokenizer}. In brackets, the change from the row above.</sub>"
    )
    table = ["\n".join([header, *rows]), legend] if rows else []
    return table + ([f"Removed: {', '.join(names)}."] if names else [])


def _cost_rows(row: CostRow) -> str:
    stages = [("base", row.base), ("head", row.head), ("after `--fix`", row.fixed)]
    lines: list[str] = []
    previous: Layers | None = None
    for name, layers in stages:
        if layers:
            cells = map(_cost, layers, previous or layers)
            lines.append(f"| {'' if lines else cell(row.path)} | {name} | {' | '.join(cells)} |")
            previous = layers
    return "\n".join(lines)


def _cost(tokens: int, previous: int) -> str:
    if tokens == previous:
        return f"{tokens:,}"
    change = f"{tokens - previous:+,}".replace("-", "−")
    return f"{tokens:,} (**{change}**)" if tokens > previous else f"{tokens:,} ({change})"


def _findings(summary: Summary, setting: Setting, room: _Room) -> list[str]:
    ranked = sorted(summary.findings, key=lambda finding: list(_SIGNS).index(finding.severity))
    pieces = (_finding(finding, setting) for finding in ranked)
    items = room.take(pieces, len(ranked), "findings", 0.7 if summary.edits else 1)
    title = "**New findings**" if summary.has_base else "**Findings**"
    others = [
        f"{counted(number, 'finding')} {where}"
        for number, where in [
            (summary.existing, "that the base has too"),
            (summary.baselined, "in the baseline"),
        ]
        if number
    ]
    listed = [title, "\n".join(items)] if items else []
    return listed + ([f"Not listed: {' and '.join(others)}."] if others else [])


def _finding(finding: Listed, setting: Setting) -> str:
    first = f"- {_SIGNS[finding.severity]} {code(finding.rule)} at {_link(finding.place, setting)}"
    first += f": {prose(finding.message)}" + " · **fixable**" * finding.fixable
    related = ", ".join(_link(line, setting) for line in finding.related[:MAX_RELATED])
    if more := len(finding.related[MAX_RELATED:]):
        related += f" and {more:,} more"
    details = [f"Help: {prose(finding.hint)}"] if finding.hint else []
    if related:
        details.append(f"See {related}")
    return first + (f"<br>{' · '.join(details)}" if details else "")


def _link(line: Line, setting: Setting) -> str:
    label = code(f"{line.path}:{line.number}")
    if not setting.files_url or ".." in line.path.split("/"):
        return label
    # Without `plain`, GitHub renders a Markdown file and ignores the line.
    address = f"{setting.files_url}/{quote(line.path, errors='replace')}?plain=1#L{line.number}"
    return f"[{label}]({address})"


def _fix(summary: Summary, setting: Setting, room: _Room) -> list[str]:
    if not summary.edits:
        return []
    pieces = (_edit(edit, setting) for edit in summary.edits)
    edits = room.take(pieces, len(summary.edits), "edits", 0.4)
    blocks = (diff_block(_patch_lines(patch)) for patch in summary.patches)
    patches = room.take(blocks, len(summary.patches), "files of the patch")
    amounts = stakes(summary.saved, summary.deferred, ", ")
    outcome = ", ".join(filter(None, [counted(len(summary.edits), "edit"), amounts]))
    if setting.applied:
        lead = f"**Fixed** {setting.applied}: {outcome}."
    else:
        lead = f"**`skillzip-lint --fix` would make** {outcome}."
    return [
        lead,
        *_folded("The patch", patches),
        *_folded(
            "Each edit, and where removed text still stands", ["\n".join(edits)] if edits else []
        ),
    ]


def _patch_lines(patch: str) -> list[str]:
    lines = patch.replace("\r\n", "\n").removesuffix("\n").split("\n")
    return [line.rstrip("\t") for line in lines if not line.startswith("diff --git ")]


def _edit(edit: Edited, setting: Setting) -> str:
    line = f"- {code(edit.rule)} at {_link(edit.place, setting)}: {prose(edit.message)}"
    if not edit.witness:
        return line
    where = code(f"{edit.witness.path}:{edit.witness.number}".removesuffix(":0"))
    return f"{line}; {prose(edit.kind)} witness at {where}"


def _folded(title: str, blocks: list[str]) -> list[str]:
    return [f"<details><summary>{title}</summary>", *blocks, "</details>"] if blocks else []
