"""What a pointer says of the moved text: its titles, and the prohibitions that stay in sight."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum

from skillzip_lint import split_words
from skillzip_lint.documents.blocks import Block
from skillzip_lint.documents.document import Document
from skillzip_lint.documents.wording import CJK, own_text, word_count
from skillzip_lint.patterns import regex
from skillzip_lint.split.quotes import Quoter, as_one_line
from skillzip_lint.split.section_kinds import is_changelog
from skillzip_lint.transforms.moving import Body, heading_markdown

TITLE_WORDS, OPENING_WORDS, SHORT_WORDS = 16, 9, 6
LONG_LIST = 1600
"""Bytes."""
MOST_ROWS = 30
"""A longer table is named by its heading alone."""

_BOLD_LEAD = regex(
    r"(?s)\A\s*(?:[-*+]\s+|\d+[.)]\s+|>\s*)?(?:\[[ xX]\]\s)?[^\w*`]{0,4}(?:\d+[a-z]?[.)]\s)?"
    r"\*\*(\S.{0,400}?)\*\*(.*)"
)
_BOLD_ANYWHERE = regex(r"(?m)^[ \t>*+-]*?\*\*([^*\n]{1,80})\*\*")
_WORD = regex(rf"`[^`]*`\S*|[{CJK}]{{1,2}}|[^\s`{CJK}]+|`")
_END_OF_CLAUSE = regex(r"[.:;!?](?=\s)|\s[—–]\s|[。：；！？]")
_FIRST_CELL = regex(r"\s*\|?((?:\\\||[^|])*)")
_STRONG_WORDS = regex(
    rf"\bNOT\b|{split_words.EMPHATIC_PROHIBITION}|(?i:{split_words.OPENING_PROHIBITION})"
)


class Detail(IntEnum):
    """How much a pointer lists. A root that would not fit otherwise gets less."""

    SHORT = 0
    """The nearest level of titles, cut to a few words."""
    NEAREST = 1
    TITLES = 2
    """Headings of every level, and the bold lead-ins of entries."""
    ALL = 3
    """Also the rows of a table of problems, and what must always be done."""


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
    end = block.head_end if block.kind == "item" else block.end
    found = _BOLD_LEAD.match(document.text(block.start, end))
    if not found:
        return ""
    lead, rest = as_one_line(found[1]).strip(" :：.。"), found[2].lstrip()
    has_colon = found[1].endswith((":", "：")) or rest.startswith((":", "："))
    is_label = word_count(lead) <= 2 and "`" not in lead and (has_colon or not rest)
    if is_label and (block.kind != "item" or document.derive(_bold_uses)[lead] > 1):
        return ""
    if word_count(lead) <= 2 and not has_colon and rest[:1].isalnum():
        return _opening(document, block)  # the first words of a sentence, stressed
    return lead if document.derive(_bold_uses)[lead] <= 2 else ""


def _bold_uses(document: Document) -> Counter[str]:
    leads = _BOLD_ANYWHERE.findall(document.text(document.body_start, len(document.data)))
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
    text = as_one_line(document.text(block.start, block.head_end))
    text = shortened(text, OPENING_WORDS)
    ends = (
        end for end in _END_OF_CLAUSE.finditer(text) if text.count("`", 0, end.start()) % 2 == 0
    )
    clause = next((text[: e.start()] for e in ends if word_count(text[: e.start()]) >= 4), text)
    return clause.rstrip(".。:：")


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
        if block.kind == "table" and are_problems and detail is Detail.ALL:
            entries += (Entry(cell, is_inner) for cell in _first_cells(document, block))
    return _merged(entries)


def _with_quotes(
    body: Body, blocks: list[Block], detail: Detail
) -> Iterator[tuple[Block, list[str]]]:
    """What a changelog forbids may no longer hold, so it is not quoted."""
    document = body.document
    changelog_level = body.heading.level if is_changelog(own_text(document, body.heading)) else 0
    quoter = Quoter(body, with_obligations=detail is Detail.ALL)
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
        if title and quotes and quotes[0].startswith(title.removesuffix("…")):
            title, *quotes = quotes
        if quotes or (title and entry.is_listed):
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
    bold = {block: bold_title(document, block) for block in blocks}
    titled_items = Counter(block.parent for block in blocks if block.kind == "item" and bold[block])
    is_under_a_heading = is_under_a_title = False
    for block in blocks:
        if block.kind == "heading":
            is_under_a_heading, is_under_a_title = True, False
            if detail >= Detail.TITLES or block.level == nearest:
                yield block, shortened(as_one_line(heading_markdown(document, block)), words)
        elif is_under_a_heading and detail < Detail.TITLES:
            continue
        elif block.kind != "item" or not block.parent:
            if bold[block]:
                is_under_a_title = True
                yield block, shortened(bold[block], words)
            elif is_added and block is blocks[0] and block.kind == "paragraph":
                yield block, _opening(document, block)
        elif is_added and not (is_under_a_heading or is_under_a_title):
            yield block, shortened(bold[block], words) or _opening(document, block)
        elif _is_a_list_of_entries(block.parent, titled_items[block.parent], are_problems):
            if bold[block] or are_problems:
                yield block, shortened(bold[block], words) or _opening(document, block)
        elif are_problems and word_count(bold[block]) > 2:
            yield block, shortened(bold[block], words)


def _is_a_list_of_entries(bullets: Block, titled: int, are_problems: bool) -> bool:
    """A short list of steps or details is no more than one entry, and would read as all of it."""
    is_long = bullets.end - bullets.start > (LONG_LIST if bullets.ordered else LONG_LIST // 2)
    return 2 * titled >= len(bullets.children) and (are_problems or is_long)


def _first_cells(document: Document, table: Block) -> list[str]:
    rows = document.source(table).splitlines()[2:]
    cells = [as_one_line(found[1]) for row in rows if (found := _FIRST_CELL.match(row))]
    if len(cells) > MOST_ROWS or not all(any(map(str.isalpha, cell)) for cell in cells):
        return []
    return [shortened(cell, OPENING_WORDS) for cell in cells]
