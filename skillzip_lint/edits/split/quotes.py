"""The prohibitions in a block, each as one line that can be read away from its place."""

from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache

from skillzip_lint.basics.patterns import WordList, regex
from skillzip_lint.edits.move.section_body import Body
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.list_markers import BULLET, CHECKBOX, NUMBER
from skillzip_lint.markdown.plain_text import word_count
from skillzip_lint.markdown.sentences import sentences_of
from skillzip_lint.words import conditions, section_words

SHORT_BLOCK = 80
"""Words. A paragraph, item or row as short as this is quoted whole."""
LONGEST_CASE = 30
"""Words of a condition that is quoted with a prohibition in the list under it."""

_EMPHATIC = regex(section_words.EMPHATIC_PROHIBITION)
_OPENS = regex(rf"(?i)(?:\A|[:：;；—]|\s-\s|[.!?] )[\W\d_]*(?:{section_words.OPENING_PROHIBITION})")
_SIGNS = WordList(section_words.SIGNS_OF_QUOTES)
_CONSENT = regex(section_words.ASKS_FOR_CONSENT)
_SKIPS_STEPS = regex(section_words.SKIPS_STEPS)
_WARNING = regex(section_words.WARNING)
_OBLIGATION = regex(section_words.EMPHATIC_OBLIGATION)
_CONDITION = regex(conditions.ANYWHERE)
_LINE_START = regex(rf"\n[ \t>]*(?:{BULLET}[ \t]+(?:{CHECKBOX}[ \t])?|{NUMBER}[ \t]+)?")
_MARKUP = regex(r"(?=[`*!\[])(?:(`+).*?\1|\*\*|!?\[([^\[\]]*)\]\([^()]*\))")
_HIDDEN = regex(r"<!--.*?-->|</?(?:a|img)\b[^<>]*>")
_SPACE_AFTER_A_STOP = regex(r"(?<=[。！？]) ")
_BETWEEN_CELLS = regex(r"(`[^`]*`)| \| ")
_NUMBERS = regex(r"[\d—]+")


def as_one_line(markdown: str) -> str:
    """Without list markers, bold and link targets. Code spans stay as they are."""
    text = " ".join(_LINE_START.sub("\n", f"\n{markdown}").split())
    if "**" in text or "](" in text:
        text = _MARKUP.sub(lambda found: found[0] if found[1] else found[2] or "", text)
    if "`" in text or "<" not in text:
        return text.strip()
    return " … ".join(filter(None, map(str.strip, _HIDDEN.split(text))))


def names_a_case(text: str) -> bool:
    return bool(_CONDITION.search(text))


class Urgency(IntEnum):
    """Why a sentence would be quoted. A pointer with little room quotes only the most urgent."""

    NONE = 0
    OBLIGATION = 1
    WARNING = 2
    PROHIBITION = 3


class Quoter:
    def __init__(self, body: Body, least: Urgency) -> None:
        self._document, self._start, self._least = body.document, body.start, least

    def quotes_in(self, block: Block) -> list[str]:
        """Those of a block and of all that is nested in it."""
        found = self._document.derive(_texts_with_signs)
        if block not in found:
            is_text = block.kind not in ("code", "heading")
            has_any = is_text and _may_hold_one(self._document.source(block))
            texts = _texts(self._document, block) if has_any else ()
            found[block] = [each for each in texts if _may_hold_one(each[1])]
        return list(filter(None, (self._quote(*each) for each in found[block])))

    def _quote(self, block: Block, text: str) -> str:
        sentences = sentences_of(text)
        wanted = [n for n, sentence in enumerate(sentences) if _urgency(sentence) >= self._least]
        if not wanted:
            return ""
        is_a_label = text.endswith((":", "：")) or word_count(_NUMBERS.sub("", text)) < 6
        if is_a_label and not any(map(_is_prohibition, sentences)):
            return ""
        is_whole = block.kind == "table" or word_count(text) <= SHORT_BLOCK
        chosen = range(len(sentences)) if is_whole else _with_context(sentences, wanted)
        parts = [_lead_in(self._document, block, self._start)]
        for index, sentence in enumerate(sentences):
            if index in chosen:
                parts.append(sentence)
            elif parts[-1] != "…" and (parts[-1] or len(parts) > 1):
                parts.append("…")
        if parts[-1] == "…":
            parts.pop()
        elif text.endswith((":", "：")):
            parts.append("; ".join(_listed_under(self._document, block)) or "…")
        return _SPACE_AFTER_A_STOP.sub("", " ".join(filter(None, parts)))


