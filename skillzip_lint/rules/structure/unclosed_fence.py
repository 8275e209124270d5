from collections.abc import Iterator

from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, place_in
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.fences import SECTION, Mispairing, mispairing
from skillzip_lint.rules.grading import graded
from skillzip_lint.rules.rule import rule

_FENCE_LINE = regex(rb"\n[ \t]*+(?:```|~~~)")
_FOOTER = regex(rb"(?:\s*+---++)++(?:\s*+[^#\s][^\n]*+){1,2}+\s*+")
_LINE_OF_TEXT = regex(rb"\n[ \t]*+(?!</)[^\n\w\x80-\xff]*+[\w\x80-\xff]")


@rule("unclosed-fence", "structure", "warning", also_in="spec")
def check(bundle: Bundle) -> Iterator[Finding]:
    """A code fence is never closed, or is closed by a line that was meant for another.

    What follows reads as sample code rather than as instructions, to the end of the file or until
    another mistake pairs the fences correctly again. The finding is at the fence where the trouble
    starts. Either its closing line is missing, or it holds a fence of the same length, whose
    closing line ends the outer one too. Give such an outer fence four backticks.

    The finding is only information if the swallowed text does look like sample code, or is nothing
    but closing tags, rules and a footer. It is also only information in a page that was copied from
    a site (see `broken-anchor`) or that nothing leads to, and for a fence right under an HTML tag.
    In that last case Markdown pairs the fences wrongly, but an agent doesn't.

    `--fix` leaves such a file alone, because it can't tell prose from code there. `--split` leaves
    the mispaired stretch where it is.

    The family `spec` includes this rule too.
    """
    for document in bundle.derive(Graph).documents:
        found = document.derive(mispairing)
        finding = found and _finding(document, found)
        if finding:
            yield graded(bundle, document, finding)


def _finding(document: Document, found: Mispairing) -> Finding | None:
    first, last = found.block, document.unclosed_fence
    if last and not document.data[document.line_end(last.start) :].strip():
        last = None  # a stray line at the very end swallows nothing
    if not last and (first.kind == "html" or first is document.unclosed_fence):
        return None
    place = place_in(document, first.start, document.line_end(first.start))
    related = []
    if found.inner is not None:
        end = document.line_end(found.inner)
        related.append(place_in(document, found.inner, end, "this fence is inside it"))
    if last and last is not first:
        end = document.line_end(last.start)
        related.append(place_in(document, last.start, end, "so this one is never closed"))
    lines = document.line_of(found.end - 1) - place.line
    if first is last:
        swallowed = "line" if lines == 1 else f"{lines} lines"
        message = f"this fence is never closed, and swallows the last {swallowed}"
    else:
        message = f"this fence is mispaired, so text and code are mixed up for {lines} lines"
    is_nested = found.inner is not None and first.language in ("markdown", "md")
    hint = "give the outer fence four backticks" if is_nested else "close it"
    if first.kind == "html":
        hint = f"put a blank line under the tag on line {place.line}"
    matters = first.kind != "html" and _matters(document, found, last)
    return Finding(place, message, hint, tuple(related), severity="warning" if matters else "info")


def _matters(document: Document, found: Mispairing, last: Block | None) -> bool:
    """Whether instructions read as code."""
    if last:
        has_text = _LINE_OF_TEXT.search(document.data, last.start)
        hides = last is not found.block or _hides_prose(document, last)
        if has_text and hides and not _is_a_footer(document, last):
            return True
    blocks = (b for b in document.body.children if found.block.start <= b.start < found.end)
    return any(
        block is not document.unclosed_fence
        and block.language not in (None, "markdown", "md")
        and SECTION.search(document.data, block.start, block.end)
        for block in blocks
    )


def _is_a_footer(document: Document, fence: Block) -> bool:
    """A rule and a line or two, such as a date and a version."""
    return bool(_FOOTER.fullmatch(document.data, document.line_end(fence.start)))


def _hides_prose(document: Document, fence: Block) -> bool:
    """Otherwise the file merely ends in a sample that lacks its last line."""
    if fence.language in ("markdown", "md"):
        return False
    if SECTION.search(document.data, fence.start):
        return True
    return not (fence.language or _is_introduced(document, fence))


def _is_introduced(document: Document, fence: Block) -> bool:
    """So it opens a sample, and is no stray line after one."""
    before = fence.sibling(-1)
    if not before or _FENCE_LINE.search(document.data, fence.start):
        return False
    return before.kind == "heading" or document.source(before).rstrip("*\r\n ").endswith(
        (":", "：")
    )
