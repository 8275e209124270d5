"""Making one file of identical private references, and redirecting the links to the others."""

from collections.abc import Iterator
from functools import cached_property

from skillzip_lint.basics import paths
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.costs.meter import Meter
from skillzip_lint.bundle.costs.pricing import lowers_objective
from skillzip_lint.bundle.entries import Contracts
from skillzip_lint.bundle.findings import Edit, Splice, Stage, spliced
from skillzip_lint.bundle.graph import Edge, Graph
from skillzip_lint.bundle.protected_files import ProtectedFiles
from skillzip_lint.bundle.read_order import ReadOrder
from skillzip_lint.edits.link_text import destination, retarget
from skillzip_lint.edits.lock.stand_in_status import MERGED
from skillzip_lint.edits.move.self_references import asks_to_be_written_to, speaks_of_its_folder
from skillzip_lint.edits.name_mentions import mentions_of
from skillzip_lint.edits.remove.identical_files import subject_of, twins
from skillzip_lint.edits.remove.two_documents import ANOTHER_SUBJECT, TwoDocuments
from skillzip_lint.edits.remove.witnesses import Kept, is_suppressed, must_work_alone, needed_whole
from skillzip_lint.edits.token_changes import token_changes
from skillzip_lint.files.formats.lock_file import Removal, Spot
from skillzip_lint.markdown.directives import suppressions
from skillzip_lint.markdown.document import Document


def _written_to(document: Document) -> Kept | None:
    """Two logs are equal until the agent adds to one."""
    if asks_to_be_written_to(document):
        return Kept("used whole", "it may ask the agent to add to it")
    return None


