"""Pairs the statements of two versions of some documents: which became which."""

import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator
from typing import cast

from skillzip_lint.markdown.differences import Difference, code_differences, text_differences
from skillzip_lint.markdown.passage_index import MAX_USES, NEAR, PassageIndex, similarity
from skillzip_lint.markdown.passages import Passage
from skillzip_lint.markdown.statements import Statement, statements

IN_PLACE = 0.45
"""Less likeness will do between a statement and one that has taken its place."""
CODE_ELSEWHERE = 0.75
"""Lines of code look alike, so more is needed for one that stands at another place."""
MIN_SHARED, OF_THE_SHORTER, OF_THE_LONGER = 3, 0.6, 0.35
"""The subject words that two statements must share, if their order tells nothing."""
SMALL_HUNK = 400
"""In a hunk with no more pairs than this, each pair is compared."""


class Pair:
    """One side has several statements if a sentence was split, or some were joined."""

    def __init__(
        self, old: list[Statement], new: list[Statement], is_in_place: bool = False
    ) -> None:
        self.old, self.new, self.is_in_place = old, new, is_in_place

    @property
    def is_same(self) -> bool:
        if "code" in (self.old[0].kind, self.new[0].kind):
            return _is_same_code(self.old, self.new)
        return " ".join(s.key for s in self.old) == " ".join(s.key for s in self.new)

    @property
    def similarity(self) -> float:
        old, new = ([w for each in side for w in each.words] for side in (self.old, self.new))
        return similarity(old, new)

    def differences(self) -> list[Difference]:
        old, new = _text(self.old), _text(self.new)
        if old == new:
            return []
        if any(each.is_literal for each in self.old):
            if self.is_same:
                return []
            return code_differences(old, new if self.new[0].kind == "code" else new.strip("`"))
        found = text_differences(old, new)
        return [each for each in found if not _is_only_marked(each, old, new)]


def _is_only_marked(difference: Difference, old: str, new: str) -> bool:
    """A word that only gains or loses its backticks or quotation marks is the same literal."""
    if difference.kind != "literal" or (difference.old and difference.new):
        return False
    words = (each.strip('`"“”') for each in (difference.old or difference.new).split(", "))
    other = new if difference.old else old
    return all(re.search(rf"(?<![\w./-]){re.escape(each)}(?![\w/-]|\.\w)", other) for each in words)


def _is_same_code(old: list[Statement], new: list[Statement]) -> bool:
    """Spaces count, unless the lines are broken at other places."""
    texts = (" ".join(each.text.removesuffix(" \\") for each in side) for side in (old, new))
    first, second = (text.strip("`> ") for text in texts)
    if len(old) != len(new):
        return first.replace(" ", "") == second.replace(" ", "")
    return first == second


def _text(side: list[Statement]) -> str:
    return " ".join(each.text for each in side)


