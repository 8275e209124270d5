"""Pairs of sections that were once one text: one of them mostly contains the other.

Lines that two sections share, compared as bytes, find the candidates. Where they stand tells
copies from variants for different cases. Only what is left is matched statement by statement.
"""

import string
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, combinations, pairwise, permutations
from typing import NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.basics.memo import shared_by_copies
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.file_roles import is_dated, is_handed_on, is_housekeeping
from skillzip_lint.bundle.findings import Place, place_in
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.passage_index import Match, PassageIndex
from skillzip_lint.markdown.passages import Passage, Section, section_under, words_of
from skillzip_lint.markdown.plain_text import ASCII_LOWER, may_hold_cjk
from skillzip_lint.markdown.scopes import title_of

MIN_KEY, MAX_KEY = 10, 40
MAX_COPIES = 4
"""A line in more sections than this is boilerplate, or the frame of a series."""
CANDIDATE_SHARE = 0.3
MIN_SHARE, CLOSE = 0.6, 0.85
SMALL, LARGE, LARGE_APART = 200, 300, 600
"""The weight from which a copy is worth a finding."""
MAX_GAP = 2
CODE_WEIGHT = 0.4
"""Two samples share imports, options and braces without being copies."""

_NUMBERING = regex(r"\A\W*(?:[^\W\d]+ )?\d[\d.]*[.):、]? ")
_FULL_STOP = regex(rb"\. ")
_DIGITS = regex(r"\d+")
_NOISE = (string.punctuation + string.digits + " \t\r").encode()


class Sketch:
    """A section without its subsections, known at first only by its bytes."""

    def __init__(self, document: Document, number: int) -> None:
        self.document, self.path, self.number = document, document.path, number
        self.heading = document.headings[number - 1] if number else None
        self.start, self.end = document.derive(_starts)[number : number + 2]

    @property
    def data(self) -> bytes:
        """What stands under its heading."""
        return self.document.data[self.heading.end if self.heading else self.start : self.end]

    @cached_property
    def section(self) -> Section:
        return section_under(self.document, self.heading)

    @cached_property
    def statements(self) -> list[Passage]:
        return [each for passage in self.section.body for each in passage.statements()]

    @cached_property
    def size(self) -> int:
        return sum(map(_size, self.statements))

    @property
    def code_size(self) -> int:
        return sum(_size(each) for each in self.statements if each.kind == "code")

    @property
    def title(self) -> tuple[str, ...]:
        return _title(self.document, self.heading)

    @property
    def is_in_a_sequence(self) -> bool:
        """Whether its file numbers its own headings at this level."""
        return self.heading is not None and self.document.derive(_numbered)[self.heading.level] > 1

    @property
    def parent_title(self) -> tuple[str, ...]:
        document = self.document
        return _title(document, self.heading and document.parent_headings[self.heading])

    def place(self, note: str = "") -> Place:
        first = self.heading or self.section.body[0]
        return place_in(self.document, first.start, first.end, note)


class Alignment(NamedTuple):
    same: list[Passage]
    edited: list[tuple[Passage, Passage]]
    """A statement of the smaller section, and its near copy in the larger."""
    own: list[Passage]
    """What only the smaller section says."""
    common: float
    """In bytes. An edited statement counts as far as it is alike."""


class Overlap:
    def __init__(self, first: Sketch, second: Sketch, *, read_together: bool) -> None:
        self.first, self.second = first, second
        """SKILL.md comes first."""
        self.read_together = read_together
        """They are in one file, one is in SKILL.md, or the file of one leads to the other's."""

    @cached_property
    def smaller(self) -> Sketch:
        return self.first if self.first.size < self.second.size else self.second

    @property
    def larger(self) -> Sketch:
        return self.second if self.smaller is self.first else self.first

    @property
    def is_verbatim(self) -> bool:
        return self.first.data.split() == self.second.data.split()

    @property
    def has_one_title(self) -> bool:
        """A number in it may have drifted."""
        one, other = ([w for w in s.title if not w.isdigit()] for s in (self.first, self.second))
        return bool(one) and one == other

    @cached_property
    def alignment(self) -> Alignment:
        return _align(self.smaller.statements, self.larger.statements)

    @property
    def share(self) -> float:
        """How much of the smaller section the larger one has too."""
        return self.alignment.common / max(self.smaller.size, 1)

    @property
    def weight(self) -> float:
        """The bytes in common, of which those of code count less."""
        code = self.smaller.code_size
        return self.share * (self.smaller.size - code + code * CODE_WEIGHT)


