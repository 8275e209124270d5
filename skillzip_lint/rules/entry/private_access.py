from collections.abc import Iterator

from skillzip_lint.basics import paths
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.entries import Contracts
from skillzip_lint.bundle.file_roles import ENTRY_POINTS_FILE
from skillzip_lint.bundle.findings import Finding
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.files.discovery import enclosing_bundle, has_skill
from skillzip_lint.rules.helpers import edge_place
from skillzip_lint.rules.rule import rule


@rule("private-access", "entry", "error")
def check(bundle: Bundle) -> Iterator[Finding]:
    """A skill links to a file that another skill has declared private.

    A private file may count on its own entry having been read, so it is incomplete for anyone
    who comes from outside. Link the other skill's entry, or have its author declare the file
    `public`. Files that are private only by default are not reported.
    """
    others: dict[str, Bundle] = {}
    for document, edge in bundle.derive(Graph).all_edges():
        if len(edge.targets) != 1 or bundle.holds(edge.targets[0]) or not edge.resolution.is_direct:
            continue
        target = edge.targets[0]
        root = (
            enclosing_bundle(bundle.tree, paths.parent(target))
            if _is_declared(bundle, target)
            else None
        )
        if root is None:
            continue
        if root not in others:
            others[root] = Bundle(bundle.tree, root, bundle.settings)
        if others[root].derive(Contracts).is_private(target):
            message = f"`{others[root].local(target)}` is private to {others[root].name}"
            hint = f"link `{paths.relative(others[root].entry, paths.parent(edge.source))}` instead"
            yield Finding(edge_place(document, edge), message, hint)


def _is_declared(bundle: Bundle, target: str) -> bool:
    """Whether any skill around the target has declarations at all."""
    return any(
        ENTRY_POINTS_FILE in bundle.tree.listing(folder) or bundle.settings.declarations(folder)
        for folder in paths.ancestors(target)
        if has_skill(bundle.tree, folder)
    )
