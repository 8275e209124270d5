"""The ways of naming a file that leave little room for it to be anything but the skill's own."""

from typing import Literal

from skillzip_lint.bundles import roles
from skillzip_lint.bundles.resolver import USUAL_FOLDERS
from skillzip_lint.patterns import regex
from skillzip_lint.rules.company import Company, Missing

Form = Literal["licence", "route", "entry", "run", ""]

_HEDGES = regex(
    r"(?i)\b(?:skills?|plugins?|repo\w*|upstream|original\w*)\b(?![/.-])|技能|仓库|スキル"
)
_ROUTE_ENDS = regex(r"[`*\s]*(?:$|[.,:;)|—–§（，。：を-]|(?:for|when|and|before|first|to)\b)")
_SAYS_RUN = regex(r"(?i)(?:\b(?:(?:re-?)?run|execute)|运行|执行):?[\s`*]*$")
_ENTRY_OPENS = regex(r"(?:[-+*]|\d{1,3}\.|\|(?:.*\|)?|\W{0,5}[^:：]{1,40}[:：])?[\s`*]*")
_ENTRY_ENDS = regex(r"[`*\s]*(?:$|[:|—–：-])")


def closed_form(company: Company, missing: Missing) -> Form:
    """The sentence only sends the agent to the file, lists it or runs it, and names no owner."""
    cues = missing.cues
    if cues.reference.form == "front-matter":
        return "licence" if missing.text.startswith("LICENSE") else ""
    if cues.is_shown_not_meant or cues.is_anothers or cues.is_quoted or cues.is_near_a_name:
        return ""
    if _HEDGES.search(f"{cues.before} {cues.after[:60]}"):
        return ""
    if cues.is_to_read and _ROUTE_ENDS.match(cues.after):
        return "route"
    is_entry = _ENTRY_OPENS.fullmatch(cues.before) and _ENTRY_ENDS.match(cues.after)
    if is_entry and cues.block.kind != "code":
        return "entry"
    is_run = (cues.is_run or _SAYS_RUN.search(cues.before[-20:])) and roles.is_script(missing.text)
    return "run" if is_run and not company.has_left_the_skill(cues.reference.start) else ""


def is_certain(company: Company, mentions: list[Missing]) -> bool:
    """A closed form, and a place where only the skill would keep a file."""
    if company.teaches_skills or is_for_a_project(company, mentions):
        return False
    return any(
        form == "licence" or (form and _is_in_own_place(company, each))
        for each in mentions
        for form in [closed_form(company, each)]
    )


def _is_in_own_place(company: Company, missing: Missing) -> bool:
    return (
        (missing.anchor == "host" and missing.text.endswith((".md", *roles.SCRIPT_SUFFIXES)))
        or missing.folder == "references"
        or (missing.folder in ("scripts", "reference") and company.has_folder_of(missing))
    )


def is_for_a_project(company: Company, mentions: list[Missing]) -> bool:
    """Projects have such folders too, and every mention may be about one."""
    return mentions[0].folder != "references" and all(
        not (each.anchor or each.cues.is_bundled or each.cues.sends_to)
        and (
            each.cues.is_elsewhere
            or each.cues.is_quoted
            or (each.has_a_common_name and each.folder == "scripts" and len(mentions) == 1)
            or company.has_left_the_skill(each.cues.reference.start)
        )
        for each in mentions
    )


def may_be_state(mentions: list[Missing]) -> bool:
    """Skills keep settings and results in their own folder, and those are made on first use."""
    first = mentions[0]
    is_shipped = first.text.startswith(USUAL_FOLDERS) or first.cues.reference.form == "import"
    return bool(first.anchor) and first.use == "data" and not is_shipped


def is_called_bundled(mentions: list[Missing]) -> bool:
    """A name of one word may be a format or a program, as in "the bundled Node.js"."""
    first = mentions[0]
    return first.cues.is_bundled and any(mark in first.text for mark in "-_/")
