from collections.abc import Iterator

from skillzip_lint import paths
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.graph import Edge
from skillzip_lint.bundles.resolver import split_link
from skillzip_lint.documents.anchors import anchors
from skillzip_lint.documents.document import Document
from skillzip_lint.findings import Finding, Place
from skillzip_lint.patterns import regex
from skillzip_lint.rules.copied_pages import CopiedPages
from skillzip_lint.rules.evidence import is_copied_site, is_template
from skillzip_lint.rules.rule import rule
from skillzip_lint.rules.shared import MAX_RELATED, did_you_mean, edge_place, edges_that
from skillzip_lint.rules.shown_text import is_shown

MAX_RENAMED = 50
"""More dead links than this are not each compared with every heading."""

_ALWAYS_VALID = regex(r"top|readme|l\d+(?:c\d+)?(?:-l?\d+(?:c\d+)?)?|:~:.*|tab/.*|.*[{<$].*")
_PLACEHOLDER = regex(r"(?:anchor|link|section|heading)(?:-name)?|\.\.\.")
_SYMBOL = regex(r"[a-z_]\w*(?:\.[a-z_]\w*)+(?:--.*)?")
_CONTENTS_ENTRY = regex(rb"\n[ \t]*+(?:[-*+]|\d++\.) \**+\[")
_HEADING_LINE = regex(rb"\n#{1,6} ([^\n]+)")
_PUNCTUATION = regex(r"[\W_]+")


@rule("broken-anchor", "routing", "warning")
def check(bundle: Bundle) -> Iterator[Finding]:
    """A link's `#fragment` matches no heading or HTML id of its target.

    The section was probably renamed or removed, and the agent has to guess which one was meant.
    Anchors follow GitHub: the heading in lower case, without punctuation, with a hyphen for each
    space, and with `-1`, `-2` ... after a repeated one.

    These are only information:

    - A fragment that differs from a heading's only in hyphens or punctuation, or names a heading
      in a code block or a `<section_tag>`. It is dead on GitHub, but an agent finds the section.
    - The id that a documentation generator gives a symbol: `#shapes.Circle.area`.
    - A link in a reference that was copied from a site. The signs are a URL in its front matter, a
      `Canonical URL` or "auto-generated" at its top, a folder such as `upstream/`, an MDX import,
      `¶` links, links such as `/docs/setup`, or that none of its links to itself work. Outside a
      list of contents, ten links to the web or two to missing files are enough.
    - A link that may be part of a sample: one in HTML, one from a template to another file, and one
      in a skill that is not meant to be listed (see `front-matter`).

    A template may link to sections that are yet to be written. Its link to itself is reported only
    if all the others work, or if some do and a heading has the fragment's words and more.

    Each fragment is reported once for each document that uses it.
    """
    dead: dict[tuple[Document, Document, str], list[Place]] = {}
    meant: set[Place] = set()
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
            and not is_shown(document, edge.reference.used_at)
        ):
            place = edge_place(document, edge)
            dead.setdefault((document, target, fragment), []).append(place)
            if not _may_be_a_sample(bundle, edge):
                meant.add(place)
    pages = bundle.derive(CopiedPages)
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
        elif f"<{fragment}>".encode() in target.data:
            yield Finding(first, message, "that section is a tag", related, severity="info")
        else:
            hint = did_you_mean(bundle, fragment, target.derive(anchors), 70, prefix="#")
            is_copy = target is document and not hint and _has_lost_its_ids(document)
            is_doubtful = (
                is_copy
                or meant.isdisjoint((first, *others))
                or _SYMBOL.fullmatch(fragment)
                or pages.is_copied(document)
                or (pages.links_like_one(document) and not _is_in_contents(document, first))
            )
            yield Finding(first, message, hint, related, severity="info" if is_doubtful else None)


def _may_be_a_sample(bundle: Bundle, edge: Edge) -> bool:
    return edge.reference.form == "html" or (
        edge.resolution.path != edge.source and is_template(bundle, edge.source)
    )


def _is_to_be_written(bundle: Bundle, document: Document, fragment: str) -> bool:
    """A template's contents may list sections that whoever fills it in will add."""
    if not is_template(bundle, document.path):
        return False
    own, known = document.derive(_own_fragments), document.derive(anchors)
    dead = own.difference(known)
    is_renamed = len(dead) <= MAX_RENAMED and any(f"-{fragment}-" in f"-{a}-" for a in known)
    return dead == own or not (len(dead) == 1 or is_renamed)


def _is_in_contents(document: Document, link: Place) -> bool:
    """Whoever brings a page into a skill often adds the list of contents."""
    return link.line in document.derive(_contents_lines)


def _contents_lines(document: Document) -> set[int]:
    return {document.line_of(entry.end()) for entry in _CONTENTS_ENTRY.finditer(document.data)}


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
