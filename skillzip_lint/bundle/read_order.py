"""Which files an agent has always loaded by the time that it reads another."""

from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Mapping
from functools import cached_property
from itertools import pairwise

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import matches_exactly, regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.dominators import immediate_dominators
from skillzip_lint.bundle.entries import Contracts
from skillzip_lint.bundle.graph import Edge, Graph
from skillzip_lint.bundle.protected_files import ProtectedFiles
from skillzip_lint.files.config.hosts import limits_of
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.list_markers import BULLET
from skillzip_lint.markdown.scopes import Scopes

_SOURCE = object()
_TARGET = r"(?:the |our )?(?:\[[^\[\]]*\]\([^()]*\)|`?[^\s`]+\.md`?)"
_READ = r"(?:always |you must )?(?:read|load)"
_READ_FIRST = regex(
    rf"(?i)(?:{BULLET} )?(?:first,? {_READ} {_TARGET}|{_READ} {_TARGET} first|"
    rf"(?:before (?:anything else|you (?:start|begin|continue)|starting|continuing|proceeding)),? "
    rf"{_READ} {_TARGET}|{_READ} {_TARGET} before (?:anything else|you (?:start|begin|continue)|"
    rf"starting|continuing|proceeding)|(?:请|必须)?(?:首先|先)(?:阅读|读取|读) ?{_TARGET}|"
    rf"(?:まず|最初に|先に)、? ?{_TARGET} ?を(?:必ず)?読(?:む|んでください|むこと))[.。]?"
)
_FIRST_HINT = regex(r"(?i)first|before|先|まず|最初")
MAX_READ_FIRST_BYTES = 300
MAX_NAMESAKES = 8
"""A name that more files have, such as `index`, leads to none of them."""
MAX_CHAIN = 100
"""No file relies on a longer run of files before it: following all would take a squared time."""


def read_first(bundle: Bundle) -> dict[str, list[str]]:
    """For each document, those that it says to read first, whatever the case at hand."""
    found: dict[str, list[str]] = {}
    for document, edge in bundle.derive(Graph).all_edges():
        target = edge.resolution.path
        if (
            edge.resolution.is_direct
            and target != edge.source
            and target in bundle.files
            and paths.is_markdown(target)
            and not edge.fragment
            and _says_read_first(document, edge)
        ):
            found.setdefault(edge.source, []).append(target)
    return found


def _says_read_first(document: Document, edge: Edge) -> bool:
    block = document.block_at(edge.reference.used_at)
    if block.kind not in ("paragraph", "item") or block.end - block.start > MAX_READ_FIRST_BYTES:
        return False
    text = document.source(block)
    if not _FIRST_HINT.search(text) or not _READ_FIRST.fullmatch(
        " ".join(text.replace("**", "").split())
    ):
        return False
    scope = document.derive(Scopes).of(block)
    return not scope.labels and not scope.counter_example


def modules(bundle: Bundle) -> dict[str, set[str]]:
    """The documents that are only ever read on the way to others, each with those others."""
    readers: dict[str, set[str]] = {}
    for source, targets in bundle.derive(read_first).items():
        for target in targets:
            readers.setdefault(target, set()).add(source)
    return {
        target: sources
        for target, sources in readers.items()
        if all(edge.source in sources for edge in bundle.derive(Graph).incoming.get(target, ()))
    }


def prerequisites(bundle: Bundle, path: str) -> list[str]:
    """All that must be read before `path`, through any number of "read first" lines."""
    direct, found = bundle.derive(read_first), [path]
    if path not in direct:
        return []
    for each in found:
        if len(found) <= MAX_CHAIN:
            found += [other for other in direct.get(each, ()) if other not in found]
    return found[1:]


