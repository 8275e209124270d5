"""The tables and the chart of the continual benchmark."""

from pathlib import Path
from statistics import mean
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from benchmarks.page import table


def parts(results: dict[str, Any]) -> dict[str, str]:
    grown, rebuild, view = results["grown"], results["rebuild"], results["view"]

    def row(name: str, run: dict[str, Any]) -> list[str]:
        times = [(mean(each["seconds"][1:]), each["seconds"][-1]) for each in (run, rebuild)]
        cells = [
            f"{own * 1000:.0f}" + f" ({whole / own:.1f}x less)" * (run is not rebuild)
            for own, whole in zip(*times, strict=True)
        ]
        return [name, f"{run['tokens'][-1]:,}", f"{1 - run['tokens'][-1] / grown[-1]:.1%}", *cells]

    head = [
        f"After round {len(grown) - 1}",
        "Tokens",
        "Saved",
        "CPU ms a call, all rounds",
        "Last round",
    ]
    rows = [
        ["Not compressed", f"{grown[-1]:,}", "", "", ""],
        row("Rebuilt from the uncompressed text", rebuild),
        *(row(name, run) for name, run in results["updates"].items()),
    ]
    viewed = [
        f"{view['tokens']:,}",
        f"{view['run_before']:,.0f} to {view['run']:,.0f}",
        f"{view['cold_ms']:.0f}",
        f"{view['warm_ms']:.1f}",
    ]
    return {
        "continual": f"{table(head, rows)}\n\nMeasured on {results['machine']}.",
        "view": table(
            ["Tokens in the bundle", "Tokens a run", "Built, ms", "Recalled, ms"], [viewed]
        ),
    }


def draw(results: dict[str, Any], path: Path) -> None:
    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.add_subplot()
    updated = next(iter(results["updates"].values()))
    axes.plot(results["grown"], color="#a5abb3", linewidth=2.5, label="Without compression")
    axes.plot(updated["tokens"], color="#1f6fb2", linewidth=2.5, label="With update")
    axes.plot(results["rebuild"]["tokens"], "o", color="#e08a1e", ms=4, label="Rebuilt each round")
    axes.set(xlabel="Round", ylabel="Tokens of Markdown", xticks=range(len(results["grown"])))
    axes.set_ylim(bottom=0)
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    with matplotlib.rc_context({"svg.hashsalt": "continual", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None})
