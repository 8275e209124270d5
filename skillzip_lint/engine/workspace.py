"""From the paths on a command line to repositories, their settings and their bundles."""

import os
import posixpath
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from skillzip_lint import paths
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.inbound import Roots, roots_by_name
from skillzip_lint.config.loading import Options, load_settings
from skillzip_lint.config.settings import Settings
from skillzip_lint.errors import UnreadableError, UsageError
from skillzip_lint.git.checkout import working_tree
from skillzip_lint.lock.records import LOCK_FILE, Removal, parse_lock
from skillzip_lint.rules.catalog import expand
from skillzip_lint.sources.discovery import (
    find_bundles,
    has_skill,
    is_test_data,
    list_bundle,
    markdown_bytes,
)
from skillzip_lint.sources.folder import FolderTree
from skillzip_lint.sources.ignore import Ignores
from skillzip_lint.sources.tree import Kind, Tree

BYTES_A_SECOND = 5_000_000


class Location(NamedTuple):
    """A repository, or a folder that stands in for one, and the paths asked for in it."""

    top: str
    in_git: bool
    starts: tuple[str, ...]


@dataclass
class Workspace:
    top: str
    tree: Tree
    settings: Settings
    roots: list[str]
    skipped: Mapping[str, str] = field(default_factory=dict)
    """Folders that could not be searched, with the cause."""
    starts: tuple[str, ...] = ("",)
    """The paths that the user named."""
    shown_from_top: bool = False
    """GitHub wants paths from the repository's root, wherever the run was started."""
    deleted: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For each bundle, the files that git has and the working tree hasn't, once they are known."""

    @contextmanager
    def learning_deletions(self) -> Iterator[None]:
        """Git looks for them while the block runs."""
        if not (self.tree.bounded and self.roots and "broken-path" in self.settings.rules):
            yield
            return
        from skillzip_lint.git.deletions import deleted_since_commit

        roots, found = set(self.roots), dict[str, list[str]]()
        with deleted_since_commit(self.top, posixpath.commonpath(self.roots)) as wait:
            yield
            for path in wait():
                for root in roots.intersection(paths.ancestors(path)):
                    found.setdefault(root, []).append(path)
        self.deleted = {root: tuple(files) for root, files in found.items()}

    @cached_property
    def lock_data(self) -> bytes | None:
        if LOCK_FILE not in self.tree.listing(""):
            return None
        if self.tree.own_kind(LOCK_FILE) is not Kind.FILE:
            raise UsageError(f"{LOCK_FILE} can't be read: it is not a regular file")
        try:
            return self.tree.load(LOCK_FILE)
        except UnreadableError as error:
            raise UsageError(f"{LOCK_FILE} can't be read: {error}") from error

    @cached_property
    def removals(self) -> dict[str, tuple[Removal, ...]]:
        """The lock's records by bundle. Those of a bundle that has moved go with it."""
        found: dict[str, list[Removal]] = {}
        for removal in parse_lock(self.lock_data) if self.lock_data else ():
            found.setdefault(removal.bundle, []).append(removal)
        for old in [root for root in found if not has_skill(self.tree, root)]:
            homes = [r for r in self.roots if r not in found and self._fits(r, found[old])]
            homes = [root for root in homes if paths.name(root) == paths.name(old)] or homes
            if len(homes) == 1:
                found[homes[0]] = [each._replace(bundle=homes[0]) for each in found.pop(old)]
        return {root: tuple(removals) for root, removals in found.items()}

    def _fits(self, root: str, removals: list[Removal]) -> bool:
        """Whether the files that the records are about stand under `root`, with the same titles."""
        for path, headings in {(each.place.path, each.place.headings[:1]) for each in removals}:
            try:
                data = self.tree.read(paths.child(root, path))
            except UnreadableError:
                return False
            if not headings or headings[0].lstrip("# ").encode() not in data:
                return paths.name(root) == paths.name(removals[0].bundle)
        return True

    @cached_property
    def by_name(self) -> Roots:
        return roots_by_name(self.roots)

    def bundle(self, root: str, inbound: Mapping[str, str] | None = None) -> Bundle:
        removals, deleted = self.removals.get(root, ()), self.deleted.get(root, ())
        return Bundle(
            self.tree, root, self.settings, inbound=inbound, removals=removals, deleted=deleted
        )

    def seconds(self, root: str) -> float:
        """A guess at how long a bundle takes to check."""
        contents = list_bundle(self.tree, Ignores(self.tree), root)
        return markdown_bytes(self.tree, contents) / BYTES_A_SECOND

    @cached_property
    def is_here(self) -> bool:
        """Whether the top is the working directory."""
        return os.path.realpath(".") == self.top

    def shown(self, path: str) -> str:
        """A path of the tree, relative to the working directory."""
        if self.is_here or (self.shown_from_top and self.tree.bounded):
            return path or "."
        if path not in self._shown:
            self._shown[path] = os.path.relpath(os.path.join(self.top, path)).replace(os.sep, "/")
        return self._shown[path]

    @cached_property
    def _shown(self) -> dict[str, str]:
        return {}


