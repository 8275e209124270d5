"""The command line."""

import gc
import io
import os
import sys
from importlib import import_module

from skillzip_lint import __version__
from skillzip_lint.basics.errors import UsageError
from skillzip_lint.cli import output
from skillzip_lint.cli.parsing import HELP, Command, Group, suggestion

PROGRAM = "skillzip-lint"
COMMANDS = (
    "check",
    "cost",
    "graph",
    "inspect",
    "explain",
    "lock",
    "audit",
    "library",
    "review",
    "view",
    "update",
    "init",
    "hook",
    "server",
)
ABOUT = """Lint agent skill bundles, and fix them without changing what they tell an agent.

With no command, `check` is run: `skillzip-lint --fix skills/` works as it stands.
`skillzip-lint check --help` lists its options, and `--version` prints the version."""


def load(name: str) -> Command | Group:
    """Only the command that is run is imported."""
    command: Command | Group = import_module(f"{__name__}.{name}_command").command
    return command


def _dispatch(args: list[str]) -> None:
    first = args[0] if args else ""
    if first == "--version":
        return output.show([f"{PROGRAM} {__version__}"])
    if first in HELP:
        return Group(ABOUT, **{name: load(name) for name in COMMANDS}).run(PROGRAM, args)
    if first in COMMANDS:
        return load(first).run(f"{PROGRAM} {first}", args[1:])
    if first.isalpha() and not os.path.lexists(first) and (hint := suggestion(first, COMMANDS)):
        raise UsageError(f"No such command or path '{first}'.{hint}")
    return load("check").run(f"{PROGRAM} check", args)


def run(args: list[str]) -> int:
    """The exit code."""
    try:
        _dispatch(args)
    except SystemExit as stop:
        return int(stop.code or 0)
    except UsageError as error:
        output.complain(f"error: {error}")
        return 2
    except KeyboardInterrupt:
        output.complain("\nAborted!")
        return 1
    return 0


def main() -> None:
    # A run makes millions of short-lived objects and few cycles, so collect rarely.
    gc.set_threshold(500_000, 20, 100)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    code = run(sys.argv[1:])
    output.flush()
    os._exit(code)  # freeing a tokenizer object by object takes a while
