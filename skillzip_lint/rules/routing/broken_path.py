from collections.abc import Iterator
from enum import Enum

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle import file_roles
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, Stage, place_in
from skillzip_lint.bundle.graph import Edge, Graph
from skillzip_lint.bundle.resolver import USUAL_FOLDERS
from skillzip_lint.edits.split.earlier_splits import earlier_splits
from skillzip_lint.files.config.settings import Severity
from skillzip_lint.markdown.document import Document
from skillzip_lint.rules.helpers import MAX_RELATED, is_shelved, similar_file, teaches_skills
from skillzip_lint.rules.neighbours import is_a_convention, neighbours_with
from skillzip_lint.rules.routing.deleted_paths import deleted_paths
from skillzip_lint.rules.routing.missing_paths import MissingPath, gives_instructions, missing_paths
from skillzip_lint.rules.routing.path_sentence import PathSentence
from skillzip_lint.rules.routing.renames import RenamedFiles
from skillzip_lint.rules.rule import rule

MAX_CATEGORIES = 50

_HOST_VARIABLES = ("${CLAUDE_SKILL_DIR}", "{baseDir}")
_FOLDERS_OF_DATA = ("references", "reference", "assets", "templates", "resources", "examples")
_SHARED_FOLDERS = ("shared", "_shared", "common", "_common")
_PLUGIN_FOLDERS = ("agents", "commands", "docs", "rules", *USUAL_FOLDERS)
_PICTURES = (".png", ".svg", ".jpg", ".jpeg", ".gif", ".webp", ".ico")
_NAME = regex(r"[A-Za-z0-9_-]+")


class Reason(Enum):
    """Why a missing file is taken for the skill's own. The words end the finding's message."""

    DELETED = "error", "this change deleted or moved it"
    HOST_VARIABLE = "error", "the variable in front of it stands for this skill's folder"
    READ = "error", "the agent is told to read it"
    RUN = "error", "the agent is told to run it"
    LISTED = "error", "the skill lists it as one of its files"
    OWN_PREFIX = "warning", "its path starts at this skill's folder"
    OWN_FOLDER = "warning", "its path leads into one of the skill's own folders"
    NEARBY = "warning", "it is named as a guide or script near this skill"
    AMONG_OWN_FILES = "warning", "it is listed among files that the skill has"
    FOLDER_OF_GUIDES = "warning", "it is listed among guides whose whole folder is missing"
    NEIGHBOURS = "warning", "the skills beside this one have such a file"
    BUNDLED = "warning", "the text says that it comes with the skill"
    OTHER_START = "warning", "a file has the same path without the first folders"
    AMONG_WORKING = "warning", "the document's other paths into that folder work"
    THIS_PROJECT = "warning", "the skill is installed in this repository, which has that folder"
    UNCLEAR = "info", "the text doesn't say whether it is the skill's file or the user's"

    def __init__(self, severity: Severity, words: str) -> None:
        self.severity, self.words = severity, words


