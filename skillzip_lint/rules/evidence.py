"""Whether a path with no target was meant to name one of the bundle's files."""

from skillzip_lint import paths
from skillzip_lint.bundles import roles
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.graph import Edge
from skillzip_lint.bundles.resolver import PLACEHOLDER, split_link, split_variable
from skillzip_lint.documents.context import sentence_around
from skillzip_lint.documents.document import Document
from skillzip_lint.patterns import regex

_MADE_UP = regex(
    r"(?i)(?:^|[/_.-])(?:foo|bar|baz|xxx+|yyy|xyz|your|my|some|path/to|placeholder|n{3,}|yyyy|"
    r"filename)(?:$|[/_.-])|\.\.\.|…|[\[\]{}<>$*%|]"
)
_EXTENSION = regex(r"\.[A-Za-z][A-Za-z0-9]{0,7}$")
_GITHUB_PAGE = regex(r"(?:\.\./)+(?:issues|pulls?|discussions|wiki|releases|actions|blob|tree)\b")
_TEMPLATE = regex(r"(?i)(?:^|[/_.-])(?:templates?|assets|scaffolds?|samples?|模板)(?:[/_.-]|$)")
_ILLUSTRATES = regex(
    r"(?i)\b(?:e\.g|for (?:example|instance)|examples?\W*:|such as|like|say|might|could|would)\b|"
    r"例如|比如|示例|例えば|如 ?`?$|[❌✅]"
)
_PRODUCES = regex(
    r"(?i)(?:\b(?:writ(?:e|es|ten|ing)|creat\w+|generat\w+|sav\w+|stor(?:e|es|ed)|output\w*|"
    r"produc\w+|emit\w*|add(?:s|ed|ing)?|put|mov\w+|export\w*|renam\w+|delet\w+|remov\w+|touch|"
    r"tee|mkdir|cache[sd]?|new)\b(?:(?!\b(?:see|read|per|using|with|follow\w*|from|run|via|use|"
    r"described|in)\b)[^;|(]){0,80}(?:\bin )?|>>?|\s-o|--out\S*|"
    r"写入|保存|生成|创建|输出|新建)[\s=`\"'*]*$"
)
_ABSENT = regex(
    r"(?i)\b(?:if (?:it |one |the file )?(?:exists|present|available)|"
    r"(?:does not|doesn't|no longer) "
    r"(?:exist|ship)|is (?:missing|absent|created|generated|written)|(?:was|were|been) (?:removed|"
    r"renamed|deleted|moved)|not (?:yet|shipped|bundled|included)|formerly|planned|todo|future)\b|"
    r"如果存在|不存在|若存在|に(?:保存|書き|出力|作成)"
)
_ELSEWHERE = regex(
    r"(?i)\b(?:repo(?:sitory)?|project|upstream|checkout|clone\w*|workspace|codebase|container|"
    r"source tree|sdk|site|user's|your)\b|https?://|项目|仓库|プロジェクト|リポジトリ"
)
_CHANGES_FOLDER = regex(
    rb"(?m)(?:^|&& |; |\()\s*(?:cd|pushd|git clone|WORKDIR|docker (?:run|exec))\b"
)
_SAMPLE_LANGUAGES = ("markdown", "md", "mdx", "diff", "gitignore", "dockerfile", "html")
_OWN_FOLDERS = ("references", "reference")
_SENDS_TO = regex(
    r"(?i)\b(?:see|read|consult|refer to|load|open|follow)\b[\s`*:]*(?:the |also )?[`*]*$|"
    r"(?:参见|详见|参考|阅读|见)[\s`*：:]*$"
)
_PROJECT_FILES = regex(
    r"(?i)(?:readme|agents|claude|gemini|contributing|changelog|license|security|design|product|"
    r"skill|memory|plan|todo|spec|context|notes|index)\.md"
)


def is_meant_link(bundle: Bundle, document: Document, edge: Edge) -> bool:
    """Links are taken at their word, unless they are plainly samples."""
    written = split_link(edge.reference.text)[0]
    text = split_variable(written)[1]
    if edge.targets:
        return not _TEMPLATE.search(bundle.in_skill(edge.source)) or bundle.holds(edge.targets[0])
    if _MADE_UP.search(text) or _GITHUB_PAGE.match(text) or text.startswith(("~", "@")):
        return False
    if written.startswith("/"):  # a page of some site, unless it is into this bundle
        return bundle.holds(edge.resolution.path) and bool(bundle.root)
    if (
        not _EXTENSION.search(text)
        and not text.startswith(("./", "../"))
        and not text.endswith("/")
    ):
        return False
    if _TEMPLATE.search(bundle.in_skill(edge.source)) and not edge.resolution.anchored:
        return False
    return not bundle.ignores.covers(edge.resolution.path, bundle.root)


def is_meant_path(bundle: Bundle, document: Document, edge: Edge) -> bool:
    """A path in code or prose needs evidence that it names a file of the bundle."""
    reference, resolution = edge.reference, edge.resolution
    text = split_variable(reference.text.lstrip("@"))[1]
    if not _EXTENSION.search(text) or _MADE_UP.search(text) or PLACEHOLDER.search(text):
        return False
    if reference.form == "front-matter" and not resolution.anchored:
        return False
    if roles.is_handed_on(bundle.in_skill(edge.source)) and not resolution.anchored:
        return False
    if is_shown_not_meant(document, edge):
        return False
    if not resolution.anchored and not _looks_like_ours(bundle, document, edge, text):
        return False
    return not bundle.ignores.covers(resolution.path, bundle.root)


def is_shown_not_meant(document: Document, edge: Edge) -> bool:
    """Whether the words around a path make it an example, an output, or known to be absent."""
    reference = edge.reference
    block = document.block_at(reference.start)
    before, after = sentence_around(document, reference.start, reference.end)
    return bool(
        block.kind == "html"
        or block.language in _SAMPLE_LANGUAGES
        or _ILLUSTRATES.search(before)
        or _PRODUCES.search(before)
        or _ABSENT.search(f"{before} {after}")
    )


def _looks_like_ours(bundle: Bundle, document: Document, edge: Edge, text: str) -> bool:
    owner = bundle.owner(edge.source)
    first, slash, _ = text.removeprefix("./").partition("/")
    before, after = sentence_around(document, edge.reference.start, edge.reference.end)
    if not slash:
        return False
    if first == "..":
        return (
            paths.is_markdown(text)
            and bundle.tree.kind(paths.parent(edge.resolution.path)) is not None
        )
    if _names_another_skill(bundle, document, edge, text):
        return False
    if first in _OWN_FOLDERS and paths.is_markdown(text):
        return True
    if paths.parent(paths.join(owner, text)) not in bundle.folders and first != "scripts":
        return False
    block = document.block_at(edge.reference.start)
    if block.kind == "code" and _CHANGES_FOLDER.search(
        document.data, block.start, edge.reference.start
    ):
        return False
    if _ELSEWHERE.search(f"{before} {after}"):
        return False
    return (
        first in ("scripts", "assets", *_OWN_FOLDERS)
        and paths.child(owner, first) in bundle.folders
    ) or paths.is_markdown(text)


def _names_another_skill(bundle: Bundle, document: Document, edge: Edge, text: str) -> bool:
    """Whether a skill that the document names has a file at this path."""
    owner = bundle.owner(edge.source)
    beside = paths.parent(owner)
    others = [*(paths.child(beside, name) for name in bundle.tree.listing(beside)), *bundle.skills]
    return any(
        folder != owner
        and paths.name(folder).encode(errors="replace") in document.data
        and bundle.tree.kind(paths.join(folder, text))
        for folder in others
    )
