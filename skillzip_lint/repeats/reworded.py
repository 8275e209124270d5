"""How a removal stands whose witness says it in other words."""

from collections.abc import Callable
from dataclasses import replace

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
from skillzip_lint.repeats.standing import Reliance, State, blocks_under
from skillzip_lint.repeats.steps import as_list, list_span, steps_of
from skillzip_lint.repeats.witnesses import is_past_kept_part

MODEL, MERGED_GUARD, PROCEDURE = "model", "merged", "procedure"
"""The kinds of witness that `--reword` records."""


def of_rewording(
    bundle: Bundle, reliance: Reliance, original: Unit, assess: Callable[[Removal], Reliance]
) -> Reliance:
    if reliance.removal.kind == PROCEDURE:
        return _of_procedure(bundle, reliance)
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
    copy = replace(removal, text=removal.witness_text, witness_text="")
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


def _of_procedure(bundle: Bundle, reliance: Reliance) -> Reliance:
    """The call says where the witness is."""
    removal, document = reliance.removal, reliance.document
    calls = _calls(bundle, document, removal) if document else {}
    if not document or not calls:
        return replace(reliance, state="settled")  # the author has changed or dropped the call
    witness = next(iter(calls.values()))
    if witness and not _is_out_of_reach(bundle, witness):
        return replace(reliance, witness=witness)
    swaps = tuple(_unfolded(bundle, document, item.parent) for item in calls if item.parent)
    reason = "the procedure lies past the part of SKILL.md that a host keeps"
    state: State = "lost" if witness else "deleted"
    return replace(reliance, state=state, reason=reason, witness=witness, swaps=swaps)


def _is_out_of_reach(bundle: Bundle, procedure: Unit | None) -> bool:
    return not procedure or is_past_kept_part(bundle, procedure)


def _calls(bundle: Bundle, document: Document, removal: Removal) -> dict[Block, Unit | None]:
    """Each step that calls the removal's procedure, with the steps that its link leads to."""
    anchor, found = removal.stand_in.rpartition("#")[2].partition(")")[0], {}
    for edge in bundle.derive(Graph).edges(document.path):
        block = document.block_at(edge.reference.used_at)
        item = block.parent if block.kind == "paragraph" else block
        if edge.fragment.lower() == anchor and item and _is_call(document, item, removal):
            target = bundle.document(edge.targets[0]) if edge.targets else None
            at = target.derive(anchors).get(anchor) if target else None
            lists = blocks_under(target, target.block_at(at), "list") if target and at else []
            found[item] = unit_of(target, lists[0]) if target and lists else None
    return found


def _is_call(document: Document, item: Block, removal: Removal) -> bool:
    """A step that says more than the call is the author's, and nothing may replace it."""
    steps = item.parent
    return bool(steps and steps.ordered and steps.parent is document.body) and (
        len(item.children) < 2 and own_text(document, item) == plain_text(removal.stand_in)
    )


def _unfolded(bundle: Bundle, document: Document, steps: Block) -> Splice:
    """The list with steps in the place of each call that leads nowhere."""
    bodies: dict[Block, list[str]] = {}
    for removal in bundle.removals:
        if removal.kind == PROCEDURE and removal.place.path == bundle.local(document.path):
            recorded = Document("", f"\n{removal.text}\n".encode(errors="replace"))
            for item, procedure in _calls(bundle, document, removal).items():
                if procedure and _is_out_of_reach(bundle, procedure):
                    bodies[item] = steps_of(procedure.document, procedure.block)
                elif not procedure and recorded.blocks:
                    bodies[item] = steps_of(recorded, recorded.blocks[0])
    own = zip(steps.children, steps_of(document, steps), strict=True)
    unfolded = [each for item, step in own for each in bodies.get(item, [step])]
    text = as_list(unfolded, document, steps).encode()
    return Splice(document.path, *list_span(document, steps), text)
