"""Time and memory of `library index`, and the time of a query, as a library grows.

    python -m benchmarks.library_scale CORPUS 1000 10000

Past the corpus, the skills are synthetic: a description of words drawn from the real descriptions,
and a SKILL.md of real sections drawn at random.
"""

import argparse
import json
import random
import shutil
import sys
import time
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from benchmarks.library_search import tasks
from benchmarks.measuring import machine, measure, scratch_folder
from benchmarks.synthetic import rules
from skillzip_lint.modes.library.hydration import DEFAULT_BUDGET, hydrate
from skillzip_lint.modes.library.skill_graph import Skill
from skillzip_lint.modes.library.store import open_index

COMMAND = (sys.executable, "-m", "skillzip_lint", "library")
SECTIONS, DESCRIPTION_WORDS = 7, 40


def grow(folder: Path, real: list[Skill], numbers: range) -> None:
    words = [word for skill in real for word in skill.description.split() if word.isalpha()]
    names = [word for skill in real for word in skill.name.split("-")]
    sections = [s.text for skill in real for s in skill.sections if s.text.startswith("## ")]
    for number in numbers:
        rng = random.Random(number)
        name = "-".join([*rng.choices(names, k=3), str(number)])
        description = " ".join(rng.choices(words, k=DESCRIPTION_WORDS))
        body = "\n".join(rng.choices(sections, k=SECTIONS))
        file = folder / "synthetic" / str(number // 1000) / str(number) / "SKILL.md"
        file.parent.mkdir(parents=True)
        file.write_text(f"---\nname: {name}\ndescription: {description}\n---\n{body}", "utf-8")


def query_times(file: Path) -> dict[str, float]:
    """Milliseconds in process, with the tokenizer loaded. Each task opens the index anew."""
    wall, cpu = [], []
    for task in ["warm up", *(row["task"] for row in tasks())]:
        started = time.perf_counter(), time.process_time()
        with open_index(str(file)) as index:
            hydrate(index, task, DEFAULT_BUDGET)
        wall.append(1000 * (time.perf_counter() - started[0]))
        cpu.append(1000 * (time.process_time() - started[1]))
    return {
        f"{name}_{figure}": round(value, 1)
        for name, times in (("wall", wall[1:]), ("cpu", cpu[1:]))
        for figure, value in (("median", median(times)), ("p95", quantiles(times, n=20)[-1]))
    }


def measured(folder: Path, file: Path) -> dict[str, Any]:
    index = (*COMMAND, "index", ".", "--out", str(file))
    first = measure(index, folder, memory=True)
    with open_index(str(file)) as opened:
        counts = {"skills": opened.count("skills"), "sections": opened.count("shapes")}
    with min(folder.rglob("SKILL.md")).open("a", encoding="utf-8") as edited:
        edited.write(rules(file.name, 1))
    return counts | {
        "index": first._asdict(),
        "after_one_edit": measure(index, folder)._asdict(),
        "file_megabytes": round(file.stat().st_size / 2**20),
        "query_ms": query_times(file),
        "whole_process": measure(
            (*COMMAND, "hydrate", str(file), tasks()[0]["task"]), folder
        )._asdict(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("sizes", type=int, nargs="+")
    args = parser.parse_args()
    with scratch_folder() as scratch:
        folder = Path(shutil.copytree(args.corpus, scratch / "library", symlinks=True))
        measure((*COMMAND, "index", ".", "--out", "../real.db"), folder)
        with open_index(str(scratch / "real.db")) as index:
            real = [Skill.load(graph) for (graph,) in index.db.execute("SELECT graph FROM skills")]
        held = len(real)
        for size in sorted(args.sizes):
            grow(folder, real, range(held, size))
            held = max(held, size)
            figures = measured(folder, scratch / f"{size}.db")
            print(json.dumps({"machine": machine()} | figures), flush=True)


if __name__ == "__main__":
    main()
