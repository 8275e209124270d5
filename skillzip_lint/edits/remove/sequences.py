"""Whether the bullets or paragraphs under a general heading may be steps all the same.

Steps can be worded as rules and can be many, so it is the lack of an order that has to be shown.
"""

from collections.abc import Container

from skillzip_lint.basics.patterns import WordList
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.edits.remove.habits import is_habit
from skillzip_lint.edits.remove.rule_lists import RuleLists, list_of
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.units import Unit
from skillzip_lint.words import removal_words

MIN_ITEMS_OF_A_CATALOGUE = 40

_NEVER, _ALWAYS = WordList(removal_words.NEVER), WordList(removal_words.ALWAYS)
_OWN_MOMENT = WordList(removal_words.OWN_MOMENT)


def may_be_a_step(bundle: Bundle, copy: Unit, witness: Unit) -> bool:
    """Whether the copy's place in its list may say when to do it."""
    if _NEVER.found_in(copy.text) or is_habit(bundle, copy):
        return False
    rules = list_of(copy)
    is_standing = copy.modality == "must_not" or _ALWAYS.found_in(f"{copy.text} {witness.text}")
    others = (order for order in rules.orders if order.wording != copy.wording)
    if rules is not list_of(witness):
        is_free = rules.is_all_rules and (copy.modality == "must_not" or not any(others))
        return not (is_standing and (is_free or names_its_moment(copy)))
    first = copy.document.derive(_run_starts).get(copy.block, copy.block)
    action = copy.document.derive(RuleLists).action_before.get(first)
    follows_at_once = not action or action.start <= witness.block.start
    return not (is_standing and rules.is_all_rules and follows_at_once)


def is_timed_duty(unit: Unit) -> bool:
    """As in "Always back up before a migration"."""
    return _ALWAYS.found_in(unit.text) and names_its_moment(unit)


def names_its_moment(unit: Unit) -> bool:
    return _OWN_MOMENT.found_in(unit.text)


def is_in_a_catalogue(rule: Unit) -> bool:
    """A list of orders that is too long to be one step of its file."""
    rules = list_of(rule)
    return len(rules.wordings) >= MIN_ITEMS_OF_A_CATALOGUE and rules.is_all_orders


def may_follow_a_step(bundle: Bundle, rule: Unit, moved: Container[Block]) -> bool:
    """Whether moving it to the top, behind those `moved`, may put it ahead of an earlier step."""
    lists = rule.document.derive(RuleLists)
    action = lists.action_before.get(rule.block)
    if not action or action in moved or _NEVER.found_in(rule.text) or is_habit(bundle, rule):
        return False
    return lists.around(action) is list_of(rule) or not is_in_a_catalogue(rule)


def _run_starts(document: Document) -> dict[Block, Block]:
    """For each block that repeats the one just above it, the first of that run of copies."""
    found: dict[Block, Block] = {}
    for block in document.blocks:
        above = block.sibling(-1)
        if above and document.source(above).strip() == document.source(block).strip():
            found[block] = found.get(above, above)
    return found
