"""What a section is for, as far as its heading tells."""

from typing import Literal, cast

from skillzip_lint.basics.patterns import regex
from skillzip_lint.markdown.scopes import is_general
from skillzip_lint.words import role_words

Role = Literal[
    "intent",
    "trigger",
    "input",
    "precondition",
    "operation",
    "resource",
    "failure",
    "verifier",
    "output",
]

_STEP = regex(role_words.NUMBERED_STEP)
_NUMBER = regex(r"\W*\d+[a-z]?[.):、]\W*")
_PROCEDURE = regex(role_words.ABOVE_STEPS)
_DECORATION = regex(r"^[\W_]+")
_PATTERNS = {cast(Role, role): regex(source) for role, source in role_words.HEADINGS.items()}


def role_of(label: str) -> Role:
    """Rules count as preconditions: like them, they hold for every step around them."""
    if step := _STEP.match(label):
        return "verifier" if _PATTERNS["verifier"].match(label, step.end()) else "operation"
    number = _NUMBER.match(label)
    text = _DECORATION.sub("", label[number.end() :] if number else label)
    found = next((role for role, pattern in _PATTERNS.items() if pattern.match(text)), None)
    return found or ("precondition" if is_general(text) else "operation")


def is_step(label: str, above: str) -> bool:
    """A numbered heading is a step of a procedure, or else just one of several topics."""
    return bool(_STEP.match(label) or (_NUMBER.match(label) and _PROCEDURE.search(above)))
