"""Text as the full-text tables take it."""

import re
import unicodedata

from skillzip_lint.basics.patterns import regex
from skillzip_lint.files.misnamed_skills import SPELLINGS
from skillzip_lint.modes.library.skill_graph import Skill
from skillzip_lint.words.stop_words import IN_TASKS

_CJK_RUN = regex("[\u3041-\u30fa\u30fc\u3400-\u9fff]+")
_ADDING = regex(r"dd(?<=\b[Aa]dd)(?:ing|ed)\b")
"""Porter's stemmer would take these for "ad", and never match them with "add"."""
_WORD = regex(r"[^\W_]+")


def searchable(text: str) -> str:
    """Chinese and Japanese have no spaces to cut at, so each pair of characters is a word."""
    text = _ADDING.sub("dd", text)
    if text.isascii():
        return text
    text = unicodedata.normalize("NFKC", text.encode(errors="replace").decode())
    return _CJK_RUN.sub(_pairs, text)


def _pairs(found: re.Match[str]) -> str:
    run = found[0]
    return f" {' '.join(run[at : at + 2] for at in range(max(len(run) - 1, 1)))} "


def task_words(task: str) -> list[str]:
    """Each quoted, so that none is taken for an operator."""
    words = list(dict.fromkeys(_WORD.findall(searchable(task).lower())))
    return [f'"{word}"' for word in [each for each in words if each not in IN_TASKS] or words]


def columns(skill: Skill) -> tuple[list[str], list[str]]:
    """For the tables `cards` and `bodies`."""
    body = skill.sections[1:]
    titles = "\n".join(each.title.rpartition(" > ")[2] for each in body)
    entry = "".join(each.text for each in body if each.path in SPELLINGS)
    others = "\n".join(each.text for each in body if each.path not in SPELLINGS)
    card = [skill.name, skill.description]
    return list(map(searchable, card)), list(map(searchable, [titles, entry, others]))