class ReadOrder:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle, self._graph = bundle, bundle.derive(Graph)
        self._contracts = bundle.derive(Contracts)
        self._loaded: dict[str, list[str]] = {}
        self._routes: dict[tuple[str, str], tuple[str, ...]] = {}
        self._between: dict[tuple[str, str], list[str] | None] = {}

    def upstream(self, path: str) -> list[str]:
        """The documents on every route from every entry to `path`, the first loaded first."""
        if path in self.open_entries or path not in self._graph.routed or not self._graph.complete:
            return []
        chain: list[str] = []
        node = self._dominator(path)
        while node is not _SOURCE:
            if isinstance(node, str):
                chain.append(node)
            if len(chain) > MAX_CHAIN:
                return []
            node = self._dominator(node)
        return chain[::-1]

    def _dominator(self, node: Hashable) -> Hashable:
        """The last node on every route to this one. The usual cases need no graph library."""
        if node in self.open_entries:
            return _SOURCE
        if node in self._next_to_root:
            return _SOURCE if node in self._reached_without_root else self._bundle.entry
        sources = self._predecessors.get(node, set())
        if len(sources) == 1 and node in self._reached:
            return next(iter(sources))
        return self._dominators.get(node, _SOURCE)

    def loaded_before(self, path: str) -> list[str]:
        """The documents whose text `path` may rely on."""
        if path not in self._loaded:
            self._loaded[path] = self._loaded_before(path)
        return self._loaded[path]

    def loaded_among(self, others: Container[str], path: str) -> list[str]:
        """Those of `loaded_before` that are among these. What is on every route is on any one."""
        route = [path]
        while (source := self._first_reached_from.get(route[-1])) and len(route) <= MAX_CHAIN:
            route.append(source)
        possible = (*route[1:], *prerequisites(self._bundle, path))
        if source == "" and not any(each in others for each in possible):
            return []
        return [each for each in self.loaded_before(path) if each in others]

    @cached_property
    def _first_reached_from(self) -> dict[str, str]:
        """For each file, the one before it on a shortest route from a public entry."""
        found = {e.path: "" for e in self._contracts.entries.values() if e.contract == "public"}
        todo, seen = [path for path in found if path in self._bundle.files], set[int]()
        for path in todo:
            for group in self._graph.successors(path) if paths.is_markdown(path) else ():
                if id(group) not in seen:
                    seen.add(id(group))
                    new = [t for t in group if t not in found and t in self._graph.routed]
                    found |= dict.fromkeys(new, path)
                    todo += new
        return found

    def _loaded_before(self, path: str) -> list[str]:
        home = self._contracts.home(path)
        is_skill = path == paths.child(home, paths.SKILL_FILE)
        first = [] if is_skill else prerequisites(self._bundle, path)
        found = dict.fromkeys([*self.upstream(path), *first])
        declared = self._contracts.entries.get(path)
        context = declared.context if declared else ()
        return [each for each in found if paths.within(each, home) or each in context]

    def read_between(self, source: str, path: str) -> list[str] | None:
        """The files that an agent may read after `source` on its way to `path`.

        With "" as the source, all that it may read before. None if there are too many.
        """
        if (source, path) not in self._between:
            self._between[source, path] = self._read_between(source, path)
        return self._between[source, path]

    def _read_between(self, source: str, path: str) -> list[str] | None:
        route: list[Hashable] = [path]
        if source not in prerequisites(self._bundle, path):
            for node in route:
                earlier = self._predecessors.get(node, set()) if node != source else set()
                if len(route) + len(earlier) > MAX_CHAIN:
                    return None
                route += earlier.difference(route)
        files = [node for node in route if isinstance(node, str)]
        first = {each for file in files for each in prerequisites(self._bundle, file)}
        beside = {each for file in files for group in self._named_with[file] for each in group}
        return sorted({*files, *first, *beside} - {source, path})

    @cached_property
    def _named_with(self) -> Mapping[str, list[set[str]]]:
        """For each file, those named in the same paragraph, item or list of steps."""
        groups: dict[Block, set[str]] = defaultdict(set)
        for document, edge in self._graph.all_edges():
            block = document.block_at(edge.reference.used_at)
            if len(edge.targets) == 1 and block.parent and block.kind != "table":
                groups[block.outermost if block.outermost.ordered else block].add(edge.targets[0])
        found = defaultdict(list)
        for group in groups.values():
            for path in group if len(group) <= MAX_CHAIN else ():
                found[path].append(group)
        return found

    def is_entered_midway(self, path: str) -> bool:
        incoming = self._graph.incoming.get(path, ())
        return any(edge.fragment and edge.source != path for edge in incoming)

    def route_scope(self, source: str, path: str) -> tuple[str, ...]:
        """The scope that all routes from the upstream `source` to `path` start in."""
        if (source, path) not in self._routes:
            document = self._bundle.document(source)
            leads_on = _spread({path}, self._predecessors, without=source)
            scopes = [
                document.derive(Scopes).at(edge.reference.used_at).labels
                for edge in self._graph.edges(source)
                if document and not leads_on.isdisjoint(edge.targets)
            ]
            if not scopes or not leads_on.isdisjoint(self._unscoped.get(source, ())):
                scopes = [()]
            shared = [labels[0] for labels in zip(*scopes, strict=False) if len(set(labels)) == 1]
            while any(labels[: len(shared)] != tuple(shared) for labels in scopes):
                shared.pop()
            self._routes[source, path] = tuple(shared)
        return self._routes[source, path]

    @cached_property
    def open_entries(self) -> dict[str, str]:
        """The documents that may be read with nothing before them, each with the reason."""
        bundle = self._bundle
        found = dict.fromkeys(bundle.derive(ProtectedFiles).read_alone, "it is used on its own")
        for path, source in bundle.inbound.items():
            found[path] = f"{paths.relative(source, bundle.root)} links to it"
        for entry in self._contracts.entries.values():
            if entry.contract == "public":
                found[entry.path] = "it is a public entry"
            else:
                for path in entry.context[:1] or (entry.path,):
                    found.setdefault(path, "it is loaded first, as the context of an entry")
        return {path: why for path, why in found.items() if path in bundle.files}

    @cached_property
    def _next_to_root(self) -> set[str]:
        return {target for group in self._groups(self._bundle.entry) for target in group}

    @cached_property
    def _reached(self) -> set[Hashable]:
        return _spread({_SOURCE}, self._steps)

    @cached_property
    def _reached_without_root(self) -> set[Hashable]:
        entry = self._bundle.entry
        others = set[Hashable](self.open_entries) - {entry}
        return _spread(others, self._steps, without=entry) if others else others

    def _groups(self, path: str) -> list[tuple[str, ...]]:
        return list({id(group): group for group in self._graph.successors(path)}.values())

    @cached_property
    def _unscoped(self) -> dict[str, list[str]]:
        """Steps that are no edge: from a context to its entry, from a skill to its strays, and
        from `forms` in a code span to `forms.md`."""
        found: dict[str, list[str]] = {}
        for entry in self._contracts.entries.values():
            for earlier, later in pairwise((*entry.context, entry.path)):
                found.setdefault(earlier, []).append(later)
        by_stem: dict[bytes, list[str]] = {}
        for document in self._graph.documents:
            path = document.path
            by_stem.setdefault(paths.stem(path).encode(errors="replace"), []).append(path)
            # An agent can come upon a file that no text names, and then follows its links.
            if path not in self._graph.routed or not self._is_named(path) or self._is_listed(path):
                skill = paths.child(self._contracts.home(path), paths.SKILL_FILE)
                found.setdefault(skill, []).append(path)
        by_stem = {stem: files for stem, files in by_stem.items() if len(files) <= MAX_NAMESAKES}
        for document in self._graph.documents:
            words = {document.data[start:end].strip(b"`") for start, end in document.code_spans}
            if named := [path for stem in sorted(words & by_stem.keys()) for path in by_stem[stem]]:
                found.setdefault(document.path, []).extend(named)
        return found

    def _is_listed(self, path: str) -> bool:
        """A host shows it to the model with the skill, so no other reference need come first."""
        globs = [host.listed_files for host in limits_of(self._bundle.settings.hosts)]
        return any(glob and matches_exactly(self._bundle.in_skill(path), glob) for glob in globs)

    def _is_named(self, path: str) -> bool:
        """By more than a mention of its folder, which the agent can list whenever it likes."""
        is_near = path in self.open_entries or path in self._next_to_root
        return is_near or path in self._graph.incoming

    @cached_property
    def _steps(self) -> dict[Hashable, list[Hashable]]:
        """The graph of documents. A folder or glob is one node, so that edges stay few."""
        steps: dict[Hashable, list[Hashable]] = {_SOURCE: [*self.open_entries]}
        todo = [*self.open_entries, *(document.path for document in self._graph.documents)]
        for path in todo:
            if path in steps or not self._bundle.holds(path):
                continue
            steps[path] = [*self._unscoped.get(path, ())]
            for group in self._groups(path):
                node = group[0] if len(group) == 1 else id(group)
                steps[path].append(node)
                if len(group) == 1:
                    todo.append(group[0])
                elif node not in steps:
                    steps[node] = [*group]
                    todo += group
        return steps

    @cached_property
    def _dominators(self) -> dict[Hashable, Hashable]:
        return immediate_dominators(self._steps, _SOURCE)

    @cached_property
    def _predecessors(self) -> dict[Hashable, set[Hashable]]:
        found: dict[Hashable, set[Hashable]] = {}
        for node, following in self._steps.items():
            for other in following:
                if other != node:
                    found.setdefault(other, set()).add(node)
        return found


def _spread(
    starts: set[Hashable], steps: Mapping[Hashable, Iterable[Hashable]], without: str = ""
) -> set[Hashable]:
    """All that these steps lead to from `starts`, on routes that avoid one document."""
    seen, todo = set(starts), list(starts)
    while todo:
        found = set(steps.get(todo.pop(), ())) - seen - {without}
        seen |= found
        todo += found
    return seen
