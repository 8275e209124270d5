"""Table padding and hard wraps whose removal leaves the parse tree as it is."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.findings import Splice, spliced
from skillzip_lint.edits.remove.witnesses import is_suppressed
from skillzip_lint.markdown.blocks import PARSER, Block
from skillzip_lint.markdown.document import Document

MIN_WRAP_COLUMN = 70
"""A line break that a longer line would not have needed was put there on purpose."""

_PIPE = regex(rb"(?<!\\)\|")
_DELIMITER_ROW = regex(rb"[\s|:-]+")
_DASHES = regex(rb"-{4,}")
_ENDS_A_THOUGHT = regex(r"[.!?:;]\W*\Z")
_RUNS_ON = regex(r"""[\w`("'\[]""")


def layout_splices(document: Document) -> list[Splice]:
    found: list[Splice] = []
    for block in document.body.children:
        if block.kind in ("table", "paragraph", "list") and not is_suppressed(
            document, block.start, block.end
        ):
            splices = (
                [*_padding(document, block)]
                if block.kind == "table"
                else [*_wraps(document, block)]
            )
            if splices and _keeps_the_tree(document, block, splices):
                found += splices
    return found


def _padding(document: Document, table: Block) -> Iterator[Splice]:
    at = table.start
    for line in document.data[table.start : table.end].splitlines(keepends=True):
        row = line.strip()
        cells = [cell.strip() for cell in _PIPE.split(row)]
        if _DELIMITER_ROW.fullmatch(row):
            tight = _DASHES.sub(b"---", b"|".join(cells))
        else:
            tight = b"|".join(b" %s " % cell if cell else b" " for cell in cells).strip()
        if len(tight) < len(row):
            start = at + line.index(row)
            yield Splice(document.path, start, start + len(row), tight)
        at += len(line)


def _wraps(document: Document, block: Block) -> Iterator[Splice]:
    start = document.line_start(block.start)
    events: Iterator[tuple[Any, Any]] = PARSER.events_with_range(document.text(start, block.end))
    for event, span in events:
        if event != "SoftBreak":
            continue
        at = start + span["start"]
        line_end = document.line_end(at)
        above = document.text(document.line_start(at), line_end).rstrip()
        below = document.data[line_end : document.line_end(line_end)]
        if _is_wrap(above, below.decode().strip()):
            first = document.line_start(at) + len(above.encode())
            yield Splice(document.path, first, line_end + len(below) - len(below.lstrip()), b" ")


def _is_wrap(above: str, below: str) -> bool:
    # Chinese and Japanese have no space to put in a break's place.
    return (
        bool(_RUNS_ON.match(below))
        and above[-1] < "\u2e80"
        and below[0] < "\u2e80"
        and len(above) + 1 + len(below.split()[0]) > MIN_WRAP_COLUMN
        and (below[0].islower() or not _ENDS_A_THOUGHT.search(above))
    )


def _keeps_the_tree(document: Document, block: Block, splices: list[Splice]) -> bool:
    start = document.line_start(block.start)
    tight = spliced(document.data, start, block.end, splices)
    return _tree(tight.decode()) == _tree(document.text(start, block.end))


def _tree(markdown: str) -> list[Any]:
    """The events, with a soft break as the space that it stands for."""
    events: Iterator[Any] = PARSER.events(markdown)
    flat = (_text_or_event(e) for e in events)
    return [
        "".join(map(str, run)) if is_text else list(run)
        for is_text, run in groupby(flat, key=lambda each: isinstance(each, str))
    ]


def _text_or_event(event: Any) -> str | list[Any]:
    if isinstance(event, str):
        return " " if event == "SoftBreak" else [event]
    return str(event["Text"]) if "Text" in event else [event]
