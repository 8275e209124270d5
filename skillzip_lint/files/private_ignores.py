"""What git ignores for one user. A check takes no notice of it; what writes or ships files must."""

import posixpath

from skillzip_lint.basics import paths
from skillzip_lint.files.discovery import list_bundle
from skillzip_lint.files.gitignore import Ignores
from skillzip_lint.files.memory_tree import MemoryTree
from skillzip_lint.files.tree import Tree


def with_private_ignores(tree: Tree, folder: str) -> Tree:
    """The same files, for work on `folder`, with `Ignores` that go by all of git's ignore files.

    If git ignores the whole folder and it was asked for anyway, the lines that do so don't count.
    """
    heeding, probe = MemoryTree({}, tree), paths.child(folder, paths.SKILL_FILE)
    lines = tree.checkout.private_ignores.splitlines()
    heeding.private_ignores = "\n".join(lines)
    if Ignores(heeding).covers(probe, "") and not tree.checkout.tracks(folder):
        lines = [line for line in lines if not _covers(line, probe)]
        heeding.private_ignores = "\n".join(lines)
    return heeding


def _covers(line: str, path: str) -> bool:
    empty = MemoryTree({})
    empty.private_ignores = line
    return Ignores(empty).covers(path, "")


def private_files(tree: Tree, root: str) -> list[str]:
    """The files of a bundle that git ignores all the same, or that are symlinks to ignored ones."""
    ignores, entry = Ignores(with_private_ignores(tree, root)), paths.child(root, paths.SKILL_FILE)
    return [
        path
        for path, real in list_bundle(tree, Ignores(tree), root).files.items()
        if path != entry
        and any(ignores.covers(each, posixpath.commonpath([root, each])) for each in {path, real})
        and not tree.checkout.tracks(real)
    ]
