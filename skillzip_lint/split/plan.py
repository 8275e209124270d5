"""Choosing the parts that leave a SKILL.md, so that it ends a little under its budget."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.documents.document import Document
from skillzip_lint.findings import Edit, SplitGain
from skillzip_lint.split.outline import Outline
from skillzip_lint.split.parts import Part, Parts
from skillzip_lint.split.rewrite import Rewrite, Rewriter
from skillzip_lint.split.section_kinds import Kind
from skillzip_lint.split.titles import Detail

AIM = 0.9
"""Of the budget. The rest is room for the next few edits, and for a host that counts otherwise."""
LEAST_GAIN = 1 / 3
"""Of a part's tokens. Below it, the pointer would be nearly as long as the text."""

# Steps that every task needs move only if the budget is missed otherwise, and titles go last.
_ATTEMPTS = (
    (Detail.ALL, Kind.TOPIC),
    (Detail.TITLES, Kind.TOPIC),
    (Detail.TITLES, Kind.ROUTES),
    (Detail.NEAREST, Kind.ROUTES),
    (Detail.SHORT, Kind.ROUTES),
)


_REMEDIES = {
    "standing rules": "put `<!-- skillzip: when ... -->` under a heading that only some tasks need",
    "mispaired": "close the fence, or give the outer one four backticks",
    "host expands": "give that text a short block of its own",
    "is broken": "fix the link",
    "would mean another file": "make the path a link",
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
    outline = Outline(bundle, document)
    parts = Parts(outline)
    rewriter = Rewriter(outline, list(parts.pointers.values()))
    groups = _in_leaving_order(outline, parts.all)

    def choose(detail: Detail, last: Kind) -> tuple[list[Part], int]:
        chosen, left = [], tokens - rewriter.trimmed_tokens(detail)
        for group in groups:
            if not group[0].joins and (left <= AIM * budget or group[0].kind > last):
                break
            for part in group:
                gain = part.tokens - rewriter.pointer_tokens(part, detail)
                if gain >= LEAST_GAIN * part.tokens:
                    chosen.append(part)
                    left -= gain
        return chosen, left

    for detail, last in _ATTEMPTS:
        chosen, left = choose(detail, last)
        if left <= 1.02 * budget:  # the estimate may be off by this much
            rewrite = rewriter.rewrite(chosen, detail)
            if rewrite.tokens <= budget:
                return _split(rewrite, tokens, [])
    chosen, _ = choose(Detail.TITLES, Kind.ROUTES)
    rewrite = rewriter.rewrite(chosen, Detail.TITLES)
    held = list(_held(outline, parts, chosen, rewrite.tokens)) if rewrite.tokens > budget else []
    return _split(rewrite, tokens, sorted(held, key=lambda each: -each.tokens))


def _in_leaving_order(outline: Outline, parts: list[Part]) -> list[list[Part]]:
    """Alternatives under one heading leave together, so that the root shows them all alike."""
    groups: dict[object, list[Part]] = {}
    for part in sorted(parts, key=lambda part: part.kind):
        parent = part.section.parent
        is_alternative = parent and parent.heading is not outline.title and not part.joins
        key = (parent, max(part.kind, Kind.TOPIC)) if is_alternative else part
        groups.setdefault(key, []).append(part)

    def rank(group: list[Part]) -> tuple[bool, Kind, float]:
        # What stands late in a file is less often its main matter.
        lateness = 1 + group[0].bodies[0].start / len(outline.document.data)
        heaviest = max(group, key=lambda part: part.tokens)
        return not group[0].joins, heaviest.kind, -heaviest.tokens * lateness

    return sorted(groups.values(), key=rank)


def _split(rewrite: Rewrite, tokens: int, held: list[Held]) -> Split:
    if rewrite.tokens >= tokens:
        return Split(None, None, "", held)
    gain = SplitGain(tokens, rewrite.tokens, rewrite.sections)
    files = f"{rewrite.files} files" if rewrite.files != 1 else "1 file"
    moved = f"{gain.sections} sections" if gain.sections != 1 else "1 section"
    done = (
        f"{tokens:,} to {gain.after:,} tokens; moved {moved} to {files} in references/; "
        f"a task that needs every part reads {rewrite.with_every_part:,}"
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
    pointers = totals.pop("it points to moved text", 0)
    pointers += max(left - unheaded - pointers - totals.total(), 0)
    yield Held("it is headings, pointers and quoted prohibitions", pointers, start)
    yield from (Held(reason, tokens, heaviest[reason][1]) for reason, tokens in totals.items())
