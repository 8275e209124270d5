"""Plant one fault in each of many real skills, and count the ones that each linter notices.

    python -m benchmarks.recall REPOSITORY... [--out results.json]

A fault is noticed if the skill gets a finding that it didn't have before, and that names the file
or anchor or points at a line that does. Any finding of a peer counts. Ours is measured
three ways: errors and warnings, the same once the fault is committed, and then with info too.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.precision_sample import commit_of, spread_evenly
from benchmarks.recall_faults import FAULTS, Fault, Skill
from benchmarks.tools import OURS, PEERS, command, version

COMMITTED, WITH_INFO = f"{OURS} once committed", f"{OURS} once committed, with info"
TOOLS = (OURS, COMMITTED, WITH_INFO, *PEERS)
GIT = "git -c gc.auto=0 -c user.name=benchmark -c user.email=benchmark@example.invalid".split()


class Reported(NamedTuple):
    path: Path
    line: int | None
    message: str


class Planted(NamedTuple):
    top: Path
    folder: Path
    fault: Fault


def reported(tool: str, top: Path) -> list[Reported]:
    name = tool.split()[0]
    with committed(top) if tool in (COMMITTED, WITH_INFO) else nullcontext():
        done = subprocess.run(command(name), cwd=top, capture_output=True, check=False)
    report = json.loads(done.stdout)
    if name == OURS:
        counted = (f for f in report["findings"] if tool == WITH_INFO or f["severity"] != "info")
        rows = [(f["path"], f) for f in counted]
    elif tool == "skillsaw":
        rows = [(f["file_path"], f) for f in report["violations"]]
    elif tool == "agnix":
        rows = [(f["file"], f) for f in report["diagnostics"]]
    else:
        rows = [(file["path"], f) for file in report["results"] for f in file["diagnostics"]]
    return [Reported(top / (path or ""), f["line"], f["message"]) for path, f in rows]


@contextmanager
def committed(top: Path) -> Iterator[None]:
    """Git then tells nothing of the fault, and only the text is left to go by."""
    git(top, "add --all", "commit --quiet --allow-empty --message=Faults")
    yield
    git(top, "reset --quiet HEAD~1")


def git(top: Path, *steps: str) -> None:
    for step in steps:
        subprocess.run([*GIT, *step.split()], cwd=top, check=True, capture_output=True)


def is_noticed(planted: Planted, new: list[Reported]) -> bool:
    subject = planted.fault.subject.lower()
    return any(
        subject in found.message.lower() or (found.path, found.line) in planted.fault.places
        for found in new
        if found.path.is_relative_to(planted.folder)
    )


def choose(tops: list[Path], kind: str, count: int, seed: int) -> list[Planted]:
    """One fault in each of `count` skills. Of mirrored skills, only one is taken."""
    rng = random.Random(f"{seed} {kind}")

    def in_repository(top: Path) -> Iterator[Planted]:
        entries = sorted(path for path in top.rglob("SKILL.md") if path == path.resolve())
        folders = list({entry.parent.name: entry.parent for entry in entries}.values())
        rng.shuffle(folders)
        for folder in folders:
            if faults := list(FAULTS[kind](Skill(folder))):
                yield Planted(top, folder, rng.choice(faults))

    return spread_evenly([in_repository(top) for top in tops], count)


@contextmanager
def applied(faults: list[Fault]) -> Iterator[None]:
    changes = {path: data for fault in faults for path, data in fault.changes.items()}
    before = {path: path.read_bytes() if path.exists() else None for path in changes}
    _write(changes)
    yield
    _write(before)


def _write(changes: dict[Path, bytes | None]) -> None:
    for path, data in changes.items():
        if data is not None:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
    for path in (path for path, data in changes.items() if data is None):
        path.unlink()
        for folder in path.parents:  # git keeps no empty folder, which would be a clue
            if any(folder.iterdir()):
                break
            folder.rmdir()


def measure(tops: list[Path], options: argparse.Namespace) -> dict[str, Any]:
    known = {
        (tool, top): {(found.path, found.message) for found in reported(tool, top)}
        for tool in options.tools
        for top in tops
    }
    results = {}
    for kind in options.faults:
        chosen = choose(tops, kind, options.skills, options.seed)
        noticed, missed = dict.fromkeys(options.tools, 0), []
        for top in dict.fromkeys(planted.top for planted in chosen):
            here = [planted for planted in chosen if planted.top == top]
            with applied([planted.fault for planted in here]):
                after = {tool: reported(tool, top) for tool in options.tools}
            for tool, findings in after.items():
                new = [f for f in findings if (f.path, f.message) not in known[tool, top]]
                lost = [planted for planted in here if not is_noticed(planted, new)]
                noticed[tool] += len(here) - len(lost)
                missed += map(_described, lost if tool == OURS else ())
        results[kind] = {"planted": len(chosen), "noticed": noticed, "missed": missed}
        print(f"{kind}: of {len(chosen)}, {noticed}", file=sys.stderr)
    return results


def _described(planted: Planted) -> str:
    path, line = min(planted.fault.places)
    return f"{path.relative_to(planted.top.parent).as_posix()}:{line} {planted.fault.subject}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--skills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--faults", nargs="+", choices=FAULTS, default=list(FAULTS))
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=list(TOOLS))
    parser.add_argument("--out", type=argparse.FileType("w"), default="-")
    options = parser.parse_args()
    sources = [path.resolve() for path in options.repositories]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        tops = [Path(scratch).resolve() / source.name for source in sources]
        for source, top in zip(sources, tops, strict=True):
            shutil.copytree(source, top, symlinks=True, ignore=shutil.ignore_patterns(".git"))
            git(top, "init --quiet", "add --all", "commit --quiet --message=Before")
        faults = measure(tops, options)
    repositories = {source.name: commit_of(source) for source in sources}
    result = {
        "version": 1,
        "seed": options.seed,
        "tools": {tool: version(tool) for tool in options.tools if " " not in tool},
        "repositories": repositories,
        "faults": faults,
    }
    print(json.dumps(result, indent=1, ensure_ascii=False), file=options.out)


if __name__ == "__main__":
    main()
