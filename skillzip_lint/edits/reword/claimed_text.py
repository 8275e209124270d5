"""What one round of rewording has taken or relies on, so that its edits don't undo each other."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.costs.pricing import lowers_objective
from skillzip_lint.bundle.costs.tokens import count_tokens
from skillzip_lint.bundle.findings import Edit, Finding, Place, Splice, Stage, Witness, place_in
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.bundle.protected_files import ProtectedFiles
from skillzip_lint.edits.lock.recording import Recorder
from skillzip_lint.edits.lock.stand_in_status import REWORDED
from skillzip_lint.edits.lock.witness_status import removal_statuses
from skillzip_lint.edits.remove.emptied_sections import Remains
from skillzip_lint.edits.remove.removal_rules import immovable
from skillzip_lint.edits.remove.unit_index import unit_of
from skillzip_lint.files.formats.lock_file import Removal, Spot
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.units import Unit, unit_blocks

RULE = REWORDED


def rewordable(bundle: Bundle) -> list[Document]:
    """The documents that the agent obeys, rather than hands on."""
    handed_on = bundle.derive(ProtectedFiles).handed_on
    return [each for each in bundle.derive(Graph).documents if each.path not in handed_on]


def simple_units(document: Document) -> list[Unit]:
    """The paragraphs, and the items that are one paragraph, that are meant to be obeyed."""
    found = (
        unit_of(document, block)
        for block in document.derive(unit_blocks)
        if block.kind == "paragraph"
        or (block.kind == "item" and [c.kind for c in block.children] in ([], ["paragraph"]))
    )
    return [unit for unit in found if not (unit.scope.quoted or unit.scope.counter_example)]


def place_of(unit: Unit, note: str = "") -> Place:
    return place_in(unit.document, unit.block.start, unit.block.end, note)


class Gone(NamedTuple):
    unit: Unit
    witness: Unit | Spot
    details: Mapping[str, Any] = {}
    """Further fields of its record in the lock."""


class Proposal(NamedTuple):
    """With no witness, it is a finding that has no edit."""

    finding: Finding
    splices: Sequence[Splice] = ()
    tokens: int = 0
    witness: Witness | None = None
    gone: Sequence[Gone] = ()


class Claims:
    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self.pinned = {
            each.witness.block for each in bundle.derive(removal_statuses) if each.witness
        }
        """Witnesses, of earlier removals and of this round's."""
        self.gone: dict[Block, Unit] = {}
        self._remains: dict[Document, Remains] = {}

    def is_free(self, unit: Unit) -> bool:
        """Whether it may be removed or reworded."""
        return (
            unit.block not in self.pinned
            and unit.block not in self.gone
            and self.bundle.settings.reports(RULE, unit.path)
            and not unit.scope.procedure
            and not immovable(self.bundle, unit)
        )

    def take(self, units: Sequence[Unit]) -> list[Splice] | None:
        """The splices that remove all these units of one document, or None if one must stay."""
        document = units[0].document
        if document not in self._remains:
            self._remains[document] = Remains(self.bundle, document)
            for unit in self.gone.values():
                if unit.document is document:
                    self._remains[document].take(unit.block)
        spans: list[tuple[int, int]] = []
        for unit in units:
            reason, heading = self._remains[document].take(unit.block)
            if reason:
                if spans:
                    del self._remains[document]  # it has counted removals that won't be made
                return None
            spans += [document.line_span(heading.start, heading.end)] if heading else []
            spans.append(unit.span)
        self.gone |= {unit.block: unit for unit in units}
        return [Splice(document.path, *span, whole_lines=True) for span in spans]

    def findings(self, proposals: Iterable[Proposal]) -> list[Finding]:
        """Records are made last, because they describe a place by the neighbours that stay."""
        proposals = list(proposals)
        recorder = Recorder(self.bundle, lambda path, block: block not in self.gone)

        def record(gone: Gone, kind: str) -> Removal:
            spot = gone.witness if isinstance(gone.witness, Spot) else recorder.spot(gone.witness)
            return recorder.removal(gone.unit, RULE, kind, spot)._replace(**gone.details)

        def finding(proposal: Proposal) -> Finding:
            found, splices, tokens, witness, removed = proposal
            if not witness:
                return found
            if not self.bundle.settings.reword:
                return found._replace(hint=f"{found.hint} (`--fix --reword` does)")
            records = tuple(record(each, witness.kind) for each in removed)
            edit = Edit(Stage.REWORD, (*splices,), tokens=tokens, witness=witness, records=records)
            return found._replace(edit=edit)

        return list(map(finding, proposals))


def above(document: Document, heading: Block, text: bytes) -> Splice:
    """It takes in the heading's line, so that its start is where the new text will be found."""
    start, end = document.line_start(heading.start), document.line_end(heading.start)
    return Splice(document.path, start, end, text + document.data[start:end])


def saving(bundle: Bundle, document: Document, splices: Sequence[Splice]) -> int:
    """The tokens that these splices save, or 0 if the objective J would not fall."""
    old = b"".join(document.data[splice.start : splice.end] for splice in splices)
    new = b"".join(splice.text for splice in splices)
    had, has = (count_tokens(data, bundle.settings.tokenizer) for data in (old, new))
    change = has - had
    return -change if lowers_objective(bundle, {document.path: change}, change) else 0
