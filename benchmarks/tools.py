"""The linters that are compared. Ours is the one beside this Python; the others are on PATH."""

import os
import shutil
import subprocess
import sys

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
    found = shutil.which(name, path=os.path.dirname(sys.executable) if name == OURS else None)
    if not found:
        sys.exit(f"{name} is not installed: see docs/benchmarks.md")
    return found


def command(name: str, path: str = ".") -> list[str]:
    return [program(name), *ARGUMENTS[name], path]


def version(name: str) -> str:
    printed = subprocess.run([program(name), "--version"], capture_output=True, text=True).stdout
    return next(word for word in printed.split() if word[0].isdigit())
