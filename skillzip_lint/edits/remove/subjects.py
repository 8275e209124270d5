"""Which passages of a document speak of the same subject as a rule, and so may set it aside."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from heapq import merge
from itertools import chain, compress, groupby
from operator import not_

from skillzip_lint.basics.patterns import WordList, regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.edits.remove.orders import is_an_order
from skillzip_lint.edits.remove.unit_index import unit_of
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.list_markers import without_marker
from skillzip_lint.markdown.plain_text import may_hold_cjk
from skillzip_lint.markdown.scopes import Scopes, title_of
from skillzip_lint.markdown.stems import stem
from skillzip_lint.markdown.units import Unit, modality_of
from skillzip_lint.words import conditions, rule_words, stop_words

MAX_WORDS_OF_SHORT = 8
"""Two passages with more subject words than this often share two by chance."""
MAX_COMPARED = 1000
"""After this many passages that share a word with a rule, the next counts as on its subject."""
MAX_UNINDEXED = 200
MIN_USES_OF_COMMON = 8
STEM_LENGTH = 6

_ANY_SUBJECT = "*"
_WORD = regex(r"[^\W\d_]{3,}")
_CJK_RUN = regex(r"[\u30a1-\u30ff\u3400-\u9fff]{2,}")
_CJK_MODAL = regex(rf"(?=[^\x00-\x7f])(?:{rule_words.PROHIBITION}|{rule_words.OBLIGATION})")
_LINK_TARGET = regex(r"\]\([^()\s]*\)")
_EXEMPTION = WordList(rule_words.EXEMPTION)
_OWN_LIMIT = regex(r"(?<=[\w,;] )(?:unless|but|otherwise)\b")
"""Within a sentence these limit that sentence, and no other."""
_OPENS_WITH_A_CASE = regex(rf"(?i)\W*(?:{conditions.OPENING})")
_OVERRULING = regex(rule_words.OVERRULING)


@lru_cache(maxsize=4096)
def subject_words(text: str) -> frozenset[str]:
    """The stems of its words, and each pair of neighbouring Chinese or Japanese characters."""
    text, pairs = _LINK_TARGET.sub(" ", text.lower()), set[str]()
    if may_hold_cjk(text.encode()):
        text = _CJK_MODAL.sub(" ", text)
        pairs = {run[n : n + 2] for run in _CJK_RUN.findall(text) for n in range(len(run) - 1)}
        text = _CJK_RUN.sub(" ", text)
    words = set(_WORD.findall(text)) - stop_words.IN_SUBJECTS
    return frozenset(pairs | {stem(word).rstrip("iy")[:STEM_LENGTH] for word in words})


def subjects_of(bundle: Bundle, document: Document) -> "Subjects":
    made = bundle.derive(_made_subjects)
    if document not in made:
        titles = _title_words(document) | _title_words(bundle.document(bundle.entry))
        made[document] = Subjects(document, titles)
    return made[document]


def _made_subjects(bundle: Bundle) -> dict[Document, "Subjects"]:
    return {}


def _title_words(document: Document | None) -> frozenset[str]:
    title = title_of(document) if document else None
    return subject_words(document.source(title) if document and title else "")


def may_overrule(rule: Unit) -> bool:
    return overrules(rule.source)


class Subjects:
    def __init__(self, document: Document, title_words: frozenset[str]) -> None:
        self._document, self._title_words = document, title_words
        self._passages = document.derive(_Passages)
        self._first: dict[tuple[str, bool, int], Block | None] = {}

    @property
    def common_words(self) -> frozenset[str]:
        return self._passages.common_words

    def first_about(self, rule: Unit, start: int) -> Block | None:
        key = (rule.source, rule.document is self._document, start)
        if key not in self._first:
            self._first[key] = next(self.about(rule, start), None)
        return self._first[key]

    def about(
        self, rule: Unit, start: int, ignored: frozenset[str] = frozenset(), end: int | None = None
    ) -> Iterator[Block]:
        """The passages from `start` on that speak of the rule's subject, or of any rule."""
        passages, compared = self._passages, 0
        first = bisect_left(passages.starts, start)
        for number in passages.near(subject_words(rule.source), first):
            block, text = passages.blocks[number], passages.texts[number]
            if end is not None and block.start >= end:
                return
            if compared < MAX_COMPARED and not self._is_about(block, text, rule, start, ignored):
                compared += 1
            elif not self._is_plain_copy(block, rule):
                yield block

    def _is_about(
        self, block: Block, text: str, rule: Unit, start: int, ignored: frozenset[str]
    ) -> bool:
        """For a passage that overrules, or shares a word with the rule.

        One word is enough where an exception is likely: in a permission, or under a case.
        """
        if overrules(text) or _exempts(text) or _exempts(rule.source):
            return True
        theirs, own = subject_words(text), subject_words(rule.source)
        if not (shared := (theirs & own) - ignored):
            return False
        is_prose = block.kind in ("paragraph", "item") and ".md" not in text
        if is_prose and (_opens_with_a_case(text) or _opens_with_a_case(rule.source)):
            return True
        scope = self._document.derive(Scopes).of(block)
        is_below_witness = rule.document is not self._document and start > 0
        if scope.labels:
            # Every section uses the words of the titles above it.
            shared -= self._title_words
            # The witness's file can add a duty for a case without lifting its general one.
            adds_a_duty = is_below_witness and _is_a_duty(text) and _is_a_duty(rule.source)
            if shared and is_prose and not scope.procedure and not adds_a_duty:
                return True
        if len(shared) < 2:
            return False
        fewest = min(_size(theirs), _size(own))
        enough = 2 if fewest <= MAX_WORDS_OF_SHORT else 3
        if is_below_witness and block.outermost.start < start:
            # The rules of the witness's own list hold together, and one list shares many words.
            enough = max(enough, (fewest + 1) // 2)
        return len(shared) >= enough

    def _is_plain_copy(self, block: Block, rule: Unit) -> bool:
        """Under a heading such as "Waived", the rule's own words set it aside."""
        if block.kind not in ("paragraph", "item"):
            return False
        for each in (block, *block.ancestors()):
            if each is block or each.kind == "item":
                unit = unit_of(self._document, each)
                if unit.wording == rule.wording and not unit.scope.labels:
                    return True
        return False


class _Passages:
    """Each block of a document with its own text, and which of them use a word or overrule."""

    def __init__(self, document: Document) -> None:
        self.blocks = document.blocks
        self.starts = [block.start for block in self.blocks]
        self.texts = [
            document.text(block.start, block.children[0].start if block.children else block.end)
            for block in self.blocks
        ]
        self._keys = list(map(_keys, self.texts))

    @cached_property
    def common_words(self) -> frozenset[str]:
        """Those that a fifth of the passages of a long document use."""
        least = max(MIN_USES_OF_COMMON, len(self.blocks) // 5)
        uses = Counter(chain.from_iterable(self._keys))
        return frozenset(word for word, count in uses.items() if count >= least)

    def near(self, words: frozenset[str], first: int) -> Iterable[int]:
        """The numbers, from `first` on, of those that overrule or use one of these words."""
        keys, total = words | {_ANY_SUBJECT}, len(self.blocks)
        if total <= MAX_UNINDEXED:
            return compress(
                range(first, total), map(not_, map(keys.isdisjoint, self._keys[first:]))
            )
        lists = (self._by_key.get(key, []) for key in keys)
        uses = (map(each.__getitem__, range(bisect_left(each, first), len(each))) for each in lists)
        return (number for number, _ in groupby(merge(*uses)))

    @cached_property
    def _by_key(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for number, keys in enumerate(self._keys):
            for key in keys:
                found.setdefault(key, []).append(number)
        return found


@lru_cache(maxsize=4096)
def _keys(text: str) -> frozenset[str]:
    return subject_words(text) | {_ANY_SUBJECT} if overrules(text) else subject_words(text)


@lru_cache(maxsize=1024)
def _size(words: frozenset[str]) -> int:
    """The pairs of characters overlap, so two of them make about one word."""
    return len(words) - sum(not word.isascii() and len(word) == 2 for word in words) // 2


def _is_a_duty(text: str) -> bool:
    return modality_of(text) != "must_not" and is_an_order(without_marker(text))


@lru_cache(maxsize=4096)
def _opens_with_a_case(text: str) -> bool:
    return bool(_OPENS_WITH_A_CASE.match(text))


@lru_cache(maxsize=4096)
def overrules(text: str) -> bool:
    return bool(_OVERRULING.search(text.lower()))


@lru_cache(maxsize=4096)
def _exempts(text: str) -> bool:
    return _EXEMPTION.found_in(_OWN_LIMIT.sub("", text))
