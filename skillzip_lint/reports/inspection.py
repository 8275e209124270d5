"""How the linter reads a bundle: its entries, typed units and witnesses."""

from collections.abc import Iterator
from typing import Any

from skillzip_lint.basics.terminal import Style, printable, shortened, table
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.entries import Contracts
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.bundle.protected_files import ProtectedFiles
from skillzip_lint.bundle.read_order import ReadOrder
from skillzip_lint.edits.lock.witness_status import removal_statuses
from skillzip_lint.edits.remove.copies import Copies
from skillzip_lint.markdown.units import Unit, units

Data = dict[str, Any]
TEXT_CHARACTERS = 64


def inspection_data(bundle: Bundle) -> Data:
    """Paths are within the bundle."""
    local = bundle.local

    def at(unit: Unit) -> Data:
        return {"path": local(unit.path), "line": unit.document.line_of(unit.block.start)}

    return {
        "entries": [
            {"path": local(e.path), "contract": e.contract, "context": [*map(local, e.context)]}
            for e in bundle.derive(Contracts).all.values()
        ],
        "documents": [
            {
                "path": local(document.path),
                "locked": bundle.derive(ProtectedFiles).reason(document.path),
                "loaded_before": [
                    *map(local, bundle.derive(ReadOrder).loaded_before(document.path))
                ],
                "units": [_unit(unit) for unit in units(document)],
            }
            for document in bundle.derive(Graph).documents
        ],
        "copies": [
            {**at(copy.unit), "other": at(copy.other), "kept": copy.kept and copy.kept.reason}
            for copy in bundle.derive(Copies).all
        ],
        "removals": [
            {
                "path": each.removal.place.path,
                "text": each.removal.text,
                "state": each.state,
                "witness": each.witness and at(each.witness),
            }
            for each in bundle.derive(removal_statuses)
        ],
    }


def _unit(unit: Unit) -> Data:
    return {
        "line": unit.document.line_of(unit.block.start),
        "span": [unit.block.start, unit.block.end],
        "form": "ordered list" if unit.block.ordered else unit.block.kind,
        "type": unit.type,
        "modality": unit.modality,
        "guard": unit.guard,
        "scope": list(unit.scope.labels),
        "text": unit.source,
    }


def _at(place: Data) -> str:
    return f"{place['path']}:{place['line']}"


def inspection_text(data: Data, style: Style) -> Iterator[str]:
    def section(title: str, rows: list[list[str]]) -> Iterator[str]:
        yield style(printable(title), "bold")
        yield from (f"  {line}" for line in (table(rows, left=9) if rows else ["none"]))
        yield ""

    yield from section(
        "Entries", [[e["path"], e["contract"], ", ".join(e["context"])] for e in data["entries"]]
    )
    for document in data["documents"]:
        notes = []
        if document["loaded_before"]:
            notes.append(f"after {', '.join(document['loaded_before'])}")
        if document["locked"]:
            notes.append(f"locked: {document['locked']}")
        rows = [
            [
                str(u["line"]),
                u["type"],
                u["modality"],
                shortened(" > ".join(u["scope"]) or "general", 30),
                shortened(u["text"], TEXT_CHARACTERS),
            ]
            for u in document["units"]
        ]
        header = [["line", "type", "modality", "scope", "text"]] if rows else []
        title = document["path"] + "".join(f" ({note})" for note in notes)
        yield from section(title, header + rows)
    rows = [
        [
            _at(c),
            f"stays: {c['kept']} ({_at(c['other'])})"
            if c["kept"]
            else f"witness at {_at(c['other'])}",
        ]
        for c in data["copies"]
    ]
    yield from section("Copies", rows)
    rows = [
        [
            r["path"],
            r["state"],
            _at(r["witness"]) if r["witness"] else "",
            shortened(r["text"], TEXT_CHARACTERS),
        ]
        for r in data["removals"]
    ]
    yield from section("Removals in skillzip.lock", rows)
