"""Files that the agent is never sent to, but that a README, a test or the plugin uses."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UnreadableError
from skillzip_lint.bundle import file_roles
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.files.tree import Kind

MAX_CALLERS = 200
REFERENCE_FOLDERS = ("references/", "reference/")

_CALLERS = ("commands", "agents", "hooks", "scripts", "tests")


def without_other_uses(bundle: Bundle, stranded: list[str]) -> list[str]:
    """Leave out the files that something else uses. A reference is only ever for the agent."""
    others = {path for path in stranded if not bundle.in_skill(path).startswith(REFERENCE_FOLDERS)}
    if not others:
        return stranded
    graph = bundle.derive(Graph)
    readmes_and_tests = set(bundle.files).difference(bundle.for_agent)
    used = graph.reach(readmes_and_tests) | _named_by_the_plugin(bundle, others)
    # A library is shipped whole, however little of it is used.
    libraries = {_library_of(bundle, path) for path in graph.reachable} - {""}
    used |= {path for path in others if _library_of(bundle, path) in libraries}
    # A script may come in two languages, of which the text names one.
    stems = {path.rpartition(".")[0] for path in graph.reachable if file_roles.is_script(path)} - {
        ""
    }
    used |= {
        path for path in others if file_roles.is_script(path) and path.rpartition(".")[0] in stems
    }
    return [path for path in stranded if path not in others or path not in used]


def _library_of(bundle: Bundle, path: str) -> str:
    """The folder under `scripts/` that holds the file, or ""."""
    parts = bundle.in_skill(path).split("/")
    if parts[0] != "scripts" or len(parts) < 3:
        return ""
    return paths.join(bundle.owner(path), f"scripts/{parts[1]}")


def _named_by_the_plugin(bundle: Bundle, files: set[str]) -> set[str]:
    """Its README, commands, hooks or tests name a script without the folder of its skill."""
    names = {path: paths.name(path) for path in files if not paths.is_markdown(path)}
    text = b"\n".join(_plugin_texts(bundle)) if names else b""
    return {path for path, name in names.items() if name.encode(errors="replace") in text}


def _plugin_texts(bundle: Bundle) -> Iterator[bytes]:
    tree, top = bundle.tree, bundle.plugin_root
    folders = (paths.child(top, name) for name in _CALLERS if name in tree.listing(top))
    listed = (
        paths.child(folder, name) for folder in folders for name in sorted(tree.listing(folder))
    )
    callers = (path for path in listed if not (bundle.holds(path) and file_roles.is_script(path)))
    for path in (paths.child(top, "README.md"), *islice(callers, MAX_CALLERS)):
        if tree.kind(path) is Kind.FILE:
            with suppress(UnreadableError):
                yield tree.read(path)
