"""Texts that share enough words to be worth a verdict, found without comparing all pairs."""

from collections import Counter
from collections.abc import Sequence
from heapq import nlargest
from itertools import chain
from math import sqrt

from skillzip_lint.edits.reword.content_words import terms

MIN_LIKENESS = 0.5
MIN_SHARED = 2
MAX_USES = 40
"""A word in more texts than this finds no candidates, though it counts once they are found."""
MAX_PARTNERS = 3


def similar(texts: Sequence[str]) -> list[tuple[int, int]]:
    """Pairs of positions, the earlier in front, in the order of the later."""
    words = [frozenset(terms(text)) for text in texts]
    users: dict[str, list[int]] = {}
    for index, own in enumerate(words):
        for word in own:
            users.setdefault(word, []).append(index)
    pairs = []
    for index, own in enumerate(words):
        met = Counter(chain.from_iterable(users[w] for w in own if len(users[w]) <= MAX_USES))
        scored = (
            (len(own & words[other]) / sqrt(len(own) * len(words[other])), -other)
            for other, count in met.items()
            if other < index and count >= MIN_SHARED
        )
        pairs += [
            (-o, index) for score, o in nlargest(MAX_PARTNERS, scored) if score >= MIN_LIKENESS
        ]
    return pairs
