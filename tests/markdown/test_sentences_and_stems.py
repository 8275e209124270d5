"""Where sentences end, and which words are forms of one."""

import pytest

from skillzip_lint.markdown.sentences import sentences_of
from skillzip_lint.markdown.stems import stem


@pytest.mark.parametrize(
    "parts",
    [
        ["Use a tool, e.g. Make.", "Is it there?", "Stop"],
        ["Run `a. B` first.", "Never pass `(` to it.", "Go on."],
        ['Say "Stop. Now."', "**Wait.**", "Then go (once. Only once)."],
        ["Take approx. 5 of them.", "Save v1.2 too."],
        ["先保存。", "不要删除！？", "完成"],
    ],
)
def test_sentences(parts):
    assert sentences_of(" ".join(parts)) == parts


def test_the_forms_of_a_word_share_a_stem_that_no_other_has():
    families = [
        "compress compressed compresses compression",
        "document documents documented documentation",
        "deploy deploys deployed deployment",
        "copy copies copied copying",
        "stop stops stopped stopping",
    ]
    stems = [{stem(word) for word in family.split()} for family in families]
    assert [len(each) for each in stems] == [1] * len(families)
    assert len(set().union(*stems)) == len(families)
