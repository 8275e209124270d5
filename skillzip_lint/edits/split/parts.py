"""The parts of a SKILL.md that could each give way to a pointer."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median

from skillzip_lint.basics import paths
from skillzip_lint.bundle.protected_files import ProtectedFiles
from skillzip_lint.edits.move.section_body import Body, body_of, is_for_what_follows
from skillzip_lint.edits.remove.witnesses import edges_in
from skillzip_lint.edits.split.existing_copies import existing_copy
from skillzip_lint.edits.split.outline import LARGEST_FILE, Outline, Section
from skillzip_lint.edits.split.pointers import Pointer, pointer_at
from skillzip_lint.edits.split.quotes import names_a_case
from skillzip_lint.edits.split.section_kinds import Kind, is_numbered, step_number
from skillzip_lint.edits.split.titles import bold_title
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.plain_text import own_text

SMALLEST_FILE = 300
"""Tokens. Smaller sections share a file."""
SMALLEST_SECTION = 90
INTRODUCTION = 50
"""An opening paragraph as short as this stays above the pointer, if it says when to read on."""
OPENING = 500
"""So many tokens under the title stay, however long the text there is."""
LONGEST_FOOTER = 100
IS_A_POINTER = "it points to moved text"
"""The reason in `Parts.held` by which pointers are recognised."""


@dataclass(eq=False)
class Part:
    section: Section
    kind: Kind
    bodies: list[Body]
    """They follow one another, and each gets a pointer."""
    tokens: int
    is_whole: bool
    """It is all of its section's own text, rather than a stretch between blocks that stay."""
    joins: Pointer | None = None
    """The pointer that it was added under, and whose file it goes to."""


