"""References that were copied from a site. Their slips are its own, and return with each sync."""

from skillzip_lint import paths
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.graph import Graph
from skillzip_lint.bundles.resolver import split_link
from skillzip_lint.documents.document import Document
from skillzip_lint.patterns import regex

MIN_DEAD_LINKS = 2
MIN_WEB_LINKS = 10
OPENING_BYTES = 300

_ORIGIN_KEYS = ("source", "source_url", "url", "canonical_url")
_FOLDER = regex(r"(?:^|/)(?:official[-_]docs|upstream|vendored|sources|mirror|raw)/")
_SITE_PAGE = regex(r"/\w.*|[./]*+\w[\w/-]*+(?:\.html|\.mdx)?")
_PERMALINK = "[¶](#".encode()
_MDX_IMPORT = regex(rb"\s*+import [^\n]{1,200} from [\"']")


def is_copied_page(bundle: Bundle, document: Document) -> bool:
    """It says where it came from, or still links to pages as only a site can."""
    if paths.name(document.path) == paths.SKILL_FILE:
        return False
    matter = document.front_matter
    if matter and any(matter.text(key).startswith(("https://", "http://")) for key in _ORIGIN_KEYS):
        return True
    return bool(
        (matter and " | " in matter.text("title"))  # as a browser's tab shows it
        or _FOLDER.search(bundle.in_skill(document.path))
        or _PERMALINK in document.data
        or document.data.find(b"auto-generated", 0, OPENING_BYTES) >= 0
        or _MDX_IMPORT.match(document.data, document.body_start)
        or len([*filter(_SITE_PAGE.fullmatch, _dead_links(bundle, document))]) >= MIN_DEAD_LINKS
    )


def links_like_a_web_page(bundle: Bundle, document: Document) -> bool:
    """A weaker sign: it is full of links to the web, or to pages that were left behind."""
    return paths.name(document.path) != paths.SKILL_FILE and (
        sum(map(document.data.count, (b"](http", b'href="http'))) >= MIN_WEB_LINKS
        or len(_dead_links(bundle, document)) >= MIN_DEAD_LINKS
    )


def is_synced(bundle: Bundle, path: str) -> bool:
    """Whether either sign says that an edit here would not outlast the next sync."""
    document = bundle.document(path)
    return document is not None and (
        is_copied_page(bundle, document) or links_like_a_web_page(bundle, document)
    )


def _dead_links(bundle: Bundle, document: Document) -> set[str]:
    edges = bundle.derive(Graph).edges(document.path)
    return {split_link(e.reference.text)[0] for e in edges if e.is_link and not e.targets}
