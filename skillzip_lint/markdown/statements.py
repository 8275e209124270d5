"""Passages cut into what can be dropped on its own: sentences, and lines of code."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from skillzip_lint.basics.patterns import regex
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.list_markers import without_marker
from skillzip_lint.markdown.passages import Passage, passages
from skillzip_lint.markdown.sentences import sentences_of
from skillzip_lint.markdown.stems import stem
from skillzip_lint.words.stop_words import IN_SUBJECTS

HOST_KEYS = (
    "name description when_to_use compatibility allowed-tools disable-model-invocation "
    "user-invocable model"
).split()
"""The front matter that changes what an agent does. A version or an author doesn't."""
SHORT = 4

_LABELLED_LINE = regex(r"(?<=\n)(?=[ \t>]*[*_]+[^*_\n]+(?::[*_]|[*_]+:))")
_EMPHASIS = regex(
    r"(`+.*?`+)|\A(?:> ?)+|(?<!/)\*\*(?!/)|(?<![\w/])_+(?=[^\s_])|(?<=[^\s_])_+(?![\w/]|\.\w)"
)
_OWN_NUMBER = regex(r"\A[*_]*\d+[.)][*_]*\s+")
_LINE = regex(rb"\S[^\n]*")
_QUOTED_LINE = regex(rb"[^\s>][^\n]*")
_LOCAL_TARGET = regex(r"(?<=\]\()(?![a-z]+:)[^()\s]+(?=\))")
_SECTION_NUMBER = regex(
    r"(?i)\A[*_]*(?:(?:step|phase) \d[\w.]*\W|\d+[a-z]?(?:\.\d+)*[.):]|\d+(?:\.\d+)+) "
)
_SYMBOL = regex(r"[<>=+%$≠≤≥✅❌✓✗✔✘🚫⛔]")


class Statement(Passage):
    def __init__(self, passage: Passage, start: int, end: int) -> None:
        kind = "paragraph" if passage.kind == "item" and start > passage.start else passage.kind
        super().__init__(passage.document, passage.block, kind, start, end)
        self.passage = passage

    @cached_property
    def text(self) -> str:
        """Without its own number and a link's path, which change when text moves."""
        text = super().text
        if self.kind == "code":
            return text
        text = (_SECTION_NUMBER if self.kind == "heading" else _OWN_NUMBER).sub("", text)
        text = _EMPHASIS.sub(r"\1", text)
        return _LOCAL_TARGET.sub("", text) if "](" in text else text

    @cached_property
    def key(self) -> str:
        """The same for statements that differ only in layout, case and punctuation."""
        if self.kind == "code":
            return self.text
        return " ".join([*self.words, *_SYMBOL.findall(self.text)])

    @cached_property
    def subject(self) -> frozenset[str]:
        """The stems of the words that say what it is about."""
        return frozenset(stem(word) for word in self.words if word not in IN_SUBJECTS)

    @property
    def is_literal(self) -> bool:
        """Every character of code counts, but not of a comment or of a Markdown sample."""
        is_prose = self.block.language in ("md", "markdown") or self.text.startswith(("# ", "// "))
        return self.kind == "code" and not is_prose

    @property
    def is_fragment(self) -> bool:
        """A part of a passage that is too short to be known again anywhere else, such as `fi`."""
        return len(self.words) < SHORT and len(self.words) < len(self.passage.words)


def compared_passages(document: Document) -> list[Passage]:
    fields = document.front_matter.fields if document.front_matter else {}
    head = [
        Passage(document, document.body, "paragraph", field.start, field.value_end)
        for key, field in fields.items()
        if key in HOST_KEYS
    ]
    return head + document.derive(passages)


def statements(passage: Passage) -> list[Statement]:
    found = (Statement(passage, start, end) for start, end in _spans(passage))
    return [each for each in found if each.words]


def _spans(passage: Passage) -> Iterator[tuple[int, int]]:
    document, start, end = passage.document, passage.start, passage.end
    if passage.kind == "code":
        is_quoted = any(block.kind == "quote" for block in passage.block.ancestors())
        lines = (_QUOTED_LINE if is_quoted else _LINE).finditer(document.data, start, end)
        yield from (line.span() for line in lines)
    elif passage.kind in ("heading", "row"):
        yield start, end
    else:
        yield from pairwise([*_sentence_starts(passage), end])


def _sentence_starts(passage: Passage) -> Iterator[int]:
    """A line that opens with a bold label starts a sentence too, and an item's number ends none."""
    source, offset = passage.source, passage.start
    yield offset
    done = 0
    at = len(source) - len(_OWN_NUMBER.sub("", without_marker(source)))
    lines = _LABELLED_LINE.split(source[at:])
    for number, sentence in enumerate(each for line in lines for each in sentences_of(line)):
        at = source.index(sentence, at)
        if number:
            offset += len(source[done:at].encode())
            done = at
            yield offset
        at += len(sentence)
