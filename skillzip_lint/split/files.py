"""Which file each moved body goes to, and what that file is called."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from skillzip_lint import paths, split_words
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.graph import Graph
from skillzip_lint.documents.anchors import anchors
from skillzip_lint.documents.blocks import Block
from skillzip_lint.documents.document import Document
from skillzip_lint.documents.wording import own_text
from skillzip_lint.patterns import regex
from skillzip_lint.repeats.witnesses import edges_in
from skillzip_lint.split.outline import Outline, Section
from skillzip_lint.split.parts import SMALLEST_FILE, Part
from skillzip_lint.split.section_kinds import short_name
from skillzip_lint.transforms.moving import Body, body_under
from skillzip_lint.transforms.new_files import NewFiles

LARGEST_SHARED_FILE = 900

_DATE = regex(split_words.DATE)


@dataclass
class NewFile:
    path: str
    title: Block | None
    """The heading that it opens with. In a shared file, that of the sections' parent."""
    bodies: list[Body] = field(default_factory=list)

    @property
    def is_shared(self) -> bool:
        return len(self.bodies) > 1


def new_files(outline: Outline, parts: list[Part]) -> Iterator[NewFile]:
    """`parts` are in the document's order."""
    names, document = NewFiles(outline.bundle), outline.document

    def name(section: Section) -> str:
        return _DATE.sub("", short_name(own_text(document, section.heading)))

    for group in _sharing(parts):
        section, parent = group[0].section, group[0].section.parent
        outer = name(parent) if parent and parent.heading is not outline.title else ""
        if len(group) == 1:
            titles = [name(section), f"{outer} {name(section)}"]
            for body in group[0].bodies:
                path = names.claim(document.path, *titles, keeps_role=True)
                yield NewFile(path, section.heading, [body])
            continue
        each = (" ".join(name(part.section).split()[:2]) for part in group)
        path = names.claim(document.path, outer, " ".join(each), keeps_role=True)
        yield NewFile(path, parent.heading if parent else None, [p.bodies[0] for p in group])


def _sharing(parts: list[Part]) -> list[list[Part]]:
    """Small sections with one parent share a file, if nothing stands between them."""
    groups: list[list[Part]] = []
    for part in parts:
        group = groups[-1] if groups else []
        if (
            group
            and max(group[-1].tokens, part.tokens) < SMALLEST_FILE
            and sum(each.tokens for each in group) + part.tokens <= LARGEST_SHARED_FILE
            and all(map(_has_a_sure_anchor, (group[-1], part)))
            and _are_neighbours(group[-1].section, part.section)
        ):
            group.append(part)
        else:
            groups.append([part])
    return groups


def _has_a_sure_anchor(part: Part) -> bool:
    """Renderers disagree on whether the selector that follows an emoji is part of an anchor."""
    body = part.bodies[0]
    return "\ufe0f" not in body.document.source(body.heading)


def _are_neighbours(first: Section, second: Section) -> bool:
    if not first.parent or first.parent is not second.parent:
        return False
    siblings = first.parent.children
    is_next = siblings.index(second) == siblings.index(first) + 1
    return is_next and first.heading.level == second.heading.level


def existing_copy(bundle: Bundle, body: Body) -> tuple[str, str] | None:
    """The file and anchor of a reference's section with the same heading and the same lines."""
    document = body.document
    candidates = bundle.derive(_Headings).like(document, body.heading)
    edges = edges_in(bundle, document.path, body.start, body.end) if candidates else []
    if any(edge.is_link for edge in edges):
        return None  # the same link leads elsewhere from another file
    for other, heading in candidates:
        copy = body_under(other, heading)
        if (
            copy
            and not other.data[copy.end : other.section_end(heading)].strip()
            and _lines(copy) == _lines(body)
        ):
            names = other.derive(anchors)
            return other.path, next(name for name, at in names.items() if at == heading.start)
    return None


def _lines(body: Body) -> list[bytes]:
    return [line.rstrip() for line in body.data.splitlines() if line.strip()]


class _Headings:
    """The headings of the references that some route leads to, by their words."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle, graph = bundle, bundle.derive(Graph)
        self._by_words: dict[bytes, list[tuple[Document, Block]]] = {}
        for document in graph.documents:
            if document.path in graph.routed and paths.name(document.path) != paths.SKILL_FILE:
                for heading in document.headings:
                    key = _words(document, heading)
                    self._by_words.setdefault(key, []).append((document, heading))

    def like(self, document: Document, heading: Block) -> list[tuple[Document, Block]]:
        owner = self._bundle.owner
        found = self._by_words.get(_words(document, heading), ())
        return [each for each in found if owner(each[0].path) == owner(document.path)]


def _words(document: Document, heading: Block) -> bytes:
    return document.data[heading.start : heading.end].strip(b"# \t\r\n")
