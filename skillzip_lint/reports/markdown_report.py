"""The pull-request report: the verdict, tokens, what the text lost, findings and the fix."""

from skillzip_lint.basics.terminal import counted
from skillzip_lint.reports.markdown_changes import changes_parts
from skillzip_lint.reports.markdown_escaping import cell, code, diff_block, prose
from skillzip_lint.reports.markdown_parts import IN_SIGHT, Room, Setting, folded, link
from skillzip_lint.reports.summary import CostRow, Edited, Layers, Listed, Summary
from skillzip_lint.reports.text_report import split_text, stakes

MAX_RELATED = 3
MAX_SKILLS = 3
"""So many skills get their tokens in words. The folded table has them all."""
_SIGNS = {"error": "❌", "warning": "⚠️", "info": "ℹ️"}


def as_markdown(summary: Summary, setting: Setting) -> str:
    room = Room(setting.limit)
    notes = room.take(
        (f"> Note: {prose(n)}" for n in summary.notes), len(summary.notes), "notes", 0.1
    )
    tokens = _tokens(summary, room)
    findings = _findings(summary, setting, room)
    costs = _costs(summary, room)
    changes = changes_parts(summary, setting, room)
    fix = _fix(summary, setting, room)
    if summary.splits:
        fix.append(f"**`skillzip-lint --fix --split` would take** {split_text(summary.splits)}.")
    cut = f"> **Cut to fit:** {', '.join(room.cut)}. For the rest, {setting.rest}."
    parts = [f"### {verdict(summary)}", *notes, *tokens, *changes, *findings, *fix, *costs]
    if room.cut:
        parts.append(cut)
    return "\n\n".join(parts) + "\n"


def verdict(summary: Summary) -> str:
    if summary.is_change and summary.is_empty:
        return "✅ skillzip-lint: this change touches no skill"
    new = "new " if summary.has_base else ""
    counts = [counted(n, new + kind) for kind in ("error", "warning") if (n := summary.count(kind))]
    is_risky = any(each.needs_review and each.topic != "other" for each in summary.changes)
    sign = "❌" if summary.failed else "⚠️" if counts or is_risky else "✅"
    found = " and ".join(counts) or f"no {new}errors or warnings"
    where = counted(summary.checked, "bundle")
    return f"{sign} skillzip-lint: {_losses(summary)}{found} in {where}"


def _losses(summary: Summary) -> str:
    dropped, changed = summary.tally.get("dropped", 0), summary.tally.get("changed", 0)
    if dropped and changed:
        return f"{counted(dropped, 'passage')} dropped and {changed:,} changed; "
    if dropped or changed:
        return f"{counted(dropped or changed, 'passage')} {'dropped' if dropped else 'changed'}; "
    return ""


def _tokens(summary: Summary, room: Room) -> list[str]:
    """What each use of a skill costs, which is the size of its SKILL.md."""
    rows = summary.costs if summary.is_change else []
    moved = sorted(filter(_growth, rows), key=lambda row: -abs(_growth(row)))
    parts = []
    if shown := moved[:MAX_SKILLS] or (rows if len(rows) == 1 else []):
        sentences = [_tokens_of(row) for row in shown]
        if others := moved[MAX_SKILLS:]:
            change = _signed(sum(map(_growth, others)))
            sentences.append(f"{counted(len(others), 'more skill')}, {change} in all")
        parts.append(f"**Tokens on each use:** {'; '.join(sentences)}.")
    if names := room.take(
        map(code, summary.removed), len(summary.removed), "removed bundles", 0.05
    ):
        parts.append(f"Removed: {', '.join(names)}.")
    return parts


def _growth(row: CostRow) -> int:
    return row.head[1] - (row.base[1] if row.base else 0)


def _tokens_of(row: CostRow) -> str:
    name, tokens = code(row.path.rpartition("/")[2]), f"{row.head[1]:,}"
    if not row.base:
        return f"{name} is new, at {tokens}"
    if not _growth(row):
        return f"{name} stays at {tokens}"
    return f"{name} goes from {row.base[1]:,} to {tokens} ({_signed(_growth(row))})"


def _signed(number: int) -> str:
    return f"{number:+,}".replace("-", "−")


def _costs(summary: Summary, room: Room) -> list[str]:
    rows = room.take(map(_cost_rows, summary.costs), len(summary.costs), "bundles' costs", 0.3)
    header = (
        "| Bundle | Tokens | Catalog | Activation | Mean path | Worst path | Deployment |\n"
        "|---|---|--:|--:|--:|--:|--:|"
    )
    legend = (
        f"<sub>Counted with {summary.tokenizer}. In brackets, the change from the row above.</sub>"
    )
    return folded("All costs in tokens", ["\n".join([header, *rows]), legend] if rows else [])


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
    change = _signed(tokens - previous)
    return f"{tokens:,} (**{change}**)" if tokens > previous else f"{tokens:,} ({change})"


def _findings(summary: Summary, setting: Setting, room: Room) -> list[str]:
    ranked = sorted(summary.findings, key=lambda finding: list(_SIGNS).index(finding.severity))
    pieces = (_finding(finding, setting) for finding in ranked)
    items = room.take(
        pieces, len(ranked), "findings", 0.5 if summary.edits or summary.changes else 0.9
    )
    title = "**New findings**" if summary.has_base else "**Findings**"
    others = [
        f"{counted(number, 'finding')} {where}"
        for number, where in [
            (summary.existing, "that the base has too"),
            (summary.baselined, "in the baseline"),
        ]
        if number
    ]
    listed = [title, "\n".join(items[:IN_SIGHT])] if items else []
    if more := items[IN_SIGHT:]:
        listed += folded(counted(len(more), "more finding"), ["\n".join(more)])
    return listed + ([f"Not listed: {' and '.join(others)}."] if others else [])


def _finding(finding: Listed, setting: Setting) -> str:
    first = f"- {_SIGNS[finding.severity]} {code(finding.rule)} at {link(finding.place, setting)}"
    first += f": {prose(finding.message)}"
    if finding.fixable:
        first += " · **fixable**"
    related = ", ".join(link(line, setting) for line in finding.related[:MAX_RELATED])
    if more := len(finding.related[MAX_RELATED:]):
        related += f" and {more:,} more"
    details = [f"Help: {prose(finding.hint)}"] if finding.hint else []
    if related:
        details.append(f"See {related}")
    return first + (f"<br>{' · '.join(details)}" if details else "")


def _fix(summary: Summary, setting: Setting, room: Room) -> list[str]:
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
        *folded("The patch", patches),
        *folded(
            "Each edit, and where removed text still stands", ["\n".join(edits)] if edits else []
        ),
    ]


def _patch_lines(patch: str) -> list[str]:
    lines = patch.replace("\r\n", "\n").removesuffix("\n").split("\n")
    return [line.rstrip("\t") for line in lines if not line.startswith("diff --git ")]


def _edit(edit: Edited, setting: Setting) -> str:
    line = f"- {code(edit.rule)} at {link(edit.place, setting)}: {prose(edit.message)}"
    if not edit.witness:
        return line
    where = code(f"{edit.witness.path}:{edit.witness.number}".removesuffix(":0"))
    return f"{line}; {prose(edit.kind)} witness at {where}"
