from collections.abc import Iterator

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle import file_roles
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, Stage
from skillzip_lint.bundle.graph import Edge, Graph
from skillzip_lint.bundle.plain_reading import is_followed_by_the_agent
from skillzip_lint.bundle.resolver import split_link, split_variable
from skillzip_lint.bundle.same_file import (
    is_named_rightly,
    is_same_but_for_case,
    is_spelled_rightly,
    speaks_of_another_place,
)
from skillzip_lint.edits.link_text import path_splice
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.fences import is_shown
from skillzip_lint.markdown.scopes import Scopes
from skillzip_lint.rules.helpers import edge_place, edges_that, repair
from skillzip_lint.rules.routing.path_sentence import PathSentence
from skillzip_lint.rules.rule import rule

# Names that projects give their own files, or that prose uses for something else.
_AMBIGUOUS = regex(
    r"(?i)(?:skill|readme|agents|claude|gemini|design|product|plan|spec|todo|memory|security|"
    r"changelog|contributing|license|architecture|testing|context|notes|index|tasks)\.md|"
    r"readme[._-][\w-]{2,5}\.md|\w+\.js"
)


@rule("path-case", "routing", "error", fix=(Stage.REPAIR,))
def check(bundle: Bundle) -> Iterator[Finding]:
    """A path differs from its file in letter case.

    It works on macOS and Windows, and fails on Linux, where most agents run. The same goes for
    an accented letter that is composed in one spelling and not in the other.

    `--fix` respells a link that is to be read or is listed, if it starts with `../` or leads into
    `references/`. Any other link, a bare name or a path in `references/` may be a sample or the
    user's file. It is respelled only in a short order to read it, among other routes, if the
    document speaks of no project. Other paths are left for you.

    So is a file name that may be another word. A short name in capitals may be an acronym, a flag
    or a unit, as `IT.md` is beside `it.md`, and a project may have a `DESIGN.md` of its own. Two
    names in mixed case, such as `NewClient` and `newClient`, may both be meant. For any other name,
    the file's title or text must fit the link's line, and the skill must not use both spellings. A
    capital is kept where the line's own words or other names in the folder have one: `Polish.md`
    may be missing after "For Polish", or beside `German.md`. It is also kept under a heading whose
    subject the file never names, as for `Swift.md` under "Payment networks", or if the file's
    first paragraph holds a negation or "only".

    Outside links, a name without a folder is not reported if it may be another file: one that the
    skill writes, or one of the user's project, such as `DESIGN.md`.
    A first folder in capitals, as in `SCRIPTS/fill.py`, is taken for a placeholder.
    """
    for document, edge in edges_that(bundle, "case"):
        written = split_link(edge.reference.text)[0] if edge.is_link else edge.reference.text
        if is_shown(document, edge.reference.used_at):
            continue
        if not edge.is_link and not _is_meant(bundle, document, edge):
            continue
        fixed = _respelled(written, edge.resolution.path)
        if fixed != written:
            message = f"`{written}` is spelled `{fixed}` on disk, so it fails on Linux"
            edit = None
            if _is_safe_to_respell(bundle, document, edge, fixed):
                edit = repair(path_splice(document, edge, fixed))
            yield Finding(edge_place(document, edge), message, f"write `{fixed}`", edit=edit)


def _is_safe_to_respell(bundle: Bundle, document: Document, edge: Edge, fixed: str) -> bool:
    if edge.reference.form == "front-matter":
        return False
    at, path = edge.reference.used_at, fixed.removeprefix("./")
    written = split_link(edge.reference.text)[0]
    is_renamed = paths.name(path) not in (paths.name(written), paths.SKILL_FILE)
    if is_renamed and is_spelled_rightly(bundle, edge.resolution.path):
        return False  # whoever uses both spellings may mean two files
    # A folder in the wrong case shows a slip. A name alone may be another word.
    is_renamed = is_renamed and paths.parent(fixed) == paths.parent(written)
    if is_renamed and _AMBIGUOUS.fullmatch(paths.name(written)):
        return False
    if is_renamed and not is_same_but_for_case(bundle, document, at, written, edge.resolution.path):
        return False
    if edge.is_link and path.startswith("../"):
        if is_renamed:
            return is_followed_by_the_agent(document, at, beyond_doubt=False)
        is_output = PathSentence(document, edge.reference).is_output
        return not is_output and not document.derive(Scopes).at(at).quoted
    is_own = path.startswith("references/")  # a project has `docs/` and `scripts/` too
    if edge.is_link and is_own:
        return is_followed_by_the_agent(document, at, beyond_doubt=False)
    is_the_project_s = not edge.is_link and not is_own and "/" in path
    if is_the_project_s or is_named_rightly(bundle, edge.resolution.path):
        return False
    if not is_own and document.derive(speaks_of_another_place):
        return False
    return is_followed_by_the_agent(document, at, beyond_doubt=True)


def _is_meant(bundle: Bundle, document: Document, edge: Edge) -> bool:
    path, text, sentence = (
        edge.resolution.path,
        edge.reference.text,
        PathSentence(document, edge.reference),
    )
    if (
        path not in bundle.files
        or not paths.suffix(path)
        or sentence.is_output
        or sentence.names_another_owner
    ):
        return False
    if edge.reference.form == "code" and sentence.before.endswith("]("):
        return False  # a link that is shown, to be written somewhere else
    is_note = file_roles.is_for_authors(bundle.in_skill(document.path))
    if is_note and document.path not in bundle.derive(Graph).routed:
        return False  # a log keeps the names that files had then
    if _AMBIGUOUS.fullmatch(split_variable(text)[1].removeprefix("./")):
        return False  # `$skill_dir` may be a loop's variable
    if "/" in text.removeprefix("./"):
        return not (sentence.is_example or _opens_with_a_placeholder(text, path))
    if sentence.need_not_exist:
        return False
    if text.islower() and not (
        paths.name(document.path) == paths.SKILL_FILE or sentence.is_to_read
    ):
        return False  # plain names are what references call inputs and outputs
    if edge.reference.form == "fence" and paths.suffix(text) not in file_roles.SCRIPT_SUFFIXES:
        return sentence.is_to_read  # else it may be a line in a listing of outputs
    if edge.reference.form == "prose" and text == paths.name(path).capitalize():
        return sentence.is_to_read  # else it opens a sentence or heading
    # A skill may keep `report.md` as the model for a `REPORT.md` that it writes.
    if paths.stem(text).isupper() and not sentence.is_to_read:
        return False
    return (document.path, text) not in bundle.derive(_other_files)


def _opens_with_a_placeholder(text: str, real: str) -> bool:
    """`SCRIPTS/fill.py` stands for wherever the scripts are."""
    first = text.partition("/")[0]
    return first.isalpha() and first.isupper() and first not in real.split("/")


def _other_files(bundle: Bundle) -> set[tuple[str, str]]:
    """The spellings that a document writes to, or uses beside the true one."""
    graph = bundle.derive(Graph)
    used = {(edge.source, paths.name(edge.reference.text)) for _, edge in graph.all_edges()}
    return {
        (edge.source, edge.reference.text)
        for document, edge in edges_that(bundle, "case")
        if (edge.source, paths.name(edge.resolution.path)) in used
        or PathSentence(document, edge.reference).is_output
    }


def _respelled(written: str, real: str) -> str:
    parts, real_parts = written.split("/"), real.split("/")
    for index in reversed(range(len(parts))):
        if real_parts and paths.fold(parts[index]) == paths.fold(real_parts[-1]):
            parts[index] = real_parts.pop()
    return "/".join(parts)
