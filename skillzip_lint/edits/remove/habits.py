"""Skills that have grown unread, and the rules that they repeat out of habit.

A copy that restates a rule after an exception, or takes a step again, is needed in one place. One
that turns up in list after list, each of which also repeats itself, was added without reading.
"""

from collections import defaultdict
from functools import cached_property

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.edits.remove.rule_lists import RuleList, RuleLists, list_of
from skillzip_lint.edits.remove.unit_index import UnitIndex
from skillzip_lint.markdown.plain_text import rough_key
from skillzip_lint.markdown.units import Unit

MIN_ORDERS = 20
MIN_REPEATS = 3
MIN_FILES = 4


def has_grown_unread(bundle: Bundle, rule: Unit) -> bool:
    """Whether its list is long and repeats itself, as do those of several other files."""
    growth = bundle.derive(_Growth)
    return growth.is_grown(list_of(rule)) and growth.grown_files >= MIN_FILES


def is_habit(bundle: Bundle, rule: Unit) -> bool:
    """Whether several such lists have it, its own among them."""
    return has_grown_unread(bundle, rule) and bundle.derive(_Growth).files_with(rule) >= MIN_FILES


class _Growth:
    """What a fix has removed still counts, so the answers are the same before and after it."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._files_with: dict[str, int] = {}
        self._removed_from: defaultdict[bytes, set[str]] = defaultdict(set)
        self._removed_in: defaultdict[str, set[bytes]] = defaultdict(set)
        for removal in bundle.removals:
            if not removal.stand_in:
                key = rough_key(removal.text.encode())
                self._removed_from[key].add(removal.place.path)
                self._removed_in[removal.place.path].add(key)

    def is_grown(self, rules: RuleList) -> bool:
        """A remark among the orders shows that someone has read the list."""
        removed = len(self._removed_in[self._bundle.local(rules.path)])
        return (
            len(rules.wordings) + removed >= MIN_ORDERS
            and rules.repeats + removed >= MIN_REPEATS
            and rules.is_all_orders
        )

    @cached_property
    def grown_files(self) -> int:
        documents = self._bundle.derive(Graph).documents
        return sum(any(map(self.is_grown, each.derive(RuleLists).all)) for each in documents)

    def files_with(self, rule: Unit) -> int:
        if rule.source not in self._files_with:
            copies = self._bundle.derive(UnitIndex).like(rule.source)
            held = {self._bundle.local(u.path) for u in copies if self.is_grown(list_of(u))}
            removed = self._removed_from[rough_key(rule.source.encode())]
            self._files_with[rule.source] = len(held | removed)
        return self._files_with[rule.source]
