"""Token counts from the rank files that ship with the package, so no run needs the network."""

import os
import zlib
from binascii import a2b_base64
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from skillzip_lint.config.settings import Tokenizer

if TYPE_CHECKING:
    import tiktoken

RANKS_FOLDER = os.path.join(os.path.dirname(__file__), "ranks")

# How each encoding cuts text into pieces: part of its definition, like its ranks.
_CLITIC = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
_LEAD, _UPPER, _LOWER = (
    r"[^\r\n\p{L}\p{N}]?",
    r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]",
    r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]",
)
PIECES = {
    "cl100k_base": (
        r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\p{N}{1,3}+| ?[^\s\p{L}\p{N}]++[\r\n]*+"
        r"|\s++$|\s*[\r\n]|\s+(?!\S)|\s"
    ),
    "o200k_base": (
        f"{_LEAD}{_UPPER}*{_LOWER}+{_CLITIC}|{_LEAD}{_UPPER}+{_LOWER}*{_CLITIC}"
        r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
    ),
}


def rank_file(name: Tokenizer) -> bytes:
    with open(os.path.join(RANKS_FOLDER, f"{name}.tiktoken.gz"), "rb") as file:
        return zlib.decompress(file.read(), wbits=31)


@cache
def encoding(name: Tokenizer) -> "tiktoken.Encoding":
    import tiktoken

    tokens = rank_file(name).split()[::2]  # the ranks beside them count up from 0
    ranks = dict(zip(map(a2b_base64, tokens), range(len(tokens)), strict=True))
    return tiktoken.Encoding(name, pat_str=PIECES[name], mergeable_ranks=ranks, special_tokens={})


def _encode(data: bytes, name: Tokenizer) -> list[int]:
    # How a file was saved is no part of what it costs: hosts read it as text.
    text = data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    return encoding(name).encode_ordinary(text)


@lru_cache(maxsize=4096)
def count_tokens(data: bytes, name: Tokenizer) -> int:
    return len(_encode(data, name)) if data else 0


def exceeds(data: bytes, limit: int, name: Tokenizer) -> bool:
    """A token is at least one byte, so short texts never load the tokenizer."""
    return len(data) > limit and count_tokens(data, name) > limit


@lru_cache(maxsize=64)
def lines_within(data: bytes, limit: int, name: Tokenizer) -> int:
    """How many whole lines the first `limit` tokens hold."""
    if not exceeds(data, limit, name):
        return data.count(b"\n") + 1
    return encoding(name).decode_bytes(_encode(data, name)[:limit]).count(b"\n")
