"""What the text around a reference says is done with the file, other than reading it."""

from collections.abc import Iterator

from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.graph import Edge
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.surrounding_text import sentence_around

_NEAR_BYTES = 1500
_OTHER_AGENT = regex(
    r"(?i)\b(?:sub-?agents?|teammates?|(?:another|reviewer|worker|fresh|separate|new) agents?|"
    r"task tool)\b|子代理|子 ?agent|サブエージェント"
)
_AGENT_WORDS = tuple(map(str.encode, ("agent", "teammate", "task tool", "代理", "エージェント")))
_SEARCHES = regex(r"`(?:grep|rg|sed|awk|head|tail) [^`]*\Z")
_LINE_NUMBERS = regex(r"(?i)\b(?:lines? \d|(?:first|last) \d+ lines)|\.md(?:#L|:)\d|第 ?\d+ ?行")
# A pattern that starts with a literal is searched for many times faster than one with choices.
_STANDS_ALONE = [
    regex(
        rb"this (?:file|document|guide|page|reference)\b[^.\n]{0,40}"
        rb"\b(?:self-contained|stand-?alone|on its own|in isolation)"
    ),
    regex(
        rb" th(?:(?<=paste th)|(?<=copy th)|(?<=give th)|(?<=hand th)|(?<=pass th)|(?<=send th))"
        rb"(?:is (?:file|document|section)|e \w+ section|ese rules)\b"
    ),
]
_ALL_STAND_ALONE = regex(
    rb"\b(?:each|every|all|these|the)\b[^.\n]{0,40}"
    rb"\b(?:file|director(?:y|ie)|folder|reference|guide|document)s?\b[^.\n]{0,30}\b(?:is|are) "
    rb"(?:\w+ )?\W{0,2}(?:self-contained|stand-?alone)"
)
_LAST_WORD, _LONGEST_CLAIM = regex(rb"s(?:elf-contained|tand-?alone)"), 200


def goes_to_another_reader(document: Document, edge: Edge) -> bool:
    """Whether a subagent is spoken of nearby."""
    at = edge.reference.used_at
    block = document.block_at(at)
    spans = _near(document, block, at) if block.parent else ()
    return any(
        _names_another_agent(document.data[max(start, end - _NEAR_BYTES) : end].lower())
        for start, end in spans
    )


def _names_another_agent(text: bytes) -> bool:
    may = any(word in text for word in _AGENT_WORDS)
    return may and bool(_OTHER_AGENT.search(text.decode(errors="ignore")))


def _near(document: Document, block: Block, at: int) -> Iterator[tuple[int, int]]:
    """The paragraph before, and its own block. Other rows and bullets are for other cases."""
    top = block.outermost
    if (above := top.sibling(-1)) and above.kind == "paragraph":
        yield above.start, above.end
    if top.kind == "table":
        yield top.start, document.line_end(top.start)
    elif top.kind == "list":
        item = next((each for each in (block, *block.ancestors()) if each.parent is top), block)
        yield top.start if top.ordered else item.start, min(block.end, at + _NEAR_BYTES // 2)
    elif top.kind == "paragraph":
        yield top.start, min(top.end, at + _NEAR_BYTES // 2)


def picks_its_lines(document: Document, edge: Edge) -> bool:
    """Whether the agent reads only the lines with some number or word, and so follows no link."""
    before, after = sentence_around(document, edge.reference.used_at, edge.reference.used_at)
    return bool(_SEARCHES.search(before) or _LINE_NUMBERS.search(before + after))


def says_it_stands_alone(document: Document) -> bool:
    body = document.derive(_plain_body)
    return any(pattern.search(body) for pattern in _STANDS_ALONE)


def says_its_files_stand_alone(document: Document) -> bool:
    body = document.derive(_plain_body)
    ends = (word.end() for word in _LAST_WORD.finditer(body))
    return any(_ALL_STAND_ALONE.search(body, max(end - _LONGEST_CLAIM, 0), end) for end in ends)


def _plain_body(document: Document) -> bytes:
    return document.data[document.body_start :].lower().replace("\u00a0".encode(), b" ")
