"""What a file held before an edit. The hook keeps it in the cache from one event to the next."""

import hashlib
import os
from base64 import b64decode, b64encode

from skillzip_lint.basics.errors import UnreadableError
from skillzip_lint.engine.cache_file import CacheFile
from skillzip_lint.files.folder_tree import FolderTree
from skillzip_lint.files.git.commands import GitError, git_offline

_ABSENT, _PRESENT = b"absent", b"present"


def remember(session: str, files: list[str]) -> None:
    for file in files:
        folder, name = os.path.split(file)
        try:
            lines = [_PRESENT, b64encode(FolderTree(folder).read(name))]
        except UnreadableError:
            lines = [_ABSENT]
        _stored(session, file).write(lines)


def recall(session: str, file: str) -> bytes | None:
    """As this session last saw it, or else as it was committed. None if there was no such file."""
    if lines := _stored(session, file).read():
        return b64decode(lines[1]) if lines[0] == _PRESENT else None
    folder, name = os.path.split(file)
    try:
        return git_offline(folder, "cat-file", "blob", f"HEAD:./{name}")
    except GitError:
        return None


def _stored(session: str, file: str) -> CacheFile:
    return CacheFile(hashlib.sha256(ascii([session, file]).encode()).hexdigest()[:32], "hook")
