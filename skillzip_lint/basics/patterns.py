"""Regular expressions and globs that cost nothing until they are used."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, AnyStr, cast


class _LazyPattern:
    def __init__(self, source: str | bytes, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        value = getattr(re.compile(self._source, self._flags), name)
        setattr(self, name, value)
        return value


def regex(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Compile on first use: most runs need few of the word lists, and start-up time counts."""
    return cast("re.Pattern[AnyStr]", _LazyPattern(source, flags))


class WordList:
    r"""Looks for lower-case words, written `\b(?:english|words)\b|other|signs`, in any case.

    Each word starts with a letter or digit, and each sign has a character that is not ASCII.
    This is many times faster than one search that ignores case.
    """

    def __init__(self, *sources: str) -> None:
        lists = [each.removeprefix(r"\b(?:").rpartition(r")\b|") for each in sources]
        words, signs = "|".join(each[0] for each in lists), "|".join(each[2] for each in lists)
        # A search skips quickly to a set of characters, but tries a boundary at every one.
        self._words, self._signs = regex(rf"\W(?:{words})\b"), regex(signs)

    def found_in(self, text: str) -> bool:
        text = f" {text.lower()}"
        return bool(self._words.search(text) or (not text.isascii() and self._signs.search(text)))


@cache
def _matcher(globs: tuple[str, ...]) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(glob.removeprefix("./") for glob in globs).match_file


def matches(path: str, globs: tuple[str, ...]) -> bool:
    """Whether `path` is, or lies in, something that these .gitignore-style globs name."""
    return bool(globs) and _matcher(globs)(path)


def matches_exactly(path: str, glob: str) -> bool:
    """Whether a glob that starts at the same folder as `path` names it."""
    return path == glob or matches(path, ("/" + glob,))
