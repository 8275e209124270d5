from collections.abc import Iterator

from skillzip_lint.basics import paths
from skillzip_lint.bundle import file_roles
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.entries import Contracts
from skillzip_lint.bundle.file_roles import Role
from skillzip_lint.bundle.findings import Finding, Place
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.bundle.resolver import USUAL_FOLDERS
from skillzip_lint.files.config.settings import Severity
from skillzip_lint.files.tree import Kind
from skillzip_lint.rules.neighbours import is_a_convention
from skillzip_lint.rules.reachability.agent_files import LANGUAGE_SUFFIX, Stranded
from skillzip_lint.rules.reachability.loose_routes import reached_loosely
from skillzip_lint.rules.reachability.other_readers import REFERENCE_FOLDERS, without_other_uses
from skillzip_lint.rules.rule import rule

MAX_LISTED = 3
MAX_NAMED = 6

_MAY_BE_FOR_THE_AGENT = (Role.GUIDE, Role.NOTE, Role.SCRIPT, Role.OTHER)


@rule("unreachable-file", "reachability", "warning", needs_inbound=True)
def check(bundle: Bundle) -> Iterator[Finding]:
    """No entry leads to a file that is meant for the agent.

    Most hosts show an agent only SKILL.md, so the file ships and is never read. Hermes and Gemini
    CLI also list a skill's files, but by name alone. Link the file from the place where it is
    needed, or delete it.

    Two kinds of file get a warning:

    - A guide: a file directly in `references/`, or Markdown that lies beside SKILL.md, in a folder
      such as `references/`, `rules/` or `templates/`, or beside Markdown that the agent is sent to.
      A name in capitals beside SKILL.md counts if SKILL.md links another guide named that way.
    - A command: a script directly in `scripts/` that takes arguments, in a skill with up to six
      scripts, or up to 15 if all the others are used.

    Any other file is information. A guide or command is also only information in these cases:

    - Its first lines say that it is archived, for maintainers, a demo or run on a schedule.
    - It is a note on the skill itself, such as `design.md` beside SKILL.md.
    - Each of the config's `hosts` lists it: `gemini` lists any file, `hermes` `references/*.md`.
    - It is a dated file, a translation, or a page that was copied from a site.
    - It is a reference, and SKILL.md says to read the references without naming any.
    - Its skill lies under `deprecated/`, or is not meant to be listed (see `front-matter`).

    Any sign of a route counts: a link, a path in code or prose, a glob or a templated name, a
    mention of the file's folder or of its name without the extension, `python -m`, an import or
    mention in a reachable script, or a link from elsewhere in the repository. A README, changelog
    or dated plan that lists a file in `references/` is not a route to it.

    The rule does not report a file that has another reader:

    - Housekeeping: licences, READMEs, tests, evals, lock files, signatures and host metadata.
    - Files for people: notes, logs, archives, demos, pictures, translations of a reachable file,
      scripts that install or maintain the skill, and files outside `references/` that a README or
      a test uses.
    - Files for a host: hooks, a plugin's commands and agents, the scripts that a plugin names, and
      names that are loaded by convention, such as `CLAUDE.md` or `instructions.md`.
    - Files for a tool: JSON, YAML, TOML or XML other than templates, other data outside the
      standard folders, and the unused parts of a library in `scripts/`.

    A folder with more than three files, all stranded, is reported once.
    """
    stranded = bundle.derive(stranded_files)
    if listed := _only_listed(bundle):
        stranded = _stranded(bundle, bundle.derive(Graph).reachable_without(listed))
    stranded = _meant_for_the_agent(bundle, stranded)
    is_a_loss = Stranded(bundle).is_a_loss
    for folder, files in _by_folder(bundle, stranded).items():
        if len(files) > MAX_LISTED:
            names = ", ".join(paths.inside(path, folder) for path in files[:MAX_NAMED])
            message = f"nothing leads to any of the {len(files)} files in `{bundle.local(folder)}/`"
            message += f": {names}, ..." if len(files) > MAX_NAMED else f": {names}"
            hint = "link the ones that are needed, and delete the rest"
            severity: Severity = "warning" if any(map(is_a_loss, files)) else "info"
            yield Finding(Place(files[0]), message, hint, severity=severity)
            continue
        for path in files:
            message = f"nothing leads an agent to `{bundle.local(path)}`"
            hint = "link it from where it is needed, or delete it"
            yield Finding(Place(path), message, hint, severity=None if is_a_loss(path) else "info")


