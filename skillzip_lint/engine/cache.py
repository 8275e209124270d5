"""Results that are kept between runs, each with all that it was worked out from.

A task reaches files only through a tree that notes each question and its answer. Its result is
used again only if every one of those questions still gets the same answer.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from typing import Any, NamedTuple, TypeVar

from skillzip_lint.basics.digests import sha256
from skillzip_lint.engine.cache_file import CacheFile
from skillzip_lint.engine.pool import Jobs, map_items
from skillzip_lint.engine.workspace import Workspace
from skillzip_lint.files.watched_tree import Questioner, WatchedTree

Item = TypeVar("Item")
Task = Callable[[Workspace, Item], Any]
"""Its result is JSON. Beside the files, it may depend on its item, the settings and the roots."""


class _Entry(NamedTuple):
    answers: bytes
    result: bytes


class Cache:
    def __init__(self, workspace: Workspace, *, enabled: bool) -> None:
        self._workspace, self._questioner = workspace, Questioner(workspace.tree)
        self._file = None
        if enabled:
            name = digest_of([workspace.top, workspace.starts, workspace.settings])
            own = {id(each): each for each in workspace.own_settings.values()}
            sources = [[*workspace.settings_of(root).texts] for root in workspace.roots]
            premises = [workspace.tree.bounded, workspace.roots, sources, [*own.values()]]
            self._file = CacheFile(name, digest_of(premises))
        lines = self._file.read() if self._file else []
        self._stored = dict(zip(lines[::3], map(_Entry, lines[1::3], lines[2::3]), strict=True))
        self._used: dict[bytes, _Entry] = {}

    def map(
        self,
        task: Task[Item],
        items: Sequence[Item],
        jobs: Jobs,
        preload: Callable[[], object] | None = None,
    ) -> Iterator[Any]:
        """The results, in the order of the items."""
        if not self._file:
            yield from map_items(task, self._workspace, items, jobs, preload)
            return
        keys = [f'"{digest_of([task.__name__, item])}"'.encode() for item in items]
        known = [self._confirmed(key) for key in keys]
        missing = [item for item, entry in zip(items, known, strict=True) if not entry]
        shared = task, self._workspace, self._questioner
        fresh = map_items(_watch, shared, missing, jobs, preload)
        for key, entry in zip(keys, known, strict=True):
            self._used[key] = entry or next(fresh)
            yield json.loads(self._used[key].result)

    def _confirmed(self, key: bytes) -> _Entry | None:
        if key not in self._stored:
            return None
        entry = self._stored[key]
        answers = json.loads(entry.answers)
        current = self._questioner.confirm(answers)
        if current is None:
            return None
        return entry if current is answers else _Entry(_dump(current), entry.result)

    def save(self) -> None:
        """Only what this run used is kept."""
        if self._file and self._used.items() <= self._stored.items():
            self._file.touch()
        elif self._file:
            self._file.write([line for key, entry in self._used.items() for line in (key, *entry)])


def _watch(shared: tuple[Task[Item], Workspace, Questioner], item: Item) -> _Entry:
    task, workspace, questioner = shared
    watched = copy(workspace)
    watched.tree = tree = WatchedTree(questioner)
    result = task(watched, item)
    return _Entry(_dump(tree.answers), _dump(result))


def _plain(value: Any) -> Any:
    return sorted(value) if isinstance(value, frozenset) else vars(value)


_ENCODER = json.JSONEncoder(separators=(",", ":"), default=_plain, check_circular=False)


def _dump(value: Any) -> bytes:
    return _ENCODER.encode(value).encode()


def digest_of(value: Any) -> str:
    return sha256(_dump(value))[:32]
