"""What .gitignore files, and the folders that tools fill, keep out of a run."""

import fnmatch
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UnreadableError
from skillzip_lint.basics.patterns import regex
from skillzip_lint.files.tree import MAX_LEVELS, Tree

if TYPE_CHECKING:
    from pathspec.util import CheckResult

JOURNAL_FOLDER = ".skillzip-journal"
TOOL_FOLDERS = frozenset(
    {".git", ".hg", ".svn", ".tox", ".venv", "__pycache__", "node_modules", JOURNAL_FOLDER}
    | {".mypy_cache", ".pytest_cache", ".ruff_cache", "site-packages"}
)
_ONE_OF = regex(r"\[[A-Za-z0-9._-]+\]")
_PLAIN_START = regex(r"\A(?:\w[\w.-]*/)*")
_SUBMODULE = regex(r'(?m)^[ \t]*path[ \t]*=[ \t]*"?([^"\r\n]+)')


class _Line:
    """pathspec also matches all that lies below a match, on which later lines decide in git."""

    def __init__(self, text: str) -> None:
        self._text, self.last = text, _last_part(text)
        pattern = text.strip().lstrip("!")
        self._only_folders = pattern.endswith("/")
        is_anchored = "/" in pattern.rstrip("/")
        self._depth = pattern.strip("/").count("/") if is_anchored and "**" not in pattern else None
        self._start = _PLAIN_START.findall(pattern.strip("/"))[0] if is_anchored else ""

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        if self._only_folders and not is_folder:
            return None
        if not path.startswith(self._start) or self._depth not in (None, path.count("/")):
            return None
        return (
            self._check(path + "/" if self._only_folders else path).include if self._check else None
        )

    @cached_property
    def _check(self) -> "Callable[[str], CheckResult[str]] | None":
        """Given all lines at once, pathspec lets `*` outrank a later `!skills/`."""
        from pathspec import GitIgnoreSpec

        with suppress(ValueError):  # git passes over such a line too
            return GitIgnoreSpec.from_lines([self._text]).check_file
        return None


class _IgnoreFile:
    def __init__(self, text: str) -> None:
        lines = (_Line(each) for each in reversed(text.splitlines()) if not each.startswith("#"))
        self._lines = [line for line in lines if line.last]
        # A line can only decide on a name that its last part fits. Most names fit none.
        lasts = {line.last for line in self._lines}
        self._names = {last for last in lasts if "*" not in last and "?" not in last}
        globs = map(fnmatch.translate, sorted(lasts - self._names - {"*"}))
        self._glob = re.compile("|".join(globs) or "(?!)")
        self._for_any_name = [line for line in self._lines if line.last == "*"]
        self.verdict = lru_cache(maxsize=2**16)(self._verdict)  # a run walks the tree a few times

    def _verdict(self, path: str, is_folder: bool) -> bool | None:
        """That of the last line that has one."""
        name, lines = paths.name(path), self._for_any_name
        if name in self._names or self._glob.match(name):
            lines = [line for line in self._lines if fnmatch.fnmatchcase(name, line.last)]
        for line in lines:
            if (verdict := line.verdict(path, is_folder)) is not None:
                return verdict
        return None


def _last_part(line: str) -> str:
    """A glob that fits at least the names that the line can match."""
    last = _ONE_OF.sub("?", line.strip().lstrip("!").rstrip("/").rpartition("/")[2])
    return "*" if "\\" in last or "[" in last or last == "**" else last


_ignore_file = cache(_IgnoreFile)


class Ignores:
    """The .gitignore files of one tree, and the user's own ignore files if the tree has them."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._in_force: dict[str, list[tuple[str, _IgnoreFile]]] = {}
        self._private = _ignore_file(tree.private_ignores or "")
        self._within_ignored: dict[str, bool] = {"": False}

    def _files_for(self, folder: str) -> list[tuple[str, _IgnoreFile]]:
        if folder not in self._in_force:
            files = self._files_for(paths.parent(folder)) if folder else []
            if ".gitignore" in self._tree.listing(folder):
                try:
                    data = self._tree.read(paths.child(folder, ".gitignore"))
                except UnreadableError:
                    data = b""
                files = [(folder, _ignore_file(data.decode("utf-8-sig", "replace"))), *files]
            self._in_force[folder] = files
        return self._in_force[folder]

    def hides(self, folder: str, entry: str, is_folder: bool) -> bool:
        """Whether this one entry is ignored, whatever holds for the folders above it."""
        if entry in TOOL_FOLDERS:
            return True
        unfetched = self._tree.checkout.unfetched
        if self._tree.private_ignores is None and not unfetched and not self._files_for(folder):
            return False
        path = paths.child(folder, entry)
        if self._shared_verdict(path, is_folder):
            return True
        if unfetched and paths.child(path, paths.SKILL_FILE) in unfetched:  # nothing to check
            return True
        return self._tree.private_ignores is not None and self.git_ignores(path, is_folder)

    def git_ignores(self, path: str, is_folder: bool) -> bool:
        """Git ignores nothing that it tracks, and all else in a folder that it tracks by force."""
        folder, tracks = paths.parent(path), self._tree.checkout.tracks
        if self._is_named(path, is_folder) or (self._is_within_ignored(folder) and tracks(folder)):
            return not tracks(path)
        return False

    def _is_within_ignored(self, folder: str) -> bool:
        if folder not in self._within_ignored:
            is_above = self._is_within_ignored(paths.parent(folder))
            self._within_ignored[folder] = is_above or self._is_named(folder, True)
        return self._within_ignored[folder]

    def _is_named(self, path: str, is_folder: bool) -> bool:
        verdict = self._shared_verdict(path, is_folder)
        return bool(self._private.verdict(path, is_folder) if verdict is None else verdict)

    def _shared_verdict(self, path: str, is_folder: bool) -> bool | None:
        for base, file in self._files_for(paths.parent(path)):
            verdict = file.verdict(paths.inside(path, base), is_folder)
            if verdict is not None:
                return verdict
        return None

    @cached_property
    def _submodules(self) -> set[str]:
        try:
            return set(_SUBMODULE.findall(self._tree.read(".gitmodules").decode(errors="replace")))
        except UnreadableError:
            return set()

    def covers(self, path: str, below: str) -> bool:
        """Whether `path`, or a folder between `below` and it, is ignored or not checked out."""
        steps = [path, *paths.ancestors(path)][-MAX_LEVELS:]
        if any(step in self._submodules and not self._tree.listing(step) for step in steps):
            return True
        return any(
            self.hides(paths.parent(step), paths.name(step), step != path)
            for step in steps
            if len(step) > len(below)
        )
