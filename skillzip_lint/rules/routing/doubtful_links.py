"""Dead links that may be part of a sample, or be into a project that the skill is about."""

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle import file_roles
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.graph import Edge, Graph
from skillzip_lint.bundle.resolver import USUAL_FOLDERS, split_link
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.fences import may_be_shown
from skillzip_lint.markdown.scopes import title_of
from skillzip_lint.rules.copied_pages import CopiedPages
from skillzip_lint.rules.helpers import is_shelved, teaches_skills
from skillzip_lint.rules.routing.path_sentence import PathSentence

NEAR_BYTES = 200
OPENING_BYTES = 2000

_OPEN_QUOTE, _CLOSING_QUOTE = regex(r'(?:^|[\s|(])["“][^"”]*$'), regex(r'[^"“]*["”](?!\w)')
_OF_A_PROJECT = regex(r"(?:docs?|src|app|lib|packages|classes|includes|public|tests?)/")
_PATH_AS_LABEL = regex(r"\[`?[\w./-]+/([\w.-]+/?)`?\]\($")
_FORM_TITLE = regex(r"(?i)\btemplate\W*$|^\W*template:|\[[^\]]+\](?!\()|\{[^}]+\}|模板$")
_TREE_ENTRY = regex(r"──+ ([\w.-]+)".encode())


def is_in_doubt(bundle: Bundle, document: Document, edge: Edge) -> bool:
    if is_shelved(bundle.owner(edge.source)):
        return True
    path = edge.resolution.path
    if edge.targets or paths.name(path) == paths.SKILL_FILE or _was_deleted(bundle, path):
        return False
    is_entry = bundle.is_skill_file(edge.source)
    is_in_own_folder = _is_in_own_folder(bundle, edge)
    if is_entry and is_in_own_folder:
        return False
    if may_be_shown(document, edge.reference.used_at) or _is_quoted(document, edge):
        return True
    if not is_entry and edge.source in bundle.derive(_sample_documents):
        return True
    if is_in_own_folder:
        return paths.suffix(path) == ".html" and bundle.derive(CopiedPages).is_copied(document)
    return (
        _is_into_a_project(document, edge)
        or _is_called_absent(document, edge)
        or (not is_entry and _is_out_of_context(bundle, document, edge))
        or paths.name(path) in document.derive(_files_in_project_trees)
        or bundle.derive(CopiedPages).is_copied(document)
    )


def _was_deleted(bundle: Bundle, path: str) -> bool:
    return bool(bundle.past.bundle.tree.kind(path)) if bundle.past else path in bundle.deleted


def _is_in_own_folder(bundle: Bundle, edge: Edge) -> bool:
    """The link names a folder that the bundle has, or that skills usually have."""
    written = split_link(edge.reference.text)[0].lstrip("./").rstrip("/")
    folder = paths.parent(edge.resolution.path)
    return f"{written}/".startswith(USUAL_FOLDERS) or ("/" in written and folder in bundle.folders)


def _around(document: Document, edge: Edge) -> tuple[str, str]:
    """The rest of its line, on either side of the destination."""
    start, end = edge.reference.start, edge.reference.end
    before = document.text(max(start - NEAR_BYTES, 0), start).rpartition("\n")[2]
    return before, document.text(end, end + NEAR_BYTES).partition("\n")[0]


def _is_quoted(document: Document, edge: Edge) -> bool:
    before, after = _around(document, edge)
    is_markdown = before.endswith("](") and after.startswith(")")
    return is_markdown and bool(_OPEN_QUOTE.search(before) and _CLOSING_QUOTE.match(after))


def _is_into_a_project(document: Document, edge: Edge) -> bool:
    """Into `src/` or `docs/`, or to source code or a folder under the label of a longer path."""
    written = split_link(edge.reference.text)[0].removeprefix("./")
    label = _PATH_AS_LABEL.search(_around(document, edge)[0])
    is_cut = label and label[1] == written and not paths.is_markdown(written)
    return bool(is_cut or _OF_A_PROJECT.match(written))


def _is_called_absent(document: Document, edge: Edge) -> bool:
    reference = edge.reference
    return PathSentence(document, reference._replace(start=reference.used_at)).is_called_absent


def _is_out_of_context(bundle: Bundle, document: Document, edge: Edge) -> bool:
    """A guide to writing skills shows imagined links, and a borrowed page keeps its own."""
    if edge.source in bundle.derive(_with_live_links):
        return False
    is_far = not bundle.tree.kind(paths.parent(edge.resolution.path))
    is_borrowed = is_far and bundle.holds(edge.resolution.path)
    return is_borrowed or teaches_skills(bundle, document.path)


def _with_live_links(bundle: Bundle) -> set[str]:
    edges = (edge for _, edge in bundle.derive(Graph).all_edges() if edge.is_link)
    return {edge.source for edge in edges if edge.targets not in ((), (edge.source,))}


def _files_in_project_trees(document: Document) -> set[str]:
    """The files in its trees of folders, but for those that show the skill itself."""
    trees = (document.data[b.start : b.end] for b in document.blocks if b.kind == "code")
    others = (tree for tree in trees if paths.SKILL_FILE.encode() not in tree)
    return {name.decode() for tree in others for name in _TREE_ENTRY.findall(tree)}


def _sample_documents(bundle: Bundle) -> set[str]:
    """Forms, examples and other projects' READMEs, of whose links to files not one works."""
    return {
        document.path
        for document in bundle.derive(Graph).documents
        if (
            _looks_like_a_sample(document)
            or file_roles.is_handed_on(bundle.in_skill(document.path))
        )
        and document.path not in bundle.derive(_with_live_links)
    }


def _looks_like_a_sample(document: Document) -> bool:
    title, name = title_of(document), paths.name(document.path)
    return bool(
        (title and _FORM_TITLE.search(document.source(title).strip()))
        or ("readme" in name.lower() and not file_roles.is_readme_or_changelog(name))
        or document.data.find(b"img.shields.io/", 0, OPENING_BYTES) >= 0
    )
