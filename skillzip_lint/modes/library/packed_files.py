"""What goes into a pack: all under a folder but `.git` and what git ignores."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path

from skillzip_lint.basics import paths
from skillzip_lint.files.git.working_tree import working_tree
from skillzip_lint.files.gitignore import Ignores
from skillzip_lint.files.private_ignores import with_private_ignores
from skillzip_lint.files.tree import Tree


def listed(
    source: Path, tree: Tree, start: str, notices: list[str]
) -> Iterator[tuple[str, os.stat_result]]:
    """Paths from `source`, which is `start` in the tree. A folder comes before what it holds."""
    if absent := [path for path in tree.checkout.left_out if paths.within(path, start)]:
        notices.append(f"the pack lacks what the sparse checkout leaves out, such as {absent[0]}")
    todo = [("", source.stat(), start, Ignores(with_private_ignores(tree, start)))]
    while todo:
        path, status, in_tree, ignores = todo.pop()
        yield path, status
        names = os.listdir(source / path) if stat.S_ISDIR(status.st_mode) else []
        if path and ".git" in names:  # another repository, with an index and ignores of its own
            inner = working_tree(os.path.realpath(source / path))
            in_tree, ignores = "", Ignores(with_private_ignores(inner, ""))
        for name in sorted(set(names) - {".git"}, reverse=True):
            below, own = paths.child(path, name), paths.child(in_tree, name)
            status = (source / below).lstat()
            if ignores.git_ignores(own, stat.S_ISDIR(status.st_mode)):
                notices.append(f"{source / below} was left out: git ignores it")
            else:
                todo.append((below, status, own, ignores))
