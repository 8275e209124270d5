from collections.abc import Iterator

from skillzip_lint.basics import paths
from skillzip_lint.bundle import file_roles
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, Place
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.rules.rule import rule


@rule("unreadable-file", "spec", "error")
def check(bundle: Bundle) -> Iterator[Finding]:
    """A file of the bundle can't be read, so it was not checked.

    The finding gives the cause: Markdown that isn't UTF-8 or is over 10 MiB, a file or folder
    without read permission, a symlink that loops or has no target, a malformed
    `entrypoints.json`, or a bundle of more than 50,000 files or 64 MiB of Markdown.

    Nothing is written to such a file. While the routes or contracts in it are unknown,
    `unreachable-file` says nothing about its bundle and `--fix` relies on no other file there.
    """
    graph = bundle.derive(Graph)
    read = {document.path for document in graph.documents}
    for path, cause in sorted(bundle.unreadable.items()):
        if path not in read and (
            path in graph.routed
            or paths.name(path) == file_roles.ENTRY_POINTS_FILE
            or not file_roles.is_housekeeping(bundle.in_skill(path))
        ):
            yield Finding(Place(path), f"can't be read: {cause}")
