"""From the `paths` input to the paths that are checked."""

import glob
import os
from collections.abc import Iterable, Iterator

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UsageError
from skillzip_lint.basics.patterns import matches_exactly
from skillzip_lint.engine.opening import locate
from skillzip_lint.files.git.file_lists import difference


def checkout_of(patterns: list[str]) -> str:
    """The top of the one repository that they lie in."""
    found = [path for each in patterns for path in _on_disk(each) or [_nearest_folder(each)]]
    location, *others = locate(found)
    if others or not location.in_git:
        raise UsageError("`paths` must lie in one git checkout: run actions/checkout first")
    return location.top


def expanded(patterns: list[str], top: str, base: str | None) -> list[str]:
    """What they name on disk, and what they named until the change deleted it."""
    deleted = difference(top, base).deleted if base else set()
    gone = deleted | {folder for path in deleted for folder in paths.ancestors(path)}
    gone = {path for path in gone if not os.path.lexists(os.path.join(top, path))}
    found = []
    for pattern in patterns:
        named = [*_on_disk(pattern), *_among(gone, pattern, top)]
        if not named:
            raise UsageError(f"input `paths`: {pattern}: no such file or folder")
        found += named
    return found


def _on_disk(pattern: str) -> list[str]:
    return [pattern] if os.path.lexists(pattern) else sorted(glob.glob(pattern, recursive=True))


def _among(gone: Iterable[str], pattern: str, top: str) -> Iterator[str]:
    from_top = paths.from_disk(os.path.realpath(pattern), top)
    for path in sorted(gone) if from_top else ():
        if matches_exactly(path, from_top) and not matches_exactly(paths.parent(path), from_top):
            yield os.path.join(top, path)


def _nearest_folder(path: str) -> str:
    while path and not os.path.isdir(path):
        path = os.path.dirname(path)
    return path or "."
