"""How a removal stands whose witness is behind a link, a guarantee or a whole file."""

from typing import Literal, NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.entries import Contracts
from skillzip_lint.bundle.findings import Splice
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.edits.lock.recorded_places import Found
from skillzip_lint.edits.move.section_body import body_under
from skillzip_lint.edits.remove.guarantees import applies_to, contracts_in_force, guard_agrees
from skillzip_lint.edits.remove.unit_index import unit_of
from skillzip_lint.edits.remove.witnesses import edges_in, not_loaded_first, objection
from skillzip_lint.files.formats.lock_file import Removal, Spot
from skillzip_lint.markdown.anchors import anchors
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import wording
from skillzip_lint.markdown.scopes import Scope
from skillzip_lint.markdown.units import Unit

State = Literal["covered", "settled", "lost", "deleted"]
"""`settled`: the copy is back, or its file is gone. `lost`: the witness is narrowed or bypassed,
and a fix puts the copy back. `deleted`: its words are gone or changed, and the author must decide.
"""

MERGED = "duplicate-file"
SHARED = "repeated-across-branches"
REWORDED = "restated"

MODEL, MERGED_GUARD, PROCEDURE = "model", "merged", "procedure"
"""The kinds of witness that `--reword` records."""
PASTED, SECTION = "pasted", "section"
"""Text that was pasted twice, and a section that gave way to a link."""


class RemovalStatus(NamedTuple):
    removal: Removal
    state: State
    document: Document | None = None
    found: Found | None = None
    witness: Unit | None = None
    reason: str = ""
    new_words: str = ""
    """What stands in the place of a deleted witness, which the author may accept."""
    swaps: tuple[Splice, ...] = ()
    """What puts the steps back into each list that calls a lost procedure."""
    renewed: Removal | None = None
    """The record as it should be now that a guarantee covers it."""
    is_unlinked: bool = False
    """The line that stood in for the text has been rewritten or deleted."""

    def changed_to(self, words: str, witness: Unit | None = None) -> "RemovalStatus":
        return self._replace(state="deleted", witness=witness, new_words=words)


def blocks_under(document: Document, heading: Block, kind: str) -> list[Block]:
    """The ordered lists, tables or code blocks of a section, its subsections included."""
    found, end, block = [], document.section_end(heading), heading.sibling(1)
    while block and block.start < end:
        if block.kind == kind and (kind != "list" or block.ordered):
            found.append(block)
        block = block.sibling(1)
    return found


def of_merged_file(bundle: Bundle, removal: Removal) -> RemovalStatus:
    """Its links lead to the surviving file, so an edit of that file is meant for all of them."""
    path, survivor = (paths.child(bundle.root, s.path) for s in (removal.place, removal.witness))
    if path in bundle.files:
        return RemovalStatus(removal, "settled", bundle.document(path))
    if survivor not in bundle.files:
        # Older locks hold no text. A file whose links went with it is needed no more.
        edges = bundle.derive(Graph).all_edges() if removal.witness_text else ()
        is_missed = any(edge.resolution.path == survivor for _, edge in edges)
        return RemovalStatus(removal, "deleted" if is_missed else "settled")
    if paths.within(survivor, bundle.derive(Contracts).home(path)):
        return RemovalStatus(removal, "covered")
    return RemovalStatus(removal, "lost", reason="its skill must now work alone")


def of_stand_in(bundle: Bundle, status: RemovalStatus, original: Unit) -> RemovalStatus:
    """The link says where the witness is."""
    removal, document = status.removal, status.document
    start = document.data.find(removal.stand_in.encode()) if document else -1
    if not document or (start < 0 and _holds(document, removal)):
        return status._replace(state="settled")
    if start < 0:
        return status._replace(state="deleted", is_unlinked=True)
    edges = edges_in(bundle, document.path, start, start + len(removal.stand_in.encode()))
    edge = next((edge for edge in edges if edge.is_link), None)
    if edge and edge.resolution.path in bundle.unreadable:
        return status
    target = bundle.document(edge.targets[0]) if edge and edge.targets else None
    at = target.derive(anchors).get(edge.fragment.lower()) if target and edge else None
    if not target or at is None:
        return status._replace(state="deleted")
    heading = target.block_at(at)
    if removal.kind == SECTION:
        return _of_section(bundle, status, document, unit_of(target, heading))
    if removal.rule == SHARED:
        witness = unit_of(target, heading)
        current = target.text(heading.end, target.section_end(heading)).replace("\r\n", "\n")
        current = current.strip("\n")
    else:
        blocks = [
            unit_of(target, block) for block in blocks_under(target, heading, original.block.kind)
        ]
        if len(blocks) > 1:
            return status._replace(state="lost", reason="the link now fits more than one block")
        witness, current = (
            (blocks[0], blocks[0].source) if blocks else (unit_of(target, heading), "")
        )
    if not current.strip():
        return status._replace(state="deleted")
    if wording(current) != wording(removal.witness_words):
        return status.changed_to(current, witness)
    status = status._replace(witness=witness)
    if kept := objection(bundle, witness, document.path, Scope(removal.place.scope)):
        return status._replace(state="lost", reason=kept.reason.replace("other copy", "witness"))
    return status


def _of_section(
    bundle: Bundle, status: RemovalStatus, document: Document, witness: Unit
) -> RemovalStatus:
    target, removal = witness.document, status.removal
    body = body_under(target, witness.block) if witness.block in target.parent_headings else None
    if not body:
        return status._replace(state="deleted")
    current = body.data.decode().replace("\r\n", "\n")
    if wording(current) != wording(removal.witness_words):
        return status.changed_to(current, witness)
    status = status._replace(witness=witness)
    if len(witness.scope.labels) > len(removal.witness.scope):
        return status._replace(state="lost", reason="the witness now has a narrower heading")
    if kept := not_loaded_first(bundle, unit_of(target, body.blocks[-1]), document.path):
        return status._replace(state="lost", reason=kept.reason.replace("other copy", "witness"))
    return status


def _holds(document: Document, removal: Removal) -> bool:
    text = " ".join(document.text(0, len(document.data)).split())
    return any(" ".join(words.split()) in text for words in (removal.text, removal.witness_words))


def of_guarantee(bundle: Bundle, status: RemovalStatus, original: Unit) -> RemovalStatus | None:
    """None if no guarantee says the text, or is the one that used to."""
    removal, uncovered = status.removal, None
    path = status.document.path if status.document else ""
    for environment in bundle.derive(contracts_in_force):
        for guarantee in environment.guarantees:
            is_same = wording(guarantee.content) == original.wording
            if not is_same and guarantee.id != removal.guarantee:
                continue
            if not is_same:
                uncovered = status.changed_to(guarantee.content)
            elif applies_to(bundle, guarantee, path) and guard_agrees(
                guarantee, original.guard, removal.place.scope
            ):
                renewed = removal._replace(
                    kind="environment",
                    witness=Spot(environment.path),
                    guarantee=guarantee.id,
                    sha256=environment.sha256,
                )
                return status._replace(renewed=renewed)
            elif removal.kind == "environment":
                reason = f"the guarantee `{guarantee.id}` has been narrowed"
                uncovered = status._replace(state="lost", reason=reason)
    return uncovered
