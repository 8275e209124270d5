"""A file that a patch changes."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

from skillzip_lint.basics.errors import PatchRefusedError
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.edits.lock.recorded_places import Leaves
from skillzip_lint.markdown.document import Document
from skillzip_lint.modes.update.diffs import Hunk
from skillzip_lint.modes.update.line_edits import Text
from skillzip_lint.modes.update.removed_lines import RemovedLines


@dataclass
class Target:
    bundle: Bundle
    path: str
    text: Text
    is_base: bool
    """The diff is known to be written against these very bytes, or no fix ever changes them."""

    @cached_property
    def document(self) -> Document:
        document = self.bundle.document(self.path)
        if not document:
            raise PatchRefusedError(
                f"{self.name} can't be read: {self.bundle.unreadable[self.path]}"
            )
        return document

    @cached_property
    def removed_lines(self) -> RemovedLines:
        return RemovedLines(self.bundle, self.document)

    def is_heading(self, line: int) -> bool:
        return self.text.lines[line][:1] == "#" and self.headings_at(line) != self.headings_at(
            line - 1
        )

    def headings_at(self, line: int) -> tuple[str, ...]:
        """Those that this line, counted from 0, stands under or is."""
        return headings_at(self.document, line)

    @property
    def name(self) -> str:
        return self.bundle.local(self.path)

    def refusal(self, hunk: Hunk, reason: str) -> PatchRefusedError:
        return PatchRefusedError(f"{self.name}, the hunk at line {hunk.start + 1}: {reason}")


def headings_at(document: Document, line: int) -> tuple[str, ...]:
    index = bisect_right(document.headings, line + 1, key=lambda each: document.line_of(each.start))
    return document.derive(Leaves).paths[document.headings[index - 1] if index else None]
