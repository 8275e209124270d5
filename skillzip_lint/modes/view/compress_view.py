"""Compressing a laid-out closure as a bundle of its own."""

from collections.abc import Iterator
from typing import NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UnreadableError
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.costs.meter import Costs, compare
from skillzip_lint.bundle.entries import Contracts
from skillzip_lint.bundle.findings import REFUSED, Stage
from skillzip_lint.edits.remove.guarantees import BY_ENVIRONMENT, applies_to, contracts_in_force
from skillzip_lint.engine.fix.planner import fix_bundle
from skillzip_lint.files.config.settings import Settings, View
from skillzip_lint.files.formats.lock_file import Removal
from skillzip_lint.files.memory_tree import MemoryTree
from skillzip_lint.modes.view.view_layout import Layout
from skillzip_lint.rules.catalog import RULES

RESTORING = frozenset({"witness-lost"})
COMPRESSING = frozenset(name for name, rule in RULES.items() if set(rule.fix) - {Stage.REPAIR})
"""No link is fixed in a view: one to a file that it lacks might fit a namesake."""


class Compressed(NamedTuple):
    changes: dict[str, bytes | None]
    """By path in the view, against the layout."""
    cost_before: Costs
    cost: Costs
    verbatim: str = ""
    """Why nothing was compressed, if the audit failed."""


def as_bundle(source: Bundle, layout: Layout) -> Bundle:
    """Alone in a tree, so that nothing else leads into it and no signature locks it."""
    root = layout.closure.home
    files = {place: _content(source, path) for place, path in layout.sources.items()}
    files = {paths.child(root, place): data for place, data in (files | layout.rewritten).items()}
    tree = MemoryTree(files, name=source.tree.name)
    return Bundle(tree, root, _settings(source, layout), removals=tuple(_records(source, layout)))


def _content(source: Bundle, path: str) -> bytes:
    try:
        return source.tree.read(path)
    except UnreadableError:  # too large to be read here, it is copied all the same
        return b"\0"


def _settings(source: Bundle, layout: Layout) -> Settings:
    root, settings, contracts = layout.closure.home, source.settings, source.derive(Contracts)
    private = tuple(place for place, path in layout.sources.items() if contracts.is_private(path))
    environment = next(iter(source.derive(contracts_in_force)), None)
    if environment and root != source.root:  # `resources` are paths from the bundle's root
        everywhere = tuple(
            guarantee._replace(resources=("**",))
            for guarantee in environment.guarantees
            if all(applies_to(source, guarantee, path) for path in layout.closure.files)
        )
        environment = environment._replace(guarantees=everywhere)
    rules = settings.rules & COMPRESSING
    if not settings.environment:  # one that only the lock names removes nothing more
        rules -= {BY_ENVIRONMENT}
    sources = {paths.child(root, place): path for place, path in layout.sources.items()}
    view = View(sources, root, private)
    return settings._replace(rules=rules, environment=environment, locked=(), view=view)


def _records(source: Bundle, layout: Layout) -> Iterator[Removal]:
    """Text that an earlier fix removed must keep its witness here too."""
    for each in source.removals:
        place, witness = (paths.child(source.root, s.path) for s in (each.place, each.witness))
        if place in layout.closure.files:
            moved = each.witness.path if each.kind == "environment" else layout.place(witness)
            yield each._replace(
                bundle=layout.closure.home,
                place=each.place._replace(path=layout.place(place)),
                witness=each.witness._replace(path=moved),
            )


def compress_view(laid_out: Bundle) -> Compressed:
    raw, restored = laid_out, dict[str, bytes | None]()
    if laid_out.removals:
        outcome = fix_bundle(_with_rules(laid_out, RESTORING))
        raw, restored = _with_rules(outcome.bundle, laid_out.settings.rules), outcome.changes
    outcome = fix_bundle(raw)
    refused = next((each for each in outcome.findings if each.kept == REFUSED), None)
    result, changes = (raw, {}) if refused else (outcome.bundle, outcome.changes)
    changes = {raw.local(path): data for path, data in (restored | changes).items()}
    return Compressed(changes, *compare(raw, result), refused.hint if refused else "")


def _with_rules(bundle: Bundle, rules: frozenset[str]) -> Bundle:
    settings = bundle.settings._replace(rules=rules)
    other = Bundle(bundle.tree, bundle.root, settings, removals=bundle.removals)
    other.reuse_documents(bundle, ())
    return other
