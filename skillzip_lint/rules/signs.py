"""The signs for and against a dead path being the skill's own. `sign_weights` has their worth."""

from collections import Counter
from collections.abc import Iterator

from skillzip_lint import paths
from skillzip_lint.bundles import roles
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.graph import Graph
from skillzip_lint.bundles.resolver import USUAL_FOLDERS
from skillzip_lint.documents.references import document_words
from skillzip_lint.patterns import regex
from skillzip_lint.rules.certainty import closed_form
from skillzip_lint.rules.company import NAME, Company, Missing
from skillzip_lint.rules.cues import Cues

Signs = dict[str, float]
"""Each sign that holds, with the share of a path's mentions that it holds for."""

_PROJECT_FOLDERS = frozenset(
    "src lib app docs doc test tests config configs data output outputs out build dist logs tmp "
    "cache components models tools bin skills agents commands hooks memory reports".split()
)
_HEADINGS = {
    "files": regex(
        r"references?\b|resource|scripts?\b|\bfiles\b|assets|templates|further reading|see also|"
        r"tools|modules|参考|资源|脚本|参照|リソース"
    ),
    "example": regex(r"example|sample|例"),
    "output": regex(r"output|deliverable|artifact|result|输出|出力"),
    "others": regex(r"related|sibling|cross-|hand-?off|other skills|not to use|integration"),
}
_SAYS_SKILL = regex(r"(?<!this )(?<![\w/-])(?:skills?|plugins?)(?![\w/.-])|技能|スキル")
_DATED = regex(r"\d{3}")
_STEM = regex(r"([a-z]{4})[a-z]*")
_WIDE = r"[^\W\x00-\u052f]"  # a range of the ideographs themselves is slow to compile
_WORD = regex(rf"[a-z]{{2,}}|{_WIDE}{{2}}")
_TOKEN = regex(rf"[a-z]+|{_WIDE}{{1,2}}|[^\s`*\w]")
_CUES = (
    "is_shown_not_meant is_anothers is_elsewhere opens_an_item is_placed is_bundled is_copied "
    "is_near_a_name sends_to is_to_read is_read_for directs is_quoted "
    "follows_a_preposition is_argument is_run"
).split()
MAX_MENTIONS = 4
SHORT_LEAD_WORDS = 5


def of_path(company: Company, mentions: list[Missing]) -> Signs:
    """What the path itself shows, and the other paths of its document. These cost little."""
    return dict.fromkeys([*_name(company, mentions[0]), *_among_paths(company, mentions)], 1)


def of_context(company: Company, mentions: list[Missing]) -> Signs:
    """What the words around its mentions show, and the folders around the skill."""
    read = mentions[:MAX_MENTIONS]
    counts = Counter(sign for each in read for sign in {*_place(company, each), *_words(each)})
    found = {sign: count / len(read) for sign, count in counts.items()}
    found |= {f"once {cue}": 1 for cue in _CUES if cue in counts}
    for form in {closed_form(company, each) for each in read} - {""}:
        found |= {f"form {form}": 1, f"{_kind(read[0])} & form {form}": 1}
    if any(_is_plain(each.cues) for each in read):
        found |= {"plain": 1, f"{_kind(read[0])} & plain": 1}
    return found | dict.fromkeys(_surroundings(company, mentions), 1)


def _about(count: int) -> str:
    return str(count) if count < 3 else "3+" if count < 6 else "6+" if count < 15 else "15+"


def _kind(missing: Missing) -> str:
    folder = missing.folder.lower()
    if not folder:
        return "bare guide" if paths.is_markdown(missing.text) else "bare"
    if folder in ("references", "reference"):
        return "reference"
    if folder in ("scripts", ".."):
        return folder
    if f"{folder}/" in USUAL_FOLDERS:
        return "asset"
    return "project" if folder in _PROJECT_FOLDERS else "other"


def _name(company: Company, missing: Missing) -> Iterator[str]:
    name, kind = paths.name(missing.text), _kind(missing)
    stem = paths.stem(name).lower()
    words = _WORD.findall(stem)
    use = "guide" if paths.is_markdown(name) else "script" if roles.is_script(name) else "data"
    yield from (kind, f"{kind} & {use}", f"{kind} & {min(len(words), 3)} words")
    yield f"depth {min(missing.text.count('/'), 3)}"
    yield f"folder: {missing.folder.lower()}" if missing.folder else f"file: {name.lower()}"
    yield f"type: {paths.suffix(name)}"
    yield from (f"name: {word}" for word in words)
    if name[:3].isupper():
        yield "capitals"
    if missing.has_a_common_name:
        yield from ("common name", f"{kind} & common name")
    if roles.is_housekeeping(missing.text):
        yield "housekeeping"
    if _DATED.search(stem):
        yield "dated or numbered"
    skill = company.bundle.folder_name(company.skill).lower()
    if not set(_STEM.findall(skill)).isdisjoint(_STEM.findall(stem)):
        yield "named after the skill"
    if name.startswith("LICENSE"):
        yield f"licence as {missing.cues.reference.form}"


