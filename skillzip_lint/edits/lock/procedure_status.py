"""How steps stand that `--reword` folded into a procedure."""

from functools import cache

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Splice
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.edits.lock.stand_in_status import PROCEDURE, RemovalStatus, blocks_under
from skillzip_lint.edits.remove.list_steps import as_list, list_span, renumbered, steps_of
from skillzip_lint.edits.remove.unit_index import unit_of
from skillzip_lint.edits.remove.witnesses import is_past_kept_part
from skillzip_lint.markdown.anchors import anchors
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import own_text, plain_text, wording
from skillzip_lint.markdown.units import Unit


class Procedures:
    """The call says where the witness is. Many records share one, so each is followed once."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._calls = cache(self._find_calls)
        self._swaps = cache(self._unfold)
        self._lost_steps = cache(self._find_lost_steps)

    def assess(self, status: RemovalStatus) -> RemovalStatus:
        call, document = status.removal.stand_in, status.document
        if not document or not self._calls(document, call):
            return status._replace(state="settled")  # the author has changed or dropped the call
        witness = next(iter(self._calls(document, call).values()))
        if witness and _has_changed(witness, status.removal.witness_words):
            changed = status.changed_to(witness.source, witness)
            return changed._replace(swaps=self._swaps(document, call))
        if witness and not is_past_kept_part(self._bundle, witness):
            return status._replace(witness=witness)
        return status._replace(
            state="lost" if witness else "deleted",
            reason="the procedure lies past the part of SKILL.md that a host keeps",
            witness=witness,
            swaps=self._swaps(document, call),
        )

    def _find_calls(self, document: Document, call: str) -> dict[Block, Unit | None]:
        """Each step that is this call, with the steps that its link leads to."""
        anchor, found = call.rpartition("#")[2].partition(")")[0], {}
        for edge in self._bundle.derive(Graph).edges(document.path):
            block = document.block_at(edge.reference.used_at)
            item = block.parent if block.kind == "paragraph" else block
            if edge.fragment.lower() == anchor and item and _is_call(document, item, call):
                target = self._bundle.document(edge.targets[0]) if edge.targets else None
                at = target.derive(anchors).get(anchor) if target else None
                found[item] = None if not target or at is None else _procedure_at(target, at)
        return found

    def _find_lost_steps(self, document: Document) -> dict[Block, list[str]]:
        """What each call that no longer holds stood for."""
        local, found = self._bundle.local(document.path), {}
        records = (r for r in self._bundle.removals if (r.kind, r.place.path) == (PROCEDURE, local))
        for call, text in {record.stand_in: record.witness_words for record in records}.items():
            for item, procedure in self._calls(document, call).items():
                if not procedure or _has_changed(procedure, text):
                    found[item] = _recorded_steps(text)
                elif is_past_kept_part(self._bundle, procedure):
                    found[item] = steps_of(procedure.document, procedure.block)
        return found

    def _unfold(self, document: Document, call: str) -> tuple[Splice, ...]:
        splices, lost = [], self._lost_steps(document)
        for steps in filter(None, (item.parent for item in self._calls(document, call))):
            own = zip(steps.children, steps_of(document, steps), strict=True)
            unfolded = [each for item, step in own for each in lost.get(item) or [step]]
            text = as_list(unfolded, document, steps).encode()
            splices.append(Splice(document.path, *list_span(document, steps), text))
        return tuple(splices)


def _recorded_steps(text: str) -> list[str]:
    recorded = Document("", f"\n{text}\n".encode(errors="replace"))
    return steps_of(recorded, recorded.blocks[0]) if recorded.blocks else []


def _has_changed(procedure: Unit, text: str) -> bool:
    old, new = _recorded_steps(text), steps_of(procedure.document, procedure.block)
    return [wording(renumbered(s, 1)) for s in old] != [wording(renumbered(s, 1)) for s in new]


def _procedure_at(document: Document, at: int) -> Unit | None:
    lists = blocks_under(document, document.block_at(at), "list")
    return unit_of(document, lists[0]) if lists else None


def _is_call(document: Document, item: Block, call: str) -> bool:
    """A step that says more than the call is the author's, and nothing may replace it."""
    steps = item.parent
    return bool(steps and steps.ordered and steps.parent is document.body) and (
        len(item.children) < 2 and own_text(document, item) == plain_text(call)
    )
