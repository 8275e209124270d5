"""What became of lines that a diff expects in a file, and that a fix has taken out of it."""

from functools import cached_property
from typing import NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.basics.grouping import grouped
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.bundle.read_order import read_first
from skillzip_lint.edits.share.module_text import is_module
from skillzip_lint.files.formats.lock_file import Removal
from skillzip_lint.markdown.document import Document
from skillzip_lint.modes.update.line_edits import Text


class RemovedRun(NamedTuple):
    """A run of a hunk's old lines that may no longer be in the file."""

    start: int
    end: int
    """Either may lie beyond the hunk, which then shows only a part of the text."""
    removals: tuple[Removal, ...] = ()
    moved_to: str = ""

    @property
    def is_heading(self) -> bool:
        """One that removals left empty."""
        return not (self.removals or self.moved_to)

    def may_be_under(self, headings: tuple[str, ...]) -> bool:
        return bool(self.moved_to) or any(e.place.headings == headings for e in self.removals)


class RemovedLines:
    def __init__(self, bundle: Bundle, document: Document) -> None:
        self._bundle, self._document = bundle, document
        local = bundle.local(document.path)
        self.removals = [each for each in bundle.removals if each.place.path == local]

    def in_hunk(self, old: list[str]) -> dict[int, RemovedRun]:
        """For each of these lines that a fix may have taken out, the text that it was part of."""
        found: dict[int, RemovedRun] = {}
        for index, line in enumerate(old):
            if not line.strip() or index in found:
                continue
            if removed := self._removed(old, index):
                shown = range(max(removed.start, index), min(removed.end, len(old)))
                found |= dict.fromkeys(shown, removed)
            elif line in self._headings:
                found[index] = RemovedRun(index, index + 1)
            elif path := self.holder_of([line]):
                found[index] = RemovedRun(index, index + 1, moved_to=path)
        return found

    def _removed(self, old: list[str], index: int) -> RemovedRun | None:
        for lines, number, removals in self._by_line.get(old[index], ()):
            start = index - number
            if old[max(start, 0) : start + len(lines)] == lines[max(-start, 0) : len(old) - start]:
                return RemovedRun(start, start + len(lines), removals)
        return None

    @cached_property
    def _by_line(self) -> dict[str, list[tuple[list[str], int, tuple[Removal, ...]]]]:
        longest_first = sorted(self.removals, key=lambda each: -len(each.text))
        found: dict[str, list[tuple[list[str], int, tuple[Removal, ...]]]] = {}
        for text, removals in grouped(longest_first, lambda each: each.text).items():
            lines = text.split("\n")
            for number, line in enumerate(lines):
                found.setdefault(line, []).append((lines, number, tuple(removals)))
        return found

    @cached_property
    def _headings(self) -> set[str]:
        return {line for each in self.removals for line in each.place.headings}

    def holder_of(self, lines: list[str]) -> str:
        """A file that this one leads to, and that holds these lines."""
        return next((path for path, text in self.linked.items() if text.find(lines)), "")

    @cached_property
    def linked(self) -> dict[str, Text]:
        """The documents that only this one links, such as its moved sections, and theirs."""
        graph, found = self._bundle.derive(Graph), dict[str, Text]()
        todo = [self._document.path]
        for source in todo:
            for edge in graph.edges(source):
                path = edge.resolution.path
                is_own = edge.is_link and path in self._bundle.files and path not in todo
                document = (
                    self._bundle.document(path) if is_own and paths.is_markdown(path) else None
                )
                if document and all(
                    each.source == source or each.fragment for each in graph.incoming.get(path, ())
                ):
                    found[path] = Text(document.data)
                    todo.append(path)
        return found

    @cached_property
    def modules(self) -> set[str]:
        """The shared modules that a fix made this file read."""
        bundle = self._bundle
        first = map(bundle.document, bundle.derive(read_first).get(self._document.path, ()))
        return {document.path for document in first if document and is_module(document)}

    @cached_property
    def read_first_lines(self) -> set[int]:
        """The lines, from 0, that send the reader to those."""
        edges = self._bundle.derive(Graph).edges(self._document.path)
        starts = (e.reference.used_at for e in edges if e.resolution.path in self.modules)
        return {self._document.line_of(start) - 1 for start in starts}
