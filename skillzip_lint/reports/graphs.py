"""A bundle's resource graph as a tree, a diagram or data."""

import json
from collections.abc import Iterator
from typing import Any

from skillzip_lint.basics import paths
from skillzip_lint.basics.grouping import grouped
from skillzip_lint.basics.terminal import counted, printable, shortened
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.entries import Contracts
from skillzip_lint.bundle.graph import Edge, Graph
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.surrounding_text import guard_at
from skillzip_lint.rules.routing.broken_path import is_meant_path
from skillzip_lint.rules.routing.sample_links import is_meant_link

Data = dict[str, Any]
GUARD_CHARACTERS = 48

_DEAD = ("missing", "escapes")
_TREE_STARTS = ("public", "conditional", "private", "unreachable")


def graph_data(bundle: Bundle) -> Data:
    """Nodes and edges, by path within the bundle."""
    graph, entries = bundle.derive(Graph), bundle.derive(Contracts).entries
    reached, for_agent = graph.reach(graph.reachable), set(bundle.for_agent)

    def local(path: str) -> str:
        return paths.relative(path, bundle.root)

    def role(path: str) -> str:
        if path in entries:
            return entries[path].contract
        if path in reached:
            return "private"
        return "unreachable" if path in for_agent else "housekeeping"

    roles = {path: role(path) for path in bundle.files}
    edges = []
    for document, edge in graph.all_edges():
        for target, state in _ends(bundle, document, edge):
            roles.setdefault(target, state)
            if target != edge.source and roles[target] != "housekeeping":
                at = edge.reference.used_at
                line, guard = document.line_of(at), guard_at(document, at)
                ends = local(edge.source), local(target)
                edges.append(_edge(*ends, _kind(bundle, edge), line, guard))
    for path in sorted(p for p in reached if not paths.is_markdown(p)):
        targets = {t for group in graph.successors(path) for t in group if t in reached} - {path}
        edges += (
            _edge(local(path), local(target), "script", None, "") for target in sorted(targets)
        )
    return {"nodes": [{"path": local(p), "role": r} for p, r in roles.items()], "edges": edges}


def _edge(source: str, target: str, kind: str, line: int | None, guard: str) -> Data:
    return {"source": source, "target": target, "kind": kind, "line": line, "guard": guard}


def _kind(bundle: Bundle, edge: Edge) -> str:
    if edge.targets and edge.resolution.how in _DEAD:
        return "broken"
    if edge.resolution.how == "pattern":
        return "pattern"
    return "folder" if edge.resolution.path in bundle.folders else edge.reference.form


def _ends(bundle: Bundle, document: Document, edge: Edge) -> list[tuple[str, str]]:
    """A broken link that only one file fits leads to that file."""
    if edge.targets or edge.resolution.how not in _DEAD:
        return [(target, "outside") for target in edge.targets]
    is_meant = (is_meant_link if edge.is_link else is_meant_path)(bundle, document, edge)
    return [(edge.resolution.path, "missing")] if is_meant else []


def first_edges(data: Data) -> list[Data]:
    """One edge for each pair of files: the first that has a guard, else the first."""
    found: dict[tuple[str, str], Data] = {}
    for edge in data["edges"]:
        ends = edge["source"], edge["target"]
        if ends not in found or (edge["guard"] and not found[ends]["guard"]):
            found[ends] = edge
    return list(found.values())


def caption(edge: Data) -> str:
    """What a drawing says beside an edge."""
    is_broken = edge["kind"] == "broken"
    return "by a broken link" if is_broken else shortened(edge["guard"], GUARD_CHARACTERS)


def route_tree(data: Data) -> tuple[list[str], dict[str, list[Data]]]:
    """The files that start a tree, and below each file the edges to those it first leads to."""
    roles = {node["path"]: node["role"] for node in data["nodes"]}
    leaving = grouped(first_edges(data), lambda edge: edge["source"])
    targets = {edge["target"] for edge in data["edges"]}
    starts = [path for path, role in roles.items() if role in _TREE_STARTS]
    starts.sort(key=lambda p: (p != paths.SKILL_FILE, _TREE_STARTS.index(roles[p]), p in targets))
    children: dict[str, list[Data]] = {}
    tops, seen = [], set()
    for top in starts:
        if top not in seen:
            tops.append(top)
            seen.add(top)
            queue = [top]
            for path in queue:
                children[path] = [e for e in leaving.get(path, ()) if e["target"] not in seen]
                seen.update(edge["target"] for edge in children[path])
                queue += (edge["target"] for edge in children[path])
    return tops, children


def as_tree(data: Data) -> Iterator[str]:
    roles = {node["path"]: node["role"] for node in data["nodes"]}
    tops, children = route_tree(data)
    stack = [("", "", top, "") for top in reversed(tops)]
    while stack:
        branch, indent, path, guard = stack.pop()
        role = "" if branch else "opened from outside"
        role = role if roles[path] == "private" else roles[path]
        yield printable(
            f"{branch}{path}" + (f" [{role}]" if role else "") + (f"  ({guard})" if guard else "")
        )
        for number, edge in enumerate(reversed(children[path])):
            fork, rail = ("├── ", "│   ") if number else ("└── ", "    ")
            stack.append((indent + fork, indent + rail, edge["target"], caption(edge)))
    idle = sum(role == "housekeeping" for role in roles.values())
    files = counted(sum(role not in ("missing", "outside") for role in roles.values()), "file")
    hidden = f" ({idle:,} for people or tools, not shown)" if idle else ""
    yield f"\n{files}{hidden}, {counted(len(first_edges(data)), 'route')}."


def _drawn(data: Data) -> dict[str, tuple[str, str]]:
    nodes = (node for node in data["nodes"] if node["role"] != "housekeeping")
    return {node["path"]: (f"n{number}", node["role"]) for number, node in enumerate(nodes)}


def as_mermaid(data: Data) -> Iterator[str]:
    def label(text: str) -> str:
        return (
            '"' + "".join(c if c.isalnum() or c in " ./_-," else f"#{ord(c)};" for c in text) + '"'
        )

    nodes = _drawn(data)
    yield "flowchart LR"
    for path, (name, role) in nodes.items():
        yield f"    {name}[{label(path)}]" + ("" if role == "private" else f":::{role}")
    for edge in first_edges(data):
        if edge["source"] in nodes:
            guard = f"|{label(caption(edge))}|" if caption(edge) else ""
            yield f"    {nodes[edge['source']][0]} -->{guard} {nodes[edge['target']][0]}"
    yield "    classDef public,conditional stroke-width:3px"
    yield "    classDef unreachable,outside stroke-dasharray:4"
    yield "    classDef missing stroke:#d00,color:#d00"


_DOT_STYLES = {
    "public": ", penwidth=3",
    "conditional": ", penwidth=2",
    "unreachable": ", style=dashed",
    "outside": ", style=dotted",
    "missing": ", color=red, fontcolor=red",
}


def as_dot(data: Data) -> Iterator[str]:
    def label(text: str) -> str:
        return json.dumps(printable(text), ensure_ascii=False)

    nodes = _drawn(data)
    yield "digraph bundle {\n    rankdir=LR;\n    node [shape=box];"
    for path, (name, role) in nodes.items():
        yield f"    {name} [label={label(path)}{_DOT_STYLES.get(role, '')}];"
    for edge in first_edges(data):
        if edge["source"] in nodes:
            ends = f"{nodes[edge['source']][0]} -> {nodes[edge['target']][0]}"
            yield f"    {ends} [label={label(caption(edge))}];"
    yield "}"
