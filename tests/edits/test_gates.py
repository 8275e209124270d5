"""The exact gates and the candidate finder, on the labelled pairs."""

import sys
from collections import Counter

import pytest

from helpers import PROJECT
from judges import review
from skillzip_lint.edits.reword.candidates import MAX_PARTNERS, similar

sys.path.append(str(PROJECT))
from benchmarks.paraphrases import Pair, found, load

PAIRS = load()
SAME = [pair for pair in PAIRS if pair.label == "same"]
TRAPS = [pair for pair in PAIRS if pair.label != "same"]


def test_half_of_the_pairs_are_traps_of_six_kinds_in_two_languages():
    assert len(TRAPS) >= len(SAME) >= 100
    assert len(Counter((pair.label, pair.language) for pair in TRAPS)) == 12


def test_the_gates_stop_every_trap():
    assert [pair for pair in TRAPS if pair.passes_the_gates] == []


@pytest.mark.parametrize(
    "texts",
    [
        ("Always validate all inputs.", "Always validate your own inputs."),
        ("Keep the logs.", "Keep failed logs."),
        ("Always make images smaller.", "Always shrink large images."),
        (
            "If the source is newer than the copy, sync.",
            "If the copy is newer than the source, sync.",
        ),
        ("It is essential to rotate the keys.", "It is helpful to rotate the keys."),
        ("Always wait a minute.", "Always wait an hour."),
        ("Always double the timeout.", "Always triple the timeout."),
        ("Python must be used.", "Rust must be used."),
        ("Always make the calls stateful.", "Always make the calls stateless."),
        ("必须提交锁文件。", "必须忽略锁文件。"),
    ],
)
def test_the_gates_stop_a_difference_that_has_no_plain_mark(texts):
    assert not Pair("trap", *texts).passes_the_gates


def test_most_paraphrases_are_found_and_pass():
    assert len(found(SAME)) >= 0.9 * len(SAME)
    assert sum(pair.passes_the_gates for pair in SAME) >= 0.65 * len(SAME)


@pytest.mark.parametrize("order", [slice(1, None), slice(None, 0, -1)], ids=["as is", "swapped"])
def test_a_judge_that_accepts_everything_removes_no_trap(make_repo, order):
    def body(pair):
        return "## Rules\n\n{}\n\n{}\n".format(*pair[order])

    skills = {f"s{number}/SKILL.md": body(pair) for number, pair in enumerate([SAME[0], *TRAPS])}
    repo = review(make_repo(skills), pair="equivalent", type="rule")
    edits = repo.report("--reword", "--diff", "--select", "restated", "--jobs", "1")["edits"]
    assert [edit["path"] for edit in edits if edit["witness"]["kind"] == "model"] == ["s0/SKILL.md"]


def test_candidates_grow_with_the_texts_and_not_with_their_pairs():
    texts = [f"Always stack crate {'abcdefghij'[n % 10] * 3} by the door." for n in range(300)]
    assert len(similar(texts)) <= MAX_PARTNERS * len(texts)
