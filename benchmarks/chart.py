"""The chart of docs/benchmarks.md."""

from pathlib import Path
from statistics import median
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from benchmarks.tools import OURS

LARGEST = 4
COLOURS = {OURS: "#1f6fb2", f"{OURS}, after one edit": "#7fb8e6"}
PEER_COLOUR = "#a5abb3"


def draw(repositories: dict[str, Any], path: Path) -> None:
    shown = sorted(repositories.items(), key=lambda each: -each[1]["markdown_bytes"])[:LARGEST]
    columns = min(2, len(shown))
    rows = -(-len(shown) // columns)
    figure = Figure(figsize=(5 * columns, 2 * rows + 0.4), layout="constrained")
    figure.suptitle("Seconds to check a whole repository (shorter is better)")
    for number, (name, found) in enumerate(shown, 1):
        runs = {f"{OURS}, after one edit": found["edited"], **found["cold"]}
        seconds = dict(sorted(((k, median(v)) for k, v in runs.items()), key=lambda e: -e[1]))
        axes = figure.add_subplot(rows, columns, number)
        colours = [COLOURS.get(label, PEER_COLOUR) for label in seconds]
        bars = axes.barh(list(seconds), list(seconds.values()), color=colours)
        axes.bar_label(bars, fmt="%.2f", padding=3)
        axes.set_title(f"{name}: {found['bundles']} bundles", loc="left", fontsize=10)
        axes.set_xlim(0, max(seconds.values()) * 1.2)
        axes.set_xticks([])
        axes.tick_params(length=0)
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    with matplotlib.rc_context({"svg.hashsalt": "speed", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None})
