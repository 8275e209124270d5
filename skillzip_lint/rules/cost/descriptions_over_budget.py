import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.costs.meter import Meter, catalog_text
from skillzip_lint.bundle.findings import Finding, Place
from skillzip_lint.files.config.settings import Settings
from skillzip_lint.rules.helpers import skill_documents
from skillzip_lint.rules.rule import Repository, repository_rule

LONGEST = 3


class Listing(NamedTuple):
    """What one bundle adds to the host's list of skills."""

    root: str
    config: str
    tokens: Mapping[str, int]
    """By each skill's entry, so that a mirror in another host's folder counts once."""


@repository_rule("descriptions-over-budget", "cost", "error")
def check(repository: Repository) -> Iterator[Finding]:
    """The names and descriptions of all skills together are over their token budget.

    A host lists every skill to the model at the start of each conversation, and cuts the list
    short once it is too long. This rule reports nothing until you set a limit:

    ```toml
    [budget]
    descriptions = 4000
    ```

    The sum is over the bundles that go by this config and lie under the paths that you check.
    Copies of a skill with the same name and description count once. With `--base`, the finding is
    new only if the change raises the sum or lowers the limit.
    """
    limited = {s.config: s for s in repository.settings.values() if "descriptions" in s.budget}
    if not limited:
        return
    now, before = repository.map(_listing), repository.before
    touched = {*repository.changed, *repository.former}
    then = [each for each in now if each.root not in touched]
    then += before.map(_listing) if before else []
    earlier = {s.config: s.budget for s in before.settings.values()} if before else {}
    for config, settings in limited.items():
        total, limit = _total(now, config), settings.budget["descriptions"]
        if total <= limit:
            continue
        old_limit = earlier.get(config, settings.budget).get("descriptions", total)
        is_old = total <= _total(then, config) and old_limit <= limit
        sizes = {each.root: sum(each.tokens.values()) for each in now if each.config == config}
        longest = sorted(sizes, key=lambda root: -sizes[root])[:LONGEST]
        yield Finding(
            _place(settings),
            f"all names and descriptions come to {total:,} tokens; the budget is {limit:,}",
            "the longest are in "
            + ", ".join(f"{root or '.'} ({sizes[root]:,})" for root in longest),
            status="existing" if is_old else "",
            measure="descriptions",
            size=total,
        )


def _listing(bundle: Bundle) -> Listing:
    texts = map(catalog_text, skill_documents(bundle))
    tokens = {text: bundle.derive(Meter).count(text.encode()) for text in texts}
    return Listing(bundle.root, bundle.settings.config, tokens)


def _total(listings: list[Listing], config: str) -> int:
    ours = (each.tokens for each in listings if each.config == config)
    return sum({text: count for tokens in ours for text, count in tokens.items()}.values())


def _place(settings: Settings) -> Place:
    for number, line in enumerate(settings.texts[settings.config].splitlines(), 1):
        if key := re.match(r"[^#]*\b(descriptions)[\"']?\s*=", line):
            return Place(settings.config, number, key.start(1) + 1, line, key.span(1))
    return Place(settings.config)
