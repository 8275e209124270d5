"""How time and memory grow with the input: `python -m benchmarks.scale [REPOSITORY...]`

Each synthetic shape is run at its full size and at a tenth of it. The repositories, if any are
given, are run together: once, and as ten copies.
With `--split`, the oversized roots are run instead.
"""

import argparse
import shutil
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import page, synthetic
from benchmarks.measuring import Caps, machine, measure, scratch_folder
from benchmarks.tools import OURS, program

CAPS = Caps(cpu_seconds=600, megabytes=2048)
"""For each process. A run that passes one ends the benchmark."""
MODES = {"check": (), "fix": ("--fix",)}
SPLIT_MODES = {"check": (), "fix": ("--fix", "--split")}
Build = Callable[[Path, int], None]
"""Fills a folder with so many tenths of the full size."""


def _write_shape(shape: str, top: Path, tenths: int) -> None:
    make, size = (synthetic.SHAPES | synthetic.OVERSIZED)[shape]
    for name, text in make(size * tenths // 10).items():
        path = top / "sample" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def _copy_repositories(sources: list[Path], top: Path, tenths: int) -> None:
    for number in range(tenths):
        for source in sources:
            target = top / f"copy{number}" / source.resolve().name
            shutil.copytree(source, target, symlinks=True, ignore=shutil.ignore_patterns(".git"))


def measure_growth(build: Build, top: Path, modes: Mapping[str, tuple[str, ...]]) -> dict[str, Any]:
    found: dict[str, list[dict[str, float]]] = {mode: [] for mode in modes}
    for tenths in (1, 10):
        build(top, tenths)
        for mode, arguments in modes.items():
            argv = [program(OURS), "--no-cache", *arguments, str(top)]
            usage = measure(argv, top, memory=True, caps=CAPS)
            found[mode].append({"cpu": usage.cpu, "megabytes": usage.megabytes})
        shutil.rmtree(top)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="*", type=Path, metavar="REPOSITORY")
    parser.add_argument("--split", action="store_true", help="measure `--fix --split`")
    page.add_option(parser)
    options = parser.parse_args()
    shapes = synthetic.OVERSIZED if options.split else synthetic.SHAPES
    modes = SPLIT_MODES if options.split else MODES
    builds: dict[str, Build] = {name: partial(_write_shape, name) for name in shapes}
    if options.repositories:
        names = ", ".join(f"`{source.resolve().name}`" for source in options.repositories)
        builds[f"Ten copies of {names}"] = partial(_copy_repositories, options.repositories)
    results: dict[str, Any] = {"machine": machine(), "shapes": {}}
    with scratch_folder() as scratch:
        _write_shape(next(iter(shapes)), scratch / "warm-up", 1)
        measure([program(OURS), *modes["fix"], str(scratch / "warm-up")], scratch / "warm-up")
        for name, build in builds.items():
            results["shapes"][name] = found = measure_growth(build, scratch / "input", modes)
            print(f"{name}: " + ", ".join(f"{m} {found[m][-1]['cpu']:.1f} s" for m in modes))
    page.publish("scale-split" if options.split else "scale", results, write=options.write)


if __name__ == "__main__":
    main()
