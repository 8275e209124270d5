"""What a set of splices does to the size of each file."""

from collections.abc import Iterable

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.costs.meter import Meter
from skillzip_lint.bundle.findings import Splice


def token_changes(bundle: Bundle, splices: Iterable[Splice]) -> dict[str, int]:
    count, changes = bundle.derive(Meter).count, dict[str, int]()
    for path, start, end, text, _ in splices:
        old = (bundle.read(path) or b"")[start:end]
        changes[path] = changes.get(path, 0) + count(text) - count(old)
    return changes
