"""Times skillzip-lint beside its peers: `python -m benchmarks.speed REPOSITORY...`

Every tool works on a copy, which is made a git repository of one commit.
"""

import argparse
import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks import page, synthetic
from benchmarks.measuring import RunError, machine, measure, scratch_folder
from benchmarks.tools import OURS, PEERS, command, program, version
from skillzip_lint import api
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.costs.tokens import count_tokens
from skillzip_lint.engine.fix.planner import fix_bundle
from skillzip_lint.engine.opening import workspaces
from skillzip_lint.files.config.config_file import Options
from skillzip_lint.files.config.settings import Settings
from skillzip_lint.files.memory_tree import MemoryTree
from skillzip_lint.rules.catalog import expand

TOOLS = (OURS, *PEERS)
SAMPLED_SKILLS = 5
BRANCHES = (19, 190)
"""Of the synthetic bundles: about 20,000 tokens, and ten times that."""


class Copy:
    def __init__(self, source: Path, scratch: Path) -> None:
        self.top = scratch / "repositories" / source.name
        shutil.copytree(source, self.top, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        self.git("init", "-q", "--template=")
        self.git("add", "-A")
        self.git("commit", "-qm", "Start")
        with workspaces([str(self.top)], Options()) as (workspace,):
            self.roots = workspace.roots

    def git(self, *arguments: str) -> None:
        identity = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid")
        unconfigured = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        subprocess.run(
            ["git", *identity, "-c", "gc.auto=0", *arguments],
            cwd=self.top,
            env=os.environ | unconfigured,
            check=True,
            capture_output=True,
        )

    def sample(self) -> list[str]:
        """Skills spread evenly over the range of sizes."""
        by_size = sorted(self.roots, key=lambda root: _markdown_bytes(self.top / root))
        count = min(SAMPLED_SKILLS, len(by_size))
        return [by_size[len(by_size) * (2 * n + 1) // (2 * count)] for n in range(count)]

    def seconds(self, tool: str, path: str = ".") -> float:
        return measure(command(tool, path), self.top).wall

    def ours(self, *arguments: str) -> float:
        return measure([program(OURS), *arguments], self.top).wall


def _markdown_bytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*.md") if path.is_file())


def _empty_the_cache() -> None:
    shutil.rmtree(os.environ["SKILLZIP_CACHE_DIR"], ignore_errors=True)


def _cold(copy: Copy, paths: list[str]) -> dict[str, list[float]]:
    """The tools take turns, so that a slow spell of the machine meets them all."""
    seconds: dict[str, list[float]] = {tool: [] for tool in TOOLS}
    for path in paths:
        _empty_the_cache()
        for tool in TOOLS:
            seconds[tool].append(copy.seconds(tool, path))
    return seconds


def _edits(copy: Copy) -> Iterator[tuple[str, float]]:
    copy.seconds(OURS)
    for root in copy.sample():
        entry = copy.top / root / "SKILL.md"
        with entry.open("a", encoding="utf-8") as file:
            file.write("\nKeep a note of each step that you take.\n")
        yield "edited", copy.seconds(OURS)
        yield "edited agnix", copy.seconds("agnix")
        copy.git("add", "-A")
        yield "hook", copy.ours("check", "--pre-commit", str(entry.relative_to(copy.top)))
        copy.git("commit", "-qm", "Edit")
        yield "base", copy.ours("--base", "HEAD~1")
        yield "report", copy.ours("--base", "HEAD~1", "--format", "markdown")


def _api_checks(copy: Copy) -> Iterator[float]:
    """In this process, as in a program that checks skills in a loop."""
    for root in copy.sample():
        started = time.perf_counter()
        api.check(copy.top / root, cache=False)
        yield time.perf_counter() - started


def measure_repository(copy: Copy, rounds: int) -> dict[str, Any]:
    _empty_the_cache()
    # This first round also warms the page cache and compiles each tool's bytecode.
    megabytes = {tool: measure(command(tool), copy.top, memory=True).megabytes for tool in TOOLS}
    cold, one_skill = _cold(copy, ["."] * rounds), _cold(copy, [r or "." for r in copy.sample()])
    others: dict[str, list[float]] = {}
    for name, seconds in _edits(copy):
        others.setdefault(name, []).append(seconds)
    others["api"] = list(_api_checks(copy))
    others["cost"] = [copy.ours("cost")]
    _empty_the_cache()
    others["fix"] = [copy.ours("--fix")]
    return {
        "bundles": len(copy.roots),
        "markdown_bytes": _markdown_bytes(copy.top),
        "megabytes": megabytes,
        "cold": cold,
        "one_skill": one_skill,
        **others,
    }


def measure_compression(branches: int, rounds: int) -> dict[str, Any]:
    """Each round has text of its own, so that no token count is remembered. The first warms up."""
    settings, seconds = Settings(rules=expand(None)), []
    for seed in range(rounds + 1):
        grown = synthetic.grown(branches, (branches, seed))
        files = {f"sample/{path}": text.encode() for path, text in grown.items()}
        started = time.perf_counter()
        outcome = fix_bundle(Bundle(MemoryTree(files), "sample", settings))
        seconds.append(time.perf_counter() - started)
    before, after = (
        sum(count_tokens(data, settings.tokenizer) for data in state.values() if data)
        for state in (files, {**files, **outcome.changes})
    )
    if after >= before:
        raise RunError(
            "the fix removed nothing from the synthetic bundle, so its time says nothing"
        )
    return {"tokens": before, "tokens_after": after, "seconds": seconds[1:]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path, metavar="REPOSITORY")
    parser.add_argument("--rounds", type=int, default=3, help="cold runs of each tool")
    page.add_option(parser)
    options = parser.parse_args()
    results: dict[str, Any] = {
        "machine": machine(),
        "versions": {tool: version(tool) for tool in TOOLS},
        "repositories": {},
    }
    with scratch_folder() as scratch:
        # Compiles the bytecode that only a fix needs.
        measure([program(OURS), "--format", "markdown"], page.PROJECT / "fixtures")
        for source in options.repositories:
            found = measure_repository(Copy(source.resolve(), scratch), options.rounds)
            results["repositories"][source.resolve().name] = found
            cold = (f"{tool} {median(times):.2f} s" for tool, times in found["cold"].items())
            print(f"{source}: {', '.join(cold)}", flush=True)
    results["compression"] = [measure_compression(size, options.rounds) for size in BRANCHES]
    page.publish("speed", results, write=options.write)


if __name__ == "__main__":
    main()