class Merge:
    """One edit for the whole bundle, since the copies may link to each other."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle, self._graph = bundle, bundle.derive(Graph)
        self.groups = bundle.derive(twins)
        self.kept: dict[str, Kept] = {}
        """Why each copy stays that is not the one that others give way to."""
        self.survivor: dict[str, str] = {}
        """For each copy that goes."""
        self.edit: Edit | None = None
        self._twins = {path for group in self.groups for path in group}
        for group in self.groups:
            self._choose(group)
        while self.survivor and not self.edit:
            self._keep_what_is_needed()
            self._price()

    def _choose(self, group: list[str]) -> None:
        contracts = self._bundle.derive(Contracts)
        alike: dict[tuple[str, tuple[str, ...]], list[str]] = {}
        for path in sorted(group, key=lambda path: (path.count("/"), len(paths.name(path)), path)):
            alike.setdefault((contracts.home(path), subject_of(self._bundle, path)), []).append(
                path
            )
        _, first_subject = next(iter(alike))
        for number, ((_, subject), copies) in enumerate(alike.items()):
            needed = {path: self._own_reason(path) for path in copies}
            first = next((path for path in copies if needed[path]), copies[0])
            if subject != first_subject:
                self.kept[first] = ANOTHER_SUBJECT
            elif number:
                self.kept[first] = must_work_alone(self._bundle, first)
            # What is written to the survivor would reach the readers of every copy.
            used = needed_whole(self._bundle, first) or _written_to(self._document(first))
            for path, own in needed.items():
                if path != first and (
                    kept := own or used or self._two_documents.told_apart(path, first)
                ):
                    self.kept[path] = kept
                elif path != first:
                    self.survivor[path] = first

    def _own_reason(self, path: str) -> Kept | None:
        bundle = self._bundle
        contracts = bundle.derive(Contracts)
        if reason := bundle.derive(ProtectedFiles).reason(path):
            return Kept("locked", f"it is locked: {reason}")
        if not bundle.settings.reports(MERGED, path) or self._document(path).derive(suppressions):
            return Kept("locked", "it is to be ignored")
        if path in contracts.all or any(path in e.context for e in contracts.entries.values()):
            return Kept("public entry", "a declaration names it")
        if any(path in files for files in contracts.required.values()):
            return Kept("locked", "the config requires it")
        if why := bundle.derive(ReadOrder).open_entries.get(path):
            return Kept("another route", why)
        if speaks_of_its_folder(self._document(path)):
            return Kept("tied to its place", "it speaks of the files beside it")
        if kept := needed_whole(bundle, path) or _written_to(self._document(path)):
            return kept
        sources = [
            e.source
            for e in self._edges_to[path]
            if e.source not in self._twins and not e.is_link and not _is_bare_name(e)
        ]
        mentions = mentions_of(bundle, path)
        sources += (
            m.source for m in mentions if m.in_any_folder or self._is_unseen(m.source, path)
        )
        return self._named_by(sources[0]) if sources else None

    def _named_by(self, source: str) -> Kept:
        reason = f"{self._bundle.local(source)} names it in a way that can't be redirected"
        return Kept("routing line", reason, "make that a link")

    def _is_unseen(self, source: str, path: str) -> bool:
        """A README or data file is never rewritten, so its mention can only be honoured."""
        bundle = self._bundle
        if source in self._in_graph:
            return False
        if paths.is_markdown(source) and bundle.document(source):
            return any(path in edge.targets for edge in self._graph.edges(source))
        skill = bundle.folder_name(bundle.owner(path)).encode(errors="replace")
        return paths.within(path, bundle.owner(source)) or skill in (bundle.read(source) or b"")

    @cached_property
    def _two_documents(self) -> TwoDocuments:
        return TwoDocuments(self._bundle, self._in_graph, self._edges_to)

    @cached_property
    def _in_graph(self) -> dict[str, Document]:
        return {document.path: document for document in self._graph.documents}

    def _document(self, path: str) -> Document:
        return self._in_graph[path]

    @cached_property
    def _edges_to(self) -> dict[str, list[Edge]]:
        found: dict[str, list[Edge]] = {path: [] for path in self._twins}
        seen = set()
        for _, edge in self._graph.all_edges():
            if (edge.source, id(edge.targets)) not in seen or len(edge.targets) == 1:
                seen.add((edge.source, id(edge.targets)))
                for target in self._twins.intersection(edge.targets):
                    found[target].append(edge)
        return found

    def _keep_what_is_needed(self) -> None:
        """A copy that stays may in turn need the copies that it names."""
        todo = list(self.survivor)
        for path in todo:
            edges = self._edges_to[path] if path in self.survivor else []
            stuck = [
                e for e in edges if e.source not in self.survivor and not self._follows(e, path)
            ]
            if stuck:
                self._keep(path, self._named_by(stuck[0].source))
                todo += (target for edge in self._graph.edges(path) for target in edge.targets)

    def _keep(self, path: str, kept: Kept) -> None:
        del self.survivor[path]
        self.kept[path] = kept

    def _follows(self, edge: Edge, path: str) -> bool:
        """Whether this reference will lead to the surviving copy."""
        bundle, survivor, source = self._bundle, self.survivor[path], edge.source
        if not paths.within(survivor, bundle.derive(Contracts).home(source)):
            return False
        if not edge.is_link:
            linkers = (source, paths.child(bundle.owner(source), paths.SKILL_FILE))
            return (
                _is_bare_name(edge)
                and paths.name(path) == paths.name(survivor)
                and (
                    survivor in edge.targets
                    or any(e.is_link and e.source in linkers for e in self._edges_to[path])
                )
            )
        document, reference = self._document(source), edge.reference
        label = document.text(reference.used_at, document.data.find(b"]", reference.used_at))
        misleads = paths.name(path) in label and (
            paths.name(path) != paths.name(survivor) or "/" in label
        )
        return (
            edge.resolution.is_direct
            and edge.resolution.path == path
            and not edge.resolution.anchored
            and source != survivor
            and not misleads
            and not bundle.derive(ProtectedFiles).reason(source)
            and not is_suppressed(document, reference.start, reference.end)
            and self._splice(edge) is not None
        )

    def _splice(self, edge: Edge) -> Splice | None:
        anchor = edge.reference.text.partition("#")[2]
        to = destination(edge.source, self.survivor[edge.resolution.path], anchor)
        return retarget(self._document(edge.source), edge, to)

    def _price(self) -> None:
        """Sets the edit, or else keeps more copies."""
        bundle = self._bundle
        count = bundle.derive(Meter).count
        links = [
            e
            for path in self.survivor
            for e in self._edges_to[path]
            if e.is_link and e.source not in self.survivor
        ]
        splices = sorted(set(filter(None, map(self._splice, links))))
        longer = token_changes(bundle, splices)
        entries = bundle.derive(Contracts).entries
        dearer = {e.resolution.path for e in links if e.source in entries and longer[e.source] > 0}
        saved = sum(count(self._document(p).data) for p in self.survivor) - sum(longer.values())
        if dearer or not lowers_objective(bundle, longer, -saved):
            for path in sorted(dearer or self.survivor):
                self._keep(path, Kept("doesn't pay", "the links to the other copy would cost more"))
            return
        carried = dict(self._carried())
        self.edit = Edit(
            Stage.MERGE_FILES,
            tuple(splices),
            dict.fromkeys(self.survivor),
            tokens=saved,
            records=(*map(self._record, self.survivor), *carried.values()),
            settles=tuple(carried),
        )

    def _record(self, path: str) -> Removal:
        local, survivor = self._bundle.local, self.survivor[path]
        return Removal(
            self._bundle.root,
            Spot(local(path)),
            paths.name(path),
            MERGED,
            "literal",
            Spot(local(survivor)),
            witness_text=self._document(survivor).data.decode(),
        )

    def _carried(self) -> Iterator[tuple[Removal, Removal]]:
        """What was recorded of a copy now holds for the survivor."""
        local = self._bundle.local
        renamed = {local(path): local(survivor) for path, survivor in self.survivor.items()}
        for removal in self._bundle.removals:
            place, witness = (
                spot._replace(path=renamed.get(spot.path, spot.path))
                for spot in (removal.place, removal.witness)
            )
            if (place, witness) != (removal.place, removal.witness):
                yield removal, removal._replace(place=place, witness=witness)


def _is_bare_name(edge: Edge) -> bool:
    """A name that is no path from where it stands, so that the agent looks it up."""
    return edge.resolution.how == "name" and "/" not in edge.reference.text


def unmerging_edit(bundle: Bundle, removals: list[Removal]) -> Edit | None:
    """Give skills that must work alone their own copies again."""
    graph, contracts = bundle.derive(Graph), bundle.derive(Contracts)
    survivors = {
        paths.child(bundle.root, each.place.path): paths.child(bundle.root, each.witness.path)
        for each in removals
    }
    own = {(contracts.home(path), survivor): path for path, survivor in survivors.items()}

    def relinked(document: Document, source: str) -> Iterator[Splice]:
        for edge in graph.edges(document.path):
            old = edge.resolution.path
            target = own.get((contracts.home(source), old), old)
            is_relative = (
                edge.is_link and edge.resolution.is_direct and edge.reference.text[0] not in "#/${"
            )
            if is_relative and (target, source) != (old, document.path):
                to = destination(source, target, edge.reference.text.partition("#")[2])
                yield from filter(None, [retarget(document, edge, to)])

    files: dict[str, bytes] = {}
    records: list[Removal] = []
    for path, survivor in survivors.items():
        if document := bundle.document(survivor):
            files[path] = spliced(
                document.data, 0, len(document.data), sorted(set(relinked(document, path)))
            )
            records += (
                each._replace(place=each.place._replace(path=bundle.local(path)))
                for each in bundle.removals
                if each.place.path == bundle.local(survivor)
            )
    splices = {
        splice
        for document in graph.documents
        if not bundle.derive(ProtectedFiles).reason(document.path)
        for splice in relinked(document, document.path)
    }
    edit = Edit(
        Stage.REPAIR, tuple(sorted(splices)), files, records=tuple(records), settles=tuple(removals)
    )
    return edit if files else None