def locate(given: Iterable[str]) -> list[Location]:
    found: dict[tuple[str, bool], list[str]] = {}
    for path in given:
        if not os.path.lexists(path):
            raise UsageError(f"{path}: no such file or folder")
        folder = os.path.realpath(path if os.path.isdir(path) else os.path.dirname(path) or ".")
        top, in_git = _top_of(folder)
        start = os.path.relpath(folder, top).replace(os.sep, "/")
        start = "" if start == "." else start
        if not os.path.isdir(path):
            start = paths.child(start, os.path.basename(path))
        found.setdefault((top, in_git), []).append(start)
    return [Location(*key, tuple(starts)) for key, starts in sorted(found.items())]


def _top_of(folder: str) -> tuple[str, bool]:
    chain = [folder]
    while (above := os.path.dirname(chain[-1])) != chain[-1]:
        chain.append(above)
    for each in chain:
        if os.path.lexists(os.path.join(each, ".git")):
            return each, True
    here = os.path.realpath(".")
    bundles = [each for each in chain if os.path.isfile(os.path.join(each, paths.SKILL_FILE))]
    outermost = bundles[-1] if bundles else folder
    if here in chain and len(here) > 1:
        top = min(here, outermost, key=len)
    else:
        top = os.path.dirname(outermost) if bundles else folder
    # An earlier fix may have been run from further up, and its removals must still be watched.
    return next((up for up in chain[chain.index(top) :] if _has_records(up, top)), top), False


def _has_records(folder: str, top: str) -> bool:
    """Whether the folder has a lock that speaks of a bundle at or under `top`."""
    if not os.path.isfile(os.path.join(folder, LOCK_FILE)):
        return False
    try:
        removals = parse_lock(FolderTree(folder).load(LOCK_FILE))
    except (UnreadableError, UsageError):
        return False
    inner = os.path.relpath(top, folder).replace(os.sep, "/")
    return inner == "." or any(paths.within(each.bundle, inner) for each in removals)


def open_workspace(location: Location, options: Options, tree: Tree | None = None) -> Workspace:
    tree = tree or working_tree(location.top, in_git=location.in_git)
    shared = posixpath.commonpath(location.starts)
    settings = load_settings(location.top, shared, options, expand, tree.checkout.left_out_text)
    found = find_bundles(tree, Ignores(tree), list(location.starts))
    roots = [
        r for r in sorted(found.roots) if not settings.excludes(paths.child(r, paths.SKILL_FILE))
    ]
    roots = [root for root in roots if not is_test_data(root, location.starts)] or roots
    return Workspace(location.top, tree, settings, roots, found.skipped, location.starts)


def require_bundles(workspaces: list[Workspace], given: Iterable[str]) -> None:
    if not any(workspace.roots for workspace in workspaces):
        causes = "".join(
            f"\n  {workspace.shown(path)} was skipped: {cause}"
            for workspace in workspaces
            for path, cause in sorted(workspace.skipped.items())
        )
        raise UsageError(
            f"no bundle to check: found no SKILL.md in {', '.join(given)} "
            f"that is neither excluded nor ignored by git{causes}"
        )