class Pairing:
    """Takes the passages of each document before and after. Those that stay are in no pair."""

    def __init__(self, documents: Iterable[tuple[list[Passage], list[Passage]]]) -> None:
        self.pairs: list[Pair] = []
        self._hunks = [hunk for old, new in documents for hunk in _hunks(old, new)]
        self._places = {
            each: (number, side, index)
            for number, hunk in enumerate(self._hunks)
            for side in hunk
            for index, each in enumerate(side)
        }
        self.gone = dict.fromkeys(each for old, _ in self._hunks for each in old)
        self.come = dict.fromkeys(each for _, new in self._hunks for each in new)
        """These two keep the statements that have no partner, in order."""
        self._partners: dict[Passage, dict[Passage, None]] = {}
        self._pair_passages()
        for old, new in self._hunks:
            self._pair_equal((s for s in old if not s.is_fragment), new)
        self._pair_equal([s for s in self.gone if not s.is_fragment], self.come)
        self._pair_fragments()
        equal = len(self.pairs)
        self._pair_similar()
        self._pair_fragments()
        for pair in self.pairs[equal:]:
            self._grow(pair)
        self._pair_equal([each for each in self.gone if each.kind != "code"], self.come)
        self._pair_by_subject()

    def _add(self, old: Statement, new: Statement) -> None:
        self.pairs.append(Pair([old], [new], self._places[old][0] == self._places[new][0]))
        self._partners.setdefault(old.passage, {})[new.passage] = None
        del self.gone[old], self.come[new]

    def _pair_passages(self) -> None:
        """A passage that has moved whole keeps its own lines, though others have the same ones."""
        free: dict[tuple[str, ...], deque[list[Statement]]] = {}
        for news in _by_passage(self.come).values():
            free.setdefault(tuple(each.text for each in news), deque()).append(news)
        for olds in _by_passage(self.gone).values():
            if len(olds) > 1 and (same := free.get(tuple(each.text for each in olds))):
                for old, new in zip(olds, same.popleft(), strict=True):
                    self._add(old, new)

    def _pair_equal(self, olds: Iterable[Statement], news: Collection[Statement]) -> None:
        """First those with the same text, so that two that differ in a symbol don't cross."""
        olds = list(olds)
        for key in ("text", "key"):
            free: dict[str, deque[Statement]] = {}
            for new in filter(self.come.__contains__, news):
                free.setdefault(getattr(new, key), deque()).append(new)
            for old in olds:
                if old in self.gone and (same := free.get(getattr(old, key))):
                    self._add(old, same.popleft())

    def _pair_fragments(self) -> None:
        """Only with the passage that the rest of theirs went to, or with what took their place."""
        gone, come = _by_passage(self.gone), _by_passage(self.come)
        for passage, olds in gone.items():
            partners = self._partners.get(passage, ())
            self._pair_equal(olds, [each for other in partners for each in come.get(other, ())])
        for old, new in self._hunks:
            if len(old) * len(new) <= SMALL_HUNK:
                self._pair_equal(old, new)

    def _pair_similar(self) -> None:
        scored = [
            (score, old, new) for old, new in self._candidates() if (score := self._score(old, new))
        ]
        self._add_best(scored)

    def _pair_by_subject(self) -> None:
        """A statement that was condensed, or said in another order, keeps most of its subject."""
        holders: dict[str, list[Statement]] = {}
        for new in self.come:
            for word in new.subject:
                if len(holders.setdefault(word, [])) < MAX_USES:
                    holders[word].append(new)
        scored = []
        for old in self.gone:
            votes = Counter(new for word in sorted(old.subject) for new in holders.get(word, ()))
            for new, shared in votes.items() if not old.is_literal else ():
                few, many = sorted([len(old.subject), len(new.subject)])
                is_enough = shared >= max(MIN_SHARED, few * OF_THE_SHORTER, many * OF_THE_LONGER)
                if is_enough and (old.kind == "heading") == (new.kind == "heading"):
                    scored.append((shared / (few + many), old, new))
        self._add_best(scored)

    def _add_best(self, scored: list[tuple[float, Statement, Statement]]) -> None:
        for _, old, new in sorted(scored, key=lambda each: -each[0]):
            if old in self.gone and new in self.come:
                self._add(old, new)

    def _candidates(self) -> Iterator[tuple[Statement, Statement]]:
        index = PassageIndex(self.come)
        for olds, news in self._hunks:
            olds, news = [s for s in olds if s in self.gone], [s for s in news if s in self.come]
            for old in olds:
                yield from ((old, cast(Statement, m.passage)) for m in index.near(old, IN_PLACE))
                if len(olds) * len(news) <= SMALL_HUNK:
                    yield from ((old, new) for new in news)

    def _score(self, old: Statement, new: Statement) -> float:
        """0 if one is no edit of the other."""
        if any((old.kind == kind) != (new.kind == kind) for kind in ("code", "heading")):
            return 0
        (hunk, olds, _), (new_hunk, news, _) = self._places[old], self._places[new]
        is_near = new.passage in self._partners.get(old.passage, ()) or (
            hunk == new_hunk and len(olds) * len(news) <= SMALL_HUNK
        )
        score = similarity(old.words, new.words)
        if is_near:
            return score + (NEAR - IN_PLACE) if score >= IN_PLACE else 0
        return (
            score
            if score >= (CODE_ELSEWHERE if old.is_literal else NEAR) and not old.is_fragment
            else 0
        )

    def _grow(self, pair: Pair) -> None:
        """Take in each neighbour without a partner that makes the two sides more alike."""
        for side, free in ((pair.old, self.gone), (pair.new, self.come)):
            for end, step in ((-1, 1), (0, -1)):
                while (score := pair.similarity) < 1:
                    _, neighbours, index = self._places[side[end]]
                    other = (
                        neighbours[index + step] if 0 <= index + step < len(neighbours) else None
                    )
                    if other not in free or other is None or other.kind == "heading":
                        break
                    side.insert(len(side) if end else 0, other)
                    if pair.similarity <= score or (other.kind == "code") != (
                        side[-1 - end].kind == "code"
                    ):
                        side.remove(other)
                        break
                    del free[other]


def _by_passage(found: Iterable[Statement]) -> dict[Passage, list[Statement]]:
    groups: dict[Passage, list[Statement]] = {}
    for each in found:
        groups.setdefault(each.passage, []).append(each)
    return groups


def _hunks(
    old: list[Passage], new: list[Passage]
) -> Iterator[tuple[list[Statement], list[Statement]]]:
    """The stretches between the passages that stay in their order."""
    from rapidfuzz.distance import Indel

    texts = ([each.text for each in side] for side in (old, new))
    i = j = 0
    for block in Indel.opcodes(*texts).as_matching_blocks():
        if (i, j) != (block.a, block.b):
            yield _statements(old[i : block.a]), _statements(new[j : block.b])
        i, j = block.a + block.size, block.b + block.size


def _statements(passages: list[Passage]) -> list[Statement]:
    return [each for passage in passages for each in statements(passage)]
