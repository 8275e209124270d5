"""What a rule is."""

import inspect
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.config.settings import Severity
from skillzip_lint.findings import Finding, Stage

Family = Literal["spec", "routing", "reachability", "entry", "redundancy", "cost"]
Check = Callable[[Bundle], Iterable[Finding]]


class Rule(NamedTuple):
    name: str
    family: Family
    severity: Severity
    check: Check
    fix: tuple[Stage, ...]
    """The stages of its fixes."""
    default: bool
    needs_inbound: bool
    """Its findings may change once the links into the bundle are known."""

    @property
    def explanation(self) -> str:
        """Markdown: the check's docstring."""
        return inspect.cleandoc(self.check.__doc__ or "")

    @property
    def summary(self) -> str:
        return self.explanation.partition("\n")[0]


def rule(
    name: str,
    family: Family,
    severity: Severity,
    *,
    fix: tuple[Stage, ...] = (),
    default: bool = True,
    needs_inbound: bool = False,
) -> Callable[[Check], Rule]:
    return lambda check: Rule(name, family, severity, check, fix, default, needs_inbound)
