"""How widely each block of a document applies: its headings, lead-ins and parent items."""

from bisect import bisect_right
from collections import Counter, defaultdict
from functools import cached_property
from typing import NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.basics.digests import sha256
from skillzip_lint.basics.patterns import WordList, regex
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.directives import is_comment
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import own_text, word_count
from skillzip_lint.words import conditions, place_words, rule_words

_GENERAL = regex(rf"[\W_]*+(?:{rule_words.GENERAL_HEADING})[\s:：.。!！]*")
_COUNTER_EXAMPLE = WordList(rule_words.COUNTER_EXAMPLE)
_QUOTED = WordList(rule_words.QUOTED_MATTER)
_PROCEDURE = WordList(rule_words.PROCEDURE)
_NUMBERED = regex(r"\d+[a-z]?[.):]")
_CONDITION = regex(rf"(?:{conditions.OPENING})|.*{conditions.ENDING}$")
_CASE_ONLY = regex(rf"(?!.*[,;，、]){conditions.GUARD}")
_COUNTER_EXAMPLE_TITLE = regex(rule_words.COUNTER_EXAMPLE_TITLE)
_BOLD_LABEL = regex(rb"(\*\*|__)[^\n]{1,200}?(?:(?::|\xef\xbc\x9a)\1|\1\s*(?::|\xef\xbc\x9a|\Z))")
_ENDS_IN_COLON = regex(rb"(?::|\xef\xbc\x9a)[*_]*\s*\Z")
_POINTS_FORWARD = WordList(place_words.WHAT_FOLLOWS)
_STOPS = tuple(stop + marks for stop in ".。!！" for marks in ("", "**"))
_TAG_LINE = regex(rb"\n[ \t]*+<(/?)([A-Za-z][\w-]*)(?:\s[^<>\n]*)?>")


class Scope(NamedTuple):
    labels: tuple[str, ...] = ()
    """What narrows the text, outermost first. With no label it is general."""
    counter_example: bool = False
    quoted: bool = False
    """The text is an example, template or output format."""
    procedure: bool = False
    rules: bool = False
    """The nearest heading declares its text to be rules or notes."""
    lead_in: Block | None = None
    """The lead-in or parent item that the text completes, unless that only names a case."""

    def covers(self, other: "Scope") -> bool:
        return (
            other.labels[: len(self.labels)] == self.labels
            and not self.counter_example
            and not other.counter_example
        )

    def under(self, text: str, label: str | None) -> "Scope":
        return Scope(
            (*self.labels, label) if label is not None else self.labels,
            self.counter_example or _COUNTER_EXAMPLE.found_in(text),
            self.quoted or _QUOTED.found_in(text),
            self.procedure or _PROCEDURE.found_in(text) or bool(_NUMBERED.match(text)),
            rules=label is None,
        )


def label_of(document: Document, block: Block) -> str:
    return " ".join(own_text(document, block).casefold().split()).rstrip(":：.。 ")


def is_general(label: str) -> bool:
    return bool(_GENERAL.fullmatch(label))


def title_of(document: Document) -> Block | None:
    """The only first-level heading, if it opens the document."""
    return document.derive(_title)


def title_label(document: Document) -> str:
    title = title_of(document)
    return label_of(document, title) if title else ""


def _title(document: Document) -> Block | None:
    first = next((b for b in document.body.children if not is_comment(document, b)), None)
    tops = [heading for heading in document.headings if heading.level == 1]
    return first if tops == [first] else None


def is_lead_in(document: Document, block: Block) -> bool:
    """Whether a top-level block governs what follows it."""
    if block.kind == "html":
        return not is_comment(document, block)
    if block.kind not in ("paragraph", "quote"):
        return False
    source = document.data[block.start : block.end].strip().lstrip(b"> ")
    if _BOLD_LABEL.match(source) or _ENDS_IN_COLON.search(source[-16:]):
        return True
    text = source.decode()
    if _POINTS_FORWARD.found_in(text):
        return True
    if word_count(text) <= 5 and not text.endswith((".", "。", ")", "`")):
        return True  # a label without markup, such as "Windows only"
    if text.startswith("**") and word_count(text) <= 8 and not text.endswith(_STOPS):
        return True  # a name with its type, as in an API reference
    following = block.sibling(1)
    return bool(following and following.kind == "list" and _CONDITION.match(text.casefold()))


