from collections.abc import Iterator

from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, place_in
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.fences import is_mixed_up
from skillzip_lint.rules.grading import graded
from skillzip_lint.rules.rule import rule

NEAR_BYTES = 2000

_BEFORE_A_BLOCK = regex(
    rb"\\n(?<!\\r\\n)(?:(?:\\n)?+ {0,8}+(?:#{1,6}+ |\|[ :-]|```|\*\*[^\s*])|"
    rb"(?<! \\n)(?:\\n)?+ {0,8}+(?:[-*>]|\d{1,3}+\.) )"
)
"""`Use \\n - not a tab` has a space before the escape, and is no list."""


@rule("escaped-newline", "structure", "warning")
def check(bundle: Bundle) -> Iterator[Finding]:
    r"""Markdown was written with a literal `\n` in place of a line break.

    An edit that escapes its text once too often puts headings, items or table rows on one line:
    `Count them.\n\n## Ordering\n- Order by noon.` The rule reports a `\n` that is followed by the
    start of such a block, once for each line. It leaves out code, HTML and quoted strings.

    There is no fix, because the same edit may have escaped quotes and backslashes too, and some
    `\n` on the line may be meant.
    """
    for document in bundle.derive(Graph).documents:
        at = document.body_start if b"\\" in document.data else len(document.data)
        while found := _BEFORE_A_BLOCK.search(document.data, at):
            at = found.end()
            if not _is_meant(document, found.start()):
                at = document.line_end(found.start())
                place = place_in(document, found.start(), found.start() + 2)
                message = r"a line break is written as `\n`, so what follows it stays on this line"
                yield graded(bundle, document, Finding(place, message, "write real line breaks"))


def _is_meant(document: Document, at: int) -> bool:
    block = document.block_at(at)
    if block.kind in ("code", "html") or document.code_span_at(at) or is_mixed_up(document, at):
        return True
    before = document.data[max(document.line_start(at), at - NEAR_BYTES) : at]
    is_in_a_cell = block.kind == "table" and not before.rstrip(b"\\ ").endswith(b"|")
    return is_in_a_cell or before.count(b'"') % 2 == 1
