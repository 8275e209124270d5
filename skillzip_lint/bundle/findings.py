"""What rules report, and the edits that findings carry."""

from collections.abc import Iterable, Mapping
from enum import IntEnum
from typing import Literal, NamedTuple

from skillzip_lint.files.config.settings import Severity
from skillzip_lint.files.formats.lock_file import Removal
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.passages import Passage

EXCERPT_BYTES = 240
REFUSED = "refused by the audit"


class Place(NamedTuple):
    path: str
    line: int = 1
    column: int = 1
    excerpt: str = ""
    """The source line, or the part of a long one that the place is in."""
    marked: tuple[int, int] = (0, 0)
    """The characters of the excerpt that are meant."""
    offset: int = 0
    note: str = ""

    @property
    def end_column(self) -> int:
        return self.column + self.marked[1] - self.marked[0]


def place_in(document: Document, start: int, end: int, note: str = "") -> Place:
    line_start, line_end = document.line_start(start), document.line_end(start)
    low = line_start if start - line_start < EXCERPT_BYTES // 2 else start - EXCERPT_BYTES // 4
    high = min(line_end, low + EXCERPT_BYTES)
    lead = "…" if low > line_start else ""
    excerpt = lead + document.text(low, high).rstrip()
    first = len(lead + document.text(low, start))
    last = min(len(lead + document.text(low, min(end, high))), len(excerpt))
    if line_end - high > len(b"\r\n"):
        excerpt += "…"
    column = document.column_of(start)
    return Place(
        document.path, document.line_of(start), column, excerpt, (first, last), start, note
    )


def place_of_passage(passage: Passage, note: str = "") -> Place:
    return place_in(passage.document, passage.start, passage.end, note)


def place_of_text(path: str, source: str, text: str) -> Place:
    """Where a quoted value stands in a config file."""
    for number, line in enumerate(source.splitlines(), 1):
        at = max(line.find(f'"{text}"'), line.find(f"'{text}'")) + 1
        if at:
            return Place(path, number, at + 1, line, (at, at + len(text)))
    return Place(path)


class Splice(NamedTuple):
    path: str
    start: int
    end: int
    text: bytes = b""
    whole_lines: bool = False
    """A removal of lines, after which the blank lines around them are not left doubled."""


def spliced(data: bytes, start: int, end: int, splices: Iterable[Splice]) -> bytes:
    """A stretch of `data` with these splices made. They lie within it, in order and apart."""
    parts: list[bytes] = []
    for splice in splices:
        parts += (data[start : splice.start], splice.text)
        start = splice.end
    return b"".join([*parts, data[start:end]])


class Witness(NamedTuple):
    kind: str
    """literal, coverage or environment; with `--reword` also model, merged or procedure."""
    path: str
    line: int
    offset: int = 0
    guarantee: str = ""
    sha256: str = ""


class Stage(IntEnum):
    """The order in which edits are made. Each stage is planned on the result of the last."""

    REPAIR = 0
    MERGE_FILES = 1
    REMOVE = 2
    LINK = 3
    SHARE = 4
    DEFER = 5
    LAYOUT = 6
    REROUTE = 7
    REWORD = 8
    """These two are for `--reword`, and the planner gives them their turn."""
    SPLIT = 9


class SplitGain(NamedTuple):
    """What `--split` does to one SKILL.md."""

    before: int
    after: int
    sections: int

    def __str__(self) -> str:
        moves = "1 section moves" if self.sections == 1 else f"{self.sections:,} sections move"
        return f"{self.before:,} to {self.after:,} tokens; {moves}, none is lost"


class Edit(NamedTuple):
    """One change that is made whole or not at all."""

    stage: Stage
    splices: tuple[Splice, ...]
    files: Mapping[str, bytes | None] = {}
    """Files that it creates or deletes."""
    tokens: int = 0
    """Saved."""
    deferred: int = 0
    witness: Witness | None = None
    records: tuple[Removal, ...] = ()
    """What it adds to the lock."""
    settles: tuple[Removal, ...] = ()
    """What it takes out of the lock."""
    restores: tuple[str, ...] = ()
    """The text that it puts back."""

    # Findings that share one edit are told by its identity.
    def __eq__(self, other: object) -> bool:
        return self is other

    def __ne__(self, other: object) -> bool:
        return self is not other

    def __hash__(self) -> int:
        return id(self)


class Finding(NamedTuple):
    place: Place
    message: str
    hint: str = ""
    related: tuple[Place, ...] = ()
    edit: Edit | None = None
    severity: Severity | None = None
    """None until the rule's own is filled in."""
    rule: str = ""
    kept: str = ""
    """Why a copy was left in place."""
    done: str = ""
    """What its edit does, for the report after a fix."""
    witness: Witness | None = None
    """Its own, where several findings share one edit."""
    status: Literal["", "new", "existing"] = ""
    """Whether the base had it too, if there is one to compare with."""
    split: SplitGain | None = None
    measure: str = ""
    size: int = 0
    """What is over a limit, and its tokens. A baseline excuses that size and no more."""


class MadeEdit(NamedTuple):
    rule: str
    path: str
    line: int
    """In the file as it was before the fix."""
    message: str
    stage: Stage
    tokens: int
    deferred: int
    witness: Witness | None
    """Its line is in the file as it is after the fix."""
