"""The verdicts file: what models, agents and people have answered."""

import json
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple

from skillzip_lint.basics.digests import sha256
from skillzip_lint.basics.errors import UnreadableError, UsageError
from skillzip_lint.basics.grouping import grouped
from skillzip_lint.files.formats.json_lines import Format
from skillzip_lint.files.formats.lock_file import VERDICTS_FILE
from skillzip_lint.files.tree import Tree

PROMPT = 1
"""The version of the instructions to judges. Answers to other instructions are not used."""
PERSON = "person"
NO_GUARD = "none"
ACCEPTING = ("equivalent", "entails")

Kind = Literal["pair", "type", "guard"]
ANSWERS: dict[str, tuple[str, ...]] = {
    "pair": ("conflicts", "unrelated", "entails", "equivalent"),
    "type": ("evidence", "output", "interface", "workflow", "tool", "rule"),
    "guard": (),
}
"""The choices for each kind of question, the most cautious first. A guard is free text."""

_FORMAT = Format("verdicts file", version=1, key="verdicts")


class Passage(NamedTuple):
    text: str
    scope: tuple[str, ...] = ()


class Question(NamedTuple):
    kind: Kind
    about: tuple[Passage, ...]
    """Of a pair, the text that would stay and then the one that would go."""

    @property
    def id(self) -> str:
        return sha256(json.dumps(self).encode())[:12]


class Verdict(NamedTuple):
    question: Question
    by: str
    answer: str
    prompt: int = PROMPT

    @property
    def judge(self) -> str:
        return "a person" if self.by == PERSON else self.by


class Verdicts:
    def __init__(self, verdicts: Iterable[Verdict] = ()) -> None:
        """Of two answers by one judge to one question, the later stands."""
        self.all = sorted({(v.question, v.by, v.prompt): v for v in verdicts}.values())
        in_force = (each for each in self.all if each.prompt == PROMPT or each.by == PERSON)
        self._by_id = grouped(in_force, lambda verdict: verdict.question.id)

    def on(self, question_id: str) -> Verdict | None:
        """A person's word, or else the most cautious of the others."""
        return min(self._by_id.get(question_id, ()), key=_rank, default=None)

    def is_open(self, question: Question, judge: str | None) -> bool:
        """Whether this judge has yet to answer it; for None, whether nobody has."""
        judges = {verdict.by for verdict in self._by_id.get(question.id, ())}
        return not judges if judge is None else judges.isdisjoint((judge, PERSON))

    @cached_property
    def dumped(self) -> bytes:
        return _FORMAT.dump(
            {
                "kind": each.question.kind,
                "answer": each.answer,
                "by": each.by,
                "prompt": each.prompt,
                "about": [passage._asdict() for passage in each.question.about],
            }
            for each in self.all
        )


def _rank(verdict: Verdict) -> tuple[bool, int]:
    choices = ANSWERS[verdict.question.kind]
    caution = choices.index(verdict.answer) if choices else verdict.answer != NO_GUARD
    return verdict.by != PERSON, caution


def stored_bytes(tree: Tree) -> bytes | None:
    try:
        return tree.read(VERDICTS_FILE) if VERDICTS_FILE in tree.listing("") else None
    except UnreadableError as error:
        raise UsageError(f"{VERDICTS_FILE} can't be read: {error}") from error


def read_verdicts(tree: Tree) -> Verdicts:
    return _parse(stored_bytes(tree))


@lru_cache(maxsize=2)
def _parse(data: bytes | None) -> Verdicts:
    return Verdicts(() if data is None else _FORMAT.parse(VERDICTS_FILE, data, _verdict))


def _verdict(record: dict[str, Any]) -> Verdict:
    kind, answer, by, prompt = (record[key] for key in ("kind", "answer", "by", "prompt"))
    about = tuple(Passage(each["text"], tuple(each["scope"])) for each in record["about"])
    texts = [answer, by, *(text for each in about for text in (each.text, *each.scope))]
    if not all(isinstance(text, str) for text in texts) or not isinstance(prompt, int):
        raise TypeError("a value has the wrong type")
    if len(about) != 1 + (kind == "pair"):
        raise TypeError(f"`about` holds {len(about)} texts")
    if ANSWERS[kind] and answer not in ANSWERS[kind]:
        raise TypeError(f"the answer {answer!r} is none of {', '.join(ANSWERS[kind])}")
    return Verdict(Question(kind, about), by, answer, prompt)
