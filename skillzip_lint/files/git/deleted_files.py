"""The files that the last commit has and the working tree has lost. Git runs beside other work."""

import os
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from skillzip_lint.files.git.commands import NO_FETCH, NO_MONITOR, GitError, names, start
from skillzip_lint.files.tree import Tree

_LIST = "--literal-pathspecs ls-tree -r -z --name-only HEAD --".split()


@contextmanager
def deleted_since_commit(top: str, tree: Tree, folder: str) -> Iterator[Callable[[], list[str]]]:
    """Gives a function that waits for the paths. Without git or a commit, there are none."""
    try:
        process = start(
            top, *NO_MONITOR, *_LIST, folder or ".", env=NO_FETCH, stderr=subprocess.DEVNULL
        )
    except GitError:
        yield list
        return
    with process:
        yield lambda: [p for p in names(process.communicate()[0]) if _is_gone(top, tree, p)]


def _is_gone(top: str, tree: Tree, path: str) -> bool:
    """The listings are at hand. Only the disk knows whether it takes another spelling for this."""
    folder, _, name = path.rpartition("/")
    return name not in tree.listing(folder) and not os.path.lexists(os.path.join(top, path))
