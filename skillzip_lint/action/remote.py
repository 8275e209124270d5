"""The checkout's `origin`: fetching what a shallow clone lacks, and pushing."""

import os
from base64 import b64encode

from skillzip_lint.action.inputs import Context, Pull
from skillzip_lint.files.git.commands import GitError, commit_of, git

DEEPENINGS = (50, 500, 5_000, 50_000)


class Remote:
    def __init__(self, top: str, context: Context) -> None:
        self.top = top
        self._environment = {"GIT_TERMINAL_PROMPT": "0"}
        if token := context.inputs.token.get_secret_value():
            # In the environment, since arguments can be listed and a config file stays behind.
            # The empty value drops the header that actions/checkout may have left.
            secret = b64encode(f"x-access-token:{token}".encode()).decode()
            first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
            self._environment["GIT_CONFIG_COUNT"] = str(first + 2)
            for number, value in enumerate(["", f"AUTHORIZATION: basic {secret}"], first):
                self._environment |= {
                    f"GIT_CONFIG_KEY_{number}": f"http.{context.server_url}/.extraheader",
                    f"GIT_CONFIG_VALUE_{number}": value,
                }

    def _fetch(self, depth: str, *wanted: str) -> None:
        """A full clone is not made shallow: later steps may need its history."""
        is_shallow = git(self.top, "rev-parse", "--is-shallow-repository").strip() == b"true"
        options = ["--quiet", "--no-tags", "--no-recurse-submodules", *[depth] * is_shallow]
        git(self.top, "fetch", *options, "origin", *wanted, env=self._environment)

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
        git(self.top, "push", *options, "origin", target, env=self._environment)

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
