"""What rules out that a dead path is a fault of the skill, whatever else speaks for it."""

from skillzip_lint import paths
from skillzip_lint.bundles import roles
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.resolver import USUAL_FOLDERS
from skillzip_lint.rules.company import NAME, Company, Missing
from skillzip_lint.rules.evidence import is_template

_SHARED_FOLDERS: tuple[str, ...] = ("shared", "_shared", "common", "_common")
_FILE_TOOLS = ("Read(", "Write(", "Edit(")
_PLUGIN_FOLDERS = ("agents", "commands", "docs", "rules", *USUAL_FOLDERS)


def is_aside(company: Company, mentions: list[Missing]) -> bool:
    """References quote, plan and look back far more than a SKILL.md does."""
    bundle, source = company.bundle, company.document.path
    return not company.is_entry and (
        all(not _could_route(each) for each in mentions)
        or roles.is_housekeeping(bundle.in_skill(source))
        or is_template(bundle, source)
        or company.teaches_skills
    )


def _could_route(missing: Missing) -> bool:
    if missing.anchor and missing.cues.block.kind == "code":
        return missing.anchor != "plugin" and missing.cues.is_run
    is_ours = missing.anchor or missing.folder in ("references", "reference", "..")
    return bool(is_ours) and missing.cues.is_to_read


def is_excused(company: Company, mentions: list[Missing]) -> bool:
    """A document says that a file is an output, optional or another's where it first names it."""
    first = mentions[0]
    return (
        first.cues.is_made
        or first.cues.is_optional
        or first.cues.is_anothers
        or all(each.cues.is_shown_not_meant or each.cues.is_history for each in mentions)
        or all(_is_a_permission(each) for each in mentions)
        or (first.folder in company.inner_folders and not company.found[first.folder])
        or any(_is_another_skills(company, each) for each in mentions)
        or _is_shared(company, first)
        or may_exist(company.bundle, first.path)
    )


def _is_a_permission(missing: Missing) -> bool:
    """`allowed-tools: Read(notes.md)` sends the agent nowhere."""
    cues = missing.cues
    return cues.reference.form == "front-matter" and cues.before.endswith(_FILE_TOOLS)


def may_exist(bundle: Bundle, path: str) -> bool:
    """It is where it can't be seen, or git doesn't keep it."""
    return bundle.is_hidden(path) or bundle.ignores.covers(path, bundle.root)


def _is_shared(company: Company, missing: Missing) -> bool:
    """The plugin has it, or a folder that a build copies into each skill."""
    if missing.anchor == "host" or missing.folder == "..":
        return False
    folders = _SHARED_FOLDERS
    if missing.anchor != "installed":
        folders += (".", *_PLUGIN_FOLDERS * (not missing.folder))
    if missing.anchor == "plugin" and company.is_file(company.skill, missing.text):
        return True
    return any(
        company.is_file(above, f"{shared}/{missing.text}")
        for above in paths.ancestors(company.skill)
        for shared in folders
    )


def _is_another_skills(company: Company, missing: Missing) -> bool:
    """A skill that the sentence names, or that a placeholder may stand for, has this file."""
    cues = missing.cues
    if cues.reference.form == "front-matter" or missing.anchor in ("host", "installed", "plugin"):
        return False
    if cues.reference.text.startswith(("<", "{")) and not company.found[missing.folder]:
        return company.one_has(missing, company.bundle.tree.listing(company.beside))
    return company.one_has(missing, NAME.findall(f"{cues.before} {cues.after[:80]}"))
