"""Choosing the parts that leave a SKILL.md, so that it ends a little under its budget."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Edit, SplitGain
from skillzip_lint.edits.split.outline import Outline
from skillzip_lint.edits.split.parts import IS_A_POINTER, Part, Parts
from skillzip_lint.edits.split.section_kinds import Kind
from skillzip_lint.edits.split.split_edit import Rewrite, Rewriter
from skillzip_lint.edits.split.titles import Detail
from skillzip_lint.markdown.document import Document

AIM, AIM_FOR_STEPS = 0.9, 0.96
"""Of the budget. The rest is room for the next few edits, and for a host that counts otherwise."""
NEARLY = 1.02
"""An estimate of the root's size may be off by this much."""


class _Attempt(NamedTuple):
    detail: Detail
    last_kind: Kind
    smallest: int = 200
    least_gain: float = 1 / 2
    """Of a part's tokens. Below it, the pointer would be nearly as long as the text."""
    takes_stretches: bool = False
    """Whether text may go from between blocks that stay."""

    def may_take(self, part: Part) -> bool:
        is_free = part.is_whole or self.takes_stretches or part.kind <= Kind.LOOKUP
        is_wanted = part.kind <= self.last_kind and part.tokens >= self.smallest
        return bool(part.joins) or (is_free and is_wanted)


# Each gives up something that the one before it keeps. The first that meets the budget is taken.
_ATTEMPTS = (
    _Attempt(Detail.ALL, Kind.TOPIC),
    _Attempt(Detail.ALL, Kind.TOPIC, 140),
    _Attempt(Detail.ALL, Kind.STEP, 140),
    _Attempt(Detail.TITLES, Kind.ROUTES, 140, 1 / 3, takes_stretches=True),
    _Attempt(Detail.TITLES, Kind.ROUTES, 0, 1 / 3, takes_stretches=True),
    _Attempt(Detail.NEAREST, Kind.ROUTES, 0, 1 / 3, takes_stretches=True),
    _Attempt(Detail.SHORT, Kind.ROUTES, 0, 1 / 3, takes_stretches=True),
)
_IF_NOTHING_FITS = _Attempt(Detail.TITLES, Kind.STEP, 140, takes_stretches=True)

_REMEDIES = {
    "standing rules": "put `<!-- skillzip: when ... -->` under a heading that only some tasks need",
    "mispaired": "close the fence, or give the outer one four backticks",
    "host expands": "give that text a short block of its own",
    "is broken": "fix the link",
    "would mean another file": "make the path a link",
    "literal": "turn them into line breaks",
    "ignore": "take the comment away",
    "no heading": "give its parts headings",
    "too short": "group them under fewer headings",
    "pointers": "divide the skill into several",
}


class Held(NamedTuple):
    """Text that stays in a root which is still over its budget."""

    reason: str
    tokens: int
    offset: int

    @property
    def remedy(self) -> str:
        found = (remedy for sign, remedy in _REMEDIES.items() if sign in self.reason)
        return next(found, "shorten it, or raise `budget.activation`")


class Split(NamedTuple):
    edit: Edit | None
    gain: SplitGain | None
    done: str
    held: list[Held]
    """Heaviest first. Empty if the root fits."""


def plan_split(bundle: Bundle, document: Document, tokens: int, budget: int) -> Split:
    """Once for each state of the bundle, though a fix runs its rules more than once."""
    plans = bundle.derive(_plans)
    if (document, budget) not in plans:
        plans[document, budget] = _plan(bundle, document, tokens, budget)
    return plans[document, budget]


def _plans(bundle: Bundle) -> dict[tuple[Document, int], Split]:
    return {}