@rule("broken-path", "routing", "error", fix=(Stage.REPAIR,))
def check(bundle: Bundle) -> Iterator[Finding]:
    """A path in code or prose names a file that the bundle doesn't have.

    Most paths in a skill are about the user's project, so the rule needs a reason to take a missing
    file for the skill's own. The message gives the first of these reasons that holds.

    | Severity | Reason |
    |---|---|
    | error | It was deleted or moved since the last commit, or with `--base` since the base. |
    | error | It is a script or Markdown file behind `${CLAUDE_SKILL_DIR}` or `{baseDir}`. |
    | error | It is in a standard folder of the skill, and the agent is told to read it. |
    | error | It is in a standard folder of the skill, and the agent is told to run it. |
    | error | It is in a standard folder that exists, and is listed as a file of the skill. |
    | warning | The agent is sent to it by a path that starts at the skill, as `skills/pdf/` does. |
    | warning | It is in a folder of the skill's. A script or picture must be used or listed. |
    | warning | It is a guide or script near the skill, by `../` or from the repository's top. |
    | warning | It is listed among files that the skill has. |
    | warning | It is one of three or more guides listed for reading, in a missing folder. |
    | warning | The agent is sent to it, and three of the skills beside this one have such a file. |
    | warning | The text says that this skill has it, or the `license` field names it. |
    | warning | The agent is sent to it, and its path works without its first folders. |
    | warning | The agent is sent to it, and most of the document's paths into that folder work. |
    | warning | The agent is sent to it, in a folder of the project that has installed the skill. |
    | info | It is in such a folder, but the text doesn't say whose file it is. |

    The standard folders are `references/`, `reference/`, `scripts/`, `assets/`, `templates/` and
    `resources/`. `references/` always counts as the skill's own. Projects have the other folders
    too, so one of those counts only if the skill has it, and if no more than two of the document's
    paths into folders lead nowhere. A finding is only information if its sentence is about a
    repository or another skill, or if it follows a `cd`. A data file in a folder such as `scripts/`
    or `config/` is also only information, because it may be made on first use. A guide to writing
    skills, such as `create-skill`, gets no errors from its text, since it names imagined files.

    A path from the top counts if its first two folders exist and the skill lies in the first, as
    with `plugins/docs/scripts/plot.py`. A project has installed a skill that lies in a folder such
    as `.claude/skills/` at its top. If the skill has the file in another folder, see
    `wrong-folder`.

    A path is not reported if it is a placeholder such as `references/<topic>.md`, or if the text
    calls it an output, an example, optional or another skill's. Nor is it reported if the plugin
    has the file, if `.gitignore` covers it, if it lies in `dist/` or `build/`, or if the skill is
    archived. A name that any project has, such as `README.md`, is taken for the user's. So is
    a missing `rules/` if the text speaks of `.claude/rules/`. If the text sets `$SKILL_DIR` to
    another skill's folder, the paths behind it are not checked. Outside SKILL.md, the rule checks
    only the paths that the agent is told to read or run, that are listed among the skill's files,
    or that lead into a folder near the skill.

    A missing file is reported once for each document that names it. Check a deletion before it is
    committed or merged, because afterwards the rule has only the text to go by. With `--base`,
    `--staged` and the hooks, a renamed file is one finding, and `--fix` writes its new name.
    """
    renamed = bundle.derive(RenamedFiles)
    yield from renamed.findings(with_links=False)
    for missing, reason in bundle.derive(broken_paths):
        if any((missing.document.path, r.start) in renamed.covered for r in missing.references):
            continue
        meant = [each for each in missing.sentences if not each.need_not_exist]
        first, *others = (
            place_in(missing.document, each.reference.start, each.reference.end)
            for each in (meant or missing.sentences)[: MAX_RELATED + 1]
        )
        related = tuple(place._replace(note="also here") for place in others)
        message = f"`{missing.text}` does not exist, and {reason.words}"
        yield Finding(first, message, _hint(missing), related, severity=reason.severity)


def _is_only_quoted(missing: MissingPath) -> bool:
    """A split's pointer repeats text of its file, where the same path is reported."""
    document = missing.document
    blocks = [document.block_at(each.start) for each in missing.references]
    if any(not block.parent or block.outermost.kind not in ("list", "quote") for block in blocks):
        return False
    echoes = missing.bundle.derive(earlier_splits).echoes
    return all(not echoes.isdisjoint((block, *block.ancestors())) for block in blocks)


def broken_paths(bundle: Bundle) -> list[tuple[MissingPath, Reason]]:
    """The files that the bundle should have and hasn't, once for each document that names them."""
    found = {}
    for document in bundle.derive(Graph).documents:
        is_mirror = not bundle.holds(bundle.files[document.path])  # checked where it lives
        if is_mirror or is_shelved(bundle.owner(document.path)):
            continue
        for missing in missing_paths(bundle, document):
            reason = _reason(missing) if _is_checked(missing) else None
            if reason in (None, Reason.UNCLEAR):
                reason = _reason_from_other_paths(missing) or reason
            if reason and not _is_explained(missing) and not _is_only_quoted(missing):
                found[document.path, missing.path] = missing, reason
    for missing in deleted_paths(bundle):
        found[missing.document.path, missing.path] = missing, Reason.DELETED
    return [each for each in found.values() if not _may_exist(bundle, each[0].path)]


def _is_checked(missing: MissingPath) -> bool:
    """References quote, plan and look back a lot, so only instructions and lists of files count."""
    bundle, source = missing.bundle, missing.document.path
    local = bundle.in_skill(source)
    if source == bundle.skill_file(bundle.owner(source)):
        return True
    starts_here = missing.prefix or missing.is_nearby
    if not (starts_here or missing.folder in ("references", "reference")):
        return False
    if file_roles.is_housekeeping(local) or file_roles.is_template(local):
        return False
    is_routed = missing.is_listed_with_own_files or any(
        s.is_to_read or (s.is_run and starts_here) for s in missing.sentences
    )
    return is_routed and not teaches_skills(bundle, source)


def _reason(missing: MissingPath) -> Reason | None:
    """The first reason that holds."""
    matter = missing.document.front_matter
    if matter and missing.text in matter.text("license"):
        return Reason.BUNDLED
    if missing.prefix or missing.is_in_usual_folder or missing.has_folder:
        return _reason_from_folder(missing)
    if missing.is_nearby:
        return Reason.NEARBY if _is_sent_there(missing) else None
    return _reason_from_surroundings(missing)


