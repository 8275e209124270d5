"""Which file each moved body goes to, and what that file is called."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from skillzip_lint.basics.patterns import regex
from skillzip_lint.edits.move.new_files import NewFiles
from skillzip_lint.edits.move.section_body import Body
from skillzip_lint.edits.split.outline import Outline, Section
from skillzip_lint.edits.split.parts import SMALLEST_FILE, Part
from skillzip_lint.edits.split.section_kinds import short_name
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.plain_text import own_text
from skillzip_lint.words import section_words

LARGEST_SHARED_FILE = 900

_DATE = regex(section_words.DATE)


@dataclass
class NewFile:
    path: str
    title: Block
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

    for group in _sharing(outline, parts):
        section, parent = group[0].section, group[0].section.parent
        outer = name(parent) if parent and parent.heading is not outline.title else ""
        if len(group) == 1:
            titles = [name(section), f"{outer} {name(section)}"]
            for body in group[0].bodies:
                path = names.claim(document.path, *titles, keeps_role=True)
                yield NewFile(path, section.heading, [body])
            continue
        assert parent
        path = names.claim(document.path, outer, keeps_role=True)
        yield NewFile(path, parent.heading, [part.bodies[0] for part in group])


def _sharing(outline: Outline, parts: list[Part]) -> list[list[Part]]:
    """Small subsections share a file that is named after their section, if they are neighbours."""
    groups: list[list[Part]] = []
    for part in parts:
        group = groups[-1] if groups else []
        if (
            group
            and max(group[-1].tokens, part.tokens) < SMALLEST_FILE
            and sum(each.tokens for each in group) + part.tokens <= LARGEST_SHARED_FILE
            and all(map(_has_a_sure_anchor, (group[-1], part)))
            and part.section.parent
            and part.section.parent.heading is not outline.title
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
