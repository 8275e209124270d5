"""References that were copied from a site. Their slips are its own, and return with each sync."""

from functools import cache, partial

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.bundle.resolver import split_link
from skillzip_lint.bundle.vendored import says_it_is_a_copy
from skillzip_lint.markdown.document import Document

MIN_DEAD_LINKS = 2
MIN_WEB_LINKS = 10

_SITE_PAGE = regex(r"/\w.*|[./]*+\w[\w/-]*+(?:\.html|\.mdx)?")


class CopiedPages:
    """Each document is judged once, however many findings it has."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self.is_copied = cache(partial(_is_copied, bundle))
        self.links_like_one = cache(partial(_links_like_one, bundle))

    def is_synced(self, path: str) -> bool:
        """Whether either sign says that an edit here would not outlast the next sync."""
        document = self._bundle.document(path)
        return document is not None and (self.is_copied(document) or self.links_like_one(document))


def _is_copied(bundle: Bundle, document: Document) -> bool:
    """It says where it came from, or still links to pages as only a site can."""
    return says_it_is_a_copy(bundle, document) or (
        paths.name(document.path) != paths.SKILL_FILE
        and len([*filter(_SITE_PAGE.fullmatch, _dead_links(bundle, document))]) >= MIN_DEAD_LINKS
    )


def _links_like_one(bundle: Bundle, document: Document) -> bool:
    """A weaker sign: it is full of links to the web, or to pages that were left behind."""
    return paths.name(document.path) != paths.SKILL_FILE and (
        sum(map(document.data.count, (b"](http", b'href="http'))) >= MIN_WEB_LINKS
        or len(_dead_links(bundle, document)) >= MIN_DEAD_LINKS
    )


def _dead_links(bundle: Bundle, document: Document) -> set[str]:
    edges = bundle.derive(Graph).edges(document.path)
    return {split_link(e.reference.text)[0] for e in edges if e.is_link and not e.targets}
