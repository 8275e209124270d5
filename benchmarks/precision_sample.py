"""Seeded samples that no one large repository can fill."""

import subprocess
from collections.abc import Iterable
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")


def spread_evenly(groups: Iterable[Iterable[T]], count: int) -> list[T]:
    """One of each group in turn, until there are `count` or no more."""
    in_turn = chain.from_iterable(zip_longest(*groups))
    return list(islice((each for each in in_turn if each is not None), count))


def commit_of(top: Path) -> str | None:
    if not (top / ".git").exists():
        return None
    done = subprocess.run(["git", "rev-parse", "HEAD"], cwd=top, capture_output=True, text=True)
    return done.stdout.strip() if done.returncode == 0 else None
