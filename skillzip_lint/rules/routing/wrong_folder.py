from collections.abc import Iterator

from skillzip_lint.basics import paths
from skillzip_lint.basics.grouping import grouped
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle import file_roles
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding
from skillzip_lint.bundle.graph import Edge, Graph
from skillzip_lint.markdown.document import Document
from skillzip_lint.rules.helpers import MAX_RELATED, edge_place, edges_that
from skillzip_lint.rules.routing.missing_paths import gives_instructions
from skillzip_lint.rules.routing.path_sentence import PathSentence
from skillzip_lint.rules.rule import rule

_PLAIN_PATH = regex(r"(?:\.\.?/)*(?:\w[\w.-]*/)*\w[\w.-]*\.\w+")
_CHANGES_FOLDER = regex(rb"(?:cd|pushd|Set-Location) ")
_MOVES = regex(rb"\b(?:cd|s?cp|rsync|ln|curl|wget|[Cc]opy|COPY) (.*)")
_NAME = regex(rb"[\w.-]+")


@rule("wrong-folder", "routing", "warning")
def check(bundle: Bundle) -> Iterator[Finding]:
    """A path to run or read leads nowhere, though the skill has the file in another folder.

    An agent that runs `python fill.py` for `scripts/fill.py` gets an error, and has to search. The
    file still counts as reached. A path is looked up from its own file and from its skill's root.
    These paths are reported, once for each file in each document:

    - a script in a command that is written out, such as `python fill.py` or `./fill.sh`;
    - a script to run, or a guide to read or in a list, whose path has the wrong folders;
    - a guide that SKILL.md says to read by its bare name.

    Shorthand is only information. That is a path that lacks nothing but its first folders, such as
    `ink/colours.md` for `references/ink/colours.md`, or a bare name in a document that also gives
    the file's whole path.

    A mere mention, such as "`fill.py` comes last", is fine. So is a bare name outside a code block,
    if the document or its SKILL.md gives a working path to the file or its folder.

    A path is not reported if it works from a folder that the document names or lies in, or if it
    starts where the skill may be installed, as `skills/pdf/` and `~/` do. A script is not reported
    if the text changes folder first, or copies the script somewhere. Templates and assets are left
    out, because the path may be that of their copy.
    """
    wrong = (each for each in edges_that(bundle, "name") if _is_wrong(bundle, *each))
    for (source, target), group in grouped(wrong, lambda e: (e[1].source, e[1].targets[0])).items():
        (document, edge), *others = group[: MAX_RELATED + 1]
        real = paths.inside(target, bundle.owner(source))
        yield Finding(
            edge_place(document, edge),
            f"`{edge.reference.text}` does not exist, but the skill has `{real}`",
            f"write `{real}`",
            tuple(edge_place(*each, "also here") for each in others),
            severity="info" if _is_shorthand(document, edge.reference.text, real) else None,
        )


def _is_shorthand(document: Document, text: str, real: str) -> bool:
    end = text.removeprefix("./")
    is_spelt_out = real.encode(errors="replace") in document.data
    return real.endswith(f"/{end}") and ("/" in end or is_spelt_out)


def _is_wrong(bundle: Bundle, document: Document, edge: Edge) -> bool:
    target = edge.resolution.path
    if edge.targets != (target,) or not _may_be_followed(bundle, edge):
        return False
    if not (
        _starts_in_the_skill(bundle, document, edge) and gives_instructions(bundle, edge.source)
    ):
        return False
    local = bundle.in_skill(target)
    if file_roles.is_template(local) or file_roles.is_housekeeping(local):
        return False
    sentence, has_folder = PathSentence(document, edge.reference), "/" in edge.reference.text
    if paths.is_markdown(target):
        is_followed = sentence.is_to_read or (has_folder and sentence.is_listed)
    else:
        is_followed = sentence.is_run if has_folder else sentence.is_command
    return (
        is_followed
        and not (sentence.need_not_exist or sentence.names_another_owner or sentence.is_quoted)
        and not _has_a_starting_point(bundle, document, edge)
    )


def _may_be_followed(bundle: Bundle, edge: Edge) -> bool:
    """Once the agent knows where a file is, its name will do, except in a command to copy."""
    target, reference = edge.resolution.path, edge.reference
    is_guide = paths.is_markdown(target)
    if not (is_guide or file_roles.is_script(target)):
        return False
    if "/" in reference.text or (reference.form == "fence" and not is_guide):
        return True
    entry = bundle.skill_file(bundle.owner(edge.source))
    if (edge.source != entry) if is_guide else (reference.form != "code"):
        return False
    places = (target, paths.parent(target))
    working = bundle.derive(_working_paths)
    return not any((each, place) in working for each in (edge.source, entry) for place in places)


def _working_paths(bundle: Bundle) -> set[tuple[str, str]]:
    edges = (edge for _, edge in bundle.derive(Graph).all_edges())
    return {(edge.source, edge.resolution.path) for edge in edges if edge.resolution.is_direct}


def _starts_in_the_skill(bundle: Bundle, document: Document, edge: Edge) -> bool:
    """Or at the top of its repository, but not at a variable or where it may be installed."""
    text, start, target = edge.reference.text, edge.reference.start, edge.resolution.path
    if not _PLAIN_PATH.fullmatch(text) or document.data[start - 1 : start] == b"/":
        return False
    if not paths.within(target, bundle.owner(edge.source)):
        return False
    skill, written = bundle.owner(target), "/" + text.removeprefix("./")
    above, has_name, rest = written.rpartition(f"/{bundle.folder_name(skill)}/")
    if not has_name or rest != bundle.in_skill(target):
        return True
    is_from_the_top = written.split("/")[1] == skill.partition("/")[0]
    return is_from_the_top and above not in ("", "/skills")


def _has_a_starting_point(bundle: Bundle, document: Document, edge: Edge) -> bool:
    """The text gives a folder from which the path works, or puts the script in another place."""
    target, text = edge.resolution.path, edge.reference.text
    base = target.removesuffix("/" + text.removeprefix("./"))
    is_named = (edge.source, base) in bundle.derive(_working_paths)
    if base != target and (is_named or paths.within(edge.source, base)):
        return True
    if paths.is_markdown(target):
        return False
    if text.startswith("../") or document.derive(_first_folder_change) < edge.reference.start:
        return True
    entry = bundle.skill_document(edge.source) or document
    names = {paths.name(each).encode(errors="replace") for each in (target, base)}
    return any(names & each.derive(_names_in_moves) for each in (document, entry))


def _first_folder_change(document: Document) -> int:
    data = document.data
    starts = (found.start() for found in _CHANGES_FOLDER.finditer(data))
    return next((at for at in starts if not data[at - 1 : at].isalnum()), len(data))


def _names_in_moves(document: Document) -> set[bytes]:
    """The folders that it changes to and the files that it copies."""
    return {name for rest in _MOVES.findall(document.data) for name in _NAME.findall(rest)}
