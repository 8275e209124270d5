"""Asking git which files there are, which of them changed, and which hold a word."""

import os
from collections.abc import Collection, Iterable
from typing import NamedTuple

from skillzip_lint.files.git.commands import git, names
from skillzip_lint.files.git.objects import Stored
from skillzip_lint.files.git.working_tree import GitCheckout

MAX_SEARCH_WORDS = 24
"""With more, `git grep` takes longer than reading every file does."""


def indexed(top: str) -> dict[str, str]:
    """Each path of the index, with its mode and object as `ls-files --stage` prints them."""
    lines = (line.partition("\t") for line in names(git(top, "ls-files", "--stage", "-z")))
    return {path: details for details, _, path in lines}


def committed(top: str, commit: str) -> dict[str, str]:
    """Each path of a commit, with its mode, type and object."""
    lines = (line.partition("\t") for line in names(git(top, "ls-tree", "-r", "-z", commit)))
    return {path: details for details, _, path in lines}


def untracked(top: str) -> list[str]:
    """New files that are not ignored. Another repository's clone is none."""
    found = names(git(top, "ls-files", "--others", "--exclude-standard", "-z"))
    return [path for path in found if not path.endswith("/")]


class Difference(NamedTuple):
    old: dict[str, Stored | None]
    """What stood at each path that differs; None if nothing did."""
    deleted: set[str]
    renamed: dict[str, str]
    """The new path for each old one. The old ones count as deleted too."""


def difference(top: str, *sides: str) -> Difference:
    """`git diff` between these sides, whatever the user has configured for it."""
    plain = "--raw -z --no-abbrev --no-relative --no-ext-diff --ignore-submodules --find-renames"
    fields = iter(names(git(top, "diff", *plain.split(), "--ita-invisible-in-index", *sides, "--")))
    found = Difference({}, set(), {})
    for header in fields:
        mode, _, old, _, status = header[1:].split()
        path = next(fields)
        if status == "U":  # a conflict that is still open has no version of its own
            continue
        found.old[path] = None if status == "A" else Stored(mode, old)
        if status[0] in "DR":
            found.deleted.add(path)
        if status[0] == "R":
            found.renamed[path] = next(fields)
            found.old.setdefault(found.renamed[path], None)
    return found


def holding(top: str, words: Collection[str], pathspecs: Iterable[str]) -> list[str] | None:
    """The tracked files that hold one of these words on disk, or None if any file may."""
    if len(words) > MAX_SEARCH_WORDS or GitCheckout(top).left_out:
        return None
    patterns = b"".join(os.fsencode(word) + b"\n" for word in words)
    options = "-l -z -I -F --no-color --no-recurse-submodules -f - --".split()
    return names(git(top, "grep", *options, *pathspecs, stdin=patterns, may_find_nothing=True))
