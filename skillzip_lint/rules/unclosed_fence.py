from collections.abc import Iterator

from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.graph import Graph
from skillzip_lint.config.settings import Severity
from skillzip_lint.documents.blocks import Block
from skillzip_lint.documents.document import Document
from skillzip_lint.documents.fences import nested_fence
from skillzip_lint.findings import Finding, Place, place_in
from skillzip_lint.patterns import regex
from skillzip_lint.rules.copied_pages import CopiedPages
from skillzip_lint.rules.rule import rule
from skillzip_lint.rules.shown_text import swallowed_fence

_SECTION = regex(rb"\n\r?\n#{2,6} ")
_FENCE_LINE = regex(rb"\n[ \t]*+(?:```|~~~)")
_FOOTER = regex(rb"(?:\s*+---++)++(?:\s*+[^#\s][^\n]*+){1,2}+\s*+")
_LINE_OF_TEXT = regex(rb"\n[ \t]*+(?!</)[^\n\w\x80-\xff]*+[\w\x80-\xff]")


@rule("unclosed-fence", "spec", "warning")
def check(bundle: Bundle) -> Iterator[Finding]:
    """A code fence is never closed, so it swallows the rest of the file.

    What follows reads as sample code rather than as instructions. The usual cause is a fence
    inside a fence of the same length: the inner one's closing line ends the outer one. Give
    the outer fence four backticks. If all that follows does look like sample code, or is nothing
    but closing tags, rules and a footer, the finding is only information. So it is in a page that
    was copied from a site (see `broken-anchor`) or that nothing leads to, and where a fence stands
    right under an HTML tag: Markdown then pairs the fences wrongly, but an agent doesn't.

    `--fix` leaves such a file alone, because it can't tell prose from code there.
    """
    for document in bundle.derive(Graph).documents:
        fence = document.unclosed_fence
        if fence and document.data[document.line_end(fence.start) :].strip():
            place = place_in(document, fence.start, document.line_end(fence.start))
            lines = document.line_of(len(document.data) - 1) - place.line
            nested = _nested_fence(document)
            hint = "give the outer fence four backticks" if nested else "close it"
            under_a_tag = document.derive(swallowed_fence)
            if under_a_tag is not None:
                hint = f"put a blank line under the tag on line {document.line_of(under_a_tag)}"
            message = f"this fence is never closed, and swallows the last {lines} lines"
            message = message.replace("last 1 lines", "last line")
            has_text = _LINE_OF_TEXT.search(document.data, fence.start)
            matters = has_text and (nested or _hides_prose(document, fence))
            is_ours = (
                matters
                and under_a_tag is None
                and document.path in bundle.derive(Graph).routed
                and not _is_a_footer(document, fence)
                and not bundle.derive(CopiedPages).is_copied(document)
            )
            severity: Severity = "warning" if is_ours else "info"
            yield Finding(place, message, hint, nested, severity=severity)


def _is_a_footer(document: Document, fence: Block) -> bool:
    """A rule and a line or two, such as a date and a version."""
    return bool(_FOOTER.fullmatch(document.data, document.line_end(fence.start)))


def _hides_prose(document: Document, fence: Block) -> bool:
    """Otherwise the file merely ends in a sample that lacks its last line."""
    if fence.language in ("markdown", "md"):
        return False
    if _SECTION.search(document.data, fence.start):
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


def _nested_fence(document: Document) -> tuple[Place, ...]:
    inner = document.derive(nested_fence)
    if not inner:
        return ()
    end = document.line_end(inner)
    return (place_in(document, inner, end, "this fence is inside another"),)
