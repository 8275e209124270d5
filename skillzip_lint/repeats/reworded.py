"""How a removal stands whose witness says it in other words."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.graph import Graph
from skillzip_lint.documents.anchors import anchors
from skillzip_lint.documents.blocks import Block
from skillzip_lint.documents.document import Document
from skillzip_lint.documents.units import Unit
from skillzip_lint.documents.wording import own_text, plain_text
from skillzip_lint.findings import Splice
from skillzip_lint.lock.records import Removal
from skillzip_lint.lock.verdicts import ACCEPTING, read_verdicts
from skillzip_lint.repeats.index import UnitIndex, unit_of
from skillzip_lint.repeats.spots import Leaves
from skillzip_lint.repeats.standing import Reliance, blocks_under
from skillzip_lint.repeats.steps import as_list, list_span, steps_of
from skillzip_lint.repeats.witnesses import is_past_kept_part

MODEL, MERGED_GUARD, PROCEDURE = "model", "merged", "procedure"
"""The kinds of witness that `--reword` records."""


def of_rewording(
    bundle: Bundle, reliance: Reliance, original: Unit, assess: Callable[[Removal], Reliance]
) -> Reliance:
    if reliance.removal.kind == PROCEDURE:
        return bundle.derive(_Procedures).assess(reliance)
    return _of_other_words(bundle, reliance, original, assess)


def _of_other_words(
    bundle: Bundle, reliance: Reliance, original: Unit, assess: Callable[[Removal], Reliance]
) -> Reliance:
    """It stands as a removed copy of the witness would, unless the removed words are back."""
    removal, document = reliance.removal, reliance.document
    for unit in bundle.derive(UnitIndex).like(removal.text):
        if unit.document is document and unit.wording == original.wording:
            headings = document.derive(Leaves).headings_at(unit.block.start)
            if (headings, unit.scope.labels) == (removal.place.headings, removal.place.scope):
                return replace(reliance, state="settled")
    copy = removal._replace(text=removal.witness_text, witness_text="")
    found = replace(assess(copy), removal=removal, renewed=None)
    if removal.kind == MERGED_GUARD:
        guard = original.guard.casefold()
        if found.witness and guard not in " ".join(found.witness.text.casefold().split()):
            found.state, found.reason = "lost", "the merged rule no longer names its condition"
        found.edited = False  # the witness's words are those of all the variants
    elif found.state == "covered":
        verdict = read_verdicts(bundle.tree).on(removal.verdict)
        if verdict and verdict.answer not in ACCEPTING:
            found.state, found.edited = "lost", False
            found.reason = f"the verdict on it is now `{verdict.answer}`"
    return found


class _Procedures:
    """The call says where the witness is. Many records share one, so each is followed once."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._calls = cache(self._find_calls)
        self._swaps = cache(self._unfold)
        self._lost_steps = cache(self._find_lost_steps)

    def assess(self, reliance: Reliance) -> Reliance:
        call, document = reliance.removal.stand_in, reliance.document
        if not document or not self._calls(document, call):
            return replace(reliance, state="settled")  # the author has changed or dropped the call
        witness = next(iter(self._calls(document, call).values()))
        if witness and not is_past_kept_part(self._bundle, witness):
            return replace(reliance, witness=witness)
        return replace(
            reliance,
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
        for call, text in {record.stand_in: record.text for record in records}.items():
            recorded = Document("", f"\n{text}\n".encode(errors="replace"))
            for item, procedure in self._calls(document, call).items():
                if procedure and is_past_kept_part(self._bundle, procedure):
                    found[item] = steps_of(procedure.document, procedure.block)
                elif not procedure and recorded.blocks:
                    found[item] = steps_of(recorded, recorded.blocks[0])
        return found

    def _unfold(self, document: Document, call: str) -> tuple[Splice, ...]:
        splices, lost = [], self._lost_steps(document)
        for steps in filter(None, (item.parent for item in self._calls(document, call))):
            own = zip(steps.children, steps_of(document, steps), strict=True)
            unfolded = [each for item, step in own for each in lost.get(item, [step])]
            text = as_list(unfolded, document, steps).encode()
            splices.append(Splice(document.path, *list_span(document, steps), text))
        return tuple(splices)


def _procedure_at(document: Document, at: int) -> Unit | None:
    lists = blocks_under(document, document.block_at(at), "list")
    return unit_of(document, lists[0]) if lists else None


def _is_call(document: Document, item: Block, call: str) -> bool:
    """A step that says more than the call is the author's, and nothing may replace it."""
    steps = item.parent
    return bool(steps and steps.ordered and steps.parent is document.body) and (
        len(item.children) < 2 and own_text(document, item) == plain_text(call)
    )
