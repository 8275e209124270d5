"""What became of each passage of a bundle: moved, reworded, changed or dropped, and what is new."""

from collections.abc import Iterator
from textwrap import dedent
from typing import NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle, Past
from skillzip_lint.bundle.edited_documents import edited_documents
from skillzip_lint.bundle.graph import Edge, Graph
from skillzip_lint.bundle.text_changes import TOPICS, ChangeKind, Detail, Quote, TextChange, Topic
from skillzip_lint.edits.lock.witness_status import removal_statuses
from skillzip_lint.edits.remove.witnesses import edges_in
from skillzip_lint.engine.changes.other_files import OtherFiles
from skillzip_lint.engine.changes.stand_ins import authors_passages, pointed_files
from skillzip_lint.engine.changes.standing_text import StandingText
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.list_markers import BULLET
from skillzip_lint.markdown.pairing import Pair, Pairing
from skillzip_lint.markdown.passages import passages, passages_in, words_of
from skillzip_lint.markdown.scopes import Scopes
from skillzip_lint.markdown.statements import Statement, statements
from skillzip_lint.markdown.units import SHELLS, modality_of

_BULLET = regex(rf"\A\s*{BULLET}\s+")
_COMMAND = regex(r"[a-z][\w./-]* [\w./-]")


class _Entry(NamedTuple):
    kind: ChangeKind
    old: list[Statement]
    new: list[Statement]
    differences: tuple[Detail, ...] = ()


def list_changes(bundle: Bundle, past: Past, others: OtherFiles | None = None) -> list[TextChange]:
    """What a reviewer needs most comes first."""
    versions = [
        (authors_passages(past.bundle, old), authors_passages(bundle, new))
        for old, new in edited_documents(bundle, past)
    ]
    pairing = Pairing(versions)
    entries = [entry for pair in pairing.pairs if (entry := _paired(bundle, past, pair))]
    unpaired = list(_unpaired(bundle, list(pairing.gone), others))
    # A file that takes over a section repeats its heading.
    known = {each.text for old, _ in versions for each in old if each.kind == "heading"}
    used = {each for entry in unpaired for each in entry.new}
    taken = {(each.path, each.start) for each in used}
    added = [
        _Entry("added", [], [each])
        for each in pairing.come
        if (each.path, each.start) not in taken
        and not (each.kind == "heading" and each.passage.text in known)
    ]
    changes = (_change(bundle, entry) for entry in _joined([*entries, *unpaired, *added]))
    return sorted(changes, key=lambda change: change.rank)


def _paired(bundle: Bundle, past: Past, pair: Pair) -> _Entry | None:
    differences = [Detail(*each) for each in pair.differences()]
    differences += _other_targets(bundle, past, pair)
    if differences:
        return _Entry("changed", pair.old, pair.new, tuple(differences))
    if not pair.is_same:
        return _Entry("reworded", pair.old, pair.new)
    return None if pair.is_in_place else _Entry("moved", pair.old, pair.new)


def _other_targets(bundle: Bundle, past: Past, pair: Pair) -> list[Detail]:
    """A link that follows its file, or a section that has moved, is the same link."""
    old, new = _links(past.bundle, pair.old), _links(bundle, pair.new)

    def follows(before: Edge, after: Edge) -> bool:
        return (
            before.reference.text == after.reference.text
            or past.now_at(before.resolution.path) == after.resolution.path
            or bool(before.fragment and after.targets)
        )

    gone = [e.reference.text for e in old if not any(follows(e, other) for other in new)]
    come = [e.reference.text for e in new if not any(follows(other, e) for other in old)]
    return [Detail("literal", ", ".join(gone), ", ".join(come))] if gone else []


def _links(bundle: Bundle, side: list[Statement]) -> list[Edge]:
    if not any("]()" in each.text for each in side):
        return []
    return [e for e in edges_in(bundle, side[0].path, side[0].start, side[-1].end) if e.is_link]


def _unpaired(bundle: Bundle, gone: list[Statement], others: OtherFiles | None) -> Iterator[_Entry]:
    if not gone:
        return
    documents = bundle.derive(Graph).documents
    standing = StandingText([p for each in documents for p in authors_passages(bundle, each)])
    witnesses = _witnesses(bundle)
    for old in gone:
        if pair := standing.find(old) or (others and others.find(bundle.root, old)):
            is_same = pair.is_same or old.kind == "code"
            yield _Entry("moved" if is_same else "reworded", pair.old, pair.new)
        elif (witness := witnesses.get(old.passage.text)) is not None:
            yield _Entry("reworded" if witness else "moved", [old], witness)
        else:
            yield _Entry("dropped", [old], [])


def _witnesses(bundle: Bundle) -> dict[str, list[Statement]]:
    """For each passage that the lock accounts for, its paraphrase; nothing for a guarantee."""
    found: dict[str, list[Statement]] = {}
    for status in bundle.derive(removal_statuses):
        if status.state == "covered":
            unit = status.witness
            said = passages_in(unit.document, unit.block.start, unit.block.end) if unit else []
            witness = [each for passage in said for each in statements(passage)]
            removed = Document("", dedent(status.removal.text).encode(errors="replace"))
            found |= {each.text: witness for each in passages(removed)}
    return found


def _joined(entries: list[_Entry]) -> Iterator[_Entry]:
    """Neighbours in a passage with the same fate are one entry. A prohibition stays apart."""

    def start(entry: _Entry) -> tuple[bool, str, int]:
        first = (entry.old or entry.new)[0]
        return not entry.old, first.path, first.start

    last = None
    for entry in sorted(entries, key=start):
        if (
            last
            and last.kind == entry.kind != "changed"
            and _goes_on(last.old, entry.old)
            and _goes_on(last.new, entry.new)
        ):
            last.old.extend(entry.old)
            last.new.extend(entry.new)
        else:
            if last:
                yield last
            last = entry._replace(old=list(entry.old), new=list(entry.new))
    if last:
        yield last


def _goes_on(first: list[Statement], second: list[Statement]) -> bool:
    if not first or not second:
        return not first and not second
    a, b = first[-1], second[0]
    return (
        a.passage is b.passage
        and a.end <= b.start
        and (_topic(a) == "prohibition") == (_topic(b) == "prohibition")
        and not words_of(a.document.text(a.end, b.start))
    )


def _change(bundle: Bundle, entry: _Entry) -> TextChange:
    old, new = _quote(entry.old), _quote(entry.new)
    topic = min(map(_topic, entry.old + entry.new), key=TOPICS.index)
    in_root = [bool(each and paths.name(each.path) == paths.SKILL_FILE) for each in (old, new)]
    is_later = bool(new) and in_root == [True, False]
    has_pointer = is_later and entry.new[0].path in bundle.derive(pointed_files)
    return TextChange(entry.kind, old, new, topic, entry.differences, is_later, has_pointer)


def _quote(side: list[Statement]) -> Quote | None:
    if not side:
        return None
    first = side[0]
    text = first.document.text(first.start, side[-1].end)
    return Quote(first.path, first.line, _BULLET.sub("", text) if first.kind == "item" else text)


def _topic(statement: Statement) -> Topic:
    if statement.kind == "code":
        return "command" if statement.is_literal and statement.block.language in SHELLS else "other"
    if statement.kind == "heading" or statement.block.kind == "body":
        return "other"
    modality = modality_of(statement.text)
    if modality == "must_not":
        return "prohibition"
    if modality != "info" or statement.document.derive(Scopes).of(statement.block).rules:
        return "rule"
    spans = statement.text.split("`")[1::2]
    return "command" if any(map(_COMMAND.match, spans)) else "other"
