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

    Where the path could still be a project's or a plugin's, the finding is a warning: a script that
    SKILL.md is built around in a skill that has no others, or a path after `${CLAUDE_PLUGIN_ROOT}`.
    With less evidence it is information: a path that is only named in passing, or a bare name
    after "see".

    A missing file is reported once for each document that names it.
    """
    mentions: dict[tuple[str, str], list[Missing]] = {}
    for missing in bundle.derive(missing_paths):
        mentions.setdefault((missing.cues.document.path, missing.path), []).append(missing)
    for (source, wanted), group in mentions.items():
        group.sort(key=lambda each: ("error", "warning", "info").index(each.severity))
        first, *others = (
            place_in(each.cues.document, each.cues.reference.start, each.cues.reference.end)
            for each in group[: MAX_RELATED + 1]
        )
        text = group[0].text
        folder = paths.parent(source) if text.startswith("../") else bundle.owner(source)
        related = tuple(place._replace(note="also here") for place in others)
        hint = similar_file(bundle, wanted, folder) or _in_a_neighbour(bundle, wanted, folder)
        if group[0].severity == "error":
            yield Finding(first, f"`{text}` does not exist", hint, related)
        else:
            message = f"`{text}` is not in this skill, and may be meant to be"
            yield Finding(first, message, hint, related, severity=group[0].severity)


def _in_a_neighbour(bundle: Bundle, wanted: str, folder: str) -> str:
    beside, local = paths.parent(bundle.owner(wanted)), bundle.in_skill(wanted)
    tried = (paths.join(beside, f"{name}/{local}") for name in bundle.tree.listing(beside))
    found = [path for path in tried if bundle.holds(wanted) and bundle.tree.kind(path)]
    return f"did you mean `{paths.relative(found[0], folder)}`?" if len(found) == 1 else ""
