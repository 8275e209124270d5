from collections.abc import Iterator

from skillzip_lint import paths
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.findings import Finding, place_in
from skillzip_lint.rules.ownership import dead_paths
from skillzip_lint.rules.rule import rule
from skillzip_lint.rules.shared import MAX_RELATED, similar_file


@rule("broken-path", "routing", "error")
def check(bundle: Bundle) -> Iterator[Finding]:
    """A path in code or prose names a file that the bundle doesn't have.

    Most paths in a skill are about the user's project, so the signs that a path is the skill's own
    are weighed against those that it isn't:

    | For | Against |
    |---|---|
    | it is behind `${CLAUDE_SKILL_DIR}` or the like | any project has such a folder or name |
    | it is in `references/`, or a folder of the skill | many other paths lead nowhere too |
    | the paths around it are the skill's | it is an argument, or follows a `cd` |
    | the agent is told to read or run it | the sentence names a repository or a skill |
    | the skills beside this one have such a file | the skill teaches how to write skills |

    The points of each sign are fitted to public skills. The finding is an error if the points are
    high, the file belongs in `references/`, the skill's `scripts/` or behind its variable, and the
    sentence does nothing but send the agent there, list it or run it. With high points alone it is
    a warning. With fewer it is information, which is wrong about half the time. So is a data file
    in the skill's own folder, which may be made on first use.

    A path is an error, and needs no other sign, if it led to a file that has been deleted or moved
    since the last commit, or with `--base` since the base. So a deletion is best checked before it
    is committed or merged: afterwards only the text is left to go by.

    A path is not reported where the words around it make it an output, an example, an optional
    file or another skill's, nor where the plugin has it. Outside SKILL.md, only paths that the
    agent is told to read or run are checked, and none in an archived skill.

    A missing file is reported once for each document that names it.
    """
    for mentions, severity in bundle.derive(dead_paths):
        meant = [each for each in mentions if not each.cues.is_shown_not_meant] or mentions
        first, *others = (
            place_in(each.cues.document, each.cues.reference.start, each.cues.reference.end)
            for each in meant[: MAX_RELATED + 1]
        )
        source, text, wanted = first.path, meant[0].text, meant[0].path
        folder = paths.parent(source) if text.startswith("../") else bundle.owner(source)
        related = tuple(place._replace(note="also here") for place in others)
        hint = similar_file(bundle, wanted, folder) or _in_a_neighbour(bundle, wanted, folder)
        if severity == "error":
            yield Finding(first, f"`{text}` does not exist", hint, related)
        else:
            message = f"`{text}` is not in this skill, and may be meant to be"
            yield Finding(first, message, hint, related, severity=severity)


def _in_a_neighbour(bundle: Bundle, wanted: str, folder: str) -> str:
    beside, local = paths.parent(bundle.owner(wanted)), bundle.in_skill(wanted)
    tried = (paths.join(beside, f"{name}/{local}") for name in bundle.tree.listing(beside))
    found = [path for path in tried if bundle.holds(wanted) and bundle.tree.kind(path)]
    return f"did you mean `{paths.relative(found[0], folder)}`?" if len(found) == 1 else ""
