"""Which of the skills beside a skill have a file at the same place."""

from bisect import bisect_left

from skillzip_lint.basics import paths
from skillzip_lint.files.tree import Kind, Tree

EACH_SIDE = 6
"""Similar skills have names that sort together, and a folder may hold thousands."""
MIN_FOR_A_CONVENTION = 3


def neighbours_with(tree: Tree, skill: str, local: str) -> list[str]:
    beside, first = paths.parent(skill), local.partition("/")[0]
    names = tree.folders_in(beside) if skill else []
    at = bisect_left(names, paths.name(skill))
    nearest = names[max(at - EACH_SIDE, 0) : at + EACH_SIDE + 1]
    return [
        folder
        for folder in (paths.child(beside, name) for name in nearest)
        if folder != skill
        and first in tree.listing(folder)
        and tree.kind(paths.join(folder, local)) is Kind.FILE
    ]


def is_a_convention(tree: Tree, skill: str, local: str) -> bool:
    """Whether the skills of this repository usually have such a file."""
    return len(neighbours_with(tree, skill, local)) >= MIN_FOR_A_CONVENTION