def _among_paths(company: Company, mentions: list[Missing]) -> Iterator[str]:
    missing, tree = mentions[0], company.bundle.tree
    kind, found, lost = _kind(missing), company.found[missing.folder], company.lost[missing.folder]
    yield f"{kind} & {_about(len(mentions))} mentions"
    yield from (f"{kind} & {_about(found)} found", f"{kind} & {_about(lost)} lost")
    yield f"{_about(found // lost)} found for each lost"
    yield f"{_about(company.found.total())} found in all"
    yield f"{_about(len(company.missing))} lost in all"
    for each in mentions[:MAX_MENTIONS]:
        if each.anchor:
            yield from (f"{each.anchor} anchor", f"{kind} & anchor")
        if each.cues.is_bundled:
            yield "called bundled"
        if company.is_listed_with_ours(each.cues.reference.start):
            yield from ("listed with ours", f"{kind} & listed with ours")
        if each.cues.reference.text.startswith(("./", "@")):
            yield f"{kind} & from here"
    if company.has_folder_of(missing):
        yield from ("has the folder", f"{kind} & has the folder")
    elif missing.folder and missing.folder in tree.listing(company.skill):
        yield "has the first folder"
    having = company.neighbours_with(missing)
    yield f"{_about(having)} neighbours have it"
    if having > 1:
        yield from ("custom of the neighbours", f"{kind} & custom of the neighbours")
    if company.teaches_skills:
        yield from ("teaches skills", f"teaches skills & {_about(lost)} lost")
    if not company.is_entry:
        yield from ("in a reference", f"{kind} & in a reference")


def _surroundings(company: Company, mentions: list[Missing]) -> Iterator[str]:
    missing, bundle = mentions[0], company.bundle
    name, kind = paths.name(missing.text), _kind(missing)
    yield f"{kind} & names {_about(company.spellings[paths.SKILL_FILE])} skill files"
    if company.installs_a_clone:
        yield f"{kind} & clones"
    if company.is_about_a_project:
        yield f"{kind} & about a project"
    if company.spellings[name] > len({each.cues.reference.text for each in mentions}):
        yield f"{kind} & other path"
    if paths.fold(name) in bundle.by_name:
        yield "name is in the skill"
    yield f"named in {_about(bundle.derive(_documents_naming)[name])} documents"
    if company.neighbours_with(missing) < 2 and company.one_has(
        missing, NAME.findall(missing.cues.paragraph)
    ):
        yield "a skill named close by has it"


def _documents_naming(bundle: Bundle) -> Counter[str]:
    return Counter(
        name
        for document in bundle.derive(Graph).documents
        for name in {paths.name(word) for _, word in document.derive(document_words)}
    )


def _place(company: Company, missing: Missing) -> Iterator[str]:
    cues, kind = missing.cues, _kind(missing)
    yield from (f"as {cues.reference.form}", f"in {cues.block.kind}")
    if cues.block.kind == "code":
        yield f"language: {cues.block.language}"
    for cue in _CUES:
        if getattr(cues, cue):
            yield from (cue, f"{kind} & {cue}")
    if company.has_left_the_skill(cues.reference.start):
        yield from ("after cd", f"{kind} & after cd")
    for topic, pattern in _HEADINGS.items():
        if pattern.search(cues.heading):
            yield f"under {topic}"
            if cues.opens_an_item:
                yield from (f"item under {topic}", f"{kind} & item under {topic}")


def _words(missing: Missing) -> Iterator[str]:
    cues = missing.cues
    before, after = cues.before.lower(), cues.after.lower()
    last, following = _TOKEN.findall(before[-40:])[-2:], _TOKEN.findall(after[:30])[:2]
    yield from (f"after: {' '.join(last[-size:])}" for size in (1, 2))
    yield from (f"before: {' '.join(following[:size])}" for size in (1, 2))
    for side, text in (("left", before[-100:]), ("right", after[:80])):
        yield f"{_about(len(_WORD.findall(text)))} words to the {side}"
    if cues.block.kind != "code":
        if _SAYS_SKILL.search(f"{before[-80:]} {after[:50]}"):
            yield "near the word skill"
        if before.count("(") > before.count(")"):
            yield "in brackets"


def _is_plain(cues: Cues) -> bool:
    """The sentence routes to the file or lists it, and has no room to say that it is another's."""
    return (
        (cues.directs or cues.opens_an_item)
        and (cues.is_to_read or len(_WORD.findall(cues.before.lower())) <= SHORT_LEAD_WORDS)
        and not (cues.is_shown_not_meant or cues.is_anothers or cues.is_elsewhere)
        and not cues.is_near_a_name
    )
