"""A fence inside a fence of the same length, whose closing line ends the outer one too."""

from bisect import bisect_right
from typing import NamedTuple

from skillzip_lint.basics.patterns import regex
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document

_OF_SAMPLES = ("markdown", "md", "")
_FENCE_LINE = regex(rb"(?m)^ {0,3}```")
_ANY_FENCE_LINE = regex(rb"(?m)^[ \t]*(`{3,}|~{3,})")
_OPENING_FENCE = regex(rb"\n {0,3}(`{3,}+|~{3,}+)[ \t]*[A-Za-z]")
_SECTION = regex(rb"\n\r?\n#{2,6} ")
_OPENING = regex(rb"\n {0,3}```+[A-Za-z]")


class Mispairing(NamedTuple):
    """A stretch in which what parses as text may be code, and the other way round."""

    block: Block
    """The first block that doesn't end where its author meant it to."""
    end: int
    """After this, the fences pair as they were meant to again."""
    inner: int | None
    """The opening fence inside the first block, if there is one."""


def mispairing(document: Document) -> Mispairing | None:
    if b"```" not in document.data and b"~~~" not in document.data:
        return None
    fenced = [b for b in document.body.children if b.language is not None or b.kind == "html"]
    wrong = [block for block in fenced if _is_mispaired(document, block)]
    if not wrong:
        return None
    first = next(b for b in fenced if b is wrong[0] or _holds_prose(document, b))
    is_open = wrong[-1] is document.unclosed_fence or wrong[-1].kind == "html"
    end = len(document.data) if is_open else wrong[-1].end
    return Mispairing(first, end, _opening_inside(document, first))


def _is_mispaired(document: Document, block: Block) -> bool:
    if block.kind == "html":  # a fence right under a tag is HTML, so its closing line opens one
        return len(_ANY_FENCE_LINE.findall(document.data, block.start, block.end)) % 2 == 1
    return block is document.unclosed_fence or _opening_inside(document, block) is not None


def _opening_inside(document: Document, block: Block) -> int | None:
    """A fence with a language can only open a block, so it has no place in one of its length."""
    for inner in _OPENING_FENCE.finditer(document.data, block.start, block.end):
        marks = _ANY_FENCE_LINE.search(document.data, document.line_start(block.start), block.end)
        if marks and inner[1] == marks[1]:
            return inner.start(1)
    return None


def _holds_prose(document: Document, block: Block) -> bool:
    """A section, or a blank first line, as after a fence that was meant to close a block."""
    if block.language is None or block.language in ("markdown", "md"):
        return False
    second = document.line_end(block.start)
    starts_blank = not document.data[second : document.line_end(second)].strip()
    has_section = _SECTION.search(document.data, block.start, block.end)
    return bool(has_section or (starts_blank and not block.language))


def nested_fence(document: Document) -> int | None:
    """Where the first one starts."""
    inner = (_inner_fence(document, block) for block in document.body.children)
    return next(filter(None, inner), None)


def is_leaked(document: Document, offset: int) -> bool:
    """Whether this is sample text that parses as the document's own."""
    return bisect_right(document.derive(_leaks), offset) % 2 == 1


def first_spill(document: Document) -> int | None:
    """The end of a sample document that a fence in it has cut short. The rest of it follows."""
    samples = (block for block in document.body.children if block.language in _OF_SAMPLES)
    return next(
        (b.end for b in samples if len(_FENCE_LINE.findall(document.data, b.start, b.end)) % 2),
        None,
    )


def _inner_fence(document: Document, block: Block) -> int | None:
    if block.language is None or block is document.unclosed_fence:
        return None
    inner = _OPENING.search(document.data, block.start, block.end)
    is_too_short = inner and not document.source(block).lstrip().startswith(("````", "~~~"))
    return inner.start() + 1 if inner and is_too_short else None


def _leaks(document: Document) -> list[int]:
    """Starts and ends in turn. A leak lasts up to the fence that was meant to close the sample."""
    bounds: list[int] = []
    for block in document.body.children:
        if len(bounds) % 2 and block.language == "":
            bounds.append(block.start)
        if not len(bounds) % 2 and _inner_fence(document, block):
            bounds.append(block.end)
    return bounds[: len(bounds) // 2 * 2]
