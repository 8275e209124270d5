"""Token counts from the rank files that ship with the package, so no run needs the network."""

import os
import re
import zlib
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import count
from typing import TYPE_CHECKING

from skillzip_lint.basics.patterns import regex
from skillzip_lint.files.config.settings import Tokenizer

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
# The group keeps all but the look-ahead out of the backtracking engine, which doubles the speed.
# That engine's stack overflows on a million blanks, so a longer run than this is cut.
_SPACES = r"|\s{1,100000}(?!\S)|\s"
PIECES = {
    "cl100k_base": (
        r"(?:'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?[\p{L}]+|[\p{N}]{1,3}"
        r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s+$|\s*[\r\n])" + _SPACES
    ),
    "o200k_base": (
        f"(?:{_LEAD}{_UPPER}*{_LOWER}+{_CLITIC}|{_LEAD}{_UPPER}+{_LOWER}*{_CLITIC}"
        r"|[\p{N}]{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+)" + _SPACES
    ),
}
COMMON_BYTES = {2.5: 24_000, 4: 128_000}
"""The start of a rank file has its commonest tokens, which load much faster. These many bytes of
it mostly do for a text that has up to so many bytes for each token of its limit."""
BYTES_FOR_A_BOUND = 2.1
"""For each token of its limit. A longer text is seldom shown to fit by `most_tokens`."""
LONG_LIST = 20

_IN_ASCII = {"L": "A-Za-z", "Lu": "A-Z", "Ll": "a-z", "N": "0-9"}
_BEFORE_A_SPACE = regex(rb"(?<=[!-~])(?= )")
"""No piece spans such a place."""
_loaded: set[Tokenizer] = set()


def ranked_tokens(name: Tokenizer, most: int = 0) -> list[bytes]:
    """All of them, or those among the first `most` bytes. `ranks/NOTICE` has the format."""
    with open(os.path.join(RANKS_FOLDER, f"{name}.tokens.gz"), "rb") as file:
        data = zlib.decompressobj(wbits=31).decompress(file.read(), most)
    tokens = data[256:].split(b"\xff")
    tokens[:0] = (bytes([byte]) for byte in data[:256])
    return tokens[:-1] if most else tokens  # the last one may be cut short


@cache
def encoding(name: Tokenizer, most: int = 0) -> "tiktoken.Encoding":
    import tiktoken

    if not most:
        _loaded.add(name)
    ranks = dict(zip(ranked_tokens(name, most), count()))
    return tiktoken.Encoding(name, pat_str=PIECES[name], mergeable_ranks=ranks, special_tokens={})


def _encode(data: bytes, name: Tokenizer, most: int = 0) -> list[int]:
    # How a file was saved is no part of what it costs: hosts read it as text.
    text = data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    return (encoding(name, most) if most else encoding(name)).encode_ordinary(text)


def _parts(data: bytes) -> Iterator[bytes]:
    """No token spans the start of a heading or bullet, so the parts can be counted apart."""
    for section in _cut_before(data, b"##"):
        if section.count(b"\n- ") < LONG_LIST:
            yield section
        else:  # a fix takes items out of such a list, and the others need no new count
            yield from _cut_before(section, b"- ")


def _cut_before(data: bytes, opening: bytes) -> Iterator[bytes]:
    start = 0
    while end := data.find(b"\n" + opening, start) + 1:
        yield data[start:end]
        start = end
    yield data[start:]


@lru_cache(maxsize=2**14)
def _count_part(part: bytes, name: Tokenizer, most: int) -> int:
    return len(_encode(part, name, most)) if part else 0


@lru_cache(maxsize=4096)
def count_tokens(data: bytes, name: Tokenizer) -> int:
    """Parts of a file that was counted before, or that an edit left alone, cost nothing."""
    return sum(_count_part(part, name, 0) for part in _parts(data))


def exceeds(data: bytes, limit: int, name: Tokenizer) -> bool:
    """Most texts are shown to be within the limit with a part of the tokenizer, or none of it."""
    is_short = limit < len(data) < BYTES_FOR_A_BOUND * limit
    if is_short and not encoding.cache_info().currsize and most_tokens(data, name) <= limit:
        return False
    fitting = (most for ratio, most in COMMON_BYTES.items() if len(data) < ratio * limit)
    # Pairs are merged in the order of their ranks, so the later ranks can only lower a count.
    tries = (0,) if name in _loaded else (*fitting, 0)
    return all(_counts_past(data, limit, name, most) for most in tries)


def most_tokens(data: bytes, name: Tokenizer) -> int:
    """A bound that needs no tiktoken: a common piece is one token, and any other byte may be."""
    data = data.replace(b"\r\n", b"\n")
    plain = b"".join([each for each in _BEFORE_A_SPACE.split(data) if each.isascii()])
    pieces = re.sub(r"\\p\{(\w+)\}", lambda found: _IN_ASCII.get(found[1], ""), PIECES[name])
    common = _common_tokens(name)
    return len(data) - sum(len(p) - 1 for p in re.findall(pieces.encode(), plain) if p in common)


@cache
def _common_tokens(name: Tokenizer) -> set[bytes]:
    return set(ranked_tokens(name, max(COMMON_BYTES.values())))


def _counts_past(data: bytes, limit: int, name: Tokenizer, most: int) -> bool:
    counted, left = 0, len(data)
    for part in _parts(data):
        if counted > limit or counted + left <= limit:  # a token is at least one byte
            break
        counted, left = counted + _count_part(part, name, most), left - len(part)
    return counted > limit


@lru_cache(maxsize=64)
def lines_within(data: bytes, limit: int, name: Tokenizer) -> int:
    """How many whole lines the first `limit` tokens hold."""
    if not exceeds(data, limit, name):
        return data.count(b"\n") + 1
    return encoding(name).decode_bytes(_encode(data, name)[:limit]).count(b"\n")
