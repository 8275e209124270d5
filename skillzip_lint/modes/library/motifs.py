"""MotifZip: runs of sections that recur across skills with the same contract."""

import hashlib
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from skillzip_lint.basics.grouping import grouped
from skillzip_lint.basics.patterns import regex
from skillzip_lint.modes.library.library_sections import NEEDED, Section

Shape = int
"""Sections have the same shape if they differ only in literals, and their contracts agree."""
Motif = tuple[Shape, ...]
Run = tuple[Hashable, Sequence[Shape]]
"""A skill, and the shapes of sections that follow each other in one of its files."""

_LITERAL = regex(
    r"""(`[^`\n]{1,300}`|"[^"\n]{1,300}"|(?<=\]\()[^)\s]{1,300}|"""
    r"\b(?:[A-Za-z]\w*+(?:[-./]\w++)++|[A-Za-z]*+[\d_]\w*+(?:[-./]\w++)*+))"
)


class Form(NamedTuple):
    """A text, as its wording and the literals between: code, quotes, numbers, paths and names."""

    wording: list[str]
    literals: list[str]


def form_of(text: str) -> Form:
    pieces = _LITERAL.split(text)
    return Form(pieces[::2], pieces[1::2])


def _hash(text: str) -> int:
    digest = hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def shapes_of(sections: list[Section], forms: list[Form]) -> list[Shape]:
    """Dependencies agree by role and heading, and verifiers by their whole wording."""
    wordings = [_hash("\0".join(form.wording)) for form in forms]
    found = []
    for section, wording in zip(sections, wordings, strict=True):
        needs = {
            f"{kind} {wordings[n]}"
            if kind == "verifies"
            else f"{kind} {sections[n].role} {_heading(sections[n])}"
            for kind, n in section.edges
            if kind in NEEDED
        }
        contract = wording, section.role, section.inputs, _set_by(section), sorted(needs)
        found.append(_hash(repr(contract)))
    return found


def _heading(section: Section) -> str:
    return _LITERAL.sub("", section.title.rpartition(" > ")[2])


def _set_by(section: Section) -> list[str]:
    """The code spans in a list of inputs or rules only may be names. They are its literals."""
    return [] if section.role in ("input", "precondition") else section.outputs


def find_motifs(runs: Sequence[Run], min_skills: int) -> list[Motif]:
    """The longest runs whose sections only ever stand together, so that no two motifs overlap."""
    skills: dict[Shape, set[Hashable]] = {}
    before: dict[Shape, Shape | None] = {}
    after: dict[Shape, Shape | None] = {}
    for skill, shapes in runs:
        for left, right in pairwise([None, *shapes, None]):
            if left is not None and after.setdefault(left, right) != right:
                after[left] = None
            if right is not None:
                skills.setdefault(right, set()).add(skill)
                if before.setdefault(right, left) != left:
                    before[right] = None
    joined = {a: b for a, b in after.items() if b is not None and before[b] == a}
    inner, found = set(joined.values()), []
    for shape, holders in skills.items():
        if len(holders) >= min_skills and shape not in inner:
            motif = [shape]
            while motif[-1] in joined:
                motif.append(joined[motif[-1]])
            found.append(tuple(motif))
    return found


def occurrences(runs: Sequence[Run], motifs: Iterable[Motif]) -> dict[Motif, list[tuple[int, int]]]:
    """The run and the position of each. Where two motifs fit, the longer is taken."""
    by_first = grouped(sorted(motifs, key=len, reverse=True), lambda motif: motif[0])
    found: dict[Motif, list[tuple[int, int]]] = {}
    for number, (_, shapes) in enumerate(runs):
        for at, motif in _matches(shapes, by_first):
            found.setdefault(motif, []).append((number, at))
    return found


def _matches(
    shapes: Sequence[Shape], by_first: dict[Shape, list[Motif]]
) -> Iterator[tuple[int, Motif]]:
    free = 0
    for at, shape in enumerate(shapes):
        for motif in by_first.get(shape, ()) if at >= free else ():
            if tuple(shapes[at : at + len(motif)]) == motif:
                yield at, motif
                free = at + len(motif)
                break