def _reason_from_other_paths(missing: MissingPath) -> Reason | None:
    """For a guide or script, where the place of its path says too little."""
    bundle, source = missing.bundle, missing.document.path
    if not missing.folder or missing.is_data:
        return None
    # Reading sentences is slow, and most paths are a project's.
    is_known = missing.has_folder or missing.has_folder_at_the_top or missing.is_nearby
    if not (is_known or missing.found_by_its_end) or not gives_instructions(bundle, source):
        return None
    meant = [each for each in missing.sentences if _is_meant(missing, each)]
    here = [each for each in meant if not _may_be_elsewhere(missing, each)]
    if not here:
        return None
    if missing.is_in_a_nearby_folder or (missing.is_nearby and missing.opens_an_item):
        return Reason.NEARBY
    is_used = any(each.is_to_read or each.is_run for each in here)
    is_listed = any(each.is_listed for each in here)
    is_in_entry = bundle.is_skill_file(source)
    if (is_used or (is_listed and is_in_entry)) and missing.found_by_its_end:
        return Reason.OTHER_START
    is_own_list = missing.opens_an_item and (is_in_entry or missing.folder == "references")
    if not (is_used or (is_listed and is_own_list)):
        return None
    if missing.is_of_this_project:
        return Reason.THIS_PROJECT if is_used else None
    if missing.is_among_foreign_paths:
        return None
    if missing.is_among_working_paths:
        return Reason.AMONG_WORKING
    is_own = missing.has_folder and missing.is_in_usual_folder and missing.folder != "scripts"
    return Reason.OWN_FOLDER if is_own else None


def _is_sent_there(missing: MissingPath) -> bool:
    meant = (each for each in missing.sentences if _is_meant(missing, each))
    return not teaches_skills(missing.bundle, missing.document.path) and any(
        each.is_instruction and not _may_be_elsewhere(missing, each) for each in meant
    )


def _reason_from_folder(missing: MissingPath) -> Reason | None:
    meant = [each for each in missing.sentences if _is_meant(missing, each)]
    if not meant:
        return None
    if teaches_skills(missing.bundle, missing.document.path):
        if missing.is_listed_with_own_files:
            return Reason.AMONG_OWN_FILES
        return Reason.UNCLEAR if any(each.is_instruction for each in meant) else None
    if missing.prefix.startswith(_HOST_VARIABLES) and not missing.is_data:
        return Reason.HOST_VARIABLE
    if missing.is_data and missing.folder not in _FOLDERS_OF_DATA:
        return _reason_from_surroundings(missing) or Reason.UNCLEAR  # may be made on first use
    here = [each for each in meant if not _may_be_elsewhere(missing, each)]
    is_references = missing.folder == "references"
    is_own_folder = is_references or (
        missing.has_folder and (missing.prefix or not missing.is_among_project_paths)
    )
    if is_own_folder and missing.is_in_usual_folder:
        plain = [each for each in here if not each.is_near_a_skill_name]
        if any(each.is_to_read for each in plain):
            return Reason.READ
        if any(each.is_run for each in plain):
            return Reason.RUN
        is_own_list = (is_references and missing.has_folder) or missing.is_listed_with_own_files
        if is_own_list and any(each.is_listed for each in plain):
            return Reason.LISTED
    is_instructed = any(each.is_instruction for each in here)
    if is_instructed and missing.prefix and "PLUGIN_ROOT" not in missing.prefix:
        return Reason.OWN_PREFIX
    # A script or picture that is only spoken of is as often the project's. So is one of a series.
    is_spoken_of = not (file_roles.is_script(missing.text) or _is_a_picture(missing)) and any(
        not (missing.is_beside_a_foreign_name(each) or each.opens_with_a_skill_name)
        for each in here
    )
    if is_own_folder and (is_instructed or is_spoken_of):
        return Reason.OWN_FOLDER
    return _reason_from_surroundings(missing) or Reason.UNCLEAR


def _is_a_picture(missing: MissingPath) -> bool:
    return missing.text.lower().endswith(_PICTURES)


