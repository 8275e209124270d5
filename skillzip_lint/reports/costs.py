"""The four costs by bundle, file and section."""

from collections.abc import Iterator
from typing import Any

from skillzip_lint import paths
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.graph import Graph
from skillzip_lint.cost.layers import Meter
from skillzip_lint.cost.sections import main_sections
from skillzip_lint.reports.data import cost_data
from skillzip_lint.reports.fixes import LAYERS
from skillzip_lint.reports.style import Style, counted, printable, table

Data = dict[str, Any]
LISTED_SECTIONS = 5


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
    rows = [["bundle", *LAYERS.values(), "binary bytes"]]
    keys = [*LAYERS, "binary_bytes"]
    rows += ([b["path"], *(f"{round(b['cost'][key]):,}" for key in keys)] for b in bundles)
    if len(bundles) > 1:  # only what is paid for all skills at once adds up
        summed = ("catalog", "deployment", "binary_bytes")
        totals = (f"{sum(b['cost'][k] for b in bundles):,}" if k in summed else "" for k in keys)
        rows.append(["total", *totals])
    header, *lines = table(rows)
    yield from (style(header, "bold"), *lines, "")
    for bundle in bundles if detail else ():
        header, *lines = table([[bundle["path"], "tokens", "to reach"], *_file_rows(bundle)])
        yield from (style(header, "bold"), *lines, "")
    more = "" if detail else " --detail lists files and sections."
    yield printable(f"Measured {counted(len(bundles), 'bundle')} in {tokenizer} tokens.{more}")


def _file_rows(bundle: Data) -> Iterator[list[str]]:
    for file in sorted(bundle["files"], key=lambda file: -file["tokens"]):
        name = file["path"].removeprefix(bundle["path"] + "/")
        size = f"{file['bytes']:,} bytes" if "bytes" in file else f"{file['tokens']:,}"
        yield [f"  {name}", size, f"{file['path_cost']:,}" if "path_cost" in file else ""]
        sections = sorted(file.get("sections", ()), key=lambda section: -section["tokens"])
        for section in sections[:LISTED_SECTIONS] if len(sections) > 1 else ():
            yield [
                f"      {section['title'][:60]} (line {section['line']})",
                f"{section['tokens']:,}",
                "",
            ]
