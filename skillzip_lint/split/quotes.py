"""The prohibitions in a block, each as one line that can be read away from its place."""

from collections.abc import Iterator

from skillzip_lint import split_words
from skillzip_lint.documents.blocks import Block
from skillzip_lint.documents.document import Document
from skillzip_lint.documents.wording import word_count
from skillzip_lint.patterns import WordList, regex
from skillzip_lint.transforms.moving import Body

SHORT_SENTENCE = 4
"""Words. A prohibition as short as this leans on the sentence before it."""
LONGEST_CASE, LONGEST_LABEL = 30, 10
"""Words of a lead-in that is quoted with a prohibition under it."""

_EMPHATIC = regex(split_words.EMPHATIC_PROHIBITION)
_OPENS = regex(rf"(?i)(?:\A|[:：;；—]|\s-\s|[.!?] )[\W\d_]*(?:{split_words.OPENING_PROHIBITION})")
_FORBIDS = WordList(split_words.SIGNS_OF_PROHIBITION)
_OBLIGES = WordList(split_words.SIGNS_OF_OBLIGATION)
_OBLIGATION = regex(split_words.EMPHATIC_OBLIGATION)
_LEANS_BACK = regex(rf"(?i){split_words.NEEDS_THE_SENTENCE_BEFORE}")
_CONDITION = regex(rf"(?i){split_words.CONDITION}")
_LINE_START = regex(r"(?m)^[ \t>]*(?:[-*+][ \t]+(?:\[[ xX]\][ \t])?|\d+[.)][ \t]+)?")
_MARKUP = regex(r"(`+).*?\1|\*\*|!?\[([^\[\]]*)\]\([^()]*\)")
_HIDDEN = regex(r"<!--.*?-->|</?(?:a|img)\b[^<>]*>")
_SENTENCE = regex(
    r"(?:(`+).*?\1|\b(?:e\.g|i\.e|etc|vs)\.|[^.!?。！？]|[.!?](?![\"”’)*_]*(?:\s|\Z)))+"
    r"[.!?。！？]*[\"”’)）」*_]*"
)


def as_one_line(markdown: str) -> str:
    """Without list markers, bold and link targets. Code spans stay as they are."""
    text = " ".join(_LINE_START.sub("", markdown).split())
    text = _MARKUP.sub(lambda found: found[0] if found[1] else found[2] or "", text)
    pieces = (piece.strip() for piece in _HIDDEN.split(text)) if "`" not in text else [text.strip()]
    return " … ".join(filter(None, pieces))


class Quoter:
    def __init__(self, body: Body, *, with_obligations: bool) -> None:
        self._document, self._with_obligations = body.document, with_obligations
        self._has_any = self._may_hold_one(body.data.decode())
        self._start, self._last_lead_in = body.start, ""

    def quotes_in(self, block: Block) -> list[str]:
        """Those of a block and of all that is nested in it."""
        if not self._has_any or block.kind in ("code", "heading"):
            return []
        if not self._may_hold_one(self._document.source(block)):
            return []
        quotes = (self._quote(*each) for each in _texts(self._document, block))
        return list(filter(None, quotes))

    def _may_hold_one(self, markdown: str) -> bool:
        """Much quicker than looking sentence by sentence."""
        text = " ".join(markdown.replace("*", "").split()).lower()
        return _FORBIDS.found_in(text) or (self._with_obligations and _OBLIGES.found_in(text))

    def _quote(self, block: Block, text: str) -> str:
        sentences = _sentences(text)
        wanted = [
            index
            for index, sentence in enumerate(sentences)
            if _is_prohibition(sentence)
            or (self._with_obligations and _OBLIGATION.search(sentence))
        ]
        if not wanted:
            return ""
        chosen = sorted({each for index in wanted for each in _with_context(sentences, index)})
        lead_in = _lead_in(self._document, block, self._start)
        parts = [lead_in if lead_in != self._last_lead_in or word_count(lead_in) < 8 else ""]
        self._last_lead_in = lead_in
        for number, index in enumerate(chosen):
            if number and chosen[number - 1] != index - 1:
                parts.append("…")
            parts.append(sentences[index])
        if chosen[-1] == len(sentences) - 1 and text.endswith((":", "：")):
            parts.append("; ".join(_listed_under(self._document, block)) or "…")
        return " ".join(filter(None, parts))


def _sentences(text: str) -> list[str]:
    return [match[0].strip() for match in _SENTENCE.finditer(text)]


def _is_prohibition(sentence: str) -> bool:
    return bool(_EMPHATIC.search(sentence) or _OPENS.search(sentence))


def _texts(document: Document, block: Block) -> Iterator[tuple[Block, str]]:
    """Each paragraph, item or table row, with the block that it is or is in."""
    if block.kind == "table":
        for row in document.source(block).splitlines():
            yield block, as_one_line(row.strip(" \t>|")).replace(" | ", " — ")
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


def _with_context(sentences: list[str], index: int) -> Iterator[int]:
    """A prohibition must not seem to hold more widely than it does."""
    yield index
    sentence = sentences[index]
    if index and (word_count(sentence) <= SHORT_SENTENCE or _LEANS_BACK.search(sentence)):
        yield index - 1
    conditions = (each for each in range(index) if _CONDITION.match(sentences[each]))
    yield from list(conditions)[-1:]


def _lead_in(document: Document, block: Block, start: int) -> str:
    """The words that introduce the list that a block is in, if they end in a colon."""
    item = block if block.kind == "item" else block.parent
    if not item or item.kind != "item" or not item.parent:
        return ""
    bullets, outer = item.parent, item.parent.parent
    if outer and outer.kind == "item":
        text = document.text(outer.start, outer.head_end)
    else:
        above = bullets.sibling(-1)
        is_moving = above and above.kind == "paragraph" and above.start >= start
        text = document.source(above) if above and is_moving else ""
    lead = "".join(_sentences(as_one_line(text))[-1:])
    if not lead.endswith((":", "：")) or _is_prohibition(lead):
        return ""
    longest = LONGEST_CASE if _CONDITION.match(lead) else LONGEST_LABEL
    return lead if word_count(lead) <= longest else ""


def _listed_under(document: Document, block: Block) -> list[str]:
    """The items that complete "Never do these:"."""
    following = block.children[0] if block.kind == "item" and block.children else block.sibling(1)
    if not following or following.kind != "list":
        return []
    return [as_one_line(document.text(item.start, item.head_end)) for item in following.children]
