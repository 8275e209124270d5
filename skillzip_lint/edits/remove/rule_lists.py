"""The paragraphs and items that stand together under one heading."""

from collections import Counter
from functools import cached_property

from skillzip_lint.basics.patterns import WordList
from skillzip_lint.edits.remove.orders import is_an_order
from skillzip_lint.edits.remove.unit_index import unit_of
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.units import Unit
from skillzip_lint.words import removal_words

_ITS_LIST = WordList(removal_words.ITS_LIST)


def list_of(unit: Unit) -> "RuleList":
    return unit.document.derive(RuleLists).around(unit.block)


class RuleList:
    def __init__(self, path: str) -> None:
        self.path = path
        self.units: list[Unit] = []

    @cached_property
    def wordings(self) -> set[str]:
        return {unit.wording for unit in self.units}

    @cached_property
    def orders(self) -> list[Unit]:
        """One unit for each wording that is no prohibition, at its first place."""
        first = {unit.wording: unit for unit in reversed(self.units)}
        return [unit for unit in first.values() if unit.modality != "must_not"]

    @cached_property
    def repeats(self) -> int:
        """How many of its wordings stand more than once."""
        return sum(uses > 1 for uses in Counter(unit.wording for unit in self.units).values())

    @cached_property
    def speaks_of_itself(self) -> bool:
        return any(_ITS_LIST.found_in(unit.text) for unit in self.units)

    @cached_property
    def is_all_rules(self) -> bool:
        return all(unit.modality != "info" for unit in self.units)

    @cached_property
    def is_all_orders(self) -> bool:
        return all(is_an_order(unit.text) for unit in self.units)


class RuleLists:
    def __init__(self, document: Document) -> None:
        self._lists: dict[Block, RuleList] = {}
        self.action_before: dict[Block, Block | None] = {}
        """The nearest earlier paragraph or item that neither forbids something nor links a file."""
        self.all, action = [RuleList(document.path)], None
        for top in document.body.children:
            if top.kind == "heading":
                self.all.append(RuleList(document.path))
            rules = self._lists[top] = self.all[-1]
            for block in top.children if top.kind == "list" else [top]:
                self.action_before[block] = action
                if block.kind in ("paragraph", "item") and ".md" not in document.source(block):
                    rules.units.append(unit_of(document, block))
                    action = action if rules.units[-1].modality == "must_not" else block

    def around(self, block: Block) -> RuleList:
        return self._lists[block.outermost]
