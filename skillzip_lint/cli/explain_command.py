"""`skillzip-lint explain`."""

import click

from skillzip_lint.cli import output
from skillzip_lint.reports.rule_pages import rule_list, rule_page
from skillzip_lint.rules.catalog import FAMILIES, RULES, named


@click.command("explain")
@click.argument("name", required=False, metavar="[RULE]")
def command(name: str | None) -> None:
    """Say what a rule finds and why, or list the rules."""
    if name is None or name in FAMILIES:
        output.show(rule_list([rule for rule in RULES.values() if name in (None, *rule.families)]))
    else:
        output.show([rule_page(named(name)).rstrip()])
