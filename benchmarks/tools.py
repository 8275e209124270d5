"""The linters that are compared. Each is looked for beside this Python, then on PATH."""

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
