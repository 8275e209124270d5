"""Which files the agent is merely sent to read.

A file may also be sent on, counted, written to or used in place of other rules, and then it is
needed whole. There is no end to the ways of saying so, so it is reading that has to be shown.
"""

from functools import lru_cache

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import WordList, regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.graph import Edge, Graph
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.directives import is_comment
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.list_markers import MARKER
from skillzip_lint.markdown.plain_text import word_count
from skillzip_lint.markdown.scopes import Scopes, is_general, label_of, title_of
from skillzip_lint.markdown.sentences import SENTENCE_END
from skillzip_lint.markdown.surrounding_text import sentence_around
from skillzip_lint.words import conditions

MAX_ROUTE_BYTES = 2000
MAX_SHORT_ROUTE_WORDS = 7
"""With its link: "For" and "read", and a few words for the subject."""

# In the patterns below, § stands for a link or a path.
_FILE = regex(
    r"\[[^\[\]]*\](?:\([^()]*\)|\[[^\[\]]*\])|`[^`\s]*(?:\.md|/)[^`\s]*`|"
    r"(?<![!-~])\(?[!-'*-~]*?\.md\b|(?<![!-~])[!-~]+/(?![!-~])"
)
_MARKUP = regex(rf"^\s*(?:{MARKER}|>)\s+|\*+")
_FILES = r"(?:(?:the|our) )?(?:§|that file)(?:,? ?(?:and |or |then |[和或、と])?§)*"
_VERB = r"read|see|consult|refer to|load|open|follow|review|look (?:at|in)"
_CASE = rf"(?:{conditions.OPENING}|to )(?:(?! and )[^,;，；])*"
_PURPOSE = r"for|when|if|before|on|in|about|to (?:learn|see|understand|find)"
_NO_SECOND_ORDER = r"(?:(?!\b(?:and|then) (?:\w+ )?(?:it|them|its|the|each|every|a)\b)[^;])*"
_READS = regex(
    rf"(?:(?:^\W*|[:：(（—–] ?| - |[,;] (?=see ))(?:{_CASE}[,，]? ?)?"
    rf"(?:(?:first|then|also|always|please|you must|you should),? )*(?:{_VERB})"
    rf"(?: and (?:{_VERB}))?(?: also| all(?: of)?|(?: [\w-]+){{1,4}} (?:in|from|under))?:? |"
    r"\b(?:based on|according to)(?:(?: [\w-]+){1,3} in)? |"
    r"(?:\b(?:are|is|live|lives|listed|defined|described|documented|explained|details|found) in) |"
    rf"(?:^\W*|[，：（；]|时|前)(?:请|先|必须|务必|详情|详细内容)*"
    rf"(?:阅读|读取|先读|参[见考阅照]|[详请]?见|查[看阅])[:：]? ?){_FILES}"
    rf"(?: (?:file|guide|reference|first|(?:{_PURPOSE})\b{_NO_SECOND_ORDER})|"
    r" ?[:—–(-].*|[)）].*| ?(?:了解|获取)[^，]*)?\W*$|"
    rf"{_FILES} ?を(?:必ず)?(?:読|参照)[^、]*$"
)
_ENTRY = regex(
    rf"[^\w§]*+(?:[^§:：—–→]{{1,120}}(?:[:：—–→]| -) ?)?{_FILES}(?:(?: ?[:：—–(（→]| -).*|\W*)"
)
"""A line of an index: files, with a label before them or a description after."""
_OCCASION = r"(?:for|when|if|before) (?:(?!\b(?:you|your)\b)[^,:;§])+"
_SHORT_ORDER = regex(
    rf"(?:(?:{_OCCASION},? )?(?:first |then )?(?:read|see|use|follow) {_FILES}"
    rf"(?: first| {_OCCASION})?|(?:[^§，你]+[时前]，?)?[请先]*(?:阅?读|参见|见) ?§|"
    r"(?:[^§、]+(?:場合|とき)は?、?)?§ ?を(?:読|参照)[^§、]*|§)\W*"
)
_LISTED = regex(rf"[^\w§]*+{_FILES}(?:(?: ?[:：—–(（→]| -).*|\W*)")
_AN_OWNER = regex(r"(?i)\b(?:your|their|its|user|project|repo\w*)\b|\w['’]s\b|用户|项目")
_OTHER_OWNER = regex(
    r"(?:\b(?:your|their)|\w['’]s)(?: own)? §|§ (?:in|of|from) (?:\S+ ){0,3}(?:project|repo\w*)\b"
)
_HAS_A_CASE = regex(conditions.ANYWHERE)
_OPENS_A_ROUTE = regex(
    rf"\W*(?:{_CASE}[,，]? ?)?(?:(?:first|then|also|always|please),? )*(?:{_VERB})\b|"
    r"(?:[^§，：]+[时前]，?)?[请先]*(?:阅?读|参[见考阅照]|详?见|查[看阅])|[^:：]*§ ?を"
)
_SPEAKS_OF_READING = WordList(
    rf"\b(?:{_VERB}|references?|guides?|documentation|details?)\b|读|参[见考阅照]|详见|読"
)
_REPLACES = WordList(
    r"\b(?:instead|in place of|rather than|replac\w+|overrid\w+|ignor\w+|above|alone)\b|"
    r"代替|取代|而不是|忽略|上述|代わり|上記"
)


