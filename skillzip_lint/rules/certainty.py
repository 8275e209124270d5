"""How strong the evidence is that a dead path is the skill's own."""

from skillzip_lint import paths
from skillzip_lint.config.settings import Severity
from skillzip_lint.patterns import regex
from skillzip_lint.rules.company import Company, Missing

_STEM = regex(r"([a-z]{4})[a-z]*")


def severity_of(company: Company, missing: Missing) -> Severity:
    if not _is_likely(company, missing):
        return "info"
    return "error" if _is_sure(company, missing) else "warning"


def _is_sure(company: Company, missing: Missing) -> bool:
    """No project or plugin would have a file by this path, or the skill has its neighbours."""
    cues, folder = missing.cues, missing.folder
    if cues.reference.form == "front-matter" or folder in ("references", "reference", ".."):
        return True
    if missing.anchored:
        return company.is_entry and "PLUGIN_ROOT" not in cues.reference.text
    if not folder:
        return cues.is_bundled or company.is_listed_with_ours(cues.reference.start)
    if company.found[folder] or cues.is_bundled:
        return True
    return folder != "scripts" and (cues.sends_to or cues.opens_an_item)


def _is_likely(company: Company, missing: Missing) -> bool:
    cues, folder = missing.cues, missing.folder
    if cues.reference.form == "front-matter":
        return True
    if missing.anchored and "skills/" in cues.reference.text and company.installs_a_clone:
        return False  # the installed folder is the clone, not this one
    if cues.is_quoted or ("PLUGIN_ROOT" in cues.reference.text and not company.is_entry):
        return False
    if not company.is_entry:
        # References quote, plan and look back far more than a SKILL.md does.
        if missing.anchored and cues.is_run:
            return cues.block.kind == "code"
        return cues.is_to_read and (missing.anchored or folder in ("references", "reference", ".."))
    is_repeated = company.mentions[paths.name(missing.text)] > 1
    if missing.anchored:
        return cues.directs or is_repeated or not cues.is_argument
    if not folder:
        return (
            cues.is_bundled or cues.is_read_for or company.is_listed_with_ours(cues.reference.start)
        )
    if folder in ("references", "reference", ".."):
        is_among_ours = company.found[folder] > 0 and not cues.after.startswith(("` →", "` ->"))
        return is_among_ours or cues.directs or cues.follows_a_preposition or is_repeated
    if cues.is_bundled or cues.sends_to:
        return True
    if folder != "scripts":
        is_among_ours = company.found[folder] > 0 and not cues.is_argument
        return is_among_ours or cues.directs or cues.is_copied or cues.follows_a_preposition
    if company.found[folder]:
        is_outnumbered = company.found[folder] > company.lost[folder]
        return is_repeated or (cues.directs and (is_outnumbered or cues.block.kind != "code"))
    return is_repeated or (cues.block.kind == "code" and _is_named_after(company, missing))


def _is_named_after(company: Company, missing: Missing) -> bool:
    """As `merge_pdfs.py` is after the skill `pdf-merger`."""
    words = _STEM.findall(company.bundle.folder_name(company.skill).lower())
    return not set(words).isdisjoint(_STEM.findall(paths.stem(missing.text).lower()))
