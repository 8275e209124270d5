"""The map of tokens: a box for each folder, file and section, with its area by its tokens."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.basics.grouping import grouped
from skillzip_lint.basics.terminal import counted
from skillzip_lint.reports.page.html import Html, tag

WIDTH = 1100
"""With the heights, in pixels at full size. The drawing itself is in percent."""
LOW, HIGH, CAPTION = 300, 640, 20
MAX_UNGROUPED_FILES = 40
MIN_AREA, MIN_OPEN_AREA, MIN_LABEL_WIDTH, LINE = 150, 9000, 48, 15


@dataclass
class Box:
    label: str
    tokens: int
    kind: str = ""
    removable: float = 0
    """The share of it that `--fix` would take out."""
    parts: list["Box"] = field(default_factory=list)


class _Area(NamedTuple):
    x: float
    y: float
    width: float
    height: float


def token_map(files: list[Box]) -> Html:
    """Each file is labelled with its path."""
    files = [file for file in files if file.tokens]
    height = min(HIGH, LOW + 8 * len(files))
    boxes = _by_folder(files, "") if len(files) > MAX_UNGROUPED_FILES else files
    return tag("div.map", _drawn(boxes, WIDTH, height), style=f"height:{height}px")


def _by_folder(files: list[Box], folder: str) -> list[Box]:
    groups = grouped(files, lambda file: paths.inside(file.label, folder).partition("/")[0])
    boxes = []
    for name, group in groups.items():
        if len(group) == 1:
            boxes += group
        elif len(groups) == 1:
            return _by_folder(group, paths.child(folder, name))
        else:
            inner = paths.child(folder, name)
            boxes.append(_sum(inner + "/", "folder", group, _by_folder(group, inner)))
    return boxes


def _sum(label: str, kind: str, boxes: list[Box], parts: list[Box]) -> Box:
    tokens = sum(box.tokens for box in boxes)
    removable = sum(box.removable * box.tokens for box in boxes) / tokens
    return Box(label, tokens, kind, removable, parts)


def _drawn(boxes: list[Box], width: float, height: float, within: str = "") -> Iterator[Html]:
    boxes = sorted((box for box in boxes if box.tokens), key=lambda box: -box.tokens)
    least = MIN_AREA * sum(box.tokens for box in boxes) / (width * height)
    small = [box for box in boxes if box.tokens < least]
    if len(small) > 1:
        rest = _sum(f"{len(small):,} more", "folded", small, [])
        boxes = [*boxes[: -len(small)], rest]
    for box, area in _tiled(boxes, _Area(0, 0, width, height)):
        shares = (area.x / width, area.y / height, area.width / width, area.height / height)
        style = "left:{:.2%};top:{:.2%};width:{:.2%};height:{:.2%}".format(*shares)
        removable = f", {box.removable:.0%} removable" if box.removable else ""
        title = f"{box.label}: {counted(box.tokens, 'token')}{removable}"
        yield tag(f"div.{box.kind}", _inside(box, area, within), style=style, title=title)


def _inside(box: Box, area: _Area, within: str) -> Iterator[Html]:
    has_room = area.width >= MIN_LABEL_WIDTH and area.height >= CAPTION
    is_large = area.height >= 3 * CAPTION and area.width * area.height >= MIN_OPEN_AREA
    is_open = has_room and is_large and len(box.parts) > 1
    if box.removable and not is_open:
        yield tag("i", style=f"height:{box.removable:.1%}")
    if has_room:
        label = box.label.removeprefix(within) if box.kind else box.label
        if len(label) * 7 > area.width - 40 and box.kind:
            label = paths.name(label.rstrip("/")) + ("/" if label.endswith("/") else "")
        lines = 1 if is_open else min(int(area.height - 5) // LINE, 4)
        text = tag("b", label), " ", tag("span", f"{box.tokens:,}")
        yield tag("p", text, style=f"--lines:{lines}") if lines > 1 else tag("p.short", text)
    if is_open:
        parts = _drawn(box.parts, area.width, area.height - CAPTION, box.label)
        yield tag("div.parts", parts)


def _tiled(boxes: list[Box], area: _Area) -> Iterator[tuple[Box, _Area]]:
    """Halves the tokens, cuts the longer side to match, and does the same in each half."""
    if len(boxes) < 2:
        yield from ((box, area) for box in boxes)
        return
    sums = list(accumulate(box.tokens for box in boxes))
    cut = min(max(bisect_left(sums, sums[-1] / 2), 1), len(boxes) - 1)
    share, (x, y, width, height) = sums[cut - 1] / sums[-1], area
    if width > 1.5 * height:  # labels run across, so a box had better be wide than tall
        first = area._replace(width=width * share)
        second = _Area(x + first.width, y, width - first.width, height)
    else:
        first = area._replace(height=height * share)
        second = _Area(x, y + first.height, width, height - first.height)
    yield from _tiled(boxes[:cut], first)
    yield from _tiled(boxes[cut:], second)
