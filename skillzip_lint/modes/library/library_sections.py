"""Cutting a document into sections that together hold all of its body."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import own_text
from skillzip_lint.markdown.scopes import is_lead_in, title_of
from skillzip_lint.markdown.units import modality_of
from skillzip_lint.modes.library.section_roles import Role, is_step, role_of

EdgeKind = Literal["order", "requires", "binds", "uses", "verifies", "repairs"]
NEEDED: tuple[EdgeKind, ...] = ("requires", "binds", "verifies")
"""A section is not handed out without what these edges lead to."""
PART_BYTES = 2_500
"""A section of twice this size is cut between its blocks."""
_INHERITED: tuple[Role, ...] = ("precondition", "verifier", "failure", "trigger", "resource")


@dataclass(slots=True)
class Section:
    path: str
    """Within its skill."""
    line: int
    end_line: int
    title: str
    """Its heading, after those above it."""
    role: Role
    text: str
    """With LF line ends."""
    edges: list[tuple[EdgeKind, int]] = field(default_factory=list)
    """To other sections of the skill: the next, what it needs, what verifies or repairs it."""
    inputs: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)
    """The variables and placeholders that it takes from elsewhere, and those that it sets."""
    files: list[str] = field(default_factory=list)
    """The scripts and other files that it uses, within its skill."""

    @property
    def needs(self) -> list[int]:
        return [target for kind, target in self.edges if kind in NEEDED]


class Heading(NamedTuple):
    trail: tuple[int, ...] = ()
    """The offsets of the headings above it and of its own, but for the document's title."""
    level: int = 0
    title: str = ""
    role: Role = "intent"
    origin: tuple[int, ...] = ()
    """The trail of the heading that gave it its role."""
    steps: tuple[int, ...] = ()
    """Which headings of the trail are steps of a procedure."""


class Cut(NamedTuple):
    start: int
    heading: Heading
    section: Section


def cut(document: Document, path: str) -> list[Cut]:
    """A heading with no text of its own goes with the section after it."""
    found: list[Cut] = []
    data, start = document.data, document.body_start
    groups = list(_groups(document))
    ends = [document.line_start(blocks[0].start) for _, blocks in groups[1:]]
    for (heading, blocks), end in zip(groups, [*ends, len(data)], strict=True):
        if end <= start or (end < len(data) and all(b.kind == "heading" for b in blocks)):
            continue
        for low, high in pairwise([start, *_part_starts(document, blocks, start, end), end]):
            text = data[low:high].decode().replace("\r\n", "\n")
            states_rules = not heading.trail and low == start and _is_binding(text)
            role = "precondition" if states_rules else heading.role
            if role == "intent" and not heading.trail and (low > start or not ends):
                role = "operation"  # there are no headings to go by
            first = low + len(data[low:high]) - len(data[low:high].lstrip())
            lines = document.line_of(first), document.line_of(low + len(data[low:high].rstrip()))
            found.append(Cut(low, heading, Section(path, *lines, heading.title, role, text)))
        start = end
    return found


def _is_binding(text: str) -> bool:
    return modality_of(text) in ("must", "must_not")


def _groups(document: Document) -> Iterator[tuple[Heading, list[Block]]]:
    """Each heading with the blocks up to the next. The first is the document's opening."""
    title = title_of(document)
    is_repair = role_of(paths.stem(document.path).lower()) == "failure"
    stack, blocks = [Heading(role="failure" if is_repair else "intent")], list[Block]()
    for block in document.body.children:
        if block is title:
            stack[0] = stack[0]._replace(title=own_text(document, block))
        elif block.kind == "heading":
            yield stack[-1], blocks
            while stack[-1].level >= block.level:
                stack.pop()
            stack.append(_below(stack[-1], block, own_text(document, block)))
            blocks = []
        blocks.append(block)
    yield stack[-1], blocks


def _below(above: Heading, block: Block, text: str) -> Heading:
    trail, label = (*above.trail, block.start), " ".join(text.casefold().split()).rstrip(":： ")
    role, origin = role_of(label), trail
    if above.role in _INHERITED or (role == "operation" and above.role in ("input", "output")):
        role, origin = above.role, above.origin
    title = f"{above.title} > {text}" if above.trail else text
    steps = above.steps + ((len(above.trail),) if is_step(label, above.title.casefold()) else ())
    return Heading(trail, block.level, title, role, origin, steps)


def _part_starts(document: Document, blocks: list[Block], start: int, end: int) -> Iterator[int]:
    for before, block in pairwise(blocks):
        if (
            block.start - start >= PART_BYTES <= end - block.start
            and block.kind != "code"
            and before.kind != "heading"
            and not is_lead_in(document, before)
        ):
            start = document.line_start(block.start)
            yield start
