"""A bundle's costs before a change and after it."""

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.costs.meter import Costs, Meter
from skillzip_lint.files.tree import Changes


def costs_since(bundle: Bundle, fix: Changes | None = None) -> tuple[Costs | None, Costs]:
    """The costs of the bundle's past, if it has one, and its own, with `fix` made.

    Paths are taken over the documents that the bundle had, so that adding a small file doesn't
    pass for a saving. If some of those have moved, each side is taken over its own.
    """
    baseline, before = bundle.derive(Meter), None
    if bundle.past:
        earlier = bundle.past.bundle.derive(Meter)
        before = earlier.costs
        if all(bundle.past.now_at(path) == path for path in earlier.destinations):
            baseline = earlier
    return before, Meter(bundle.changed(fix) if fix else bundle, baseline).costs