def _reason_from_surroundings(missing: MissingPath) -> Reason | None:
    name = paths.name(missing.text)
    is_any_projects = not missing.has_folder and file_roles.is_housekeeping(name)
    if missing.folder == ".." or is_any_projects:
        return None
    if missing.is_listed_with_own_files and (
        missing.has_folder or not missing.is_among_project_paths
    ):
        reason = Reason.AMONG_OWN_FILES
    elif missing.is_in_lost_folder_of_guides:
        reason = Reason.FOLDER_OF_GUIDES
    elif teaches_skills(missing.bundle, missing.document.path):
        return None
    elif is_a_convention(missing.bundle.tree, missing.skill, missing.text) and any(
        each.is_instruction for each in missing.sentences
    ):
        reason = Reason.NEIGHBOURS
    elif any(each.calls_it_bundled for each in missing.sentences):
        # Tools and packages bundle files too.
        is_ours = missing.has_folder or any(s.names_this_skill for s in missing.sentences)
        reason = Reason.BUNDLED if is_ours else Reason.UNCLEAR
    else:
        return None
    meant = (each for each in missing.sentences if _is_meant(missing, each))
    return None if all(_may_be_elsewhere(missing, each) for each in meant) else reason


def _is_meant(missing: MissingPath, sentence: PathSentence) -> bool:
    """In a command or a permission, a path that is neither run nor read is an argument."""
    form = sentence.reference.form
    is_command = form == "front-matter" or (form == "fence" and not missing.prefix)
    is_argument = is_command and not sentence.is_instruction
    return not (sentence.need_not_exist or is_argument)


def _may_be_elsewhere(missing: MissingPath, sentence: PathSentence) -> bool:
    if sentence.is_quoted or sentence.mentions_a_skill:
        return True
    # Projects have `scripts/` and `assets/` too, but hardly any has `references/`.
    if missing.prefix or missing.folder == "references":
        return False
    return sentence.mentions_a_project or missing.follows_cd


def _is_explained(missing: MissingPath) -> bool:
    """A document says that a file is an output or optional where it first names it."""
    first = missing.sentences[0]
    return (
        first.is_output
        or first.is_optional
        or any(each.names_another_owner for each in missing.sentences)
        or all(each.is_past_or_future for each in missing.sentences)
        or missing.has_redefined_prefix
        or _is_in_a_named_skill(missing)
        or _is_shared(missing)
    )


def _is_in_a_named_skill(missing: MissingPath) -> bool:
    if missing.prefix.startswith(_HOST_VARIABLES) or "skills/" in missing.prefix:
        return False
    bundle, beside, tree = missing.bundle, paths.parent(missing.skill), missing.bundle.tree
    homes = [beside]
    if beside and "skills" not in paths.name(beside):  # it is one of several categories
        above = paths.parent(beside)
        homes += [paths.child(above, each) for each in tree.folders_in(above)[:MAX_CATEGORIES]]
    names = {n for s in missing.sentences for n in _NAME.findall(f"{s.before} {s.after[:80]}")}
    folders = [paths.child(home, n) for home in homes for n in names if n in tree.listing(home)]
    folders += [folder for folder in bundle.skills if paths.name(folder) in names]
    return any(map(missing.exists_in, folders))


def _is_shared(missing: MissingPath) -> bool:
    """The plugin has it, or a folder that a build copies into each skill."""
    if missing.prefix.startswith(_HOST_VARIABLES) or missing.folder == "..":
        return False
    folders = [*_SHARED_FOLDERS]
    if "skills/" not in missing.prefix:
        folders += ["."] if missing.folder else [".", *_PLUGIN_FOLDERS]
    places = (
        paths.join(above, each) for above in paths.ancestors(missing.skill) for each in folders
    )
    return any(map(missing.exists_in, (missing.skill, *places)))


def _may_exist(bundle: Bundle, path: str) -> bool:
    """It is where it can't be seen, or git doesn't keep it."""
    return bundle.is_hidden(path) or bundle.ignores.covers(path, bundle.root)


def _hint(missing: MissingPath) -> str:
    bundle = missing.bundle
    base = paths.parent(missing.document.path) if missing.folder == ".." else missing.skill
    if missing.prefix.startswith(_HOST_VARIABLES) and missing.exists_in(bundle.plugin_root):
        in_plugin = paths.join(bundle.plugin_root, missing.text)
        return f"did you mean `{missing.prefix}{paths.relative(in_plugin, base)}`?"
    if hint := similar_file(bundle, missing.path, base):
        return hint
    if missing.found_by_its_end:
        return f"did you mean `{paths.relative(missing.found_by_its_end, base)}`?"
    having = neighbours_with(bundle.tree, missing.skill, missing.text)
    if len(having) != 1:
        return ""
    return f"did you mean `{paths.relative(paths.join(having[0], missing.text), base)}`?"


def is_meant_path(bundle: Bundle, document: Document, edge: Edge) -> bool:
    """Whether the rule has an error or warning about this mention."""
    return (document.path, edge.reference.start) in bundle.derive(_reported_places)


def _reported_places(bundle: Bundle) -> set[tuple[str, int]]:
    return {
        (missing.document.path, reference.start)
        for missing, reason in bundle.derive(broken_paths)
        if reason.severity != "info"
        for reference in missing.references
    }
