"""Taking an ordered list apart into its steps, and putting steps together again."""

import re

from skillzip_lint.basics.patterns import regex
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document

_NUMBER = regex(r" {0,3}(\d+)")


def list_span(document: Document, steps: Block) -> tuple[int, int]:
    """Its whole lines, less the last line break."""
    start, end = document.line_span(steps.start, steps.end)
    return start, start + len(document.data[start:end].rstrip(b"\r\n"))


def steps_of(document: Document, steps: Block) -> list[str]:
    """Each step's lines, with its number, and LF line ends."""
    spans = (list_span(document, item) for item in steps.children)
    return [document.text(*span).replace("\r\n", "\n") for span in spans]


def number_of(step: str) -> int:
    found = _NUMBER.match(step)
    return int(found[1]) if found else 0


def renumbered(step: str, number: int) -> str:
    """Its further lines move with the text of the first."""
    found = _NUMBER.match(step)
    if not found:
        return step
    shift, rest = len(str(number)) - found.end(), step[found.end() :]
    if shift:
        rest = re.sub(rf"\n {{{max(-shift, 0)}}}(?= )", "\n" + " " * shift, rest)
    return f"{number}{rest}"


def as_list(steps: list[str], document: Document, like: Block) -> str:
    """Numbered and spaced in the way of the list `like`, with the document's line ends."""
    own = steps_of(document, like)
    first = number_of(own[0])
    stride = int(len(own) == 1 or number_of(own[1]) != first)
    is_loose = len(own) > 1 and (
        document.line_of(like.children[1].start) - document.line_of(like.start)
        > own[0].count("\n") + 1
    )
    lines = (renumbered(step, first + stride * index) for index, step in enumerate(steps))
    return ("\n\n" if is_loose else "\n").join(lines).replace("\n", document.newline.decode())