def overlaps(bundle: Bundle) -> list[Overlap]:
    """The pairs within each skill, in the order of their first section."""
    skills: dict[str, list[Document]] = {}
    for document in bundle.derive(Graph).documents:
        path = bundle.in_skill(document.path)
        if not (is_handed_on(path) or is_housekeeping(path)):
            skills.setdefault(bundle.owner(document.path), []).append(document)
    found = []
    for documents in skills.values():
        documents.sort(key=lambda each: paths.name(each.path) != paths.SKILL_FILE)
        for first, second in _candidates(documents):
            if not _are_variants(first, second):
                pair = Overlap(first, second, read_together=_read_together(bundle, first, second))
                is_likely = pair.read_together or pair.has_one_title
                if is_likely and pair.share >= MIN_SHARE:
                    found.append(pair)
    return found


def large_overlaps(bundle: Bundle) -> list[list[Overlap]]:
    """Runs of neighbouring pairs that have more in common than a short example or reminder."""
    runs: list[list[Overlap]] = []
    last: dict[tuple[str, str], list[Overlap]] = {}
    taken: set[Sketch] = set()
    pairs = sorted(bundle.derive(overlaps), key=lambda each: (not each.read_together, -each.weight))
    best = set()
    for pair in pairs:
        if pair.smaller not in taken:
            taken.add(pair.smaller)
            best.add(pair)
    for pair in filter(best.__contains__, bundle.derive(overlaps)):
        run = last.get(files := (pair.first.path, pair.second.path))
        if not run or pair.first.number - run[-1].first.number > MAX_GAP:
            runs.append(run := [])
            last[files] = run
        run.append(pair)
    return list(filter(_is_large, runs))


def _is_large(run: list[Overlap]) -> bool:
    weight = sum(pair.weight for pair in run)
    if not run[0].read_together:
        return weight >= LARGE_APART
    if paths.name(run[0].first.path) == paths.SKILL_FILE:
        return weight >= (SMALL if any(pair.has_one_title for pair in run) else LARGE)
    is_close = all(pair.has_one_title and pair.share >= CLOSE for pair in run)
    return weight >= (SMALL if is_close else LARGE)


@shared_by_copies
def _keys(data: bytes, starts: tuple[int, ...]) -> list[set[bytes]]:
    """For each section, the letters of its lines and sentences."""
    data = _FULL_STOP.sub(b".\n", data)
    if may_hold_cjk(data):
        data = data.replace("。".encode(), b"..\n")  # as long, so that offsets hold
    sections = (data[start:end].translate(ASCII_LOWER, _NOISE) for start, end in pairwise(starts))
    return [{e[:MAX_KEY] for e in each.split(b"\n") if len(e) >= MIN_KEY} for each in sections]


def _starts(document: Document) -> tuple[int, ...]:
    """Of its sections, and its end."""
    return document.body_start, *[each.start for each in document.headings], len(document.data)


