"""Whether a link with no target was meant as one, and what a made-up name looks like."""

from skillzip_lint import paths
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.graph import Edge
from skillzip_lint.bundles.resolver import split_link, split_variable
from skillzip_lint.documents.document import Document
from skillzip_lint.patterns import regex
from skillzip_lint.rules.cues import Cues

MADE_UP = regex(
    r"(?:^|[/_.-])(?i:foo|bar|baz|xx+|yyy|xyz|your|my|some|path/to|placeholder|n{3,}|yyyy|"
    r"filename)(?:$|[/_.-])|/(?:slug|name|topic|file|[xyz])\.\w+$|"
    r"(?:[a-z_-]|^|/)[NX]{1,2}[/_.-]|\.\.\.|…|[\[\]{}<>$*%|]"
)
EXTENSION = regex(r"\.[A-Za-z][A-Za-z0-9]{0,9}$")
_GITHUB_PAGE = regex(r"(?:\.\./)+(?:issues|pulls?|discussions|wiki|releases|actions|blob|tree)\b")
_TEMPLATE = regex(r"(?i)(?:^|[/_.-])(?:templates?|assets|scaffolds?|samples?|模板)(?:[/_.-]|$)")


def is_template(bundle: Bundle, path: str) -> bool:
    """Its links are for the place that it will be copied to."""
    return bool(_TEMPLATE.search(bundle.in_skill(path)))


def is_meant_link(bundle: Bundle, document: Document, edge: Edge) -> bool:
    """Links are taken at their word, unless they are plainly samples."""
    written = split_link(edge.reference.text)[0]
    text = split_variable(written)[1]
    if edge.targets:
        return not is_template(bundle, edge.source) or bundle.holds(edge.targets[0])
    if MADE_UP.search(text) or _GITHUB_PAGE.match(text) or text.startswith(("~", "@")):
        return False
    if written.startswith("/"):  # a page of some site, unless it is into this bundle
        return bundle.holds(edge.resolution.path) and bool(bundle.root)
    if not (EXTENSION.search(text) or text.startswith(("./", "../")) or text.endswith("/")):
        return False
    if is_template(bundle, edge.source) and not edge.resolution.anchored:
        return False
    if not bundle.tree.kind(paths.parent(edge.resolution.path)) and _is_sample(document, edge):
        return False
    return not bundle.ignores.covers(edge.resolution.path, bundle.root)


def _is_sample(document: Document, edge: Edge) -> bool:
    """An example of a link, or one in Markdown that a fence inside a fence let out."""
    cues = Cues(document, edge.reference)
    return not edge.reference.text.startswith("references/") and (
        cues.is_sample or bool(document.unclosed_fence)
    )
