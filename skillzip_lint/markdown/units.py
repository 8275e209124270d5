"""Typed units: the paragraphs, items, lists, tables and code blocks that a document says."""

from functools import lru_cache
from typing import Literal

from skillzip_lint.basics.memo import Derives, lazy
from skillzip_lint.basics.patterns import WordList, regex
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import dedented_lines, own_text, wording
from skillzip_lint.markdown.scopes import Scope, Scopes
from skillzip_lint.words import conditions, role_words, rule_words

UnitType = Literal["interface", "workflow", "tool", "rule", "output", "evidence"]
Modality = Literal["must", "must_not", "should", "info"]

_PROHIBITION = WordList(rule_words.PROHIBITION)
_OBLIGATION = WordList(rule_words.OBLIGATION)
_ADVICE = WordList(rule_words.ADVICE)
_LEADING_GUARD = regex(
    rf"(?i)((?:{conditions.OPENING})[^,，、.:]{{1,160}}|[^，、。]{{1,60}}(?:{conditions.ENDING}|前[はに]?))[,，、]"
)
_TRAILING_GUARD = regex(rf"(?i)\b((?:only )?(?:{conditions.IF})\b[^,.;]{{1,160}})")
_INTERFACE = regex(role_words.INTERFACE)
_OUTPUT = regex(role_words.OUTPUT)
_COMMAND = regex(role_words.COMMAND)
SHELLS = frozenset({"bash", "sh", "shell", "zsh", "console", "powershell"})


@lru_cache(maxsize=4096)
def modality_of(text: str) -> Modality:
    if _PROHIBITION.found_in(text):
        return "must_not"
    if _OBLIGATION.found_in(text):
        return "must"
    return "should" if _ADVICE.found_in(text) else "info"


def guard_of(text: str) -> str:
    """The "when ..." of a sentence, or ""."""
    found = _LEADING_GUARD.match(text) or _TRAILING_GUARD.search(text)
    return found[1].strip() if found else ""


class Unit(Derives):
    """One block, with what it says and where that holds."""

    def __init__(self, document: Document, block: Block) -> None:
        super().__init__()
        self.document, self.block, self.path = document, block, document.path
        self.is_whole = block.kind not in ("paragraph", "item")
        """An ordered list, table or code block: never taken apart."""

    @lazy
    def source(self) -> str:
        return dedented_lines(self.document.text(*self.span))

    @lazy
    def span(self) -> tuple[int, int]:
        """The whole lines that it stands on."""
        return self.document.line_span(self.block.start, self.block.end)

    @lazy
    def text(self) -> str:
        return own_text(self.document, self.block)

    @lazy
    def wording(self) -> str:
        return wording(self.source)

    @lazy
    def scope(self) -> Scope:
        return self.document.derive(Scopes).of(self.block)

    @lazy
    def modality(self) -> Modality:
        return "info" if self.is_whole else modality_of(self.text)

    @property
    def guard(self) -> str:
        return "" if self.is_whole else guard_of(self.text)

    @property
    def type(self) -> UnitType:
        subject = " ".join(self.scope.labels)
        if self.scope.quoted or self.scope.counter_example:
            return "output" if _OUTPUT.search(subject) else "evidence"
        if self.block.kind == "code":
            return "tool" if self.block.language in SHELLS else "evidence"
        if self.modality != "info" or (self.scope.rules and not self.is_whole):
            return "rule"
        if self.block.ordered or self.scope.procedure:
            return "workflow"
        if _INTERFACE.search(subject):
            return "interface"
        return "tool" if not self.is_whole and _COMMAND.match(self.text) else "evidence"


def unit_blocks(document: Document) -> list[Block]:
    """The blocks that are units, in order. An item's children are units of their own too."""
    found: list[Block] = []
    for block in document.body.children:
        if block.kind == "list" and block.detail is None:
            _add_items(block, found)
        elif block.kind in ("paragraph", "list", "table", "code"):
            found.append(block)
    return found


def _add_items(bullets: Block, found: list[Block]) -> None:
    for item in bullets.children:
        found.append(item)
        for block in item.children:
            if block.kind == "list" and block.detail is None:
                _add_items(block, found)


def units(document: Document) -> list[Unit]:
    return [Unit(document, block) for block in document.derive(unit_blocks)]
