"""`skillzip-lint hook`. The console script calls `answer` itself, without loading the parser."""

from skillzip_lint.cli.parsing import option, takes
from skillzip_lint.hook.events import HOSTS, answer


@takes("HOST", option("host", choices=list(HOSTS), metavar="HOST"))
def command(host: str) -> None:
    """Tell an agent what its edit did to a skill.

    Reads the host's hook event on stdin, and prints the host's kind of reply if anything is new.
    It always exits 0. `skillzip-lint init` adds it to the settings of a repository's hosts.
    """
    answer(host)
