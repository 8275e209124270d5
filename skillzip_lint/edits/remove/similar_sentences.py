"""Sentences that say nearly the same, found through an index and then compared word by word."""

import re
import string
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import accumulate, chain, combinations, compress, filterfalse
from operator import attrgetter
from typing import NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.file_roles import is_handed_on
from skillzip_lint.bundle.findings import Place, place_in
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.bundle.protected_files import ProtectedFiles
from skillzip_lint.bundle.read_order import prerequisites
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import may_hold_cjk
from skillzip_lint.markdown.scopes import Scope, Scopes
from skillzip_lint.markdown.units import Modality, guard_of, modality_of
from skillzip_lint.words import rule_words

KEY_BYTES = 18
FILLER_BYTES = 4
"""What articles, endings and the like may add to the key of a sentence with the same words."""
MAX_GROUP = 12
"""More look-alikes than this in one file are a generated series, not copies."""
MIN_WORDS = 4

_STOP = rb"\.[ \r\n]"
_FULL_STOP, _SENTENCE_BREAK = regex(_STOP), regex(_STOP + rb"|\xe3\x80\x82")
_CODE = regex(rb"`[^`\0\1]*`")
_NOT_IN_KEY = (string.punctuation + string.whitespace + string.digits + "notildaNOTILDA’").encode()
_LOWER = bytes.maketrans(string.ascii_uppercase.encode(), string.ascii_lowercase.encode())
# Modal words as they look once the bytes above are gone. "do not" leaves nothing.
_MODAL_TRACES = (b"ever", b"wys", b"mus", b"shu", b"my", b"yu")
_MODAL = (
    r"\b(?:always|never|(?:must|should|shall|may|do|does|can)(?: not|n[’']t|not)|must|should|shall|"
    rf"may)\b|(?=[^\x00-\x7f])(?:{rule_words.PROHIBITION}|{rule_words.OBLIGATION}|{rule_words.ADVICE})"
)
_TOKEN = regex(
    rf"(?P<literal>`[^`]*`)|(?P<modal>(?i:{_MODAL}))|(?P<number>(?<![A-Za-z_.-])\d+(?:[.,]\d+)*(?![\d_]))|"
    r"(?P<word>[A-Za-z][A-Za-z0-9_]*(?:[./-]\w+)*|[\u3400-\u9fff\u30a1-\u30ff]|[^\W\d\u3040-\u309f]+|[<>≤≥=]+)"
)
_THOUSANDS = regex(r",(?=\d{3}\b)")
_MARKER = regex(r"\s*(?:[-*+]|\d+[.)])\s+")
_FILLER = frozenset("a an the you your please that it its is are be to of".split())
_STEM_LENGTH = 4
_SAMPLE_MARKS = ("❌", "✗", "✘", "✅", "✓", '"', "“", "「")


class Statement:
    """One sentence of a paragraph or list item."""

    def __init__(self, document: Document, block: Block, start: int, end: int) -> None:
        self.document, self.block, self.start, self.end = document, block, start, end
        self.path = document.path
        text = document.text(start, end)
        marker = _MARKER.match(text) if start == block.start and block.kind == "item" else None
        self.start += marker.end() if marker else 0
        self.text = " ".join(text[marker.end() if marker else 0 :].replace("*", "").split())

    @cached_property
    def parts(self) -> "Parts":
        return _parts(self.text)

    @cached_property
    def scope(self) -> Scope:
        return self.document.derive(Scopes).of(self.block)

    @cached_property
    def modality(self) -> Modality:
        return modality_of(self.text)

    @cached_property
    def guard(self) -> str:
        return guard_of(self.text).casefold()

    @cached_property
    def opening(self) -> tuple[str, ...]:
        """The words before it in its block, which may give it a subject of its own."""
        before = self.document.text(self.block.start, self.start)
        return _parts(_MARKER.sub("", before, count=1)).words

    @property
    def stands_alone(self) -> bool:
        """It is no lead-in, whose list says the rest, and no sample of what to do or avoid."""
        return not (
            self.text.endswith((":", "："))
            or self.text.startswith(_SAMPLE_MARKS)
            or self.scope.quoted
            or self.scope.counter_example
        )

    def place(self, note: str = "") -> Place:
        return place_in(self.document, self.start, self.end, note)


