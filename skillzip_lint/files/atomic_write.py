"""Writing a set of files so that all of them change or none does, whenever the process dies.

The new and the old contents are first put in a journal folder. Once its manifest is in place,
each is only ever renamed into its file, which is atomic and needs no room on the disk. Whichever
run finds a manifest goes on from what the files hold: forward if it can, else back.
"""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.basics.digests import sha256
from skillzip_lint.basics.errors import UsageError
from skillzip_lint.files.formats.lock_file import LOCK_FILE, VERDICTS_FILE
from skillzip_lint.files.git.working_tree import GitCheckout
from skillzip_lint.files.gitignore import JOURNAL_FOLDER
from skillzip_lint.files.tree import Change
from skillzip_lint.files.writer_mutex import sole_writer

JOURNAL_VERSION = 1
RESCUE_SUFFIX = ".skillzip-orig"


@contextmanager
def exclusively(top: str) -> Iterator[None]:
    """Keep other fixers out of this repository, and first settle what a dead one left."""
    with sole_writer(top):
        _recover(Path(top))
        try:
            yield
        except KeyboardInterrupt:
            _recover(Path(top))
            raise


def edited_since(top: str, digests: Mapping[str, str | None]) -> str | None:
    """A file that is no longer as it was read."""
    return next((path for path in digests if _digest_of(Path(top, path)) != digests[path]), None)


def write(top: str, changes: Mapping[str, Change]) -> None:
    """Call this inside `exclusively`. Raises UsageError, with nothing changed, if it can't."""
    root = Path(top)
    differing = (path for path, (old, new) in changes.items() if old != new)
    order = sorted(differing, key=lambda path: (*_rank(changes[path]), path))
    left_out = GitCheckout(top).left_out
    if path := next((path for path in order if path in left_out), None):
        raise UsageError(f"nothing was written: the sparse checkout leaves out {path}")
    files = [[path, *map(digest, changes[path])] for path in order]
    try:
        _prepare(root, [(path, changes[path]) for path in order], files)
    except OSError as error:
        shutil.rmtree(root / JOURNAL_FOLDER, ignore_errors=True)
        raise UsageError(f"nothing was written: {_cause(error)}") from error
    if problem := _settle(root, files):
        raise UsageError(f"nothing was written: {problem}")


def _rank(change: Change) -> tuple[bool, bool, bool]:
    """Text arrives before it leaves: new files, those that grow, those that shrink, deletions."""
    old, new = change
    return new is None, old is not None, len(new or b"") < len(old or b"")


def _prepare(root: Path, changes: list[tuple[str, Change]], files: list[list[Any]]) -> None:
    journal = root / JOURNAL_FOLDER
    journal.mkdir()
    _store(journal / ".gitignore", b"*\n")
    for number, (path, change) in enumerate(changes):
        for side, data in zip(("old", "new"), change, strict=True):
            if data is not None:
                _store(journal / f"{number}.{side}", data, like=root / path)
    manifest = {"version": JOURNAL_VERSION, "origin": _origin(journal), "files": files}
    _store(journal / "pending", json.dumps(manifest).encode())
    os.replace(journal / "pending", journal / "manifest")


def _recover(root: Path) -> None:
    journal = root / JOURNAL_FOLDER
    if not os.path.lexists(journal):
        return
    try:
        if journal.is_symlink() or any(file.is_symlink() for file in journal.iterdir()):
            raise ValueError("it is or holds a symlink")
        if not (journal / "manifest").exists():
            shutil.rmtree(journal)
            return
        content = json.loads((journal / "manifest").read_bytes())
        if content["version"] != JOURNAL_VERSION:
            raise ValueError("another release of skillzip-lint wrote it")
        is_local = "origin" in content and content["origin"] == _origin(journal)
        if not all(_is_ours(root, path, is_local) for path, _, _ in content["files"]):
            raise ValueError("it names a file that no fix writes")
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UsageError(f"can't settle the interrupted fix in {journal}: {error}") from error
    problem = _settle(root, content["files"])
    import logging

    outcome = f"undone: {problem}" if problem else "finished"
    logging.getLogger(__name__).warning("warning: an interrupted fix was %s", outcome)


def _origin(journal: Path) -> list[int]:
    """What no copy of a journal can have in common with it."""
    status = (journal / ".gitignore").stat()
    return [status.st_ino, status.st_ctime_ns]


