"""Every rule. Each file in or below this folder that defines `check` as a rule adds one."""

import os
from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import get_args

from skillzip_lint.basics.errors import UsageError
from skillzip_lint.rules.rule import Family, Rule

FAMILIES: tuple[Family, ...] = get_args(Family)


def _rules_in(folder: str, package: str) -> Iterator[Rule]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.is_dir() and entry.name != "__pycache__":
            yield from _rules_in(entry.path, f"{package}.{entry.name}")
        elif entry.name.endswith(".py") and entry.name[0] != ".":
            with open(entry.path, "rb") as file:
                # Helpers are left to the rules, which import the slow ones only when needed.
                is_rule = b"\ndef check(" in file.read()
            if is_rule:
                yield import_module(f"{package}.{entry.name.removesuffix('.py')}").check


_FOUND = _rules_in(os.path.dirname(__file__), str(__package__))
RULES: dict[str, Rule] = {
    rule.name: rule for rule in sorted(_FOUND, key=lambda rule: FAMILIES.index(rule.family))
}


def expand(names: Iterable[str] | None, *, with_off: bool = False) -> frozenset[str]:
    """The rules that these rule and family names stand for; for None, the default ones."""
    found: set[str] = set()
    for name in FAMILIES if names is None else names:
        if name in FAMILIES:
            rules = (rule for rule in RULES.values() if name in rule.families)
            found.update(rule.name for rule in rules if rule.default or with_off)
        else:
            found.add(named(name).name)
    return frozenset(found)


def named(name: str) -> Rule:
    if name not in RULES:
        from difflib import get_close_matches

        close = get_close_matches(name, [*RULES, *FAMILIES], n=1)
        hint = f"did you mean `{close[0]}`?" if close else "`skillzip-lint explain` lists them"
        raise UsageError(f"there is no rule or family `{name}` ({hint})")
    return RULES[name]
