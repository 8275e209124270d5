"""The part of an English word that its other forms share."""

from functools import lru_cache

from skillzip_lint.basics.patterns import regex

_ENDING = regex(
    r"(?<=\w{3})(?:ations?|at(?:ing|ed|es?)|ings?|ions?|ments?|ie[ds]|e[ds]?|ly|y|(?<!s)s)$"
)
_LAST_LETTERS = tuple("degnsty")
_DOUBLED = regex(r"(\w)\1")


@lru_cache(maxsize=2**14)
def stem(word: str) -> str:
    """Two endings may go, so that "documented" meets "document" and "deployment" meets "deploy"."""
    for _ in range(2):
        if not word.endswith(_LAST_LETTERS) or not (ending := _ENDING.search(word)):
            break
        word = word[: ending.start()]
    return word[:-1] if _DOUBLED.fullmatch(word[-2:]) else word