def _texts_with_signs(document: Document) -> dict[Block, list[tuple[Block, str]]]:
    """Filled as blocks are asked about, since a plan tries each with several kinds of pointer."""
    return {}


@lru_cache(maxsize=4096)
def _urgency(sentence: str) -> Urgency:
    if not _may_hold_one(sentence):
        return Urgency.NONE
    if sentence.endswith(("?", "？")) and not _EMPHATIC.search(sentence):
        return Urgency.NONE
    if _is_prohibition(sentence):
        return Urgency.PROHIBITION
    if any(pattern.search(sentence) for pattern in (_WARNING, _CONSENT, _SKIPS_STEPS)):
        return Urgency.WARNING
    return Urgency.OBLIGATION if _OBLIGATION.search(sentence) else Urgency.NONE


@lru_cache(maxsize=4096)
def _may_hold_one(markdown: str) -> bool:
    """Much quicker than looking sentence by sentence."""
    return _SIGNS.found_in(" ".join(markdown.replace("*", "").replace("_", " ").split()))


def _is_prohibition(sentence: str) -> bool:
    return bool(_EMPHATIC.search(sentence) or _OPENS.search(sentence))


def _texts(document: Document, block: Block) -> Iterator[tuple[Block, str]]:
    """Each paragraph, item or table row, with the block that it is or is in."""
    if block.kind == "table":
        header, _, *rows = document.source(block).splitlines()
        for row in [header, *rows] if _EMPHATIC.search(header) else rows:
            text = as_one_line(row.strip(" \t>|"))
            yield block, _BETWEEN_CELLS.sub(lambda found: found[1] or " — ", text)
    elif block.kind in ("paragraph", "heading", "html"):
        yield block, as_one_line(document.source(block))
    elif block.kind != "code":
        # The text of an item in a tight list is in no paragraph.
        start = block.start
        for child in block.children:
            yield block, as_one_line(document.text(start, child.start))
            yield from _texts(document, child)
            start = child.end
        yield block, as_one_line(document.text(start, block.end))


def _with_context(sentences: list[str], wanted: list[int]) -> set[int]:
    """With the block's subject and the last condition, lest one seem to hold more widely."""
    chosen, condition = {0}, 0
    wanted_set = set(wanted)
    for index, sentence in enumerate(sentences):
        if index in wanted_set:
            chosen |= {condition, max(index - 1, 0), index, index + 1}
        if _CONDITION.search(sentence):
            condition = index
    return chosen


def _lead_in(document: Document, block: Block, start: int) -> str:
    """The condition that introduces the list that a block is in."""
    item = block if block.kind == "item" else block.parent
    if not item or item.kind != "item" or not item.parent:
        return ""
    bullets, outer = item.parent, item.parent.parent
    if outer and outer.kind == "item":
        text = document.head(outer)
    else:
        above = bullets.sibling(-1)
        is_moving = above and above.kind == "paragraph" and above.start >= start
        text = document.source(above) if above and is_moving else ""
    lead = "".join(sentences_of(as_one_line(text))[-1:])
    if not lead.endswith((":", "：")) or _is_prohibition(lead):
        return ""
    return lead if _CONDITION.search(lead) and word_count(lead) <= LONGEST_CASE else ""


def _listed_under(document: Document, block: Block) -> list[str]:
    """The items, or the short command, that complete "Never do this:"."""
    following = block.children[0] if block.kind == "item" and block.children else block.sibling(1)
    if following and following.language is not None:
        lines = [line.strip() for line in document.source(following).strip().splitlines()[1:-1]]
        is_short = len(lines) <= 2 and not any("`" in line for line in lines)
        return [f"`{line}`" for line in lines if line and is_short]
    if not following or following.kind != "list":
        return []
    return [as_one_line(document.head(item)) for item in following.children]
