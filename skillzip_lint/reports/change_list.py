"""The list of changes on a terminal, and the words for it that every format shares."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from skillzip_lint.basics.terminal import Style, counted, printable, shortened
from skillzip_lint.bundle.text_changes import KINDS, Detail, Quote, TextChange
from skillzip_lint.markdown.differences import code_differences

MAX_CHANGES = 20
"""In a check, whose findings must stay in sight."""
MAX_QUOTE_LINES = 4
MAX_QUOTE = 300


class Move(NamedTuple):
    source: str
    target: str
    loaded_later: bool


def title(change: TextChange) -> str:
    """Such as "dropped prohibition"."""
    return f"{change.kind} {'text' if change.topic == 'other' else change.topic}"


def tally(changes: Sequence[TextChange]) -> str:
    counts = Counter(change.kind for change in changes)
    return ", ".join(f"{counts[kind]:,} {kind}" for kind in KINDS if counts[kind])


def what_differs(change: TextChange, length: int = 50) -> str:
    """With the author's words in backticks."""
    details = [_detail(each, length) for each in change.differences]
    return "; ".join([*details, "it is now loaded later"] if change.loaded_later else details)


def _detail(detail: Detail, length: int) -> str:
    texts = [each.replace("`", "") for each in (detail.old, detail.new)]
    if max(map(len, texts)) > length and (differing := code_differences(*texts)):
        texts = [differing[0].old, differing[0].new]  # or both might be cut before they differ
    old, new = (shortened(each, length) for each in texts)
    if old and new:
        return f"{detail.kind} `{old}` is now `{new}`"
    return f"{detail.kind} `{old}` is gone" if old else f"{detail.kind} `{new}` is new"


def excerpts(change: TextChange, length: int) -> list[str]:
    """The old text and the new. Of a long pair, the part in which they first differ."""
    old, new = (each.text if each else "" for each in (change.old, change.new))
    shared = sum(takewhile(bool, map(str.__eq__, old, new)))
    skip = shared - length // 3 if shared > length * 2 // 3 else 0
    texts = ("…" + text[skip:] if skip else text for text in (old, new))
    return [text[:length] + "…" if len(text) > length else text for text in texts]


def _diff_lines(change: TextChange) -> Iterator[str]:
    for sign, text in zip("-+", excerpts(change, MAX_QUOTE), strict=True):
        lines = [line for line in text.splitlines() if line.strip()]
        if len(lines) > MAX_QUOTE_LINES:
            lines[MAX_QUOTE_LINES:] = ["…"]
        yield from (f"{sign} {line}" for line in lines)


def moves(changes: Sequence[TextChange]) -> Iterator[str]:
    """One sentence for each pair of files, with their paths in backticks."""
    counts = Counter(
        Move(each.old.path, each.new.path if each.new else "", each.loaded_later)
        for each in changes
        if each.kind == "moved" and each.old
    )
    for (source, target, loaded_later), number in counts.items():
        where = f"from `{source}` to `{target}`"
        if not target:
            where = f"out of `{source}`, with a witness in the lock"
        elif target == source:
            where = f"within `{source}`"
        later = ", which is loaded later" if loaded_later else ""
        yield f"{counted(number, 'passage')} {where}{later}"


def changes_text(
    changes: Sequence[TextChange], style: Style, limit: int | None = None
) -> Iterator[str]:
    """What needs a look is quoted, up to `limit` entries. The rest is counted."""
    listed = [change for change in changes if change.needs_review]
    for change in listed[:limit]:
        where = _place(change.old)
        if change.old and change.new and change.new.path != change.old.path:
            where += f", now {_place(change.new)}"
        differs = f": {what_differs(change)}" if what_differs(change) else ""
        yield f"{style(title(change), 'warning')} {printable(f'at {where}{differs}')}"
        yield from (f"  {printable(line)}" for line in _diff_lines(change))
    if limit is not None and len(listed) > limit:
        yield f"... and {len(listed) - limit:,} more, which `skillzip-lint audit --base REF` lists"
    yield from (f"{style('moved', 'info')} {printable(line)}" for line in moves(changes))
    if changes:
        yield f"Passages: {tally(changes)}."


def _place(quote: Quote | None) -> str:
    return f"{quote.path}:{quote.line}" if quote else ""
