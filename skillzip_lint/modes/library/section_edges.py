"""The edges between the sections of one skill.

Rules, steps and the parts of a verifier are chained, each to the one before, and a section points
at a chain's end. So the edges grow with the sections, however many depend on however many.
"""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from skillzip_lint.basics import paths
from skillzip_lint.basics.grouping import grouped
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.bundle.read_order import read_first
from skillzip_lint.edits.lock.recorded_places import find_section
from skillzip_lint.files.formats.lock_file import Spot
from skillzip_lint.markdown.anchors import anchors
from skillzip_lint.modes.library.library_sections import Cut, EdgeKind, Section
from skillzip_lint.modes.library.section_roles import Role

Trail = tuple[int, ...]
Cuts = dict[int, Cut]
"""A document's sections, by their numbers in the skill."""

_ACTING: tuple[Role, ...] = ("operation", "failure", "verifier", "output", "resource")
_SET = regex(r"(?m)^[ \t>$]*(?:export +)?([A-Z][A-Z0-9_]{2,})=")
_USED = regex(r"\$\{?([A-Z][A-Z0-9_]{2,})|[<{]([A-Za-z][\w-]{2,})[>}]")
_DECLARED = regex(r"`[-$<{]*([A-Za-z][\w-]{2,})[>}]*`|\*\*([A-Za-z][\w-]{2,}):?\*\*")


def link(bundle: Bundle, folder: str, documents: dict[str, Cuts]) -> None:
    """Fills in the edges. The skill's own SKILL.md comes first in `documents`."""
    entry = bundle.skill_file(folder)
    general: int | None = None
    declared: dict[str, int] = {}
    for path, cuts in documents.items():
        _link_order(cuts)
        last_rule = _link_rules(cuts, general)
        _link_followers(cuts, "verifier", "verifies")
        _link_followers(cuts, "failure", "repairs")
        _link_names(cuts, declared)
        if path == entry:
            general, declared = last_rule, _declared(cuts)
    _link_references(bundle, folder, documents)
    _link_read_first(documents, bundle.derive(read_first), entry)
    _link_witnesses(bundle, documents)
    for cuts in documents.values():
        for number, (_, _, section) in cuts.items():
            section.edges = [edge for edge in dict.fromkeys(section.edges) if edge[1] != number]


def _outwards(trail: Trail) -> Iterator[Trail]:
    return (trail[:length] for length in range(len(trail), -1, -1))


def _add(section: Section, kind: EdgeKind, target: int | None) -> None:
    if target is not None:
        section.edges.append((kind, target))


def _link_order(cuts: Cuts) -> None:
    """A section needs the text above it under its parent heading, and a step the step before."""
    last_part: dict[Trail, int] = {}
    last_step: dict[Trail, int] = {}
    for number, (_, heading, section) in cuts.items():
        trail = heading.trail
        above = (last_part[each] for each in _outwards(trail) if each and each in last_part)
        _add(section, "requires", next(above, None))
        last_part[trail] = number
        # The subsections of a step are part of it, even if the step has no text of its own.
        for depth in heading.steps:
            _add(section, "requires", last_step.get(trail[:depth]))
            last_step[trail[:depth]] = number
    for (_, before), (number, _) in pairwise(cuts.items()):
        _add(before.section, "order", number)


def _link_rules(cuts: Cuts, general: int | None) -> int | None:
    """A rule holds for all that is under its parent heading. Gives the document's last rule."""
    numbers = [number for number, cut in cuts.items() if cut.section.role == "precondition"]
    rules = grouped(numbers, lambda number: cuts[number].heading.origin[:-1])

    def in_force(trail: Trail) -> int | None:
        return next((rules[each][-1] for each in _outwards(trail) if each in rules), general)

    for scope, numbers in rules.items():
        for before, number in pairwise(numbers):
            _add(cuts[number].section, "requires", before)
        _add(cuts[numbers[0]].section, "requires", in_force(scope[:-1]) if scope else general)
    for _, heading, section in cuts.values():
        if section.role in _ACTING:
            _add(section, "requires", in_force(heading.trail))
    return in_force(())


