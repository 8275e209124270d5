"""How many oversized roots `--fix --split` brings within their budget, and how long it takes."""

import argparse
import shutil
from pathlib import Path
from typing import Any

from benchmarks import page
from benchmarks.measuring import machine, measure, scratch_folder
from benchmarks.sets import add_sets, copy_unsigned, repositories
from benchmarks.tools import OURS, command, program, version
from skillzip_lint.bundle.costs.meter import ADVISED_ACTIVATION
from skillzip_lint.bundle.costs.tokens import count_tokens
from skillzip_lint.markdown.document import Document

OVERSIZED = 1.05 * ADVISED_ACTIVATION


def _body_tokens(root: Path) -> int:
    data = root.read_bytes()
    return count_tokens(data[Document(root.name, data).body_start :], "cl100k_base")


def measure_set(folder: Path, top: Path) -> dict[str, Any]:
    """A root that several skills share byte for byte counts once."""
    sizes: dict[bytes, tuple[int, int]] = {}
    times = []
    for source in repositories(folder):
        copy_unsigned(source, top)
        roots = (root for root in sorted(top.rglob("SKILL.md")) if root.is_file())
        oversized = [
            (root, root.read_bytes(), tokens)
            for root in roots
            if (tokens := _body_tokens(root)) > OVERSIZED
        ]
        theirs = measure(command("skillsaw", str(top)), top).cpu
        ours = measure([program(OURS), "--fix", "--split", "--no-cache", str(top)], top).cpu
        times.append({"ours": ours, "skillsaw": theirs})
        for root, data, tokens in oversized:
            sizes.setdefault(data, (tokens, _body_tokens(root)))
        shutil.rmtree(top)
    return {
        "oversized": len(sizes),
        "fit": sum(after <= ADVISED_ACTIVATION for _, after in sizes.values()),
        "before": sum(before for before, _ in sizes.values()),
        "after": sum(after for _, after in sizes.values()),
        "cpu": times,
    }


def lay_out(results: page.Results) -> dict[str, str]:
    def row(name: str, found: page.Results) -> list[object]:
        ours, theirs = (sum(each[tool] for each in found["cpu"]) for tool in ("ours", "skillsaw"))
        worst = max(each["ours"] / each["skillsaw"] for each in found["cpu"])
        count, before, after = found["oversized"], found["before"], found["after"]
        return [
            name,
            len(found["cpu"]),
            count,
            f"{found['fit']} ({found['fit'] / count:.1%})" if count else "",
            f"{before // count:,} to {after // count:,} ({after / before - 1:.1%})"
            if count
            else "",
            f"{ours / theirs:.2f}x ({worst:.2f}x)",
        ]

    head = ["Skills", "Repositories", "Oversized roots", "Fit afterwards", "Their mean tokens"]
    rows = [row(*each) for each in results["sets"].items()]
    table = page.table([*head, "CPU time against skillsaw (worst)"], rows)
    setting = f"Measured on {results['machine']}, with skillsaw {results['skillsaw']}."
    headline = page.table(head, (each[:-1] for each in rows))
    return {"splitting": f"{table}\n\n{setting}", "splitting-headline": headline}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_sets(parser)
    page.add_option(parser)
    options = parser.parse_args()
    with scratch_folder() as scratch:
        # Compiles both tools' bytecode.
        warm = shutil.copytree(page.PROJECT / "fixtures", scratch / "warm-up")
        measure(command("skillsaw", str(warm)), warm)
        measure([program(OURS), "--fix", "--split", str(warm)], warm)
        found = {name: measure_set(Path(folder), scratch / "copy") for name, folder in options.sets}
    results = {"machine": machine(), "skillsaw": version("skillsaw"), "sets": found}
    page.publish("splitting", results, write=options.write, lay_out=lay_out)


if __name__ == "__main__":
    main()
