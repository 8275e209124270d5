"""Looks for a statement that has no partner in all that a bundle says after the change."""

from collections.abc import Sequence
from functools import cache

from skillzip_lint.markdown.pairing import Pair
from skillzip_lint.markdown.passage_index import PassageIndex
from skillzip_lint.markdown.passages import Passage
from skillzip_lint.markdown.statements import SHORT, Statement, statements

MAX_BYTES = 4000
COVERED = 0.8
"""The share of a statement's subject words that another must have to say the same."""


class StandingText:
    def __init__(self, passages: list[Passage]) -> None:
        passages = [part for passage in passages for part in _parts(passage)]
        self._index, self._statements = PassageIndex(passages), cache(statements)
        self._by_text = {passage.text: passage for passage in reversed(passages)}

    def find(self, old: Statement) -> Pair | None:
        """A copy of it, or a statement with its words and with all that can be checked of it."""
        whole = self._by_text.get(old.passage.text)
        near = [whole] if whole else [match.passage for match in self._index.near(old, 0)]
        others = [each for passage in near for each in self._statements(passage)]
        if whole or not old.is_fragment:
            for pair in (Pair([old], [each]) for each in others if each.key == old.key):
                if not pair.differences():
                    return pair
        subject = old.subject
        if len(subject) < SHORT - 1 or old.kind == "heading":
            return None
        if old.kind == "code":
            quoting = (each for each in others if f"`{old.text}`" in each.text)
            return next((Pair([old], [each]) for each in quoting), None)
        shares = {each: len(subject & each.subject) / len(subject) for each in others}
        for each in sorted(others, key=lambda each: -shares[each]):
            pair = Pair([old], [each])
            if shares[each] >= COVERED and _keeps_details(pair):
                return pair
        return None


def _parts(passage: Passage) -> Sequence[Passage]:
    """Each search would otherwise read all of a huge paragraph or code block."""
    return statements(passage) if passage.end - passage.start > MAX_BYTES else [passage]


def _keeps_details(pair: Pair) -> bool:
    """The other statement may say more, with numbers and literals of its own."""
    return all(each.kind in ("number", "literal") and not each.old for each in pair.differences())