def used_otherwise(bundle: Bundle) -> dict[str, Edge]:
    """For each document, the first mention that may do more than send the agent to read it."""
    found: dict[str, Edge] = {}
    seen: set[int] = set()
    for document, edge in bundle.derive(Graph).all_edges():
        if id(edge.targets) in seen or edge.targets == (edge.source,):
            continue
        if any(map(paths.is_markdown, edge.targets)) and not _sends_to_read(document, edge):
            seen.add(id(edge.targets))
            found |= {path: edge for path in edge.targets if path not in found}
    return {path: edge for path, edge in found.items() if paths.name(path) != paths.SKILL_FILE}


def _sends_to_read(document: Document, edge: Edge) -> bool:
    at = edge.reference.used_at
    block = document.block_at(at)
    if block.parent and block.parent.kind == "item" and at < block.parent.head_end:
        block = block.parent
    is_text = block.kind not in ("body", "heading")
    if is_text and block.outermost in document.derive(_followed_by_other_text):
        return False
    if block.kind == "table":
        row = "".join(sentence_around(document, at, at))
        cells = [cell for cell in row.split("|") if edge.reference.text in cell] or [row]
        return not _REPLACES.found_in(row) and all(_routes(document, block, c) for c in cells)
    if block.kind not in ("paragraph", "item"):
        return True  # a heading or a listing; a file in a command is locked
    end = block.head_end if block.kind == "item" and at < block.head_end else block.end
    if end - block.start > MAX_ROUTE_BYTES:
        return False
    text = document.text(block.start, end)
    later = (
        block.parent.children[block.index + 1 :] if block.parent and block.kind == "item" else []
    )
    return _routes(document, block, text) and all(_names_a_file(document, b) for b in later[:1])


def _followed_by_other_text(document: Document) -> set[Block]:
    """What follows a route in its section may say what to do with the file."""
    found, is_followed = set(), False
    for block in reversed(document.body.children):
        if is_followed:
            found.add(block)
        if block.kind == "heading":
            is_followed = False
        elif not is_followed and block.kind != "rule" and not is_comment(document, block):
            parts = block.children if block.kind == "list" else [block]
            is_followed = not all(is_route(document, part) for part in parts)
    return found


def _names_a_file(document: Document, block: Block) -> bool:
    return block.end - block.start <= MAX_ROUTE_BYTES and bool(_FILE.search(document.source(block)))


def is_route(document: Document, block: Block) -> bool:
    """An order to read a file, an entry of an index, or a table that names a file in each row."""
    text = document.source(block)
    if block.kind == "table":
        return all(".md" in row for row in text.splitlines()[2:])
    return block.kind in ("paragraph", "item") and only_sends_to_read(text)


def is_bare_route(document: Document, block: Block) -> bool:
    """A route with no sentence of its own before it."""
    if not is_route(document, block):
        return False
    return block.kind == "table" or "§" in SENTENCE_END.split(_outline(document.source(block)))[0]


