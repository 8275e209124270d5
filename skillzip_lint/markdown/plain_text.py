"""When two pieces of Markdown say the same thing."""

import string
import textwrap
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from skillzip_lint.basics.patterns import regex
from skillzip_lint.markdown.blocks import PARSER, Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.list_markers import without_marker

CJK = "\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"

_CONTRACTION = regex(
    r"(?i)\b(do|does|did|is|are|was|were|has|have|had|should|would|could|must)n't\b"
)
_IRREGULAR = {"can't": "cannot", "Can't": "Cannot", "won't": "will not", "Won't": "Will not"}
_CJK_WRAP = regex(rf"(?<=[{CJK}])\n(?=[{CJK}])")
_CJK_CHARACTER = regex(rf"[{CJK}]")
_BLANKS = regex(r"[ \t\n]+")
_CJK_LEADS, _FULL_WIDTH = range(0xE3, 0xEA), regex(rb"\xef[\xbc-\xbf]")
"""How those characters start in UTF-8."""
_PATTERN_EDGE = regex(rb"\A[*_]+[/.\\-]|[/\\-][*_]+\Z|\A\*[^\s*]+\.\*\Z")
_PATTERN_GOES_ON = regex(rb"/|\.\w")
_BARE_HEADING = regex(r"#{1,6} ([^\0- #&*<\[\\_`]++(?: [^\0- #&*<\[\\_`]++)*+)(?<!\s)\r?\n?")
"""Most headings have no markup, and need no parser."""
_BARE_LINE = regex(r"(?:- )?([A-Za-z][ !\"#-%'-)+-;=-Z^a-~]*+)\n*")
"""Nor have most rules."""
_LITERAL = "\0"

# Dropping n, o, t, i and l makes "don't" and "do not", or "won't" and "will not", fall together.
# The high bytes are those of the curly apostrophe and the ideographic full stop.
_NOISE = (string.punctuation + string.whitespace + "notilNOTIL").encode() + "’。".encode()
ASCII_LOWER = bytes.maketrans(string.ascii_uppercase.encode(), string.ascii_lowercase.encode())


def may_hold_cjk(data: bytes) -> bool:
    """Patterns with those ranges are slow to compile, and a dash or a tick is no reason to."""
    return not data.isascii() and (
        any(map(data.__contains__, _CJK_LEADS)) or (0xEF in data and bool(_FULL_WIDTH.search(data)))
    )


def rough_key(source: bytes) -> bytes:
    """A cheap key that texts with the same `wording` share. It only finds candidates."""
    return source.translate(ASCII_LOWER, _NOISE)


def rough_keys(sources: list[bytes]) -> list[bytes]:
    """Several times faster than one by one. No document holds a NUL."""
    return rough_key(b"\0".join(sources)).split(b"\0") if sources else []


def dedented(document: Document, block: Block) -> str:
    """The whole lines of a block, as they would stand at the top level, with LF line ends."""
    return dedented_lines(document.text(*document.line_span(block.start, block.end)))


def dedented_lines(text: str) -> str:
    text = text.replace("\r\n", "\n")
    is_one_line = "\n" not in text[:-1]
    return (text.lstrip(" \t") if is_one_line else textwrap.dedent(text)).rstrip()


def own_text(document: Document, block: Block) -> str:
    """What a heading, a paragraph or an item's first paragraph says, without markup."""
    source = document.data[block.start : block.head_end]
    return (
        _item_text(source) if block.kind == "item" else plain_text(source.decode("utf-8", "ignore"))
    )


@lru_cache(maxsize=4096)
def _item_text(source: bytes) -> str:
    return _plain_text(without_marker(source.decode("utf-8", "ignore")))


def _plain_text(markdown: str) -> str:
    if bare := _BARE_HEADING.fullmatch(markdown) or _BARE_LINE.fullmatch(markdown):
        return bare[1].rstrip(" ")
    parts = []
    events: Iterator[Any] = PARSER.events(markdown.strip())
    for event in events:
        if isinstance(event, str):
            parts.append(" ")
        else:
            parts.append(event.get("Text") or event.get("Code") or "")
    return "".join(parts)


plain_text = lru_cache(maxsize=4096)(_plain_text)


@lru_cache(maxsize=4096)
def wording(markdown: str) -> str:
    """The normal form of a paragraph or list item.

    It is the same for texts that differ only in emphasis, spacing, list marker, first-letter
    case, final stop and contractions. Code, link targets and nesting stay as they are.
    """
    bare = _BARE_LINE.fullmatch(markdown)
    pieces = [bare[1]] if bare else "".join(_pieces(markdown)).split(_LITERAL)
    pieces[::2] = map(_normal_prose, pieces[::2])
    text = _LITERAL.join(pieces).strip()
    if text.endswith((".", "。")) and not text.endswith(".."):
        text = text[:-1]
    return text[:1].lower() + text[1:]


def _normal_prose(text: str) -> str:
    text = (_CJK_WRAP.sub("", text) if may_hold_cjk(text.encode()) else text).replace("’", "'")
    if "n't" in text:
        text = _CONTRACTION.sub(r"\1 not", text)
        for short, full in _IRREGULAR.items():
            text = text.replace(short, full)
    return _BLANKS.sub(" ", text) if "  " in text or "\n" in text or "\t" in text else text


def _pieces(markdown: str) -> Iterator[str]:
    """Prose, with what must match exactly set between `_LITERAL` marks."""
    data, lists, in_code = markdown.encode(), 0, False
    events: Iterator[tuple[Any, Any]] = PARSER.events_with_range(markdown, merge_text=True)
    for event, span in events:
        if isinstance(event, str):
            yield "\n" if event != "Rule" else _literal(event)
            continue
        ((name, value),) = event.items()
        if name == "Text":
            yield _literal(value) if in_code else value
        elif name not in ("Start", "End"):
            yield _literal(f"`{value}`" if name == "Code" else value)
        elif value in ("Emphasis", "Strong"):
            yield _meant_marks(data, span["start"], span["end"])
        elif value == "Paragraph":
            yield " "
        elif isinstance(value, dict) and "List" in value:
            lists += 1 if name == "Start" else -1
            if lists > (name == "Start") or value["List"] not in (None, False):
                yield _literal(f"{name} {value}")
        elif value != "Item" or lists > 1:
            in_code = name == "Start" and isinstance(value, dict) and "CodeBlock" in value
            yield _literal(f"{name} {value}")


def _literal(text: str) -> str:
    return f"{_LITERAL}{text}{_LITERAL}"


def _meant_marks(data: bytes, start: int, end: int) -> str:
    """The marks of `__init__`, `2*3*4` or `**/build/**` are text, though they parse as emphasis."""
    before, marked = data[max(start - 1, 0) : start], data[start:end]
    in_word = before.isalnum() or data[end : end + 1].isalnum()
    dunder = marked.startswith(b"__") and marked[2:-2].islower() and b" " not in marked
    in_pattern = _PATTERN_EDGE.search(marked) or _PATTERN_GOES_ON.match(data, end)
    if in_word or dunder or in_pattern or before in (b"/", b"."):
        return marked[: len(marked) - len(marked.lstrip(b"*_"))].decode()
    return ""


def word_count(text: str) -> int:
    """Length in words, with two Chinese or Japanese characters to a word."""
    return len(text.split()) + (
        len(_CJK_CHARACTER.findall(text)) // 2 if may_hold_cjk(text.encode()) else 0
    )
