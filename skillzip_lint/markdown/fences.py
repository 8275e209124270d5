"""Where Markdown pairs code fences differently from how their author meant them."""

from bisect import bisect_right
from typing import NamedTuple

from skillzip_lint.basics.patterns import regex
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document

SECTION = regex(rb"\n\r?\n#{2,6} ")

_HOLDS_FENCES = (b"markdown", b"md", b"")
_FENCE_LINE = regex(rb"(?m)^[ \t]*+(`{3,}+|~{3,}+)([^`\n]*+)(?!`)")
_OPENING_FENCE = regex(rb"\n {0,3}(`{3,}+|~{3,}+)[ \t]*[A-Za-z]")


class Mispairing(NamedTuple):
    """A stretch in which what parses as text may be code, and the other way round."""

    block: Block
    """The first block that doesn't end where its author meant it to."""
    end: int
    """After this, the fences pair as they were meant to again."""
    inner: int | None
    """The opening fence inside the first block, if there is one."""
    samples: list[int]
    """From the first block on, where samples were meant to start and end, in turn."""
    last_line: int
    """Where the last fence line of the file starts."""


def mispairing(document: Document) -> Mispairing | None:
    if b"```" not in document.data and b"~~~" not in document.data:
        return None
    verbatim = [block for block in document.body.children if block.kind in ("code", "html")]
    fenced = [block for block in verbatim if block.kind == "html" or block.language is not None]
    wrong = [block for block in fenced if _is_mispaired(document, block)]
    if not wrong:
        return None
    first = next(b for b in fenced if b is wrong[0] or _holds_prose(document, b))
    is_open = wrong[-1] is document.unclosed_fence or wrong[-1].kind == "html"
    end = len(document.data) if is_open else wrong[-1].end
    lines = _FENCE_LINE.finditer(document.data, document.line_start(first.start))
    last_line = max((line.start() for line in lines), default=first.start)
    inner = _opening_inside(document, first)
    return Mispairing(first, end, inner, _as_meant(document, first.start), last_line)


def _is_mispaired(document: Document, block: Block) -> bool:
    if block.kind == "html":  # a fence right under a tag is HTML, so its closing line opens one
        return len(_FENCE_LINE.findall(document.data, block.start, block.end)) % 2 == 1
    return block is document.unclosed_fence or _opening_inside(document, block) is not None


def _opening_inside(document: Document, block: Block) -> int | None:
    """A fence with a language can only open a block, so it has no place in one of its length."""
    for inner in _OPENING_FENCE.finditer(document.data, block.start, block.end):
        marks = _FENCE_LINE.search(document.data, document.line_start(block.start), block.end)
        if marks and inner[1] == marks[1]:
            return inner.start(1)
    return None


def _holds_prose(document: Document, block: Block) -> bool:
    """A section, or a blank first line, as after a fence that was meant to close a block."""
    if block.language is None or block.language in ("markdown", "md"):
        return False
    second = document.line_end(block.start)
    starts_blank = not document.data[second : document.line_end(second)].strip()
    has_section = SECTION.search(document.data, block.start, block.end)
    return bool(has_section or (starts_blank and not block.language))


def _as_meant(document: Document, start: int) -> list[int]:
    """Pairs the fence lines as a reader would: blind to HTML, and with samples that hold others."""
    bounds: list[int] = []
    opened: list[tuple[bytes, bytes]] = []
    for line in _FENCE_LINE.finditer(document.data, document.line_start(start)):
        marks, language = line[1], line[2].strip().lower()
        if not opened:
            bounds.append(line.start())
            opened.append((marks, language))
        elif not marks.startswith(opened[-1][0]):
            continue
        elif not language:
            opened.pop()
            if not opened:
                bounds.append(line.end())
        elif opened[-1][1] in _HOLDS_FENCES:
            opened.append((marks, language))
    return bounds[: len(bounds) // 2 * 2]


def is_shown(document: Document, offset: int) -> bool:
    """Whether this is sample text, though it parses as the document's own."""
    found = document.derive(mispairing)
    return found is not None and bisect_right(found.samples, offset) % 2 == 1


def may_be_shown(document: Document, offset: int) -> bool:
    """A sample above was cut short by a fence in it, and a fence below may be its true end."""
    found = document.derive(mispairing)
    return found is not None and found.inner is not None and found.inner < offset < found.last_line


def is_mixed_up(document: Document, offset: int) -> bool:
    """Whether what parses as text here can't be trusted to be text."""
    found = document.derive(mispairing)
    if found and found.block.start <= offset < found.end:
        return True
    return is_shown(document, offset)
