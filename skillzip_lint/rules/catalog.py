"""Every rule, in the order in which they run and are listed."""

from collections.abc import Iterable
from importlib import import_module

from skillzip_lint.errors import UsageError
from skillzip_lint.rules.rule import Rule

_MODULES = """
    front_matter skill_name skill_description unclosed_fence host_limit
    broken_link broken_path broken_anchor path_case unsafe_path outside_bundle
    unreachable_file unreachable_required lost_route
    entry_missing entry_undiscoverable entry_not_standalone entry_lost_content private_access
    repeated_in_file covered_upstream covered_by_environment repeated_across_branches
    duplicate_file witness_lost drifted_copy conflicting_rules repeated_across_skills restated
    over_budget inline_branch layout_waste
    unreadable_file
""".split()  # `unreadable_file` is last, because it reports what the others could not read.

RULES: dict[str, Rule] = {
    rule.name: rule for rule in (import_module(f"{__package__}.{name}").check for name in _MODULES)
}
FAMILIES = tuple(dict.fromkeys(rule.family for rule in RULES.values()))


def expand(names: Iterable[str] | None, *, with_off: bool = False) -> frozenset[str]:
    """The rules that these rule and family names stand for; for None, the default ones."""
    found: set[str] = set()
    for name in FAMILIES if names is None else names:
        if name in FAMILIES:
            rules = (rule for rule in RULES.values() if rule.family == name)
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
