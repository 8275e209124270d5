"""Appended text is always placed: after what its author saw last, if that can be found."""

import math
from typing import NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.edits.lock.recorded_places import Leaves, find_section
from skillzip_lint.files.formats.lock_file import Removal
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.list_markers import OPENS_AN_ITEM
from skillzip_lint.markdown.references import path_words
from skillzip_lint.modes.update.diffs import Hunk, Line
from skillzip_lint.modes.update.line_edits import Placed, Text
from skillzip_lint.modes.update.patched_file import Target
from skillzip_lint.words import host_syntax

_HEADING = regex(r"(#{1,6})(?:[ \t]|\Z)")
_CONTINUES = regex(r"[ \t|]")
_TIED_TO_ITS_FILE = regex(rf"\]\(|\]\[|{host_syntax.MAY_BE_EXPANDED}")


class _Option(NamedTuple):
    placed: Placed
    headings: tuple[str, ...]
    line: int
    """Where the context's last line stands, or stood."""


def place_text(target: Target, text: str) -> Placed:
    """Text that comes without a diff goes at the very end, as a block of its own."""
    lines, added = target.text.lines, text.replace("\r\n", "\n").removesuffix("\n").split("\n")
    if not lines or not paths.is_markdown(target.path):
        return _at(target.path, len(lines), [], added)
    removals = (
        [] if _HEADING.match("\n".join(added).lstrip("\n")) else _removed_from_the_end(target)
    )
    lead: list[str] = []
    for each in removals:
        lead += _gap(lead, each.text) + each.text.split("\n")
    gap = [""] * _needs_gap(target, len(lines), lead or added)
    placed = _at(target.path, len(lines), gap + lead + _gap(lead, added[0]), added)
    return placed._replace(dropped=tuple(removals))


def _removed_from_the_end(target: Target) -> list[Removal]:
    """New text may speak of the copies that ended the file, so they come back to be judged anew."""
    leaves = target.document.derive(Leaves)
    end = target.headings_at(len(target.text.lines) - 1), "".join(leaves.prints[-1:]), ""
    last = (
        each
        for each in target.removed_lines.removals
        if not each.stand_in and (each.place.headings, each.place.after, each.place.before) == end
    )
    return sorted(last, key=lambda each: each.place.line)


def _gap(above: list[str], text: str) -> list[str]:
    """A blank line, unless the text is indented or is a further item."""
    is_item = OPENS_AN_ITEM.match(text) and any(map(OPENS_AN_ITEM.match, above))
    return [""] if above and text[:1].strip() and not is_item else []


def place_append(target: Target, hunk: Hunk) -> Placed:
    lines, context, added = target.text.lines, hunk.old, hunk.added
    end = hunk.start + len(context)
    if target.is_base and hunk.start in target.text.find(context):
        return _at(target.path, end, [], added)
    is_doubtful = paths.is_markdown(target.path) and lines and target.removed_lines.removals
    if lines[-len(context) :] == context and (end == len(lines) or not is_doubtful):
        return _at(target.path, len(lines), [], added)
    if not paths.is_markdown(target.path):
        ends = [start + len(context) for start in target.text.find(context)]
        return _at(target.path, ends[-1], [], added) if ends else _at_the_end(target, added)
    while context and not context[-1].strip():
        added = [context.pop(), *added]
    last = hunk.start + len(context)

    def rank(option: _Option) -> tuple[float, bool, int, int]:
        """It was written at the end of the file, so of equal places the last is meant."""
        agreement = _agreement(target, context, option.headings)
        return agreement, option.line == last, option.placed.start, option.line

    options = [*_after_present(target, context, added), *_after_removed(target, context, added)]
    if options:
        return max(options, key=rank).placed
    return _in_moved_section(target, context, added) or _at_the_end(target, added)


def _agreement(target: Target, context: list[str], headings: tuple[str, ...]) -> float:
    """How many of the context's last lines are known to stand, or have stood, in this section."""
    absent, count = target.removed_lines.in_hunk(context), 0
    for index, line in reversed(list(enumerate(context))):
        if line in headings[-1:]:
            return math.inf
        places = (target.headings_at(number) for number in target.text.numbers.get(line, ()))
        was_here = index in absent and absent[index].may_be_under(headings)
        if line.strip() and not was_here and headings not in places:
            return -1 if _HEADING.match(line) else count
        count += 1
    return count


