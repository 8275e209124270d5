"""Which pieces of a file may go because it held them twice."""

from collections import Counter
from itertools import pairwise
from operator import attrgetter

from skillzip_lint.audit.page import Piece

_said = attrgetter("kind", "words", "section", "links")


def pasted_pieces(old: list[Piece], new: list[Piece]) -> set[Piece]:
    """Each still stands under the same headings, and stood there twice with the same neighbour.

    A block that comes again between other steps has other neighbours, and so is no paste.
    """
    neighbours = list(pairwise(map(_said, old)))
    uses, standing = Counter(neighbours), set(map(_said, new))
    return {
        piece
        for pair, said in zip(pairwise(old), neighbours, strict=True)
        if uses[said] > 1
        for piece in pair
        if _said(piece) in standing
    }


def doubled_sections(pieces: list[Piece]) -> set[tuple[str, ...]]:
    paths = Counter((*p.section, p.words) for p in pieces if p.kind == "heading")
    return {path for path, count in paths.items() if count > 1}
