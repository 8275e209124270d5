"""Replays a bundle's growth as patches through `update`, beside compressing each round anew.

Every diff is taken between two uncompressed rounds, as by an agent that never sees a fix.
"""

import argparse
import random
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import chdir
from itertools import pairwise
from pathlib import Path
from statistics import mean, median
from typing import Any

from benchmarks import continual_page, page, synthetic
from benchmarks.measuring import machine, scratch_folder
from skillzip_lint import api
from skillzip_lint.cost.tokens import count_tokens
from skillzip_lint.reports.patch import as_patch
from skillzip_lint.sources.tree import Change

ROUNDS, BRANCHES, ADDED, REPEATS = 15, 16, 3, 0.55
WARM_VIEWS = 50
GRAINS = {"file": "One patch for each file", "round": "One patch for each round"}

Files = dict[str, bytes]
Round = tuple[int, float]
"""The tokens after it, and the CPU seconds of a mean call."""


def synthetic_history(seed: int) -> list[Files]:
    """Each round adds three rules to each reference, and 55% of them are said already."""
    rng = random.Random(seed)
    root = synthetic.grown(BRANCHES, seed)
    general = synthetic.rules((seed, "root"), 12).splitlines(keepends=True)
    lines = {
        path: synthetic.rules((seed, number % 2), 14).splitlines(keepends=True)
        + synthetic.rules((seed, path), 1).splitlines(keepends=True)
        for number, path in enumerate(path for path in root if path != "SKILL.md")
    }
    history = []
    for _ in range(ROUNDS + 1):
        texts = {p: f"# {Path(p).stem}\n\n## Rules\n\n{''.join(own)}" for p, own in lines.items()}
        history.append({f"sample/{path}": text.encode() for path, text in (root | texts).items()})
        for own in [*lines.values()] * ADDED:
            said = general if rng.random() < 0.6 else own
            is_repeat = rng.random() < REPEATS
            own.append(rng.choice(said) if is_repeat else synthetic.rules(rng.random(), 1))
    return history


def read(folder: Path) -> Files:
    found = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def write(folder: Path, files: Files) -> Path:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def tokens(files: Files) -> int:
    return sum(count_tokens(files[name], "cl100k_base") for name in files if name.endswith(".md"))


def timed(function: Callable[..., object], *arguments: object) -> float:
    started = time.process_time()
    function(*arguments)
    return time.process_time() - started


def bundles(files: Files) -> list[str]:
    return [name.split("/")[0] for name in files if name.split("/")[1:] == ["SKILL.md"]]


def patches(old: Files, new: Files, grain: str) -> Iterator[tuple[str, bytes]]:
    for bundle in bundles(new):
        names = sorted(name for name in {*old, *new} if name.startswith(bundle + "/"))
        changes = {n: Change(old.get(n), new.get(n)) for n in names if old.get(n) != new.get(n)}
        for group in [{name: changes[name]} for name in changes] if grain == "file" else [changes]:
            if group:
                yield bundle, as_patch(group)


def replay(history: list[Files], folder: Path, grain: str) -> Iterator[Round]:
    with chdir(write(folder, history[0])):
        api.compress()
    yield tokens(read(folder)), 0.0
    for old, new in pairwise(history):
        with chdir(folder):
            seconds = [timed(api.update, *patch) for patch in patches(old, new, grain)]
        yield tokens(read(folder)), mean(seconds or [0.0])


def rebuild(history: list[Files], folder: Path) -> Iterator[Round]:
    for number, files in enumerate(history):
        seconds = []
        for bundle in bundles(files):
            own = {name: data for name, data in files.items() if name.startswith(bundle + "/")}
            with chdir(write(folder / f"{number}/{bundle}", own)):
                seconds.append(timed(api.compress))
        yield tokens(read(folder / str(number))), mean(seconds)


def in_turns(*runs: Iterator[Round]) -> list[dict[str, Any]]:
    """Round by round, so that a change in the machine's load falls on all alike."""
    by_run = zip(*zip(*runs, strict=True), strict=True)
    return [dict(zip(("tokens", "seconds"), zip(*run, strict=True), strict=True)) for run in by_run]


def views(files: Files, folder: Path) -> dict[str, Any]:
    bundle, out = bundles(files)[0], folder.with_name("view")
    with chdir(write(folder, files)):
        cold = api.view(bundle, out)
        warm = median(api.view(bundle, out).seconds for _ in range(WARM_VIEWS))
    return {
        "tokens": cold.cost_before.deployment,
        "cold_ms": cold.seconds * 1000,
        "warm_ms": warm * 1000,
        "run_before": cold.cost_before.path_mean,
        "run": cold.cost.path_mean,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    text = "folders 0, 1, 2 ..., each with the bundles as they were after that round"
    parser.add_argument("--history", type=Path, help=f"{text} (default: a synthetic bundle)")
    parser.add_argument("--keep", type=Path, help="copy the updated bundles to this new folder")
    page.add_option(parser)
    options = parser.parse_args()
    history = synthetic_history(0)
    if options.history:
        rounds = (each for each in options.history.iterdir() if each.name.isdigit())
        history = [read(folder) for folder in sorted(rounds, key=lambda each: int(each.name))]
    with scratch_folder() as scratch:
        with chdir(write(scratch / "warm-up", history[0])):
            api.compress()  # imports and the tokenizer are loaded once, outside the figures
        replays = (replay(history, scratch / grain, grain) for grain in GRAINS)
        rebuilt, *updated = in_turns(rebuild(history, scratch / "rebuilt"), *replays)
        results = {
            "machine": machine(),
            "grown": list(map(tokens, history)),
            "view": views(history[-1], scratch / "viewed"),
            "rebuild": rebuilt,
            "updates": dict(zip(GRAINS.values(), updated, strict=True)),
        }
        for grain in GRAINS if options.keep else ():
            shutil.copytree(scratch / grain, options.keep / grain)
    page.publish("continual", results, write=options.write, lay_out=continual_page.parts)
    if options.write:
        continual_page.draw(results, page.PROJECT / "docs" / "continual.svg")


if __name__ == "__main__":
    main()
