"""Which of the paths in code and prose that lead nowhere were meant to be the skill's own."""

from collections.abc import Iterator

from skillzip_lint import paths
from skillzip_lint.bundles import roles
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.graph import Edge, Graph, is_in_link
from skillzip_lint.bundles.resolver import USUAL_FOLDERS
from skillzip_lint.documents.document import Document
from skillzip_lint.documents.references import document_words, mention
from skillzip_lint.patterns import regex
from skillzip_lint.rules.certainty import severity_of
from skillzip_lint.rules.company import Company, Missing
from skillzip_lint.rules.cues import Cues
from skillzip_lint.rules.evidence import MADE_UP, is_template

_PROJECT_FOLDERS = frozenset(
    "src lib app docs doc test tests config configs data output outputs out build dist logs tmp "
    "cache components models tools bin skills agents commands hooks memory reports".split()
)
_PROJECT_DOCUMENT = regex(
    r"(?i)(?:readme.*|agents|claude|gemini|contributing|changelog|security|design|product|skill|"
    r"memory|plan|todo|spec|context|notes|index|architecture|deploy\w*|migration|install\w*|"
    r"(?:feedback|project|reference|user)_\w+)\.md"  # the last are Claude Code's memory notes
)
_PROJECT_SCRIPT = regex(
    r"(?:build|install|setup|deploy|run|test|train|main|demo|tool|helper|script|start|release|"
    r"dev|evaluate|health[-_]?check|lint|migrate|seed|__init__)\.\w+"
)
_SHARED_FOLDERS = (".", "agents", "commands", "docs", "shared", *USUAL_FOLDERS)
_HOST_VARIABLES = ("${CLAUDE_SKILL_DIR}", "{baseDir}")
_MODEL = regex(r"template|\.tmpl$|^(?:sample|example)[-_].*\.(?:json|md|ya?ml)$")
_GUIDE = regex(r"[A-Za-z0-9]+(?:[-_][A-Za-z0-9]+)+\.md")
_GUIDE_FOLDER = regex(r"(?:checklist|example|guide|protocol|prompt|rubric|standard|workflow)s")
_TEACHES = regex(r"skill|plugin-(?:structure|dev|creat)|(?:hook|command|agent)-(?:dev|creat|writ)")
_NAME = regex(r"[A-Za-z0-9_-]+")
_HIDDEN = regex(r"(?:^|/)(?:\.[^./]|_[A-Z]+\.md)")
_NOT_SHIPPED = (".zip", ".gz", ".tar", ".bin", ".pt", ".onnx", ".log", ".env")
NEAR_BYTES = 250


def missing_paths(bundle: Bundle) -> list[Missing]:
    """Each mention of a file that the bundle should have, and hasn't."""
    companies = [
        Company(bundle, document)
        for document in bundle.derive(Graph).documents
        if bundle.holds(bundle.files[document.path])  # a mirror is checked where it lives
    ]
    meant = [
        each._replace(severity=severity_of(company, each))
        for company in companies
        for each in company.missing
        if _is_ours(company, each)
    ]
    names = {paths.name(each.path) for each in meant}
    for company in companies if meant else ():
        # A document says that a file is an output, or another's, where it first names it.
        firsts = {paths.name(each.path): each.cues for each in reversed(company.missing)}
        names -= {n for n in names & firsts.keys() if _is_excused(firsts[n])}
    meant = [each for each in meant if paths.name(each.path) in names]
    by_place = {
        (each.cues.document.path, each.cues.reference.start): each
        for each in (*meant, *_deleted_paths(bundle))
        if not bundle.is_hidden(each.path) and not bundle.ignores.covers(each.path, bundle.root)
    }
    return [by_place[place] for place in sorted(by_place)]


def _is_excused(cues: Cues) -> bool:
    return cues.is_made or cues.is_anothers or cues.is_optional


