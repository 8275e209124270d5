"""Between our lines and characters and the protocol's, whose unit the editor chooses."""

from codecs import BOM_UTF8

from lsprotocol import types
from pygls.workspace import PositionCodec

from skillzip_lint.bundle.findings import Place


class Text:
    def __init__(self, data: bytes, codec: PositionCodec) -> None:
        self._codec = codec
        # An editor hides the byte order mark. Bytes are split at just the protocol's line ends.
        self._lines = data.removeprefix(BOM_UTF8).splitlines(keepends=True)

    def range_of(self, place: Place) -> types.Range:
        """The whole line, if the place marks nothing in it."""
        number = place.line - 1
        line = self._line(number)
        end = place.end_column - 1 if place.end_column > place.column else len(line)
        return types.Range(
            self._position(number, line[: place.column - 1]), self._position(number, line[:end])
        )

    def offset_of(self, position: types.Position) -> int:
        """In bytes."""
        offset, units = sum(map(len, self._lines[: position.line])), 0
        for character in self._line(position.line):
            units += self._codec.client_num_units(character)
            if units > position.character:
                break
            offset += len(character.encode())
        return offset

    def edit_to(self, data: bytes) -> types.TextEdit:
        """One edit, from the first line that differs to the last."""
        old, new = self._lines, Text(data, self._codec)._lines
        same_start = _shared_lines(old, new)
        same_end = _shared_lines(old[same_start:][::-1], new[same_start:][::-1])
        text = b"".join(new[same_start : len(new) - same_end]).decode()
        span = types.Range(types.Position(same_start, 0), self._start_of(len(old) - same_end))
        return types.TextEdit(span, text)

    def _start_of(self, number: int) -> types.Position:
        """After a last line without a line end there is no further line."""
        if number and not self._lines[number - 1].endswith((b"\n", b"\r")):
            return self._position(number - 1, self._line(number - 1))
        return types.Position(number, 0)

    def _line(self, number: int) -> str:
        line = self._lines[number] if number < len(self._lines) else b""
        return line.decode(errors="replace").rstrip("\r\n")

    def _position(self, number: int, before: str) -> types.Position:
        return types.Position(number, self._codec.client_num_units(before))


def _shared_lines(one: list[bytes], other: list[bytes]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((number for number, (a, b) in pairs if a != b), min(len(one), len(other)))
