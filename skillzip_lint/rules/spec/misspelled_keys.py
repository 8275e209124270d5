"""Front-matter keys that were meant to be ones that hosts read."""

from collections.abc import Iterator
from functools import lru_cache

from skillzip_lint.bundle.findings import Finding
from skillzip_lint.files.config.hosts import CLAUDE_CODE_KEYS, SPECIFIED_KEYS
from skillzip_lint.files.config.settings import Severity
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.front_matter_parser import FrontMatter
from skillzip_lint.rules.helpers import key_place

MIN_LETTERS_FOR_A_SLIP = 7
"""A shorter key is one letter from many ordinary words."""
_DEFAULTS = {"user-invocable": "true", "disable-model-invocation": "false"}


def misspelled_keys(document: Document, matter: FrontMatter) -> Iterator[Finding]:
    """Beside the right spelling, another one is there for some other reader."""
    for key, field in matter.fields.items():
        meant = meant_key(key)
        if meant and meant not in matter.fields:
            message = f"hosts read `{meant}`, and ignore `{key}`"
            place = key_place(document, matter, key)
            value = document.text(field.start, field.value_end).partition(":")[2].strip()
            severity: Severity = "info" if value.lower() == _DEFAULTS.get(meant) else "warning"
            yield Finding(place, message, f"did you mean `{meant}`?", severity=severity)


@lru_cache(maxsize=256)
def meant_key(key: str) -> str | None:
    written = _letters(key)
    for known in (*SPECIFIED_KEYS, *CLAUDE_CODE_KEYS):
        right = _letters(known)
        may_be_a_slip = len(right) >= MIN_LETTERS_FOR_A_SLIP and abs(len(right) - len(written)) < 2
        if written == right or (may_be_a_slip and _shortened(written) & _shortened(right)):
            return known
    return None


def _letters(key: str) -> str:
    return "".join(filter(str.isalnum, key.lower()))


def _shortened(word: str) -> set[str]:
    """Two words share one of these if a letter was added, dropped, changed or moved."""
    return {word[:at] + word[at + 1 :] for at in range(len(word) + 1)}