class Scopes:
    """The scope of every block of one document. A section is read only if it is asked about."""

    def __init__(self, document: Document) -> None:
        self._document, self._title = document, title_of(document)
        self._sections: dict[Block | None, Scope] = {}
        self._inherited: dict[Block | None, Scope] = {}
        self._ends: dict[Block | None, Scope] = {}
        self._top: dict[Block, Scope] = {}
        self._items: dict[Block, Scope] = {}
        self._found: dict[Block, Scope] = {}
        self._lead_ins: set[Block] = set()

    def section(self, heading: Block | None) -> Scope:
        """The scope that a heading opens, before any lead-in."""
        if heading not in self._sections:
            if heading is None or heading is self._title:
                self._sections[heading] = self._opening()
            else:
                self._sections[heading] = self.around(heading).under(*self._labels[heading])
        return self._sections[heading]

    def around(self, heading: Block) -> Scope:
        """The scope that a heading stands in."""
        parent = self._document.parent_headings[heading]
        if parent not in self._inherited:
            last = self.own_blocks(parent)[-1:]
            limited = last and _limits_subsections(self._document, last[0])
            scope = self._read(parent)._replace(lead_in=None) if limited else self.section(parent)
            self._inherited[parent] = scope
        return self._inherited[parent]

    def leads_in(self, block: Block) -> bool:
        if block.parent is self._document.body:
            self._read(self._document.heading_above(block.start))
        return block in self._lead_ins

    def _opening(self) -> Scope:
        document, title = self._document, self._title
        names = paths.stem(document.path) + " " + (label_of(document, title) if title else "")
        in_skill_file = paths.name(document.path) == paths.SKILL_FILE
        return Scope(
            counter_example=not in_skill_file and bool(_COUNTER_EXAMPLE_TITLE.search(names))
        )

    @cached_property
    def _labels(self) -> dict[Block, tuple[str, str | None]]:
        """Each heading's text, and its label, which is None if the heading is general."""
        document, found = self._document, dict[Block, tuple[str, str | None]]()
        texts = {heading: label_of(document, heading) for heading in document.headings}
        uses = Counter((heading.level, text) for heading, text in texts.items())
        subjects = defaultdict[Block | None, Counter[str]](Counter)
        for heading, text in texts.items():
            siblings = subjects[document.parent_headings[heading]]
            # "Notes" after each of several subjects belongs to that subject, whatever its level.
            follows_a_subject = uses[heading.level, text] > 1 and siblings
            if heading is self._title or (not follows_a_subject and is_general(text)):
                found[heading] = text, None
            else:
                siblings[text] += 1
                found[heading] = text, text if siblings[text] == 1 else f"{text} ({siblings[text]})"
        return found

    def own_blocks(self, heading: Block | None) -> list[Block]:
        """Those between a heading and the next of any level."""
        headings = self._document.headings
        after = bisect_right(headings, heading.index, key=lambda h: h.index) if heading else 0
        end = headings[after].index if after < len(headings) else None
        return self._document.body.children[heading.index + 1 if heading else 0 : end]

    def _read(self, heading: Block | None) -> Scope:
        """Gives the scope at the end of a heading's own blocks."""
        if heading in self._ends:
            return self._ends[heading]
        document, chain = self._document, ""
        scope = section = self.section(heading)
        for block in self.own_blocks(heading):
            self._top[block] = scope
            if is_lead_in(document, block):
                self._lead_ins.add(block)
                text = label_of(document, block) or document.source(block).strip().casefold()
                if chain or not is_general(text):
                    # An earlier lead-in may still hold, so it is part of the later one's label.
                    chain = f"{text} ({_digest(chain)})" if chain else text
                    scope = _led(section, text, chain, block, scope)
        self._ends[heading] = scope
        return scope

    def _of_top(self, block: Block) -> Scope:
        if block.kind == "heading":
            return self.section(block)
        if block not in self._top:
            self._read(self._document.heading_above(block.start))
        return self._top[block]

    @cached_property
    def _enclosed(self) -> list[int]:
        return _enclosed_spans(self._document)

    def of(self, block: Block) -> Scope:
        if block.kind == "item" and block.parent:
            block = block.parent
        if block not in self._found:
            self._found[block] = self._find(block)
        return self._found[block]

    def _find(self, block: Block) -> Scope:
        parent = block.parent
        if parent is None:
            return self.section(None)
        if parent.parent is None:
            scope = self._of_top(block)
            index = bisect_right(self._enclosed, block.start)
            if index % 2:
                label = f"<{self._enclosed[index - 1]}>"
                return scope._replace(labels=(*scope.labels, label), quoted=True)
            return scope
        if parent.kind == "quote":
            outer = self.of(parent)
            return outer._replace(labels=(*outer.labels, f">{parent.start}"), quoted=True)
        if parent.kind != "item" or block.end <= parent.head_end:
            return self.of(parent)
        if parent not in self._items:
            text, outer = label_of(self._document, parent), self.of(parent)
            self._items[parent] = _led(outer, text, text, parent, outer)
        return self._items[parent]

    def is_enclosed(self, offset: int) -> bool:
        """Whether it lies between tags such as <details> or <example>."""
        return bool(bisect_right(self._enclosed, offset) % 2)

    def at(self, offset: int) -> Scope:
        return self.of(self._document.block_at(offset))


def _led(outer: Scope, text: str, label: str, block: Block, previous: Scope) -> Scope:
    scope = outer.under(text, label)
    names_a_case = _CASE_ONLY.fullmatch(text) and not _POINTS_FORWARD.found_in(text)
    return scope._replace(
        counter_example=scope.counter_example or previous.counter_example,
        quoted=scope.quoted or previous.quoted,
        lead_in=previous.lead_in if names_a_case else block,
    )


def _limits_subsections(document: Document, last: Block) -> bool:
    if not is_lead_in(document, last):
        return False
    text = label_of(document, last)
    return bool(_CONDITION.match(text)) or " only" in text or "仅" in text or "のみ" in text


def _digest(text: str) -> str:
    return sha256(text.encode())[:8]


def _enclosed_spans(document: Document) -> list[int]:
    """Starts and ends, in turn, of what stands between tags such as <details> or <example>."""
    spans, opened = [], dict[bytes, list[int]]()
    # A search that starts with a line break is much faster than one for the start of a line.
    offset = document.body_start
    for match in _TAG_LINE.finditer(b"\n" + document.data[offset:]):
        end = offset + match.end() - 1
        if document.block_at(end - 1).kind == "code":
            continue
        starts = opened.setdefault(match[2].lower(), [])
        if not match[1]:
            starts.append(offset + match.start())
        elif starts:
            spans.append((starts.pop(), end))
    bounds: list[int] = []
    for start, end in sorted(spans):
        if bounds and start <= bounds[-1]:
            bounds[-1] = max(bounds[-1], end)
        else:
            bounds += [start, end]
    return bounds
