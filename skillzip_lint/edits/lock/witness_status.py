"""Whether each removal in the lock still has its witness."""

import textwrap
from functools import cache, cached_property

from skillzip_lint.basics import paths
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.edits.lock.paste_status import of_paste
from skillzip_lint.edits.lock.recorded_places import Leaves, find_spot
from skillzip_lint.edits.lock.recording import Recorder
from skillzip_lint.edits.lock.stand_in_status import (
    MERGED,
    MODEL,
    PASTED,
    PROCEDURE,
    REWORDED,
    RemovalStatus,
    of_guarantee,
    of_merged_file,
    of_stand_in,
)
from skillzip_lint.edits.remove.unit_index import UnitIndex
from skillzip_lint.edits.remove.witnesses import objection
from skillzip_lint.files.formats.lock_file import Removal, Spot
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.scopes import Scope, Scopes
from skillzip_lint.markdown.units import Unit, unit_blocks


def removal_statuses(bundle: Bundle) -> list[RemovalStatus]:
    judge = _Judge(bundle)
    return [judge.assess(removal) for removal in bundle.removals]


def up_to_date(bundle: Bundle) -> tuple[Removal, ...]:
    """The lock's records, each pointing at the text that covers it now."""
    recorder = Recorder(bundle, lambda path, block: True)
    records: dict[object, Removal] = {}
    # A merge can leave two records of one removal, of which only one has the accepted words.
    for each in sorted(
        bundle.derive(removal_statuses), key=lambda r: (r.state != "covered", r.removal)
    ):
        removal = each.renewed or each.removal
        if each.state == "covered" and each.witness and removal.kind != "environment":
            removal = removal._replace(witness=recorder.spot(each.witness))
        if each.state != "settled" or not each.document:
            place = removal.place
            records.setdefault((place.path, place.headings, place.scope, removal.text), removal)
    return tuple(records.values())


def accepted(status: RemovalStatus) -> Removal:
    """The record with the witness's new words, if it has any."""
    removal = status.removal
    if not status.new_words:
        return removal
    if removal.kind == MODEL:  # the verdict was on the old words
        removal = removal._replace(kind="coverage")
    return removal._replace(witness_text=status.new_words, verdict="")


def parse_unit(text: str) -> Unit | None:
    """Recorded text as a unit, to be compared with those of the bundle."""
    document = Document("", ("\n" + textwrap.dedent(text) + "\n").encode(errors="replace"))
    blocks = document.derive(unit_blocks)
    return Unit(document, blocks[0]) if blocks else None


def _is_item(unit: Unit, text: str) -> bool:
    """Whether it is the top-level list item that `parse_unit` would make of the text."""
    return unit.block.parent is unit.block.outermost and unit.source == text


