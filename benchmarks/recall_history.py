"""Find real commits that repaired a route, and count those whose fault the linter had reported.

    python -m benchmarks.recall_history LABELS.csv REPOSITORY...

A commit is a candidate if it replaces a path that led nowhere with one that leads to a file, and
changes nothing else on that line. The search shares no code with the linter. Candidates without a
verdict in LABELS.csv are printed: give `yes` to the repair of a route, and `no` to a change of a
sample, a placeholder or a file of the user's project. Then run it again. It checks the parent of
each repair, and writes to LABELS.csv whether a changed path had an error or warning there.
"""

import argparse
import csv
import json
import posixpath
import re
import subprocess
import tempfile
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.tools import OURS, command

COMMITS = 1500
MAX_DIFF = 400_000
MAX_SKILLS = 6
RULES = (
    "broken-link,broken-path,wrong-folder,path-case,entry-not-standalone,unsafe-path,unknown-skill"
)
PATH = re.compile(r"[\w${}./~@<>-]*[\w-]\.(?:md|py|sh|js|mjs|ts|json|ya?ml|html|txt|png|ps1)\b")
VARIABLE = re.compile(r"^(?:\$?\{?[A-Za-z_]+\}/|\$[A-Z_]+/)")


class Repair(NamedTuple):
    skill: str
    path: str
    line: int
    old: str
    new: str
    text: str


def git(top: Path, *args: str) -> str:
    done = subprocess.run(["git", *args], cwd=top, capture_output=True, check=False)
    return done.stdout.decode(errors="replace")


@lru_cache(maxsize=8)
def files_at(top: Path, commit: str) -> set[str]:
    return set(git(top, "ls-tree", "-r", "-z", "--name-only", commit).split("\0"))


def skill_of(files: set[str], path: str) -> str:
    folder = posixpath.dirname(path)
    while folder and f"{folder}/SKILL.md" not in files:
        folder = posixpath.dirname(folder)
    return folder


def leads_to_a_file(files: set[str], source: str, written: str) -> bool:
    """From its own folder, from its skill, or from any folder above the skill."""
    written = VARIABLE.sub("", written)
    bases = [posixpath.dirname(source), skill_of(files, source)]
    while bases[-1] and not written.startswith(".."):
        bases.append(posixpath.dirname(bases[-1]))
    places = (posixpath.join(base, written.lstrip("@")) for base in bases)
    return any(posixpath.normpath(place) in files for place in places)


def replaced_lines(diff: str) -> Iterator[tuple[str, int, str, str]]:
    """The file, old number, old text and new text of each line that is replaced one for one."""
    path, hunks = "", list[tuple[str, int, list[str], list[str]]]()
    for line in diff.split("\n"):
        if line.startswith("+++ b/"):
            path = line.removeprefix("+++ b/")
        elif start := re.match(r"@@ -(\d+)", line):
            hunks.append((path, int(start[1]), [], []))
        elif hunks and line.startswith("-") and not line.startswith("--- a/"):
            hunks[-1][2].append(line[1:])
        elif hunks and line.startswith("+"):
            hunks[-1][3].append(line[1:])
    for path, first, old, new in hunks:
        if len(old) == len(new):
            for number, (before, after) in enumerate(zip(old, new, strict=True), first):
                yield path, number, before, after


def repairs_in(top: Path, commit: str, diff: str) -> Iterator[Repair]:
    for path, line, old_text, new_text in replaced_lines(diff):
        olds, news = PATH.findall(old_text), PATH.findall(new_text)
        if olds == news or len(olds) != len(news):
            continue
        if PATH.sub("", old_text) != PATH.sub("", new_text):
            continue
        before, after = files_at(top, f"{commit}^"), files_at(top, commit)
        if not (skill_of(before, path) and skill_of(after, path)):
            continue
        for old, new in zip(olds, news, strict=True):
            if old == new or old.startswith(("~", "/", "<", ".claude")):
                continue
            if not leads_to_a_file(before, path, old) and leads_to_a_file(after, path, new):
                yield Repair(skill_of(before, path), path, line, old, new, old_text)


def candidates(top: Path) -> Iterator[tuple[str, list[Repair]]]:
    options = f"--no-merges --no-renames -n {COMMITS} --format=%x00%H -p -U0 --diff-filter=M"
    log = git(top, "log", *options.split(), "--", "*/SKILL.md", "*/references/*.md")
    for entry in log.split("\0")[1:]:
        commit, _, diff = entry.partition("\n")
        if len(diff) <= MAX_DIFF and (repairs := list(repairs_in(top, commit, diff))):
            yield commit, repairs


def is_about(finding: dict[str, Any], repair: Repair) -> bool:
    places = {(place["path"], place["line"]) for place in (finding, *finding["related"])}
    names_it = f"`{repair.old.removeprefix('./')}`" in finding["message"].replace("`./", "`")
    return (repair.path, repair.line) in places or (finding["path"] == repair.path and names_it)


def was_noticed(top: Path, commit: str, repairs: list[Repair]) -> bool:
    first, *others = sorted({repair.skill for repair in repairs})[:MAX_SKILLS]
    with tempfile.TemporaryDirectory() as scratch:
        git(top, "clone", "--quiet", "--shared", "--no-checkout", ".", scratch)
        # In steps, so that HEAD moves even if the repository lacks the contents of a large file.
        for step in (f"update-ref HEAD {commit}^", "read-tree HEAD", "checkout-index --all"):
            git(Path(scratch), *step.split())
        argv = [*command(OURS, first), *others, "--no-cache", "--select", RULES]
        report = json.loads(subprocess.run(argv, cwd=scratch, capture_output=True).stdout)
    shown = [finding for finding in report["findings"] if finding["severity"] != "info"]
    return any(is_about(finding, repair) for finding in shown for repair in repairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("repositories", nargs="+", type=Path)
    options = parser.parse_args()
    old = options.labels.read_text("utf-8").splitlines() if options.labels.exists() else []
    verdicts = {row["commit"]: row["verdict"] for row in csv.DictReader(old)}
    rows = []
    for top in options.repositories:
        for commit, repairs in candidates(top):
            verdict, noticed = verdicts.get(commit, ""), ""
            if verdict == "yes":
                noticed = "yes" if was_noticed(top, commit, repairs) else "no"
            elif not verdict:
                print(f"\n{top.name} {commit}: {len(repairs)} paths")
                for each in repairs[:3]:
                    print(f"  {each.path}:{each.line} {each.old} -> {each.new}\n  | {each.text}")
            rows.append((top.name, commit, verdict, noticed))
    with options.labels.open("w", encoding="utf-8", newline="") as file:
        head = ("repository", "commit", "verdict", "noticed")
        csv.writer(file, lineterminator="\n").writerows([head, *rows])
    results = [noticed for *_, noticed in rows if noticed]
    print(f"\n{len(rows)} candidates; {results.count('yes')} of {len(results)} repairs noticed")


if __name__ == "__main__":
    main()
