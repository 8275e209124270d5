"""PathHydrate: the sections that a task needs, with all that they need, within a budget."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import cast

from skillzip_lint.bundle.costs.tokens import count_tokens
from skillzip_lint.files.config.settings import Tokenizer
from skillzip_lint.modes.library import macros, rendering
from skillzip_lint.modes.library.macros import DETAILS
from skillzip_lint.modes.library.ranking import Hit, Ranking, rank
from skillzip_lint.modes.library.rendering import Piece, Source
from skillzip_lint.modes.library.store import Index

DEFAULT_BUDGET = 4_000
CLOSE_SHARE = 0.7
"""A section that scores this share of the best is given even once the task is covered."""
LEAST_SHARE = 0.3
RIVAL_SHARE = 0.8
"""A skill that scores this share of the best is at least named."""
MAX_HITS = 40

Key = tuple[int, int]
"""A skill and one of its sections."""


@dataclass
class Context:
    tokenizer: Tokenizer
    pieces: list[Piece]
    """Best first."""
    missing: list[Piece]
    """The best match and what it needs, as far as they are not among the pieces in full."""
    note: str
    markdown: str
    tokens: int


def hydrate(index: Index, task: str, budget: int) -> Context:
    ranking = rank(index, task)
    choice = _Choice(index, ranking, budget)
    if not ranking.skills:
        return choice.context([], "No skill matches the task.")
    first = next(iter(ranking.skills))
    best = next(((h.skill, h.section) for h in ranking.hits if h.skill == first), (first, 0))
    closure = choice.closure(best, "match")
    if choice.add(closure):
        for hits in ([hit for hit in ranking.hits if hit.skill == first], ranking.hits):
            choice.cover(hits)
            choice.follow()
        choice.name_macros()
        for skill, score in ranking.scores.items():
            if score >= RIVAL_SHARE:
                choice.add(choice.closure((skill, 0), "alternative"))
        return choice.context([], "")
    needed = sum(map(choice.price, closure))
    note = f"Incomplete: the best match and what it needs take {needed:,} tokens, over the budget."
    choice.room -= min(choice.count(f"> {note}{rendering.to_read(closure)}\n\n"), budget // 2)
    for piece in closure:
        for shorter in _ever_shorter(piece):
            if choice.add([shorter]):
                break
    return choice.context(closure, note)


def _ever_shorter(piece: Piece) -> Iterator[Piece]:
    """A macro that feedback has given more detail is never shown with less."""
    yield piece
    if piece.occurrence and not piece.same_as:
        least = DETAILS.index(piece.occurrence.detail)
        for detail in reversed(DETAILS[least if least > 1 else 0 : -1]):
            yield piece._replace(detail=detail)


class _Choice:
    def __init__(self, index: Index, ranking: Ranking, budget: int) -> None:
        top = os.path.join(index.folder, index.fact("top"))
        self._sources = {
            n: Source(n, skill, os.path.join(top, skill.folder), macros.occurrences_in(index, n))
            for n, skill in ranking.skills.items()
        }
        self._tokenizer = cast(Tokenizer, index.fact("tokenizer"))
        self._budget = self.room = budget
        self._groups: list[list[Piece]] = []
        self._given: dict[Key, Piece] = {}
        self._spelled_out: dict[tuple[str, int], Piece] = {}

    def count(self, text: str) -> int:
        return count_tokens(text.encode(), self._tokenizer)

    def price(self, piece: Piece) -> int:
        return self.count(rendering.piece_text(piece))

    def closure(self, key: Key, why: str) -> list[Piece]:
        """The section, its skill's description and all that it needs, but for what is given."""
        skill, start = key
        source, order = self._sources[skill], [start]
        reasons = {0: "skill", start: why}
        for number in order:
            for needed in source.skill.sections[number].needs:
                if needed not in reasons and (skill, needed) not in self._given:
                    reasons[needed] = "needed"
                    order.append(needed)
        # Where not all fits, the rules matter more than the steps before.
        order[1:] = sorted(order[1:], key=lambda n: source.skill.sections[n].role != "precondition")
        numbers = dict.fromkeys([start, 0, *order])
        return [
            self._piece(source, n, reasons[n]) for n in numbers if (skill, n) not in self._given
        ]

    def _piece(self, source: Source, number: int, why: str) -> Piece:
        """A macro's section that another skill has spelled out is only named, with its literals."""
        piece = Piece(source, range(number, number + 1), why)
        if piece.occurrence and piece.occurrence.detail != "source":
            earlier = self._spelled_out.get(piece.slot)
            named = piece._replace(detail="name", same_as=earlier)
            if earlier and rendering.swaps(named) is not None:
                return min(piece, named, key=self.price)
        return piece

    def add(self, pieces: list[Piece]) -> bool:
        """All or none."""
        price = sum(map(self.price, pieces))
        if price > self.room:
            return False
        self.room -= price
        self._groups.append(pieces)
        for piece in pieces:
            self._given |= {(piece.source.number, number): piece for number in piece.numbers}
            if piece.occurrence and piece.detail == "source":
                self._spelled_out.setdefault(piece.slot, piece)
        return True

    def cover(self, hits: list[Hit]) -> None:
        """Takes the close matches, and then only those that bring a word of the task."""
        for hit in hits[:MAX_HITS]:
            if hit.score < LEAST_SHARE * hits[0].score:
                break
            covered = {w for h in hits if (h.skill, h.section) in self._given for w in h.words}
            if hit.score >= CLOSE_SHARE * hits[0].score or not hit.words <= covered:
                self.add(self.closure((hit.skill, hit.section), "match"))

    def follow(self) -> None:
        """Goes on to the end of each procedure that was begun."""
        todo = list(self._given)
        for skill, number in todo:
            sections = self._sources[skill].skill.sections
            for kind, target in sections[number].edges:
                goes_on = kind == "order" and number in sections[target].needs
                if goes_on and (skill, target) not in self._given:
                    pieces = self.closure((skill, target), "next")
                    if self.add(pieces):
                        todo += ((skill, piece.numbers[0]) for piece in pieces)

    def name_macros(self) -> None:
        """Those that an edge leads to from what is given."""
        for skill, number in list(self._given):
            for _, target in self._sources[skill].skill.sections[number].edges:
                self._add_nearby(skill, target)

    def _add_nearby(self, skill: int, number: int) -> None:
        source = self._sources[skill]
        occurrence = source.occurrences.get(number)
        if not occurrence or any((skill, each) in self._given for each in occurrence.sections):
            return
        piece = Piece(source, occurrence.sections, "nearby", occurrence.detail)
        in_full = sum(self.count(section.text) for section in piece.sections)
        if occurrence.detail != "source" and self.count(rendering.body_text(piece)) < in_full:
            if not self.add([piece]) and occurrence.detail == "contract":
                self.add([piece._replace(detail="name")])
            return
        for each in occurrence.sections:
            self.add(self.closure((skill, each), "nearby"))

    def context(self, wanted: Iterable[Piece], note: str) -> Context:
        """The whole is counted again, since tokens can merge where two pieces meet."""
        groups, wanted = self._groups, list(wanted)
        while True:
            pieces = [piece for group in groups for piece in group]
            missing = [piece for piece in wanted if piece not in pieces]
            said = note + rendering.to_read(missing)
            body = rendering.as_markdown(pieces)
            for words in (said, note) if groups else (said, note, ""):
                markdown = f"> {words}\n\n{body}" if words else body
                if (tokens := self.count(markdown)) <= self._budget:
                    return Context(self._tokenizer, pieces, missing, said, markdown, tokens)
            groups = groups[:-1]