def _link_followers(cuts: Cuts, role: Role, kind: EdgeKind) -> None:
    """An operation is verified, or repaired, by the next such section at each level around it."""
    nearest: dict[Trail, int] = {}
    later: dict[Trail, int] = {}
    for number, (_, heading, section) in reversed(cuts.items()):
        if section.role == role:
            if heading.origin not in later:
                nearest[heading.origin[:-1]] = number
            elif role == "verifier":
                _add(cuts[later[heading.origin]].section, "requires", number)
            later[heading.origin] = number
        elif section.role == "operation":
            for scope in _outwards(heading.trail):
                _add(section, kind, nearest.get(scope))


def _names(found: list[tuple[str, str]]) -> set[str]:
    return {"".join(groups).lower().replace("-", "_") for groups in found}


def _declared(cuts: Cuts) -> dict[str, int]:
    return {
        name: number
        for number, (_, _, section) in cuts.items()
        if section.role in ("input", "precondition")
        for name in section.outputs
    }


def _link_names(cuts: Cuts, declared: dict[str, int]) -> None:
    """A name is bound where it was last set, or else where the inputs are listed."""
    for _, _, section in cuts.values():
        outputs = {name.lower() for name in _SET.findall(section.text)}
        if section.role in ("input", "precondition"):
            outputs |= _names(_DECLARED.findall(section.text))
        section.outputs = sorted(outputs)
    known = _declared(cuts)
    for number, (_, _, section) in cuts.items():
        for name in sorted(_names(_USED.findall(section.text)).difference(section.outputs)):
            if (source := known.get(name, declared.get(name))) is not None:
                section.inputs.append(name)
                _add(section, "binds", source)
        known.update(dict.fromkeys(section.outputs, number))


def _link_references(bundle: Bundle, folder: str, documents: dict[str, Cuts]) -> None:
    starts = {path: [each.start for each in cuts.values()] for path, cuts in documents.items()}

    def at(path: str, offset: int) -> int:
        return next(iter(documents[path])) + max(bisect_right(starts[path], offset) - 1, 0)

    for path, cuts in documents.items():
        for edge in bundle.derive(Graph).edges(path):
            if len(edge.targets) != 1:
                continue
            (target,), section = edge.targets, cuts[at(path, edge.reference.used_at)].section
            document = bundle.document(target) if target in documents else None
            if document:
                offset = document.derive(anchors).get(edge.fragment.lower()) if edge.fragment else 0
                _add(section, "uses", at(target, offset or 0))
            elif paths.within(target, folder) and paths.inside(target, folder) not in section.files:
                section.files.append(paths.inside(target, folder))


def _link_read_first(documents: dict[str, Cuts], firsts: dict[str, list[str]], entry: str) -> None:
    """Such a file is needed whole. What SKILL.md says to read first holds for every file."""
    chained: set[str] = set()
    for path, cuts in documents.items():
        for target in (*firsts.get(path, ()), *firsts.get(entry, ())):
            first = documents.get(target, {}) if target != path else {}
            for before, number in pairwise(first if target not in chained else ()):
                _add(first[number].section, "requires", before)
                chained.add(target)
            for _, _, section in cuts.values():
                if section.role in _ACTING:
                    _add(section, "requires", next(reversed(first), None))


def _link_witnesses(bundle: Bundle, documents: dict[str, Cuts]) -> None:
    """A fix counts on whole files being read, so where it took a copy, the witness is needed."""

    def parts(spot: Spot) -> list[int]:
        """The sections that hold the text of the spot's own heading."""
        path = paths.child(bundle.root, spot.path)
        if path not in documents or not (document := bundle.document(path)):
            return []
        heading, _ = find_section(document, spot)
        cuts, start = documents[path].items(), heading.start if heading else 0
        first = [number for number, cut in cuts if cut.start <= start][-1:]
        return first + [n for n, cut in cuts if document.heading_above(cut.start) is heading]

    for removal in bundle.removals:
        cuts = documents.get(paths.child(bundle.root, removal.place.path))
        if cuts and removal.witness:
            witness = parts(removal.witness)
            is_here = removal.place.path == removal.witness.path
            for number in (is_here and parts(removal.place)) or cuts:
                for target in witness:
                    _add(cuts[number].section, "requires", target)