def _is_ours(root: Path, path: str, is_local: bool) -> bool:
    """A journal that came with a clone must not reach anything that a fix couldn't."""
    if is_local and paths.name(path) == LOCK_FILE:
        return True  # outside git, a lock may lie above the folder that is fixed
    file = root / path
    is_fixable = is_local or path in (LOCK_FILE, VERDICTS_FILE) or paths.is_markdown(path)
    is_inside = file.resolve() == file and file.is_relative_to(root)
    return is_fixable and is_inside and not paths.is_in_git_folder(path)


class _Step(NamedTuple):
    target: Path
    old: Path
    new: Path
    old_digest: str | None
    new_digest: str | None

    @property
    def is_made(self) -> bool:
        return not (self.new if self.new_digest else self.target).exists()

    @property
    def is_old(self) -> bool:
        return _digest_of(self.target) == self.old_digest

    @property
    def is_built_on(self) -> bool:
        """Whether someone has edited the new text."""
        return self.is_made and _digest_of(self.target) not in (self.old_digest, self.new_digest)


def _settle(root: Path, files: list[list[Any]]) -> str:
    """Bring every file to its new contents, or else back to its old ones and say why."""
    journal = root / JOURNAL_FOLDER
    steps = [
        _Step(root / path, journal / f"{number}.old", journal / f"{number}.new", old, new)
        for number, (path, old, new) in enumerate(files)
    ]
    problem = _advance(steps)
    try:
        rescued = _undo(steps) if problem else []
        (journal / "manifest").unlink()
    except OSError as error:
        raise UsageError(
            f"the fix was interrupted, and the next run will settle it: {_cause(error)}"
        ) from error
    for step in steps:
        with suppress(OSError):  # only an empty folder goes, and the journal keeps the root
            os.removedirs(step.target.parent)
    shutil.rmtree(journal, ignore_errors=True)
    if rescued:
        raise UsageError(
            f"an interrupted fix was undone, because {problem}. Files that were edited since it "
            f"wrote them are kept: compare them with {', '.join(map(os.path.relpath, rescued))}"
        )
    return problem


def _advance(steps: list[_Step]) -> str:
    for step in steps:
        if step.is_made == step.is_old:  # set back, as by `git restore`, or edited before its turn
            return _edited(step)
    try:
        for step in steps:
            if not step.is_made:
                if not step.is_old:
                    return _edited(step)
                _put(step.new if step.new_digest else None, step.target)
    except OSError as error:
        return _cause(error)
    return ""


def _undo(steps: list[_Step]) -> list[Path]:
    """An edited file stays, with the new files that it may link and its old text beside it."""
    built_on = [step for step in steps if step.is_built_on]
    rescued = {step: Path(f"{step.target}{RESCUE_SUFFIX}") for step in built_on if step.old_digest}
    for step in reversed(steps):
        if step in rescued and step.old.exists():
            _put(step.old, rescued[step])
        elif step.is_made and step not in built_on and not step.is_old:
            if step.old_digest and step.old.exists():
                _put(step.old, step.target)
            elif not step.old_digest and not rescued:
                _put(None, step.target)
    return list(rescued.values())


def _put(source: Path | None, target: Path) -> None:
    if source:
        target.parent.mkdir(parents=True, exist_ok=True)
        os.replace(source, target)
    else:
        target.unlink()


def _edited(step: _Step) -> str:
    return f"{os.path.relpath(step.target)} was edited meanwhile"


def _cause(error: OSError) -> str:
    file = error.filename2 or error.filename
    return f"{os.path.relpath(file)}: {error.strerror}" if file else str(error.strerror)


def digest(data: bytes | None) -> str | None:
    return None if data is None else sha256(data)


def _digest_of(file: Path) -> str | None:
    try:
        return digest(file.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError:
        return "unreadable"


def _store(file: Path, data: bytes, like: Path | None = None) -> None:
    with open(file, "wb") as opened:
        opened.write(data)
        opened.flush()
        os.fsync(opened.fileno())
    if like and like.exists():
        shutil.copymode(like, file)
        with suppress(OSError, AttributeError):  # only root can, and only root needs to
            os.chown(file, like.stat().st_uid, like.stat().st_gid)
