import re
import unicodedata
from collections.abc import Iterator

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding
from skillzip_lint.files.config.settings import Severity
from skillzip_lint.rules.helpers import key_place, valid_front_matter
from skillzip_lint.rules.rule import rule

MAX_LENGTH = 64
_VERSION = regex(r"[-@]v?\d+(?:\.\d+)+$")
_NAMELESS_FOLDERS = ("", "skill", "skills")


@rule("skill-name", "spec", "error")
def check(bundle: Bundle) -> Iterator[Finding]:
    """A skill's `name` is missing, or against the Agent Skills specification.

    A name has up to 64 lowercase letters, digits and single hyphens, and neither starts nor ends
    with a hyphen. Letters of any script count.

    A warning is given for a name that differs from the skill's folder, since some hosts go by
    one and some by the other. A skill at the top of a repository, or in a folder that is just
    called `skill` or `skills`, is exempt: its folder is named by whoever installs it. So are a
    symlinked alias, and a variant with the name of the skill around it, as in `pdf/ja/SKILL.md`.
    A prefix to the name (`acme-pdf` in `pdf/`) or a version on the folder is only information.

    Skills that are not meant to be listed are exempt: see `front-matter`.
    """
    for document, matter in valid_front_matter(bundle):
        field, folder = matter.fields.get("name"), paths.name(paths.parent(document.path))
        name = unicodedata.normalize("NFKC", matter.text("name"))
        if name and name == folder and not _fault(name):
            continue
        place = key_place(document, matter, "name")
        if field and field.text is None:
            yield Finding(place, "`name` is not a string", "put the value in quotes")
        elif not name:
            yield Finding(place, "the front matter has no `name`", _hint(folder))
        elif fault := _fault(name):
            yield Finding(place, f"the name `{name[:80]}` {fault}", _hint(folder) or _hint(name))
        elif folder not in _NAMELESS_FOLDERS and name not in _folder_names(bundle, document.path):
            message = f"the name `{name}` differs from its folder, `{folder}`"
            is_marked = name.endswith(f"-{folder}") or _VERSION.sub("", folder) == name
            severity: Severity = "info" if is_marked else "warning"
            yield Finding(place, message, "rename one of them", severity=severity)


def _folder_names(bundle: Bundle, path: str) -> set[str]:
    """Its own folder, the one that a symlink leads to, and for a variant the skill around it."""
    own = paths.parent(path)
    folders = (own, paths.parent(bundle.files[path]), bundle.owner(own))
    return {unicodedata.normalize("NFKC", paths.name(folder)) for folder in folders}


def _fault(name: str) -> str:
    if len(name) > MAX_LENGTH:
        return f"has {len(name)} characters; the limit is {MAX_LENGTH}"
    if name != name.lower() or not name.replace("-", "a").isalnum():
        return "may hold only lowercase letters, digits and hyphens"
    return "has a doubled, leading or trailing hyphen" if "--" in f"-{name}-" else ""


def _hint(text: str) -> str:
    name = re.sub(r"[\W_]+", "-", text.lower()).strip("-")
    return f"did you mean `name: {name}`?" if name and not _fault(name) else ""
