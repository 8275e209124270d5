"""The working tree as a full checkout would have it, and what git ignores in it."""

import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cached_property

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UnreadableError, UsageError
from skillzip_lint.files.checkout_facts import Checkout
from skillzip_lint.files.folder_tree import FolderTree
from skillzip_lint.files.git.commands import GitError, git_offline, names
from skillzip_lint.files.git.objects import Objects, Stored
from skillzip_lint.files.tree import Kind, Tree


class GitCheckout(Checkout):
    """Git is only started once there is something to ask it."""

    def __init__(self, top: str) -> None:
        self._top = top
        self._objects = Objects(top, may_fetch=False)

    @cached_property
    def is_sparse(self) -> bool:
        own = os.path.join(self._top, ".git")
        # In a worktree or a submodule, it is a file that names the folder.
        with suppress(OSError), open(own, "rb") as file:
            own = os.path.join(self._top, os.fsdecode(file.read()).removeprefix("gitdir:").strip())
        return os.path.exists(os.path.join(own, "info", "sparse-checkout"))

    @cached_property
    def left_out(self) -> Mapping[str, Stored]:
        if not self.is_sparse:
            return {}
        try:
            listed = names(git_offline(self._top, "ls-files", "-t", "--stage", "-z"))
        except GitError as error:
            raise UsageError(f"can't tell what this sparse checkout leaves out: {error}") from error
        return {
            path: Stored(*details.split()[1:3])
            for details, _, path in (line.partition("\t") for line in listed if line[0] == "S")
            if not os.path.lexists(os.path.join(self._top, path))
        }

    @cached_property
    def unfetched(self) -> Collection[str]:
        if not self.left_out:
            return ()
        command = "rev-list --objects --indexed-objects --missing=print --no-object-names".split()
        listed = git_offline(self._top, *command).decode().split()
        missing = {line[1:] for line in listed if line.startswith("?")}
        return {path for path, stored in self.left_out.items() if stored.object in missing}

    def size(self, path: str) -> int:
        return self._objects.size(self._object(path))

    def load(self, path: str) -> bytes:
        return self._objects.load(self._object(path))

    def _object(self, path: str) -> str:
        if path in self.unfetched:
            raise UnreadableError("this partial clone has not fetched it")
        return self.left_out[path].object

    def is_executable(self, path: str) -> bool:
        return self.left_out[path].mode == "100755"

    def left_out_text(self, path: str) -> str | None:
        try:
            return self.load(path).decode("utf-8-sig", "replace") if path in self.left_out else None
        except UnreadableError as error:
            raise UsageError(f"{path} can't be read: {error}") from error

    @cached_property
    def private_ignores(self) -> str:
        from pathlib import Path

        home = os.environ.get("XDG_CONFIG_HOME") or "~/.config"
        default = f"--default={home}/git/ignore"
        texts = []
        for command in (  # a later line outranks an earlier one
            ("config", "--type=path", default, "--get", "core.excludesFile"),
            ("rev-parse", "--git-path", "info/exclude"),
        ):
            with suppress(GitError, OSError):
                file = Path(self._top, os.fsdecode(git_offline(self._top, *command)).rstrip("\n"))
                if file.is_file():
                    texts.append(file.read_bytes().decode("utf-8-sig", "replace"))
        return "\n".join(texts)

    def tracks(self, path: str) -> bool:
        return path in self._tracked

    @cached_property
    def _tracked(self) -> set[str]:
        try:
            files = names(git_offline(self._top, "ls-files", "-z"))
        except GitError:
            return set()
        folders = set(map(paths.parent, files))
        return {*files, *folders, *(up for folder in folders for up in paths.ancestors(folder))}


class SparseTree(FolderTree):
    """The files on disk, and from git's objects those that the checkout leaves out."""

    def __init__(self, top: str, checkout: GitCheckout) -> None:
        super().__init__(top)
        self._git = checkout
        self._absent: dict[str, dict[str, Kind]] = {}
        self._joined: dict[str, Mapping[str, Kind]] = {}
        for path, stored in checkout.left_out.items():
            kind = stored.kind
            while path and paths.name(path) not in self._absent.setdefault(paths.parent(path), {}):
                self._absent[paths.parent(path)][paths.name(path)] = kind
                path, kind = paths.parent(path), Kind.FOLDER

    def entries(self, folder: str) -> Mapping[str, Kind]:
        if folder not in self._joined:
            self._joined[folder] = {**self._absent.get(folder, {}), **super().entries(folder)}
        return self._joined[folder]

    def size(self, path: str) -> int:
        return self._git.size(path) if path in self._git.left_out else super().size(path)

    def load(self, path: str) -> bytes:
        return self._git.load(path) if path in self._git.left_out else super().load(path)

    def link_text(self, path: str) -> str:
        if path not in self._git.left_out:
            return super().link_text(path)
        try:
            return os.fsdecode(self._git.load(path))
        except UnreadableError:
            return "."


def working_tree(top: str, *, in_git: bool = True) -> Tree:
    if not in_git:
        return FolderTree(top, bounded=False)
    checkout = GitCheckout(top)
    tree = SparseTree(top, checkout) if checkout.left_out else FolderTree(top)
    tree.checkout = checkout
    return tree
