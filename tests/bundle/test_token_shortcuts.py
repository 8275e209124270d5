"""The tokenizer's shortcuts give what tiktoken's own definitions give."""

import random
import subprocess
import sys

import pytest
import tiktoken
from tiktoken_ext import openai_public

from helpers import filler, skill
from skillzip_lint.bundle.costs import tokens

NAMES = ("cl100k_base", "o200k_base")
PIECES = [" ", "\n", "\r", "\t", "'s", "a", "B", "1", "中", "\u3000", ".", "/", "\u0301", "\x85"]


def samples():
    rng = random.Random(1)
    return [
        filler(1, 20),
        *("".join(rng.choices(PIECES, k=rng.randrange(12))) for _ in range(3000)),
    ]


@pytest.mark.parametrize("name", NAMES)
def test_the_faster_pattern_cuts_text_as_the_original_does(name, monkeypatch):
    ours = tokens.encoding(name)
    monkeypatch.setattr(openai_public, "load_tiktoken_bpe", lambda *_, **__: ours._mergeable_ranks)
    original = tiktoken.Encoding(**getattr(openai_public, name)())
    common = [tokens.encoding(name, most) for most in tokens.COMMON_BYTES.values()]
    for text in samples():
        assert ours.encode_ordinary(text) == original.encode_ordinary(text), repr(text)
        least = min(len(each.encode_ordinary(text)) for each in common)
        assert least >= len(ours.encode_ordinary(text)), repr(text)


@pytest.mark.parametrize("name", NAMES)
def test_sections_that_are_counted_apart_add_up_to_the_whole(name):
    rng, texts = random.Random(2), samples()
    for _ in range(3000):
        text = rng.choice(("\n##", "\r\n## ", "\n\n###", "\n- ", " \r\n- ")).join(
            rng.sample(texts, 3)
        )
        whole = tokens.encoding(name).encode_ordinary(text.replace("\r\n", "\n"))
        assert tokens.count_tokens(text.encode(), name) == len(whole), repr(text)


def test_exceeds_is_exact_before_the_whole_tokenizer_is_loaded(monkeypatch):
    data = filler(2, 40).encode()
    count = tokens.count_tokens(data, "cl100k_base")
    monkeypatch.setattr(tokens, "_loaded", set())
    answers = [
        tokens.exceeds(data, limit, "cl100k_base") for limit in (count - 1, count, count * 2)
    ]
    assert answers == [True, False, False]


@pytest.mark.parametrize("name", NAMES)
def test_the_bound_is_never_below_the_count(name):
    rng = random.Random(3)
    pieces = [*PIECES, " ", " the", "The", "in", "**", "\r\n", "  ", "123", "é", "\ufeff", "\x1c"]
    for _ in range(10_000):
        data = "".join(rng.choices(pieces, k=rng.randrange(10))).encode()
        assert tokens.most_tokens(data, name) >= tokens.count_tokens(data, name), data
    assert tokens.most_tokens(b"Read the file, and then run it.\r\n", name) == 9


def test_a_skill_of_middling_size_is_checked_without_tiktoken(tmp_path):
    lines = (f"Read the file for part {n}, and then check what it says.\n\n" for n in range(130))
    (tmp_path / "SKILL.md").write_text(skill("pdf", "".join(lines)))
    check = [sys.executable, "-X", "importtime", "-m", "skillzip_lint", "--no-cache"]
    run = subprocess.run([*check, "--select", "over-budget", tmp_path], capture_output=True)
    assert (tmp_path / "SKILL.md").stat().st_size > 7000
    assert run.returncode == 0 and b"costs.tokens" in run.stderr
    assert b"tiktoken" not in run.stderr


def test_more_blanks_than_the_pattern_engine_has_stack_for():
    assert 8000 < tokens.count_tokens(b" " * 1_100_000 + b"x", "cl100k_base") < 9000


@pytest.mark.parametrize("name", NAMES)
def test_exceeds_is_exact_when_it_counts_only_the_start(name):
    data = "".join(f"## Part {n}\r\n\n{filler(n, 1)}.  \n" for n in range(30)).encode()
    count = tokens.count_tokens(data, name)
    limits = range(count - 3, len(data) + 3, 3)
    assert [limit for limit in limits if tokens.exceeds(data, limit, name)] == [count - 3]
