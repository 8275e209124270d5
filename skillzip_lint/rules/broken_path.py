from collections.abc import Iterator

from skillzip_lint import paths
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.resolver import split_variable
from skillzip_lint.findings import Finding, Place
from skillzip_lint.rules.evidence import is_meant_path
from skillzip_lint.rules.rule import rule
from skillzip_lint.rules.shared import edge_place, edges_that, similar_file

MAX_RELATED = 5


@rule("broken-path", "routing", "error")
def check(bundle: Bundle) -> Iterator[Finding]:
    """A path in code or prose names a file that the bundle doesn't have.

    Most paths in a skill are about the user's project, so a path is reported only with evidence
    that it is the bundle's: it follows a variable such as `${CLAUDE_SKILL_DIR}` or `{baseDir}`,
    or it leads into one of the skill's own folders. It is not reported where the words around
    it make it an output, an example, or a file of the project or of another skill.

    A missing file is reported once for each document that names it.
    """
    places: dict[tuple[str, str], list[Place]] = {}
    for document, edge in edges_that(bundle, "missing"):
        if not edge.is_link and is_meant_path(bundle, document, edge):
            text = split_variable(edge.reference.text.lstrip("@"))[1].removeprefix("./")
            places.setdefault((edge.source, text), []).append(edge_place(document, edge))
    for (source, text), (first, *others) in places.items():
        folder = paths.parent(source) if text.startswith("../") else bundle.owner(source)
        wanted = paths.join(folder, text)
        if wanted not in bundle.unreadable:
            related = tuple(place._replace(note="also here") for place in others[:MAX_RELATED])
            hint = similar_file(bundle, wanted, folder)
            yield Finding(first, f"`{text}` does not exist", hint, related)
