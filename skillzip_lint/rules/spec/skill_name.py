import re
import unicodedata
from collections.abc import Iterator

from skillzip_lint.basics import paths
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding
from skillzip_lint.files.config.hosts import HOSTS, Limits, limits_of
from skillzip_lint.files.config.settings import Severity
from skillzip_lint.rules.helpers import key_place, valid_front_matter
from skillzip_lint.rules.rule import rule

MAX_LENGTH = 64
_NAMELESS_FOLDERS = ("", "skill", "skills")


@rule("skill-name", "spec", "error")
def check(bundle: Bundle) -> Iterator[Finding]:
    """A skill's `name` is missing, or against the Agent Skills specification.

    A name has up to 64 lowercase letters, digits and single hyphens, and neither starts nor ends
    with a hyphen. Letters of any script count.

    These rules are relaxed if all of the config's `hosts` allow it. Hermes also takes `.` and `_`,
    and Claude Code and Codex use the folder's name if there is none. With `claude-ai`, a name may
    not hold "claude" or "anthropic".

    A name that differs from the skill's folder is information, since most hosts load such a skill.
    It is a warning if `hosts` has `agentskills`, `copilot` or `cursor`, which want the two equal. A
    skill at the top of a repository, or in a folder that is just called `skill` or `skills`, is
    exempt: its folder is named by whoever installs it. A symlinked alias is exempt too, as is a
    variant that has the name of the enclosing skill, such as `pdf/ja/SKILL.md`.

    Skills that are not meant to be listed are exempt: see `front-matter`.
    """
    hosts = limits_of(bundle.settings.hosts)
    needs_name = not hosts or any(host.needs_name for host in hosts)
    for document, matter in valid_front_matter(bundle):
        field, folder = matter.fields.get("name"), paths.name(paths.parent(document.path))
        name = unicodedata.normalize("NFKC", matter.text("name"))
        fault = _fault_for(hosts, name)
        if name and name == folder and not fault:
            continue
        place = key_place(document, matter, "name")
        if field and field.text is None:
            yield Finding(place, "`name` is not a string", "put the value in quotes")
        elif not name:
            if needs_name:
                yield Finding(place, "the front matter has no `name`", _hint(folder, hosts))
        elif fault:
            hint = _hint(folder, hosts) or _hint(name, hosts)
            yield Finding(place, f"the name `{name[:80]}` {fault}", hint)
        elif folder not in _NAMELESS_FOLDERS and name not in _folder_names(bundle, document.path):
            message = f"the name `{name}` differs from its folder, `{folder}`"
            severity: Severity = "warning" if any(h.name_is_folder for h in hosts) else "info"
            yield Finding(place, message, "rename one of them", severity=severity)


def _folder_names(bundle: Bundle, path: str) -> set[str]:
    """Its own folder, the one that a symlink leads to, and for a variant the skill around it."""
    own = paths.parent(path)
    folders = (own, paths.parent(bundle.files[path]), bundle.owner(own))
    return {unicodedata.normalize("NFKC", paths.name(folder)) for folder in folders}


def _fault_for(hosts: list[Limits], name: str) -> str:
    """The first fault that any of the hosts finds, or with no hosts the specification."""
    faults = (_fault(host, name) for host in hosts or [HOSTS["agentskills"]])
    return next(filter(None, faults), "")


def _fault(host: Limits, name: str) -> str:
    if len(name) > MAX_LENGTH:
        return f"has {len(name)} characters; the limit is {MAX_LENGTH}"
    allowed = "-" + host.name_punctuation
    if name != name.lower() or not all(each.isalnum() or each in allowed for each in name):
        marks = f"`{allowed}`" if host.name_punctuation else "hyphens"
        return f"may hold only lowercase letters, digits and {marks}"
    if "--" in f"-{name}-":
        return "has a doubled, leading or trailing hyphen"
    if not name[0].isalnum():
        return "must start with a letter or digit"
    reserved = next((word for word in host.reserved_words if word in name), None)
    return f"holds `{reserved}`, which {host.title} reserves" if reserved else ""


def _hint(text: str, hosts: list[Limits]) -> str:
    name = re.sub(r"[\W_]+", "-", text.lower()).strip("-")
    return f"did you mean `name: {name}`?" if name and not _fault_for(hosts, name) else ""