class Parts(NamedTuple):
    words: tuple[str, ...]
    numbers: tuple[str, ...]
    literals: tuple[str, ...]
    modals: tuple[str, ...]


@lru_cache(maxsize=1024)
def _parts(text: str) -> Parts:
    columns = zip(*_TOKEN.findall(text) or [("",) * 4], strict=True)
    literals, modals, numbers, words = (filter(None, column) for column in columns)
    stems = map(stem, filterfalse(_FILLER.__contains__, map(str.lower, words)))
    amounts = (_THOUSANDS.sub("", number) for number in numbers)
    return Parts(tuple(stems), tuple(amounts), tuple(literals), tuple(map(str.lower, modals)))


@lru_cache(maxsize=2**14)
def stem(word: str) -> str:
    for ending in ("ing", "ed", "es", "s", "e"):
        if word.endswith(ending) and len(word) - len(ending) >= _STEM_LENGTH - 1:
            return word.removesuffix(ending)
    return word


def _prose(document: Document) -> list[tuple[Block, bytes]]:
    data = document.data
    return [
        (block, data[block.start : block.head_end if block.children else block.end])
        for block in document.blocks
        if block.kind == "paragraph"
        or (block.kind == "item" and not (block.children and block.children[0].kind == "paragraph"))
    ]


class _Keys:
    """For each sentence, the start of what is left of it without numbers, code and modal words."""

    def __init__(self, document: Document) -> None:
        self._prose = prose = _prose(document)
        # One pass over the whole document is many times faster than one for each sentence.
        text = b"\0".join([source for _, source in prose]).replace(b"\1", b" ")
        has_cjk = may_hold_cjk(text)
        text = (_SENTENCE_BREAK if has_cjk else _FULL_STOP).sub(b"\1", text)
        garbled = _CODE.sub(b"", text).translate(_LOWER, _NOT_IN_KEY)
        for trace in _MODAL_TRACES:
            garbled = garbled.replace(trace, b"")
        self._by_block = garbled.split(b"\0")
        for index, (_, source) in enumerate(prose if has_cjk else ()):
            if may_hold_cjk(source):
                sentences = (each.decode(errors="ignore") for each in _SENTENCE_BREAK.split(source))
                keys = ("".join(_parts(sentence).words) for sentence in sentences)
                self._by_block[index] = "\1".join(keys).encode()
        self.whole = b"\1".join(self._by_block).split(b"\1")
        self.all = [key[:KEY_BYTES] for key in self.whole]

    @cached_property
    def _firsts(self) -> list[int]:
        return [0, *accumulate([keys.count(b"\1") + 1 for keys in self._by_block])]

    def sentence(self, index: int) -> tuple[Block, bytes, int]:
        """The block that a key is from, its text, and which of its sentences it is."""
        number = bisect_right(self._firsts, index) - 1
        return *self._prose[number], index - self._firsts[number]


class _Hit(NamedTuple):
    """A sentence whose key another one has too."""

    length: int
    order: int
    document: Document
    number: int


def _statement(document: Document, block: Block, number: int) -> Statement:
    end = block.head_end if block.kind == "item" else block.end
    known = document.derive(_breaks)
    if block not in known:
        known[block] = list(_SENTENCE_BREAK.finditer(document.data, block.start, end))
    breaks = known[block]
    start = breaks[number - 1].end() if number else block.start
    return Statement(
        document, block, start, breaks[number].start() if number < len(breaks) else end
    )


def _breaks(document: Document) -> dict[Block, list[re.Match[bytes]]]:
    return {}


