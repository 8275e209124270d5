"""`skillzip-lint server`."""

import sys
from importlib.util import find_spec

from skillzip_lint.basics.errors import UsageError
from skillzip_lint.cli.parsing import flag, takes


@takes("", flag("--stdio", "Changes nothing. Some editors add it."))
def command(stdio: bool) -> None:
    """Run the language server, on stdin and stdout."""
    if not find_spec("pygls"):
        raise UsageError("the language server needs pygls: install skillzip-lint's `server` extra")
    from skillzip_lint.server.language_server import server

    # pygls closes the stream that it is given, and ours is flushed once more at the end.
    with open(sys.stdout.fileno(), "wb", closefd=False) as stdout:
        server.start_io(sys.stdin.buffer, stdout)