def _deleted_paths(bundle: Bundle) -> Iterator[Missing]:
    """A word that led to a file until this change deleted or moved it needs no other evidence."""
    if not bundle.past:
        return
    before, graph = bundle.past.bundle, bundle.derive(Graph)
    shifted = {paths.join(bundle.root, before.local(path)): path for path in before.for_agent}
    gone = {path: now for now, path in shifted.items() if now not in bundle.files}
    names = {paths.name(path) for path in gone} - {paths.SKILL_FILE}
    for document in graph.documents if names else ():
        source = shifted.get(document.path)
        taken = {edge.reference.start for edge in graph.edges(document.path) if edge.targets}
        for start, word in document.derive(document_words) if source else ():
            if paths.name(word) not in names or start in taken or is_in_link(document, start):
                continue
            led = before.derive(Graph).resolver.mention(source or "", word)
            cues = Cues(document, mention(document, start, word))
            if led and led.path in gone and not (cues.is_shown_not_meant or cues.is_anothers):
                yield Missing(cues, bundle.in_skill(gone[led.path]), gone[led.path], True)


def is_meant_path(bundle: Bundle, document: Document, edge: Edge) -> bool:
    return (document.path, edge.reference.start) in bundle.derive(_places)


def _places(bundle: Bundle) -> set[tuple[str, int]]:
    found = bundle.derive(missing_paths)
    return {
        (each.cues.document.path, each.cues.reference.start)
        for each in found
        if each.severity != "info"
    }


def _is_ours(company: Company, missing: Missing) -> bool:
    bundle, source, cues = company.bundle, company.document.path, missing.cues
    is_spelled_out = missing.anchored and "PLUGIN_ROOT" not in cues.reference.text
    return (
        _has_evidence(company, missing)
        and not (MADE_UP.search(missing.text) or _HIDDEN.search(missing.text))
        and not (missing.text.endswith(_NOT_SHIPPED) or ":" in missing.text)
        and not roles.is_housekeeping(bundle.in_skill(source))
        and (missing.anchored or not is_template(bundle, source))
        and (cues.directs or (company.is_entry and missing.folder != ".."))
        and not cues.is_shown_not_meant
        and (is_spelled_out or cues.sends_to or not _is_imagined(company, missing))
        and not _is_another_skills(company, missing)
        and not _is_shared(company, missing)
    )


def _has_evidence(company: Company, missing: Missing) -> bool:
    text, document = missing.text, company.document
    if "PLUGIN_ROOT" in missing.cues.reference.text and not missing.folder:
        return company.is_entry and roles.is_script(text)
    if missing.anchored:
        # Skills also keep their state and the user's settings in their own folder.
        return (
            text.startswith(USUAL_FOLDERS)
            or roles.is_script(text)
            or missing.cues.reference.text.startswith("@")
            or (paths.is_markdown(text) and missing.folder not in _PROJECT_FOLDERS)
        )
    if missing.cues.reference.form == "front-matter":
        line = document.line_start(missing.cues.reference.start)
        return text.startswith("LICENSE") and document.data.startswith(b"license:", line)
    if not missing.folder:
        return company.is_entry and "/" not in text and _is_bare_name_ours(company, missing)
    if missing.folder == "..":
        return paths.is_markdown(text) and _is_in_a_skill(company.bundle, missing.path)
    if missing.folder in ("references", "reference"):
        return _has_folder(company, missing) or (
            (paths.is_markdown(text) or company.is_entry)
            and missing.folder not in company.inner_folders
        )
    has_place = _has_folder(company, missing) or _may_have_been_alone(company, missing)
    return has_place and _is_shared_folder_ours(company, missing)


def _is_bare_name_ours(company: Company, missing: Missing) -> bool:
    name, cues, bundle = missing.text, missing.cues, company.bundle
    if cues.block.kind == "code" or _PROJECT_DOCUMENT.fullmatch(name):
        return False
    is_distinct = "-" in name or "_" in name
    is_listed = company.is_listed_with_ours(cues.reference.start)
    return bool(
        (is_listed and (is_distinct or not name.endswith(".json")))
        or (is_distinct and cues.is_bundled)
        or (paths.is_markdown(name) and cues.sends_to)
        or (_GUIDE.fullmatch(name) and cues.is_read_for)
    ) and not (
        cues.is_elsewhere
        or cues.is_placed
        or name in company.names_with_a_folder
        or name.lower() in bundle.derive(_last_words_of_names)
        or any(
            name in bundle.tree.listing(paths.join(above, shared))
            for above in paths.ancestors(company.skill)
            for shared in _SHARED_FOLDERS
        )
    )


def _last_words_of_names(bundle: Bundle) -> set[str]:
    return {name.rpartition(" ")[2] for name in bundle.by_name if " " in name}


