"""What several branches repeat, and which of them could read it from one file."""

from collections import Counter
from collections.abc import Iterator

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.entries import Contracts
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.bundle.protected_files import ProtectedFiles
from skillzip_lint.bundle.read_order import ReadOrder, modules
from skillzip_lint.edits.lock.stand_in_status import SHARED
from skillzip_lint.edits.lock.witness_status import removal_statuses
from skillzip_lint.edits.move.new_files import NewFiles
from skillzip_lint.edits.move.section_body import Body, Move, StuckError, body_under, dependence_of
from skillzip_lint.edits.move.self_references import (
    leans_on_its_subject,
    names_another_section,
    points_outside,
)
from skillzip_lint.edits.remove.copies import Copies, sayings
from skillzip_lint.edits.remove.files_of_rules import other_text
from skillzip_lint.edits.remove.prose import describes
from skillzip_lint.edits.remove.removal_rules import immovable, is_among_rules
from skillzip_lint.edits.remove.witnesses import edges_in, is_suppressed, needed_whole
from skillzip_lint.edits.written_lines import takes_written_lines
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import own_text
from skillzip_lint.markdown.scopes import Scopes, title_of
from skillzip_lint.markdown.units import Unit

RULE = SHARED
MIN_SECTION_BYTES = 300
MIN_FILE_BYTES = 200
"""A file that repeats less of the others is not looked at more closely."""
_NOT_FOR_EVERY_READER = regex(r"(?i)(?:part|chapter|lesson) \d|optional\b|第.{1,3}(?:章|部分)|可选")
"""A chapter is read in its turn and an option when it is chosen, but a module is read first."""


class Repeat:
    """One rule, or one whole section, with its place in each file that could give it up."""

    def __init__(self, places: dict[str, Unit | Body]) -> None:
        self.places = places

    @property
    def size(self) -> int:
        start, end = span_of(next(iter(self.places.values())))
        return end - start


def span_of(place: Unit | Body) -> tuple[int, int]:
    return (
        (place.block.start, place.block.end)
        if isinstance(place, Unit)
        else (place.start, place.end)
    )


def repeats(bundle: Bundle) -> list[Repeat]:
    references = _references(bundle)
    if len(references) < 2:
        return []
    found: list[list[Unit] | list[Body]] = [
        [unit for unit in group if unit.path in references] for group in bundle.derive(sayings)
    ]
    found += _same_sections(list(references.values()))
    found = [group for group in found if len({place.document for place in group}) > 1]
    repeated: Counter[Document] = Counter()
    for group in found:
        start, end = span_of(group[0])
        repeated.update({place.document: end - start for place in group})
    if bundle.derive(modules):  # even one line is worth adding to one
        repeated.update(dict.fromkeys(repeated, MIN_FILE_BYTES))
    shareable = _Shareable(bundle, [d for d in repeated if repeated[d] >= MIN_FILE_BYTES])
    return [repeat for group in found for repeat in shareable.by_home(group)]


def _references(bundle: Bundle) -> dict[str, Document]:
    """The routed documents but the root. Of identical ones, which are another rule's, the first."""
    graph = bundle.derive(Graph)
    if bundle.derive(ProtectedFiles).signed(bundle.entry):
        return {}
    by_content = {
        document.data: document
        for document in reversed(graph.documents)
        if document.path != bundle.entry and document.path in graph.routed
    }
    return {
        document.path: document
        for document in graph.documents
        if by_content.get(document.data) is document
    }


def _same_sections(documents: list[Document]) -> Iterator[list[Body]]:
    by_text: dict[bytes, list[tuple[Document, Block]]] = {}
    for document, heading in _namesakes(documents):
        end = document.section_end(heading)
        if end - heading.start >= MIN_SECTION_BYTES:
            text = document.data[heading.start : end].replace(b"\r\n", b"\n").rstrip(b"\n -")
            by_text.setdefault(text, []).append((document, heading))
    for group in by_text.values():
        if len(group) > 1:
            bodies = [body for body in (body_under(*each) for each in group) if body]
            yield [body for body in bodies if body.data.split() == bodies[0].data.split()]


