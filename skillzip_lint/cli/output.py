"""Standard output and the terminal."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from skillzip_lint.basics.errors import UsageError
from skillzip_lint.basics.terminal import Style, printable

QUIET_SECONDS = 0.7
"""A run that is over sooner shows no progress."""
REDRAW_SECONDS = 0.1


def style() -> Style:
    if os.environ.get("NO_COLOR"):
        return Style(colour=False)
    is_terminal = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    return Style(colour=is_terminal or bool(os.environ.get("FORCE_COLOR")))


@contextmanager
def _reader_may_leave() -> Iterator[None]:
    """`skillzip-lint | head` is no error, and must not change the exit code."""
    try:
        yield
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise UsageError(f"can't write the output: {error.strerror}") from error


def show(lines: Iterable[str]) -> None:
    with _reader_may_leave():
        sys.stdout.write("".join(f"{line}\n" for line in lines))
        sys.stdout.flush()


def show_bytes(data: bytes) -> None:
    with _reader_may_leave():
        sys.stdout.buffer.write(data)
        sys.stdout.flush()


def flush() -> None:
    with _reader_may_leave():
        sys.stdout.flush()
        sys.stderr.flush()


def complain(text: str) -> None:
    flush()
    with _reader_may_leave():
        sys.stderr.write("".join(f"{printable(line)}\n" for line in text.split("\n")))


def progress(results: Iterator[Any], total: int, label: str) -> Iterator[Any]:
    """Counts on one line of a terminal, which is blanked at the end."""
    due, line = time.monotonic() + QUIET_SECONDS, ""
    for done, result in enumerate(results, 1):
        yield result
        if time.monotonic() > due and sys.stderr.isatty():
            due, line = time.monotonic() + REDRAW_SECONDS, f"{label} {done:,} of {total:,}"
            print(line, end="\r", file=sys.stderr, flush=True)
    if line:
        print(" " * len(line), end="\r", file=sys.stderr, flush=True)
