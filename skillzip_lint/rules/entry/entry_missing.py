from collections.abc import Iterator

from skillzip_lint.basics import paths
from skillzip_lint.bundle import file_roles
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.entries import Contracts
from skillzip_lint.bundle.findings import Finding
from skillzip_lint.markdown.document import Document
from skillzip_lint.rules.helpers import declared_place, similar_file, start_of
from skillzip_lint.rules.rule import rule


@rule("entry-missing", "entry", "error")
def check(bundle: Bundle) -> Iterator[Finding]:
    """A declared entry, or a file of its context, doesn't exist.

    Entries are declared in the config, as `public` or `conditional`, or in the bundle's
    `entrypoints.json`. Whoever loads the entry by that path gets nothing.

    With `--base`, `--staged` or the hooks it also finds a SKILL.md that was given another name,
    such as `skill.md`: hosts look for no other, so the skill vanishes without a word. To retire a
    skill and keep its text, take the `name` out of its front matter.
    """
    for declared, role in bundle.derive(Contracts).missing:
        hint = similar_file(bundle, paths.join(declared.folder, declared.text), declared.folder)
        message = f"`{declared.text}`, declared as a {role}, is not a file of {bundle.name}"
        yield Finding(declared_place(bundle, declared), message, hint)
    yield from renamed_entries(bundle)


def renamed_entries(bundle: Bundle) -> Iterator[Finding]:
    if not bundle.past:
        return
    before, now_at = bundle.past
    kept = set(map(now_at, before.files))
    for path in before.derive(Contracts).entries:
        moved = now_at(path)
        exists = bundle.tree.kind(moved)
        if paths.name(path) != paths.SKILL_FILE or (
            exists and paths.name(moved) == paths.SKILL_FILE
        ):
            continue
        name, folder = _skill_name(before.document(path)), paths.parent(moved)
        beside = (paths.child(folder, entry) for entry in sorted(bundle.tree.listing(folder)))
        for heir in [moved] if exists else (each for each in beside if each not in kept):
            document = None if _is_converted(bundle, path, heir) else bundle.target(heir)
            if document and name and _skill_name(document) == name:
                message = f"hosts miss the skill `{name}`: its SKILL.md is now `{paths.name(heir)}`"
                yield Finding(start_of(document), message, "name it SKILL.md again")


def _is_converted(bundle: Bundle, entry: str, heir: str) -> bool:
    """A skill that became a subagent, a command or a page elsewhere keeps its `name` on purpose."""
    if paths.parent(heir) == paths.parent(entry) or paths.fold(paths.stem(heir)) == "skill":
        return False
    return not bundle.holds(heir) or file_roles.is_handed_on(bundle.local(heir))


def _skill_name(document: Document | None) -> str | None:
    return document.front_matter.text("name") if document and document.front_matter else None
