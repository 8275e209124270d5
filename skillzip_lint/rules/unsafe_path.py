from collections.abc import Iterator

from skillzip_lint import paths
from skillzip_lint.bundles import roles
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.findings import Finding, Place
from skillzip_lint.rules.rule import rule
from skillzip_lint.rules.sample_links import is_meant_link
from skillzip_lint.rules.shared import edge_place, edges_that


@rule("unsafe-path", "routing", "error")
def check(bundle: Bundle) -> Iterator[Finding]:
    """A symlink or link leaves the repository.

    What it leads to differs from one machine to the next, and a skill from a stranger can use it
    to have an agent read the user's private files. The target is never opened.
    """
    for path in bundle.escaping:
        yield Finding(Place(path), "this symlink leaves the repository", "ship the file itself")
    for document, edge in edges_that(bundle, "escapes"):
        wanted = edge.resolution.path
        if (
            edge.is_link
            and not edge.targets
            and not roles.is_housekeeping(bundle.in_skill(edge.source))
            and not any(paths.within(wanted, symlink) for symlink in bundle.escaping)
            and is_meant_link(bundle, document, edge)
        ):
            message = f"`{edge.reference.text}` leaves the repository"
            yield Finding(edge_place(document, edge), message)
