from collections.abc import Iterator
from functools import cache, partial

from skillzip_lint import paths
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.graph import Graph
from skillzip_lint.bundles.resolver import split_link
from skillzip_lint.documents.anchors import anchors
from skillzip_lint.documents.document import Document
from skillzip_lint.documents.fences import is_leaked
from skillzip_lint.findings import Finding, Place
from skillzip_lint.patterns import regex
from skillzip_lint.rules.evidence import is_copied_site, is_template
from skillzip_lint.rules.rule import rule
from skillzip_lint.rules.shared import MAX_RELATED, did_you_mean, edge_place, edges_that

MAX_RENAMED = 50
"""More dead links than this are not each compared with every heading."""
MIN_SITE_LINKS = 2

_ALWAYS_VALID = regex(r"top|readme|l\d+(?:c\d+)?(?:-l?\d+(?:c\d+)?)?|:~:.*|.*[{<$].*")
_PLACEHOLDER = regex(r"(?:anchor|link|section|heading)(?:-name)?|\.\.\.")
_SYMBOL = regex(r"[a-z_]\w*(?:\.[a-z_]\w*)+(?:--.*)?")
_ORIGIN_KEYS = ("source", "source_url", "url", "canonical_url")
_SITE_PAGE = regex(r"/\w.*|[./]*+\w[\w/-]*+")
_MDX_IMPORT = regex(rb"\s*+import [^\n]{1,200} from [\"']")
_HEADING_LINE = regex(rb"\n#{1,6} ([^\n]+)")
_PUNCTUATION = regex(r"[\W_]+")


@rule("broken-anchor", "routing", "warning")
def check(bundle: Bundle) -> Iterator[Finding]:
    """A link's `#fragment` matches no heading or HTML id of its target.

    The section was probably renamed or removed, and the agent has to guess which one was meant.
    Anchors follow GitHub: the heading in lower case, without punctuation, with a hyphen for each
    space, and with `-1`, `-2` ... after a repeated one.

    A fragment that differs from a heading's only in hyphens or punctuation is information: the
    link is dead on GitHub, but an agent finds the section. So is one whose heading is in a code
    block, and one in a reference none of whose links to itself work, as in a page that was saved
    from a site without its ids. So are the links of a reference that was copied from a site, as
    a URL in its front matter, an MDX import or links such as `/docs/setup` show, and the id that a
    generator gives a symbol: `#shapes.Circle.area`.

    A template may link to sections that are yet to be written. Its link to itself is reported only
    if all the others work, or if some do and a heading has the fragment's words and more.

    Each fragment is reported once for each document that uses it.
    """
    dead: dict[tuple[Document, Document, str], list[Place]] = {}
    for document, edge in edges_that(bundle, "file", "skill", "parent", "repository", "case"):
        fragment, path = edge.fragment.lower().removeprefix("user-content-"), edge.resolution.path
        if not fragment or not paths.is_markdown(path) or not edge.targets:
            continue
        target = bundle.target(path)
        if (
            target
            and fragment not in target.derive(anchors)
            and not target.unclosed_fence  # it hides headings, and is reported as itself
            and not (_ALWAYS_VALID.fullmatch(fragment) or _PLACEHOLDER.fullmatch(fragment))
            and not (target is document and _is_to_be_written(bundle, document, fragment))
            and not is_copied_site(document.path)
            and not is_leaked(document, edge.reference.used_at)
        ):
            dead.setdefault((document, target, fragment), []).append(edge_place(document, edge))
    is_fetched = cache(partial(_is_fetched, bundle))
    for (document, target, fragment), (first, *others) in dead.items():
        where = "this file" if target is document else paths.name(target.path)
        message = f"{where} has no heading or id `#{fragment}`"
        related = tuple(place._replace(note="also here") for place in others[:MAX_RELATED])
        if near := target.derive(_by_letters).get(_PUNCTUATION.sub("", fragment)):
            yield Finding(first, message, f"did you mean `#{near}`?", related, severity="info")
        elif _PUNCTUATION.sub("", fragment) in target.derive(_fenced_letters):
            yield Finding(
                first, message, "that heading is in a code block", related, severity="info"
            )
        else:
            hint = did_you_mean(bundle, fragment, target.derive(anchors), 70, prefix="#")
            is_copy = target is document and not hint and _has_lost_its_ids(document)
            is_generated = is_copy or _SYMBOL.fullmatch(fragment) or is_fetched(document)
            yield Finding(first, message, hint, related, severity="info" if is_generated else None)


def _is_to_be_written(bundle: Bundle, document: Document, fragment: str) -> bool:
    """A template's contents may list sections that whoever fills it in will add."""
    if not is_template(bundle, document.path):
        return False
    own, known = document.derive(_own_fragments), document.derive(anchors)
    dead = own.difference(known)
    is_renamed = len(dead) <= MAX_RENAMED and any(f"-{fragment}-" in f"-{a}-" for a in known)
    return dead == own or not (len(dead) == 1 or is_renamed)


def _is_fetched(bundle: Bundle, document: Document) -> bool:
    """It names the URL that it came from, or still links to pages as only a site can."""
    if paths.name(document.path) == paths.SKILL_FILE:
        return False
    matter = document.front_matter
    if matter and any(matter.text(key).startswith(("https://", "http://")) for key in _ORIGIN_KEYS):
        return True
    edges = bundle.derive(Graph).edges(document.path)
    dead = {
        split_link(edge.reference.text)[0] for edge in edges if edge.is_link and not edge.targets
    }
    pages = [link for link in dead if _SITE_PAGE.fullmatch(link)]
    return len(pages) >= MIN_SITE_LINKS or bool(
        _MDX_IMPORT.match(document.data, document.body_start)
    )


def _has_lost_its_ids(document: Document) -> bool:
    is_reference = paths.name(document.path) != paths.SKILL_FILE
    return is_reference and document.derive(_own_fragments).isdisjoint(document.derive(anchors))


def _own_fragments(document: Document) -> set[str]:
    own = (link.destination for link in document.links if link.destination.startswith("#"))
    return {split_link(each)[1].lower() for each in own}


def _fenced_letters(document: Document) -> set[str]:
    return {
        _PUNCTUATION.sub("", text.decode().lower()) for text in _HEADING_LINE.findall(document.data)
    }


def _by_letters(document: Document) -> dict[str, str]:
    return {_PUNCTUATION.sub("", anchor): anchor for anchor in document.derive(anchors)}
