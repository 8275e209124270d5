"""Telling that a patch is already in a file: as it was written, or as a fix has since left it.

Each function gives the lines, counted from 0, that the patch put there, or None if it is not in.
"""

from collections.abc import Iterator
from functools import cached_property

from skillzip_lint.basics import paths
from skillzip_lint.basics.grouping import grouped
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.modes.update.diffs import Hunk
from skillzip_lint.modes.update.patched_file import Target

Matches = dict[int, int]
"""For each of the patch's lines that stands in the file, its line there."""

_HEADING = regex(r"(#{1,6})[ \t]")
_MARKER = regex(r"\s*<!--\s*skillzip:(?!\s*ignore).*-->\s*")
_FIXABLE = regex(r"\A#+(?=\s)|(?<=\]\()[^)\s]*/|(?<=\|)\s+|\s+(?=\||\Z)|(?<=---)-+")
"""What a fix may change in a line: a heading's level, a link's folders and a table's padding."""


def lines_of_hunk(hunk: Hunk, start: int) -> set[int]:
    """The added ones, if its new side begins at `start`."""
    signs = (line.sign for line in hunk.lines if line.sign != "-")
    return {number for number, sign in enumerate(signs, start) if sign == "+"}


def applied_text(target: Target, text: str) -> set[int] | None:
    """Appended text is in if it ends the file. Further up, later text may have overruled it."""
    added = text.replace("\r\n", "\n").split("\n")
    return _appended(target, added, len(target.text.lines), only_at_the_end=True)


def applied_hunk(target: Target, hunk: Hunk) -> set[int] | None:
    """For a hunk that adds text. It may well fit a second time, so this is asked first."""
    old, new, find = hunk.old, hunk.new, target.text.find
    if old == new or not any(map(str.strip, hunk.added)):
        return None
    news, olds = find(new), find(old) if old else []
    if not any(map(str.strip, old)):  # with no context, only the line number tells
        news = [at for at in news if at == hunk.new_start]
    # One side may be a part of the other, and is then no sign of its own.
    offsets = [n for n in range(len(new) - len(old) + 1) if new[n : n + len(old)] == old]
    olds = sorted(set(olds) - {at + offset for at in news for offset in offsets})
    if news and (not olds or (hunk.new_start in news and hunk.start not in olds)):
        return lines_of_hunk(hunk, min(news, key=lambda at: abs(at - hunk.new_start)))
    if hunk.is_append:
        return _appended_after(target, hunk)
    if not paths.is_markdown(target.path) or (olds and len(old) + len(hunk.added) > len(new)):
        return None
    found = (_added(hunk, matches) for matches in _compressed(target, hunk))
    return next(filter(None, found), None)


def applied_unfitting_hunk(target: Target, hunk: Hunk) -> set[int] | None:
    """For a hunk that has no place. It may only delete, or all that it adds may be compressed."""
    if not hunk.new or not hunk.old or target.text.find(hunk.old):
        return None
    is_markdown = paths.is_markdown(target.path)
    absent = target.removed_lines.in_hunk(hunk.old) if is_markdown and target.text.lines else {}
    signs = [line.sign for line in hunk.lines if line.sign != "+"]
    if any(signs[index] == "-" and each.removals for index, each in absent.items()):
        return None
    filled = [n for n, line in enumerate(target.text.lines) if line.strip()]
    exact = (
        {n: at + n for n, line in enumerate(hunk.new) if line.strip()}
        for at in target.text.find(hunk.new)
    )
    shown = [line.sign for line in hunk.lines if line.text.strip()]
    for matches in (*exact, *(_compressed(target, hunk) if is_markdown else ())):
        # Without context on one side, the deleted line may still stand there in other words.
        if (
            matches
            and (shown[0] == " " or min(matches.values()) == filled[0])
            and (shown[-1] == " " or max(matches.values()) == filled[-1])
        ):
            return _added(hunk, matches)
    return None


def _added(hunk: Hunk, matches: Matches) -> set[int]:
    return {matches[index] for index in lines_of_hunk(hunk, 0) & matches.keys()}


def _compressed(target: Target, hunk: Hunk) -> Iterator[Matches]:
    """The places where its new side stands, but for what a fix has taken out."""
    if not target.text.lines:
        return
    deleted = (line for line in set(hunk.old) - set(hunk.new) if line.strip())
    if not any(
        each in target.text.numbers or target.removed_lines.holder_of([each]) for each in deleted
    ):
        yield from _Search(target, hunk.new).places()


def _appended_after(target: Target, hunk: Hunk) -> set[int] | None:
    """Other patches may have landed between it and its context, or its section may have moved."""
    context = hunk.old
    while context and not context[-1].strip():
        context.pop()
    ends = target.text.ends_of(context)
    is_intact = bool(context and target.text.find(context))
    lines = _appended(target, hunk.added, ends[-1] if is_intact else len(target.text.lines))
    if lines and not any(end - 1 in lines for end in ends):  # else it repeats its context
        return lines
    if ends or not context or not paths.is_markdown(target.path) or not target.text.lines:
        return None
    for path, text in target.removed_lines.linked.items():
        moved = Target(target.bundle, path, text, is_base=False)
        if any(_appended(moved, hunk.added, at + 1) for at in text.numbers.get(context[-1], ())):
            return set()
    return None


