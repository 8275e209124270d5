"""The chosen sections, as Markdown and as data."""

import os
from dataclasses import dataclass
from typing import Any, NamedTuple

from skillzip_lint.basics.patterns import regex
from skillzip_lint.basics.terminal import printable, shortened
from skillzip_lint.markdown.list_markers import MARKER
from skillzip_lint.modes.library.library_sections import Section
from skillzip_lint.modes.library.macros import Detail, Occurrence
from skillzip_lint.modes.library.motifs import form_of
from skillzip_lint.modes.library.skill_graph import Skill

MAX_NAMED = 3
OUTLINE_LINES, OUTLINE_WIDTH = 12, 70
_CONTROL = regex("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_OUTLINED = regex(rf"(?ms)^(`{{3,}}|~{{3,}}).*?^\1|^((?:#+|{MARKER}) [^\n]+)")


@dataclass(eq=False)
class Source:
    number: int
    skill: Skill
    folder: str
    """On disk."""
    occurrences: dict[int, Occurrence]


class Piece(NamedTuple):
    source: Source
    numbers: range
    why: str
    detail: Detail = "source"
    same_as: "Piece | None" = None
    """Where the same section of the same macro is spelled out."""

    @property
    def sections(self) -> list[Section]:
        return [self.source.skill.sections[number] for number in self.numbers]

    @property
    def occurrence(self) -> Occurrence | None:
        return self.source.occurrences.get(self.numbers[0])

    @property
    def slot(self) -> tuple[str, int]:
        assert self.occurrence
        return self.occurrence.macro, self.numbers[0] - self.occurrence.sections[0]

    def shown(self, path: str) -> str:
        return os.path.relpath(os.path.join(self.source.folder, path)).replace(os.sep, "/")

    @property
    def place(self) -> str:
        first, last = self.sections[0], self.sections[-1]
        return printable(f"{self.shown(first.path)}:{first.line}-{last.end_line}")


def swaps(piece: Piece) -> dict[str, str] | None:
    """The literals that differ from those spelled out. None if one would have two meanings."""
    assert piece.same_as
    theirs, ours = (form_of(each.sections[0].text).literals for each in (piece.same_as, piece))
    found: dict[str, str] = {}
    for old, new in zip(theirs, ours, strict=True):
        if found.setdefault(old, new) != new:
            return None
    return {old: new for old, new in found.items() if old != new}


def body_text(piece: Piece) -> str:
    sections = piece.sections
    if piece.detail == "source":
        text = sections[0].text.strip("\n")
    elif piece.same_as:
        changes = ", ".join(f"{new} for {old}" for old, new in (swaps(piece) or {}).items())
        text = f"{sections[0].title}: as at {piece.same_as.place}"
        text += f", with {changes}." if changes else "."
    else:
        lines = [f"Not shown in full, read it before use: {sections[0].title}"]
        lines += _contract(piece) if piece.detail != "name" else []
        lines += _outline(sections) if piece.detail == "outline" else []
        text = "\n".join(lines)
    return _CONTROL.sub("\ufffd", text)


def _contract(piece: Piece) -> list[str]:
    sections, everything = piece.sections, piece.source.skill.sections
    edges = [(k, n) for each in sections for k, n in each.edges if n not in piece.numbers]
    terms: dict[str, list[str]] = {
        "Role": [each.role for each in sections],
        "Takes": [name for each in sections for name in each.inputs],
        "Sets": [name for each in sections if each.role == "operation" for name in each.outputs],
        "Needs": [everything[n].title for kind, n in edges if kind in ("requires", "binds")],
        "Verified by": [everything[n].title for kind, n in edges if kind == "verifies"],
    }
    named = {term: ", ".join(filter(None, dict.fromkeys(names))) for term, names in terms.items()}
    return [" ".join(f"{term}: {names}." for term, names in named.items() if names)]


def _outline(sections: list[Section]) -> list[str]:
    lines = [line for each in sections for _, line in _OUTLINED.findall(each.text) if line]
    return ["- " + shortened(each.partition(" ")[2], OUTLINE_WIDTH) for each in lines][
        :OUTLINE_LINES
    ]


def piece_text(piece: Piece) -> str:
    """A skill's description gives its folder, and each of its sections a place within that."""
    first, last = piece.sections[0], piece.sections[-1]
    if not piece.numbers[0]:
        name, path = printable(piece.source.skill.name), printable(piece.shown(first.path))
        return f"# Skill {name} ({path})\n\n{body_text(piece)}\n\n"
    label = f"{first.path}:{first.line}-{last.end_line}"
    if above := first.title.rpartition(" > ")[0]:
        label += f", under {above}"
    if piece.occurrence:
        label += f", macro {piece.occurrence.macro}"
    return f"[{printable(label)}]\n{body_text(piece)}\n\n"


def as_markdown(pieces: list[Piece]) -> str:
    """The best skill first, and each skill in the order in which it was written."""
    ranks = {source: rank for rank, source in enumerate(dict.fromkeys(p.source for p in pieces))}
    ordered = sorted(pieces, key=lambda piece: (ranks[piece.source], piece.numbers[0]))
    return "".join(map(piece_text, ordered))


def to_read(missing: list[Piece]) -> str:
    more = f" and {len(missing) - MAX_NAMED:,} more" if len(missing) > MAX_NAMED else ""
    places = ", ".join(piece.place for piece in missing[:MAX_NAMED])
    return f" Read {places}{more}." if missing else ""


def place_data(piece: Piece) -> dict[str, Any]:
    first, last = piece.sections[0], piece.sections[-1]
    return {"path": piece.shown(first.path), "line": first.line, "end_line": last.end_line}


def piece_data(piece: Piece) -> dict[str, Any]:
    first = piece.sections[0]
    return place_data(piece) | {
        "skill": piece.source.skill.name,
        "title": first.title,
        "role": first.role,
        "why": piece.why,
        "macro": piece.occurrence.macro if piece.occurrence else None,
        "detail": piece.detail,
        "files": [piece.shown(path) for each in piece.sections for path in each.files],
        "text": body_text(piece),
    }
