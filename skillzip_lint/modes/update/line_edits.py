"""A file as lines, and changes to them that leave every other byte alone."""

import hashlib
import re
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from skillzip_lint.basics.grouping import grouped
from skillzip_lint.files.formats.lock_file import Removal
from skillzip_lint.modes.update.diffs import Line


class Placed(NamedTuple):
    """A hunk that has found its place: `lines` stand for the file's lines `start` to `end`."""

    path: str
    start: int
    end: int
    lines: Sequence[Line]
    """Those with no sign are the patch's context, put back where a fix had removed it."""
    dropped: tuple[Removal, ...] = ()
    """The lock's records of removed text that the hunk deletes or puts back."""
    note: str = ""


class Patched(NamedTuple):
    data: bytes
    added: set[int]
    """The numbers of the lines that the patch adds."""
    put_back: set[int]
    """And of those that a fix had removed."""


class Text:
    def __init__(self, data: bytes) -> None:
        self._data = data
        text = data.decode(errors="surrogateescape")
        self._bom = "\ufeff" if text.startswith("\ufeff") else ""
        self._raw: list[str] = re.findall(r"[^\n]*\n|[^\n]+", text[len(self._bom) :])
        self._newline = "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"
        self.lines = [line.removesuffix("\n").removesuffix("\r") for line in self._raw]

    @cached_property
    def numbers(self) -> dict[str, list[int]]:
        """Where each line stands, counted from 0."""
        return grouped(range(len(self.lines)), self.lines.__getitem__)

    def is_blob(self, name: str) -> bool:
        """Whether git's name for these bytes starts so."""
        stored = b"blob %d\0%s" % (len(self._data), self._data)
        digest = hashlib.sha1(stored, usedforsecurity=False).hexdigest()
        return bool(name) and digest.startswith(name)

    def find(self, lines: list[str]) -> list[int]:
        """Each place at which these lines start."""
        rarest = min(range(len(lines)), key=lambda n: len(self.numbers.get(lines[n], ())))
        starts = (index - rarest for index in self.numbers.get(lines[rarest], ()))
        return [at for at in starts if at >= 0 and self.lines[at : at + len(lines)] == lines]

    def ends_of(self, lines: list[str]) -> list[int]:
        """Each place at which these lines end, or as many of the last of them as can be found."""
        tails = (lines[skipped:] for skipped in range(len(lines)))
        return next(filter(None, ([at + len(t) for at in self.find(t)] for t in tails)), [])

    def patched(
        self,
        placed: Sequence[Placed],
        final_newline: bool | None = None,
        applied: Collection[int] = (),
    ) -> Patched:
        """The places are in order and apart. The `applied` lines, from 0, count as added too."""
        out: list[str] = []
        added, put_back = set[int](), set[int]()
        at = 0

        def keep(start: int, end: int) -> None:
            added.update(len(out) + 1 + n - start for n in range(start, end) if n in applied)
            out.extend(self._raw[start:end])

        for each in placed:
            keep(at, each.start)
            at = each.start
            for sign, text in each.lines:
                if sign == " ":
                    keep(at, at + 1)
                elif sign != "-":
                    out.append(text.rstrip("\r") + self._newline if self._raw else text + "\n")
                    (added if sign == "+" else put_back).add(len(out))
                at += sign in (" ", "-")
        keep(at, len(self._raw))
        out = [line if line.endswith("\n") else line + self._newline for line in out]
        if final_newline is None:
            final_newline = not self._raw or self._raw[-1].endswith("\n")
        if out and not final_newline:
            out[-1] = out[-1].removesuffix("\n").removesuffix("\r")
        data = (self._bom + "".join(out)).encode(errors="surrogateescape")
        return Patched(data, added, put_back)
