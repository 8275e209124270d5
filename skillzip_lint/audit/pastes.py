"""Which pieces of a file may go because it held them twice."""

from collections import Counter
from itertools import pairwise

from skillzip_lint.audit.page import Piece


def pasted_pieces(old: list[Piece], new: list[Piece]) -> set[Piece]:
    """Each still stands under the same headings, and stood there twice with the same neighbour.

    A block that comes again between other steps has other neighbours, and so is no paste.
    """
    pairs = Counter((_said(first), _said(second)) for first, second in pairwise(old))
    standing = set(map(_said, new))
    return {
        piece
        for pair in pairwise(old)
        if pairs[_said(pair[0]), _said(pair[1])] > 1
        for piece in pair
        if _said(piece) in standing
    }


def doubled_sections(pieces: list[Piece]) -> set[tuple[str, ...]]:
    paths = Counter((*p.section, p.words) for p in pieces if p.kind == "heading")
    return {path for path, count in paths.items() if count > 1}


def _said(piece: Piece) -> tuple[object, ...]:
    return piece.kind, piece.words, piece.section, piece.links
