"""What a rule is."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, Literal, NamedTuple

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, Stage
from skillzip_lint.files.config.settings import Settings, Severity
from skillzip_lint.files.tree import Tree

Family = Literal["spec", "structure", "routing", "reachability", "entry", "redundancy", "cost"]
Scope = Literal["bundle", "change", "repository"]
"""What a check is given: a bundle, a bundle that has a `past`, or a `Repository`."""
Check = Callable[[Bundle], Iterable[Finding]]


class Repository(NamedTuple):
    """The bundles under the paths that were asked for, as a fix leaves them."""

    tree: Tree
    settings: Mapping[str, Settings]
    """Those of each bundle that is checked, by its root."""
    bundle: Callable[[str], Bundle]
    map: Callable[[Callable[[Bundle], Any]], list[Any]]
    """Calls a module-level function with each bundle, changed or not, on several cores."""
    before: "Repository | None" = None
    """With a change: the bundles that it touches, as they were."""
    changed: Collection[str] = ()
    former: Mapping[str, str] = {}
    """Where each changed bundle stood before, unless it is new."""
    names: Mapping[str, str] = {}
    """The name of each bundle that is checked, known without reading it again."""
    all_roots: Callable[[], list[str]] = list
    """Every bundle under the paths, changed or not."""
    notes: Mapping[str, Mapping[str, Any]] = {}
    """By root and rule, what was noted of each bundle when it was checked."""


class Rule(NamedTuple):
    name: str
    family: Family
    severity: Severity
    check: Callable[[Any], Iterable[Finding]]
    fix: tuple[Stage, ...]
    """The stages of its fixes."""
    default: bool
    needs_inbound: bool
    """Its findings may change once the links into the bundle are known."""
    scope: Scope
    also_in: Family | None = None
    notes: Callable[[Tree, str], Any] | None = None
    """What a repository rule needs of each bundle, as JSON. It is cached with the findings."""

    @property
    def families(self) -> tuple[Family, ...]:
        """Those that select, ignore and silence it."""
        return (self.family, self.also_in) if self.also_in else (self.family,)

    @property
    def explanation(self) -> str:
        """Markdown: the check's docstring."""
        from inspect import cleandoc

        return cleandoc(self.check.__doc__ or "")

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
    scope: Literal["bundle", "change"] = "bundle",
    also_in: Family | None = None,
) -> Callable[[Check], Rule]:
    return lambda check: Rule(
        name, family, severity, check, fix, default, needs_inbound, scope, also_in
    )


def repository_rule(
    name: str,
    family: Family,
    severity: Severity,
    *,
    default: bool = True,
    notes: Callable[[Tree, str], Any] | None = None,
) -> Callable[[Callable[[Repository], Iterable[Finding]]], Rule]:
    """In a change, its findings are new unless it gives them the status `existing`."""
    return lambda check: Rule(
        name, family, severity, check, (), default, False, "repository", notes=notes
    )
