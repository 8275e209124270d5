"""The files and headings that a change has renamed, and the routes that still use the old name."""

from collections.abc import Iterator

from skillzip_lint.basics import paths
from skillzip_lint.bundle.bundle import Bundle, Past
from skillzip_lint.bundle.findings import Edit, Finding, Place, Splice, Stage, place_in
from skillzip_lint.bundle.graph import Edge, Graph
from skillzip_lint.bundle.renamed_files import renamed_files
from skillzip_lint.bundle.resolver import split_link, split_variable
from skillzip_lint.edits.link_text import path_splice, retarget
from skillzip_lint.markdown.anchors import anchors
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.passages import passages_in
from skillzip_lint.rules.helpers import edge_place, edges_that, is_a_record
from skillzip_lint.rules.routing.deleted_paths import deleted_paths
from skillzip_lint.rules.routing.sample_links import is_meant_link

NEW_NAME = "its new name"
SAME_TEXT = 0.5
"""The share of its passages that a section must keep to be the same one under another heading."""


class Rename:
    def __init__(self, old: str, new: str, target: Place) -> None:
        self.old, self.new, self.target = old, new, target
        self.places: list[Place] = []
        self.splices: list[Splice | None] = []
        self.has_link = False

    def finding(self) -> Finding:
        first, *others = sorted(self.places)
        routes = f"{len(self.places)} routes still use" if others else "a route still uses"
        splices = tuple(sorted(set(filter(None, self.splices))))
        return Finding(
            first,
            f"`{self.old}` is now `{self.new}`, and {routes} the old name",
            "write the new one",
            (*(place._replace(note="also here") for place in others), self.target),
            Edit(Stage.REPAIR, splices) if splices else None,
            done=f"pointed {len(self.places)} at `{self.new}`" if others else f"wrote `{self.new}`",
        )


class RenamedFiles:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._found: dict[str, Rename] = {}
        self.covered: set[tuple[str, int]] = set()
        """The file and offset of each route that a rename explains."""
        if bundle.past and (moved := bundle.derive(renamed_files)):
            was_at = {moved.get(p, bundle.past.now_at(p)): p for p in bundle.past.bundle.files}
            self._add_links(bundle.past, moved, was_at)
            self._add_mentions(bundle.past, moved, was_at)

    def findings(self, *, with_links: bool) -> Iterator[Finding]:
        return (each.finding() for each in self._found.values() if each.has_link == with_links)

    def _add(self, past: Past, old: str, new: str, place: Place) -> Rename:
        names = past.bundle.local(old), self._bundle.local(new)
        rename = self._found.setdefault(old, Rename(*names, Place(new, note=NEW_NAME)))
        rename.places.append(place)
        self.covered.add((place.path, place.offset))
        return rename

    def _add_links(self, past: Past, moved: dict[str, str], was_at: dict[str, str]) -> None:
        bundle, resolver = self._bundle, past.bundle.derive(Graph).resolver
        for document, edge in edges_that(bundle, "missing", "escapes"):
            if not edge.is_link or edge.source not in was_at:
                continue
            written = split_link(edge.reference.text)[0]
            led = resolver.link(was_at[edge.source], written)
            if led.is_direct and led.path in moved and is_meant_link(bundle, document, edge):
                new = moved[led.path]
                rename = self._add(past, led.path, new, edge_place(document, edge))
                rename.has_link = True
                if not split_variable(written)[0]:
                    fixed = paths.relative(new, paths.parent(edge.source))
                    rename.splices += (
                        path_splice(document, edge, fixed),
                        _label(document, edge, fixed),
                    )

    def _add_mentions(self, past: Past, moved: dict[str, str], was_at: dict[str, str]) -> None:
        bundle = self._bundle
        olds = {paths.join(bundle.root, past.bundle.local(old)): old for old in moved}
        for missing in deleted_paths(bundle):
            document, old = missing.document, olds.get(missing.path)
            earlier = past.bundle.read(was_at.get(document.path, document.path)) or b""
            for reference in missing.references if old else ():
                assert old
                start, end = reference.start, reference.end
                rename = self._add(past, old, moved[old], place_in(document, start, end))
                # A log, or a line that the change itself wrote, may mean the name as it was.
                line = document.data[document.line_start(start) : document.line_end(start)].strip()
                word = document.text(start, end)
                fixed = _respelled(word, past.bundle.local(old), bundle.local(moved[old]))
                if fixed and line in earlier and not is_a_record(bundle, document.path):
                    rename.splices.append(Splice(document.path, start, end, fixed.encode()))


def _respelled(word: str, old: str, new: str) -> str:
    """A path in prose or in a command, which may start anywhere; "" if it would need quotes."""
    if paths.parent(old) == paths.parent(new):
        old, new = paths.name(old), paths.name(new)
    fits = f"/{word}".endswith(f"/{old}") and len(new.split()) == 1
    return word.removesuffix(old) + new if fits else ""


def _label(document: Document, edge: Edge, fixed: str) -> Splice | None:
    """As in `[guide.md](references/guide.md)`, where the label is the path or the name."""
    written, end = split_link(edge.reference.text)[0], edge.reference.start
    for old, new in ((written, fixed), (paths.name(written), paths.name(fixed))):
        for mark in ("", "`"):
            opening = f"[{mark}{old}{mark}](".encode()
            if document.data.endswith(opening, 0, end) and not set(new) & set("[]`"):
                start = end - len(opening) + 1 + len(mark)
                return Splice(document.path, start, start + len(old.encode()), new.encode())
    return None


class RenamedHeadings:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        past = bundle.past
        self._was_at = {past.now_at(path): path for path in past.bundle.files} if past else {}
        self._found: dict[tuple[str, str], tuple[str, Rename] | None] = {}

    def explains(self, document: Document, target: Document, fragment: str, edge: Edge) -> bool:
        """Takes in a dead link, if its heading was renamed."""
        key = target.path, fragment
        if key not in self._found:
            self._found[key] = self._rename(target, fragment)
        if not (found := self._found[key]):
            return False
        anchor, rename = found
        rename.places.append(edge_place(document, edge))
        path = edge.reference.text.partition("#")[0]
        rename.splices.append(retarget(document, edge, f"{path}#{anchor}"))
        return True

    def findings(self) -> Iterator[Finding]:
        return (found[1].finding() for found in self._found.values() if found)

    def _rename(self, target: Document, fragment: str) -> tuple[str, Rename] | None:
        past, old_path = self._bundle.past, self._was_at.get(target.path)
        old = past.bundle.document(old_path) if past and old_path else None
        if not old or fragment not in old.derive(anchors):
            return None
        said = old.derive(_section_texts).get(fragment)
        fits = [
            anchor
            for anchor, texts in target.derive(_section_texts).items()
            if said
            and anchor not in old.derive(anchors)
            and len(said & texts) >= SAME_TEXT * max(len(said), len(texts))
        ]
        if len(fits) != 1:
            return None
        start = target.derive(anchors)[fits[0]]
        place = place_in(target, start, start, NEW_NAME)
        return fits[0], Rename(f"#{fragment}", f"#{fits[0]}", place)


def _section_texts(document: Document) -> dict[str, set[str]]:
    """For each heading's anchor, the passages under it."""
    headings = {heading.start: heading for heading in document.headings}
    return {
        anchor: {
            passage.key
            for passage in passages_in(document, heading.end, document.section_end(heading))
            if passage.kind != "heading"
        }
        for anchor, start in document.derive(anchors).items()
        if (heading := headings.get(start))
    }
