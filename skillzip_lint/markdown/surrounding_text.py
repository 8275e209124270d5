"""The words around a place in a document."""

from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import own_text, plain_text
from skillzip_lint.markdown.sentences import SENTENCE_END
from skillzip_lint.markdown.units import guard_of

_REACH = 400


def sentence_around(document: Document, start: int, end: int) -> tuple[str, str]:
    """The rest of the sentence before and after a span. In a table or code, of the line."""
    block = document.block_at(start)
    if block.kind in ("table", "code", "body", "html"):
        low, high = document.line_start(start), document.line_end(start)
    else:
        low, high = block.start, max(block.head_end, end)
    before = document.text(max(low, start - _REACH), start)
    after = document.text(end, min(high, end + _REACH))
    if block.kind not in ("table", "code"):
        before, after = SENTENCE_END.split(before)[-1], SENTENCE_END.split(after)[0]
    return before, after


def guard_at(document: Document, offset: int) -> str:
    """The "when ..." of a reference: from its table row, its sentence or its heading."""
    before, after = sentence_around(document, offset, offset)
    if document.block_at(offset).kind == "table":
        cells = [*before.split("|")[:-1], *after.split("|")[1:]]
        return next(filter(None, (plain_text(cell).strip() for cell in cells)), "")
    heading = document.heading_above(offset)
    case = own_text(document, heading).strip() if heading else ""
    is_case = guard_of(case + ",") == case
    return guard_of(plain_text(before + after).strip()) or (case if is_case else "")
