"""The checkout's `origin`: fetching what a shallow clone lacks, and pushing."""

import os
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from skillzip_lint.action.inputs import Context, Pull
from skillzip_lint.files.config.config_file import CONFIG_FILES
from skillzip_lint.files.formats.lock_file import LOCK_FILE, VERDICTS_FILE
from skillzip_lint.files.git.commands import GitError, commit_of, git
from skillzip_lint.files.git.working_tree import GitCheckout

DEEPENINGS = (50, 500, 5_000, 50_000)
SETTINGS_FILES = (*CONFIG_FILES, LOCK_FILE, VERDICTS_FILE, ".gitignore")


@contextmanager
def git_access(top: str, context: Context) -> Iterator["Remote"]:
    """Gives every git command the token, since in a partial clone any of them may have to fetch.

    It goes in the environment: arguments can be listed, and a config file stays behind.
    """
    settings = []
    if Path(top).is_relative_to(os.path.realpath(".")):
        # In a container job, the workspace belongs to another user.
        settings.append(("safe.directory", Path(top).as_posix()))
    if token := context.inputs.token.get_secret_value():
        secret = b64encode(f"x-access-token:{token}".encode()).decode()
        header = f"http.{context.server_url}/.extraheader"
        # The empty value drops the header that actions/checkout may have left.
        settings += [(header, ""), (header, f"AUTHORIZATION: basic {secret}")]
    earlier, first = dict(os.environ), int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    os.environ.update(GIT_TERMINAL_PROMPT="0", GIT_CONFIG_COUNT=str(first + len(settings)))
    for number, (key, value) in enumerate(settings, first):
        os.environ.update({f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value})
    try:
        yield Remote(top)
    finally:
        os.environ.clear()
        os.environ.update(earlier)


class Remote:
    def __init__(self, top: str) -> None:
        self.top = top

    def fetch_settings(self) -> None:
        """The files that decide how skills are checked, if a sparse checkout came without them."""
        checkout = GitCheckout(self.top)
        wanted = (path for path in checkout.unfetched if path.endswith(SETTINGS_FILES))
        if objects := "".join(f"{checkout.left_out[path].object}\n" for path in wanted):
            git(self.top, "cat-file", "--batch-check", stdin=objects.encode())

    def _fetch(self, depth: str, *wanted: str) -> None:
        """A full clone is not made shallow: later steps may need its history."""
        is_shallow = git(self.top, "rev-parse", "--is-shallow-repository").strip() == b"true"
        options = ["--quiet", "--no-tags", "--no-recurse-submodules"]
        if is_shallow:
            options.append(depth)
        git(self.top, "fetch", *options, "origin", *wanted)

    def commit(self, sha: str) -> str:
        if not commit_of(self.top, sha):
            self._fetch("--depth=1", sha)
        return sha

    def tip(self, branch: str) -> str:
        self._fetch("--depth=1", f"refs/heads/{branch}")
        return git(self.top, "rev-parse", "FETCH_HEAD").decode().strip()

    def push(self, commit: str, branch: str) -> None:
        options = ["--quiet", "--no-verify", "--no-follow-tags", "--recurse-submodules=no"]
        target = f"{commit}:refs/heads/{branch}"
        git(self.top, "push", *options, "origin", target)

    def base_of(self, pull: Pull) -> str:
        """The commit that the checkout differs from by this pull request alone."""
        # By default that is GitHub's test merge, on which earlier steps may have committed.
        for commit in git(self.top, "rev-list", "--first-parent", "-n10", "HEAD").decode().split():
            parents = self._parents(commit)
            if parents[1:] == [pull.head_sha]:
                return self.commit(parents[0])
        self.commit(pull.base_sha)
        for commits in DEEPENINGS:
            if found := git(self.top, "merge-base", pull.base_sha, "HEAD", may_find_nothing=True):
                return found.decode().strip()
            self._fetch(f"--deepen={commits}", pull.base_sha, pull.head_sha)
        raise GitError("the checkout shares no history with the pull request's base")

    def _parents(self, commit: str) -> list[str]:
        """From the object itself: to `git log`, the last commit of a shallow clone has none."""
        header = git(self.top, "cat-file", "commit", commit).partition(b"\n\n")[0]
        return [line[7:].decode() for line in header.split(b"\n") if line.startswith(b"parent ")]
