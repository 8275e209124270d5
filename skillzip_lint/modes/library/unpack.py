"""From a pack back to the folder that it was made of. The pack is not trusted."""

import hashlib
import os
import shutil
from pathlib import Path, PurePath
from typing import Any

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UsageError
from skillzip_lint.basics.patterns import regex
from skillzip_lint.files.tree import MAX_FILE_BYTES
from skillzip_lint.modes.library.pack_format import BLOBS, FILES, TEXTS, Part, Table, fresh_folder

_DIGEST = regex("[0-9a-f]{64}")


def expand(pack: str, out: str) -> int:
    """Gives the number of files, folders and symlinks."""
    entries, shared = _read(pack, FILES), _read(pack, TEXTS)
    with fresh_folder(out, pack) as folder:
        try:
            _write(entries, shared, Path(pack, BLOBS), folder)
        except (LookupError, TypeError, ValueError, OverflowError) as error:
            raise UsageError(f"{pack} is damaged: {error}") from error
    return len(entries) - 1


def _read(pack: str, table: Table) -> list[dict[str, Any]]:
    file = Path(pack, table.name)
    if not file.is_file():
        raise UsageError(f"{pack} is not a pack: it has no {table.name}")
    try:
        return table.format.parse(str(file), file.read_bytes(), dict)
    except OSError as error:
        raise UsageError(f"{file}: {error.strerror}") from error


def _write(entries: list[dict[str, Any]], shared: list[Any], blobs: Path, top: Path) -> None:
    """Each entry is a new name in a folder made here, so none is written through a symlink."""
    folders = {""}
    for entry in entries[1:]:
        path = str(entry["path"])
        name, target = paths.name(path), top / path
        is_plain = PurePath(name).name == name and name.lower() not in ("", "..", ".git")
        if not is_plain or paths.parent(path) not in folders or path.startswith("/"):
            raise ValueError(f"{path} is no place in the folder")
        if "link" in entry:
            target.symlink_to(entry["link"])
        elif "sha256" not in entry:
            target.mkdir()
            folders.add(path)
        else:
            _write_file(entry, shared, blobs, target)
    # Last, and from the inside out, since a folder may be read-only.
    modes = [(top / e["path"], e["mode"] & 0o7777) for e in entries[1:] if "link" not in e]
    for target, mode in reversed([(top, entries[0]["mode"] & 0o7777), *modes]):
        os.chmod(target, mode)


def _write_file(entry: dict[str, Any], shared: list[Any], blobs: Path, target: Path) -> None:
    digest = entry["sha256"]
    with target.open("x+b") as file:
        if "parts" in entry:
            data = _joined(entry["parts"], shared).encode()
            file.write(data.replace(b"\n", b"\r\n") if entry.get("crlf") else data)
        elif _DIGEST.fullmatch(digest) and (blobs / digest).is_file():
            with (blobs / digest).open("rb") as blob:
                shutil.copyfileobj(blob, file)
        file.seek(0)
        if hashlib.file_digest(file, "sha256").hexdigest() != digest:
            raise ValueError(f"{entry['path']} is not what was packed")


def _joined(parts: list[Part], shared: list[Any]) -> str:
    found: list[str] = []
    size = 0
    for part in parts:
        part = shared[part]["part"] if isinstance(part, int) else part
        if isinstance(part, list):
            macro, *arguments = part
            pieces = [arguments[p] if isinstance(p, int) else p for p in shared[macro]["macro"]]
        else:
            pieces = [part]
        found += pieces
        size += len(pieces) + sum(map(len, pieces))
        if size > 2 * MAX_FILE_BYTES:
            raise ValueError("a file's parts add up to more than any that can be packed")
    return "".join(found)
