"""Steps that several lists of a file share become one named procedure."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from string import ascii_uppercase

from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, Splice, Witness, place_in
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.edits.lock.stand_in_status import PROCEDURE
from skillzip_lint.edits.remove.list_steps import (
    as_list,
    list_span,
    number_of,
    renumbered,
    steps_of,
)
from skillzip_lint.edits.remove.unit_index import unit_of
from skillzip_lint.edits.remove.witnesses import frozen, is_past_kept_part, is_routing
from skillzip_lint.edits.reword.claimed_text import Claims, Gone, Proposal, above, saving
from skillzip_lint.edits.written_lines import phrases_of, takes_written_lines
from skillzip_lint.files.formats.lock_file import Spot
from skillzip_lint.markdown.anchors import anchors, slug
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.dependence import HOST_EXPANSION
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import wording
from skillzip_lint.markdown.scopes import Scopes, title_of
from skillzip_lint.markdown.units import Unit
from skillzip_lint.words import place_words, rule_words

MIN_STEPS = 2
CALL_FACTOR = 3
"""The steps must be this many times as long as their call, which the agent has to follow."""

_STEP_NUMBER = regex(rf"(?im)^(?!#).*?(?:{rule_words.STEP_REFERENCE})")
_TIED_TO_ITS_LIST = regex(place_words.ABOUT_OTHER_STEPS)


@dataclass(frozen=True)
class _Use:
    unit: Unit
    at: int
    """Where in the list the shared steps begin."""


def folds(claims: Claims, document: Document) -> Iterator[Proposal]:
    bundle = claims.bundle
    if sum(block.ordered for block in document.body.children) < 2:
        return
    keys = {unit: _keys(bundle, unit) for unit in _lists(claims, document)}
    runs = sorted(_runs(keys), key=lambda run: -run[1] * (len(run[0]) - 1))
    if not runs or not takes_written_lines(document) or _refers_to_a_step(bundle, document):
        return
    title = phrases_of(document).procedure_title
    titles = [t for t in map(title.format, ascii_uppercase) if t.encode() not in document.data]
    titles = [t for t in titles if slug(t) not in document.derive(anchors)]
    folded: set[Unit] = set()
    for uses, length in runs:
        uses = [use for use in uses if use.unit not in folded]
        if len(uses) > 1 and titles and (found := _fold(claims, uses, length, titles[0])):
            folded.update(use.unit for use in uses)
            titles.pop(0)
            yield found


def _lists(claims: Claims, document: Document) -> Iterator[Unit]:
    calls = {r.stand_in for r in claims.bundle.removals if r.kind == PROCEDURE}
    for block in document.body.children:
        if block.ordered and block not in claims.pinned:
            unit, steps = unit_of(document, block), steps_of(document, block)
            if (
                [*map(number_of, steps)] in ([1] * len(steps), [*range(1, len(steps) + 1)])
                and steps[0].startswith("1. ")
                and not (unit.scope.quoted or unit.scope.counter_example or _goes_on(block))
                and not any(call in unit.source for call in calls)
                and not frozen(claims.bundle, unit)
            ):
                yield unit


def _goes_on(steps: Block) -> bool:
    """Whether a later list of the section takes up its numbering."""
    block = steps.sibling(1)
    while block and block.kind != "heading" and not block.ordered:
        block = block.sibling(1)
    return bool(block and block.ordered and block.detail > 1)


def _keys(bundle: Bundle, unit: Unit) -> list[object]:
    """What each step says. One that can't move is like no other."""
    document = unit.document
    return [
        item
        if _TIED_TO_ITS_LIST.search(step)
        or HOST_EXPANSION.search(step)
        or is_routing(bundle, Unit(document, item))
        else wording(renumbered(step, 1))
        for item, step in zip(unit.block.children, steps_of(document, unit.block), strict=True)
    ]


def _runs(keys: dict[Unit, list[object]]) -> Iterator[tuple[list[_Use], int]]:
    starts: dict[tuple[object, object], dict[Unit, int]] = {}
    for unit, own in keys.items():
        for at, pair in enumerate(pairwise(own)):
            starts.setdefault(pair, {}).setdefault(unit, at)

    def agree(uses: dict[Unit, int], offset: int) -> bool:
        places = [(keys[unit], at + offset) for unit, at in uses.items()]
        is_inside = all(0 <= at < len(own) for own, at in places)
        return is_inside and len({own[at] for own, at in places}) == 1

    for uses in starts.values():
        if len(uses) > 1 and not agree(uses, -1):
            length = MIN_STEPS
            while agree(uses, length):
                length += 1
            yield [_Use(*each) for each in uses.items()], length


def _refers_to_a_step(bundle: Bundle, document: Document) -> bool:
    graph = bundle.derive(Graph)
    linked = {edge.source for edge in graph.incoming.get(document.path, ())}
    linked.update(target for edge in graph.edges(document.path) for target in edge.targets)
    linked.add(document.path)
    near = (each for each in graph.documents if each.path in linked)
    return any(_STEP_NUMBER.search(each.text(0, len(each.data))) for each in near)


def _home(document: Document, first_use: Block) -> Block | None:
    """The outermost section that holds the first use. The procedure goes in before it."""
    earlier = [h for h in document.headings if h.start < first_use.start]
    earlier = [heading for heading in earlier if heading is not title_of(document)]
    home = min(reversed(earlier), key=lambda heading: heading.level, default=None)
    return home if home and not document.derive(Scopes).is_enclosed(home.start) else None


def _fold(claims: Claims, uses: list[_Use], length: int, title: str) -> Proposal | None:
    bundle, first = claims.bundle, uses[0]
    document, phrases = first.unit.document, phrases_of(first.unit.document)
    home = _home(document, first.unit.block)
    if not home or is_past_kept_part(bundle, first.unit):
        return None
    shared = steps_of(document, first.unit.block)[first.at : first.at + length]
    heading = f"{'#' * home.level} {title}"
    call = phrases.call.format(f"[{title}](#{slug(title)})")
    if len("".join(shared).encode()) < CALL_FACTOR * len(call.encode()):
        return None
    parts = [heading, phrases.only_when_called, as_list(shared, document, first.unit.block), ""]
    at = document.line_start(home.start)
    splices = [above(document, home, (document.newline * 2).join(map(str.encode, parts)))]
    records, places = [], []
    witness = Spot(bundle.local(document.path), document.line_of(at), (heading,))
    for use in uses:
        block = use.unit.block
        steps = steps_of(document, block)
        text = "\n".join(steps[use.at : use.at + length])
        steps[use.at : use.at + length] = [f"1. {call}"]
        listed = as_list(steps, document, block).encode()
        splices.append(Splice(document.path, *list_span(document, block), listed))
        records.append(Gone(use.unit, witness, {"text": text, "stand_in": call}))
        item = block.children[use.at]
        places.append(place_in(document, item.start, item.end, "the same steps"))
    if not (tokens := saving(bundle, document, splices)):
        return None
    message = f"these {length} steps stand in {len(uses)} lists"
    finding = Finding(
        places[0]._replace(note=""),
        message,
        "fold them into one named procedure",
        tuple(places[1:]),
        done=f"{message}; folded them into {title}",
    )
    shown = Witness(PROCEDURE, document.path, document.line_of(at), at)
    return Proposal(finding, splices, tokens, shown, records)
