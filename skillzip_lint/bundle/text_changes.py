"""An entry in the list of changes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, get_args

ChangeKind = Literal["dropped", "changed", "reworded", "moved", "added"]
Topic = Literal["prohibition", "rule", "command", "other"]
Shown = Callable[[str], str]
KINDS: tuple[ChangeKind, ...] = get_args(ChangeKind)
TOPICS: tuple[Topic, ...] = get_args(Topic)


@dataclass(frozen=True)
class Quote:
    path: str
    line: int
    text: str
    """As the author wrote it."""


@dataclass(frozen=True)
class Detail:
    """One thing that differs: a number, literal, negation, modal or guard."""

    kind: str
    old: str
    new: str


@dataclass(frozen=True)
class TextChange:
    kind: ChangeKind
    old: Quote | None
    new: Quote | None
    topic: Topic = "other"
    differences: tuple[Detail, ...] = ()
    loaded_later: bool = False
    """It has left SKILL.md for a file that is read on demand."""
    has_pointer: bool = False
    """A pointer such as `--split` writes leads to its new place."""

    @property
    def needs_review(self) -> bool:
        """So does a prohibition that may no longer forbid the same, or no longer be seen."""
        if self.kind == "moved":
            return self.topic == "prohibition" and self.loaded_later and not self.has_pointer
        if self.kind == "reworded":
            return self.topic == "prohibition"
        return self.kind in ("dropped", "changed")

    @property
    def rank(self) -> tuple[int, ...]:
        kind, topic = KINDS.index(self.kind), TOPICS.index(self.topic)
        is_grave = any(each.kind in ("number", "negation") for each in self.differences)
        is_grave |= self.kind == "dropped" and self.topic != "other"
        return (0, topic, not is_grave, kind) if self.needs_review else (1, kind, topic)

    def seen_from(self, shown: Shown, shown_before: Shown | None = None) -> "TextChange":
        old = self.old and replace(self.old, path=(shown_before or shown)(self.old.path))
        new = self.new and replace(self.new, path=shown(self.new.path))
        return replace(self, old=old, new=new)
