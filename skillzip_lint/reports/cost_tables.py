"""The four costs by bundle, file and section."""

from collections.abc import Iterator
from typing import Any

from skillzip_lint.basics import paths
from skillzip_lint.basics.terminal import Style, counted, shortened, table
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.costs.meter import Meter
from skillzip_lint.bundle.costs.section_sizes import main_sections
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.reports.fixes import LAYERS
from skillzip_lint.reports.json_report import cost_data

Data = dict[str, Any]
LISTED_FILES, FILES_WITH_SECTIONS, LISTED_SECTIONS = 20, 3, 5
SUMMED = ("catalog", "deployment", "binary_bytes")
"""Only what is paid for all skills at once adds up."""


def bundle_costs(bundle: Bundle, shown: str) -> Data:
    meter, graph = bundle.derive(Meter), bundle.derive(Graph)
    documents = {document.path: document for document in graph.documents}
    files = []
    for path, (tokens, size) in meter.shipped.items():
        file: Data = {"path": paths.join(shown, bundle.local(path)), "tokens": tokens}
        if size:
            file["bytes"] = size
        if path in meter.routes:
            file["path_cost"] = round(meter.routes[path][0])
        if path in documents:
            sections = main_sections(documents[path], bundle.settings.tokenizer)
            file["sections"] = [
                {"title": s.title, "line": s.line, "tokens": s.tokens} for s in sections
            ]
        files.append(file)
    unreadable = [
        f"{paths.join(shown, bundle.local(path))} can't be read: {cause}"
        for path, cause in sorted(bundle.unreadable.items())
    ]
    return {
        "path": shown,
        "name": bundle.name,
        "cost": cost_data(meter.costs),
        "files": files,
        "notices": unreadable,
    }


def costs_text(bundles: list[Data], tokenizer: str, style: Style, *, detail: bool) -> Iterator[str]:
    has_binaries = any(bundle["cost"]["binary_bytes"] for bundle in bundles)
    columns = LAYERS | ({"binary_bytes": "binary bytes"} if has_binaries else {})
    rows = [["bundle", *columns.values()]]
    rows += ([title(b), *(f"{round(b['cost'][key]):,}" for key in columns)] for b in bundles)
    if len(bundles) > 1:
        totals = (f"{total(bundles, key):,}" if key in SUMMED else "" for key in columns)
        rows.append(["total", *totals])
    tables = [rows]
    for bundle in bundles if detail or len(bundles) == 1 else ():
        tables.append([[title(bundle), "tokens", "path cost"], *_file_rows(bundle, detail=detail)])
    for header, *lines in map(table, tables):
        yield from (style(header, "bold"), *lines, "")
    more = "" if detail else " --detail lists every file and section."
    yield f"Measured {counted(len(bundles), 'bundle')} in {tokenizer} tokens.{more}"


def title(bundle: Data) -> str:
    return str(bundle["path"] if bundle["path"].strip("./") else bundle["name"])


def total(bundles: list[Data], layer: str) -> int:
    return sum(bundle["cost"][layer] for bundle in bundles)


def local_path(bundle: Data, file: Data) -> str:
    return str(file["path"].removeprefix(bundle["path"] + "/"))


def heaviest_first(bundle: Data) -> list[Data]:
    """The files, with the root before all others."""
    return sorted(
        bundle["files"], key=lambda f: (local_path(bundle, f) != paths.SKILL_FILE, -f["tokens"])
    )


def file_cells(bundle: Data, file: Data) -> list[str]:
    size = f"{file['bytes']:,} bytes" if "bytes" in file else f"{file['tokens']:,}"
    return [local_path(bundle, file), size, f"{file['path_cost']:,}" if "path_cost" in file else ""]


def _file_rows(bundle: Data, *, detail: bool) -> Iterator[list[str]]:
    files = heaviest_first(bundle)
    listed = files if detail else files[:LISTED_FILES]
    for number, file in enumerate(listed):
        name, *figures = file_cells(bundle, file)
        yield [f"  {name}", *figures]
        sections = sorted(file.get("sections", ()), key=lambda section: -section["tokens"])
        if len(sections) > 1 and (detail or number < FILES_WITH_SECTIONS):
            for section in sections if detail else sections[:LISTED_SECTIONS]:
                name = f"{shortened(section['title'], 60)} (line {section['line']})"
                yield [f"      {name}", f"{section['tokens']:,}", ""]
    if rest := files[len(listed) :]:
        tokens = sum(file["tokens"] for file in rest)
        yield [f"  {counted(len(rest), 'more file')}", f"{tokens:,}", ""]
