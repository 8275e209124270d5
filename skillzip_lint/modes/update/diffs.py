"""Reading a unified diff."""

import codecs
import os
from dataclasses import dataclass
from typing import NamedTuple

from unidiff import errors, patch

from skillzip_lint.basics.errors import PatchRefusedError
from skillzip_lint.basics.patterns import regex

MAX_PATCH_BYTES = 10 * 2**20

_CRLF_HEADER = regex(r"(?m)^@@ .*\r$")
_BLOB = regex(r"(?m)^index ([0-9a-f]{7,})\.\.([0-9a-f]*)")
_SIGNATURE = regex(r"\n-- \n[^-+@ \n].*\s*\Z")
_HEADER = regex(
    r"--- |\+\+\+ |@@ -\d[\d,]* \+\d[\d,]* @@|\\ |diff |[Ii]ndex:? |=+\Z|```\Z|(?:old|new) mode |"
    r"(?:new|deleted) file mode |(?:dis)?similarity index |rename (?:from|to) "
)


class Line(NamedTuple):
    sign: str
    text: str
    """Without its line feed."""


@dataclass(frozen=True)
class Hunk:
    start: int
    new_start: int
    """How many lines stood before it, and how many do after the patch."""
    lines: list[Line]
    final_newline: bool | None = None
    """Whether the file is to end in one, if the hunk changes that."""

    @property
    def old(self) -> list[str]:
        return [line.text.rstrip("\r") for line in self.lines if line.sign != "+"]

    @property
    def new(self) -> list[str]:
        return [line.text.rstrip("\r") for line in self.lines if line.sign != "-"]

    @property
    def added(self) -> list[str]:
        return [line.text.rstrip("\r") for line in self.lines if line.sign == "+"]

    @property
    def is_append(self) -> bool:
        """A diff shows no context below a change only at the end of a file."""
        signs = "".join(line.sign for line in self.lines)
        return signs[:1] == " " and signs[-1] == "+" and not signs.lstrip(" ").lstrip("+")


@dataclass(frozen=True)
class FileDiff:
    source: str | None
    target: str | None
    """The names as the diff gives them. None for a file that doesn't exist on that side."""
    hunks: list[Hunk]
    blob: str = ""
    new_blob: str = ""
    """The start of git's names for the contents that it was written against, and that it gives."""
    executable: bool | None = None
    is_rename: bool = False


def patch_text(given: str | bytes) -> str:
    if len(given) > MAX_PATCH_BYTES:
        raise PatchRefusedError(f"it is over the size limit of {MAX_PATCH_BYTES // 2**20} MiB")
    try:
        text = (given if isinstance(given, bytes) else given.encode()).decode("utf-8-sig")
    except UnicodeError as error:
        raise PatchRefusedError("it is not UTF-8") from error
    if "\0" in text:
        raise PatchRefusedError("it is not UTF-8 text (it holds NUL bytes, as UTF-16 does)")
    if "\n" not in text and "\r" in text:
        raise PatchRefusedError("its lines end in a lone carriage return; save it with LF or CRLF")
    if not text.strip():
        raise PatchRefusedError("it is empty")
    return text if text.endswith("\n") else text + "\n"


def parse_diff(text: str) -> list[FileDiff]:
    if _CRLF_HEADER.search(text):
        text = text.replace("\r\n", "\n")
    try:
        files = patch.PatchSet(text)
    except errors.UnidiffParseError as error:
        raise PatchRefusedError(f"it is not a valid unified diff: {str(error).strip()}") from error
    if not files:
        raise PatchRefusedError("it is no unified diff. To add it as text, use `--append FILE`")
    diffs = [_file_diff(file) for file in files]
    _require_no_stray_line(text, files)
    return diffs


def _require_no_stray_line(text: str, files: patch.PatchSet) -> None:
    """The parser passes over what a hunk's header doesn't count, and it would be lost."""
    read = {line.diff_line_no for file in files for hunk in file for line in hunk}
    first = min(file.diff_line_no or 1 for file in files)
    for number, line in enumerate(_SIGNATURE.sub("", text).split("\n")[first:], first + 1):
        if number not in read and line.strip() and not _HEADER.match(line):
            raise PatchRefusedError(f"its line {number} is counted by no `@@ -a,b +c,d @@` header")


def _file_diff(file: patch.PatchedFile) -> FileDiff:
    info = str(file.patch_info or "")
    if file.is_binary_file or file.is_symlink or file.is_submodule or "\ncopy from " in info:
        raise PatchRefusedError(f"{file.path}: only changes to text files are taken")
    blob, mode = _BLOB.search(info), file.target_mode
    executable = mode == "100755" if mode and mode != file.source_mode else None
    if not file and not info.startswith("diff --git"):
        raise PatchRefusedError(f"{file.path}: no hunk follows its header")
    source, target = _name(file.source_file), _name(file.target_file)
    hunks, is_rename = list(map(_hunk, file)), "\nrename from " in info
    old, new = blob.groups() if blob else ("", "")
    return FileDiff(source, target, hunks, old, new, executable, is_rename)


def _name(written: str) -> str | None:
    if written.startswith('"'):
        return os.fsdecode(codecs.escape_decode(written[1:-1].encode())[0])
    return None if written == "/dev/null" else written


def _hunk(hunk: patch.Hunk) -> Hunk:
    lines: list[Line] = []
    unended = set()
    for line in hunk:
        if line.line_type == "\\" and lines:
            unended.add(lines[-1].sign)
        elif line.line_type:
            lines.append(Line(line.line_type, line.value.removesuffix("\n").removeprefix("\ufeff")))
    if "-" in unended:
        _keep_last_line(lines)
    final_newline = False if "+" in unended else True if "-" in unended else None
    start = hunk.source_start - bool(hunk.source_length)
    return Hunk(start, hunk.target_start - bool(hunk.target_length), lines, final_newline)


def _keep_last_line(lines: list[Line]) -> None:
    """An append to a file without a final newline is written as a change of its last line."""
    last = max(index for index, line in enumerate(lines) if line.sign == "-")
    following = lines[last + 1 : last + 2]
    if [line.text.rstrip("\r") for line in following] == [lines[last].text]:
        lines[last : last + 2] = [Line(" ", lines[last].text)]
