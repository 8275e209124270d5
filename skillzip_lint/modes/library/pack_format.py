"""The layout of a pack, and the one folder that packing or expanding may write to."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from skillzip_lint.basics.errors import UsageError
from skillzip_lint.files.formats.json_lines import Format

Part = str | int | list[Any]
"""Text, or the number of a shared part, or that of a macro with its arguments."""


class Table(NamedTuple):
    name: str
    format: Format


FILES = Table("files.json", Format("pack", version=1, key="files"))
TEXTS = Table("shared.json", Format("pack", version=1, key="shared"))
BLOBS = "blobs"


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@contextmanager
def fresh_folder(out: str, source: str) -> Iterator[Path]:
    """It starts empty and private, and after a failure it is as it was."""
    folder = Path(os.path.realpath(out))
    if folder.is_relative_to(os.path.realpath(source)):
        raise UsageError(f"--out {out} lies inside {source}, which is never written to")
    try:
        mode = folder.stat().st_mode if folder.exists() else None
        if mode is not None and (not folder.is_dir() or any(folder.iterdir())):
            raise UsageError(f"--out {out} must be a new or an empty folder")
        folder.mkdir(parents=True, exist_ok=True)
        folder.chmod(0o700)
        try:
            yield folder
        except BaseException:
            for each in list(folder.iterdir()):
                shutil.rmtree(each) if each.is_dir() and not each.is_symlink() else each.unlink()
            folder.rmdir() if mode is None else folder.chmod(mode)
            raise
    except OSError as error:
        raise UsageError(f"{error.filename or out}: {error.strerror or error}") from error