def _appended(
    target: Target, added: list[str], after: int, *, only_at_the_end: bool = False
) -> set[int] | None:
    """Whether the text ends the file, or stands where it would if it were put below `after`."""
    lines = target.text.lines
    filled = [n for n, line in enumerate(added) if line.strip()]
    last = max((n for n, line in enumerate(lines) if line.strip()), default=None)
    if not filled or last is None:
        return None
    added = added[filled[0] : filled[-1] + 1]
    if not paths.is_markdown(target.path):
        starts = [at for at in target.text.find(added) if at >= after or at + len(added) > last]
        return set(range(starts[-1], starts[-1] + len(added))) if starts else None
    heading, search = _HEADING.match(added[0]), _Search(target, added)
    above = target.headings_at(after - 1)
    if heading:
        above = tuple(each for each in above if not each.startswith(heading[1]))
    for matches in search.places():
        first, end = min(matches.values()), max(matches.values())
        own = target.headings_at(first)
        is_in_place = own[:-1] == above if heading else own == above and first >= after
        if end == last or (
            is_in_place and not (only_at_the_end and _has_more_sections(target, end))
        ):
            return set(matches.values())
    return None


def _has_more_sections(target: Target, line: int) -> bool:
    return any(map(target.is_heading, range(line + 1, len(target.text.lines))))


def _key(line: str) -> str:
    return _FIXABLE.sub("", line)


class _Search:
    """For lines that stand together in a Markdown file, or did before a fix."""

    def __init__(self, target: Target, wanted: list[str]) -> None:
        self._target, self._wanted = target, wanted
        self._keys = list(map(_key, target.text.lines))
        self._numbers = grouped(range(len(self._keys)), self._keys.__getitem__)
        self._filled = [(n, _key(line)) for n, line in enumerate(wanted) if line.strip()]
        self._absent = target.removed_lines.in_hunk(wanted)

    def places(self) -> Iterator[Matches]:
        """Each holds at least one line that is still in the file."""
        for count, (index, key) in enumerate(self._filled):
            for start in self._numbers.get(key, ()):
                skipped = (n for n, _ in self._filled[:count])
                if all(self._was_removed(n, start) for n in skipped) and (
                    matches := self._match(count, start)
                ):
                    yield matches
            if index not in self._absent and not self._compressed_sections.get(key):
                return

    @cached_property
    def _compressed_sections(self) -> dict[str, set[tuple[str, ...]]]:
        """For each wanted line, the sections that hold it and from which a fix removed text."""
        target = self._target
        compressed = {each.place.headings for each in target.removed_lines.removals}
        return {
            key: compressed.intersection(map(target.headings_at, self._numbers.get(key, ())))
            for key in {key for _, key in self._filled if compressed}
        }

    def _match(self, count: int, start: int) -> Matches | None:
        keys, passed = self._keys, self._target.removed_lines.read_first_lines
        matches: Matches = {}
        last, has_pointer = start - 1, False
        for index, key in self._filled[count:]:
            at = last + 1
            while at < len(keys) and keys[at] != key:
                # What a fix leaves in place of a section's text reaches to the next heading.
                is_pointer = has_pointer and not self._target.is_heading(at)
                if keys[at] and at not in passed and not is_pointer:
                    break
                at += 1
            if keys[at : at + 1] == [key]:
                matches[index] = last = at
                has_pointer &= not self._target.is_heading(at)
            elif self._was_removed(index, last):
                removals = self._absent[index].removals if index in self._absent else ()
                has_pointer |= any(each.stand_in for each in removals)
            elif key in self._linked_from(last) or _MARKER.fullmatch(self._wanted[index]):
                has_pointer = True
            else:
                return None
        return matches

    def _was_removed(self, index: int, near: int) -> bool:
        removed = self._absent.get(index)
        if not removed or removed.moved_to:
            # The lock keeps no record of a copy whose text still stands in its section.
            sections = self._compressed_sections.get(_key(self._wanted[index]), ())
            return self._target.headings_at(near) in sections
        headings = {*self._target.headings_at(near)[-1:], *self._wanted[:index]}
        return removed.is_heading or any(
            headings.issuperset(each.place.headings[-1:]) for each in removed.removals
        )

    def _linked_from(self, line: int) -> set[str]:
        """The lines of the files that this line's section links, as it would once it has moved."""
        return self._linked.get(self._target.headings_at(line), set())

    @cached_property
    def _linked(self) -> dict[tuple[str, ...], set[str]]:
        target, found = self._target, dict[tuple[str, ...], set[str]]()
        pairs = {
            (target.headings_at(target.document.line_of(edge.reference.used_at) - 1), path)
            for edge in target.bundle.derive(Graph).edges(target.path)
            if (path := edge.resolution.path) in target.removed_lines.linked
        }
        for headings, path in pairs:
            found.setdefault(headings, set()).update(
                map(_key, target.removed_lines.linked[path].lines)
            )
        return found
