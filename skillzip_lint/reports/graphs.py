"""A bundle's resource graph as a tree, a diagram or data."""

import json
from collections.abc import Iterator
from typing import Any

from skillzip_lint import paths
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.contracts import Contracts
from skillzip_lint.bundles.graph import Edge, Graph
from skillzip_lint.documents.context import guard_at
from skillzip_lint.documents.document import Document
from skillzip_lint.reports.style import counted, printable
from skillzip_lint.rules.evidence import is_meant_link, is_meant_path

Data = dict[str, Any]
GUARD_CHARACTERS = 48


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
                is_pattern = edge.resolution.how == "pattern"
                is_folder = edge.resolution.path in bundle.folders
                kind = "pattern" if is_pattern else "folder" if is_folder else edge.reference.form
                edges.append(
                    _edge(
                        local(edge.source),
                        local(target),
                        kind,
                        document.line_of(at),
                        guard_at(document, at),
                    )
                )
    for path in sorted(p for p in reached if not paths.is_markdown(p)):
        targets = {t for group in graph.successors(path) for t in group if t in reached} - {path}
        edges += (
            _edge(local(path), local(target), "script", None, "") for target in sorted(targets)
        )
    return {"nodes": [{"path": local(p), "role": r} for p, r in roles.items()], "edges": edges}


def _edge(source: str, target: str, kind: str, line: int | None, guard: str) -> Data:
    return {"source": source, "target": target, "kind": kind, "line": line, "guard": guard}


def _ends(bundle: Bundle, document: Document, edge: Edge) -> list[tuple[str, str]]:
    if edge.resolution.how not in ("missing", "escapes"):
        return [(target, "outside") for target in edge.targets]
    is_meant = (is_meant_link if edge.is_link else is_meant_path)(bundle, document, edge)
    return [(edge.resolution.path, "missing")] if is_meant else []


def first_edges(data: Data) -> list[Data]:
    """One edge for each pair of files."""
    return list({(e["source"], e["target"]): e for e in reversed(data["edges"])}.values())[::-1]


def _short(guard: str) -> str:
    return guard if len(guard) <= GUARD_CHARACTERS else guard[: GUARD_CHARACTERS - 1] + "…"


def as_tree(data: Data) -> Iterator[str]:
    """Each file once, under the file that is the first to lead to it."""
    roles = {node["path"]: node["role"] for node in data["nodes"]}
    leaving: dict[str, list[Data]] = {}
    for edge in first_edges(data):
        leaving.setdefault(edge["source"], []).append(edge)
    entries = [path for path, role in roles.items() if role in ("public", "conditional")]
    children: dict[str, list[Data]] = {}
    tops, seen = [], set()
    for top in [
        paths.SKILL_FILE,
        *entries,
        *(p for p in roles if roles[p] in ("private", "unreachable")),
    ]:
        if top not in seen:
            tops.append(top)
            seen.add(top)
            queue = [top]
            for path in queue:
                children[path] = [e for e in leaving.get(path, ()) if e["target"] not in seen]
                seen.update(edge["target"] for edge in children[path])
                queue += (edge["target"] for edge in children[path])
    stack = [("", "", top, "") for top in reversed(tops)]
    while stack:
        branch, indent, path, guard = stack.pop()
        mark = "" if roles[path] == "private" else f" [{roles[path]}]"
        yield printable(f"{branch}{path}{mark}" + (f"  ({_short(guard)})" if guard else ""))
        for number, edge in enumerate(reversed(children[path])):
            fork, rail = ("├── ", "│   ") if number else ("└── ", "    ")
            stack.append((indent + fork, indent + rail, edge["target"], edge["guard"]))
    idle = sum(role == "housekeeping" for role in roles.values())
    files = sum(role not in ("missing", "outside") for role in roles.values())
    routes = counted(len(first_edges(data)), "route")
    yield f"\n{counted(files, 'file')} ({idle} housekeeping), {routes}."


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
            guard = f"|{label(_short(edge['guard']))}|" if edge["guard"] else ""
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
            yield f"    {ends} [label={label(_short(edge['guard']))}];"
    yield "}"
