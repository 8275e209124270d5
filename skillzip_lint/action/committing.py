"""`fix: commit`: one commit on top of the pull request's branch. The checkout is not touched."""

import os
import tempfile
from collections.abc import Mapping
from contextlib import closing
from typing import NamedTuple

from skillzip_lint.action.inputs import Pull
from skillzip_lint.action.remote import Remote
from skillzip_lint.basics import paths
from skillzip_lint.engine.lock_files import LockFiles
from skillzip_lint.engine.results import BundleResult, Report
from skillzip_lint.engine.workspace import Workspace
from skillzip_lint.files.folder_tree import FolderTree
from skillzip_lint.files.formats.lock_file import LOCK_FILE, Removal
from skillzip_lint.files.git import file_lists
from skillzip_lint.files.git.commands import GitError, git
from skillzip_lint.files.git.git_trees import EarlierTree
from skillzip_lint.files.git.objects import Objects
from skillzip_lint.files.tree import Changes
from skillzip_lint.reports.fixes import savings

ATTEMPTS = 3
BOT = {
    "NAME": "github-actions[bot]",
    "EMAIL": "41898282+github-actions[bot]@users.noreply.github.com",
}


class Pushed(NamedTuple):
    commit: str = ""
    bundles: tuple[BundleResult, ...] = ()
    notes: tuple[str, ...] = ()


def push_fix(remote: Remote, pull: Pull, workspace: Workspace, fixed: Report) -> Pushed:
    """A fix was audited on the checkout, so it goes only to bundles that the branch has alike."""
    changed = [bundle for bundle in fixed.bundles if bundle.changes]
    tried, failure = "", ""
    for _ in range(ATTEMPTS):
        tip = remote.tip(pull.branch)
        if tip == tried:
            break
        ready = _same_on(tip, workspace, changed, has_moved=tip != pull.head_sha)
        cause = (
            "the branch has moved on"
            if tip != pull.head_sha
            else "the branch lacks changes to it from the base"
        )
        notes = tuple(f"`{b.path}` was not fixed: {cause}" for b in changed if b not in ready)
        if not ready:
            return Pushed(notes=notes)
        commit = _commit(workspace, tip, ready)
        try:
            remote.push(commit, pull.branch)
            return Pushed(commit, tuple(ready), notes)
        except GitError as error:
            tried, failure = tip, str(error)
    raise GitError(failure)


def _same_on(
    tip: str, workspace: Workspace, bundles: list[BundleResult], *, has_moved: bool
) -> list[BundleResult]:
    top, settings = workspace.top, workspace.own_settings.values()
    differing = {*file_lists.difference(top, tip).old, *file_lists.untracked(top)}
    declared = {path for each in settings for path in each.texts}
    declared |= {each.environment.path for each in settings if each.environment}
    if has_moved and any(
        path in declared or paths.name(path) == "skillzip.toml" for path in differing
    ):
        return []
    files = (path for path in differing if paths.name(path) != LOCK_FILE)
    folders = {folder or "." for path in files for folder in paths.ancestors(path)}
    return [bundle for bundle in bundles if bundle.path not in folders]


def _locks_on(
    tip: str, workspace: Workspace, records: Mapping[str, tuple[Removal, ...]]
) -> Changes:
    top, old = workspace.top, file_lists.difference(workspace.top, tip).old
    folders = {up for root in records for up in (root, *paths.ancestors(root))}
    with closing(Objects(top)) as objects:
        tree = EarlierTree(FolderTree(top), dict.fromkeys(file_lists.untracked(top)) | old, objects)
        changes = LockFiles(top, tree, folders).changes(records)
    return {path: change.new for path, change in changes.items() if not paths.escapes(path)}


def _commit(workspace: Workspace, tip: str, bundles: list[BundleResult]) -> str:
    top = workspace.top
    modes = {path: details.split()[0] for path, details in file_lists.committed(top, tip).items()}
    files = {path: change.new for bundle in bundles for path, change in bundle.changes.items()}
    records = {paths.join("", b.path): b.removals for b in bundles if b.removals is not None}
    if records:  # the base may have added to the lock since the branch left it
        files |= _locks_on(tip, workspace, records)
    lines = []
    for path, data in files.items():
        entry = b"0 " + b"0" * len(tip)
        if data is not None:
            blob = git(top, "hash-object", "-w", "--stdin", f"--path={path}", stdin=data).strip()
            entry = b"%s %s" % (modes.get(path, "100644").encode(), blob)
        lines.append(b"%s\t%s\0" % (entry, os.fsencode(path)))
    with tempfile.TemporaryDirectory() as folder:
        index = {"GIT_INDEX_FILE": os.path.join(folder, "index")}
        git(top, "read-tree", tip, env=index)
        git(top, "update-index", "-z", "--index-info", stdin=b"".join(lines), env=index)
        # Without the option, a partial clone would fetch every file of the repository.
        tree = git(top, "write-tree", "--missing-ok", env=index).decode().strip()
    # No name goes into the message: GitHub acts on mentions and "fixes #1" there too.
    message = f"Apply skillzip-lint's fixes\n\n{savings([e for b in bundles for e in b.edits])}.\n"
    bot = {f"GIT_{role}_{key}": BOT[key] for role in ("AUTHOR", "COMMITTER") for key in BOT}
    made = git(
        top, "commit-tree", "--no-gpg-sign", "-p", tip, tree, stdin=message.encode(), env=bot
    )
    return made.decode().strip()
