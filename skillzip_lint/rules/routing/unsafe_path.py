from collections.abc import Iterator

from skillzip_lint.basics import paths
from skillzip_lint.bundle import file_roles
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, Place
from skillzip_lint.rules.helpers import edge_place, edges_that
from skillzip_lint.rules.routing.sample_links import is_meant_link
from skillzip_lint.rules.rule import rule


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
            and not file_roles.is_housekeeping(bundle.in_skill(edge.source))
            and not any(paths.within(wanted, symlink) for symlink in bundle.escaping)
            and is_meant_link(bundle, document, edge)
        ):
            message = f"`{edge.reference.text}` leaves the repository"
            yield Finding(edge_place(document, edge), message)
