from collections.abc import Iterator

from skillzip_lint import paths
from skillzip_lint.bundles import roles
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.contracts import Contracts
from skillzip_lint.bundles.graph import Graph
from skillzip_lint.bundles.resolver import USUAL_FOLDERS
from skillzip_lint.config.settings import Severity
from skillzip_lint.documents.scopes import title_of
from skillzip_lint.findings import Finding, Place
from skillzip_lint.patterns import regex
from skillzip_lint.rules.loose_routes import reached_loosely
from skillzip_lint.rules.neighbours import is_a_convention
from skillzip_lint.rules.other_readers import is_for_others, named_by_the_plugin
from skillzip_lint.rules.rule import rule
from skillzip_lint.rules.stranded_kinds import Stranded
from skillzip_lint.sources.tree import Kind

MAX_LISTED = 3
MAX_NAMED = 6
_READING_FOLDERS = ("references/", "reference/")
_PLUGIN_FOLDERS = ("commands/", "command/", "agents/", "hooks/")
"""A host that installs the skill as a plugin loads these itself."""
_FOLDER_NAME = regex(rb'"(\w+-[\w-]+)"')
_REPORT = regex(
    r"(?i)\b(?:generation|validation|verification|audit|review|test) (?:report|results)\b"
)


@rule("unreachable-file", "reachability", "warning", needs_inbound=True)
def check(bundle: Bundle) -> Iterator[Finding]:
    """No entry leads to a file that is meant for the agent.

    An agent opens only what the text sends it to, so the file ships and is never read. Link it
    from the place where it is needed, or delete it.

    Two kinds of file get a warning:

    - A guide: a file directly in `references/`, or Markdown that lies beside SKILL.md, in a folder
      such as `references/`, `rules/` or `templates/`, or beside Markdown that the agent is sent to.
    - A command: a script directly in `scripts/` that takes arguments, in a skill with up to six
      scripts, or up to 15 if all the others are used.

    Any other file is information. So are these:

    - A file whose opening says that it is archived, for maintainers, a demo or run on a schedule.
    - A note on the skill itself, such as `design.md` beside SKILL.md or `references/SOURCES.md`.
    - A dated file, a translation, sample data, and a page that was copied from a site.
    - A reference of a SKILL.md that names none, but says to read them.
    - A file of a skill under `deprecated/`, or not meant to be listed: see `front-matter`.

    Any sign of a route counts: a link, a path in code or prose, a glob or a templated name, a
    mention of its folder, a numbered step's name (`pack` for `02-pack.md`), an import or mention in
    a reachable script, or a link from elsewhere in the repository. A README, changelog or dated
    plan that lists a file in `references/` is no route to it.

    Housekeeping is never reported: licences, READMEs, tests, evals, lock files, signatures and
    host metadata. Nor is a file that likely has another reader:

    - People: notes, logs, archives, demos, pictures, translations of a reachable file, scripts that
      install or maintain the skill, and files outside `references/` that a README or a test uses.
    - A host: hooks, a plugin's commands and agents, the scripts that a plugin names, and names that
      are loaded by convention, such as `CLAUDE.md` or `instructions.md`.
    - A tool: JSON, YAML, TOML or XML that is no template, other data outside the usual folders,
      and the unused parts of a library in `scripts/`.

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
            message += f": {names}" + ", ..." * (len(files) > MAX_NAMED)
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
        if roles.only_tells_of_files(source) and bundle.in_skill(path).startswith(_READING_FOLDERS)
    }


def _meant_for_the_agent(bundle: Bundle, stranded: list[str]) -> list[str]:
    meant = [path for path in stranded if _is_for_reading(bundle, path)]
    # Data for other tools may name their inputs.
    data = [path for path in set(stranded).difference(meant) if not paths.is_markdown(path)]
    inputs = bundle.derive(Graph).reach(data) if meant else set()
    return without_other_uses(bundle, [p for p in meant if paths.is_markdown(p) or p not in inputs])


def without_other_uses(bundle: Bundle, stranded: list[str]) -> list[str]:
    doubtful = {path for path in stranded if not bundle.in_skill(path).startswith(_READING_FOLDERS)}
    if not doubtful:
        return stranded
    graph = bundle.derive(Graph)
    # What a README or a test uses is for people or for the tests.
    housekeeping = set(bundle.files).difference(bundle.for_agent)
    used = graph.reach(housekeeping) | _scaffolds_of_evals(bundle, housekeeping, doubtful)
    used |= named_by_the_plugin(bundle, doubtful)
    # A library is shipped whole, however little of it is used.
    libraries = {_library_of(bundle, path) for path in graph.reachable} - {""}
    # So is a script in two languages, of which the text names one.
    stems = {path.rpartition(".")[0] for path in graph.reachable if roles.is_script(path)} - {""}
    used |= {p for p in doubtful if roles.is_script(p) and p.rpartition(".")[0] in stems}
    excused = {path for path in doubtful if path in used or _library_of(bundle, path) in libraries}
    return [path for path in stranded if path not in excused]


def _scaffolds_of_evals(bundle: Bundle, housekeeping: set[str], stranded: set[str]) -> set[str]:
    """The files of a folder whose name stands in quotes in the evals."""
    evals = (path for path in sorted(housekeeping) if paths.stem(path) == "evals")
    names = {name for path in evals for name in _FOLDER_NAME.findall(bundle.read(path) or b"")}
    return {
        p
        for p in stranded
        if not names.isdisjoint(bundle.in_skill(p).encode(errors="replace").split(b"/")[:-1])
    }


def _library_of(bundle: Bundle, path: str) -> str:
    parts = bundle.in_skill(path).split("/")
    is_in_one = parts[0] == "scripts" and len(parts) > 2
    return paths.join(bundle.owner(path), f"scripts/{parts[1]}") if is_in_one else ""


def _is_for_reading(bundle: Bundle, path: str) -> bool:
    """Outside the usual folders lie data for other tools, and notes for the skill's authors."""
    local = bundle.in_skill(path)
    if roles.is_for_authors(local) or (bundle.files[path] != path and not paths.is_markdown(path)):
        return False
    if is_for_others(bundle, path):
        return False
    if bundle.files[path] != path and bundle.tree.own_kind(paths.parent(path)) is Kind.LINK:
        return False  # a folder that several skills share
    if local.startswith((*USUAL_FOLDERS, *_PLUGIN_FOLDERS)):
        return local.startswith(USUAL_FOLDERS)
    is_whole_repository = not bundle.root and ".git" in bundle.tree.listing("")
    if is_whole_repository:
        return False
    if "/" not in local and is_a_convention(bundle.tree, bundle.owner(path), local):
        return False  # some tool likely looks for it there
    if paths.is_markdown(path):
        return not _is_a_report(bundle, path)
    return roles.is_script(path) and "/" not in local


def _is_a_report(bundle: Bundle, path: str) -> bool:
    """On the skill itself, as whoever made or checked it left it."""
    document = bundle.document(path)
    title = title_of(document) if document else None
    text = document.source(title) if document and title else ""
    return bool(_REPORT.search(text)) and not roles.is_handed_on(bundle.in_skill(path))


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
