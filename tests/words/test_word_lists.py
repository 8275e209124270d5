"""A word list finds what its source finds as one pattern that ignores case."""

import re

import pytest

from skillzip_lint.basics.patterns import WordList
from skillzip_lint.words import rule_words

NAMES = "COUNTER_EXAMPLE QUOTED_MATTER PROCEDURE PROHIBITION OBLIGATION ADVICE".split()
FRAMES = ("{}", "{}s", "x{}", "_{}", "é{}", "(**{}**)", "So\n{} it.", "— {}")


@pytest.mark.parametrize("name", NAMES)
def test_on_its_own_words(name):
    source = getattr(rule_words, name)
    words, plain = WordList(source), re.compile(source, re.IGNORECASE)
    texts = [f.format(word.title()) for word in re.split(r"\\b|[|()?:]", source) for f in FRAMES]
    assert any(map(words.found_in, texts))
    assert [text for text in texts if words.found_in(text) != bool(plain.search(text))] == []
