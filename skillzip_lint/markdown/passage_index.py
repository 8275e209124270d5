"""Finds the passages that are nearly the same as one, without comparing all pairs."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from skillzip_lint.markdown.passages import Passage

NEAR = 0.6
"""The similarity from which one passage may be an edited copy of another."""
MAX_USES = 32
"""A shingle in more passages than this is boilerplate, and only the first ones are kept."""
MAX_CANDIDATES = 8
MAX_WORDS = 4000
"""Comparing takes a time that is squared, so only the start of a huge passage counts."""
SHORT = 6


class Match(NamedTuple):
    passage: Passage
    similarity: float
    """From 0 to 1. Passages with the same words have 1, and may still differ in a symbol."""


def similarity(first: Sequence[str], second: Sequence[str]) -> float:
    """The share of the words of both that they have in common, in the same order."""
    from rapidfuzz.distance import Indel

    return Indel.normalized_similarity(first[:MAX_WORDS], second[:MAX_WORDS])


def shingles(words: Sequence[str]) -> set[tuple[str, ...]]:
    """Pairs of neighbouring words. One edit may break all of a short passage's, so words too."""
    found: set[tuple[str, ...]] = set(pairwise(words))
    return found.union(zip(words)) if len(words) < SHORT else found


class PassageIndex:
    def __init__(self, passages: Iterable[Passage]) -> None:
        self._passages = list(passages)
        self._holders: dict[tuple[str, ...], list[int]] = {}
        for number, passage in enumerate(self._passages):
            for shingle in shingles(passage.words):
                holders = self._holders.setdefault(shingle, [])
                if len(holders) < MAX_USES:
                    holders.append(number)

    def near(self, passage: Passage, cutoff: float = NEAR) -> list[Match]:
        """The other passages that are most like this one, the best first."""
        votes: Counter[int] = Counter()
        for shingle in shingles(passage.words):
            votes.update(self._holders.get(shingle, ()))
        likely = sorted(votes, key=lambda number: (-votes[number], number))[:MAX_CANDIDATES]
        others = (self._passages[number] for number in likely)
        found = (Match(o, similarity(passage.words, o.words)) for o in others if o is not passage)
        return sorted((m for m in found if m.similarity >= cutoff), key=lambda m: -m.similarity)
