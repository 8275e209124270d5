"""What the parts of the pull-request report share: the size limit, links and folds."""

from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import quote

from skillzip_lint.reports.markdown_escaping import cell
from skillzip_lint.reports.summary import Line

COMMENT_BYTES = 60_000
STEP_SUMMARY_BYTES = 1_000_000
IN_SIGHT = 5
"""So many changes, and so many findings, are shown. The others are folded away."""
FRAME_BYTES = 2_500
"""Kept free for the words around the lists."""


@dataclass(frozen=True)
class Setting:
    """What the one who renders knows for certain."""

    files_url: str = ""
    """The address of the repository's files at the commit that was checked."""
    limit: int = COMMENT_BYTES
    rest: str = "`skillzip-lint` and `skillzip-lint --diff` print everything"
    """Where to find what was cut, in Markdown."""
    applied: str = ""
    """Where the fix was made, in Markdown, if it was."""


class Room:
    """Hands out the size limit, and remembers what didn't fit."""

    def __init__(self, limit: int) -> None:
        self._left = limit - FRAME_BYTES
        self.cut: list[str] = []

    def take(self, pieces: Iterable[str], total: int, what: str, share: float = 1) -> list[str]:
        taken, floor = [], self._left * (1 - share)
        for piece in pieces:
            size = len(piece.encode()) + 2
            if self._left - size < floor:
                break
            taken.append(piece)
            self._left -= size
        if len(taken) < total:
            self.cut.append(f"{total - len(taken):,} of {total:,} {what}")
        return taken


def link(line: Line, setting: Setting) -> str:
    label = cell(f"{line.path}:{line.number}")
    if not setting.files_url or ".." in line.path.split("/"):
        return label
    # Without `plain`, GitHub renders a Markdown file and ignores the line.
    address = f"{setting.files_url}/{quote(line.path, errors='replace')}?plain=1#L{line.number}"
    return f"[{label}]({address})"


def folded(title: str, blocks: list[str]) -> list[str]:
    return [f"<details><summary>{title}</summary>", *blocks, "</details>"] if blocks else []
