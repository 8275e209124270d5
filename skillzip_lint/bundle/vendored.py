"""Signs that text is kept elsewhere and copied here, so that the next sync would undo an edit."""

from contextlib import suppress

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UnreadableError
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.markdown.document import Document

OPENING_BYTES = 400
INSTALLER_LOCK = "skills-lock.json"

_ORIGIN_KEYS = ("source", "source_url", "url", "canonical_url")
_ORIGIN_LINE = regex(rb"(?im)^(?:[>*_ ]*+canonical url|<!-- *+source)\W{1,6}https?://")
_FOLDER = regex(r"(?:^|/)(?:official[-_]docs|upstream|vendored|sources|mirror|raw)/")
_PERMALINK = "[¶](#".encode()
_MDX_IMPORT = regex(rb"\s*+import [^\n]{1,200} from [\"']")
_VENDOR_FOLDERS = frozenset(("vendor", "vendored", "third_party", "third-party"))


def says_it_is_a_copy(bundle: Bundle, document: Document) -> bool:
    """A reference that names the page it came from, or has what only a site's pages have."""
    if paths.name(document.path) == paths.SKILL_FILE:
        return False
    matter, data, start = document.front_matter, document.data, document.body_start
    if matter and any(matter.text(key).startswith(("https://", "http://")) for key in _ORIGIN_KEYS):
        return True
    opening = data[start : start + OPENING_BYTES]
    return bool(
        (matter and " | " in matter.text("title"))  # as a browser's tab shows it
        or _FOLDER.search(bundle.in_skill(document.path))
        or _ORIGIN_LINE.search(opening)
        or b"auto-generated" in opening
        or _PERMALINK in data
        or _MDX_IMPORT.match(data, start)
    )


def is_copied_site(path: str) -> bool:
    """An `llms.txt` joins the pages of a site, and keeps the links between them."""
    return paths.stem(path).partition("-")[0] == "llms"


def is_vendored(bundle: Bundle) -> bool:
    """Someone else's skill: under `vendor/`, or put in a host's folder by an installer."""
    if not _VENDOR_FOLDERS.isdisjoint(paths.parent(bundle.root).split("/")):
        return True
    host = paths.parent(paths.parent(bundle.root))
    if paths.name(host).startswith("."):
        with suppress(UnreadableError):
            installed = bundle.tree.read(paths.child(paths.parent(host), INSTALLER_LOCK))
            return f'"{paths.name(bundle.root)}":'.encode(errors="replace") in installed
    return False
