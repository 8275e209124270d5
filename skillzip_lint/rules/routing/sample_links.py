"""Whether a link with no target was meant to work, or is a sample or a placeholder."""

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle import file_roles
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.graph import Edge, Graph
from skillzip_lint.bundle.resolver import split_link, split_variable
from skillzip_lint.bundle.vendored import is_copied_site
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.fences import is_shown, may_be_shown
from skillzip_lint.rules.routing.missing_paths import EXTENSION, MADE_UP
from skillzip_lint.rules.routing.path_sentence import PathSentence

_GITHUB_PAGE = regex(r"(?:\.\./)+(?:issues|pulls?|discussions|wiki|releases|actions|blob|tree)\b")
_OPEN_QUOTE = regex(r'(?:^|[\s|])"[^"]*$')
_BLANK_TITLE = regex(rb"(?:\xef\xbb\xbf)?\s*# (?:\[[^\]\n]+\]|\{[^\n]+\})\s*\n")
_CITES_A_LINE = regex(r"\.\w+:\d[\d,-]*`?\]\($")


def is_meant_link(bundle: Bundle, document: Document, edge: Edge) -> bool:
    """Links are taken at their word, unless they are plainly samples."""
    written = split_link(edge.reference.text)[0]
    text = split_variable(written)[1]
    if is_copied_site(edge.source) or _is_output(bundle, edge):
        return False
    if is_shown(document, edge.reference.used_at):
        return False
    if edge.targets:
        return not file_roles.is_template(bundle.in_skill(edge.source)) or bundle.holds(
            edge.targets[0]
        )
    if MADE_UP.search(text) or _GITHUB_PAGE.match(text) or text.startswith(("~", "@")):
        return False
    if written.startswith("/"):  # a page of some site, unless it is into this bundle
        return bundle.holds(edge.resolution.path) and bool(bundle.root)
    if not (EXTENSION.search(text) or text.startswith(("./", "../")) or text.endswith("/")):
        return False
    if file_roles.is_template(bundle.in_skill(edge.source)) and not edge.resolution.anchored:
        return False
    if _is_sample(bundle, document, edge) or _is_unread_note(bundle, edge.source):
        return False
    return not bundle.ignores.covers(edge.resolution.path, bundle.root)


def _is_output(bundle: Bundle, edge: Edge) -> bool:
    """The document says to write this file, or several beside it."""
    made = bundle.derive(_outputs).get((edge.source, paths.parent(edge.resolution.path)), set())
    return len(made) > 1 or edge.resolution.path in made


def _outputs(bundle: Bundle) -> dict[tuple[str, str], set[str]]:
    found: dict[tuple[str, str], set[str]] = {}
    for document, edge in bundle.derive(Graph).all_edges():
        path, at = edge.resolution.path, edge.reference.used_at
        is_near = edge.is_link and edge.resolution.how == "missing" and bundle.holds(path)
        if is_near and "/references/" not in f"/{path}":
            sentence = PathSentence(
                document, edge.reference._replace(start=at, end=edge.reference.end + 1)
            )
            if sentence.is_output:
                found.setdefault((edge.source, paths.parent(path)), set()).add(path)
    return found


def _is_sample(bundle: Bundle, document: Document, edge: Edge) -> bool:
    path, reference = edge.resolution.path, edge.reference
    if reference.text.startswith("references/"):
        return False
    before = document.text(max(reference.start - 120, 0), reference.start).rpartition("\n")[2]
    if _OPEN_QUOTE.search(before) and document.data.startswith(b')"', reference.end):
        return True
    if _BLANK_TITLE.match(document.data):  # a form, whose links are to be filled in too
        return True
    if "/" not in reference.text and _CITES_A_LINE.search(before):
        return True
    has_folder = bundle.tree.kind(paths.parent(path))
    is_foreign = not has_folder or file_roles.is_housekeeping(paths.name(path))
    if is_foreign and may_be_shown(document, reference.used_at):
        return True
    return not has_folder and PathSentence(document, reference).is_example


def _is_unread_note(bundle: Bundle, path: str) -> bool:
    """Test data, or a note for the authors that no route leads to."""
    local = bundle.in_skill(path)
    return file_roles.is_housekeeping(paths.parent(local) + "/") or (
        file_roles.is_for_authors(local) and path not in bundle.derive(Graph).routed
    )
