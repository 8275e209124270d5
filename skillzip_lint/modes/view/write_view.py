"""Bringing a view's folder up to date. Only what an earlier view put there is ever replaced."""

import json
import os
import stat
from collections.abc import Mapping
from typing import NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UsageError
from skillzip_lint.files import atomic_write
from skillzip_lint.files.discovery import VIEW_MANIFEST
from skillzip_lint.files.tree import Change

VERSION = 1


class File(NamedTuple):
    data: bytes
    mode: int | None = None


def write_view(out: str, files: Mapping[str, File]) -> list[str]:
    """Gives the paths that were written or deleted."""
    try:
        os.makedirs(out, exist_ok=True)
        top = os.path.realpath(out)
        with atomic_write.exclusively(top):
            changes = _changes(out, files)
            if changes:
                atomic_write.write(top, changes)
            for path, file in files.items():
                if file.mode not in (None, stat.S_IMODE(os.stat(f"{top}/{path}").st_mode)):
                    os.chmod(f"{top}/{path}", file.mode or 0)
    except OSError as error:
        raise UsageError(f"can't write the view: {error.filename}: {error.strerror}") from error
    return sorted(changes.keys() - {VIEW_MANIFEST})


def _changes(out: str, files: Mapping[str, File]) -> dict[str, Change]:
    manifest = _read(out, VIEW_MANIFEST)
    if manifest is None and os.listdir(out):
        raise UsageError(f"{out} is not a view, and holds files: name a new or empty folder")
    known = _known(out, manifest) if manifest is not None else {}
    digests = {path: atomic_write.digest(file.data) for path, file in sorted(files.items())}
    changes = {}
    for path in sorted({*known, *files}):
        old, new = _read(out, path), files[path].data if path in files else None
        if old != new:
            if old is not None and atomic_write.digest(old) != known.get(path):
                raise UsageError(
                    f"{out}/{path} was edited in the view: take the change to the source, "
                    "then delete that file"
                )
            changes[path] = Change(old, new)
    if digests != known:
        text = json.dumps({"version": VERSION, "files": digests}, indent=1) + "\n"
        changes[VIEW_MANIFEST] = Change(manifest, text.encode())
    for folder in {
        folder for path in changes for folder in (path, *paths.ancestors(path)) if folder
    }:
        if os.path.islink(f"{out}/{folder}"):
            raise UsageError(f"{out}/{folder} is a symlink, which no view holds")
    return changes


def _known(out: str, manifest: bytes) -> dict[str, str]:
    try:
        content = json.loads(manifest)
        if content["version"] != VERSION:
            raise ValueError("another release of skillzip-lint wrote it")
        files: dict[str, str] = content["files"]
        for path in files.keys():  # noqa: SIM118 (a list would pass)
            if paths.join("", path) != path or paths.escapes(path) or os.path.isabs(path):
                raise ValueError("it names a file outside the view")
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise UsageError(f"{out}/{VIEW_MANIFEST} can't be read: {error}") from error
    return files


def _read(out: str, path: str) -> bytes | None:
    try:
        with open(f"{out}/{path}", "rb", buffering=0) as file:
            return file.read()
    except FileNotFoundError:
        return None
