"""Whether each removal in the lock still has its witness."""

import textwrap
from functools import cached_property

from skillzip_lint import paths
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.graph import Graph
from skillzip_lint.documents.document import Document
from skillzip_lint.documents.scopes import Scope, Scopes
from skillzip_lint.documents.units import Unit, unit_blocks
from skillzip_lint.documents.wording import CJK
from skillzip_lint.lock.records import Removal, Spot
from skillzip_lint.patterns import regex
from skillzip_lint.repeats.index import UnitIndex, unit_of
from skillzip_lint.repeats.recording import Recorder
from skillzip_lint.repeats.spots import Leaves, find_spot
from skillzip_lint.repeats.standing import (
    MERGED,
    REWORDED,
    Reliance,
    has_gained_a_condition,
    of_guarantee,
    of_merged_file,
    of_stand_in,
)
from skillzip_lint.repeats.witnesses import objection

EDITED_IN_PLACE, EDITED_AND_MOVED = 50, 85
"""How alike, out of 100, a text must be to count as the witness after an edit."""

_KEY_WORD = regex(rf"[{CJK}]|[^\W{CJK}]{{4,}}")


def reliances(bundle: Bundle) -> list[Reliance]:
    judge = _Judge(bundle)
    return [judge.assess(removal) for removal in bundle.removals]


def up_to_date(bundle: Bundle) -> tuple[Removal, ...]:
    """The lock's records, each pointing at the text that covers it now."""
    recorder = Recorder(bundle, lambda path, block: True)
    records: dict[object, Removal] = {}
    for each in sorted(bundle.derive(reliances), key=lambda each: each.removal):
        removal = each.renewed or each.removal
        if each.state == "covered" and each.witness and removal.kind != "environment":
            removal = removal._replace(witness=recorder.spot(each.witness))
        if each.state != "settled" or not each.document:
            place = removal.place
            records.setdefault((place.path, place.headings, place.scope, removal.text), removal)
    return tuple(records.values())


def parse_unit(text: str) -> Unit | None:
    """Recorded text as a unit, to be compared with those of the bundle."""
    document = Document("", ("\n" + textwrap.dedent(text) + "\n").encode(errors="replace"))
    blocks = document.derive(unit_blocks)
    return Unit(document, blocks[0]) if blocks else None


