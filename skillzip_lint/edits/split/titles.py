"""What a pointer says of the moved text: its titles, and the prohibitions that stay in sight."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum

from skillzip_lint.basics.patterns import regex
from skillzip_lint.edits.move.section_body import Body, heading_markdown
from skillzip_lint.edits.split.quotes import Quoter, Urgency, as_one_line
from skillzip_lint.edits.split.section_kinds import is_changelog
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.list_markers import CHECKBOX, MARKER
from skillzip_lint.markdown.plain_text import CJK, own_text, word_count
from skillzip_lint.markdown.sentences import sentences_of
from skillzip_lint.words import section_words

TITLE_WORDS, SHORT_WORDS = 25, 6
MOST_ROWS = 30
LONG_LIST = 1600
"""Bytes. The bold words in a shorter stretch are steps or details, rather than titles."""

_BOLD_LEAD = regex(
    rf"(?s)\A\s*(?:{MARKER}\s+|>\s*)?(?:{CHECKBOX}\s)?[^\w*`]{{0,4}}(?:\d+[a-z]?[.)]\s)?"
    r"\*\*(\S.{0,400}?)\*\*(.*)"
)
_BOLD_ANYWHERE = regex(r"\n[ \t>*+-]*?\*\*([^*\n]{1,80})\*\*")
_GOOD_OR_BAD = regex("[❌✅✓✗]")
_NUMBERING = regex(r"[(（][^()（）]*[)）]|\d[\d.-]*")
_WORD = regex(rf"`[^`]*`\S*|[{CJK}]{{1,2}}|[^\s`{CJK}]+|`")
_FIRST_CELL = regex(r"\s*\|?((?:\\\||[^|])*)")
_STRONG_WORDS = regex(
    rf"\bNOT\b|{section_words.EMPHATIC_PROHIBITION}|(?i:{section_words.OPENING_PROHIBITION})"
)


class Detail(IntEnum):
    """How much a pointer lists. A root that would not fit otherwise gets less."""

    SHORT = 0
    """The nearest level of titles, cut to a few words."""
    NEAREST = 1
    TITLES = 2
    """Headings of every level, the bold lead-ins of entries, and warnings of loss."""
    ALL = 3
    """Also the rows of tables, and what must always be done."""


_QUOTED_FROM = {Detail.ALL: Urgency.OBLIGATION, Detail.TITLES: Urgency.WARNING}


@dataclass
class Entry:
    title: str
    """Empty for the text above the first title."""
    is_inner: bool = False
    """It stands under another title."""
    is_listed: bool = True
    """If not, it is named only to say where its quotes hold."""
    quotes: list[str] = field(default_factory=list)


def bold_title(document: Document, block: Block) -> str:
    """The bold words that open a paragraph or item, unless they are a label such as "Fix:"."""
    if block.kind not in ("paragraph", "item", "quote"):
        return ""
    found = _BOLD_LEAD.match(document.head(block))
    if not found:
        return ""
    lead, rest = as_one_line(found[1]).strip(" :：.。"), found[2].lstrip()
    has_colon = found[1].endswith((":", "：")) or rest.startswith((":", "："))
    uses = document.derive(_bold_uses)[lead]
    if uses > 2 or not any(map(str.isalpha, lead)) or _GOOD_OR_BAD.search(found[0][:12]):
        return ""
    if word_count(_NUMBERING.sub("", lead)) > 2 or "`" in lead:
        return lead
    if rest and (any(map(str.isdigit, lead)) or (not has_colon and rest[0].isalnum())):
        return _opening(document, block)  # "Bug 3", or the stressed first words of a sentence
    is_label = uses > 1 or (block.kind != "item" and (has_colon or not rest))
    return "" if is_label else lead


def _bold_uses(document: Document) -> Counter[str]:
    leads = _BOLD_ANYWHERE.findall("\n" + document.text(document.body_start, len(document.data)))
    return Counter(lead.strip(" :：.。") for lead in leads)


def is_forbidding(title: str) -> bool:
    return bool(_STRONG_WORDS.search(title))


def shortened(text: str, words: int) -> str:
    """Cut between words, and never inside a code span or a prohibition."""
    found = list(_WORD.finditer(text))
    if len(found) <= words + 2 or (len(found) <= 2 * words and is_forbidding(text)):
        return text
    return text[: found[words - 1].end()].rstrip(",，:") + "…"


def _opening(document: Document, block: Block) -> str:
    """Its first sentence."""
    text = as_one_line(document.head(block))
    sentences = sentences_of(text[:1000]) or [text]
    opening = " ".join(sentences[:2]) if word_count(sentences[0]) < 4 else sentences[0]
    return shortened(opening.rstrip(".。:："), TITLE_WORDS)


def entries_of(body: Body, detail: Detail, *, are_problems: bool, is_added: bool) -> list[Entry]:
    """`is_added` is for text that joins a list of titles, where every entry needs one."""
    document = body.document
    blocks = [each for block in body.blocks for each in _items_or_whole(block)]
    titles = dict(_titles(document, blocks, detail, are_problems=are_problems, is_added=is_added))
    nearest = min((block.level for block in blocks if block.kind == "heading"), default=0)
    entries, is_inner = [Entry("")], False
    governing = entries[0]  # what an item's title says ends with the item
    for block, quotes in _with_quotes(body, blocks, detail):
        entry = governing
        if block.kind == "heading":
            title = titles.get(block) or as_one_line(heading_markdown(document, block))
            is_listed = block in titles or is_forbidding(title)
            entry = Entry(title, is_inner and block.level > nearest, is_listed)
            is_inner = is_inner or block.level == nearest
        elif block in titles:
            entry = Entry(titles[block], is_inner)
        if entry is not governing:
            entries.append(entry)
            governing = governing if block.kind == "item" else entry
        entry.quotes += quotes
        if block.kind == "table" and detail is Detail.ALL and not is_inner:
            entries += map(Entry, _row_titles(document, block, are_problems))
    return _merged(entries)


def _row_titles(document: Document, table: Block, are_problems: bool) -> list[str]:
    """The symptoms in a table of problems, or the names in a table of options on one line."""
    rows = document.source(table).splitlines()[2:]
    cells = [as_one_line(found[1]) for row in rows if (found := _FIRST_CELL.match(row))]
    if not cells or len(cells) > MOST_ROWS or not all(any(map(str.isalpha, c)) for c in cells):
        return []
    if are_problems:
        return [shortened(cell, TITLE_WORDS) for cell in cells]
    are_names = all(cell.startswith("`") and len(cell) <= 40 for cell in cells)
    return ["; ".join(cells)] if are_names else []


def _with_quotes(
    body: Body, blocks: list[Block], detail: Detail
) -> Iterator[tuple[Block, list[str]]]:
    """What a changelog forbids may no longer hold, so it is not quoted."""
    document = body.document
    changelog_level = body.heading.level if is_changelog(own_text(document, body.heading)) else 0
    quoter = Quoter(body, _QUOTED_FROM.get(detail, Urgency.PROHIBITION))
    for block in blocks:
        if block.kind == "heading" and not 0 < changelog_level < block.level:
            changelog_level = block.level if is_changelog(own_text(document, block)) else 0
        yield block, [] if changelog_level else quoter.quotes_in(block)


def _merged(entries: list[Entry]) -> list[Entry]:
    """Each title once, and none twice because it is also the start of its own quote."""
    merged: dict[tuple[str, str], Entry] = {}
    outer = ""
    for entry in entries:
        if not entry.is_inner:
            outer = entry.title
        title, quotes = entry.title, entry.quotes
        quotes = [quote for quote in quotes if quote.rstrip(" …:：.。") not in title]
        is_listed = entry.is_listed or len(quotes) < len(entry.quotes)
        is_repeated = title and quotes and quotes[0].startswith(title.removesuffix("…"))
        if is_repeated and word_count(quotes[0]) <= 3 * TITLE_WORDS and quotes[0][-1] != "…":
            title, *quotes = quotes
        if quotes or (title and is_listed):
            kept = merged.setdefault((outer, title), Entry(title, entry.is_inner))
            kept.quotes = list(dict.fromkeys([*kept.quotes, *quotes]))
    return list(merged.values())


def _items_or_whole(block: Block) -> list[Block]:
    return block.children if block.kind == "list" else [block]


def _titles(
    document: Document, blocks: list[Block], detail: Detail, *, are_problems: bool, is_added: bool
) -> Iterator[tuple[Block, str]]:
    words = SHORT_WORDS if detail is Detail.SHORT else TITLE_WORDS
    nearest = min((block.level for block in blocks if block.kind == "heading"), default=0)
    runs: list[list[Block]] = [[]]
    for block in blocks:
        if block.kind != "heading":
            runs[-1].append(block)
            continue
        runs.append([])
        if detail >= Detail.TITLES or block.level == nearest:
            yield block, shortened(as_one_line(heading_markdown(document, block)), words)
    for number, run in enumerate(runs if detail >= Detail.TITLES else runs[:1]):
        is_new = is_added and number == 0
        are_entries = is_new or (are_problems and number == 0)
        if not run or not (are_entries or run[-1].end - run[0].start > LONG_LIST):
            continue
        found = list(_entry_titles(document, run, are_problems, is_new))
        if not are_entries:
            # Elsewhere, bold words that lead into a list or a sample are no subject of their own.
            found = [each for each in found if _names_a_subject(document, *each)]
        if are_entries or len(found) > 1:
            yield from ((block, shortened(title, words)) for block, title in found)


def _names_a_subject(document: Document, block: Block, title: str) -> bool:
    leads_in = document.source(block).rstrip("*\r\n ").endswith((":", "："))
    return word_count(title) >= (5 if leads_in else 3)


def _entry_titles(
    document: Document, blocks: list[Block], are_problems: bool, is_added: bool
) -> Iterator[tuple[Block, str]]:
    """The titles in a stretch without headings."""
    bold = {block: bold_title(document, block) for block in blocks}
    titled_items = Counter(block.parent for block in blocks if block.kind == "item" and bold[block])
    is_under_a_title = False
    for block in blocks:
        if block.kind != "item" or not block.parent:
            is_first_added = is_added and block is blocks[0] and block.kind == "paragraph"
            is_a_label = titled_items and word_count(bold[block]) < 4  # within an item's entry
            if (bold[block] and not is_a_label) or is_first_added:
                is_under_a_title = True
                yield block, bold[block] or _opening(document, block)
            continue
        bullets = block.parent
        is_long = bullets.end - bullets.start > LONG_LIST
        are_entries = (are_problems and not is_under_a_title) or is_long
        is_titled_list = are_entries and 2 * titled_items[bullets] >= len(bullets.children)
        if (is_added and not is_under_a_title) or (is_titled_list and are_problems):
            yield block, bold[block] or _opening(document, block)
        elif are_entries and bold[block]:
            yield block, bold[block]


def names_every_entry(body: Body) -> bool:
    """Otherwise "if any of these" would turn readers away from what has no title."""
    first = body.blocks[0].outermost
    if first.kind == "list":
        return first in body.document.derive(_titled_lists)
    return first.kind in ("heading", "table") or bool(bold_title(body.document, first))


def _titled_lists(document: Document) -> set[Block]:
    """Found once, since a long list is cut into many bodies."""
    return {
        block
        for block in document.body.children
        if block.kind == "list"
        and 2 * sum(bool(bold_title(document, item)) for item in block.children)
        >= len(block.children)
    }
