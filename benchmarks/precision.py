"""Sample each rule's findings on real repositories, and score the verdicts given to them.

    python -m benchmarks.precision LABELS.csv REPOSITORY... [--personal REPOSITORY...]
        [--publish NAME] [--select=RULES] [--ignore=RULES]

It writes the sample to LABELS.csv, keeps the verdicts that the file already has, and prints each
finding without one in its context. Fill in `yes` or `no` and run it again for the scores. An error
gets `yes` if it is real, and a warning if it is worth acting on. A finding that only an incomplete
copy of its repository causes gets `skip`, and is not counted.

Half of each sample comes from the personal repositories, where they have enough findings.
`--publish` stores the verdicts and scores in benchmarks/results, without those repositories' names.
"""

import argparse
import csv
import json
import random
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from benchmarks.page import RESULTS
from benchmarks.precision_sample import commit_of, spread_evenly
from benchmarks.precision_tables import Results, precision_table
from benchmarks.tools import OURS, command

Finding = dict[str, Any]
KEY = ("rule", "severity", "repository", "commit", "path", "line", "column")
LINES_BEFORE = 3


def findings_of(top: Path, options: list[str], *, is_personal: bool) -> list[Finding]:
    done = subprocess.run([*command(OURS), *options], cwd=top, capture_output=True, check=False)
    if done.returncode > 1:
        sys.exit(f"{top}: {done.stderr.decode(errors='replace')}")
    origin = {"top": top, "repository": top.name, "commit": commit_of(top) or ""}
    origin["is_personal"] = is_personal
    return [f | origin for f in json.loads(done.stdout)["findings"] if f["severity"] != "info"]


def sample(findings: list[Finding], size: int, seed: int) -> list[Finding]:
    """Each finding draws its own lot, so a sample changes only where the findings do."""
    groups: dict[str, list[Finding]] = defaultdict(list)
    for finding in sorted(findings, key=lambda f: random.Random(f"{seed} {_key(f)}").random()):
        groups[finding["repository"]].append(finding)
    halves = [
        spread_evenly((group for group in groups.values() if group[0]["is_personal"] == kind), size)
        for kind in (False, True)
    ]
    return sorted(spread_evenly(halves, size), key=_key)


def _key(finding: Finding) -> tuple[str, ...]:
    return tuple(str(finding[name]) for name in KEY)


def show(finding: Finding) -> None:
    print(
        f"\n{finding['rule']} {finding['repository']}: {finding['message']} ({finding['severity']})"
    )
    for place in (finding, *finding["related"][:1]):
        print(f"  {place['path']}:{place['line']}")
        path = finding["top"] / place["path"]
        lines = path.read_text(errors="replace").split("\n") if path.is_file() else []
        for line in lines[max(place["line"] - 1 - LINES_BEFORE, 0) : place["line"] + 1]:
            print(f"  | {line}")


def write_labels(path: Path, rows: list[tuple[str, ...]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([(*KEY, "verdict"), *rows])


def publish(name: str, rows: list[tuple[str, ...]], summary: Results, personal: list[str]) -> None:
    aliases = {real: f"agent-written-{number}" for number, real in enumerate(personal, 1)}
    shown = [
        (*row[:2], aliases[row[2]], "", "", "", "", row[-1]) if row[2] in aliases else row
        for row in rows
    ]
    write_labels(RESULTS / f"precision-{name}.csv", shown)
    repositories = {aliases.get(real, real): c for real, c in summary["repositories"].items()}
    text = json.dumps(summary | {"repositories": repositories}, indent=1)
    (RESULTS / f"precision-{name}.json").write_text(text + "\n", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--personal", nargs="+", type=Path, default=[])
    parser.add_argument("--publish", metavar="NAME")
    parser.add_argument("--size", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    options, for_the_linter = parser.parse_known_args()
    old = options.labels.read_text("utf-8").splitlines() if options.labels.exists() else []
    verdicts = {_key(row): row["verdict"] for row in csv.DictReader(old)}
    by_rule: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    personal = [top.resolve() for top in options.personal]
    tops = [*(top.resolve() for top in options.repositories), *personal]
    for top in tops:
        for finding in findings_of(top, for_the_linter, is_personal=top in personal):
            by_rule[finding["rule"], finding["severity"]].append(finding)
    rows, scores = [], []
    for (rule, severity), findings in sorted(by_rule.items()):
        chosen = sample(findings, options.size, options.seed)
        given = [verdicts.get(_key(finding), "") for finding in chosen]
        for finding, verdict in zip(chosen, given, strict=True):
            rows.append((*_key(finding), verdict))
            if not verdict:
                show(finding)
        right, read = given.count("yes"), given.count("yes") + given.count("no")
        spread = len({finding["repository"] for finding in findings})
        counts = {"findings": len(findings), "repositories": spread, "read": read, "right": right}
        scores.append({"rule": rule, "severity": severity, **counts})
    write_labels(options.labels, rows)
    summary = {
        "version": 1,
        "seed": options.seed,
        "options": for_the_linter,
        "repositories": {top.name: None if top in personal else commit_of(top) for top in tops},
        "rules": scores,
    }
    if options.publish:
        publish(options.publish, rows, summary, [top.name for top in personal])
    print("", precision_table([summary]), sep="\n")


if __name__ == "__main__":
    main()
