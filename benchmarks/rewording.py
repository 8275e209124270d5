"""What `--reword` takes off activation, with the verdicts that a repository has recorded.

python -m benchmarks.rewording REPOSITORY PATH...

It works on copies. The last column is after the guards that wait for the author have been put in
as markers.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

BUDGET = 5000
COLUMNS = ("before", "--fix", "--reword", "markers")


def run(top: Path, *args: str) -> dict:
    command = [sys.executable, "-m", "skillzip_lint", *args, "--format", "json"]
    return json.loads(subprocess.run(command, cwd=top, stdout=subprocess.PIPE).stdout)


def activation(top: Path, paths: list[str]) -> dict[str, int]:
    return {b["path"]: b["cost"]["activation"] for b in run(top, "cost", *paths)["bundles"]}


def put_markers(top: Path, paths: list[str]) -> None:
    findings = run(top, "--reword", "--select", "inline-branch", *paths)["findings"]
    for finding in reversed(findings):
        if marker := re.search(r"<!-- skillzip: (?!when \.\.\.).*? -->", finding["hint"]):
            file = top / finding["path"]
            lines = file.read_bytes().split(b"\n")
            lines.insert(finding["line"], marker[0].encode())
            file.write_bytes(b"\n".join(lines))


def lines_of(folder: Path) -> set[bytes]:
    """Each line of a bundle's Markdown, less the destinations of its links."""
    text = b"\n".join(file.read_bytes() for file in folder.rglob("*.md"))
    return {line.strip() for line in re.sub(rb"\]\([^()\s]*\)", b"]", text).split(b"\n")}


def main(repository: Path, paths: list[str]) -> None:
    measured = [activation(repository, paths)]
    with tempfile.TemporaryDirectory() as scratch:
        for column in COLUMNS[1:]:
            top = Path(shutil.copytree(repository, Path(scratch, column), symlinks=True))
            if column == "markers":
                put_markers(top, paths)
            run(top, "--fix", *["--reword"] * (column != "--fix"), *paths)
            measured.append(activation(top, paths))
        lost = sum(len(lines_of(repository / root) - lines_of(top / root)) for root in measured[0])
    print(*(f"{column:>9}" for column in COLUMNS))
    for root in measured[0]:
        print(*(f"{each[root]:9,}" for each in measured), root)
    totals = [sum(each.values()) for each in measured]
    print(*(f"{1 - total / totals[0]:9.1%}" for total in totals), f"off {totals[0]:,} tokens")
    print(*(f"{sum(n <= BUDGET for n in each.values()):9}" for each in measured), "within budget")
    print(f"{lost} lines no longer stand anywhere in their bundle")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
