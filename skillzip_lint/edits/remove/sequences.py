"""Whether the bullets or paragraphs under a general heading may be steps all the same.

Steps can be worded as rules and can be many, so it is the lack of an order that has to be shown.
"""

from collections import Counter
from collections.abc import Container
from functools import cached_property

from skillzip_lint.basics.patterns import WordList
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.edits.remove.orders import is_an_order
from skillzip_lint.edits.remove.unit_index import unit_of
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.units import Unit
from skillzip_lint.words import removal_words

MIN_COLLECTED = 20
MIN_REPEATS_OF_GROWN = 3
MAX_ITEMS_PER_PROHIBITION = 10
MAX_STEPS_OF_A_LIST = 40

_NEVER, _ALWAYS = WordList(removal_words.NEVER), WordList(removal_words.ALWAYS)
_OWN_MOMENT = WordList(removal_words.OWN_MOMENT)


def may_be_a_step(bundle: Bundle, copy: Unit, witness: Unit) -> bool:
    """Whether the copy's place in its section may say when to do it."""
    if _NEVER.found_in(copy.text):
        return False
    section = section_of(copy)
    is_apart = section is not section_of(witness)
    is_collection = section.is_collection and is_grown(bundle, copy)
    if is_collection and (is_apart or section.repeats_a_prohibition):
        return False
    is_standing = copy.modality == "must_not" or _ALWAYS.found_in(f"{copy.text} {witness.text}")
    others = (order for order in section.orders if order.wording != copy.wording)
    if is_apart:
        is_free = section.is_all_rules and (copy.modality == "must_not" or not any(others))
        return not (is_standing and (is_free or _OWN_MOMENT.found_in(copy.text)))
    first = copy.document.derive(_run_starts).get(copy.block, copy.block)
    action = copy.document.derive(_Order).action_before.get(first)
    follows_at_once = not action or action.start <= witness.block.start
    return not (is_standing and section.is_all_rules and follows_at_once)


def is_timed_duty(unit: Unit) -> bool:
    """As in "Always back up before a migration"."""
    return _ALWAYS.found_in(unit.text) and _OWN_MOMENT.found_in(unit.text)


def is_grown(bundle: Bundle, unit: Unit) -> bool:
    """Whether its list is long and repeats several of its own items, or did before a fix.

    Whoever added to such a list did not read it. A remark among the orders shows that someone did.
    """
    section = section_of(unit)
    if not (section.is_long and section.is_all_orders):
        return False
    removed = bundle.derive(_removed_repeats).get(bundle.local(unit.path), set())
    return section.repeats + len(removed) >= MIN_REPEATS_OF_GROWN


def _removed_repeats(bundle: Bundle) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for removal in bundle.removals:
        if removal.witness.path == removal.place.path and not removal.stand_in:
            found.setdefault(removal.place.path, set()).add(removal.text)
    return found


def section_of(unit: Unit) -> "Section":
    return unit.document.derive(_Order).section_of(unit.block)


def may_follow_a_step(rule: Unit, moved: Container[Block]) -> bool:
    """Whether moving it to the top, behind those `moved`, may put it ahead of an earlier step."""
    order = rule.document.derive(_Order)
    section, action = order.section_of(rule.block), order.action_before.get(rule.block)
    if not action or action in moved or section.is_collection or _NEVER.found_in(rule.text):
        return False
    return order.section_of(action) is section or len(section.units) < MAX_STEPS_OF_A_LIST


class Section:
    def __init__(self) -> None:
        self.units: list[Unit] = []

    @cached_property
    def wordings(self) -> set[str]:
        return {unit.wording for unit in self.units}

    @cached_property
    def orders(self) -> list[Unit]:
        """One unit for each wording that is no prohibition, at its first place."""
        first = {unit.wording: unit for unit in reversed(self.units)}
        return [unit for unit in first.values() if unit.modality != "must_not"]

    @property
    def is_long(self) -> bool:
        return len(self.wordings) >= MIN_COLLECTED

    @cached_property
    def repeats(self) -> int:
        """How many of its wordings stand more than once."""
        return sum(uses > 1 for uses in Counter(unit.wording for unit in self.units).values())

    @cached_property
    def is_all_rules(self) -> bool:
        return all(unit.modality != "info" for unit in self.units)

    @cached_property
    def is_all_orders(self) -> bool:
        return all(is_an_order(unit.text) for unit in self.units)

    @cached_property
    def _prohibitions(self) -> Counter[str]:
        return Counter(unit.wording for unit in self.units if unit.modality == "must_not")

    @cached_property
    def is_collection(self) -> bool:
        """It is long, and forbids many things: a procedure mostly says what to do."""
        most = MAX_ITEMS_PER_PROHIBITION * len(self._prohibitions)
        return self.is_long and len(self.wordings) <= most

    @cached_property
    def repeats_a_prohibition(self) -> bool:
        """That has no use, so whoever added to the list did not read it."""
        return len(self._prohibitions) < self._prohibitions.total()


class _Order:
    """A document's paragraphs and items, by section."""

    def __init__(self, document: Document) -> None:
        self._sections: dict[Block, Section] = {}
        self.action_before: dict[Block, Block | None] = {}
        """The nearest earlier one that neither forbids something nor links a file."""
        section, action = Section(), None
        for top in document.body.children:
            if top.kind == "heading":
                section = Section()
            self._sections[top] = section
            for block in top.children if top.kind == "list" else [top]:
                self.action_before[block] = action
                if block.kind in ("paragraph", "item") and ".md" not in document.source(block):
                    section.units.append(unit_of(document, block))
                    action = action if section.units[-1].modality == "must_not" else block

    def section_of(self, block: Block) -> Section:
        return self._sections[block.outermost]


def _run_starts(document: Document) -> dict[Block, Block]:
    """For each block that repeats the one just above it, the first of that run of copies."""
    found: dict[Block, Block] = {}
    for block in document.blocks:
        above = block.sibling(-1)
        if above and document.source(above).strip() == document.source(block).strip():
            found[block] = found.get(above, above)
    return found
