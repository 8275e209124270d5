"""What an edit would do to the objective J, worked out without making it."""

from collections import Counter
from collections.abc import Mapping

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.costs.meter import DEPLOYMENT_WEIGHT, Meter
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.bundle.read_order import prerequisites


def lowers_objective(bundle: Bundle, loaded: Mapping[str, float], shipped: float) -> bool:
    """`loaded` is the change in what opening each file costs, `shipped` that in deployment."""
    # Each routed file is read on at least one route of all and at most on every one. That
    # settles most edits before the whole bundle is tokenised.
    least = 1 / len(bundle.derive(Graph).documents)
    bounds = [
        sorted((2 * change, 2 * change) if path == bundle.entry else (least * change, change))
        for path, change in loaded.items()
    ]
    deployment = DEPLOYMENT_WEIGHT * shipped
    low, high = (deployment + sum(bound[side] for bound in bounds) for side in (0, 1))
    if high < 0 or low >= 0:
        return high < 0
    shares = bundle.derive(_shares)
    return deployment + sum(shares[path] * change for path, change in loaded.items()) < 0


def _shares(bundle: Bundle) -> Mapping[str, float]:
    """How many times one token of each file counts in J, deployment aside."""
    meter = bundle.derive(Meter)
    routes = Counter(meter.destinations)
    for path, (_, previous) in reversed(meter.routes.items()):
        if previous:
            routes[previous] += routes[path]
    for path, count in list(routes.items()):
        routes.update(dict.fromkeys(prerequisites(bundle, path), count))
    total = len(meter.destinations)
    return {path: min(routes[path] / total, 1) + (path == bundle.entry) for path in bundle.files}
