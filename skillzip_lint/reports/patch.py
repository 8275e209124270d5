"""Changes as a patch that `git apply` takes."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from skillzip_lint.files.tree import Change

CONTEXT = 3


def as_patch(changes: Mapping[str, Change]) -> bytes:
    return b"".join(line for path, change in changes.items() for line in _file(path, change))


def _file(path: str, change: Change) -> Iterator[bytes]:
    old_name, new_name = _quoted(f"a/{path}"), _quoted(f"b/{path}")
    yield b"diff --git %s %s\n" % (old_name, new_name)
    if change.old is None:
        yield b"new file mode 100644\n"
    if change.new is None:
        yield b"deleted file mode 100644\n"
    tab = b"\t" if " " in path else b""
    yield b"--- /dev/null\n" if change.old is None else b"--- %s%s\n" % (old_name, tab)
    yield b"+++ /dev/null\n" if change.new is None else b"+++ %s%s\n" % (new_name, tab)
    for hunk in hunks(change.old or b"", change.new or b""):
        old, new = (sum(line[:1] != sign for line in hunk.lines) for sign in (b"+", b"-"))
        yield b"@@ -%d,%d +%d,%d @@\n" % (
            hunk.old_start + bool(old),
            old,
            hunk.new_start + bool(new),
            new,
        )
        for line in hunk.lines:
            yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


class Hunk(NamedTuple):
    old_start: int
    new_start: int
    """Lines before the hunk."""
    lines: list[bytes]
    """Each with its sign in front."""


def hunks(old_data: bytes, new_data: bytes, context: int = CONTEXT) -> list[Hunk]:
    # difflib takes quadratic time on a file of repeated lines, which is just what gets fixed.
    from rapidfuzz.distance import Indel

    old, new = (re.findall(rb"[^\n]*\n|[^\n]+", data) for data in (old_data, new_data))
    numbers = {line: number for number, line in enumerate(dict.fromkeys(old + new))}
    found: list[Hunk] = []
    shown = 0
    for step in Indel.opcodes(*([numbers[line] for line in side] for side in (old, new))):
        start, end = step.src_start, step.src_end
        if step.tag == "equal":
            shown = min(start + context, end) if found else 0
            if found:
                found[-1].lines.extend(b" " + line for line in old[start:shown])
            continue
        lead = max(start - context, shown)
        if not found or lead > shown:
            found.append(Hunk(lead, step.dest_start - (start - lead), []))
        lines = found[-1].lines
        lines += (b" " + line for line in old[lead:start])
        at = len(lines)
        while at and lines[at - 1].startswith(b"+"):  # by custom, what goes comes first
            at -= 1
        lines[at:at] = (b"-" + line for line in old[start:end])
        lines += (b"+" + line for line in new[step.dest_start : step.dest_end])
        shown = end
    return found


def _quoted(name: str) -> bytes:
    raw = os.fsencode(name)
    escaped = re.sub(rb'[\x00-\x1f"\\\x7f]', lambda found: b"\\%03o" % found[0][0], raw)
    return raw if escaped == raw else b'"%s"' % escaped
