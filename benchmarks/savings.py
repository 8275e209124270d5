"""What a plain `--fix` saves in sets of repositories."""

import argparse
import json
import shutil
import subprocess
from collections import Counter
from pathlib import Path

from benchmarks import page
from benchmarks.measuring import scratch_folder
from benchmarks.sets import add_sets, copy_unsigned, repositories
from benchmarks.tools import OURS, program
from skillzip_lint.bundle.costs.tokens import count_tokens


def _tokens(top: Path, bundles: list[str], pattern: str) -> int:
    files = (file for bundle in bundles for file in (top / bundle).rglob(pattern))
    return sum(count_tokens(file.read_bytes(), "cl100k_base") for file in files if file.is_file())


def measure_savings(source: Path, top: Path) -> dict[str, int]:
    copy_unsigned(source, top)
    command = [program(OURS), "--fix", "--select", "redundancy,cost", "--fail-on", "never"]
    command += ["--format", "json", "--no-cache", str(top)]
    report = json.loads(subprocess.run(command, cwd=top, capture_output=True, check=True).stdout)
    bundles = [bundle["path"] for bundle in report["bundles"]]
    found = {
        "bundles": len(bundles),
        "changed": sum("cost" in bundle for bundle in report["bundles"]),
        "edits": len(report["edits"]),
        "markdown before": _tokens(source, bundles, "*.md"),
        "markdown": _tokens(top, bundles, "*.md"),
        "roots before": _tokens(source, bundles, "SKILL.md"),
        "roots": _tokens(top, bundles, "SKILL.md"),
    }
    shutil.rmtree(top)
    return found


def lay_out(results: page.Results) -> dict[str, str]:
    def row(name: str, found: dict[str, int]) -> list[object]:
        changes = (found[key] / found[f"{key} before"] - 1 for key in ("roots", "markdown"))
        return [
            name,
            f"{found['changed']} of {found['bundles']:,}",
            found["edits"],
            *(f"{change:+.3%}" if change else "0" for change in changes),
        ]

    head = ["Skills", "Bundles changed", "Edits", "`SKILL.md`", "All Markdown"]
    return {"savings": page.table(head, (row(*each) for each in results["sets"].items()))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_sets(parser)
    page.add_option(parser)
    options = parser.parse_args()
    found = {name: Counter[str]() for name, _ in options.sets}
    with scratch_folder() as scratch:
        for name, folder in options.sets:
            for source in repositories(Path(folder)):
                found[name].update(measure_savings(source, scratch / "copy"))
    page.publish("savings", {"sets": found}, write=options.write, lay_out=lay_out)


if __name__ == "__main__":
    main()