def _plan(bundle: Bundle, document: Document, tokens: int, budget: int) -> Split:
    outline = Outline(bundle, document)
    parts = Parts(outline)
    rewriter = Rewriter(outline, list(parts.pointers.values()))
    groups = _in_leaving_order(outline, parts.all)
    pointer_tokens, trimmed_tokens = cache(rewriter.pointer_tokens), cache(rewriter.trimmed_tokens)

    def choose(attempt: _Attempt) -> tuple[list[Part], int]:
        chosen, left = [], tokens - trimmed_tokens(attempt.detail)
        for group in groups:
            kind = max(part.kind for part in group)
            aim = AIM if kind <= Kind.TOPIC else AIM_FOR_STEPS
            if not group[0].joins and (left <= aim * budget or kind > attempt.last_kind):
                break
            for part in group:
                if attempt.may_take(part):
                    gain = part.tokens - pointer_tokens(part, attempt.detail)
                    if gain >= (0 if part.joins else attempt.least_gain * part.tokens):
                        chosen.append(part)
                        left -= gain
        return chosen, left

    for attempt in _ATTEMPTS:
        movable = sum(part.tokens for part in parts.all if attempt.may_take(part))
        if tokens - trimmed_tokens(attempt.detail) - movable > NEARLY * budget:
            continue  # even if pointers cost nothing, so none need be written
        chosen, left = choose(attempt)
        if left <= NEARLY * budget:
            rewrite = rewriter.rewrite(chosen, attempt.detail)
            if rewrite.tokens <= budget:
                return _split(rewrite, tokens, [])
    chosen, _ = choose(_IF_NOTHING_FITS)
    rewrite = rewriter.rewrite(chosen, _IF_NOTHING_FITS.detail)
    held = list(_held(outline, parts, chosen, rewrite.tokens)) if rewrite.tokens > budget else []
    return _split(rewrite, tokens, sorted(held, key=lambda each: -each.tokens))


def _in_leaving_order(outline: Outline, parts: list[Part]) -> list[list[Part]]:
    """Alternatives under one heading leave together, so that the root shows them all alike."""
    groups: dict[object, list[Part]] = {}
    for part in sorted(parts, key=lambda part: part.kind):
        parent = part.section.parent
        is_alternative = parent and parent.heading is not outline.title and not part.joins
        key = (
            parent if is_alternative and parent and part.kind <= parent.kind <= Kind.TOPIC else part
        )
        groups.setdefault(key, []).append(part)

    def rank(group: list[Part]) -> tuple[bool, Kind, float]:
        # What stands late in a file is less often its main matter.
        lateness = 1 + group[0].bodies[0].start / len(outline.document.data)
        heaviest = max(group, key=lambda part: part.tokens)
        kind = max(part.kind for part in group)
        return not group[0].joins, kind, -heaviest.tokens * lateness

    return sorted(groups.values(), key=rank)


def _split(rewrite: Rewrite, tokens: int, held: list[Held]) -> Split:
    if rewrite.tokens >= tokens:
        return Split(None, None, "", held)
    gain = SplitGain(tokens, rewrite.tokens, rewrite.sections)
    files = f"{rewrite.files} files" if rewrite.files != 1 else "1 file"
    moved = f"{gain.sections} sections" if gain.sections != 1 else "1 section"
    done = (
        f"moved {moved} to {files} in references/; a task that needs them all reads "
        f"{rewrite.with_every_part:,} tokens"
    )
    return Split(rewrite.edit, gain, done, held)


def _held(outline: Outline, parts: Parts, moved: list[Part], left: int) -> Iterator[Held]:
    gone = {block for part in moved for body in part.bodies for block in body.blocks}
    totals: Counter[str] = Counter()
    heaviest: dict[str, tuple[int, int]] = {}
    for section in (each for top in outline.sections for each in top.tree()):
        own: Counter[str] = Counter()
        for block in section.blocks:
            if block not in gone:
                reason = parts.held.get(block, "it is in sections too short to move")
                own[reason] += outline.size([block])
        for reason, tokens in own.items():
            heaviest[reason] = max(heaviest.get(reason, (0, 0)), (tokens, section.heading.start))
        totals += own
    start = outline.document.body_start
    first = outline.sections[0].heading.start if outline.sections else len(outline.document.data)
    unheaded = outline.tokens(start, first)
    yield Held("it stands under no heading", unheaded, start)
    pointers = totals.pop(IS_A_POINTER, 0)
    pointers += max(left - unheaded - pointers - totals.total(), 0)
    yield Held("it is headings, pointers and quoted prohibitions", pointers, start)
    yield from (Held(reason, tokens, heaviest[reason][1]) for reason, tokens in totals.items())
