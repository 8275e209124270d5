"""Time and memory of one whole process, from its start to its exit."""

import os
import platform
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil


class Usage(NamedTuple):
    wall: float
    cpu: float
    """Seconds, workers included."""
    megabytes: float
    """The peak of all its processes together, if that was asked for."""


class Caps(NamedTuple):
    cpu_seconds: int
    megabytes: int

    def impose(self) -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (self.cpu_seconds, self.cpu_seconds))
        resource.setrlimit(resource.RLIMIT_DATA, (self.megabytes * 2**20,) * 2)


class RunError(Exception):
    pass


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Inside it, every Python tool keeps its bytecode, and none finds the user's caches."""
    with tempfile.TemporaryDirectory() as name:
        for variable in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED"):
            os.environ.pop(variable, None)
        os.environ["PYTHONPYCACHEPREFIX"] = f"{name}/bytecode"
        os.environ["SKILLZIP_CACHE_DIR"] = f"{name}/cache"
        yield Path(name).resolve()


def measure(
    argv: Sequence[str], folder: Path, *, memory: bool = False, caps: Caps | None = None
) -> Usage:
    """Sampling the memory takes time of its own, so such a run's wall time is not used."""
    peak = 0
    with tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = subprocess.Popen(
            argv,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            preexec_fn=caps.impose if caps else None,
        )
        while not (ended := os.wait4(process.pid, os.WNOHANG if memory else 0))[0]:
            peak = max(peak, _bytes_held(process.pid))
            time.sleep(min(max(time.perf_counter() - started, 2) / 100, 0.25))
        wall = time.perf_counter() - started
        _, status, used = ended
        process.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        complaints = errors.read().decode(errors="replace")
    if process.returncode not in (0, 1) or "Traceback" in complaints:  # 1 means findings
        raise RunError(f"{' '.join(argv)} exited {process.returncode} in {folder}\n{complaints}")
    return Usage(wall, used.ru_utime + used.ru_stime, peak / 2**20)


def _bytes_held(pid: int) -> int:
    """Pages that forked workers share count once, where the system can tell."""
    total = 0
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        for process in (parent, *parent.children(recursive=True)):
            held = process.memory_full_info()
            total += held.pss if sys.platform == "linux" else held.rss
    return total


def machine() -> str:
    name = platform.processor() or platform.machine()
    with suppress(OSError, StopIteration):
        lines = Path("/proc/cpuinfo").read_text().splitlines()
        name = next(line.partition(":")[2].strip() for line in lines if "model name" in line)
    python = platform.python_version()
    return f"{os.cpu_count()} cores ({name}), {platform.system()}, Python {python}"
