"""Commands and their options, parsed with argparse, which starts much faster than its rivals."""

import argparse
import os
import sys
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any, BinaryIO, NamedTuple, NoReturn

from skillzip_lint.basics.errors import UsageError

HELP = ("-h", "--help")
_WIDTH = 100


class Option(NamedTuple):
    name: str
    """Without leading dashes, it is a positional argument."""
    settings: Mapping[str, Any]


def option(name: str, **settings: Any) -> Option:
    """Takes the arguments of argparse's `add_argument`."""
    return Option(name, settings)


def flag(name: str, text: str) -> Option:
    return option(name, action="store_true", help=text)


def at_least(least: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if int(text) < least:
            raise argparse.ArgumentTypeError(f"it must be at least {least}")
        return int(text)

    return number


def input_file(name: str) -> BinaryIO:
    try:
        return sys.stdin.buffer if name == "-" else open(name, "rb")
    except OSError as error:
        raise argparse.ArgumentTypeError(f"{name}: {error.strerror}") from error


def suggestion(name: str, known: Collection[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(name, known, n=1, cutoff=0.75)
    return f" Did you mean '{close[0]}'?" if close else ""


class _Parser(argparse.ArgumentParser):
    def __init__(self, name: str) -> None:
        layout = partial(argparse.HelpFormatter, width=_WIDTH, max_help_position=32)
        super().__init__(
            name, argparse.SUPPRESS, formatter_class=layout, add_help=False, allow_abbrev=False
        )

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}\nTry '{self.prog} --help'.")


class Command:
    def __init__(self, function: Callable[..., None], usage: str, *options: Option) -> None:
        self.function, self.usage, self.options = function, usage, options
        self.text = function.__doc__ or ""

    def run(self, name: str, args: list[str]) -> None:
        """Two passes, since argparse can't both mix options with paths and honour `--`."""
        named, positional = _Parser(name), _Parser(name)
        for each in self.options:
            parser = named if each.name.startswith("-") else positional
            parser.add_argument(each.name, **each.settings)
        end = args.index("--") if "--" in args else len(args)
        if any(each in HELP for each in args[:end]):
            return _show_help(f"{name} [OPTIONS] {self.usage}", self.text, named.format_help())
        values, rest = named.parse_known_args(args[:end])
        for word in rest:
            if word.startswith("-") and word != "-":
                known = [each.name for each in self.options]
                named.error(f"No such option '{word}'.{suggestion(word.partition('=')[0], known)}")
        rest = _expanded(rest + args[end + 1 :])
        positional.parse_args(["--", *rest] if rest else [], values)
        return self.function(**vars(values))


def takes(usage: str, *options: Option) -> Callable[[Callable[..., None]], Command]:
    """`usage` shows the positional arguments. The function's docstring is the command's help."""
    return lambda function: Command(function, usage, *options)


class Group:
    def __init__(self, text: str, **commands: "Command | Group") -> None:
        self.text, self.commands = text, commands

    def run(self, name: str, args: list[str]) -> None:
        if args and args[0] in self.commands:
            self.commands[args[0]].run(f"{name} {args[0]}", args[1:])
        elif args and args[0] in HELP:
            summaries = {key: each.text.partition("\n")[0] for key, each in self.commands.items()}
            listed = "".join(f"  {key:<10}{summary}\n" for key, summary in summaries.items())
            _show_help(f"{name} COMMAND ...", self.text, f"commands:\n{listed}")
        elif args:
            _Parser(name).error(f"No such command '{args[0]}'.{suggestion(args[0], self.commands)}")
        else:
            _Parser(name).error(f"name a command: {', '.join(self.commands)}")


def _expanded(args: list[str]) -> list[str]:
    """Windows' shells leave wildcards to the program."""
    if os.name != "nt":
        return args
    from glob import glob

    return [found for each in args for found in glob(each, recursive=True) or [each]]


def _show_help(usage: str, text: str, listed: str) -> None:
    from inspect import cleandoc

    from skillzip_lint.cli.output import show

    show([f"Usage: {usage}".rstrip(), "", f"{cleandoc(text)}\n\n{listed}".rstrip()])
