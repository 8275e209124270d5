"""Where the author meant a code fence to end, when Markdown has it end elsewhere."""

from bisect import bisect_right

from skillzip_lint.basics.patterns import regex
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.fences import first_spill, is_leaked, nested_fence

_FENCE_LINE = regex(rb"\n[ \t]*+(`{3,}+)([^`\n]*+)(?!`)")
_OF_DOCUMENTS = (b"markdown", b"md", b"")


def is_shown(document: Document, offset: int) -> bool:
    """Whether this is sample text, though it parses as the document's own."""
    swallowed = document.derive(swallowed_fence)
    if swallowed is None or offset < swallowed:
        return is_leaked(document, offset)
    return bisect_right(document.derive(_fences_by_line), offset) % 2 == 1


def may_be_shown(document: Document, offset: int) -> bool:
    """A sample above was cut short by a fence in it, and a fence below may be its true end."""
    cuts = (document.derive(nested_fence), document.derive(first_spill))
    return any(cut is not None and cut < offset for cut in cuts) and bool(
        _FENCE_LINE.search(document.data, offset)
    )


def swallowed_fence(document: Document) -> int | None:
    """A fence right under a tag such as `<example>` is HTML, so its closing line opens one."""
    for block in document.body.children:
        if block.kind == "html":
            fences = _FENCE_LINE.findall(document.data, block.start, block.end)
            if len(fences) % 2:
                return block.start
    return None


def _fences_by_line(document: Document) -> list[int]:
    """Starts and ends in turn, as a reader who takes no notice of HTML would pair the lines."""
    bounds: list[int] = []
    opened: list[tuple[bytes, bytes]] = []
    for line in _FENCE_LINE.finditer(document.data, max(document.body_start - 1, 0)):
        marks, language = line[1], line[2].strip().lower()
        if not opened:
            bounds.append(line.start())
            opened.append((marks, language))
        elif len(marks) < len(opened[-1][0]):
            continue
        elif not language:
            opened.pop()
            if not opened:
                bounds.append(line.end())
        elif opened[-1][1] in _OF_DOCUMENTS:
            opened.append((marks, language))
    return bounds[: len(bounds) // 2 * 2]
