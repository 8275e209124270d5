"""Putting skill text and file names into GitHub's Markdown, where they must stay text.

Escaping isn't enough: GitHub finds mentions, issue numbers, emoji and URLs after it has rendered
the Markdown. It leaves code alone, so whatever could be more than a plain word is set as code.
"""

import re
from collections.abc import Iterable

from skillzip_lint.basics.patterns import regex
from skillzip_lint.basics.terminal import printable

MAX_LINE = 400
MAX_BACKTICKS = 16
"""Parsers give up counting at some length, and then a long run would close any fence."""

_QUOTED = regex(r"`([^`]+)`")
_PLAIN_WORD = regex(r"(?!.*(?i:www\.|gh-\d))(?:[^\W_]|[-'’,.%+，。、])*")
_PUNCTUATED = regex(r"(\(?)(.*?)([),.;:?]{0,3})")


def longest_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def _inert(line: str) -> str:
    """Also no marker, ours or that of another tool that looks for its own comment."""
    line = printable("." + (line if len(line) <= MAX_LINE else line[:MAX_LINE] + "…"))[1:]
    line = re.sub(f"`{{{MAX_BACKTICKS},}}", "`" * MAX_BACKTICKS, line)
    return line.replace("<!--", "<!\u200b--")


def code(text: str) -> str:
    text = _inert(text)
    marks = "`" * (longest_backticks(text) + 1)
    pad = " " if len(marks) > 1 or not text.strip() else ""
    return f"{marks}{pad}{text}{pad}{marks}"


def cell(text: str) -> str:
    """A pipe ends a table's cell even in code, and parsers differ on how it can be escaped."""
    return code(text.replace("|", "¦"))


def prose(text: str) -> str:
    """A message, in which backticks quote. It must not be put at the start of a line."""
    found: list[str] = []
    for number, piece in enumerate(_QUOTED.split(_inert(text))):
        shown = code(piece) if number % 2 else " ".join(map(_word, piece.split(" ")))
        touches = found and found[-1].endswith("`") and shown.startswith("`")
        if shown:
            found.append(f" {shown}" if touches else shown)
    return "".join(found)


def _word(word: str) -> str:
    parts = _PUNCTUATED.fullmatch(word)
    assert parts
    if _PLAIN_WORD.fullmatch(parts[2]):
        return word
    return f"{parts[1]}{code(parts[2])}{parts[3]}"


def fenced(language: str, lines: Iterable[str]) -> str:
    """Exactly these lines. The caller sees to it that none has too many backticks in a row."""
    text = "".join(f"{line}\n" for line in lines)
    marks = "`" * max(3, longest_backticks(text) + 1)
    return f"{marks}{language}\n{text}{marks}"


def diff_block(lines: Iterable[str]) -> str:
    """For reading, not for `git apply`. A runner takes `::` after spaces for a command."""
    return fenced("diff", (re.sub(r"^(\s*):(?=:)", "\\1:\u200b", _inert(line)) for line in lines))
