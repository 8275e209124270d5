"""Analyses that are computed once, and only for the objects that need them."""

from collections.abc import Callable
from typing import Any, Self, TypeVar

T = TypeVar("T")


class Derives:
    def __init__(self) -> None:
        self._derived: dict[Callable[..., Any], Any] = {}

    def derive(self, analysis: Callable[[Self], T]) -> T:
        """The result of `analysis` on this object."""
        if analysis not in self._derived:
            self._derived[analysis] = analysis(self)
        result: T = self._derived[analysis]
        return result

    def release(self) -> None:
        """Done with this object. Cycles that are undone by hand cost far less to free."""
        self._derived.clear()
