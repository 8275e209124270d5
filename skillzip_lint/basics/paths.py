"""Paths inside a tree: relative to its top, with `/`, and "" for the top itself."""

import os
import posixpath
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

SKILL_FILE = "SKILL.md"


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def name(path: str) -> str:
    return path.rpartition("/")[2]


def stem(path: str) -> str:
    return posixpath.splitext(name(path))[0]


def suffix(path: str) -> str:
    head, _, tail = name(path).rpartition(".")
    return "." + tail.lower() if head else ""


def is_markdown(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown"))


def is_in_git_folder(path: str) -> bool:
    return ".git" in path.lower().split("/")


def child(folder: str, entry: str) -> str:
    return f"{folder}/{entry}" if folder else entry


@lru_cache(maxsize=4096)
def join(folder: str, path: str) -> str:
    joined = posixpath.normpath(f"{folder}/{path}" if folder else path)
    return "" if joined == "." else joined


def escapes(path: str) -> bool:
    return path == ".." or path.startswith("../")


def within(path: str, folder: str) -> bool:
    if not folder:
        return not escapes(path)
    return path == folder or path.startswith(folder + "/")


def inside(path: str, folder: str) -> str:
    """`path` without the `folder` that it lies in."""
    return path[len(folder) + 1 :] if folder else path


def relative(path: str, folder: str) -> str:
    """The way from `folder` to `path`."""
    target, origin = path.split("/") if path else [], folder.split("/") if folder else []
    while target and origin and target[0] == origin[0]:
        del target[0], origin[0]
    return "/".join([".."] * len(origin) + target) or "."


def ancestors(path: str) -> Iterator[str]:
    """The folders above `path`, nearest first, ending with the top."""
    while path:
        path = parent(path)
        yield path


def from_disk(path: str, top: str) -> str:
    """A path on disk, as one of the tree at `top`."""
    return join("", os.path.relpath(path, top).replace(os.sep, "/"))


def folders_above(top: str) -> list[str]:
    """`..`, `../..` and so on, for each folder above this one on disk."""
    return ["/".join([".."] * n) for n in range(1, top.rstrip(os.sep).count(os.sep) + 1)]


def fold(path: str) -> str:
    """The spelling that macOS compares."""
    return path.lower() if path.isascii() else unicodedata.normalize("NFC", path).casefold()
