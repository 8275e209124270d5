"""What the audit is told, and what it answers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


class Fault(NamedTuple):
    check: str
    """coverage, order, route, anchor, entry, locked, bytes or cost."""
    path: str
    line: int
    message: str


@dataclass(frozen=True)
class Terms:
    """The bundle's contracts. Paths are relative to the bundle."""

    entries: Mapping[str, tuple[str, ...]]
    """Each file that can be loaded directly, with the context that is loaded before it."""
    locked: Callable[[str, bool], str] = lambda path, only_split: ""
    """Why a file may not change, or may not even be split."""
    guaranteed: Callable[[str], list[tuple[str, str]]] = lambda path: []
    """What the environment says for a file, each with its guard."""
    restored: tuple[str, ...] = ()
    """Text that may be added, because the lock says that it stood there before."""
    withdrawn: tuple[str, ...] = ()
    """Lines that may go, because they stood in for that text."""
    judged_guards: tuple[tuple[str, str], ...] = ()
    """With `--reword`, each heading that a recorded verdict gives a guard, and that guard."""
    outside: Callable[[str], bool] = field(default=lambda path: False)
    """Whether a path that leaves the bundle exists."""
    within_kept_part: Callable[[bytes, int], bool] = lambda data, line: True
    """Whether a host keeps this line of a SKILL.md when it compacts."""
    renamed: Mapping[str, str] = field(default_factory=dict)
    """The new name of each file that was renamed before the rewrite, both in lower case."""
