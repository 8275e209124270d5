"""Routes into a bundle from other skills and from the repository's own files.

Any path that has a bundle's folder in it counts, whatever stands before that: a wrong number of
`../`, or the place where the skill is installed, still sends an agent to the same file.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import repeat

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UnreadableError
from skillzip_lint.basics.grouping import grouped
from skillzip_lint.basics.patterns import regex
from skillzip_lint.basics.percent_escapes import unquote
from skillzip_lint.bundle import file_roles
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.files.discovery import enclosing_bundle, walk
from skillzip_lint.files.gitignore import Ignores
from skillzip_lint.files.tree import Kind, Tree
from skillzip_lint.markdown.references import document_words, words_with_a_slash

Roots = Mapping[str, list[str]]
"""The bundles of interest, by the name of their folder."""
Route = tuple[str, str]
"""A file of some bundle, or `file#anchor`, and the file elsewhere that leads to it."""

_NAME_MASK = bytes(b if bytes([b]).isalnum() or b in b"_.-" else 32 for b in range(256))
_FRAGMENT = regex(rb"#[\w%\x80-\xff-]+")
_NEAR = 200


def roots_by_name(roots: Iterable[str]) -> Roots:
    return grouped(filter(None, roots), paths.name)


def routes_from_bundle(bundle: Bundle, roots: Roots) -> list[Route]:
    tree = bundle.tree
    found = [(real, path) for path, real in bundle.files.items() if not bundle.holds(real)]
    others = roots if len(roots) > 1 else {}
    if others:
        for document in bundle.derive(Graph).documents:
            words = document.derive(document_words)
            found += _routes(tree, document.path, document.data, words, bundle.root, others)
        for script in filter(file_roles.is_script, bundle.files):
            found += _routes_in_file(tree, script, bundle.root, others)
    return found


def routes_from_the_rest(
    tree: Tree, scanned: set[str], roots: Roots, among: Iterable[str] | None = None
) -> Iterator[Route]:
    """Routes that start anywhere but in the `scanned` bundles, or else in these files."""
    ignores = Ignores(tree)
    listed = ((p, tree.own_kind(p)) for p in among or () if not ignores.covers(p, ""))
    return routes_from_files(tree, walk(tree, ignores, scanned) if among is None else listed, roots)


def routes_from_files(
    tree: Tree, files: Iterable[tuple[str, Kind | None]], roots: Roots
) -> Iterator[Route]:
    homes = {paths.parent(paths.parent(root)) for group in roots.values() for root in group}
    for path, kind in files:
        if kind is Kind.LINK:
            real = tree.resolve(path)
            if real and tree.kind(path) is Kind.FILE:
                yield real, path
        elif may_lead_into(path, homes):
            for route in _routes_in_file(tree, path, None, roots):
                own = enclosing_bundle(tree, paths.parent(path))
                if own is None or _is_for_agent(paths.inside(path, own), own, route[0], roots):
                    yield route


def may_lead_into(path: str, homes: set[str]) -> bool:
    """Whether routes are looked for in this file. `homes` lie two folders above the bundles."""
    return (
        paths.is_markdown(path)
        or file_roles.is_task_file(path)
        or file_roles.may_be_a_manifest(path)
        or (file_roles.is_script(path) and not homes.isdisjoint(paths.ancestors(path)))
    )


def _is_for_agent(local: str, own: str, target: str, roots: Roots) -> bool:
    namesakes = roots.get(paths.name(own), [])
    return not any(paths.within(target, root) for root in namesakes) and (
        file_roles.is_script(local)
        or not (file_roles.is_housekeeping(local) or file_roles.may_be_a_manifest(local))
    )


def _routes_in_file(tree: Tree, path: str, own: str | None, roots: Roots) -> Iterator[Route]:
    try:
        data = tree.read(path)
    except UnreadableError:
        return
    if len(roots) > 8 or any(name.encode(errors="replace") in data for name in roots):
        yield from _routes(tree, path, data, words_with_a_slash(data), own, roots)


def _routes(
    tree: Tree,
    source: str,
    data: bytes,
    words: list[tuple[int, str]],
    own: str | None,
    roots: Roots,
) -> Iterator[Route]:
    own_name = paths.name(own or "")
    for start, word in words:
        if "/" not in word:
            continue
        parts = unquote(word).split("/")
        if not word.endswith(".md") and roots.keys().isdisjoint(parts):
            continue
        named = [(part, "/".join(parts[n + 1 :])) for n, part in enumerate(parts) if part in roots]
        if (
            not named
            and word.endswith(".md")
            and (own is None or not tree.kind(paths.join(own, word)))
        ):
            # "See `references/x.md` of the pdf skill."
            near = data[max(start - _NEAR, 0) : start + len(word) + _NEAR].translate(_NAME_MASK)
            names = map(str.rstrip, near.decode().split(), repeat(".-"))
            named = [(name, word) for name in roots.keys() & names]
        for name, rest in named:
            if name != own_name:
                for root in roots[name]:
                    yield from ((target, source) for target in _files_at(tree, root, rest))
                    if fragment := _FRAGMENT.match(data, start + len(word.encode())):
                        anchor = unquote(fragment[0].decode(errors="ignore")).lower()
                        yield paths.join(root, rest) + anchor, source


def _files_at(tree: Tree, root: str, rest: str) -> list[str]:
    path = paths.join(root, rest.partition("*")[0])
    if path == root or not paths.within(path, root) or paths.name(path) == paths.SKILL_FILE:
        return []
    path = path if tree.kind(path) else tree.respell(path) or path
    kind = tree.kind(path)
    if kind is Kind.FOLDER and paths.SKILL_FILE not in tree.listing(path):
        return [
            paths.child(path, name)
            for name, each in tree.listing(path).items()
            if each is Kind.FILE
        ]
    return [path] if kind is Kind.FILE else []
