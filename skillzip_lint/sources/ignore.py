"""What .gitignore files, and the folders that tools fill, keep out of a run."""

import fnmatch
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from typing import TYPE_CHECKING

from skillzip_lint import paths
from skillzip_lint.errors import UnreadableError
from skillzip_lint.sources.tree import MAX_LEVELS, Tree

if TYPE_CHECKING:
    from pathspec.util import CheckResult

JOURNAL_FOLDER = ".skillzip-journal"
TOOL_FOLDERS = frozenset(
    {".git", ".hg", ".svn", ".tox", ".venv", "__pycache__", "node_modules", JOURNAL_FOLDER}
    | {".mypy_cache", ".pytest_cache", ".ruff_cache", "site-packages"}
)


class _IgnoreFile:
    def __init__(self, text: str) -> None:
        self._lines = text.splitlines()
        # A pattern can only decide on a name that its last part fits. Most names fit none,
        # and so never pay for trying every pattern in turn.
        lasts = list(filter(None, map(_last_part, self._lines)))
        self._names = {last for last in lasts if "*" not in last and "?" not in last}
        globs = [fnmatch.translate(last) for last in lasts if last not in self._names]
        self._glob = re.compile("|".join(globs) or "(?!)")

    @cached_property
    def _deciders(self) -> list[tuple[str, Callable[[str], "CheckResult[str]"]]]:
        """The last line first. Given them all, pathspec lets `*` outrank a later `!skills/`."""
        from pathspec import GitIgnoreSpec

        found: list[tuple[str, Callable[[str], CheckResult[str]]]] = []
        for line in reversed(self._lines):
            with suppress(ValueError):  # git passes over such a line too
                found.append((line, GitIgnoreSpec.from_lines([line]).check_file))
        return found

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        name = paths.name(path)
        if name not in self._names and not self._glob.match(name):
            return None
        verdicts = (
            check(path + "/" if line.rstrip().endswith("/") else path).include
            for line, check in self._deciders
            if _is_about(line, path, is_folder)
        )
        return next((verdict for verdict in verdicts if verdict is not None), None)


def _is_about(line: str, path: str, is_folder: bool) -> bool:
    """pathspec also matches all that lies below a match, on which later lines decide in git."""
    pattern = line.strip().lstrip("!")
    if pattern.endswith("/") and not is_folder:
        return False
    has_depth = "/" in pattern.rstrip("/") and "**" not in pattern
    if has_depth and pattern.strip("/").count("/") != path.count("/"):
        return False
    return fnmatch.fnmatchcase(paths.name(path), _last_part(line))


def _last_part(line: str) -> str:
    last = line.strip().lstrip("!").rstrip("/").rpartition("/")[2]
    return "*" if "\\" in last or "[" in last else last


_ignore_file = cache(_IgnoreFile)


class Ignores:
    """The .gitignore files of one tree."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._in_force: dict[str, list[tuple[str, _IgnoreFile]]] = {}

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
        for base, file in self._files_for(folder):
            verdict = file.verdict(paths.inside(paths.child(folder, entry), base), is_folder)
            if verdict is not None:
                return verdict
        return False

    def covers(self, path: str, below: str) -> bool:
        """Whether `path`, or a folder between `below` and it, is ignored."""
        steps = [path, *paths.ancestors(path)][-MAX_LEVELS:]
        return any(
            self.hides(paths.parent(step), paths.name(step), step != path)
            for step in steps
            if len(step) > len(below)
        )
