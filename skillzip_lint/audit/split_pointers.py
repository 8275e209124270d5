"""The pointers of a split SKILL.md, read line by line, with the text that each stands for."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from skillzip_lint.audit.page import block_tokens, split_front, unique_anchor
from skillzip_lint.audit.version import Version, is_markdown
from skillzip_lint.words import fix_lines

_LINK = r"\[[^\[\]]*\]\(([^()\s]+)\)"
_POINTER = re.compile(
    "|".join(re.escape(w).replace(r"\{\}", _LINK) for w in fix_lines.POINTER_FORMS)
)
_UNSAID = re.compile(
    r"(?m)^[ \t>]*(?:[-*+][ \t]+(?:\[[ xX]\][ \t])?|\d+[.)][ \t]+)?|\]\([^()\n]*\)"
)
_ASCII_SIGNS = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_BETWEEN_PIECES = re.compile(r"…|[:：;] ")


def letters(markdown: str) -> str:
    """What a text says, without list markers, link targets, spacing and signs."""
    text = _UNSAID.sub("", markdown).encode().translate(None, _ASCII_SIGNS).decode()
    return text if text.isascii() else re.sub(r"\W+", "", text)


class Heading(NamedTuple):
    start: int
    end: int
    level: int
    text: str
    anchor: str


class Lines:
    """A Markdown file's body. Line numbers count from its first line, and from 0."""

    def __init__(self, data: bytes) -> None:
        self.front, body = split_front(data)
        self.lines, self.tokens = body.split("\n"), block_tokens(body)

    @cached_property
    def headings(self) -> list[Heading]:
        found, taken = [], set[str]()
        for token, inline in zip(self.tokens, self.tokens[1:], strict=False):
            if token.type == "heading_open" and token.map:
                anchor = unique_anchor(inline.content, taken)
                if not token.level:
                    start, end = token.map
                    found.append(Heading(start, end, int(token.tag[1]), inline.content, anchor))
        return found

    def under(self, heading: Heading) -> range:
        later = (h for h in self.headings if h.start > heading.start and h.level <= heading.level)
        return range(heading.end, next((h.start for h in later), len(self.lines)))


lines_of = lru_cache(maxsize=256)(Lines)


class Pointer(NamedTuple):
    span: range
    """Its lines in the root, with its titles and quotes."""
    text: str
    link: str
    target: str
    section: range
    """The lines of the target that it stands for."""
    own_lines: list[str]
    """Those of its titles and quotes that the target doesn't say: someone has edited either."""


def pointers_in(version: Version, path: str) -> Iterator[Pointer]:
    root, heading = lines_of(version.files[path]), ""
    tokens = root.tokens
    for index, token in enumerate(tokens):
        if token.level or not token.map:
            continue
        if token.type == "heading_open":
            heading = tokens[index + 1].content
        found = token.type == "paragraph_open" and _POINTER.fullmatch(tokens[index + 1].content)
        if not found:
            continue
        link = unquote(next(filter(None, found.groups())))
        target, fragment = version.target(path, link)
        if target == path or target not in version.files or not is_markdown(target):
            continue
        page = lines_of(version.files[target])
        named = [each for each in page.headings if each.anchor == fragment or not fragment]
        if named and letters(named[0].text) == letters(heading):
            section = page.under(named[0])
            said = letters("\n".join(page.lines[named[0].start : section.stop]))
            span = range(token.map[0], _end_of_pointer(root, index, said))
            text = "\n".join(root.lines[span.start : span.stop]).rstrip()
            own = [line for line in text.split("\n")[1:] if not _is_said(line, said)]
            yield Pointer(span, text, link, target, section, own)


def _is_said(line: str, said: str) -> bool:
    return all(letters(piece) in said for piece in _BETWEEN_PIECES.split(line))


def _end_of_pointer(root: Lines, index: int, said: str) -> int:
    """It reaches to the last title, or to a quote below the titles, that its target says too."""
    tokens = root.tokens
    end = (tokens[index].map or [0, 0])[1]
    takes_titles = tokens[index + 1].content.endswith((":", "："))
    index, is_next = index + 3, True
    if takes_titles and index < len(tokens) and tokens[index].type == "bullet_list_open":
        while tokens[index].type != "bullet_list_close" or tokens[index].level:
            item = tokens[index]
            if item.type == "list_item_open" and item.level == 1 and item.map:
                is_next = _is_said(root.lines[item.map[0]], said)
                end = item.map[1] if is_next else end
            index += 1
        index += 1
    quote = tokens[index] if is_next and index < len(tokens) else None
    if quote and quote.type == "blockquote_open" and quote.map:
        return quote.map[1] if _is_said(root.lines[quote.map[0]], said) else end
    return end