def look_alikes(bundle: Bundle) -> list[tuple[Statement, Statement]]:
    """Pairs with the same words that an agent reads together, the one it reads first in front.

    They differ in a number, a literal or a modal word. Pairs in parallel branches are left out.
    """
    documents = bundle.derive(Graph).documents
    keyed = {d: d.derive(_Keys) for d in documents if not is_handed_on(bundle.in_skill(d.path))}
    uses = Counter(chain.from_iterable(keys.all for keys in keyed.values()))
    shared = {key for key, count in uses.items() if count > 1 and len(key) >= KEY_BYTES // 2}
    buckets: dict[bytes, list[_Hit]] = {}
    for order, (document, keys) in enumerate(keyed.items()):
        for n in compress(range(len(keys.all)), map(shared.__contains__, keys.all)):
            buckets.setdefault(keys.all[n], []).append(_Hit(len(keys.whole[n]), order, document, n))
    pairs: list[tuple[Statement, Statement]] = []
    for hits in chain.from_iterable(map(_of_like_length, buckets.values())):
        found = [(hit.document, *keyed[hit.document].sentence(hit.number)) for hit in hits]
        if len({each[2:] for each in found}) > 1 and _may_meet(bundle, hits):
            statements = [_statement(document, block, n) for document, block, _, n in found]
            for group in _same_words(statements):
                pairs += _read_together(bundle, group)
    return pairs


def _of_like_length(hits: list[_Hit]) -> Iterator[list[_Hit]]:
    """Most sentences that open alike go on differently, which their keys' lengths show cheaply."""
    runs: list[list[_Hit]] = []
    for hit in sorted(hits, key=attrgetter("length")):
        if not runs or hit.length - runs[-1][-1].length > FILLER_BYTES:
            runs.append([])
        runs[-1].append(hit)
    return (sorted(run, key=attrgetter("order", "number")) for run in runs if len(run) > 1)


def _may_meet(bundle: Bundle, hits: list[_Hit]) -> bool:
    """Most look-alikes stand in parallel references, of which an agent reads one."""
    files = {hit.document.path for hit in hits}
    return len(files) < len(hits) or any(
        not files.isdisjoint(_read_before(bundle, path)) for path in files
    )


def _same_words(statements: list[Statement]) -> Iterator[list[Statement]]:
    if len({statement.text for statement in statements}) == 1:
        return
    groups: dict[tuple[str, ...], list[Statement]] = {}
    for statement in statements:
        groups.setdefault(statement.parts.words, []).append(statement)
    for words, group in groups.items():
        if len(words) >= MIN_WORDS and len({statement.parts for statement in group}) > 1:
            yield group


def _read_together(bundle: Bundle, group: list[Statement]) -> Iterator[tuple[Statement, Statement]]:
    by_path: dict[str, dict[tuple[Parts, tuple[str, ...]], Statement]] = {}
    for statement in group:
        if statement.stands_alone:
            key = (statement.parts, statement.scope.labels)
            by_path.setdefault(statement.path, {}).setdefault(key, statement)
    files = {path: [*found.values()] for path, found in by_path.items() if len(found) <= MAX_GROUP}
    for path, own in files.items():
        before = _read_before(bundle, path) if len(files) > 1 else []
        pairs = [(a, b) for other in before for a in files.get(other, ()) for b in own]
        for first, second in (*pairs, *combinations(own, 2)):
            if (
                first.parts != second.parts
                and (first.scope.covers(second.scope) or second.scope.covers(first.scope))
                and (first.guard, first.opening) == (second.guard, second.opening)
                and bundle.derive(ProtectedFiles).handed_on.isdisjoint((first.path, second.path))
            ):
                yield first, second


def _read_before(bundle: Bundle, path: str) -> list[str]:
    """What an agent that came by way of the skill has read by the time that it reads `path`."""
    graph, skill = bundle.derive(Graph), paths.child(bundle.owner(path), paths.SKILL_FILE)
    if path == skill or path not in graph.routed:
        return []
    sources = {edge.source for edge in graph.incoming.get(path, ())} - {path}
    only_way_in = sources if len(sources) == 1 else ()
    return list(dict.fromkeys([skill, *only_way_in, *prerequisites(bundle, path)]))


def opposed(first: Statement, second: Statement) -> bool:
    """Whether one forbids what the other says to do."""
    return (first.modality == "must_not") != (second.modality == "must_not")
