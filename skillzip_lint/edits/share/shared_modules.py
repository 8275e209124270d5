"""Shared modules: one file for what a set of branches repeats, which only they read, first."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.costs.meter import READ_CHARGE, Meter
from skillzip_lint.bundle.costs.pricing import lowers_objective
from skillzip_lint.bundle.findings import Edit, Splice, Stage, Witness
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.bundle.protected_files import ProtectedFiles
from skillzip_lint.bundle.read_order import ReadOrder, modules
from skillzip_lint.edits.link_text import destination
from skillzip_lint.edits.lock.recording import Recorder
from skillzip_lint.edits.move.new_files import NewFiles
from skillzip_lint.edits.move.section_body import Body, in_place_of
from skillzip_lint.edits.remove.copies import removal_splices
from skillzip_lint.edits.remove.emptied_sections import Remains
from skillzip_lint.edits.remove.files_of_rules import other_text
from skillzip_lint.edits.remove.habits import is_habit
from skillzip_lint.edits.remove.removal_rules import may_be_read_first
from skillzip_lint.edits.remove.used_alone import used_alone
from skillzip_lint.edits.remove.witnesses import Kept
from skillzip_lint.edits.share.module_text import ModuleText, is_module
from skillzip_lint.edits.share.sharing_groups import RULE, Repeat, repeats, span_of
from skillzip_lint.edits.token_changes import token_changes
from skillzip_lint.edits.written_lines import phrases_of, stand_in_for
from skillzip_lint.files.formats.lock_file import Removal
from skillzip_lint.markdown.anchors import anchor_of
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import own_text
from skillzip_lint.markdown.scopes import title_of
from skillzip_lint.markdown.units import Unit

MAX_MODULES_READ = 2
MIN_NOTED_BYTES = 300
MIN_SAVED = 2 * READ_CHARGE
"""In a very large bundle J would take a new file for a line or two."""
MAX_ATTEMPTS = 4

_DOES_NOT_PAY = Kept("doesn't pay", "a shared file would cost each branch more than it saves")
_TOO_MANY = Kept("doesn't pay", f"a branch already reads {MAX_MODULES_READ} shared files")
_TIED = Kept("tied to its place", "it is all that is left of its list or section")


class Sharing(NamedTuple):
    branches: tuple[str, ...]
    repeats: list[Repeat]
    kept: Kept | None = None
    edit: Edit | None = None


def sharings(bundle: Bundle) -> list[Sharing]:
    return list(_sharings(bundle))


def _sharings(bundle: Bundle) -> Iterator[Sharing]:
    """The branches that repeat the most come first, and take all that they have in common."""
    left = {repeat: frozenset(repeat.places) for repeat in repeats(bundle)}
    if not left:
        return
    by_file: dict[str, list[Repeat]] = {}
    weights: Counter[tuple[str, ...]] = Counter()
    for repeat, files in left.items():
        weights[tuple(sorted(files))] += repeat.size * (len(files) - 1)
        for path in files:
            by_file.setdefault(path, []).append(repeat)
    existing, new_files = _existing(bundle), NewFiles(bundle)
    reads = Counter(path for readers in existing for path in readers)
    for branches in dict.fromkeys([*existing, *sorted(weights, key=lambda b: (-weights[b], b))]):
        fewest = min((by_file.get(path, []) for path in branches), key=len)
        common = [repeat for repeat in fewest if left[repeat].issuperset(branches)]
        common.sort(key=lambda repeat: span_of(repeat.places[branches[0]]))
        module = existing.get(branches)
        if not common or (not module and sum(r.size for r in common) < MIN_NOTED_BYTES):
            continue
        kept = other_text(bundle, *_roots(bundle, branches))
        if not kept:
            common, kept = _free_to_leave(bundle, branches, common)
        if kept:
            sharing = Sharing(branches, common, kept)
        elif module:
            sharing = _share(bundle, branches, common, module)
        elif max(reads[path] for path in branches) >= MAX_MODULES_READ:
            sharing = Sharing(branches, common, _TOO_MANY)
        else:
            sharing = _share_anew(bundle, branches, common, new_files)
            reads.update(branches if sharing.edit else ())
        for repeat in common:
            if sharing.edit or len(left[repeat]) == len(branches):
                left[repeat] -= set(branches)
        if sharing.edit or not module:
            yield sharing


def _free_to_leave(
    bundle: Bundle, branches: tuple[str, ...], common: list[Repeat]
) -> tuple[list[Repeat], Kept | None]:
    """From files that may be used alone, only what they repeat out of habit."""
    documents = (common[0].places[path].document for path in branches)
    kept = next(filter(None, (used_alone(bundle, each) for each in documents)), None)
    if not kept:
        return common, None
    habits = [
        repeat
        for repeat in common
        for places in [[repeat.places[path] for path in branches]]
        if all(isinstance(each, Unit) and is_habit(bundle, each) for each in places)
    ]
    return (habits, None) if habits else (common, kept)


def _roots(bundle: Bundle, branches: tuple[str, ...]) -> Iterator[Document]:
    """Each SKILL.md that leads to these files, and so may say what is done with them."""
    above = {path for branch in branches for path in bundle.derive(ReadOrder).upstream(branch)}
    for path in sorted({bundle.entry, *above}):
        if paths.name(path) == paths.SKILL_FILE and (document := bundle.document(path)):
            yield document


def _existing(bundle: Bundle) -> dict[tuple[str, ...], Document]:
    """The modules that can be added to, by the branches that read them."""
    return {
        tuple(sorted(readers)): document
        for path, readers in bundle.derive(modules).items()
        if len(readers) > 1
        and (document := bundle.document(path))
        and is_module(document)
        and path not in bundle.derive(ReadOrder).open_entries
        and bundle.settings.reports(RULE, path)
        and not bundle.derive(ProtectedFiles).reason(path)
    }


def _share_anew(
    bundle: Bundle, branches: tuple[str, ...], common: list[Repeat], files: NewFiles
) -> Sharing:
    first = common[0].places[branches[0]].document
    most_saved = (len(branches) - 1) * sum(repeat.size for repeat in common) / 2
    if not lowers_objective(bundle, dict.fromkeys(branches, READ_CHARGE), -most_saved):
        return Sharing(branches, common, _DOES_NOT_PAY)
    if kept := files.objection(first.path) or _sent_to_all(bundle, files, branches):
        return Sharing(branches, common, kept)
    stems = " ".join(dict.fromkeys(map(paths.stem, branches[:2])))
    path = files.claim(first.path, "shared rules", f"shared rules {stems}")
    title = f"# {first.derive(phrases_of).module_title}".encode() + first.newline
    sharing = _share(bundle, branches, common, Document(path, title))
    if not sharing.edit:
        files.release(path)
    return sharing


def _sent_to_all(bundle: Bundle, files: NewFiles, branches: tuple[str, ...]) -> Kept | None:
    """Whoever is sent to the whole folder would read the module without any of its branches."""
    folder = files.folder_for(branches[0])
    is_named = any(
        edge.resolution.path in (folder, f"{folder}/*", f"{folder}/*.md")
        for _, edge in bundle.derive(Graph).all_edges()
    )
    if is_named and not any(paths.parent(path) == folder for path in branches):
        return Kept("no place for a new file", "other tasks are sent to all of `references/`")
    return None


def _share(
    bundle: Bundle, branches: tuple[str, ...], common: list[Repeat], module: Document
) -> Sharing:
    """Leaves out the repeats that turn out to be needed where they are."""
    taken = common
    for _ in range(MAX_ATTEMPTS):
        attempt = _Attempt(bundle, branches, taken, module)
        if not attempt.refused:
            edit = attempt.edit()
            return Sharing(branches, taken, None if edit else _DOES_NOT_PAY, edit)
        taken = [repeat for repeat in taken if repeat not in attempt.refused]
        if not taken:
            break
    return Sharing(branches, common, _TIED)


class _Attempt:
    def __init__(
        self, bundle: Bundle, branches: tuple[str, ...], repeats: list[Repeat], module: Document
    ) -> None:
        self.bundle, self.branches, self.repeats, self.module = bundle, branches, repeats, module
        self.refused: set[Repeat] = set()
        self._is_new = self.module.path not in self.bundle.files
        self._text = ModuleText(self.module, [r.places[self.branches[0]] for r in self.repeats])
        self._remains: dict[str, Remains] = {}
        self._splices: list[Splice] = []
        self._taken: list[tuple[Unit | Body, Unit, str]] = []
        in_module_order = sorted(self.repeats, key=self._is_paragraph)
        for path in self.branches:
            document = self.repeats[0].places[path].document
            self._remains[path] = Remains(self.bundle, document)
            if self._is_new:
                self._remains[path].gain(title_of(document))
                self._splices.append(_read_first_line(document, self.module.path))
            for repeat in in_module_order:
                if not self._take(repeat.places[path]):
                    self.refused.add(repeat)

    def _is_paragraph(self, repeat: Repeat) -> bool:
        place = repeat.places[self.branches[0]]
        return isinstance(place, Unit) and place.block.kind == "paragraph"

    def _take(self, place: Unit | Body) -> bool:
        document, witness, line = place.document, self._text.witness(place), ""
        if not witness:
            return False
        if isinstance(place, Body):
            module = witness.document
            to = destination(document.path, module.path, anchor_of(module, witness.block))
            line = stand_in_for(document, "heading", own_text(module, witness.block), to)
            self._splices.append(in_place_of(document, place.start, place.end, line.encode()))
        else:
            remains = self._remains[document.path]
            if not may_be_read_first(self.bundle, place, remains.gone):
                return False
            reason, heading = remains.take(place.block)
            if reason:
                return False
            self._splices += removal_splices(place, heading)
        self._taken.append((place, witness, line))
        return True

    def edit(self) -> Edit | None:
        """None if it doesn't pay."""
        bundle, content = self.bundle, self._text.document.data
        count = bundle.derive(Meter).count
        added = count(content) - (0 if self._is_new else count(self.module.data))
        changes = token_changes(bundle, self._splices)
        saved = -added - sum(changes.values())
        loaded = {p: change + added + READ_CHARGE * self._is_new for p, change in changes.items()}
        if saved < MIN_SAVED * self._is_new or not lowers_objective(bundle, loaded, -saved):
            return None
        records = tuple(self._records())
        kind = "literal" if all(record.kind == "literal" for record in records) else "coverage"
        first = min((witness.block.start for _, witness, _ in self._taken), default=0)
        return Edit(
            Stage.SHARE,
            (*self._splices, *(() if self._is_new else self._text.splices)),
            {self.module.path: content} if self._is_new else {},
            tokens=saved,
            witness=Witness(
                kind,
                self.module.path,
                self._text.document.line_of(first),
                first if self._is_new else self._text.splices[0].start,
            ),
            records=records,
        )

    def _records(self) -> Iterator[Removal]:
        recorder = Recorder(
            self.bundle,
            lambda path, block: path not in self._remains or self._remains[path].holds(block),
        )
        for place, witness, line in self._taken:
            if isinstance(place, Unit):
                kind = "literal" if place.source == witness.source else "coverage"
                yield recorder.removal(place, RULE, kind, recorder.spot(witness))
            else:
                first = Unit(place.document, place.blocks[0])
                record = recorder.removal(first, RULE, "literal", recorder.spot(witness))
                yield record._replace(text=place.data.decode().replace("\r\n", "\n"), stand_in=line)


def _read_first_line(document: Document, module: str) -> Splice:
    to = destination(document.path, module)
    return opening_line(document, document.derive(phrases_of).read_first.format(to=to).encode())


def opening_line(document: Document, line: bytes) -> Splice:
    """A paragraph of its own, right under the title."""
    title, newline = title_of(document), document.newline
    if not title:
        return Splice(document.path, document.body_start, document.body_start, line + 2 * newline)
    end = len(document.data[: title.end].rstrip(b"\r\n"))
    below = document.data[document.line_end(end) : document.line_end(document.line_end(end))]
    return Splice(document.path, end, end, 2 * newline + line + (newline if below.strip() else b""))
