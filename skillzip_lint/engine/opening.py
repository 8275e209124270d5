"""From the paths on a command line to repositories, their settings and their bundles."""

import os
import posixpath
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from typing import NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UsageError
from skillzip_lint.basics.skill_folder import USUAL_SPELLINGS
from skillzip_lint.engine.lock_files import LockFiles
from skillzip_lint.engine.workspace import Workspace
from skillzip_lint.files.config.config_file import CONFIG_FILES, Options
from skillzip_lint.files.config.nearest_config import Configs
from skillzip_lint.files.config.settings import Settings
from skillzip_lint.files.discovery import (
    find_bundles,
    folders_holding,
    has_skill,
    is_test_data,
)
from skillzip_lint.files.folder_tree import FolderTree
from skillzip_lint.files.formats.lock_file import LOCK_FILE
from skillzip_lint.files.git.working_tree import working_tree
from skillzip_lint.files.gitignore import JOURNAL_FOLDER, Ignores
from skillzip_lint.files.tree import Tree
from skillzip_lint.rules.catalog import expand


class Location(NamedTuple):
    """A repository, or a folder that stands in for one, and the paths asked for in it."""

    top: str
    in_git: bool
    starts: tuple[str, ...]


@contextmanager
def workspaces(
    given: Sequence[str], options: Options, *, writing: bool = False
) -> Iterator[Sequence[Workspace]]:
    """The workspaces for these paths, after any interrupted fix in them has been finished."""
    given = given or (".",)
    locations = locate(given)
    with ExitStack() as stack:
        for location in locations:
            stack.enter_context(settled(location.top, writing=writing))
        opened = [open_workspace(location, options) for location in locations]
        _require_bundles(opened, given)
        yield opened


def named_skill(workspace: Workspace, given: str) -> tuple[str, str]:
    """The one bundle that a path means, and the innermost skill of it that the path lies in."""
    root, *others = workspace.roots
    if others:
        example = workspace.shown(root)
        raise UsageError(f"{given} holds {len(others) + 1} bundles: name one, such as {example}")
    start = workspace.starts[0]
    inner = (each for each in (start, *paths.ancestors(start)) if paths.within(each, root))
    return root, next((each for each in inner if has_skill(workspace.tree, each)), root)


def settled(top: str, *, writing: bool) -> AbstractContextManager[None]:
    """Finishes an interrupted fix, and keeps other fixers out if this run may write."""
    if not writing and not os.path.lexists(os.path.join(top, JOURNAL_FOLDER)):
        return nullcontext()
    from skillzip_lint.files.atomic_write import exclusively

    return exclusively(top)


def locate(given: Iterable[str], *, may_be_gone: bool = False) -> list[Location]:
    found: dict[tuple[str, bool], list[str]] = {}
    for path in given:
        if not (may_be_gone or os.path.lexists(path)):
            raise UsageError(f"{path}: no such file or folder")
        folder = os.path.realpath(path if os.path.isdir(path) else os.path.dirname(path) or ".")
        top, in_git = _top_of(folder)
        start = paths.from_disk(folder, top)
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
    bundles = [each for each in chain if _holds_a_skill(each)]
    outermost = bundles[-1] if bundles else folder
    if here in chain and len(here) > 1:
        top = min(here, outermost, key=len)
    else:
        top = os.path.dirname(outermost) if bundles else folder
    # An earlier fix may have been run from further up, and has its verdicts beside its lock.
    locks = LockFiles(top, FolderTree(top, bounded=False), [""])
    used = (group.lock for groups in locks.groups.values() for group in groups)
    return os.path.normpath(os.path.join(top, paths.parent(min(used, key=len, default="")))), False


def _holds_a_skill(folder: str) -> bool:
    """The folders above a path may be huge, so only the usual spellings are looked for."""
    if os.path.isfile(os.path.join(folder, paths.SKILL_FILE)):
        return True
    above, name = os.path.split(folder)
    has_file = any(os.path.isfile(os.path.join(folder, each)) for each in USUAL_SPELLINGS)
    return has_file and has_skill(FolderTree(above, bounded=False), name)


def open_workspace(
    location: Location, options: Options, overlay: Callable[[str, Tree], Tree] | None = None
) -> Workspace:
    top, starts = location.top, location.starts
    tree = working_tree(top, in_git=location.in_git)
    if overlay:
        tree = overlay(top, tree)
    configs = Configs(top, tree, options, expand, tree.checkout.left_out_text)
    found = find_bundles(tree, Ignores(tree), list(starts))
    roots = wanted(found.roots, starts, configs)
    roots = roots or [
        r for r in sorted(found.roots) if not configs.excludes(r, posixpath.commonpath(starts))
    ]
    # One walk finds both, and the check itself then has these listings at hand.
    special = folders_holding(tree, [*starts, *roots], (LOCK_FILE, *CONFIG_FILES))
    own = settings_by_root(configs, roots, special)
    holding = (folder for folder in special if LOCK_FILE in tree.listing(folder))
    locks = LockFiles(top, tree, lock_folders(holding, roots, starts, configs))
    settings = common_settings(own, configs, starts)
    return Workspace(top, tree, settings, roots, locks, own, found.skipped | locks.skipped, starts)


def wanted(folders: Iterable[str], starts: Sequence[str], configs: Configs) -> list[str]:
    """Those that are neither excluded nor data for tests."""
    start = posixpath.commonpath(starts)
    real = (folder for folder in folders if not is_test_data(folder, starts))
    return sorted(folder for folder in real if not configs.excludes(folder, start))


def lock_folders(
    found: Iterable[str], roots: Iterable[str], starts: Sequence[str], configs: Configs
) -> set[str]:
    """Where locks are read: at and above what is checked, and in the wanted ones of `found`."""
    above = {up for path in (*roots, *starts) for up in (path, *paths.ancestors(path))}
    return above.union(wanted(found, starts, configs))


def settings_by_root(configs: Configs, roots: list[str], found: set[str]) -> dict[str, Settings]:
    """`found` are the folders that may hold a config."""
    inner: dict[str, list[str]] = {root: [] for root in roots}
    for folder in sorted(found):
        for root in inner.keys() & set(paths.ancestors(folder)):
            inner[root].append(folder)
    return {root: configs.at(root, inner[root]) for root in roots}


def common_settings(
    own: Mapping[str, Settings], configs: Configs, starts: Sequence[str]
) -> Settings:
    distinct = list({id(each): each for each in own.values()}.values())
    return distinct[0] if len(distinct) == 1 else configs.at(posixpath.commonpath(starts))


def _require_bundles(workspaces: list[Workspace], given: Iterable[str]) -> None:
    if not any(workspace.roots or workspace.strays() for workspace in workspaces):
        causes = "".join(
            f"\n  {workspace.shown(path)} was skipped: {cause}"
            for workspace in workspaces
            for path, cause in sorted(workspace.skipped.items())
        )
        raise UsageError(
            f"no bundle to check: found no SKILL.md in {', '.join(given)} "
            f"that is neither excluded nor ignored by git{causes}"
        )