def _is_shared_folder_ours(company: Company, missing: Missing) -> bool:
    """A folder such as `scripts/` or `assets/`, which the user's project may have too."""
    cues, text, folder = missing.cues, missing.text, missing.folder
    found, lost = company.found[folder], company.lost[folder]
    if (
        folder in ("assets", "templates")
        and company.is_entry
        and (cues.is_copied or _MODEL.search(paths.name(text)))
    ):
        return True
    is_plainly_ours = company.is_entry and found >= 3 * lost
    if cues.is_argument and not (is_plainly_ours and cues.block.language != ""):
        return False
    if folder == "scripts" and paths.is_markdown(text) and found < 2 * lost:
        return False
    if cues.is_bundled or (cues.sends_to and not cues.is_elsewhere):
        return True
    if is_plainly_ours and found > 3 and cues.directs and folder not in _PROJECT_FOLDERS:
        return not company.has_left_the_skill(cues.reference.start)
    if (
        (cues.is_elsewhere if cues.directs else text in company.placed_elsewhere)
        or company.has_left_the_skill(cues.reference.start)
        or _PROJECT_SCRIPT.fullmatch(paths.name(text))
    ):
        return False
    has_folder = _has_folder(company, missing)
    if folder in _PROJECT_FOLDERS or not company.is_entry:
        return has_folder and found > lost
    if has_folder and (found >= lost or paths.is_markdown(text) or (found > 1 and cues.is_run)):
        return True
    return (
        lost == 1 and cues.directs and (paths.is_markdown(text) or not company.is_about_a_project)
    )


def _has_folder(company: Company, missing: Missing) -> bool:
    return paths.parent(missing.path) in company.bundle.folders


def _may_have_been_alone(company: Company, missing: Missing) -> bool:
    """A folder goes with its last file."""
    folder, _, name = missing.text.partition("/")
    if not company.is_entry or "/" in name:
        return False
    is_for_guides = _GUIDE_FOLDER.fullmatch(folder) or name.endswith("-template.md")
    return f"{folder}/" in USUAL_FOLDERS or bool(
        is_for_guides and _GUIDE.fullmatch(name) and missing.cues.directs
    )


def _is_in_a_skill(bundle: Bundle, path: str) -> bool:
    return bool(bundle.tree.kind(paths.parent(path))) and any(
        paths.SKILL_FILE in bundle.tree.listing(folder) for folder in paths.ancestors(path)
    )


def _is_imagined(company: Company, missing: Missing) -> bool:
    """A guide to writing skills is full of the paths of imagined ones."""
    names = company.bundle.folder_name(company.skill) + paths.name(company.document.path)
    return bool(_TEACHES.search(names)) and (
        not (company.is_entry and missing.cues.directs)
        or company.lost[missing.folder] > max(company.found[missing.folder], 1)
    )


def _is_shared(company: Company, missing: Missing) -> bool:
    """The plugin has it, or a folder that a build copies into each skill."""
    if missing.cues.reference.text.startswith(_HOST_VARIABLES) or missing.folder in ("", ".."):
        return False
    return any(
        company.bundle.tree.kind(paths.join(above, f"{shared}/{missing.text}"))
        for above in paths.ancestors(company.skill)
        for shared in (".", "shared", "_shared", "common", "_common")
    )


def _is_another_skills(company: Company, missing: Missing) -> bool:
    """A skill that is named close by, or that a placeholder may stand for, has this file."""
    bundle, reference = company.bundle, missing.cues.reference
    is_placeholder = reference.text.startswith(("<", "{")) and "baseDir" not in reference.text
    if reference.form == "front-matter" or (missing.anchored and not is_placeholder):
        return False
    end = min(missing.cues.block.end, reference.end + NEAR_BYTES)
    near = _NAME.findall(company.document.text(max(reference.start - NEAR_BYTES, 0), end))
    beside, nested = paths.parent(company.skill), bundle.derive(_skills_by_name)
    neighbours = bundle.tree.listing(beside)
    names = [*neighbours, *nested] if missing.anchored else near
    folders = [paths.child(beside, name) for name in names if name in neighbours]
    folders += [folder for name in names for folder in nested.get(name, ())]
    return any(
        folder != company.skill and bundle.tree.kind(paths.join(folder, missing.text))
        for folder in folders
    )


def _skills_by_name(bundle: Bundle) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for folder in bundle.skills:
        found.setdefault(paths.name(folder), []).append(folder)
    return found
