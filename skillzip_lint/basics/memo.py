"""Analyses that are computed once, and only for the objects that need them."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, Generic, Self, TypeVar, cast

T = TypeVar("T")
OfContent = TypeVar("OfContent", bound=Callable[..., Any])

RECENT_FILES = 64
MAX_SHARED_LENGTH = 2**18


def shared_by_copies(analysis: OfContent) -> OfContent:
    """For a function of a file's content. Many repositories copy each skill for each host."""
    remembered = lru_cache(maxsize=RECENT_FILES)(analysis)

    @wraps(analysis)
    def choose(content: str | bytes, *more: Any) -> Any:
        return (remembered if len(content) <= MAX_SHARED_LENGTH else analysis)(content, *more)

    return cast(OfContent, choose)


class lazy(Generic[T]):
    """For objects that are made by the thousand: Python 3.11's `cached_property` takes a lock."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute, self._name = compute, compute.__name__

    def __get__(self, instance: object, owner: object = None) -> T:
        value = self._compute(instance)
        setattr(instance, self._name, value)
        return value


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
