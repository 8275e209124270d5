"""Everything in a document that may name a file: links, and words that look like paths."""

import re
import string
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from skillzip_lint.basics.memo import shared_by_copies
from skillzip_lint.basics.patterns import regex
from skillzip_lint.markdown.blocks import PARSER, Link
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import may_hold_cjk

Form = Literal["link", "image", "html", "code", "fence", "prose", "import", "front-matter"]
LINK_FORMS = ("link", "image", "html")

_URL = regex(r"[A-Za-z][A-Za-z0-9+.-]*:|//|www\.")
_HTML_TARGET = regex(rb"""(?i)<[a-z][^<>]*?\s(?:href|src)\s*=\s*["']([^"'<>]*)["']""")
_HTML_COMMENT = regex(rb"(?s)<!--.*?(?:-->|\Z)")
_GAP = rb"[ \t]*+(?:\r?\n[ \t>]*+)?+"
_TITLE = rb"""(?s:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|\((?:[^()\\]|\\.)*+\))"""
_LINK_OPENER, _DEFINITION_OPENER = regex(rb"\]\(%b<?" % _GAP), regex(rb"\]:%b<?" % _GAP)
_LINK_REST = regex(rb">?%b(?:%b%b)?\)" % (_GAP, _TITLE, _GAP))
_DEFINITION_REST = regex(rb">?%b%b?\s*" % (_GAP, _TITLE))

_PATH_BYTES = (string.ascii_letters + string.digits + "_./-${}<>*@~%+:\\").encode()
_MASK = bytes(byte if byte in _PATH_BYTES or byte > 127 else 32 for byte in range(256))
_SLASH_AS_DOT = bytes.maketrans(b"/", b".")
_PLAIN_STARTS = frozenset(string.ascii_letters + string.digits + "./$")
_LAST_DOT = regex(rb"\. ")
_FROM_DOT, _FROM_SLASH = regex(rb"\.[^ ]*"), regex(rb"/[^ ]*")
_WIDE_WORD = regex(r"[\w./${}<>*@~%+:\\-]+")
_UP_TO_EXTENSION = regex(r".{0,300}?\.[A-Za-z][A-Za-z0-9]*(?=[^\x00-\x7f]|\Z)|.{1,300}")
_WIDE_PREFIX = regex(
    r"[^/]*[\u3000-\u9fff](?=(?:\.(?=[^/]*/)|[A-Za-z${<@])[^\u3000-\u9fff/]+(?:/|\Z))"
)
_EDGES = regex(r"(?:\*\*|__(?!\w+__)|[>:+]|<(?![^>]*>.)|<\w{1,4}>(?![/_.-])|--?\w+:)*")
_TRAILING = regex(
    r"(?:::[\w:]+|:\d+(?:-\d+)?|[.:\\]|(?:(?<=\w)|(?<=[^/*][.:]))\*{1,3}|(?<=/)\*\*(?=[.:])|</?\w{1,4}/?>)++\Z"
)
_CLOSING_TAG = regex(r"</([\w:-]+)>\Z")
MAX_PATH_LENGTH = 300


class Reference(NamedTuple):
    start: int
    end: int
    """The span of the path as it is written, where an author would fix it."""
    text: str
    form: Form
    used_at: int
    """Where the reader meets it. A reference-style link is written in its definition."""


def link_references(document: Document) -> list[Reference]:
    """Links, images and HTML attributes that are not URLs."""
    found = [
        _locate(document, link)
        for link in document.links
        if link.destination and not _URL.match(link.destination)
    ]
    html_blocks = [(block.start, block.end) for block in document.blocks if block.kind == "html"]
    for start, end in (*html_blocks, *document.inline_html):
        html = _HTML_COMMENT.sub(lambda comment: b" " * len(comment[0]), document.data[start:end])
        for match in _HTML_TARGET.finditer(html):
            if match[1] and not _URL.match(text := match[1].decode()):
                at = start + match.start(1)
                found.append(Reference(at, start + match.end(1), text, "html", at))
    return found


def definitions(document: Document) -> dict[str, tuple[int, int]]:
    """The span of each link definition, by its case-folded label."""
    offset = document.body_start
    found = PARSER.reference_definitions(document.text(offset, len(document.data)))
    return {
        label_key(label): (definition["span"]["start"] + offset, definition["span"]["end"] + offset)
        for label, definition in found.items()
    }


def label_key(label: str) -> str:
    return " ".join(label.casefold().split())


