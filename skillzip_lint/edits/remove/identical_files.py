"""Documents that say the same: equal bytes, and references that lead to equal files."""

from collections.abc import Hashable

from skillzip_lint.basics import paths
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.graph import Graph

MIN_BYTES = 200
"""Shorter ones are stubs that happen to be alike."""

_CONTAINERS = frozenset("references reference refs docs resources guides shared common".split())


def subject_of(bundle: Bundle, path: str) -> tuple[str, ...]:
    """What its path in its skill says a file is about. Equal files of two subjects may part."""
    folders = paths.relative(path, bundle.owner(path)).split("/")[:-1]
    named = (folder for folder in folders if folder.casefold() not in _CONTAINERS)
    return *named, paths.name(path)


def twins(bundle: Bundle) -> list[list[str]]:
    """Groups of two or more, each in path order."""
    graph = bundle.derive(Graph)
    groups = _grouped(
        {
            document.path: document.data
            for document in graph.documents
            if len(document.data) >= MIN_BYTES
            and document.path in graph.routed
            and bundle.files[document.path] == document.path
            and paths.name(document.path) != paths.SKILL_FILE
        }
    )
    # Two copies of "see setup.md" differ if the files beside them do, and so on from there.
    while True:
        name = {path: group[0] for group in groups for path in group}
        known = {path: (first, subject_of(bundle, path)) for path, first in name.items()}
        finer = _grouped(
            {
                path: (
                    first,
                    *(
                        frozenset(known.get(t, t) for t in e.targets)
                        for e in graph.edges(path)
                        if e.targets or e.is_link
                    ),
                )
                for path, first in name.items()
            }
        )
        if finer == groups:
            return groups
        groups = finer


def _grouped(keys: dict[str, Hashable]) -> list[list[str]]:
    found: dict[Hashable, list[str]] = {}
    for path, key in keys.items():
        found.setdefault(key, []).append(path)
    return sorted(sorted(group) for group in found.values() if len(group) > 1)
