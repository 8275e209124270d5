from collections.abc import Iterator

from skillzip_lint.basics import paths
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.entries import Contracts
from skillzip_lint.bundle.findings import Finding
from skillzip_lint.rules.helpers import declared_place, start_of
from skillzip_lint.rules.rule import rule


@rule("entry-undiscoverable", "entry", "error")
def check(bundle: Bundle) -> Iterator[Finding]:
    """A skill is declared public, but hosts can't find it.

    Hosts list only files that are named exactly `SKILL.md` and have a name and a description.
    A public reference, which is opened by its path and claims no name, needs neither.
    """
    for path, entry in bundle.derive(Contracts).entries.items():
        is_declared = entry.declared and entry.contract == "public" and path != bundle.entry
        document = bundle.document(path) if is_declared and paths.is_markdown(path) else None
        if not document or not entry.declared:
            continue
        matter = document.front_matter
        lacking = [key for key in ("name", "description") if not (matter and matter.text(key))]
        related = (declared_place(bundle, entry.declared)._replace(note="declared public here"),)
        if paths.name(path) == paths.SKILL_FILE:
            if lacking and not (matter and matter.error):
                message = f"hosts won't list this public skill: it has no {' or '.join(lacking)}"
                yield Finding(start_of(document), message, related=related)
        elif not lacking or paths.name(path).lower().endswith("skill.md"):
            message = f"hosts won't find this public skill: it is named `{paths.name(path)}`"
            hint = "make it the SKILL.md of a folder of its own"
            yield Finding(start_of(document), message, hint, related)
