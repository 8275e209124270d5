"""Turns results into the tables of docs/benchmarks.md, its chart and the README's figures.

A generated part stands between `<!-- figures: NAME -->` and `<!-- end -->`.
"""

import argparse
import json
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.tools import OURS, PEERS

PROJECT = Path(__file__).resolve().parent.parent
RESULTS = PROJECT / "benchmarks" / "results"
PAGES = (PROJECT / "docs" / "benchmarks.md", PROJECT / "README.md")
VERSION = 1

_PART = re.compile(r"(?s)(<!-- figures: ([\w-]+) -->\n).*?(<!-- end -->)")
Results = dict[str, Any]
LayOut = Callable[[Results], dict[str, str]]


def add_option(parser: argparse.ArgumentParser) -> None:
    text = "replace the stored results, and the figures in the docs"
    parser.add_argument("--write", action="store_true", help=text)


def publish(name: str, results: Results, *, write: bool, lay_out: LayOut | None = None) -> None:
    stored = json.dumps({"version": VERSION, **results}, indent=1)
    results = json.loads(stored, parse_float=lambda number: round(float(number), 3))
    parts = (lay_out or PARTS[name])(results)
    print("", *parts.values(), sep="\n\n")
    if not write:
        return
    RESULTS.mkdir(exist_ok=True)
    (RESULTS / f"{name}.json").write_text(json.dumps(results, indent=1) + "\n", encoding="utf-8")
    for path in PAGES:
        path.write_text(filled(path.read_text(encoding="utf-8"), parts), encoding="utf-8")
    if name == "speed":
        from benchmarks.chart import draw

        draw(results["repositories"], PROJECT / "docs" / "speed.svg")


def filled(text: str, parts: dict[str, str]) -> str:
    return _PART.sub(lambda m: f"{m[1]}{parts[m[2]]}\n{m[3]}" if m[2] in parts else m[0], text)


def table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    rule = ["---", *["--:"] * (len(head) - 1)]
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in (head, rule, *rows))


def _seconds(times: list[float]) -> str:
    return f"{median(times):.2f}"


def _lead(ours: list[float], theirs: list[float]) -> str:
    ratio = median(theirs) / median(ours)
    return f"{ratio:.1f}x faster" if ratio >= 1 else f"{1 / ratio:.1f}x slower"


def _peer(ours: list[float], theirs: list[float]) -> str:
    ratio = median(theirs) / median(ours)
    return f"{_seconds(theirs)} ({ratio:.{1 if ratio >= 1 else 2}f}x ours)"


def _beside_peers(repositories: Results, key: str) -> str:
    def row(name: str, times: Results) -> list[str]:
        peers = (_peer(times[OURS], times[peer]) for peer in PEERS)
        return [f"`{name}`", _seconds(times[OURS]), *peers]

    rows = (row(name, found[key]) for name, found in repositories.items())
    return table(["Seconds", OURS, *PEERS], rows)


def _edited_row(name: str, found: Results) -> list[str]:
    ours, agnix, hook = found["edited"], found["edited agnix"], found["hook"]
    return [
        f"`{name}`",
        f"{_seconds(ours)} ({max(ours):.2f})",
        _peer(ours, agnix),
        f"{_seconds(hook)} ({max(hook):.2f})",
    ]


def _commands(repositories: Results) -> str:
    times = {
        f"`{name}`": [
            *(median(found[key]) for key in ("api", "base", "report", "cost", "fix")),
            median(found["cold"]["skillsaw"]),
        ]
        for name, found in repositories.items()
    }
    rows = [
        [name, f"{api:.3f}", *(f"{each:.2f}" for each in rest)]
        for name, (api, *rest) in times.items()
    ]
    totals = [f"{sum(column):.2f}" for column in zip(*times.values(), strict=True)]
    head = ["Seconds", "`api.check`", "`--base`", "Report", "`cost`", "`--fix`", "skillsaw's check"]
    return table(head, [*rows, ["All", "", "", "", *totals[3:]]])


def _headline(repositories: Results) -> str:
    name, found = max(repositories.items(), key=lambda each: each[1]["markdown_bytes"])
    cold, megabytes = found["cold"], found["markdown_bytes"] / 1e6
    one = found["one_skill"]
    # In each row all three tools check the same skills. skillsaw is timed only on cold runs.
    runs = {
        "All of them, cold": (cold[OURS], cold["skillsaw"], cold["agnix"]),
        "All of them, after one edit": (found["edited"], None, found["edited agnix"]),
        "One of them, cold": (one[OURS], one["skillsaw"], one["agnix"]),
    }
    rows = (
        [label, f"{_seconds(ours)} s", *(_lead(ours, p) if p else "not measured" for p in peers)]
        for label, (ours, *peers) in runs.items()
    )
    subject = f"The {found['bundles']} skills of `{name}` ({megabytes:.0f} MB)"
    return table([subject, "Time", "Against skillsaw", "Against agnix"], rows)


def speed_parts(results: Results) -> dict[str, str]:
    repositories = results["repositories"]
    versions = ", ".join(f"{tool} {number}" for tool, number in results["versions"].items())
    sizes = (
        [
            f"`{name}`",
            found["bundles"],
            f"{found['markdown_bytes'] / 1e6:.1f}",
            *(f"{found['megabytes'][tool]:.0f}" for tool in (OURS, *PEERS)),
        ]
        for name, found in repositories.items()
    )
    compression = (
        [f"{each['tokens']:,}", f"{each['tokens_after']:,}", _seconds(each["seconds"])]
        for each in results["compression"]
    )
    edited = ["Seconds", "Check of all (slowest)", "agnix on all", "pre-commit hook (slowest)"]
    return {
        "setting": f"Measured on {results['machine']}, with {versions}.",
        "cold": _beside_peers(repositories, "cold"),
        "memory": table(["Peak MiB", "Bundles", "MB of Markdown", OURS, *PEERS], sizes),
        "edited": table(edited, (_edited_row(*each) for each in repositories.items())),
        "one-skill": _beside_peers(repositories, "one_skill"),
        "commands": _commands(repositories),
        "compression": table(["Tokens before", "Tokens after", "Seconds"], compression),
        "headline": _headline(repositories),
    }


def scale_parts(results: Results, part: str = "scale", fix: str = "--fix") -> dict[str, str]:
    def cells(tenth: Results, full: Results) -> list[str]:
        return [
            f"{full['cpu']:.1f} ({full['cpu'] / tenth['cpu']:.1f}x)",
            f"{full['megabytes']:.0f} ({full['megabytes'] / tenth['megabytes']:.1f}x)",
        ]

    rows = ([name, *cells(*s["check"]), *cells(*s["fix"])] for name, s in results["shapes"].items())
    head = ["Input", "Check, CPU seconds", "MiB", f"`{fix}`, CPU seconds", "MiB"]
    return {part: f"{table(head, rows)}\n\nMeasured on {results['machine']}."}


PARTS = {
    "speed": speed_parts,
    "scale": scale_parts,
    "scale-split": partial(scale_parts, part="scale-split", fix="--fix --split"),
}
