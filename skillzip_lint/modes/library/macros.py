"""ReZip: the macros of an index, kept in step with its skills."""

import hashlib
import json
from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple, get_args

from skillzip_lint.modes.library.motifs import Form, Motif, Run, Shape, find_motifs, occurrences
from skillzip_lint.modes.library.store import Index

Detail = Literal["name", "contract", "outline", "source"]
DETAILS: tuple[Detail, ...] = get_args(Detail)
MIN_SKILLS = 3
CALL_BYTES = 80
"""About what it takes to name a macro in place of its text."""


class Occurrence(NamedTuple):
    macro: str
    detail: Detail
    sections: range


class _Place(NamedTuple):
    skill: int
    section: int
    opens_file: bool
    shape: Shape
    saving: int


def saving(form: Form) -> int:
    """The least that a call saves: the wording, less a mark for each literal."""
    return sum(len(each.encode()) for each in form.wording) - 3 * len(form.literals)


def name_of(motif: Motif) -> str:
    return "m-" + hashlib.sha256(repr(motif).encode()).hexdigest()[:12]


def add(index: Index, motif: Motif, detail: Detail = "contract") -> None:
    index.db.execute(
        "INSERT OR IGNORE INTO macros (id, shapes, detail) VALUES (?, ?, ?)",
        (name_of(motif), json.dumps(motif), detail),
    )


def occurrences_in(index: Index, skill: int) -> dict[int, Occurrence]:
    """By the number of each section that is part of one."""
    rows = index.db.execute(
        "SELECT id, detail, section, length FROM occurrences JOIN macros ON id = macro "
        "WHERE skill = ?",
        (skill,),
    )
    found = (Occurrence(macro, detail, range(at, at + size)) for macro, detail, at, size in rows)
    return {number: each for each in found for number in each.sections}


def settle(index: Index) -> int:
    """Known macros take their places first, and new ones are sought in the rest. Counts those."""
    db = index.db
    states: dict[Motif, str] = {
        tuple(json.loads(shapes)): state
        for shapes, state in db.execute("SELECT shapes, state FROM macros ORDER BY id")
    }
    retired = {shape for motif, state in states.items() if state == "retired" for shape in motif}
    places = [each for each in _recurring(index) if each.shape not in retired]
    found = _supported(places, [motif for motif, state in states.items() if state == "active"])
    taken = {place for each in found.values() for run in each for place in run}
    rest = [place for place in places if place not in taken]
    candidates = find_motifs(_shapes(_runs(rest)), MIN_SKILLS)
    new = {
        motif: runs
        for motif, runs in _supported(rest, [m for m in candidates if m not in states]).items()
        if (len(runs) - 1) * sum(place.saving for place in runs[0]) > len(runs) * CALL_BYTES
    }
    for motif in new:
        add(index, motif)
    db.execute("DELETE FROM occurrences")
    db.executemany(
        "INSERT INTO occurrences VALUES (?, ?, ?, ?)",
        (
            (run[0].skill, run[0].section, len(run), name_of(motif))
            for motif, runs in (found | new).items()
            for run in runs
        ),
    )
    # What feedback has said of a macro is kept for the day that it comes back.
    db.execute(
        "DELETE FROM macros WHERE state = 'active' AND detail = 'contract' "
        "AND uses + expansions + failures = 0 AND id NOT IN (SELECT macro FROM occurrences)"
    )
    return len(new)


def _recurring(index: Index) -> Iterator[_Place]:
    rows = index.db.execute(
        "SELECT * FROM shapes WHERE shape IN "
        "(SELECT shape FROM shapes GROUP BY shape HAVING count(DISTINCT skill) >= ?) "
        "ORDER BY skill, section",
        (MIN_SKILLS,),
    )
    return map(_Place._make, rows)


def _runs(places: list[_Place]) -> list[list[_Place]]:
    found: list[list[_Place]] = []
    for _, adjacent in groupby(enumerate(places), lambda at: (at[1].skill, at[1].section - at[0])):
        for position, (_, place) in enumerate(adjacent):
            if place.opens_file or not position:
                found.append([])
            found[-1].append(place)
    return found


def _shapes(runs: list[list[_Place]]) -> list[Run]:
    return [(run[0].skill, [place.shape for place in run]) for run in runs]


def _supported(places: list[_Place], motifs: list[Motif]) -> dict[Motif, list[list[_Place]]]:
    runs = _runs(places)
    return {
        motif: [runs[number][at : at + len(motif)] for number, at in where]
        for motif, where in occurrences(_shapes(runs), motifs).items()
        if len({runs[number][0].skill for number, _ in where}) >= MIN_SKILLS
    }
