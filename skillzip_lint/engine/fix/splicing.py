"""Applying edits to bytes. Nothing outside a splice changes, but for blank lines left doubled."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterable

from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.findings import Edit, Splice, spliced
from skillzip_lint.markdown.front_matter_parser import BOM

_BLANK_LINE = regex(rb"\n[ \t]*\r?\n")


def compatible(edits: Iterable[Edit]) -> list[Edit]:
    """As many edits as can be made together, the earlier ones first."""
    taken: dict[str, list[tuple[int, int]]] = {}
    whole_files: set[str] = set()
    chosen = []
    for edit in edits:
        touched = {splice.path for splice in edit.splices}
        if (
            whole_files.isdisjoint({*touched, *edit.files})
            and taken.keys().isdisjoint(edit.files)
            and not any(_overlaps(taken.get(splice.path, []), splice) for splice in edit.splices)
        ):
            chosen.append(edit)
            whole_files.update(edit.files)
            for splice in edit.splices:
                insort(taken.setdefault(splice.path, []), (splice.start, splice.end))
    return chosen


def _overlaps(spans: list[tuple[int, int]], splice: Splice) -> bool:
    index = bisect_left(spans, (splice.start, splice.start))
    return any(
        start == splice.start or (start < splice.end and splice.start < end)
        for start, end in spans[max(index - 1, 0) : index + 1]
    )


def settle(data: bytes, splices: Iterable[Splice]) -> list[Splice]:
    """The splices in order, with removed lines joined up and their blank lines accounted for."""
    joined: list[Splice] = []
    for splice in sorted(splices):
        last = joined[-1] if joined else None
        if (
            last
            and last.whole_lines
            and splice.whole_lines
            and not data[last.end : splice.start].strip()
        ):
            joined[-1] = last._replace(end=splice.end)
        else:
            joined.append(splice)
    for index, splice in enumerate(joined):
        if splice.whole_lines:
            low = joined[index - 1].end if index else 0
            high = joined[index + 1].start if index + 1 < len(joined) else len(data)
            start, end = _with_blank_lines(data, splice.start, splice.end)
            joined[index] = splice._replace(start=max(start, low), end=min(end, high))
    return joined


def _with_blank_lines(data: bytes, start: int, end: int) -> tuple[int, int]:
    top = len(BOM) if data.startswith(BOM) else 0
    above, below = start, end
    while (
        above > top
        and not data[(line := max(data.rfind(b"\n", 0, above - 1) + 1, top)) : above].strip()
    ):
        above = line
    while (
        below < len(data)
        and not data[below : (line := data.find(b"\n", below) + 1 or len(data))].strip()
    ):
        below = line
    if below == len(data):
        if end == len(data) and not data.endswith(b"\n"):
            above -= data.endswith(b"\n", top, above) + data.endswith(b"\r\n", top, above)
        return above, end
    if below > end and (above < start or start == top):
        return start, below
    # Blank lines inside the removed stretch may be all that parted its neighbours.
    if above == start and below == end and start > top and _BLANK_LINE.search(data, start, end):
        return start, end - 1 - data.endswith(b"\r\n", start, end)
    return start, end


def apply(data: bytes, settled: list[Splice]) -> bytes:
    return spliced(data, 0, len(data), settled)


class Shift:
    """Where the offsets of a file go when splices are applied, and where they came from."""

    def __init__(self, settled: list[Splice]) -> None:
        self._old: list[tuple[int, int]] = [(0, 0)]
        self._new: list[tuple[int, int]] = [(0, 0)]
        for splice in settled:
            start = splice.start + self._new[-1][1] - self._old[-1][1]
            self._old.append((splice.start, splice.end))
            self._new.append((start, start + len(splice.text)))

    def forward(self, offset: int) -> int:
        return _carry(offset, self._old, self._new)

    def backward(self, offset: int) -> int:
        return _carry(offset, self._new, self._old)


def _carry(offset: int, source: list[tuple[int, int]], target: list[tuple[int, int]]) -> int:
    index = bisect_right(source, offset, key=lambda span: span[0]) - 1
    end = source[index][1]
    return target[index][0] if offset < end else target[index][1] + offset - end
