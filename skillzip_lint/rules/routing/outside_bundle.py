from collections.abc import Iterator

from skillzip_lint.basics import paths
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.entries import Contracts
from skillzip_lint.bundle.findings import Finding
from skillzip_lint.rules.helpers import edge_place, edges_that
from skillzip_lint.rules.rule import rule


@rule("outside-bundle", "routing", "info")
def check(bundle: Bundle) -> Iterator[Finding]:
    """A target exists, but is lost when the skill is installed alone.

    Installers copy one skill's folder. This is fine for skills that always ship together, as in
    a plugin, so the finding is only information. Each target is reported once for each document.

    Links count, and so do paths in code or prose that start with `../`, or that start with
    `references/` and exist only at the top of the repository or plugin.
    """
    contracts, seen = bundle.derive(Contracts), set()
    for document, edge in edges_that(bundle, "file", "skill", "repository"):
        path = edge.resolution.path
        if paths.within(path, contracts.home(edge.source)) or (edge.source, path) in seen:
            continue
        # Projects have `scripts/` and `docs/` too, but `references/` is a skill's folder.
        leaves = edge.reference.text.startswith(("../", "references/", "./references/"))
        if edge.is_link or (edge.targets and leaves):
            seen.add((edge.source, path))
            written = edge.reference.text.partition("#")[0]
            message = f"`{written}` is outside this skill, and is lost when it is installed alone"
            yield Finding(edge_place(document, edge), message)