def _locate(document: Document, link: Link) -> Reference:
    """The span is the whole link or definition if the path is spelled with escapes or entities."""
    data, start, end = document.data, link.start, link.end
    written = link.destination.encode()
    if link.label:
        start, end = document.derive(definitions).get(label_key(link.label), (start, end))
    # The link's text and its title may both look like a destination.
    for opener in (_DEFINITION_OPENER if link.label else _LINK_OPENER).finditer(data, start, end):
        at, after = opener.end(), opener.end() + len(written)
        rest = _DEFINITION_REST if link.label else _LINK_REST
        if data.startswith(written, at) and rest.fullmatch(data, after, end):
            start, end = at, after
            break
    return Reference(start, end, link.destination, "image" if link.image else "link", link.start)


def document_words(document: Document) -> list[tuple[int, str]]:
    return path_words(document.data)


@shared_by_copies
def path_words(data: bytes) -> list[tuple[int, str]]:
    """Each word that has a slash or an extension and is no URL, with its offset."""
    masked = data.translate(_MASK)
    # A search for one byte is several times faster than a search for either of two.
    marked = _LAST_DOT.sub(b"_ ", masked).translate(_SLASH_AS_DOT)
    return _words_ending(masked, _FROM_DOT.finditer(marked))


def words_with_a_slash(data: bytes) -> list[tuple[int, str]]:
    """Those `path_words`, and a few others. In code, they are a small part of all."""
    masked = data.translate(_MASK)
    return _words_ending(masked, _FROM_SLASH.finditer(masked))


def _words_ending(masked: bytes, ends: Iterator[re.Match[bytes]]) -> list[tuple[int, str]]:
    words = []
    text = masked.decode("latin-1")  # keeps the offsets, and spares decoding word by word
    for match in ends:
        at, end = match.span()
        start = text.rfind(" ", 0, at) + 1
        word = text[start:end]
        if (
            word[0] in _PLAIN_STARTS
            and word[-1] not in "*>.\\"
            and ":" not in word
            and word.isascii()
        ):
            words.append((start, word))
        elif "://" not in word:
            words += [(start + offset, part) for offset, part in _untangled(masked[start:end])]
    return words


@lru_cache(maxsize=4096)
def _untangled(written: bytes) -> list[tuple[int, str]]:
    word = written.decode(errors="replace")
    if word[-1] == "." and "/" not in word and "." not in word.rstrip("."):
        return []
    if not word.isascii():
        return [_trim(offset, part) for offset, part in _split_wide(word)]
    return [_trim(0, word)] if len(word) <= MAX_PATH_LENGTH else []


def _trim(start: int, word: str) -> tuple[int, str]:
    """Take off emphasis, punctuation and line numbers."""
    if word.startswith("{file:") and word.endswith("}"):  # OpenCode's way to include a file
        return start + len("{file:"), word[len("{file:") : -1]
    if word.endswith(">") and (tag := _CLOSING_TAG.search(word)):
        before, opening, _ = word[: tag.start()].partition(f"<{tag[1]}>")
        skip = len(before + opening) if opening else 0
        start, word = start + skip, word[skip : tag.start()]
    edges = _EDGES.match(word)
    skip = edges.end() if edges else 0
    if word.startswith("*") and word.rstrip(".:").endswith("*"):
        skip = len(word) - len(word.lstrip("*"))
        word = word.rstrip(".:*")
    if word.startswith("<") and not word.startswith("<", skip):
        word = word.removesuffix(">")
    word = word[skip:]
    return start + skip, _TRAILING.sub("", word) if ":" in word or word[-1:] in "*>.\\" else word


def _split_wide(word: str) -> Iterator[tuple[int, str]]:
    """Chinese and Japanese put no space around a path."""
    offset, seen, is_wide = 0, 0, may_hold_cjk(word.encode())
    for run in _WIDE_WORD.finditer(word):
        for piece in _UP_TO_EXTENSION.finditer(word, run.start(), run.end()):
            prefix = is_wide and _WIDE_PREFIX.match(word, piece.start(), piece.end())
            start = prefix.end() if prefix else piece.start()
            part = word[start : piece.end()]
            if "." in part or "/" in part:
                offset, seen = offset + len(word[seen:start].encode()), start
                yield offset, part


def mention(document: Document, start: int, word: str) -> Reference:
    """A path word, with the kind of place that it stands in."""
    form: Form
    if start < document.body_start:
        form = "front-matter"
    elif document.code_span_at(start):
        form = "code"
    elif document.block_at(start).kind == "code":
        form = "fence"
    else:
        form = "import" if word.startswith("@") else "prose"
    return Reference(start, start + len(word.encode()), word, form, start)
