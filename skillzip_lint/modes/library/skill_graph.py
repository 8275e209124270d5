"""Sec2Graph: from a bundle to its skills, each a graph of sections."""

import json
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, fields
from operator import attrgetter

from skillzip_lint.basics import paths
from skillzip_lint.basics.grouping import grouped
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.markdown.document import Document
from skillzip_lint.modes.library.library_sections import Section, cut
from skillzip_lint.modes.library.section_edges import Cuts, link

_SECTION_VALUES = attrgetter(*(field.name for field in fields(Section)))


@dataclass
class Skill:
    folder: str
    name: str
    sections: list[Section]
    """The first is the description, and the rest follow file by file, SKILL.md first."""

    @property
    def description(self) -> str:
        return self.sections[0].text

    def dump(self) -> bytes:
        values = [self.folder, self.name, list(map(_SECTION_VALUES, self.sections))]
        return zlib.compress(json.dumps(values).encode(), 1)

    @classmethod
    def load(cls, data: bytes) -> "Skill":
        folder, name, rows = json.loads(zlib.decompress(data))
        return cls(folder, name, [Section(*row) for row in rows])


def skills_of(bundle: Bundle, documents: Iterable[Document]) -> list[Skill]:
    """A nested skill is one of its own. A skill whose SKILL.md can't be read is left out."""
    owned = grouped(documents, lambda document: bundle.owner(document.path))
    found = []
    for folder in bundle.skills:
        if entry := bundle.document(bundle.skill_file(folder)):
            others = [each for each in owned.get(folder, ()) if each.path != entry.path]
            found.append(_skill(bundle, folder, entry, others))
    return found


def _skill(bundle: Bundle, folder: str, entry: Document, others: list[Document]) -> Skill:
    name = entry.field("name") or bundle.folder_name(folder)
    description = " ".join(entry.field("description").split())
    last_line = entry.line_of(max(entry.body_start - 1, 0))
    sections = [Section(paths.name(entry.path), 1, last_line, name, "intent", description)]
    documents: dict[str, Cuts] = {}
    for document in (entry, *others):
        if cuts := cut(document, paths.inside(document.path, folder)):
            documents[document.path] = dict(enumerate(cuts, len(sections)))
            sections += (each.section for each in cuts)
    link(bundle, folder, documents)
    return Skill(folder, name, sections)
