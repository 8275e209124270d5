"""The tokens of each section of a document."""

from itertools import pairwise
from typing import NamedTuple

from skillzip_lint.bundle.costs.tokens import count_tokens
from skillzip_lint.files.config.settings import Tokenizer
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import own_text
from skillzip_lint.markdown.scopes import title_of


class Section(NamedTuple):
    title: str
    start: int
    end: int
    line: int
    tokens: int


def main_sections(document: Document, tokenizer: Tokenizer) -> list[Section]:
    """The outermost sections below the title, which together make up the body."""
    title, level = title_of(document), 6
    starts = {document.body_start: "(opening)"}
    for heading in document.headings:
        if heading is not title and heading.level <= level:
            level = heading.level
            starts[document.line_start(heading.start)] = own_text(document, heading)
    return [
        Section(
            starts[start],
            start,
            end,
            document.line_of(start),
            count_tokens(document.data[start:end], tokenizer),
        )
        for start, end in pairwise([*starts, len(document.data)])
        if document.data[start:end].strip()
    ]
