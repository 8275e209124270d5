"""The linters that are compared, and how one run of a command is measured.

Each is looked for beside this Python, then on PATH.
"""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

OURS = "skillzip-lint"
ARGUMENTS = {
    OURS: ("--format", "json"),
    "skillsaw": ("lint", "--no-custom-rules", "--format", "json"),
    "agnix": ("--format", "json"),
    "skillcheck": ("--format", "json"),
}
"""With these, each tool runs its default rules and prints JSON."""
PEERS = tuple(name for name in ARGUMENTS if name != OURS)


def program(name: str) -> str:
    folders = os.pathsep.join([os.path.dirname(sys.executable), os.environ.get("PATH", "")])
    found = shutil.which(name, path=folders)
    if not found:
        sys.exit(f"{name} is not installed: pip install '.[benchmarks]'")
    return found


def command(name: str, path: str = ".") -> list[str]:
    return [program(name), *ARGUMENTS[name], path]


def version(name: str) -> str:
    printed = subprocess.run([program(name), "--version"], capture_output=True, text=True).stdout
    return next(word for word in printed.split() if word[0].isdigit())


class Usage(NamedTuple):
    wall: float
    cpu: float
    """Seconds, child processes included."""
    megabytes: float
    """The peak resident memory of the largest process."""


def measure(argv: Sequence[str], folder: Path, env: Mapping[str, str] | None = None) -> Usage:
    """One whole process, from its start to its exit. Exit 1 only means that it found something."""
    started = time.perf_counter()
    with subprocess.Popen(
        argv,
        cwd=folder,
        env={**os.environ, **(env or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    ) as process:
        assert process.stderr
        complaints = process.stderr.read().decode(errors="replace")
        _, status, used = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1) or "Traceback" in complaints:
        sys.exit(f"{' '.join(argv)} failed in {folder} ({process.returncode}):\n{complaints}")
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return Usage(wall, used.ru_utime + used.ru_stime, used.ru_maxrss / unit)
