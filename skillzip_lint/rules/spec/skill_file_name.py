from collections.abc import Iterator

from skillzip_lint.basics import paths
from skillzip_lint.bundle import file_roles
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, Place
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.bundle.resolver import USUAL_FOLDERS
from skillzip_lint.files.misnamed_skills import is_meant_as_a_skill
from skillzip_lint.rules.rule import rule


@rule("skill-file-name", "spec", "warning")
def check(bundle: Bundle) -> Iterator[Finding]:
    """A skill's file is called `skill.md`, or SKILL.md in some other letter case.

    Hosts look for `SKILL.md`. The skill may work on its author's Mac or Windows machine, and is
    missing on Linux. Rename it with `git mv`, since git may not notice a change of case otherwise.
    The skill is checked like any other. Until it is renamed, `--fix` leaves it alone, `view`
    refuses it, and `audit` passes no rewrite of it.

    Such a file counts as a skill if it stands in `skills/NAME/`, or if its front matter has a
    `name` and a `description`. These don't count:

    - A page directly in a folder such as `docs/`, `wiki/`, `public/`, `commands/` or `agents/`.
    - A file above other skills, such as an index at the top of a repository.
    - A file inside a bundle that the agent is sent to, or that lies among its references,
      templates or tests.
    """
    for path in bundle.by_name.get("skill.md", ()):
        name = paths.name(path)
        if name != paths.SKILL_FILE and (path == bundle.entry or _is_a_nested_skill(bundle, path)):
            message = f"hosts look for `SKILL.md`, and may miss a skill in `{name}`"
            yield Finding(Place(path), message, f"rename it: `git mv {name} SKILL.md`")


def _is_a_nested_skill(bundle: Bundle, path: str) -> bool:
    local = bundle.in_skill(path)
    return (
        "/" in local
        and not local.startswith(USUAL_FOLDERS)
        and not file_roles.is_in_material_folder(local)
        and path not in bundle.derive(Graph).routed
        and is_meant_as_a_skill(bundle.tree, path)
    )
