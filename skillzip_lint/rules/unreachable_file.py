from collections.abc import Iterator

from skillzip_lint import paths
from skillzip_lint.bundles import roles
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.contracts import Contracts
from skillzip_lint.bundles.graph import Graph
from skillzip_lint.findings import Finding, Place
from skillzip_lint.patterns import regex
from skillzip_lint.rules.rule import rule

MAX_LISTED = 3
_WORD = regex(rb"[\w-]+")
_QUOTED_WORD = regex(rb"`([\w-]+)`")


@rule("unreachable-file", "reachability", "warning", needs_inbound=True)
def check(bundle: Bundle) -> Iterator[Finding]:
    """No entry leads to a file that is meant for the agent.

    An agent opens only what the text sends it to, so the file ships and is never read. Link it
    from the place where it is needed, or delete it.

    Any sign of a route counts: a link, a path in code or prose, a glob or a templated name, a
    mention of its folder, an import or mention in a reachable script, or a link from elsewhere in
    the repository. Housekeeping is never reported: licences, READMEs, tests, evals, lock files,
    signatures and host metadata. A folder with more than three files, all stranded, is reported
    once.
    """
    for folder, files in _by_folder(bundle, bundle.derive(stranded_files)).items():
        if len(files) > MAX_LISTED:
            message = f"nothing leads to any of the {len(files)} files in `{bundle.local(folder)}/`"
            yield Finding(
                Place(files[0]), message, "link the ones that are needed, and delete the rest"
            )
            continue
        for path in files:
            hint = "link it from where it is needed, or delete it"
            yield Finding(Place(path), f"nothing leads an agent to `{bundle.local(path)}`", hint)


def stranded_files(bundle: Bundle) -> list[str]:
    graph = bundle.derive(Graph)
    stranded = [path for path in bundle.for_agent if path not in graph.reachable]
    if not stranded or not graph.complete or bundle.entry in bundle.unreadable:
        return []
    required = {path for files in bundle.derive(Contracts).required.values() for path in files}
    named = graph.reach(_named_without_extension(bundle, stranded))
    return [
        path
        for path in stranded
        if path not in named
        and path not in required
        and path not in bundle.unreadable
        and _is_for_reading(bundle, path)
    ]


def _is_for_reading(bundle: Bundle, path: str) -> bool:
    """A skill that is a whole repository has much that isn't the skill's."""
    local = bundle.in_skill(path)
    if not bundle.root and ".git" in bundle.tree.listing(""):
        return local.startswith(("references/", "reference/", "assets/", "scripts/"))
    return bundle.files[path] == path or roles.is_script(path) or paths.is_markdown(path)


def _named_without_extension(bundle: Bundle, stranded: list[str]) -> list[str]:
    graph, words = bundle.derive(Graph), set[bytes]()
    for document in graph.documents:
        if document.path in graph.reachable:
            words.update(word for word in _WORD.findall(document.data) if not word.isalnum())
            words.update(_QUOTED_WORD.findall(document.data))
    return [path for path in stranded if paths.stem(path).encode(errors="replace") in words]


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
