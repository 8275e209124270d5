"""The fragments that a document answers to, as GitHub makes them."""

import unicodedata
from collections.abc import Iterable

from skillzip_lint.basics.patterns import regex
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import own_text

_HTML_ID = regex(rb"""<[A-Za-z][^<>]*?\s(?:id|name)\s*=\s*["']?([^"'\s>]+)""")
_CUSTOM_ID = regex(rb"\{#([\w-]+)\}")
_HTML_HEADING = regex(rb"(?i)<h[1-6][^<>]*>([^<>]+)</h[1-6]>")
_NOT_IN_ASCII_SLUG = regex(r"[^\w\- ]")
_IN_SLUG = ("L", "M", "Nd", "Nl", "Pc")


def slug(text: str) -> str:
    text = text.lower()
    if text.isascii():
        return _NOT_IN_ASCII_SLUG.sub("", text).replace(" ", "-")
    kept = (c for c in text if c in "-_ " or unicodedata.category(c).startswith(_IN_SLUG))
    return "".join(kept).replace(" ", "-")


def numbered(slugs: Iterable[str]) -> list[str]:
    """The anchors of headings with these slugs: a repeated one gets `-1`, `-2` and so on."""
    found: dict[str, None] = {}
    repeats: dict[str, int] = {}
    for base in slugs:
        anchor = base
        while anchor in found:
            repeats[base] = repeats.get(base, 0) + 1
            anchor = f"{base}-{repeats[base]}"
        found[anchor] = None
    return list(found)


def anchors(document: Document) -> dict[str, int]:
    """Each anchor, in lower case, with the offset that it leads to."""
    headings = [block for block in document.blocks if block.kind == "heading"]
    names = numbered(slug(own_text(document, block)) for block in headings)
    found = {name: block.start for name, block in zip(names, headings, strict=True)}
    for match in (*_HTML_ID.finditer(document.data), *_CUSTOM_ID.finditer(document.data)):
        found.setdefault(match[1].decode().lower(), match.start())
    for match in _HTML_HEADING.finditer(document.data):
        found.setdefault(slug(match[1].decode().strip()), match.start())
    return found


def anchor_of(document: Document, heading: Block) -> str:
    return document.derive(_by_offset)[heading.start]


def _by_offset(document: Document) -> dict[int, str]:
    return {at: name for name, at in reversed(document.derive(anchors).items())}
