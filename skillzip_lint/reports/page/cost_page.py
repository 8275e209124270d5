"""The page: a part for each bundle, and an index if there are several."""

from collections.abc import Iterator
from importlib.resources import files
from typing import NamedTuple

from skillzip_lint import __version__
from skillzip_lint.basics import paths
from skillzip_lint.basics.terminal import counted
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.costs.section_sizes import main_sections
from skillzip_lint.reports.cost_tables import (
    Data,
    file_cells,
    heaviest_first,
    local_path,
    title,
    total,
)
from skillzip_lint.reports.fixes import LAYERS
from skillzip_lint.reports.graphs import graph_data
from skillzip_lint.reports.page.html import Content, Html, table, tag
from skillzip_lint.reports.page.repeat_table import Repeats
from skillzip_lint.reports.page.route_drawing import route_drawing
from skillzip_lint.reports.page.token_map import Box, token_map

MAX_LISTED_FILES = 2000
_KINDS = {
    "entry": "entry",
    "document": "read on demand",
    "other": "script or data",
    "unreachable": "unreachable",
    "housekeeping": "for people or tools",
}
_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">"""


class Part(NamedTuple):
    content: list[Html]
    removable: int


def bundle_part(bundle: Bundle, costs: Data) -> Part:
    """`costs` is the bundle's entry in the JSON report."""
    graph, repeats = graph_data(bundle), Repeats(bundle)
    kinds = {node["path"]: _kind(node) for node in graph["nodes"]}
    tokens = {local_path(costs, file): file["tokens"] for file in costs["files"]}
    boxes = [
        _box(
            bundle, repeats, Box(local_path(costs, file), file["tokens"]), kinds, "sections" in file
        )
        for file in costs["files"]
    ]
    legend = {kind: name for kind, name in _KINDS.items() if kind in kinds.values()}
    legend |= {"removable": "removable repeat"} if repeats.tokens else {}
    content = [
        tag(
            "h1",
            costs["name"],
            " ",
            tag("small", title(costs) if title(costs) != costs["name"] else ""),
        ),
        *(tag("p.notice", notice) for notice in costs["notices"]),
        tag("div.tiles", _tiles(costs, repeats.tokens)),
        _heading(
            "Routes", "each file after the first one that leads to it; dashes are other routes"
        ),
        tag("div.scroll", route_drawing(graph, kinds, tokens)),
        _heading("Tokens", "by file and section"),
        token_map(boxes),
        tag("p.legend", (tag("span", tag(f"i.{kind}"), name) for kind, name in legend.items())),
        _heading("Repeats", ""),
        *repeats.listing(),
        _files(costs, kinds),
    ]
    return Part(content, repeats.tokens)


def _kind(node: Data) -> str:
    if node["role"] == "private":
        return "document" if paths.is_markdown(node["path"]) else "other"
    return "entry" if node["role"] in ("public", "conditional") else str(node["role"])


def _box(bundle: Bundle, repeats: Repeats, box: Box, kinds: Data, has_sections: bool) -> Box:
    path = paths.child(bundle.root, box.label)
    box.kind = kinds[box.label]
    if document := has_sections and bundle.document(path):
        box.removable = repeats.share(path, 0, len(document.data))
        box.parts = [
            Box(each.title, each.tokens, removable=repeats.share(path, each.start, each.end))
            for each in main_sections(document, bundle.settings.tokenizer)
        ]
        if document.front_matter:
            box.parts.append(Box("(front matter)", max(box.tokens - _tokens(box.parts), 0)))
    return box


def _tokens(boxes: list[Box]) -> int:
    return sum(box.tokens for box in boxes)


def _heading(text: str, note: str) -> Html:
    return tag("h2", text, " ", tag("small", note))


def _tiles(costs: Data, removable: int) -> Iterator[Html]:
    cost = costs["cost"]
    shipped = f"in {counted(len(costs['files']), 'file')}"
    if cost["binary_bytes"]:
        shipped += f", and {cost['binary_bytes']:,} binary bytes"
    for name, tokens, note in (
        ("catalog", cost["catalog"], "in every conversation"),
        ("activation", cost["activation"], "each time it is used"),
        ("mean path", round(cost["path_mean"]), f"to a document; worst {cost['path_max']:,}"),
        ("deployment", cost["deployment"], shipped),
        ("removable", removable, "with --fix"),
    ):
        yield tag("div", tag("small", name), tag("b", f"{tokens:,}"), tag("small", note))


def _files(costs: Data, kinds: Data) -> Html:
    listed = heaviest_first(costs)[:MAX_LISTED_FILES]
    cells = (file_cells(costs, file) for file in listed)
    rows = ([path, _KINDS[kinds[path]], *figures] for path, *figures in cells)
    summary = (
        "All files" if len(listed) == len(costs["files"]) else f"The {len(listed):,} heaviest files"
    )
    listing = table(("File", "Role", "Tokens", "Path cost"), rows, "files")
    return tag("details.all", tag("summary", summary), listing)


def as_page(bundles: list[Data], parts: list[Part], tokenizer: str) -> Iterator[str]:
    name = bundles[0]["name"] if len(bundles) == 1 else counted(len(bundles), "bundle")
    yield _HEAD
    yield tag("title", f"Token costs of {name}")
    yield f"<style>\n{(files(__package__) / 'style.css').read_text(encoding='utf-8')}</style>"
    if len(bundles) == 1:
        yield tag("main", parts[0].content)
    else:
        yield tag("nav", tag("h1", name), _index(bundles, parts))
        back = tag("a.back", "All bundles", href="#")
        yield from (tag("section", back, p.content, id=f"b{n}") for n, p in enumerate(parts))
    yield tag("footer", f"All figures are {tokenizer} tokens. Made by skillzip-lint {__version__}.")


def _index(bundles: list[Data], parts: list[Part]) -> Iterator[Html]:
    most = {key: max(bundle["cost"][key] for bundle in bundles) or 1 for key in LAYERS}

    def cell(bundle: Data, key: str) -> Html:
        tokens = bundle["cost"][key]
        return tag("div.bar", f"{round(tokens):,}", style=f"--share:{tokens / most[key]:.0%}")

    def row(number: int, bundle: Data) -> list[Content]:
        link, removable = tag("a", title(bundle), href=f"#b{number}"), parts[number].removable
        return [link, *(cell(bundle, key) for key in LAYERS), f"{removable:,}" if removable else ""]

    yield tag(
        "p.quiet",
        f"Together they put {total(bundles, 'catalog'):,} tokens into every conversation and ship "
        f"{total(bundles, 'deployment'):,}. The dearest to activate come first.",
    )
    ordered = sorted(enumerate(bundles), key=lambda each: -each[1]["cost"]["activation"])
    header = ("bundle", *LAYERS.values(), "removable")
    yield table(map(str.capitalize, header), (row(*each) for each in ordered), "index")
