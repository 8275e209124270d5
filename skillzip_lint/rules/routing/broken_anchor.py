from collections.abc import Iterator

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.file_roles import is_template
from skillzip_lint.bundle.findings import Finding, Place, Stage
from skillzip_lint.bundle.graph import Edge
from skillzip_lint.bundle.resolver import split_link
from skillzip_lint.bundle.vendored import is_copied_site
from skillzip_lint.markdown.anchors import anchors
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.fences import is_shown
from skillzip_lint.markdown.list_markers import MARKER
from skillzip_lint.rules.copied_pages import CopiedPages
from skillzip_lint.rules.helpers import MAX_RELATED, did_you_mean, edge_place, edges_that
from skillzip_lint.rules.routing.renames import RenamedHeadings
from skillzip_lint.rules.rule import rule

MAX_RENAMED = 50
"""More dead links than this are not each compared with every heading."""

_ALWAYS_VALID = regex(r"top|readme|l\d+(?:c\d+)?(?:-l?\d+(?:c\d+)?)?|:~:.*|tab/.*|.*[{<$].*")
_PLACEHOLDER = regex(r"(?:anchor|link|section|heading)(?:-name)?|\.\.\.")
_SYMBOL = regex(r"[a-z_]\w*(?:\.[a-z_]\w*)+(?:--.*)?")
_CONTENTS_ENTRY = regex(rf"\n[ \t]*+{MARKER} \**+\[".encode())
_HEADING_LINE = regex(rb"\n#{1,6} ([^\n]+)")
_TAG = regex(rb"<([^<>]++)>")
_PUNCTUATION = regex(r"[\W_]+")


@rule("broken-anchor", "routing", "warning", fix=(Stage.REPAIR,))
def check(bundle: Bundle) -> Iterator[Finding]:
    """A link's `#fragment` matches no heading or HTML id of its target.

    The section was probably renamed or removed, and the agent has to guess which one was meant.
    Anchors follow GitHub: the heading in lower case, without punctuation, with a hyphen for each
    space, and with `-1`, `-2` ... after a repeated one.

    The finding is only information in these cases:

    - The fragment differs from a heading's only in punctuation, or it names a heading in a code
      block or a `<section_tag>`. The link is dead on GitHub, but an agent finds the section.
    - The fragment is the id that a documentation generator gives a symbol, such as
      `#shapes.Circle.area`.
    - The link stands in a reference that was copied from a site. A reference counts as copied if it
      has a URL in its front matter, `Canonical URL` or "auto-generated" at its top, an MDX import,
      `¶` links or links such as `/docs/setup`. It also counts if it lies in a folder such as
      `upstream/`, or if none of its links to itself work. If the dead link is outside a table of
      contents, the reference also counts as copied when it has ten links to the web or two to
      missing files.
    - The link may be part of a sample: it is HTML, it leads from a template to another file, or its
      skill is not meant to be listed (see `front-matter`).

    A template may link to sections that are yet to be written. The rule reports such a link only if
    the template's other links to itself all work, or if some work and a heading contains the
    fragment's words.

    Each fragment is reported once for each document that uses it. With `--base`, `--staged` and the
    hooks, a heading that the change has renamed is one finding, and `--fix` points the links at its
    new anchor. A heading counts as renamed if exactly one new heading has most of its text.
    """
    renamed = RenamedHeadings(bundle)
    dead: dict[tuple[Document, Document, str], list[Edge]] = {}
    for document, edge in edges_that(bundle, "file", "skill", "parent", "repository", "case"):
        fragment, path = edge.fragment.lower().removeprefix("user-content-"), edge.resolution.path
        if not fragment or not paths.is_markdown(path) or not edge.targets:
            continue
        target = bundle.target(path)
        if not target or not _lacks(target, fragment):
            continue
        if is_copied_site(document.path) or is_shown(document, edge.reference.used_at):
            continue
        if renamed.explains(document, target, fragment, edge):
            continue
        if not (target is document and _is_to_be_written(bundle, document, fragment)):
            dead.setdefault((document, target, fragment), []).append(edge)
    yield from renamed.findings()
    for (document, target, fragment), edges in dead.items():
        yield _finding(bundle, document, target, fragment, edges)


def _lacks(target: Document, fragment: str) -> bool:
    return (
        fragment not in target.derive(anchors)
        and not target.unclosed_fence  # it hides headings, and is reported as itself
        and not (_ALWAYS_VALID.fullmatch(fragment) or _PLACEHOLDER.fullmatch(fragment))
    )


def _finding(
    bundle: Bundle, document: Document, target: Document, fragment: str, edges: list[Edge]
) -> Finding:
    where = "this file" if target is document else paths.name(target.path)
    message = f"{where} has no heading or id `#{fragment}`"
    place = edge_place(document, edges[0])
    related = tuple(edge_place(document, edge, "also here") for edge in edges[1 : MAX_RELATED + 1])
    if hint := _where_an_agent_finds_it(target, fragment):
        return Finding(place, message, hint, related, severity="info")
    hint = did_you_mean(bundle, fragment, target.derive(anchors), 70, prefix="#")
    pages = bundle.derive(CopiedPages)
    is_doubtful = (
        (target is document and not hint and _has_lost_its_ids(document))
        or all(_may_be_a_sample(bundle, edge) for edge in edges)
        or _SYMBOL.fullmatch(fragment)
        or pages.is_copied(document)
        or (pages.links_like_one(document) and not _is_in_contents(document, place))
    )
    return Finding(place, message, hint, related, severity="info" if is_doubtful else None)


def _where_an_agent_finds_it(target: Document, fragment: str) -> str:
    """A hint, if the section is there though GitHub gives it no such anchor."""
    letters = _PUNCTUATION.sub("", fragment)
    if near := target.derive(_by_letters).get(letters):
        return f"did you mean `#{near}`?"
    if letters in target.derive(_fenced_letters):
        return "that heading is in a code block"
    if fragment.encode() in target.derive(_tags):
        return "that section is a tag"
    return ""


def _tags(document: Document) -> set[bytes]:
    return set(_TAG.findall(document.data))


def _may_be_a_sample(bundle: Bundle, edge: Edge) -> bool:
    return edge.reference.form == "html" or (
        edge.resolution.path != edge.source and is_template(bundle.in_skill(edge.source))
    )


def _is_to_be_written(bundle: Bundle, document: Document, fragment: str) -> bool:
    """A template's contents may list sections that whoever fills it in will add."""
    if not is_template(bundle.in_skill(document.path)):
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