class _Judge:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._originals: dict[str, tuple[Unit | None, list[Unit]]] = {}
        self._successor = cache(self._find_successor)

    def assess(self, removal: Removal) -> RemovalStatus:
        if removal.rule == MERGED:
            return of_merged_file(self._bundle, removal)
        document = self._home_of(removal.place)
        original, same = self._sayings(removal.witness_words)
        if not document or not original:
            unreadable = (
                paths.child(self._bundle.root, removal.place.path) in self._bundle.unreadable
            )
            return RemovalStatus(removal, "covered" if unreadable else "settled")
        found = find_spot(document, removal.place)
        status = RemovalStatus(removal, "covered", document, found)
        if removal.kind == PROCEDURE:
            from skillzip_lint.edits.lock.procedure_status import Procedures

            return self._bundle.derive(Procedures).assess(status)
        if removal.kind == PASTED:
            return of_paste(self._bundle, status, document)
        if removal.stand_in:
            status = of_stand_in(self._bundle, status, original)
            if (
                removal.verdict
                and status.state == "covered"
                and (answer := self._refusal(removal.verdict))
            ):
                return status._replace(state="lost", reason=f"the verdict on it is now `{answer}`")
            return status
        if self._is_back(removal, document):
            return status._replace(state="settled")
        scopes = [Scope(removal.place.scope)]
        if anchor := found.before or found.after:
            scopes.append(Scope(document.derive(Scopes).of(anchor).labels))
        if removal.verdict and (answer := self._refusal(removal.verdict)):
            return status._replace(state="lost", reason=f"the verdict on it is now `{answer}`")
        for unit in same:
            if self._objection(unit, document, scopes) is None:
                return status._replace(witness=unit)
        if guaranteed := of_guarantee(self._bundle, status, original):
            # A paraphrase keeps its kind, which says what to put back.
            return guaranteed._replace(renewed=None) if removal.rule == REWORDED else guaranteed
        if removal.kind == "environment":
            return status._replace(state="deleted")
        path = paths.child(self._bundle.root, removal.witness.path)
        if path in self._bundle.unreadable or not self._bundle.derive(Graph).complete:
            return status
        moved = self._moved(same, path, document)
        witness = self._successor(removal.witness, original.wording, moved)
        if not witness:
            return status._replace(state="deleted")
        if witness.wording != original.wording:
            return status.changed_to(witness.source, witness)
        reason = self._objection(witness, document, scopes) or ""
        return status._replace(
            state="lost" if reason else "covered", witness=witness, reason=reason
        )

    def _refusal(self, question: str) -> str:
        from skillzip_lint.files.formats.verdicts_file import ACCEPTING, read_verdicts

        verdict = read_verdicts(self._bundle.tree).on(question)
        return verdict.answer if verdict and verdict.answer not in ACCEPTING else ""

    def _sayings(self, text: str) -> tuple[Unit | None, list[Unit]]:
        if text not in self._originals:
            like = self._bundle.derive(UnitIndex).like(text)
            original = next((u for u in like if _is_item(u, text)), None) or parse_unit(text)
            same = [unit for unit in like if original and unit.wording == original.wording]
            self._originals[text] = original, same
        return self._originals[text]

    def _objection(self, witness: Unit, document: Document, scopes: list[Scope]) -> str | None:
        objections = (objection(self._bundle, witness, document.path, scope) for scope in scopes)
        first = next(objections)
        return first.reason.replace("other copy", "witness") if first and all(objections) else None

    def _is_back(self, removal: Removal, document: Document) -> bool:
        """Whether the text stands at its old place, and is not merely the witness."""
        leaves = document.derive(Leaves)
        here = [
            unit
            for unit in {*self._sayings(removal.text)[1], *self._sayings(removal.witness_words)[1]}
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

    def _find_successor(self, spot: Spot, words: str, moved: Unit | None) -> Unit | None:
        """The witness as it is now, with the same words or with others."""
        from skillzip_lint.edits.lock.witness_successors import (
            in_its_place,
            is_similar,
            most_similar,
        )

        path = paths.child(self._bundle.root, spot.path)
        document = self._bundle.document(path) if path in self._bundle.files else None
        if not document:
            return moved
        here = in_its_place(document, spot)
        # A witness that was edited in place has not moved to where some old copy still stands.
        if (
            here
            and is_similar(here, words)
            and not (moved and here.block in moved.block.ancestors())
        ):
            return here
        return moved or here or most_similar(document, spot, words)

    def _home_of(self, place: Spot) -> Document | None:
        """The file that holds the place now: its own, or a renamed one."""
        bundle = self._bundle
        path = paths.child(bundle.root, place.path)
        if path not in bundle.files:
            homes = self._holders(place) - {""} or self._with_title(place)
            return bundle.document(homes.pop()) if len(homes) == 1 else None
        return bundle.document(path)

    def _holders(self, place: Spot) -> set[str]:
        holders = [self._prints.get(each, set()) for each in (place.after, place.before) if each]
        return set.intersection(*holders) if holders else set()

    def _with_title(self, place: Spot) -> set[str]:
        """A title tells a file whose text was edited as it was renamed."""
        if not place.headings or not place.headings[0].startswith("# "):
            return set()
        return self._titles.get(place.headings[0], set())

    @cached_property
    def _titles(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for document in self._bundle.derive(Graph).documents:
            if document.headings and paths.name(document.path) != paths.SKILL_FILE:
                title = document.derive(Leaves).paths[document.headings[0]][0]
                found.setdefault(title, set()).add(document.path)
        return found

    @cached_property
    def _prints(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for document in self._bundle.derive(Graph).documents:
            for fingerprint in document.derive(Leaves).by_print:
                found.setdefault(fingerprint, set()).add(document.path)
        return found