def stranded_files(bundle: Bundle) -> list[str]:
    """The files, housekeeping aside, that no sign of a route leads to."""
    return _stranded(bundle, bundle.derive(Graph).reachable)


def _stranded(bundle: Bundle, reachable: set[str]) -> list[str]:
    graph = bundle.derive(Graph)
    stranded = [path for path in bundle.for_agent if path not in reachable]
    if not stranded or not graph.complete or bundle.entry in bundle.unreadable:
        return []
    required = {path for files in bundle.derive(Contracts).required.values() for path in files}
    loose = reached_loosely(bundle, stranded, reachable)
    accounted_for = {*required, *bundle.unreadable, *loose}
    return [path for path in stranded if path not in accounted_for]


def _only_listed(bundle: Bundle) -> set[str]:
    """References that nothing outside the bundle names but a README, a changelog or a plan."""
    return {
        path
        for path, source in bundle.inbound.items()
        if file_roles.only_tells_of_files(source)
        and bundle.in_skill(path).startswith(REFERENCE_FOLDERS)
    }


def _meant_for_the_agent(bundle: Bundle, stranded: list[str]) -> list[str]:
    meant = [path for path in stranded if _is_for_reading(bundle, path)]
    # Data for other tools may name their inputs.
    data = [path for path in set(stranded).difference(meant) if not paths.is_markdown(path)]
    inputs = bundle.derive(Graph).reach(data) if meant else set()
    return without_other_uses(bundle, [p for p in meant if paths.is_markdown(p) or p not in inputs])


def _is_for_reading(bundle: Bundle, path: str) -> bool:
    local = bundle.in_skill(path)
    role = file_roles.file_role(local)
    if file_roles.is_guide_in_capitals(local) and bundle.owner(path) in bundle.derive(_in_capitals):
        role = Role.GUIDE
    if role not in _MAY_BE_FOR_THE_AGENT or _is_translation(bundle, path):
        return False
    is_symlink = bundle.files[path] != path
    in_linked_folder = is_symlink and bundle.tree.own_kind(paths.parent(path)) is Kind.LINK
    if in_linked_folder or (is_symlink and not paths.is_markdown(path)):
        return False  # several skills share it
    if local.startswith(USUAL_FOLDERS):
        return True
    if not bundle.root and ".git" in bundle.tree.listing(""):
        return False  # the skill is a whole repository, which holds much else
    if "/" in local:
        return paths.is_markdown(path)
    # A tool likely looks for a file that most skills have at their top.
    return role is not Role.OTHER and not is_a_convention(bundle.tree, bundle.owner(path), local)


def _in_capitals(bundle: Bundle) -> set[str]:
    """The skills whose SKILL.md sends the agent to a guide that is named in capitals."""
    graph = bundle.derive(Graph)
    return {
        skill
        for skill in bundle.skills
        for targets in graph.successors(bundle.skill_file(skill))
        if len(targets) == 1
        and paths.parent(targets[0]) == skill
        and file_roles.is_guide_in_capitals(paths.name(targets[0]))
    }


def _is_translation(bundle: Bundle, path: str) -> bool:
    original = LANGUAGE_SUFFIX.sub("", path)
    return original != path and original in bundle.derive(Graph).reachable


def _by_folder(bundle: Bundle, stranded: list[str]) -> dict[str, list[str]]:
    """Each file under the outermost folder that holds nothing but stranded files, or alone."""
    if not stranded:
        return {}
    live = set(bundle.for_agent).difference(stranded)
    mixed = {folder for path in live for folder in paths.ancestors(path)}
    groups: dict[str, list[str]] = {}
    for path in stranded:
        dead = [f for f in paths.ancestors(path) if f not in mixed and f in bundle.folders]
        groups.setdefault(dead[-1] if dead else path, []).append(path)
    return groups
