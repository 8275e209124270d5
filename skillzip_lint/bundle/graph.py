"""The resource graph: which file leads to which, and where it says so."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle import file_roles
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.entries import Contracts
from skillzip_lint.bundle.link_repair import intended_target
from skillzip_lint.bundle.resolver import Resolution, Resolver, split_link
from skillzip_lint.bundle.script_imports import Scripts
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.name_finder import NameFinder
from skillzip_lint.markdown.references import (
    LINK_FORMS,
    Reference,
    document_words,
    link_references,
    mention,
)

_PLAIN_NAME = regex(r"[A-Za-z0-9_.+~-]+\.[A-Za-z0-9]+")


class Edge(NamedTuple):
    source: str
    reference: Reference
    resolution: Resolution

    @property
    def targets(self) -> tuple[str, ...]:
        return self.resolution.targets

    @property
    def is_link(self) -> bool:
        return self.reference.form in LINK_FORMS

    @property
    def fragment(self) -> str:
        return split_link(self.reference.text)[1] if self.is_link else ""


class Graph:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self.resolver = Resolver(bundle)
        self._edges: dict[str, list[Edge]] = {}

    def edges(self, path: str) -> list[Edge]:
        """A document's references in order, those that lead nowhere included."""
        if path not in self._edges:
            bundle = self._bundle
            # Asking for a file that is gone would mark it as unreadable, and the graph as unknown.
            is_there = path in bundle.files or bundle.tree.kind(path)
            document = bundle.document(path) if is_there else None
            found = self.scan(document) if document else []
            self._edges[path] = sorted(found, key=lambda edge: edge.reference.used_at)
        return self._edges[path]

    def scan(self, document: Document) -> Iterator[Edge]:
        source, resolve = document.path, self.resolver.mentions_in(document.path)
        taken = bytearray(len(document.data) + 1)
        links: dict[str, Resolution] = {}
        for reference in document.derive(link_references):
            taken[reference.start : reference.end] = b"\1" * (reference.end - reference.start)
            path = split_link(reference.text)[0]
            if path not in links:
                links[path] = self._link(source, path)
            yield Edge(source, reference, links[path])
        for start, word in document.derive(document_words):
            found = None if taken[start] else resolve(word)
            if found and not is_in_link(document, start):
                taken[start] = 1
                yield Edge(source, mention(document, start, word), found)
        for start, name in self._odd_name_finder.find(document.data):
            if not taken[start]:
                reference, files = mention(document, start, name.decode()), self._odd_names[name]
                yield Edge(source, reference, Resolution("name", files[0], files))

    def _link(self, source: str, path: str) -> Resolution:
        resolution = self.resolver.link(source, path)
        if resolution.how not in ("missing", "escapes"):
            return resolution
        # A link that is about to be fixed already counts as the route that it will be.
        meant = intended_target(self._bundle, source, path)
        return resolution._replace(targets=() if meant is None else (meant,))

    @cached_property
    def _odd_names(self) -> dict[bytes, tuple[str, ...]]:
        """Names that can't be told from the text around them: with spaces, or in Chinese."""
        names = (paths.name(path) for path in self._bundle.for_agent)
        return {
            name.encode(errors="replace"): tuple(self._bundle.by_name[paths.fold(name)])
            for name in names
            if not _PLAIN_NAME.fullmatch(name) and len(name) > 3
        }

    @cached_property
    def _odd_name_finder(self) -> NameFinder:
        return NameFinder(self._odd_names)

    def successors(self, path: str) -> Iterator[tuple[str, ...]]:
        """What a file leads to. Files that one reference leads to come as one shared tuple."""
        if paths.is_markdown(path):
            return (edge.targets for edge in self.edges(path))
        return iter(self._bundle.derive(Scripts).leads_to(path))

    def reach(self, starts: Iterable[str], *, through_scripts: bool = True) -> set[str]:
        """The bundle's files that some route leads to from `starts`."""
        seen, groups = set(starts), set[int]()
        todo = list(seen)
        while todo:
            path = todo.pop()
            if not through_scripts and not paths.is_markdown(path):
                continue
            for group in self.successors(path):
                if len(group) > 1 and id(group) in groups:
                    continue
                groups.add(id(group))
                found = [t for t in group if t not in seen and self._follows(t, len(group))]
                seen.update(found)
                todo += found
        return seen

    def _follows(self, target: str, among: int) -> bool:
        """A mention of a folder doesn't send the agent to the tests or licences in it."""
        return self._bundle.holds(target) and (among == 1 or target in self._for_agent)

    @cached_property
    def _for_agent(self) -> frozenset[str]:
        return frozenset(self._bundle.for_agent)

    @cached_property
    def starts(self) -> list[str]:
        return self._starts_with(self._bundle.inbound)

    def _starts_with(self, inbound: Iterable[str]) -> list[str]:
        bundle = self._bundle
        entries = bundle.derive(Contracts).entries.values()
        found = [path for entry in entries for path in (entry.path, *entry.context)]
        return list(dict.fromkeys([*found, *(p for p in inbound if p in bundle.files)]))

    @cached_property
    def routed(self) -> set[str]:
        """What Markdown alone leads to."""
        return self.reach(self.starts, through_scripts=False)

    @cached_property
    def reachable(self) -> set[str]:
        """What any route leads to. Scripts are only read if there is something left to find."""
        if self.routed.issuperset(self._bundle.for_agent):
            return self.routed
        return self.reach([*self.routed, *self._host_metadata])

    def reachable_without(self, inbound: set[str]) -> set[str]:
        """What an agent could reach if nothing outside the bundle led to these files."""
        others = (path for path in self._bundle.inbound if path not in inbound)
        return self.reach([*self._starts_with(others), *self._host_metadata])

    @property
    def _host_metadata(self) -> list[str]:
        return [
            p for p in self._bundle.files if file_roles.is_host_metadata(self._bundle.in_skill(p))
        ]

    @cached_property
    def documents(self) -> list[Document]:
        """The Markdown that is meant for the agent or that it is sent to, in path order."""
        bundle = self._bundle
        found = (
            bundle.document(path)
            for path in bundle.files
            if paths.is_markdown(path) and (path in self._for_agent or path in self.routed)
        )
        return [document for document in found if document]

    def all_edges(self) -> Iterator[tuple[Document, Edge]]:
        return iter(self._all_edges)

    @cached_property
    def _all_edges(self) -> list[tuple[Document, Edge]]:
        return [(each, edge) for each in self.documents for edge in self.edges(each.path)]

    @cached_property
    def incoming(self) -> dict[str, list[Edge]]:
        """The edges that name each file or folder itself."""
        found: dict[str, list[Edge]] = {}
        for _, edge in self.all_edges():
            if edge.targets:
                named = edge.targets if len(edge.targets) == 1 else (edge.resolution.path,)
                found.setdefault(named[0], []).append(edge)
        return found

    @property
    def complete(self) -> bool:
        """False if a file that could not be read may hold routes that are unknown."""
        bundle = self._bundle
        hidden = (*bundle.unreadable, *bundle.escaping)
        return bundle.derive(Contracts).complete and not any(
            path in self.routed or path in self._named_paths
            for path in hidden
            if paths.is_markdown(path)
        )

    @cached_property
    def _named_paths(self) -> set[str]:
        return {edge.resolution.path for _, edge in self.all_edges()}


def is_in_link(document: Document, offset: int) -> bool:
    """In `[guide.md](references/guide.md)` the link is the route, and its text only a label."""
    index = bisect_right(document.links, (offset, len(document.data) + 1))
    return bool(index) and offset < document.links[index - 1].end
