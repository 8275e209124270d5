from collections.abc import Iterator

from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, place_in
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.fences import is_mixed_up
from skillzip_lint.rules.grading import graded
from skillzip_lint.rules.rule import rule

_ROWS = regex(rb"\n\|[^\n]*+(?:(?:\n<!--[^\n]*+)*+\n\|[^\n]*+)*+")
_CELL_END = regex(rb"(?<!\\)\|")
_DASHES = regex(rb"\|[ \t:|]*+-[ \t:|-]*+\r?")


@rule("broken-table", "structure", "warning")
def check(bundle: Bundle) -> Iterator[Finding]:
    """Table rows are cut off from their table, or don't fit its header.

    A row means little without its header. The rule finds:

    - rows that a blank line, a note or a list has separated from the table above them;
    - rows that belong to no table, because the header or the row of dashes is missing;
    - a header with more or fewer cells than its row of dashes, which makes the table plain text;
    - a row that starts with `||`, so that each cell stands under the next column's header.

    It looks at rows that start with `|` at the margin. A single row that only shows a format is
    left alone. So are a `|` inside a cell and a line with an HTML comment between two rows, which
    trouble a browser but not an agent.

    There is no fix: loose rows may as well be a second table that lacks its header.
    """
    for document in bundle.derive(Graph).documents:
        tables: list[Block] = []
        for run in _ROWS.finditer(document.data, document.body_start):
            start = run.start() + 1
            block, finding = document.block_at(start), None
            if block.kind == "table":
                finding = _shifted_row(document, block, start, run[0])
                tables.append(block)
            elif block.kind in ("paragraph", "item"):
                finding = _loose_rows(document, start, run[0][1:].split(b"\n"), tables)
            if finding and not is_mixed_up(document, start):
                yield graded(bundle, document, finding)


def _cells(row: bytes) -> int:
    return len(_CELL_END.findall(row.strip().removeprefix(b"|").removesuffix(b"|"))) + 1


def _width(document: Document, table: Block) -> int:
    return _cells(document.data[table.start : document.line_end(table.start)])


def _shifted_row(document: Document, table: Block, start: int, rows: bytes) -> Finding | None:
    """A row that starts with two pipes has each cell under the next column's header."""
    at = rows.find(b"\n||")
    if at < 0:
        return None
    if _cells(rows[at + 1 :].partition(b"\n")[0]) <= _width(document, table):
        return None
    message = "this row starts with an extra `|`, so its cells stand under the wrong headers"
    return Finding(place_in(document, start + at, start + at + 2), message, "start it with one `|`")


def _loose_rows(
    document: Document, start: int, rows: list[bytes], tables: list[Block]
) -> Finding | None:
    width, end = _cells(rows[0]), start + len(b"\n".join(rows))
    is_wrapped = (
        document.data.startswith(b"\n:", end)  # a dialect that continues cells on such lines
        or document.data.startswith((b"+-", b"+="), document.line_start(start - 1))  # a grid
        or not rows[0].rstrip().endswith(b"|")
        or _DASHES.fullmatch(rows[0])
    )
    if width < 2 or is_wrapped or b"\\n|" in rows[0] or document.code_span_at(start):
        return None
    place = place_in(document, start, start + len(rows[0]))
    if len(rows) > 1 and _DASHES.fullmatch(rows[1]):
        if width == _cells(rows[1]):
            return None
        message = f"this header has {width} cells, and the dashes below it have {_cells(rows[1])}"
        return Finding(place, message, "give both the same number, or it is not a table")
    table = tables[-1] if tables and _width(document, tables[-1]) == width else None
    if table and document.heading_above(table.start) is document.heading_above(start):
        related = (place_in(document, table.start, table.end, "the table"),)
        message = "this row is cut off from its table"
        return Finding(place, message, "move it up to the table", related)
    if len(rows) == 1:
        return None
    hint = "move them to their table, or give them a header and a row of dashes"
    return Finding(place, "these rows belong to no table", hint)
