"""Finding any of many names in a text, at a cost that doesn't grow with their number."""

from collections.abc import Iterable, Iterator

_TAIL_BYTES = 3


class NameFinder:
    """File names have few different endings, so only those are searched for."""

    def __init__(self, names: Iterable[bytes]) -> None:
        self._names = set(names)
        self._lengths: dict[bytes, set[int]] = {}
        for name in sorted(self._names):
            self._lengths.setdefault(name[-_TAIL_BYTES:], set()).add(len(name))

    def find(self, data: bytes) -> Iterator[tuple[int, bytes]]:
        """Each name, wherever it stands, with its offset."""
        for tail, lengths in self._lengths.items():
            at = data.find(tail)
            while at >= 0:
                end = at + len(tail)
                for length in lengths:
                    if length <= end and (name := data[end - length : end]) in self._names:
                        yield end - length, name
                at = data.find(tail, at + 1)
