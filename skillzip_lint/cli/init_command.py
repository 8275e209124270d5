"""`skillzip-lint init`."""

import os
import re
from contextlib import chdir

from skillzip_lint.basics.errors import UsageError
from skillzip_lint.basics.terminal import printable
from skillzip_lint.cli import output
from skillzip_lint.cli.parsing import option, takes
from skillzip_lint.cli.project_setup import Source, installed_source, set_up
from skillzip_lint.engine.opening import locate
from skillzip_lint.hook.events import HOSTS


@takes(
    "",
    option(
        "--host",
        help="Add the hook for this host too, though the repository shows no sign of it.",
        dest="hosts",
        choices=list(HOSTS),
        action="append",
        default=[],
    ),
    option(
        "--source",
        metavar="OWNER/NAME@REF",
        help="Where skillzip-lint is on GitHub.  [default: where it was installed from]",
    ),
)
def command(hosts: list[str], source: str | None) -> None:
    """Set up this repository: the config, a baseline, pre-commit, the workflow and agents' hooks.

    It creates files and adds entries, never changes what is there, and says what it did.
    """
    given = re.fullmatch(r"([\w.-]+/[\w.-]+)@([\w./-]+)", source or "")
    if source is not None and not given:
        raise UsageError("--source takes OWNER/NAME@REF, where REF is a commit or a tag")
    (location,) = locate(["."])
    top = location.top if location.in_git else os.getcwd()
    with chdir(top):
        origin = Source(*given.groups()) if given else installed_source()
        for done in set_up(hosts, origin, in_git=location.in_git):
            output.show(map(printable, done.splitlines()))
