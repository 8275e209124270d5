"""A Markdown file as the pieces that it says, each with the context that it says it in."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count
from typing import Any, Literal, NamedTuple
from unicodedata import category
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from skillzip_lint.audit.plain_bullets import PLAIN_BULLETS, plain_bullets
from skillzip_lint.words import rule_words

_BLOCKS, _QUICK_BLOCKS = (
    MarkdownIt("commonmark", {"maxNesting": 400}).enable("table").disable(["inline", "text_join"])
    for _ in range(2)
)
_QUICK_BLOCKS.block.ruler.before("list", PLAIN_BULLETS, plain_bullets)
_INLINES = MarkdownIt("commonmark")

_FRONT = re.compile(r"\A---[ \t]*\n(?:.*?\n)??---[ \t]*(?:\n|\Z)", re.S)
_MARKUP = re.compile(r"[*_`\[<&\\]")
_URL = re.compile(r"[a-zA-Z][\w+.-]*:|//")
_WIDE_WRAP = re.compile(
    r"(?<=[\u3000-\u9fff\uff00-\uffef])[ \t]*\n[ \t]*(?=[\u3000-\u9fff\uff00-\uffef])"
)
_GENERAL = re.compile(rf"[\W_]*(?:{rule_words.GENERAL_HEADING})[\s:：.。!！]*")
_NEGATIVE = re.compile(rule_words.COUNTER_EXAMPLE)
_LEAD_IN = re.compile(r"(?s).*[:：][*_]*|(\*\*|__)(?:(?!\1).){1,200}(?:[:：]\1.*|\1[:：].*|\1)")
_WHEN_MARKER = re.compile(r"<!--\s*skillzip\s*:\s*+(?!ignore)([^>]*)-->")
_HTML_TARGET = re.compile(r"""<[a-z][^<>]*?\s(?:href|src)\s*=\s*["']([^"'<>]*)""", re.I)
_CELL_END = re.compile(r"(?<!\\)\|")
_HTML_ID = re.compile(r"""<[a-z][^<>]*?\s(?:id|name)\s*=\s*["']?([^"'\s>]+)""", re.I)


class Piece(NamedTuple):
    kind: Literal["text", "whole", "heading"]
    words: str
    context: frozenset[str]
    """The headings, lead-in and parent items that narrow it."""
    section: tuple[str, ...]
    negative: bool
    line: int
    links: tuple[str, ...]
    """Destinations that are not URLs."""


@dataclass
class Page:
    front: str = ""
    pieces: list[Piece] = field(default_factory=list)
    anchors: set[str] = field(default_factory=set)
    unrendered: set[str] = field(default_factory=set)
    """What a browser hides and an agent reads: link definitions, cells past a table's width."""
    marked: dict[tuple[str, ...], str] = field(default_factory=dict)
    """The sections that the author has marked as being for one case, each with that case."""


@lru_cache(maxsize=4096)
def normal(text: str) -> str:
    """Running text without the differences that change nothing."""
    text = text if text.isascii() else _WIDE_WRAP.sub("", text).replace("’", "'")
    text = " ".join(text.split())
    if "n't" in text:
        text = re.sub(r"\b([Cc])an't\b", r"\1annot", text)
        text = re.sub(r"n't\b", " not", re.sub(r"\b([Ww])on't\b", r"\1ill not", text))
    text = text.removesuffix(".").removesuffix("。")
    return text[:1].lower() + text[1:]


def _inline(source: str, env: dict[str, Any]) -> tuple[str, tuple[str, ...]]:
    """The text of some inline Markdown, and its local link targets."""
    if not _MARKUP.search(source):
        return source, ()
    return _parse_inline(source, env) if env.get("references") else _self_contained_inline(source)


@lru_cache(maxsize=8192)
def _self_contained_inline(source: str) -> tuple[str, tuple[str, ...]]:
    """Nearly all of a rewrite's text stands in both versions."""
    return _parse_inline(source, {})


def _parse_inline(source: str, env: dict[str, Any]) -> tuple[str, tuple[str, ...]]:
    parts, links = [], []
    for token in _INLINES.parseInline(source, env)[0].children or ():
        if token.type in ("link_open", "image"):
            target = str(token.attrs.get("href") or token.attrs.get("src") or "")
            if _URL.match(target):
                parts.append(f"<{target}>")
            elif target:
                links.append(unquote(target))
            parts.append(str(token.attrs.get("title", "")))
        if token.type == "html_inline":
            links += _html_links(token.content)
        if token.type == "code_inline":
            parts.append(f"`{token.content}`")
        else:
            parts.append("\n" if token.type.endswith("break") else token.content)
    return "".join(parts), tuple(links)


def _html_links(html: str) -> list[str]:
    return [unquote(t) for t in _HTML_TARGET.findall(html) if t and not _URL.match(t)]


def split_front(data: bytes) -> tuple[str, str]:
    """A file's front matter and its body."""
    text = data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    front = _FRONT.match(text)
    return (front[0], text[front.end() :]) if front else ("", text)


@lru_cache(maxsize=64)
def block_tokens(body: str) -> list[Token]:
    return _BLOCKS.parse(body)


@lru_cache(maxsize=512)
def read_page(data: bytes) -> Page:
    front, body = split_front(data)
    page = Page(front)
    env: dict[str, Any] = {}  # the parser puts the link definitions here
    tokens = _QUICK_BLOCKS.parse(body, env)
    _Reader(page, tokens, env).read()
    page.unrendered = _unrendered(body.split("\n"), tokens, env)
    page.anchors.update(name.lower() for name in _HTML_ID.findall(front + body))
    return page


def unique_anchor(heading: str, taken: set[str]) -> str:
    """The anchor of a heading's Markdown, which is then taken too."""
    parts = _inline(heading, {})[0].split("`")
    parts[::2] = (re.sub(r"<[^<>]*>", "", prose) for prose in parts[::2])
    kept = (
        c for c in "".join(parts).lower() if c in "-_ " or category(c)[0] in "LM" or c.isdecimal()
    )
    slug = "".join(kept).replace(" ", "-")
    anchor = next(s for n in count() if (s := f"{slug}-{n}" if n else slug) not in taken)
    taken.add(anchor)
    return anchor


def _unrendered(lines: list[str], tokens: list[Token], env: dict[str, Any]) -> set[str]:
    found = {f"[{label}]: {each['title']}" for label, each in env.get("references", {}).items()}
    for start, end in (token.map for token in tokens if token.type == "table_open" and token.map):
        header, *rows = (_CELL_END.split(line.strip("> \t|")) for line in lines[start:end])
        found.update(normal(cell) for row in rows for cell in row[len(header) :] if cell.strip())
    return found


class _Reader:
    def __init__(self, page: Page, tokens: list[Token], env: dict[str, Any]) -> None:
        self._page, self._tokens, self._env = page, tokens, env
        self._headings: list[tuple[int, str, bool]] = []
        self._lead_in = ""
        self._parents: list[str] = []
        self._offset = page.front.count("\n") + 1
        self._sole_title = sum(t.type == "heading_open" and t.tag == "h1" for t in tokens) == 1

    def read(self) -> None:
        index = 0
        while index < len(self._tokens):
            token = self._tokens[index]
            if token.type in ("ordered_list_open", "table_open", "blockquote_open"):
                index = self._whole(index)
            elif token.type in ("fence", "code_block", "html_block"):
                self._whole(index)
            elif token.type == "heading_open":
                index += 1
                self._heading(token, self._tokens[index])
            elif token.type == "list_item_open":
                self._parents.append("")
            elif token.type == "list_item_close":
                self._parents.pop()
            elif token.type == "inline":
                self._text(token)
            elif token.type == PLAIN_BULLETS:
                self._bullets(token)
            index += 1

    def _add(
        self,
        kind: Literal["text", "whole", "heading"],
        words: str,
        token: Token,
        links: tuple[str, ...],
    ) -> None:
        self._page.pieces.append(Piece(kind, words, *self._place(), self._line(token), links))

    def _place(self) -> tuple[frozenset[str], tuple[str, ...], bool]:
        """The context and section of what is read now, and whether it is negative."""
        narrow = [name for _, name, general in self._headings if not general]
        context = frozenset(filter(None, (*narrow, self._lead_in, *self._parents)))
        section = tuple(name for _, name, _ in self._headings)
        return context, section, any(map(_is_negative, context))

    def _line(self, token: Token) -> int:
        return self._offset + (token.map[0] if token.map else 0)

    def _bullets(self, token: Token) -> None:
        place = self._place()
        for line, source in enumerate(token.content.split("\n"), self._line(token)):
            text, links = _inline(source, self._env)
            self._page.pieces.append(Piece("text", normal(text), *place, line, links))

    def _heading(self, opening: Token, inline: Token) -> None:
        text, links = _inline(inline.content, self._env)
        unique_anchor(inline.content, self._page.anchors)
        name, level = normal(text).casefold().rstrip(":："), int(opening.tag[1])
        if not self._parents:
            while self._headings and self._headings[-1][0] >= level:
                self._headings.pop()
            self._lead_in = ""
        self._add("heading", name, opening, links)
        if not self._parents:
            is_title = level == 1 and self._sole_title
            self._headings.append((level, name, is_title or bool(_GENERAL.fullmatch(name))))

    def _text(self, token: Token) -> None:
        text, links = _inline(token.content, self._env)
        words = normal(text)
        leads = not self._parents and _LEAD_IN.fullmatch(token.content.strip())
        if leads and not _GENERAL.fullmatch(words.casefold()):
            self._lead_in = ""
            self._add("text", words, token, links)
            self._lead_in = words.casefold().rstrip(":：")
            return
        self._add("text", words, token, links)
        if self._parents and not self._parents[-1]:
            self._parents[-1] = words.casefold()

    def _whole(self, index: int) -> int:
        """Read a block that is one piece with all that is in it. Gives the index of its end."""
        first, depth = self._tokens[index], 0
        parts: list[str] = [str(first.attrs.get("start", ""))]
        links: list[str] = []
        for end in range(index, len(self._tokens)):
            token = self._tokens[end]
            depth += token.nesting
            if token.type == "inline":
                text, found = _inline(token.content, self._env)
                if self._tokens[end - 1].type == "heading_open":
                    unique_anchor(token.content, self._page.anchors)
                parts.append(normal(text))
                links += found
            elif token.type == "html_block":
                parts.append(token.content.strip())
                links += _html_links(token.content)
            elif token.type in ("fence", "code_block"):
                parts.append(f"{token.info.strip()}\n{token.content.rstrip()}")
            elif token.type in ("list_item_open", "tr_open"):
                parts.append("¶" * depth)
            if not depth:
                break
        words = " | ".join(filter(None, parts))
        if marker := _WHEN_MARKER.fullmatch(words):
            self._page.marked[tuple(name for _, name, _ in self._headings)] = marker[1]
        else:
            self._add("whole", words, first, tuple(links))
        return end


@lru_cache(maxsize=4096)
def _is_negative(label: str) -> bool:
    return bool(_NEGATIVE.search(label))
