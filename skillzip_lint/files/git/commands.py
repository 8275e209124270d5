"""Running git.

The environment is passed on whole: during `commit -a`, `GIT_INDEX_FILE` names the index to read.
"""

import os
import subprocess
from collections.abc import Mapping

from skillzip_lint.basics.errors import UsageError

# A plain check may be run on a download, whose `.git/config` must not get a program started,
# and in a partial clone, where git would fetch each object that it misses.
NO_MONITOR = ("-c", "core.fsmonitor=false")
NO_FETCH = {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1"}


class GitError(UsageError):
    pass


def start(
    top: str, *args: str, env: Mapping[str, str] | None = None, stderr: int = subprocess.PIPE
) -> "subprocess.Popen[bytes]":
    try:
        return subprocess.Popen(
            ["git", *args],
            cwd=top,
            env={**os.environ, "GIT_OPTIONAL_LOCKS": "0", **(env or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
        )
    except OSError as error:
        raise GitError(f"git can't be run: {error.strerror}") from error


def git(
    top: str,
    *args: str,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    may_find_nothing: bool = False,
) -> bytes:
    """What the command prints. Exit code 1 is how some of them say that they found nothing."""
    process = start(top, *args, env=env)
    out, err = process.communicate(stdin)
    if process.returncode and not (may_find_nothing and process.returncode == 1):
        command = args[2] if args[0] == "-c" else args[0]
        raise GitError(f"`git {command}` failed: {err.decode(errors='replace').strip()}")
    return out


def git_offline(top: str, *args: str) -> bytes:
    return git(top, *NO_MONITOR, *args, env=NO_FETCH)


def names(output: bytes) -> list[str]:
    """The fields of what `-z` printed."""
    return os.fsdecode(output).split("\0")[:-1]


def commit_of(top: str, ref: str) -> str | None:
    found = git(
        top,
        "rev-parse",
        "-q",
        "--verify",
        "--end-of-options",
        ref + "^{commit}",
        may_find_nothing=True,
    )
    return found.decode().strip() or None


def fork_point(top: str, ref: str, head: str = "HEAD") -> str:
    """Where `head` left `ref`, so that later work on `ref` isn't taken for its own.

    A shallow clone can't tell, and then `ref` itself is the base.
    """
    commit, tip = commit_of(top, ref), commit_of(top, head)
    if not commit:
        raise GitError(f"git knows no commit `{ref}` here; in a shallow clone, fetch it first")
    shared = git(top, "merge-base", commit, tip, may_find_nothing=True) if tip else b""
    return shared.decode().strip() or commit


def last_commit(top: str) -> str:
    """HEAD, or the empty tree before the first commit."""
    return commit_of(top, "HEAD") or git(top, "hash-object", "-ttree", "--stdin").decode().strip()
