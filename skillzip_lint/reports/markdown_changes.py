"""The list of changes in the pull-request report: old beside new, with the lesser part folded."""

from skillzip_lint.bundle.text_changes import TextChange
from skillzip_lint.reports.change_list import excerpts, title, what_differs
from skillzip_lint.reports.markdown_escaping import cell, prose
from skillzip_lint.reports.markdown_parts import IN_SIGHT, Room, Setting, folded, link
from skillzip_lint.reports.summary import Line, Summary

QUOTE_LENGTH = 160
_HEADER = "| Change | Before | After |\n|---|---|---|"


def changes_parts(summary: Summary, setting: Setting, room: Room) -> list[str]:
    def table(changes: list[TextChange], total: int, what: str, share: float) -> list[str]:
        rows = room.take((_row(change, setting) for change in changes), total, what, share)
        return ["\n".join([_HEADER, *rows])] if rows else []

    urgent = [change for change in summary.changes if change.needs_review]
    reworded = [change for change in summary.changes if not change.needs_review]
    first, others = urgent[:IN_SIGHT], summary.to_review - len(urgent[:IN_SIGHT])
    parts = table(first, len(first), "leading changes", 0.3)
    parts += folded(
        f"{others:,} more to look at", table(urgent[IN_SIGHT:], others, "more changes", 0.6)
    )
    sentences = (f"- Moved {prose(move)}" for move in summary.moves)
    moves = room.take(sentences, len(summary.moves), "moves", 0.1)
    rest = ["\n".join(moves)] if moves else []
    rest += table(reworded, len(reworded), "rewordings", 0.3)
    counts = ((kind, summary.tally.get(kind)) for kind in ("moved", "reworded"))
    names = " and ".join(f"{number:,} {kind}" for kind, number in counts if number)
    return parts + folded(f"Passages that are still there: {names}", rest)


def _row(change: TextChange, setting: Setting) -> str:
    about = [f"**{title(change).capitalize()}**"]
    if change.new:
        about.append(link(Line(change.new.path, change.new.line), setting))
    elif change.old:  # its line is one of the base, which the address doesn't lead to
        about.append(cell(f"{change.old.path}:{change.old.line}"))
    old, new = (" ".join(text.split()) for text in excerpts(change, QUOTE_LENGTH))
    after = cell(new) if change.new else "*gone*"
    if differs := what_differs(change, 30).replace("|", "¦"):
        after += f"<br>Differs: {prose(differs)}"
    return f"| {'<br>'.join(about)} | {cell(old)} | {after} |"
