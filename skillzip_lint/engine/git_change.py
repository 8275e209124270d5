"""One change to a repository: the tree before it, the tree after it, and what differs."""

import os
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from skillzip_lint.basics import paths
from skillzip_lint.basics.percent_escapes import quote
from skillzip_lint.files.discovery import has_skill
from skillzip_lint.files.folder_tree import FolderTree
from skillzip_lint.files.git import file_lists
from skillzip_lint.files.git.commands import commit_of, fork_point, last_commit
from skillzip_lint.files.git.file_lists import Difference
from skillzip_lint.files.git.git_trees import EarlierTree, TrackedTree
from skillzip_lint.files.git.objects import Objects
from skillzip_lint.files.git.working_tree import working_tree
from skillzip_lint.files.misnamed_skills import SPELLINGS
from skillzip_lint.files.tree import Tree

_MARKDOWN = (":(icase)*.md", ":(icase)*.markdown")


class Delta:
    def __init__(
        self,
        top: str,
        head: Tree,
        objects: Objects,
        difference: Difference,
        index: dict[str, str],
        touched: set[str],
        is_staged: bool = True,
        unstaged: Collection[str] = (),
        is_checked_out: bool = True,
    ) -> None:
        self.top, self.head, self.objects = top, head, objects
        self.difference, self.index = difference, index
        self.touched = touched
        """The paths whose bundles are to be checked."""
        self.is_staged = is_staged
        """Whether `head` holds only what git is about to commit."""
        self.unstaged = unstaged
        """Files of `head` that are not as they are on disk."""
        self.is_checked_out = is_checked_out
        """If not, `head` is another commit, which the config and locks on disk say nothing of."""
        self.stashed: Collection[str] = ()
        """Files whose unstaged edits pre-commit will put back after the hook."""
        self._searches: dict[object, list[str] | None] = {}

    @cached_property
    def base(self) -> Tree:
        return EarlierTree(self.head, self.difference.old, self.objects)

    @cached_property
    def roots(self) -> set[str]:
        """Every bundle after the change, found without walking the tree."""
        known = (*self.index, *self.difference.old)
        files = {path for path in known if paths.name(path) in SPELLINGS} - self.difference.deleted
        folders = {
            paths.parent(path)
            for path in files
            if paths.name(path) == paths.SKILL_FILE or has_skill(self.head, paths.parent(path))
        }
        return {folder for folder in folders if folders.isdisjoint(paths.ancestors(folder))}

    @cached_property
    def symlinks(self) -> list[str]:
        return [path for path, details in self.index.items() if details.startswith("120000")]

    def naming(self, names: Iterable[str], *, only_markdown: bool = False) -> list[str]:
        """Every file that may hold one of these names, before the change or after it."""
        words = frozenset(
            each for name in names for each in (name, quote(os.fsencode(name))) if each
        )
        key = words, only_markdown
        if key not in self._searches:
            pathspecs = _MARKDOWN * only_markdown
            self._searches[key] = file_lists.holding(self.top, words, pathspecs) if words else []
        found = self._searches[key]
        return sorted(
            {*(self.index if found is None else found), *self.unstaged, *self.difference.old}
        )


def since(top: str, ref: str) -> Delta:
    """The working tree, new files included, against where it left `ref`."""
    found = file_lists.difference(top, fork_point(top, ref))
    for path in file_lists.untracked(top):
        found.old.setdefault(path, None)
        found.deleted.discard(path)
    index = file_lists.indexed(top)
    head = working_tree(top)
    return Delta(top, head, Objects(top), found, index, set(found.old), is_staged=False)


def staged(top: str) -> Delta:
    """The index against the last commit."""
    delta = _tracked(top, last_commit(top))
    unstaged = file_lists.difference(top).old
    delta.head, delta.unstaged = EarlierTree(delta.head, unstaged, delta.objects), unstaged
    return delta


def from_pre_commit(top: str, files: Sequence[str], *, writing: bool) -> Delta:
    """What pre-commit asks about: the files that it names, and those that it can't, being deleted.

    Only the names tell a commit from `--all-files`. For a commit, pre-commit has put unstaged edits
    aside, so in both cases the text on disk is the one that is meant.
    """
    start, end = (os.environ.get(f"PRE_COMMIT_{side}_REF") for side in ("FROM", "TO"))
    delta = _between(top, start, end) if start and end else _tracked(top, last_commit(top))
    # pre-commit names only the files that are on disk.
    absent = {path for path in delta.unstaged if not os.path.lexists(os.path.join(top, path))}
    delta.touched &= absent | delta.difference.deleted
    delta.touched |= {file.replace(os.sep, "/") for file in files}
    if writing:
        from skillzip_lint.files.git.stashed_edits import stashed_files

        delta.stashed = stashed_files(top)
    return delta


def _between(top: str, start: str, end: str) -> Delta:
    """A commit, whichever one is checked out, against where it left `start`."""
    objects, found = Objects(top), file_lists.difference(top, fork_point(top, start, end), end)
    tracked = TrackedTree(FolderTree(top), file_lists.indexed(top), objects)
    elsewhere = file_lists.difference(top, end).old
    head, index = EarlierTree(tracked, elsewhere, objects), file_lists.committed(top, end)
    delta = Delta(top, head, objects, found, index, set(found.old), unstaged=elsewhere)
    delta.is_checked_out = commit_of(top, end) == commit_of(top, "HEAD")
    return delta


def _tracked(top: str, base: str) -> Delta:
    objects, index = Objects(top), file_lists.indexed(top)
    found = file_lists.difference(top, "--cached", base)
    tree = TrackedTree(FolderTree(top), index, objects)
    return Delta(top, tree, objects, found, index, set(found.old))
