"""Checks of the values that users write. Importing pydantic would double a small run's time."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

Check = Callable[[Any, str], Iterator[str]]
"""Given a value and the name of its place, it yields a clause for each fault."""


def validate(check: Check, value: Any) -> Any:
    """Raises ValueError with all the faults."""
    if faults := list(check(value, "")):
        raise ValueError("; ".join(faults))
    return value


def that(test: Callable[[Any], object], wanted: str) -> Check:
    def check(value: Any, place: str) -> Iterator[str]:
        if not test(value):
            yield f"`{place}` should be {wanted}"

    return check


def one_of(*choices: object) -> Check:
    *others, last = map(repr, choices)
    wanted = f"{', '.join(others)} or {last}" if others else last
    return that(lambda value: value in choices, wanted)


def or_null(check: Check) -> Check:
    return lambda value, place: iter(()) if value is None else check(value, place)


def list_of(item: Check) -> Check:
    def check(value: Any, place: str) -> Iterator[str]:
        if not isinstance(value, list):
            yield f"`{place}` should be a list"
            return
        for index, each in enumerate(value):
            yield from item(each, f"{place}[{index}]")

    return check


def mapping_of(key: Check, item: Check) -> Check:
    def check(value: Any, place: str) -> Iterator[str]:
        if not isinstance(value, dict):
            yield _no_table(place)
            return
        for name, each in value.items():
            yield from key(name, f"{place}.{name}")
            yield from item(each, f"{place}.{name}")

    return check


def table(
    keys: Mapping[str, Check],
    required: Collection[str] = (),
    *,
    is_open: bool = False,
    misplaced: Callable[[str], str] = lambda key: "",
) -> Check:
    """An open table lets other keys through. `misplaced` may say where such a key belongs."""

    def check(value: Any, place: str) -> Iterator[str]:
        if not isinstance(value, dict):
            yield _no_table(place)
            return
        above = f"{place}." if place else ""
        yield from (f"`{above}{key}` is missing" for key in required if key not in value)
        for key, each in value.items():
            if key in keys:
                yield from keys[key](each, above + key)
            elif not is_open:
                yield f"unknown key `{above}{key}` ({_advice(key, keys, misplaced(key))})"

    return check


def _no_table(place: str) -> str:
    return f"`{place or 'the top level'}` should hold keys and values"


def _advice(key: str, keys: Collection[str], elsewhere: str) -> str:
    from difflib import get_close_matches

    if close := get_close_matches(key, keys, n=1):
        return f"did you mean `{close[0]}`?"
    return elsewhere or f"the keys here are {', '.join(keys)}"


ANYTHING = that(lambda value: True, "anything")
TEXT = that(lambda value: isinstance(value, str), "a string")
SOME_TEXT = that(lambda value: isinstance(value, str) and value.strip(), "a string with text in it")
BOOLEAN = that(lambda value: isinstance(value, bool), "true or false")
