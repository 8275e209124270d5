from collections.abc import Iterator

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import WordList, regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.entries import Contracts, Entry
from skillzip_lint.bundle.file_roles import Role, file_role, is_script
from skillzip_lint.bundle.findings import Finding, place_in
from skillzip_lint.bundle.graph import Edge, Graph
from skillzip_lint.bundle.resolver import USUAL_FOLDERS
from skillzip_lint.files.config.settings import Severity
from skillzip_lint.markdown.document import Document
from skillzip_lint.rules.helpers import MAX_RELATED, edge_place
from skillzip_lint.rules.routing.path_sentence import PathSentence
from skillzip_lint.rules.rule import rule

_REFERS_TO_PARENT = regex(
    r"(?i)\b(?:follow|apply|obey|use|see|per|inherits?|as (?:described|defined|stated|explained))\b"
    r"[^.\n|]{0,60}?\b(?:parent|main|root|top-level) (?:skill|`?SKILL\.md)|"
    r"(?:遵循|遵守|按照|参见)[^。\n]{0,20}(?:父|主|上级)技能|(?:親|メイン)の?スキルの[^。\n]{0,20}従"
)
_NAMES_THE_PARENT = WordList(r"\b(?:(?:parent|main|root|top-level) `?skills?)\b|技能|スキル")
"""Much faster to search for than the whole phrase."""
_CALLS = regex(
    r"(?i)\b(?:run|execute|call|invoke|us(?:e|ing)|via|with|python3?|node|bash|sh)\b|"
    r"运行|执行|调用|使用|実行"
)


@rule("entry-not-standalone", "entry", "warning")
def check(bundle: Bundle) -> Iterator[Finding]:
    """An entry depends on text or files that are not loaded with it.

    A host can load a nested skill directly, without its parent. A path that resolves only from
    the parent's folder then leads nowhere, and "follow the rules of the parent skill", with no
    link, names text that the agent has never seen. The rule skips pictures and scripts that the
    text only describes. It also skips a SKILL.md without front matter, which no host lists.

    A link, or a path into a standard folder such as `references/` or `scripts/`, gets a warning.
    Any other path is information, since the user's project may have a `src/config.ts` or an
    `install.sh` just as the parent does.

    Give the path from the entry's own folder, or link the parent. If the file is never used
    alone, declare it `private`, or `conditional` on the parent. For an entry that was declared
    `public` or `conditional`, this is an error.
    """
    for path, entry in bundle.derive(Contracts).entries.items():
        is_nested = path != bundle.entry and paths.is_markdown(path)
        document = bundle.document(path) if is_nested else None
        if document and (document.front_matter or entry.declared):
            yield from _dependencies(bundle, document, entry)


def _dependencies(bundle: Bundle, document: Document, entry: Entry) -> Iterator[Finding]:
    severity: Severity = "error" if entry.declared else "warning"
    owner, edges = bundle.owner(entry.path), bundle.derive(Graph).edges(entry.path)
    is_skill = paths.name(entry.path) == paths.SKILL_FILE
    parent = paths.child(bundle.owner(owner) if is_skill else owner, paths.SKILL_FILE)
    if parent in entry.context:
        return
    known = {edge.resolution.path for edge in edges if edge.resolution.how == "file"}
    borrowed = {
        edge.resolution.path: edge
        for edge in reversed(edges)
        if (edge.is_link or edge.resolution.path not in known)
        and edge.resolution.path not in entry.context
        and _needs_the_parent(bundle, document, edge)
    }
    if borrowed:
        first, *others = sorted(
            borrowed.values(), key=lambda edge: (not _is_surely_meant(edge), edge.reference.start)
        )
        message = f"`{first.reference.text}` belongs to the parent skill, and isn't found from here"
        hint = f"write `{paths.relative(first.resolution.path, paths.parent(entry.path))}`"
        related = tuple(edge_place(document, edge, "also here") for edge in others[:MAX_RELATED])
        grade = severity if entry.declared or _is_surely_meant(first) else "info"
        yield Finding(edge_place(document, first), message, hint, related, severity=grade)
    if any(parent in edge.targets for edge in edges):
        return
    text = document.text(0, len(document.data))
    if _NAMES_THE_PARENT.found_in(text) and (phrase := _REFERS_TO_PARENT.search(text)):
        start = len(text[: phrase.start()].encode())
        if document.block_at(start).kind != "code":
            place = place_in(document, start, start + len(phrase[0].encode()))
            hint = f"link `{paths.relative(parent, paths.parent(entry.path))}`, or say it here"
            message = "this depends on the parent skill, which isn't loaded with this entry"
            yield Finding(place, message, hint, severity=severity)


def _is_surely_meant(edge: Edge) -> bool:
    return edge.is_link or edge.reference.text.removeprefix("./").startswith(USUAL_FOLDERS)


def _needs_the_parent(bundle: Bundle, document: Document, edge: Edge) -> bool:
    target, owner = edge.resolution.path, bundle.owner(edge.source)
    if edge.resolution.how != "parent" or target not in bundle.files:
        return False
    if edge.is_link:
        return file_role(bundle.in_skill(target)) is not Role.PICTURE
    if not bundle.root or edge.reference.form == "front-matter":
        return False  # a path from the top of the repository is found there
    sentence = PathSentence(document, edge.reference)
    return (
        "/" in edge.reference.text
        and bundle.owner(target) != owner  # `sub/scripts/x.py` is plain enough inside `sub`
        and paths.name(target) != paths.SKILL_FILE  # hosts find a skill by its name
        and not (is_script(target) and _is_only_described(edge, sentence))
        and not (sentence.need_not_exist or sentence.names_another_owner)
        and bundle.folder_name(bundle.owner(target)) not in sentence.before + sentence.after
    )


def _is_only_described(edge: Edge, sentence: PathSentence) -> bool:
    is_called = _CALLS.search(f"{sentence.before[-40:]} {sentence.after[:6]}")
    return not (edge.reference.form == "fence" or is_called or sentence.is_to_read)
