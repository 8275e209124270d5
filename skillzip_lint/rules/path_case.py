from collections.abc import Iterator

from skillzip_lint import paths
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.graph import Edge
from skillzip_lint.bundles.resolver import split_link
from skillzip_lint.documents.document import Document
from skillzip_lint.findings import Finding, Stage
from skillzip_lint.patterns import regex
from skillzip_lint.rules.cues import Cues
from skillzip_lint.rules.rule import rule
from skillzip_lint.rules.shared import edge_place, edges_that, repair
from skillzip_lint.transforms.relinking import path_splice

# Names that projects give their own files, or that prose uses for something else.
_AMBIGUOUS = regex(
    r"(?i)(?:skill|readme|agents|claude|gemini|design|product|plan|spec|todo|memory|security|"
    r"changelog|contributing|license|architecture|testing|context|notes|index|tasks)\.md|\w+\.js"
)


@rule("path-case", "routing", "error", fix=(Stage.REPAIR,))
def check(bundle: Bundle) -> Iterator[Finding]:
    """A path differs from its file in letter case.

    It works on macOS and Windows, and fails on Linux, where most agents run. The same goes for
    an accented letter that is composed in one spelling and not in the other.

    `--fix` respells the path. Outside links, names that may be a file of the user's project,
    such as `DESIGN.md`, are left alone.
    """
    for document, edge in edges_that(bundle, "case"):
        written = split_link(edge.reference.text)[0] if edge.is_link else edge.reference.text
        if not edge.is_link and not _is_meant(bundle, document, edge):
            continue
        mended = _respelled(written, edge.resolution.path)
        if mended != written:
            message = f"`{written}` is spelled `{mended}` on disk, so it fails on Linux"
            edit = None
            if edge.reference.form != "front-matter":
                edit = repair(path_splice(document, edge, mended))
            yield Finding(edge_place(document, edge), message, f"write `{mended}`", edit=edit)


def _is_meant(bundle: Bundle, document: Document, edge: Edge) -> bool:
    path, text = edge.resolution.path, edge.reference.text
    return (
        path in bundle.files
        and bool(paths.suffix(path))
        and not Cues(document, edge.reference).is_shown_not_meant
        and ("/" in text or not _AMBIGUOUS.fullmatch(text))
    )


def _respelled(written: str, real: str) -> str:
    parts, real_parts = written.split("/"), real.split("/")
    for index in reversed(range(len(parts))):
        if real_parts and paths.fold(parts[index]) == paths.fold(real_parts[-1]):
            parts[index] = real_parts.pop()
    return "/".join(parts)
