"""What a view saves on each run. The source stays, so nothing is saved on disk."""

from collections.abc import Iterator
from typing import Any

from skillzip_lint.basics.terminal import Style, counted, printable
from skillzip_lint.bundle.costs.meter import Costs
from skillzip_lint.modes.view.build_view import View
from skillzip_lint.reports.fixes import cost_table
from skillzip_lint.reports.json_report import cost_data

_ON_DISK = ("deployment", "binary_bytes")


def view_text(view: View, style: Style) -> Iterator[str]:
    yield style(printable(f"View of {view.entry} in {view.out}"), "bold")
    table = cost_table(view.cost_before, view.cost)
    yield from (f"  {line}" for line in table if not line.startswith(_ON_DISK))
    if view.lacking:
        yield f"  It leads to {counted(len(view.lacking), 'file')} that the view can't include:"
        yield from (printable(f"    {path}") for path in view.lacking)
    if view.verbatim:
        yield printable(f"  Nothing was compressed, because {view.verbatim}")
    saved, raw = round(view.saved_per_run), view.cost_before.path_mean
    saving = "nothing saved per run"
    if saved > 0:
        saving = f"{counted(saved, 'token')} ({saved / raw:.1%}) saved per run ({view.tokenizer})"
    yield (
        f"{counted(len(view.files), 'file')}, {len(view.written):,} written: {saving}. "
        f"{'Recalled' if view.cached else 'Built'} in {view.seconds * 1000:,.0f} ms."
    )


def view_data(view: View) -> dict[str, Any]:
    return vars(view) | {
        "cost_before": _per_run(view.cost_before),
        "cost": _per_run(view.cost),
        "saved_per_run": round(view.saved_per_run, 1),
        "seconds": round(view.seconds, 4),
    }


def _per_run(costs: Costs) -> dict[str, Any]:
    return {layer: cost for layer, cost in cost_data(costs).items() if layer not in _ON_DISK}
