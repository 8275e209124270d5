"""The four costs of a bundle, and the objective that a compressing edit must lower."""

import heapq
from functools import cached_property
from typing import NamedTuple

from skillzip_lint.basics.errors import UnreadableError
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.costs.tokens import count_tokens
from skillzip_lint.bundle.entries import Contracts
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.bundle.read_order import modules, prerequisites
from skillzip_lint.markdown.document import Document

READ_CHARGE = 50
"""Tokens for the tool call that opens one file."""
DEPLOYMENT_WEIGHT = 0.05
ADVISED_ACTIVATION = 5000
CATALOG_KEYS = ("name", "description", "when_to_use")


class Costs(NamedTuple):
    catalog: int
    activation: int
    path_mean: float
    path_max: int
    deployment: int
    binary_bytes: int = 0

    @property
    def objective(self) -> float:
        return self.catalog + self.activation + self.path_mean + DEPLOYMENT_WEIGHT * self.deployment


def catalog_text(document: Document) -> str:
    matter = document.front_matter
    if matter and matter.error:  # a lenient host still lists what it can make of it
        return document.text(matter.start, matter.end)
    return "\n".join(filter(None, map(matter.text, CATALOG_KEYS))) if matter else ""


class Meter:
    """Each layer is counted only when it is asked for."""

    def __init__(self, bundle: Bundle, baseline: "Meter | None" = None) -> None:
        self._bundle, self._graph, self._baseline = bundle, bundle.derive(Graph), baseline

    def count(self, data: bytes) -> int:
        return count_tokens(data, self._bundle.settings.tokenizer)

    def loaded(self, path: str) -> int:
        """The tokens that opening a document adds. Hosts take a skill's front matter off."""
        document = self._bundle.document(path)
        if not document:
            return 0
        start = document.body_start if self._bundle.is_skill_file(path) else 0
        return self.count(document.data[start:])

    @cached_property
    def catalog(self) -> int:
        entries = self._bundle.derive(Contracts).entries
        skills = (self._bundle.document(p) for p in entries if self._bundle.is_skill_file(p))
        return sum(self.count(catalog_text(document).encode()) for document in skills if document)

    @cached_property
    def activation(self) -> int:
        return self.loaded(self._bundle.entry)

    @cached_property
    def shipped(self) -> dict[str, tuple[int, int]]:
        """The tokens of each text file, and the bytes of each other one."""
        return {path: self.size_of(path) for path in self._bundle.files}

    def size_of(self, path: str) -> tuple[int, int]:
        try:
            data = self._bundle.tree.read(path)
            data.decode()
        except (UnreadableError, UnicodeDecodeError):
            return 0, self._bundle.size(path)
        return (0, len(data)) if b"\0" in data else (self.count(data), 0)

    @cached_property
    def deployment(self) -> int:
        return sum(tokens for tokens, _ in self.shipped.values())

    @cached_property
    def routes(self) -> dict[str, tuple[float, str | None]]:
        """The cost of the cheapest route to each document, and the file before it on that route."""
        found: dict[str, tuple[float, str | None]] = {}
        for start in self._graph.starts:  # the root comes first
            if start not in found and start in self._documents:
                self._spread(start, found)
        return found

    def _spread(self, start: str, found: dict[str, tuple[float, str | None]]) -> None:
        entry = self._bundle.derive(Contracts).entries.get(start)
        read = frozenset(entry.context if entry else ())
        first = sum(map(self._weight, read)) + self._step(start, read)
        queue: list[tuple[float, str, str, frozenset[str]]] = [(first, start, "", read)]
        queued, groups = {start, *found}, set[int]()
        while queue:
            cost, path, previous, read = heapq.heappop(queue)
            found[path] = (cost, previous or None)
            read |= {start, *prerequisites(self._bundle, path)}
            for group in self._graph.successors(path):
                if id(group) in groups:
                    continue
                groups.add(id(group))
                # A file costs the same from wherever it is opened, so the first offer is the best.
                for target in group:
                    if target not in queued and target in self._documents:
                        queued.add(target)
                        step = self._step(target, read)
                        heapq.heappush(queue, (cost + step, target, path, read))

    @cached_property
    def _documents(self) -> set[str]:
        return {document.path for document in self._graph.documents}

    def _step(self, path: str, read: frozenset[str]) -> float:
        needed = (path, *prerequisites(self._bundle, path))
        return sum(self._weight(each) for each in needed if each not in read)

    def _weight(self, path: str) -> float:
        charge = 0 if path == self._bundle.entry else READ_CHARGE
        deferred = sum(map(self._weight, self._moved_sections.get(path, ())))
        return self.loaded(path) + charge + self._bundle.settings.branch_probability * deferred

    @cached_property
    def _modules(self) -> set[str]:
        return set(self._bundle.derive(modules))

    @cached_property
    def _moved_sections(self) -> dict[str, list[str]]:
        """For each file, the new documents that hold text which it held in the baseline."""
        if not self._baseline:
            return {}
        old, new = self._baseline._documents, self._documents - self._modules
        found: dict[str, list[str]] = {}
        todo, seen = sorted(old & self._documents), set(old)
        for path in todo:
            for edge in self._graph.edges(path):
                target = edge.resolution.path
                if (
                    target in new
                    and target not in seen
                    and (not edge.fragment or self._bundle.is_skill_file(path))
                ):
                    seen.add(target)
                    todo.append(target)
                    found.setdefault(path, []).append(target)
        return found

    @cached_property
    def destinations(self) -> list[str]:
        """The documents that the path cost is taken over."""
        if self._baseline:
            return self._baseline.destinations
        found = sorted(self.routes.keys() - {self._bundle.entry} - self._modules)
        return found or [self._bundle.entry]

    def path(self, destination: str) -> float:
        if destination not in self.routes and self._baseline:
            destination = self._twins.get(self._baseline._content(destination), destination)
            if destination not in self.routes:  # a lost route is no saving
                return self._baseline.path(destination)
        return self.routes.get(destination, (0, None))[0]

    def _content(self, path: str) -> tuple[int, str]:
        document = self._bundle.document(path)
        return self.loaded(path), document.text(0, 80) if document else ""

    @cached_property
    def _twins(self) -> dict[tuple[int, str], str]:
        """A file that was merged with its duplicate is read under the duplicate's name."""
        return {self._content(path): path for path in reversed(self.routes)}

    @cached_property
    def costs(self) -> Costs:
        routes = [self.path(destination) for destination in self.destinations]
        # The mean counts text that has left the root by its chance. The worst task reads it all.
        deferred = sum(map(self._weight, self._moved_sections.get(self._bundle.entry, ())))
        return Costs(
            self.catalog,
            self.activation,
            sum(routes) / len(routes),
            round(max(routes) + (1 - self._bundle.settings.branch_probability) * deferred),
            self.deployment,
            sum(size for _, size in self.shipped.values()),
        )


def compare(before: Bundle, after: Bundle) -> tuple[Costs, Costs]:
    """Both bundles' costs over the same destinations: those of the bundle before."""
    baseline = before.derive(Meter)
    return baseline.costs, Meter(after, baseline).costs
