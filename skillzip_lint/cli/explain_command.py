"""`skillzip-lint explain`."""

from skillzip_lint.cli import output
from skillzip_lint.cli.parsing import option, takes
from skillzip_lint.reports.rule_pages import rule_list, rule_page
from skillzip_lint.rules.catalog import FAMILIES, RULES, named


@takes("[RULE]", option("name", metavar="[RULE]", nargs="?"))
def command(name: str | None) -> None:
    """Say what a rule finds and why, or list the rules."""
    if name is None or name in FAMILIES:
        output.show(rule_list([rule for rule in RULES.values() if name in (None, *rule.families)]))
    else:
        output.show([rule_page(named(name)).rstrip()])
