"""What `witness-lost` says of the locks themselves: all that would leave a record unwatched."""

import os
import shlex

from skillzip_lint.basics import paths
from skillzip_lint.bundle.findings import Finding, Place
from skillzip_lint.engine.lock_files import Group
from skillzip_lint.engine.results import BundleResult
from skillzip_lint.engine.workspace import Workspace
from skillzip_lint.files.config.settings import Severity
from skillzip_lint.files.formats.lock_conflicts import has_conflict
from skillzip_lint.files.git.commands import NO_FETCH, NO_MONITOR, GitError, git, names

RULE = "witness-lost"


def lock_finding(lock: str, message: str, hint: str, severity: Severity = "error") -> Finding:
    return Finding(Place(lock), message, hint, severity=severity, rule=RULE)


def add_lock_findings(workspace: Workspace, results: list[BundleResult], *, fixing: bool) -> None:
    """A lock belongs to no one bundle, so its findings go to the first that they concern."""
    locks, users = workspace.locks, dict[str, BundleResult]()
    for result in results:
        if RULE in workspace.settings_of(result.path).rules:
            held = [locks.home_of(result.path)] if result.removals else []
            for lock in locks.locks_of(result.path) if result.removals is None else held:
                users.setdefault(lock, result)
    for lock, result in users.items():
        if _is_left_out_by_git(workspace, lock, result.path):
            message = "git ignores the lock, so no other checkout would watch what a fix removed"
            hint = f"git add --force {shlex.quote(workspace.shown(lock))}"
            result.findings += workspace.as_new([lock_finding(lock, message, hint)])
    if results and not fixing and RULE in workspace.settings.rules:
        results[0].findings += workspace.as_new(
            _unsettled(lock, locks.data[lock]) for lock in locks.unsettled
        )
    for group in workspace.strays():
        if workspace.settings.reports(RULE, paths.child(group.folder, paths.SKILL_FILE)):
            if not results:
                results.append(BundleResult(group.folder, paths.name(group.folder), []))
            results[0].findings += workspace.as_new([_stray(group)])


def _is_left_out_by_git(workspace: Workspace, lock: str, root: str) -> bool:
    """A lock is rightly ignored if its bundles are. Git ignores no file that it tracks."""
    repository = workspace.locks.repository_of(paths.parent(lock))
    if repository is None or paths.escapes(lock):
        return False
    files = [paths.relative(p, repository) for p in (lock, paths.child(root, paths.SKILL_FILE))]
    try:
        ignored = git(
            os.path.join(workspace.top, repository),
            *(*NO_MONITOR, "check-ignore", "-z", "--stdin"),
            stdin=os.fsencode("".join(f"./{file}\0" for file in files)),
            env=NO_FETCH,
            may_find_nothing=True,
        )
    except GitError:  # a plain check works without git
        return False
    return names(ignored) == [f"./{files[0]}"]


def _unsettled(lock: str, data: bytes) -> Finding:
    state = "a conflict" if has_conflict(data) else "invalid JSON"
    return lock_finding(
        lock,
        f"a merge has left the lock with {state}",
        "`skillzip-lint --fix --select witness-lost` keeps the records of both sides; "
        "then commit the lock",
        "error" if has_conflict(data) else "warning",
    )


def _stray(group: Group) -> Finding:
    name = group.records[0].bundle or "."
    return lock_finding(
        group.lock,
        f"the lock has records for `{name}`, which is no bundle, so nothing watches them",
        "if it has moved, correct their `bundle`; if it is gone, run `skillzip-lint lock forget`",
        "warning",
    )
