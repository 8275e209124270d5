"""The rules' own explanations, for `explain` and for the pages under docs/rules.

`python -m skillzip_lint.reports.rule_pages docs/rules` writes the pages.
"""

import sys
from pathlib import Path

from skillzip_lint.basics.terminal import table
from skillzip_lint.rules.catalog import FAMILIES, RULES
from skillzip_lint.rules.rule import Rule

_NOTE = (
    "<!-- Generated from the rules by `python -m skillzip_lint.reports.rule_pages docs/rules`. -->"
)


def _level(rule: Rule) -> str:
    return rule.severity if rule.default else "off"


def _by_family(rules: list[Rule]) -> list[Rule]:
    return sorted(rules, key=lambda rule: FAMILIES.index(rule.family))


def rule_list(rules: list[Rule]) -> list[str]:
    rows = [
        [r.family, r.name, _level(r) + (" [*]" if r.fix else ""), r.summary]
        for r in _by_family(rules)
    ]
    return [*table(rows, left=4), "", "[*] has a fix. `skillzip-lint explain RULE` says more."]


def rule_page(rule: Rule) -> str:
    facts = [
        f"Family `{rule.family}`",
        rule.severity + ("" if rule.default else ", off by default"),
    ]
    if rule.fix:
        facts.append("has a fix")
    return f"# {rule.name}\n\n{' · '.join(facts)}\n\n{rule.explanation}\n"


def pages() -> dict[str, str]:
    rows = "".join(
        f"| {r.family} | [`{r.name}`]({r.name}.md) | {_level(r)} | "
        f"{'yes' if r.fix else ''} | {r.summary} |\n"
        for r in _by_family(list(RULES.values()))
    )
    index = f"# Rules\n\n| Family | Rule | Default | Fix | Finds |\n|---|---|---|---|---|\n{rows}"
    texts = {"README.md": index} | {f"{name}.md": rule_page(rule) for name, rule in RULES.items()}
    return {name: f"{_NOTE}\n{text}" for name, text in texts.items()}


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    for stale in Path(sys.argv[1]).glob("*.md"):
        if stale.read_text(encoding="utf-8").startswith(_NOTE):
            stale.unlink()
    for file_name, page in pages().items():
        Path(sys.argv[1], file_name).write_text(page, encoding="utf-8")
