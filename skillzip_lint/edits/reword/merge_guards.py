"""Rules that differ only in their guard become one rule with both guards."""

from collections.abc import Iterator
from typing import NamedTuple

from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.findings import Finding, Splice, Witness
from skillzip_lint.edits.lock.stand_in_status import MERGED_GUARD
from skillzip_lint.edits.remove.witnesses import objection
from skillzip_lint.edits.reword.claimed_text import (
    Claims,
    Gone,
    Proposal,
    place_of,
    saving,
    simple_units,
)
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.list_markers import without_marker
from skillzip_lint.markdown.plain_text import word_count, wording
from skillzip_lint.markdown.units import Unit
from skillzip_lint.words import conditions

MIN_GUARD_WORDS = 3

_GUARDED = regex(conditions.GUARDED_RULE)
_OUTRUNS_ITS_COMMA = regex(conditions.GUARD_GOES_ON)
_HAS_ANOTHER_BRANCH = regex(conditions.OTHERWISE)


class _Variant(NamedTuple):
    unit: Unit
    guard: str
    join: str
    action: str


def merges(claims: Claims, document: Document) -> Iterator[Proposal]:
    run: list[_Variant] = []
    for unit in document.derive(simple_units):
        variant = _variant(unit)
        # Only neighbours merge: in a list of cases, the order may say which comes first.
        if variant and run and run[-1][2:] == variant[2:] and _follows(run[-1].unit, unit):
            run.append(variant)
            continue
        yield from _merge(claims, run)
        run = [variant] if variant else []
    yield from _merge(claims, run)


def _follows(one: Unit, other: Unit) -> bool:
    return one.block.sibling(1) is other.block and one.scope.labels == other.scope.labels


def _variant(unit: Unit) -> _Variant | None:
    found = _GUARDED.fullmatch(without_marker(unit.source))
    if not found or _HAS_ANOTHER_BRANCH.search(found[4]) or _OUTRUNS_ITS_COMMA.match(found[4]):
        return None
    guard, join = next(
        each for each in zip(found.groups(), conditions.JOINS, strict=False) if each[0]
    )
    is_cut = any(guard.count(mark) % 2 for mark in '`"*') or guard.count("(") != guard.count(")")
    if is_cut or word_count(guard) < MIN_GUARD_WORDS:
        return None
    return _Variant(unit, guard, join, wording(found[4]))


def _merge(claims: Claims, run: list[_Variant]) -> Iterator[Proposal]:
    if len(run) < 2 or len({variant.guard.casefold() for variant in run}) < len(run):
        return
    bundle, (first, *others) = claims.bundle, run
    unit, document = first.unit, first.unit.document
    if not all(claims.is_free(variant.unit) for variant in run) or objection(
        bundle, unit, unit.path, unit.scope
    ):
        return
    added = "".join(each.join + each.guard[0].lower() + each.guard[1:] for each in others)
    at = document.data.index(first.guard.encode(), unit.block.start) + len(first.guard.encode())
    joined = Splice(unit.path, at, at, added.encode())
    removals = [Splice(unit.path, *each.unit.span) for each in others]
    tokens = saving(bundle, document, [joined, *removals])
    if not tokens or not (taken := claims.take([each.unit for each in others])):
        return
    claims.pinned.add(unit.block)
    merged = unit.source.replace(first.guard, first.guard + added, 1)
    records = [Gone(each.unit, unit, {"witness_text": merged}) for each in others]
    message = f"these {len(run)} rules differ only in their condition"
    related = tuple(place_of(each.unit, "the same rule") for each in others)
    place = place_of(unit)
    finding = Finding(place, message, "merge them", related, done=f"{message}; merged them")
    witness = Witness(MERGED_GUARD, unit.path, place.line, unit.block.start)
    yield Proposal(finding, [joined, *taken], tokens, witness, records)
