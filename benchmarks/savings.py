"""What `--fix` saves in each repository."""

import argparse
import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

from benchmarks import page
from benchmarks.measuring import scratch_folder
from benchmarks.tools import OURS, program
from skillzip_lint.bundles.roles import SIGNATURE_FILE
from skillzip_lint.cost.tokens import count_tokens


def _tokens(top: Path, bundles: list[str], pattern: str) -> int:
    files = (file for bundle in bundles for file in (top / bundle).rglob(pattern))
    return sum(count_tokens(file.read_bytes(), "cl100k_base") for file in files if file.is_file())


def _run(top: Path, *options: str) -> Any:
    command = [program(OURS), *options, "--fail-on", "never", "--format", "json", "--no-cache"]
    return json.loads(subprocess.run(command, cwd=top, capture_output=True, check=True).stdout)


def measure_savings(source: Path, top: Path) -> dict[str, int]:
    """Signatures are taken out of the copy, since a signed bundle is never rewritten."""
    shutil.copytree(source, top, symlinks=True, ignore=shutil.ignore_patterns(SIGNATURE_FILE))
    report = _run(top, "--fix", "--select", "redundancy,cost")
    bundles = [bundle["path"] for bundle in report["bundles"]]
    return {
        "bundles": len(bundles),
        "changed": sum("cost" in bundle for bundle in report["bundles"]),
        "moved": sum(edit["rule"] == "inline-branch" for edit in report["edits"]),
        "edits": len(report["edits"]),
        "markdown before": _tokens(source, bundles, "*.md"),
        "markdown": _tokens(top, bundles, "*.md"),
        "roots before": _tokens(source, bundles, "SKILL.md"),
        "roots": _tokens(top, bundles, "SKILL.md"),
    }


def lay_out(results: page.Results) -> dict[str, str]:
    def row(name: str, found: dict[str, int]) -> list[object]:
        changes = (100 * (found[key] / found[f"{key} before"] - 1) for key in ("roots", "markdown"))
        return [
            f"`{name}`",
            f"{found['changed']} of {found['bundles']}",
            found["moved"],
            found["edits"] - found["moved"],
            *(f"{change:+.2f}%" if change else "0" for change in changes),
        ]

    head = ["", "Bundles changed", "Sections moved", "Other edits", "`SKILL.md`", "All Markdown"]
    return {"savings": page.table(head, (row(*each) for each in results["repositories"].items()))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path, metavar="REPOSITORY")
    page.add_option(parser)
    options = parser.parse_args()
    with scratch_folder() as scratch:
        found = {
            source.name: measure_savings(source, scratch / source.name)
            for source in map(Path.resolve, options.repositories)
        }
    page.publish("savings", {"repositories": found}, write=options.write, lay_out=lay_out)


if __name__ == "__main__":
    main()
