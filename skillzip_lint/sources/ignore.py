"""What .gitignore files, and the folders that tools fill, keep out of a run."""

import fnmatch
import re
from collections.abc import Callable
from functools import cache, cached_property

from skillzip_lint import paths
from skillzip_lint.errors import UnreadableError
from skillzip_lint.sources.tree import MAX_LEVELS, Tree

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
        lasts = [line.strip().lstrip("!").rstrip("/").rpartition("/")[2] for line in self._lines]
        lasts = ["*" if "\\" in last or "[" in last else last for last in lasts if last]
        self._names = {last for last in lasts if "*" not in last and "?" not in last}
        globs = [fnmatch.translate(last) for last in lasts if last not in self._names]
        self._glob = re.compile("|".join(globs) or "(?!)")

    @cached_property
    def _decide(self) -> Callable[[str], bool | None]:
        from pathspec import GitIgnoreSpec

        def valid(line: str) -> bool:
            try:
                GitIgnoreSpec.from_lines([line])
            except ValueError:  # git passes over such a line too
                return False
            return True

        spec = GitIgnoreSpec.from_lines(filter(valid, self._lines))
        return lambda path: spec.check_file(path).include

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        name = paths.name(path)
        if name not in self._names and not self._glob.match(name):
            return None
        return self._decide(path + "/" if is_folder else path)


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
