"""The command line."""

import gc
import io
import os
import sys
from importlib import import_module

import click

from skillzip_lint import __version__
from skillzip_lint.basics.errors import UsageError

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


class _Commands(click.Group):
    """Imports only the command that is run, and takes `check` when none is named."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return (
            import_module(f"{__name__}.{cmd_name}_command").command
            if cmd_name in COMMANDS
            else None
        )

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_named = args and args[0] in (*COMMANDS, "-h", "--help", "--version")
        if args and not is_named and args[0].isalpha() and not os.path.lexists(args[0]):
            from difflib import get_close_matches

            for name in get_close_matches(args[0], COMMANDS, n=1, cutoff=0.75):
                ctx.fail(f"No such command or path '{args[0]}'. Did you mean '{name}'?")
        return super().parse_args(ctx, args if is_named else ["check", *args])

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except UsageError as error:
            from skillzip_lint.cli.output import complain

            complain(f"error: {error}")
            ctx.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="skillzip-lint", message="%(prog)s %(version)s")
def app() -> None:
    """Lint agent skill bundles, and fix them without changing what they tell an agent.

    With no command, `check` is run: `skillzip-lint --fix skills/` works as it stands.
    `skillzip-lint check --help` lists its options.
    """


def main() -> None:
    # A run makes millions of short-lived objects and few cycles, so collect rarely.
    gc.set_threshold(200_000, 20, 100)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="skillzip-lint")
    except SystemExit as stop:
        from skillzip_lint.cli.output import flush

        flush()
        os._exit(int(stop.code or 0))  # freeing a tokenizer object by object takes a while