def _candidates(documents: list[Document]) -> Iterator[tuple[Sketch, Sketch]]:
    keys = [*chain.from_iterable(_keys(each.data, each.derive(_starts)) for each in documents)]
    seen: set[bytes] = set()
    shared: set[bytes] = set()
    for own in keys:
        if not seen.isdisjoint(own):
            shared |= seen & own
        seen |= own
    holders: dict[bytes, list[int]] = {}
    for number, own in enumerate(keys if shared else ()):
        for key in own & shared:
            holders.setdefault(key, []).append(number)
    few = (each for each in holders.values() if len(each) <= MAX_COPIES)
    votes = Counter(pair for each in few for pair in combinations(each, 2))
    pairs = sorted(
        (first, second)
        for (first, second), count in votes.items()
        if count > 1 and count >= CANDIDATE_SHARE * min(len(keys[first]), len(keys[second]))
    )
    if pairs:
        sections = [(each, n) for each in documents for n in range(len(each.headings) + 1)]
        sketches = {number: Sketch(*sections[number]) for number in {*chain.from_iterable(pairs)}}
        yield from ((sketches[first], sketches[second]) for first, second in pairs)


def _are_variants(first: Sketch, second: Sketch) -> bool:
    """Whether each is the same frame, filled in for a case of its own."""
    if first.path == second.path:
        return first.title != second.title or first.parent_title != second.parent_title
    if paths.name(first.path) == paths.SKILL_FILE:
        return False
    if _are_named_alike(first.path, second.path):
        return True
    titles = {_title(each, each.derive(title_of)) for each in (first.document, second.document)}
    if len(titles) == 1 and all(titles):  # two editions of one page
        return False
    one, other = first.document.derive(_outline), second.document.derive(_outline)
    shared = len(one & other)
    return shared > 1 and 3 * shared >= min(len(one), len(other))


def _are_named_alike(first: str, second: str) -> bool:
    """As `sdk-ios.md` and `sdk-tvos.md` are, or the notes of two days."""
    one, other = (set(words_of(paths.stem(path))) for path in (first, second))
    is_one_frame = len(one - other) == len(other - one) == 1 and len(one) > 1
    return is_one_frame or (is_dated(first) and is_dated(second))


def _read_together(bundle: Bundle, first: Sketch, second: Sketch) -> bool:
    if first.path == second.path or paths.name(first.path) == paths.SKILL_FILE:
        return True
    return not bundle.derive(_routes).isdisjoint(permutations((first.path, second.path)))


def _routes(bundle: Bundle) -> set[tuple[str, ...]]:
    edges = (edge for _, edge in bundle.derive(Graph).all_edges())
    return {(edge.source, *edge.targets) for edge in edges if len(edge.targets) == 1}


def _title(document: Document, heading: Block | None) -> tuple[str, ...]:
    """The words of a heading, without its place in a sequence."""
    return tuple(words_of(_NUMBERING.sub("", document.source(heading)))) if heading else ()


def _numbered(document: Document) -> Counter[int]:
    return Counter(
        each.level for each in document.headings if _NUMBERING.match(document.source(each))
    )


def _outline(document: Document) -> set[tuple[str, ...]]:
    title = title_of(document)
    return {_title(document, each) for each in document.headings if each is not title}


def _align(smaller: list[Passage], larger: list[Passage]) -> Alignment:
    texts, others = ({each: _bare(each) for each in side} for side in (smaller, larger))
    in_smaller, in_larger = set(texts.values()), set(others.values())
    same = [each for each in smaller if texts[each] in in_larger]
    left = [each for each in smaller if texts[each] not in in_larger]
    free = [each for each in larger if others[each] not in in_smaller] if left else []
    # In a short line, one number is too large a part for the index to see a likeness.
    renumbered = {_DIGITS.sub("0", others[each]): each for each in reversed(free)}
    index, common = PassageIndex(free), float(sum(map(_size, same)))
    edited, own, taken = [], [], set()
    for each in left:
        twin = renumbered.pop(_DIGITS.sub("0", texts[each]), None)
        near = [Match(twin, 1)] if twin else index.near(each)
        if match := next((m for m in near if m.passage not in taken), None):
            taken.add(match.passage)
            edited.append((each, match.passage))
            common += match.similarity * _size(each)
        else:
            own.append(each)
    return Alignment(same, edited, own, common)


def _bare(statement: Passage) -> str:
    if statement.kind == "code":
        return statement.text
    return statement.text.replace("**", "").rstrip(".。:：")


def _size(statement: Passage) -> int:
    return statement.end - statement.start