def only_sends_to_read(text: str) -> bool:
    if paths.SKILL_FILE in text:  # to use a skill is to read it
        text = text.replace("use [", "read [").replace("Use [", "Read [")
    return len(text) <= MAX_ROUTE_BYTES and bool(_kind_of_route(text))


def is_short_order_to_read(text: str) -> bool:
    """As in "For CSV input, read X", which has no room to say who is to read it."""
    text = _outline(text[:MAX_ROUTE_BYTES])
    return word_count(text) <= MAX_SHORT_ROUTE_WORDS and bool(_SHORT_ORDER.fullmatch(text))


def names_a_case(text: str) -> bool:
    return bool(_HAS_A_CASE.search(_outline(text[:MAX_ROUTE_BYTES])))


def is_followed_by_the_agent(document: Document, at: int, *, beyond_doubt: bool) -> bool:
    """Whether the link at this offset is a route, and not text for the agent to write.

    "See [setup](setup.md)" can be either. It is beyond doubt if nothing around it could make it
    a sample or someone else's file: its sentence says no more than that, and its section has only
    routes, under the title or a heading such as "References".
    """
    block, scope = document.block_at(at), document.derive(Scopes).at(at)
    if scope.quoted or block.kind not in ("paragraph", "item", "table"):
        return False
    before, after = sentence_around(document, at, at)
    cell = before.rpartition("|")[2] + after.partition("|")[0]
    text = _outline(cell if block.kind == "table" else before + after)
    is_listed = _LISTED.fullmatch(text)
    if not is_listed and not _OPENS_A_ROUTE.match(text):
        return False
    if (is_listed or scope.lead_in) and not _is_index(document, block):
        return False
    if not beyond_doubt:
        return not _OTHER_OWNER.search(text)
    if not _SHORT_ORDER.fullmatch(text) or _AN_OWNER.search(before + after):
        return False
    heading = document.heading_above(at)
    label = label_of(document, heading) if heading and heading is not title_of(document) else ""
    is_for_routes = not label or is_general(label) or _SPEAKS_OF_READING.found_in(label)
    return is_for_routes and heading in document.derive(_sections_of_routes)


def _sections_of_routes(document: Document) -> set[Block | None]:
    return {
        heading
        for heading in (None, *document.headings)
        if all(
            is_route(document, part) or part.kind == "rule" or is_comment(document, part)
            for block in document.derive(Scopes).own_blocks(heading)
            for part in (block.children if block.kind == "list" else [block])
        )
    }


def _outline(text: str) -> str:
    if "[" in text or "/" in text or ".md" in text:
        text = _FILE.sub("§", text)
    return " ".join(_MARKUP.sub("", text).lower().split())


def _routes(document: Document, block: Block, text: str) -> bool:
    kind = _kind_of_route(text)
    return kind == "order" or (kind == "entry" and _is_index(document, block))


@lru_cache(maxsize=4096)
def _kind_of_route(text: str) -> str:
    """An "order" to read, an "entry" of an index, or "" for anything else."""
    text = _outline(text)
    names_no_file = text[:1].isalnum() and "§" not in text and "that file" not in text
    if names_no_file or _REPLACES.found_in(text):
        return ""
    parts = [part for part in SENTENCE_END.split(text) if part.strip()]
    # What follows the first file may say what to do with it, so it must be a route too.
    first = next((number for number, part in enumerate(parts) if "§" in part), 0)
    if all(map(_READS.search, parts[first:])):
        return "order"
    return "entry" if _ENTRY.fullmatch(text) else ""


def _is_index(document: Document, block: Block) -> bool:
    """What introduces a list or table says what its files are for."""
    parent = next((each for each in block.ancestors() if each.kind == "item"), None)
    lead_in = parent or block.outermost.sibling(-1)
    if not lead_in or lead_in.kind not in ("paragraph", "item"):
        return True
    text = label_of(document, lead_in)
    if _REPLACES.found_in(text):
        return False
    if block.kind == "table":
        text += " " + document.text(block.start, document.line_end(block.start))
    is_entry = not parent and _kind_of_route(document.source(lead_in)[:MAX_ROUTE_BYTES])
    return bool(is_entry) or is_general(text) or _SPEAKS_OF_READING.found_in(text)
