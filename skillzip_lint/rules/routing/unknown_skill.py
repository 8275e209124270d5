from collections.abc import Iterator
from contextlib import suppress

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UnreadableError
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, place_in
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.files.tree import Tree
from skillzip_lint.markdown.document import Document
from skillzip_lint.rules.helpers import did_you_mean, is_shelved
from skillzip_lint.rules.routing.skill_mentions import named_skills, possible_skills
from skillzip_lint.rules.routing.skill_names import SkillNames, declared_name
from skillzip_lint.rules.rule import Repository, repository_rule
from skillzip_lint.words.route_words import FORMER

NAME = "unknown-skill"
NEAR_BYTES = 80

_FORMER = regex(FORMER)


def _notes(tree: Tree, root: str) -> tuple[str, list[tuple[int, str]]]:
    """The name that its SKILL.md declares, and the skills that it names."""
    data = _read(tree, root)
    return declared_name(data), sorted(named_skills(data))


@repository_rule(NAME, "routing", "warning", notes=_notes)
def check(repository: Repository) -> Iterator[Finding]:
    """A skill hands work to a skill that this repository evidently had, or meant to have.

    The rule reads the names in a `SKILL.md` that are said to be skills: "the `sign-form` skill",
    `skill_view("sign-form")`, `related_skills` in the front matter, and a list under "Related
    skills". A skill may well name one that is installed from elsewhere, so a name that no skill,
    subagent or command here has is reported only on evidence:

    - The skill lies in an archive folder, where no host loads it.
    - It is written `plugin:name`, and that plugin is in this repository.
    - It starts with the same prefix as the skill that names it, and five skills here share that
      prefix, or at least three and half of all. A host's name, as in `hermes-agent`, is no prefix.
    - With `--base`, `--staged`, the hooks and the Action: the change deletes or renames the skill.
      The rule then also reads references, and finds the bare name in code or bold type.

    A line that says that the skill is gone or planned is left alone. There is no fix.
    """
    notes = {
        root: repository.notes.get(root, {}).get(NAME) or _notes(repository.tree, root)
        for root in repository.settings
    }
    names = SkillNames(repository.tree, {root: declared for root, (declared, _) in notes.items()})
    lost = _lost_skills(repository, names)
    for root, (_, named) in notes.items():
        if (named or lost) and not is_shelved(root):
            yield from _never_there(repository, root, named, names, lost)
            if lost:
                yield from _left_behind(repository.bundle(root), lost)


def _read(tree: Tree, root: str) -> bytes:
    with suppress(UnreadableError):
        return tree.read(paths.child(root, paths.SKILL_FILE))
    return b""


def _never_there(
    repository: Repository,
    root: str,
    named: list[tuple[int, str]],
    names: SkillNames,
    lost: dict[str, str],
) -> Iterator[Finding]:
    beside, seen = repository.tree.listing(paths.parent(root)), set(lost)
    for start, written in named:
        name = written.rpartition(":")[2]
        if name in beside or name in seen:
            continue
        why = names.why_meant(written, paths.name(root))
        if not why or names.has(name):
            continue
        bundle = repository.bundle(root)
        document = bundle.document(bundle.entry)
        if document and _is_a_hand_off(document, start):
            seen.add(name)
            before, old = repository.before, repository.former.get(root)
            is_old = before and old is not None and written.encode() in _read(before.tree, old)
            yield Finding(
                place_in(document, start, start + len(written)),
                f"there is no skill `{written}`, though {why}",
                did_you_mean(bundle, name, names.folders, 85) or "correct the name, or take it out",
                status="existing" if is_old else "",
            )


def _lost_skills(repository: Repository, names: SkillNames) -> dict[str, str]:
    """The names that a change takes away, each with its skill's new name, or ""."""
    before, lost = repository.before, dict[str, str]()
    if not before:
        return lost
    now_at = {old: root for root, old in repository.former.items()}
    for old in before.settings:
        if is_shelved(old) or (now_at.get(old) == old and old not in repository.changed):
            continue
        bundle, root = before.bundle(old), now_at.get(old)
        now = None if root is None or is_shelved(root) else repository.bundle(root)
        nested = (f for f in bundle.skills[1:] if not now or f not in now.skills)
        lost |= dict.fromkeys(map(paths.name, nested), "")
        if not now or (now.name, root) != (bundle.name, old):
            lost |= dict.fromkeys((bundle.name, paths.name(old)), now.name if now else "")
    return {name: new for name, new in lost.items() if not names.has(name)}


def _left_behind(bundle: Bundle, lost: dict[str, str]) -> Iterator[Finding]:
    for document in bundle.derive(Graph).documents:
        for start, written in possible_skills(document.data):
            name = written.rpartition(":")[2]
            if name in lost and _is_a_hand_off(document, start):
                place, new = place_in(document, start, start + len(written)), lost[name]
                message = f"the change {'renames' if new else 'deletes'} the skill `{name}`"
                yield Finding(place, message, f"write `{new}`" if new else "take the mention out")


def _is_a_hand_off(document: Document, at: int) -> bool:
    """Not sample text, and not a remark on a skill that has gone."""
    start = max(document.line_start(at), at - NEAR_BYTES)
    if at < document.body_start:
        return not _FORMER.search(document.text(start, at))
    line = document.text(start, min(document.line_end(at), at + NEAR_BYTES))
    is_sample = document.block_at(at).kind == "code" and "(" not in document.text(start, at)
    return not is_sample and not _FORMER.search(line.lower())
