"""The files that git knows and the working tree has lost, asked for while other work goes on."""

import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from skillzip_lint.files.git.commands import NO_FETCH, NO_MONITOR, GitError, names, start

_LIST = "--literal-pathspecs ls-files -z --deleted --with-tree=HEAD --".split()


@contextmanager
def deleted_since_commit(top: str, folder: str) -> Iterator[Callable[[], list[str]]]:
    """Gives a function that waits for the paths. Without git or a commit, there are none."""
    try:
        process = start(
            top, *NO_MONITOR, *_LIST, folder or ".", env=NO_FETCH, stderr=subprocess.DEVNULL
        )
    except GitError:
        yield list
        return
    with process:
        yield lambda: names(process.communicate()[0])
