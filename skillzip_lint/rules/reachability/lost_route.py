from codecs import BOM_UTF8
from collections.abc import Iterator

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle, Past
from skillzip_lint.bundle.file_roles import Role, file_role, is_housekeeping, only_tells_of_files
from skillzip_lint.bundle.findings import Finding, Place
from skillzip_lint.bundle.graph import Edge, Graph
from skillzip_lint.bundle.resolver import USUAL_FOLDERS
from skillzip_lint.rules.reachability.other_readers import without_other_uses
from skillzip_lint.rules.reachability.unreachable_file import stranded_files
from skillzip_lint.rules.rule import rule

_SCAFFOLDING = regex(r"/_[^/]+\.md$|\.example(?:\.\w+)?$")


@rule("lost-route", "reachability", "error", needs_inbound=True, scope="change")
def check(bundle: Bundle) -> Iterator[Finding]:
    """A change took away the last route to a file that is still there.

    It runs with `--base`, `--staged` and the hooks. Before the change an agent could reach the
    file, and now it can't, so what the file says has silently left the skill. Put the link back,
    or delete the file too.

    The rule does not report these files:

    - A file that only the repository's README, changelog or `docs/` named. An agent doesn't read
      those.
    - A file outside `references/` that only the skill's README named, and that it still names.
    - A file that was named only in a code block, without its folder.
    - JSON, YAML, TOML or XML outside the standard folders, unless the text gave its exact path.
    - An empty file, or the authors' scaffolding, such as `_template.md` or `config.example.yaml`.

    Files that were stranded together are reported once, at the file that led to the others.
    """
    assert bundle.past
    stranded = bundle.derive(stranded_files)
    if not stranded:
        return
    before, now_at = bundle.past
    was_at = {now_at(path): path for path in _reachable_by_an_agent(before)}
    graph = bundle.derive(Graph)
    gone = [path for path in stranded if path in was_at and not _is_still_named(bundle, path)]
    gone = [path for path in gone if _is_a_loss(bundle, path, before, was_at[path])]
    lost = {path for path in gone if _was_asked_for(before, was_at[path])}
    lost.update(without_other_uses(bundle, gone))
    led_to = {t for path in lost for group in graph.successors(path) for t in group if t != path}
    groups: dict[tuple[str, int] | str, tuple[str, list[str]]] = {}
    for path in sorted(lost, key=lambda path: (path in led_to, path)):
        if path in lost:
            behind = sorted(lost & graph.reach([path]) - {path})
            lost -= {path, *behind}
            cause, hint = _former_route(bundle, bundle.past, was_at[path])
            groups.setdefault(cause or path, (hint, []))[1].extend([path, *behind])
    for hint, (first, *others) in groups.values():
        more = f" and {len(others)} more" if others else ""
        yield Finding(
            Place(first),
            f"nothing leads an agent to `{bundle.local(first)}`{more} any more",
            f"{hint}put the route back, or delete what is no longer needed",
            tuple(Place(path, note="stranded with it") for path in others),
        )


def _reachable_by_an_agent(bundle: Bundle) -> set[str]:
    for_people = {path for path, source in bundle.inbound.items() if _is_for_people(source)}
    graph = bundle.derive(Graph)
    return graph.reachable_without(for_people) if for_people else graph.reachable


def _is_for_people(source: str) -> bool:
    return only_tells_of_files(source) or source.startswith("docs/")


def _is_a_loss(bundle: Bundle, path: str, before: Bundle, old_path: str) -> bool:
    """An empty file says nothing, and a tool's data was only routed to if its path was given."""
    if not (bundle.read(path) or b"").removeprefix(BOM_UTF8).strip():
        return False
    if _SCAFFOLDING.search(path):
        return False
    edges = before.derive(Graph).incoming.get(old_path, ())
    if edges and old_path not in before.inbound and all(map(_is_in_passing, edges)):
        return False
    local = bundle.in_skill(path)
    if file_role(local) is not Role.SETTINGS or local.startswith(USUAL_FOLDERS):
        return True
    return any(
        not is_housekeeping(before.in_skill(edge.source)) and _is_exact(edge) for edge in edges
    )


def _is_in_passing(edge: Edge) -> bool:
    """The bare name of a file elsewhere, as a listing or a sample's comment has it."""
    is_elsewhere = paths.parent(edge.targets[0]) != paths.parent(edge.source)
    return edge.reference.form == "fence" and "/" not in edge.reference.text and is_elsewhere


def _is_exact(edge: Edge) -> bool:
    """Not a glob, nor a namesake in the user's home or system."""
    text = edge.reference.text
    return paths.name(text) == paths.name(edge.targets[0]) and not text.startswith(("~", "/"))


def _was_asked_for(bundle: Bundle, path: str) -> bool:
    """By text for the agent, and not only by a README that it was sent to."""
    edges = bundle.derive(Graph).incoming.get(path, ())
    return not all(is_housekeeping(bundle.in_skill(edge.source)) for edge in edges)


def _is_still_named(bundle: Bundle, path: str) -> bool:
    """As the end of a path that we can't follow, such as the one that it has once installed."""
    graph, ending = bundle.derive(Graph), f"/{bundle.in_skill(path)}".encode(errors="replace")
    return any(ending in each.data for each in graph.documents if each.path in graph.reachable)


def _former_route(bundle: Bundle, past: Past, path: str) -> tuple[tuple[str, int] | None, str]:
    """The reference that led to a file, and words for it."""
    before = past.bundle
    if path in before.inbound and not _is_for_people(before.inbound[path]):
        return None, f"{before.inbound[path]} linked to it; "
    graph, stranded = before.derive(Graph), set(bundle.derive(stranded_files))
    edges = (each for each in graph.all_edges() if path in each[1].targets)
    for document, edge in sorted(edges, key=lambda each: _is_for_people(each[1].source)):
        if edge.source in graph.reachable and past.now_at(edge.source) not in stranded:
            line = document.line_of(edge.reference.used_at)
            return (edge.source, line), f"line {line} of {before.local(edge.source)} used to; "
    return None, ""
