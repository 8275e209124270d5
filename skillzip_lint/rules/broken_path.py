from collections.abc import Iterator

from skillzip_lint import paths
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.findings import Finding, place_in
from skillzip_lint.rules.company import Missing
from skillzip_lint.rules.ownership import missing_paths
from skillzip_lint.rules.rule import rule
from skillzip_lint.rules.shared import MAX_RELATED, similar_file


@rule("broken-path", "routing", "error")
def check(bundle: Bundle) -> Iterator[Finding]:
    """A path in code or prose names a file that the bundle doesn't have.

    Most paths in a skill are about the user's project, so a path is reported only with evidence
    that it is the bundle's:

    | The path | The evidence |
    |---|---|
    | `${CLAUDE_SKILL_DIR}/run.py`, `.claude/skills/pdf/run.py` | it spells out the skill's folder |
    | `references/forms.md` | projects seldom have that folder |
    | `scripts/fill.py`, `assets/form.pdf` | the other paths into that folder are the skill's |
    | `forms.md` | it is called bundled, or is listed among the skill's files |
    | any | with `--base`, `--staged` or the hooks: it led to a file before the change |

    It is not reported where the words around it make it an output, an example, an optional file,
    or a file of the project or of another skill, nor after a command that changes the folder.

    With less evidence the finding is information: a path that is only named in passing, a bare
    name after "see", or a script that is named once in a skill that has no others.

    A missing file is reported once for each document that names it.
    """
    mentions: dict[tuple[str, str], list[Missing]] = {}
    for missing in bundle.derive(missing_paths):
        mentions.setdefault((missing.cues.document.path, missing.path), []).append(missing)
    for (source, wanted), group in mentions.items():
        group.sort(key=lambda each: not each.is_sure)
        first, *others = (
            place_in(each.cues.document, each.cues.reference.start, each.cues.reference.end)
            for each in group[: MAX_RELATED + 1]
        )
        text = group[0].text
        folder = paths.parent(source) if text.startswith("../") else bundle.owner(source)
        related = tuple(place._replace(note="also here") for place in others)
        hint = similar_file(bundle, wanted, folder) or _in_a_neighbour(bundle, wanted, folder)
        if group[0].is_sure:
            yield Finding(first, f"`{text}` does not exist", hint, related)
        else:
            message = f"`{text}` may be meant as a file of this skill, which has none such"
            yield Finding(first, message, hint, related, severity="info")


def _in_a_neighbour(bundle: Bundle, wanted: str, folder: str) -> str:
    beside, local = paths.parent(bundle.owner(wanted)), bundle.in_skill(wanted)
    tried = (paths.join(beside, f"{name}/{local}") for name in bundle.tree.listing(beside))
    found = [path for path in tried if bundle.holds(wanted) and bundle.tree.kind(path)]
    return f"did you mean `{paths.relative(found[0], folder)}`?" if len(found) == 1 else ""
