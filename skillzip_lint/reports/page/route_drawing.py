"""The route graph as a drawing. A large one keeps its heaviest branches, and folds the rest."""

import heapq
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count

from skillzip_lint.basics import paths
from skillzip_lint.basics.terminal import counted
from skillzip_lint.reports.graphs import Data, caption, first_edges, route_tree
from skillzip_lint.reports.page.html import Html, tag

MAX_NODES, MAX_COLUMNS = 32, 6
MAX_EDGES_AT_REST = 12
"""With more edges beside the tree than this, each shows only under the pointer."""
WIDTH, HEIGHT, COLUMN, ROW, MARGIN = 270, 38, 336, 45, 2
PATH_CHARACTERS = 29
_REMARKS = {
    "unreachable": "no entry leads here",
    "missing": "does not exist",
    "outside": "outside the bundle",
}


@dataclass(eq=False)
class _Node:
    path: str
    kind: str
    tokens: int = 0
    note: str = ""
    column: int = -1
    children: list["_Node"] = field(default_factory=list)
    files: int = 1
    weight: int = 0
    """With `files`, of all that lies below it too."""
    has_fault: bool = False
    y: float = 0

    @property
    def x(self) -> int:
        return MARGIN + self.column * COLUMN


def route_drawing(graph: Data, kinds: Mapping[str, str], tokens: Mapping[str, int]) -> Html:
    source = _tree(graph, kinds, tokens)
    _fold(source, _chosen(source))
    rows = count()
    nodes = [node for top in source.children for node in _placed(top, rows)]
    drawn = {node.path: node for node in nodes if node.kind != "folded"}
    others: dict[_Node, list[_Node]] = {}
    for edge in first_edges(graph):
        start, end = drawn.get(edge["source"]), drawn.get(edge["target"])
        if start and end and end not in start.children:
            others.setdefault(start, []).append(end)
    is_busy = sum(map(len, others.values())) > MAX_EDGES_AT_REST
    width, height = max((node.x for node in nodes), default=0) + COLUMN, next(rows) * ROW
    return tag(
        "svg.routes.busy" if is_busy else "svg.routes",
        (_curve(node, child) for node in nodes for child in node.children),
        (
            tag("g", (_detour(node, end) for end in others.get(node, ())), _box(node))
            for node in nodes
        ),
        viewBox=f"0 0 {width} {height}",
        style=f"max-width:{width}px;min-width:{round(width * 0.75)}px",
    )


def _tree(graph: Data, kinds: Mapping[str, str], tokens: Mapping[str, int]) -> _Node:
    def node(path: str, note: str, column: int) -> _Node:
        kind, size = kinds[path], tokens.get(path, 0)
        has_fault = kind in ("missing", "unreachable")
        note = _REMARKS.get(kind, note)
        return _Node(path, kind, size, note, column, weight=size, has_fault=has_fault)

    tops, edges = route_tree(graph)
    source = _Node("", "", children=[node(top, "", 0) for top in tops])
    nodes = list(source.children)
    for parent in nodes:
        below = parent.column + 1
        parent.children = [node(e["target"], caption(e), below) for e in edges[parent.path]]
        nodes += parent.children
    for parent in reversed(nodes):
        parent.files += sum(child.files for child in parent.children)
        parent.weight += sum(child.weight for child in parent.children)
    return source


def _chosen(source: _Node) -> set[_Node]:
    """Entries first, then the heaviest branches."""
    chosen, order = set[_Node](), count()
    queue = [(False, 0, -1, source)]
    while queue and len(chosen) <= MAX_NODES:
        node = heapq.heappop(queue)[-1]
        chosen.add(node)
        for child in node.children if node.column < MAX_COLUMNS - 2 else ():
            heapq.heappush(queue, (child.kind != "entry", -child.weight, next(order), child))
    return chosen


def _fold(node: _Node, chosen: set[_Node]) -> None:
    rest = [child for child in node.children if child not in chosen]
    if len(rest) == 1 and not rest[0].children:
        rest = []
    node.children = [child for child in node.children if child in chosen or not rest]
    for child in node.children:
        _fold(child, chosen)
    if rest:
        label = counted(sum(child.files for child in rest), "more file")
        faults = sum(child.has_fault for child in rest)
        note = f"{faults:,} missing or unreachable" if faults else ""
        weight = sum(child.weight for child in rest)
        node.children.append(_Node(label, "folded", weight, note, node.column + 1))


def _placed(node: _Node, rows: Iterator[int]) -> list[_Node]:
    """Each leaf has a row. A parent stands near its first children, to be seen with them."""
    below = [each for child in node.children for each in _placed(child, rows)]
    if node.children:
        first, last = node.children[0].y, node.children[-1].y
        node.y = min((first + last) / 2, first + 3 * ROW)
    else:
        node.y = MARGIN + next(rows) * ROW
    return [node, *below]


def _curve(start: _Node, end: _Node, kind: str = "") -> Html:
    left, middle = start.x + WIDTH, end.x - (COLUMN - WIDTH) / 2
    high, low = start.y + HEIGHT / 2, end.y + HEIGHT / 2
    return tag(f"path.{kind}", d=f"M{left} {high}C{middle} {high} {middle} {low} {end.x} {low}")


def _detour(start: _Node, end: _Node) -> Html:
    """An edge beside the tree. A dot marks the end that it leads to."""
    high, low = start.y + HEIGHT / 2 + 6, end.y + HEIGHT / 2 - 6
    bend = min(COLUMN - WIDTH, 24 + abs(high - low) / 6)
    out, into = (
        (1, -1) if end.column > start.column else (-1 if end.column < start.column else 1, 1)
    )
    left, right = start.x + WIDTH * (out > 0), end.x + WIDTH * (into > 0)
    curve = f"M{left} {high}C{left + out * bend} {high} {right + into * bend} {low} {right} {low}"
    return tag("g.detour", tag("path", d=curve), tag("circle", cx=right, cy=low, r=3))


def _box(node: _Node) -> Html:
    folder, name = paths.parent(node.path), paths.name(node.path)
    while "/" in folder and len(folder + name) > PATH_CHARACTERS:
        folder = "…" + folder.partition("/")[2]
    if len(folder + name) > PATH_CHARACTERS and name != paths.SKILL_FILE:
        folder = folder and "…"
    size = f"{node.tokens:,}" if node.tokens else ""
    label = tag("span.path", tag("span", folder + "/") if folder else "", tag("b", name))
    box = tag(
        f"div.node.{node.kind}",
        tag("div", label, tag("span.size", size)),
        tag("small", node.note) if node.note else "",
        title=node.path,
    )
    return tag("foreignObject", box, x=node.x, y=node.y, width=WIDTH, height=HEIGHT)