class _Judge:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._originals: dict[str, tuple[Unit | None, list[Unit]]] = {}
        self._edits: dict[tuple[Spot, str], Unit | None] = {}

    def assess(self, removal: Removal) -> Reliance:
        if removal.rule == MERGED:
            return of_merged_file(self._bundle, removal)
        document = self._home_of(removal.place)
        original, same = self._sayings(removal.text)
        if not document or not original:
            unreadable = (
                paths.child(self._bundle.root, removal.place.path) in self._bundle.unreadable
            )
            return Reliance(removal, "covered" if unreadable else "settled")
        found = find_spot(document, removal.place)
        reliance = Reliance(removal, "covered", document, found)
        if removal.rule == REWORDED and (removal.stand_in or removal.witness_text):
            from skillzip_lint.repeats.reworded import of_rewording

            return of_rewording(self._bundle, reliance, original, self.assess)
        if removal.stand_in:
            return of_stand_in(self._bundle, reliance, original)
        scopes = [Scope(removal.place.scope)]
        if anchor := found.before or found.after:
            scopes.append(Scope(document.derive(Scopes).of(anchor).labels))
        if self._is_back(removal, document, same):
            reliance.state = "settled"
            return reliance
        for unit in same:
            if self._objection(unit, document, scopes) is None:
                reliance.witness = unit
                return reliance
        if guaranteed := of_guarantee(self._bundle, reliance, original):
            return guaranteed
        if removal.kind == "environment":
            reliance.state = "deleted"
            return reliance
        path = paths.child(self._bundle.root, removal.witness.path)
        if path in self._bundle.unreadable or not self._bundle.derive(Graph).complete:
            return reliance
        witness = self._edited(removal.witness, original)
        if witness and witness.wording != original.wording:
            if has_gained_a_condition(original.source, witness.source):
                reason = "the witness has gained a condition"
                return Reliance(removal, "lost", document, found, witness, reason)
            reliance.edited = True
        reliance.witness = witness or self._moved(same, path, document)
        if not reliance.witness:
            reliance.state = "deleted"
        elif reason_text := self._objection(reliance.witness, document, scopes):
            reliance.state, reliance.reason = "lost", reason_text
        return reliance

    def _sayings(self, text: str) -> tuple[Unit | None, list[Unit]]:
        if text not in self._originals:
            original = parse_unit(text)
            like = self._bundle.derive(UnitIndex).like(text)
            same = [unit for unit in like if original and unit.wording == original.wording]
            self._originals[text] = original, same
        return self._originals[text]

    def _objection(self, witness: Unit, document: Document, scopes: list[Scope]) -> str | None:
        objections = [objection(self._bundle, witness, document.path, scope) for scope in scopes]
        first = objections[0]
        return first.reason.replace("other copy", "witness") if first and all(objections) else None

    @staticmethod
    def _is_back(removal: Removal, document: Document, same: list[Unit]) -> bool:
        """Whether the text stands at its old place, and is not merely the witness."""
        leaves = document.derive(Leaves)
        here = [
            unit
            for unit in same
            if unit.document is document
            and unit.scope.labels == removal.place.scope
            and leaves.headings_at(unit.block.start) == removal.place.headings
        ]
        witness, place = removal.witness, removal.place
        return len(here) > ((witness.path, witness.headings) == (place.path, place.headings))

    def _moved(self, same: list[Unit], path: str, document: Document) -> Unit | None:
        """The witness at another place: in its own file, or in one that it has since linked."""
        linked = {t for edge in self._bundle.derive(Graph).edges(path) for t in edge.targets}
        own = [unit for unit in same if unit.path == path]
        elsewhere = [u for u in same if u.path in linked and u.document is not document]
        renamed = [] if path in self._bundle.files else same
        return next(iter([*own, *elsewhere, *renamed]), None)

    def _edited(self, spot: Spot, original: Unit) -> Unit | None:
        """What now stands where the witness stood, if it is recognisably the same text."""
        key = (spot, original.wording)
        if key not in self._edits:
            path = paths.child(self._bundle.root, spot.path)
            document = self._bundle.document(path) if path in self._bundle.files else None
            self._edits[key] = _likest(document, spot, original) if document else None
        return self._edits[key]

    def _home_of(self, place: Spot) -> Document | None:
        """The file that holds the place now: its own, or a renamed one."""
        bundle = self._bundle
        path = paths.child(bundle.root, place.path)
        if path not in bundle.files:
            homes = self._holders(place) - {""}
            return bundle.document(homes.pop()) if len(homes) == 1 else None
        return bundle.document(path)

    def _holders(self, place: Spot) -> set[str]:
        holders = [self._prints.get(each, set()) for each in (place.after, place.before) if each]
        return set.intersection(*holders) if holders else set()

    @cached_property
    def _prints(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for document in self._bundle.derive(Graph).documents:
            for fingerprint in document.derive(Leaves).by_print:
                found.setdefault(fingerprint, set()).add(document.path)
        return found


def _may_be_an_edit(unit: Unit, original: Unit) -> bool:
    """Letters alone make any two sentences look half alike, so half the words must stand too."""
    had, has = (set(_KEY_WORD.findall(each.wording.casefold())) for each in (original, unit))
    is_struck = unit.source.count("~~") > original.source.count("~~")
    return unit.is_whole == original.is_whole and not is_struck and 2 * len(had & has) >= len(had)


def _likest(document: Document, spot: Spot, original: Unit) -> Unit | None:
    from rapidfuzz.fuzz import ratio

    leaves, found = document.derive(Leaves), find_spot(document, spot)
    beside = {
        leaves.index_from(block.start) + step
        for block, step in ((found.after, 1), (found.before, -1))
        if block
    }
    best, best_score = None, 0.0
    for block in document.derive(unit_blocks):
        index = leaves.index_from(block.start)
        if block in (found.after, found.before) or not (
            index in beside or document.heading_above(block.start) is found.heading
        ):
            continue
        unit = unit_of(document, block)
        if not _may_be_an_edit(unit, original):
            continue
        score = ratio(unit.wording, original.wording)
        if original.wording[1:] in unit.wording:
            score = max(score, EDITED_AND_MOVED)
        if (
            score >= (EDITED_IN_PLACE if index in beside else EDITED_AND_MOVED)
            and score > best_score
        ):
            best, best_score = unit, score
    return best
