"""Writing a set of files so that all of them change or none does, whenever the process dies.

The new and the old contents are first put in a journal folder. Once its manifest is in place the
write counts as made, and whichever run comes next finishes it.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from skillzip_lint import paths
from skillzip_lint.errors import UsageError
from skillzip_lint.lock.records import LOCK_FILE
from skillzip_lint.sources.ignore import JOURNAL_FOLDER
from skillzip_lint.sources.tree import Change

JOURNAL_VERSION = 1
WAIT_SECONDS = 600


@contextmanager
def exclusively(top: str) -> Iterator[None]:
    """Keep other fixers out of this repository, and first finish what a dead one left."""
    import tempfile

    from filelock import FileLock, Timeout

    user = os.getuid() if hasattr(os, "getuid") else ""
    name = hashlib.sha256(os.fsencode(f"{user}:{top}")).hexdigest()[:24]
    try:
        with FileLock(Path(tempfile.gettempdir(), f"skillzip-lint-{name}.lock"), WAIT_SECONDS):
            _recover(Path(top))
            yield
    except Timeout as error:
        raise UsageError(f"another skillzip-lint is still writing in {top}") from error


def edited_since(top: str, digests: Mapping[str, str | None]) -> str | None:
    """A file that is no longer as it was read."""
    return next((p for p in digests if digest(_contents(Path(top, p))) != digests[p]), None)


def write(top: str, changes: Mapping[str, Change]) -> None:
    """Call this inside `exclusively`. Raises UsageError, with nothing changed, if it can't."""
    # At every moment each text stands somewhere: additions come first, deletions last.
    order = sorted(changes, key=lambda p: (changes[p].new is None, changes[p].old is not None, p))
    files = [[path, *map(digest, changes[path])] for path in order]
    root, journal = Path(top), Path(top, JOURNAL_FOLDER)
    try:
        journal.mkdir()
        _store(journal / ".gitignore", b"*\n")
        _store(journal / "advancing", b"")
        for number, path in enumerate(order):
            for side, data in zip(("old", "new"), changes[path], strict=True):
                if data is not None:
                    _store(journal / f"{number}.{side}", data, like=root / path)
        _store(
            journal / "pending", json.dumps({"version": JOURNAL_VERSION, "files": files}).encode()
        )
        os.replace(journal / "pending", journal / "manifest")
    except OSError as error:
        shutil.rmtree(journal, ignore_errors=True)
        raise UsageError(
            f"nothing was written: {error.strerror}: {error.filename or top}"
        ) from error
    if problem := _finish(root, files):
        raise UsageError(f"nothing was written: {problem}")


def _recover(root: Path) -> None:
    journal = root / JOURNAL_FOLDER
    if not os.path.lexists(journal):
        return
    try:
        manifest = None if journal.is_symlink() else _contents(journal / "manifest")
        if manifest is None:
            shutil.rmtree(journal)
            return
        content = json.loads(manifest)
        if any(file.is_symlink() for file in journal.iterdir()):
            raise ValueError("it holds a symlink")
        if content["version"] != JOURNAL_VERSION or not all(
            _is_ours(root, f[0]) for f in content["files"]
        ):
            raise ValueError("it is not a journal of this release")
        _finish(root, content["files"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UsageError(f"can't finish the interrupted fix in {journal}: {error}") from error


def _is_ours(root: Path, path: str) -> bool:
    """A journal that came with a clone must not reach anything that a fix couldn't."""
    is_fixable = path == LOCK_FILE or (paths.is_markdown(path) and ".git" not in path.split("/"))
    return is_fixable and (root / path).resolve() == root / path and ".." not in path.split("/")


class _Step(NamedTuple):
    target: Path
    old: Path
    new: Path
    """Renamed onto the target, which needs no room on the disk. So it is there only until then."""
    old_digest: str | None
    new_digest: str | None

    @property
    def is_made(self) -> bool:
        return not (self.new if self.new_digest else self.target).exists()


def _finish(root: Path, files: list[list[Any]]) -> str:
    """Bring every file to its new contents, or else back to its old ones and say why."""
    journal = root / JOURNAL_FOLDER
    steps = [
        _Step(root / path, journal / f"{number}.old", journal / f"{number}.new", old, new)
        for number, (path, old, new) in enumerate(files)
    ]
    problem = "an earlier run gave up" if (journal / "undoing").exists() else _advance(steps)
    if problem:
        with suppress(FileNotFoundError):
            os.replace(journal / "advancing", journal / "undoing")
        _undo(steps)
    (journal / "manifest").unlink()
    shutil.rmtree(journal)
    return problem


def _advance(steps: list[_Step]) -> str:
    try:
        for step in steps:
            if not step.is_made:
                if digest(_contents(step.target)) != step.old_digest:
                    return f"{step.target} was edited meanwhile"
                _put(step.new if step.new_digest else None, step.target)
    except OSError as error:
        return f"{error.strerror}: {error.filename2 or error.filename}"
    return ""


def _undo(steps: list[_Step]) -> None:
    for step in reversed(steps):
        current = digest(_contents(step.target))
        if step.is_made and current == step.new_digest:
            _put(step.old if step.old_digest else None, step.target)
        elif step.is_made and current != step.old_digest:
            return  # someone has built on the new text, so what that relies on stays too


def _put(source: Path | None, target: Path) -> None:
    if source:
        target.parent.mkdir(parents=True, exist_ok=True)
        os.replace(source, target)
    else:
        target.unlink()
        with suppress(OSError):
            os.removedirs(target.parent)


def digest(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()


def _contents(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def _store(file: Path, data: bytes, like: Path | None = None) -> None:
    with open(file, "wb") as opened:
        opened.write(data)
        opened.flush()
        os.fsync(opened.fileno())
    if like and like.exists():
        shutil.copymode(like, file)
        with suppress(OSError, AttributeError):  # only root can, and only root needs to
            os.chown(file, like.stat().st_uid, like.stat().st_gid)