class Parts:
    def __init__(self, outline: Outline) -> None:
        self._outline, self._document = outline, outline.document
        self.pointers: dict[Block, Pointer] = {}
        """Those of earlier runs, by their last block."""
        self.held = dict(outline.pinned)
        """The blocks that stay whatever the budget, each with the reason."""
        for section in (each for top in outline.sections for each in top.tree()):
            self._hold(section)
        self.all = [part for section in outline.sections for part in self._parts(section)]

    def _hold(self, section: Section) -> None:
        outline, blocks = self._outline, section.blocks
        for index in range(len(blocks)):
            if pointer := pointer_at(
                outline.bundle, self._document, section.heading, blocks, index
            ):
                if pointer.is_current:
                    self.pointers[pointer.blocks[-1]] = pointer
                self.held |= dict.fromkeys(pointer.blocks, IS_A_POINTER)
        if section.kind is Kind.RULES:
            reason = "it holds standing rules, or says when to use the skill"
            self.held |= dict.fromkeys([section.heading, *blocks], reason)
        elif section.heading is outline.title:
            start = section.heading.start
            opening = (block for block in blocks if outline.tokens(start, block.start) < OPENING)
            self.held |= dict.fromkeys([section.heading, *opening], "it is the opening")
        footer = self._footer(blocks)
        self.held |= dict.fromkeys(footer, "it is the footer")
        for group in self._groups(blocks):
            pinned = (block for block in group if block in self.held)
            if (block := next(pinned, None)) and not self._is_pointer(group):
                self.held = dict.fromkeys(group, self.held[block]) | self.held

    def _is_pointer(self, group: list[Block]) -> bool:
        return any(self.held.get(block) == IS_A_POINTER for block in group)

    def _footer(self, blocks: list[Block]) -> list[Block]:
        """A few words below the last rule are about the whole file."""
        if not blocks or blocks[-1].outermost is not self._document.body.children[-1]:
            return []
        rules = [index for index, block in enumerate(blocks) if block.kind == "rule"]
        footer = blocks[rules[-1] :] if rules else []
        return footer if self._outline.size(footer) <= LONGEST_FOOTER else []

    def _groups(self, blocks: list[Block]) -> list[list[Block]]:
        """Blocks that can't be parted: a lead-in with what it introduces, or an HTML element."""
        groups: list[list[Block]] = []
        for block in blocks:
            above = groups[-1][-1] if groups else None
            introduces = (
                above is not None
                and above.kind == "paragraph"
                and (
                    block.kind in ("code", "table")
                    or self._document.source(above).rstrip("*\r\n ").endswith((":", "："))
                )
            )
            if above and (introduces or self._outline.is_inside_a_tag(block)):
                groups[-1].append(block)
            else:
                groups.append([block])
        return groups

    def _is_free(self, section: Section) -> bool:
        return not any(block in self.held for block in section.content())

    def _parts(self, section: Section) -> Iterator[Part]:
        is_title = section.heading is self._outline.title
        if not is_title and self._is_free(section) and self._moves_whole(section):
            yield from self._part(section, list(section.content()), is_whole=True)
            return
        runs: list[list[Block]] = [[]]
        pointers: list[Pointer | None] = [None]
        for block in section.blocks:
            if block in self.held:
                runs.append([])
                pointers.append(self.pointers.get(block))
            else:
                runs[-1].append(block)
        children = list(section.children)
        while pointers[-1] and children and self._was_added(children[0], pointers[-1]):
            child = children.pop(0)
            runs[-1] += (child.heading, *child.content())
        is_all_of_it = len(runs) == 1 and not children
        for run, pointer in zip(runs, pointers, strict=True):
            if pointer and self._has_room(pointer, run):
                yield from self._part(section, run, is_whole=True, joins=pointer)
            elif is_all_of_it or self._outline.size(run) >= SMALLEST_FILE:
                yield from self._part(section, run, is_whole=len(runs) == 1 or bool(pointer))
        for child in children:
            yield from self._parts(child)

    def _moves_whole(self, section: Section) -> bool:
        """Otherwise each subsection keeps its heading in the root, and moves or stays by itself."""
        outline, children = self._outline, section.children
        sizes = [outline.size([child.heading, *child.content()]) for child in children]
        if section.kind is not Kind.STEP and any(map(self._is_a_stray_step, children)):
            return False
        if children and section.kind is Kind.STEP and median(sizes) >= 2 * SMALLEST_SECTION:
            return False  # so that the order of the steps stays in sight, and most of the steps
        if not children or outline.size(list(section.content())) <= LARGEST_FILE:
            return True
        return max(sizes) <= LARGEST_FILE and median(sizes) < SMALLEST_FILE

    def _is_a_stray_step(self, child: Section) -> bool:
        """A later step of the workflow, which a heading in between has cut off from the first."""
        number = step_number(own_text(self._document, child.heading))
        siblings = child.parent.children if child.parent else []
        numbers = (step_number(own_text(self._document, each.heading)) for each in siblings)
        return number > 2 and not any(0 < each <= 2 for each in numbers)

    def _was_added(self, child: Section, pointer: Pointer) -> bool:
        """A subsection below a pointer is new if the section's others have moved."""
        has_subsections = any(
            pointer.section.start < heading.start < pointer.text_end
            for heading in pointer.target.headings
        )
        return (
            (has_subsections or child.kind <= Kind.LOOKUP)
            and child.heading not in self.held
            and child.heading.level > pointer.section.level
            and self._is_free(child)
            and self._outline.size(list(child.content())) < LARGEST_FILE
        )

    def _has_room(self, pointer: Pointer, run: list[Block]) -> bool:
        bundle, target = self._outline.bundle, pointer.target
        folder = paths.child(paths.parent(self._document.path), "references")
        if paths.parent(target.path) != folder or bundle.derive(ProtectedFiles).reason(target.path):
            return False
        size = self._outline.size(run)
        ratio = self._outline.tokens(self._document.body_start, len(self._document.data))
        held = len(target.data) * ratio // len(self._document.data)
        return held + size <= (LARGEST_FILE if size >= SMALLEST_FILE else 2 * LARGEST_FILE)

    def _part(
        self, section: Section, blocks: list[Block], *, is_whole: bool, joins: Pointer | None = None
    ) -> Iterator[Part]:
        while blocks and (
            is_for_what_follows(self._document, blocks[-1]) or blocks[-1].kind == "heading"
        ):
            blocks = blocks[:-1]
        if blocks and not joins and self._opens_with_an_introduction(section, blocks):
            blocks = blocks[1:]
        tokens = self._outline.size(blocks)
        if blocks and (joins or tokens >= SMALLEST_SECTION):
            pieces = [blocks] if joins else self._cut(section, blocks, tokens)
            bodies = [body_of(self._document, section.heading, piece) for piece in pieces]
            yield Part(section, self._kind(section, blocks), bodies, tokens, is_whole, joins)

    def _opens_with_an_introduction(self, section: Section, blocks: list[Block]) -> bool:
        first, bundle = blocks[0], self._outline.bundle
        return (
            [first] in self._groups(section.blocks[:2])[:1]
            and first.kind == "paragraph"
            and self._outline.size([first]) <= INTRODUCTION
            and names_a_case(self._document.source(first))
            and not self._document.data.startswith(b"**", first.start)
            and not existing_copy(bundle, body_of(self._document, section.heading, blocks))
        )

    def _kind(self, section: Section, blocks: list[Block]) -> Kind:
        document, start, end = self._document, blocks[0].start, blocks[-1].end
        edges = edges_in(self._outline.bundle, document.path, start, end)
        routes = {
            document.line_of(edge.reference.used_at)
            for edge in edges
            if len(edge.targets) == 1
            and paths.is_markdown(edge.targets[0])
            and edge.targets[0] != document.path
        }
        lines = sum(bool(line.strip()) for line in document.data[start:end].splitlines())
        if 2 * len(routes) > lines:
            return Kind.ROUTES
        samples = sum(b.end - b.start for b in blocks if b.kind in ("code", "table"))
        if section.kind is Kind.TOPIC and 3 * samples > 2 * (end - start):
            return Kind.LOOKUP
        return section.kind

    def _cut(self, section: Section, blocks: list[Block], tokens: int) -> list[list[Block]]:
        """Into even pieces, each opening with a title: nothing else could tell a reader which."""
        if tokens <= LARGEST_FILE:
            return [blocks]
        count = -(-tokens // (LARGEST_FILE * 3 // 4))
        starts = {child.heading for child in section.children} | self._entry_starts(section, blocks)
        pieces: list[list[Block]] = [[]]
        for block in blocks:
            is_full = self._outline.size(pieces[-1]) >= 0.85 * tokens / count
            is_worth_a_file = self._outline.tokens(block.start, blocks[-1].end) >= SMALLEST_FILE
            if block in starts and is_full and is_worth_a_file:
                pieces.append([])
            pieces[-1].append(block)
        return pieces

    def _entry_starts(self, section: Section, blocks: list[Block]) -> set[Block]:
        """The titled blocks that are written as the first one is. Others are within an entry."""
        own = self._groups([block for block in section.blocks if block.start >= blocks[0].start])
        styles = {
            group[0]: (group[0].kind, is_numbered(title))
            for group in own
            if (title := bold_title(self._document, group[0]))
        }
        first = next(iter(styles.values()), None)
        return {block for block, style in styles.items() if style == first}