def _at(path: str, line: int, lead: list[str], added: list[str], tail: int = 0) -> Placed:
    new = [*(Line("", text) for text in lead), *(Line("+", text) for text in added)]
    return Placed(path, line, line, new + [Line("", "")] * tail)


def _at_the_end(target: Target, added: list[str]) -> Placed:
    note = f"{target.name} no longer ends as the diff shows, so the text went to its end"
    return place_text(target, "\n".join(added) + "\n")._replace(note=note)


def _needs_gap(target: Target, line: int, added: list[str]) -> bool:
    """Whether these lines would run into the block above them."""
    above = target.text.lines[line - 1] if line else ""
    if not above.strip() or not added[0].strip() or _CONTINUES.match(added[0]):
        return False
    return not (
        OPENS_AN_ITEM.match(added[0]) and _outermost(target.document, line - 1).kind == "list"
    )


def _outermost(document: Document, line: int) -> Block:
    """The top-level block that holds this line, counted from 0, or else the one before it."""
    above = [block for block in document.body.children if document.line_of(block.start) <= line + 1]
    return above[-1] if above else document.body


def _after_present(target: Target, context: list[str], added: list[str]) -> list[_Option]:
    """After the context, and after whatever other patches have since hung on it."""
    document, lines = target.document, target.text.lines
    ends = target.text.ends_of(context)
    if not ends or (context[-1].strip() in ("```", "---") and not target.text.find(context)):
        return []
    line, first = ends[-1], next((text for text in added if text.strip()), "")
    if heading := _HEADING.match(first):
        line = _end_of_text(target, line, len(heading[1]))
    elif not _CONTINUES.match(first):
        block = _outermost(document, line - 1)
        line = max(line, document.line_of(document.line_span(block.start, block.end)[1] - 1))
    is_followed = line < len(lines) and bool(lines[line].strip()) and not _CONTINUES.match(first)
    lead = [""] if line != ends[-1] and _needs_gap(target, line, added) else []
    placed = _at(target.path, line, lead, added, is_followed)
    return [_Option(placed, target.headings_at(ends[-1] - 1), ends[-1])]


def _end_of_text(target: Target, line: int, level: int) -> int:
    """Just below the last text before the next heading, from this line on, of at most `level`."""
    document, lines = target.document, target.text.lines
    later = (document.line_of(each.start) - 1 for each in document.headings if each.level <= level)
    end = next((number for number in later if number >= line), len(lines))
    while end > line and not lines[end - 1].strip():
        end -= 1
    return end


def _after_removed(target: Target, context: list[str], added: list[str]) -> list[_Option]:
    removed = target.removed_lines.in_hunk(context).get(len(context) - 1)
    removals = removed.removals if removed and removed.end == len(context) else ()
    return [
        _Option(_after_removal(target, each, added), place.headings, last)
        for each in removals
        for place, last in [(each.place, each.place.line + each.text.count("\n"))]
    ]


def _after_removal(target: Target, removal: Removal, added: list[str]) -> Placed:
    """The new text may speak of the removed text, which so comes back with its headings."""
    document, lines = target.document, target.text.lines
    heading, missing = find_section(document, removal.place)
    if missing and not heading:  # the title has changed
        return _at_the_end(target, added)
    start = document.line_of(heading.start) if heading else 0
    line = _end_of_text(target, start, heading.level if heading and missing else 6)
    lead = [text for title in missing for text in (title, "")]
    lead += [] if removal.stand_in else removal.text.split("\n")
    lead = [""] * _needs_gap(target, line, lead or added) + lead
    return _at(target.path, line, lead, added, line < len(lines) and bool(lines[line].strip()))


def _in_moved_section(target: Target, context: list[str], added: list[str]) -> Placed | None:
    """The file's last section has moved. Text that would mean the same there follows it."""
    text = "\n".join(added)
    edges = target.bundle.derive(Graph).edges(target.path)
    if not edges or not context or any(map(_HEADING.match, added)):
        return None
    path, document = edges[-1].resolution.path, target.document
    moved_file: Text | None = target.removed_lines.linked.get(path)
    is_last = document.heading_above(edges[-1].reference.used_at) in document.headings[-1:]
    if (
        not moved_file
        or not is_last
        or not moved_file.find(context[-1:])
        or path_words(text.encode())
        or _TIED_TO_ITS_FILE.search(text)
    ):
        return None
    moved = Target(target.bundle, path, moved_file, is_base=False)
    options = _after_present(moved, context, added)
    note = f"the end of {target.name} has moved to {moved.name}, so the text went there"
    return options[0].placed._replace(note=note) if options else None