def _namesakes(documents: list[Document]) -> list[tuple[Document, Block]]:
    """The second-level headings whose first line stands more than once."""
    found = [(each, block) for each in documents for block in each.headings if block.level == 2]
    titles = [each.data[block.start : block.end].splitlines()[0] for each, block in found]
    uses = Counter(titles)
    return [place for place, title in zip(found, titles, strict=True) if uses[title] > 1]


def _may_be_read_first(body: Body) -> bool:
    """Text under a heading with a subject may be a step, which must not pass an earlier one."""
    document, heading = body.document, body.heading
    return (
        heading.sibling(-1) in (None, title_of(document))
        or document.derive(Scopes).section(heading).quoted
        or describes(document, heading)
    )


class _Shareable:
    def __init__(self, bundle: Bundle, documents: list[Document]) -> None:
        self._bundle = bundle
        self._files = {
            document.path
            for document in documents
            if bundle.settings.reports(RULE, document.path)
            and document.path not in bundle.derive(Contracts).entries
            and document.path not in bundle.derive(ReadOrder).open_entries
            and not bundle.derive(ProtectedFiles).reason(document.path)
            and not needed_whole(bundle, document.path)
            and document.derive(takes_written_lines)
            and document.path not in bundle.derive(modules)  # it would only lead on to another
        }
        self._relied_on = self._witnesses() if self._files else {}

    def _witnesses(self) -> dict[str, set[int]]:
        """What files further down rely on. They would not be sent to the module."""
        bundle = self._bundle
        pairs = [(c.other, c.unit.document) for c in bundle.derive(Copies).all if not c.kept]
        holds_one = any(
            each.witness.path != each.place.path
            and paths.child(bundle.root, each.witness.path) in self._files
            for each in bundle.removals
        )
        known = bundle.derive(removal_statuses) if holds_one else []
        pairs += [(e.witness, e.document) for e in known if e.witness and e.document]
        found: dict[str, set[int]] = {}
        for witness, document in pairs:
            if witness.document is not document:
                found.setdefault(witness.path, set()).add(witness.block.start)
        return found

    def by_home(self, group: list[Unit] | list[Body]) -> Iterator[Repeat]:
        """A nested skill shares only within its own folder."""
        homes: dict[str, dict[str, Unit | Body]] = {}
        for place in group:
            path = place.document.path
            if path in self._files:
                places = homes.setdefault(self._bundle.derive(Contracts).home(path), {})
                if path not in places and self._is_free(place):
                    places[path] = place
        return (Repeat(places) for places in homes.values() if len(places) > 1)

    def _is_free(self, place: Unit | Body) -> bool:
        start, end = span_of(place)
        if any(start <= at < end for at in self._relied_on.get(place.document.path, ())):
            return False
        return (
            self._is_free_rule(place) if isinstance(place, Unit) else self._is_free_section(place)
        )

    def _is_free_rule(self, unit: Unit) -> bool:
        """A standing rule for the whole file says the same when it is read first."""
        return (
            is_among_rules(self._bundle, unit)
            and not other_text(self._bundle, unit.document)
            and self._bundle.derive(Copies).stays(unit.path, unit.block)
            and not immovable(self._bundle, unit)
        )

    def _is_free_section(self, body: Body) -> bool:
        bundle, document = self._bundle, body.document
        scope = document.derive(Scopes).section(body.heading)
        edges = edges_in(bundle, document.path, body.heading.start, body.end)
        if (
            len(scope.labels) != 1
            or document.derive(Scopes).around(body.heading).labels
            or scope.counter_example
            or scope.procedure
            or not _may_be_read_first(body)
            or _NOT_FOR_EVERY_READER.match(own_text(document, body.heading))
            or dependence_of(body)
            or points_outside(body)
            or names_another_section(document, body.heading.start, body.end)
            or leans_on_its_subject(body)
            or is_suppressed(document, body.heading.start, body.end)
            or b"skillzip" in body.data
            or any(edge.is_link or any(map(paths.is_markdown, edge.targets)) for edge in edges)
        ):
            return False
        module = paths.child(NewFiles(bundle).folder_for(document.path), "module.md")
        try:
            return Move(bundle, body, module).stands_free
        except StuckError:
            return False
