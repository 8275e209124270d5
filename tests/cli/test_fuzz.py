"""Random input for the reference extractor and the span editor, and what it has found.

`FUZZ_SECONDS=60 pytest tests/test_fuzz.py` goes on to new seeds for that long in each test.
"""

import itertools
import os
import random
import time

import pytest

from helpers import skill
from skillzip_lint.basics.errors import UnreadableError
from skillzip_lint.bundle.findings import Edit, Splice, Stage
from skillzip_lint.engine.fix.splicing import Shift, apply, compatible, settle
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.front_matter_parser import BOM
from skillzip_lint.markdown.references import link_references, mention, path_words

QUICK_SEEDS = 1000
SECONDS = float(os.environ.get("FUZZ_SECONDS", 0))

PIECES = [
    *(
        "a.md",
        "a.md",
        "r/b.md",
        "../c.py",
        "a",
        "x y.md",
        "é.md",
        "参考",
        "。",
        "😀",
        "%20",
        "&amp;",
    ),
    *("[", "]", "(", ")", "](", "]: ", "![", "[a]", "[a](", "[a.md](a.md)", "[a]: a.md", "[b][a]"),
    *("<", ">", '<a href="', '<img src="a.md">', '">', "<!--", "-->", ' "', '"', "'", "\\", "#"),
    *("`", "```", "*", "**", "_", "|", "| - |", "- ", "1. ", "> ", "# ", "---", ":", ".", "/", "@"),
    *(" ", " ", "    ", "\t", "\n", "\n", "\n\n", "\u00a0", "{baseDir}/", "${X}", "https://h/"),
]


def seeds():
    if not SECONDS:
        return range(QUICK_SEEDS)
    deadline = time.monotonic() + SECONDS
    return itertools.takewhile(lambda _: time.monotonic() < deadline, itertools.count())


def soup(seed):
    rng = random.Random(seed)

    def some(most):
        return "".join(rng.choices(PIECES, k=rng.randrange(most)))

    path = rng.choice(PIECES[:8]) + some(2)
    title = rng.choice(["", f' "{some(4)}"'])
    link = f"[{some(4)}]({some(2)}{path}{title})"
    return f"{some(8)}{rng.choice([link, ''])}{some(8)}\n"


def references(data):
    return link_references(Document("a.md", data))


def check_references(text):
    data = text.encode()
    found = references(data)
    for start, word in path_words(data):
        reference = mention(Document("a.md", data), start, word)
        assert data[reference.start : reference.end].decode() == word
    for reference in found:
        assert 0 <= reference.start <= reference.end <= len(data)
        if data[reference.start : reference.end] == reference.text.encode():
            # What a repair does: the link, and only the link, must now lead elsewhere.
            mended = references(data[: reference.start] + b"q_" + data[reference.start :])
            expected = [f"q_{r.text}" if r.start == reference.start else r.text for r in found]
            assert [each.text for each in mended] == expected
        else:
            assert any(sign in text for sign in ("\\", "&", "<!--")), "the path was not located"
    saved_on_windows = BOM + data.replace(b"\n", b"\r\n")
    assert [(r.text.replace("\r", ""), r.form) for r in references(saved_on_windows)] == [
        (r.text, r.form) for r in found
    ]
    assert [w for _, w in path_words(saved_on_windows)] == [w for _, w in path_words(data)]


def test_the_reference_extractor():
    for seed in seeds():
        try:
            check_references(soup(seed))
        except UnreadableError:
            pass
        except Exception as error:
            error.add_note(f"seed {seed}: {soup(seed)!r}")
            raise


def edited_lines(seed):
    """A file of numbered and blank lines, and edits that remove, replace or add some of them."""
    rng = random.Random(seed)
    newline, top = rng.choice([b"\n", b"\r\n"]), rng.choice([b"", BOM])
    lines = [rng.choice([b"", b"", b" ", *[b"L%d" % n] * 4]) + newline for n in range(9)]
    lines = lines[: rng.randrange(1, 10)]
    if rng.random() < 0.3:
        lines[-1] = lines[-1].removesuffix(newline)
    starts = list(itertools.accumulate(map(len, lines), initial=len(top)))
    filled, splices = [n for n, line in enumerate(lines) if line.strip()], []
    for number in range(rng.randrange(1, 5) if filled else 0):
        first, last = (
            sorted(rng.choices(filled, k=2)) if rng.random() < 0.3 else [rng.choice(filled)] * 2
        )
        start, end, text = starts[first], starts[last + 1], b"N%d" % number + newline
        removal = Splice("f", start, end, whole_lines=True)
        others = Splice("f", start, end, text), Splice("f", start, start, text)
        splices.append(rng.choice([removal, removal, removal, *others]))
    return top + b"".join(lines), splices


def check_splices(data, offered):
    chosen = [edit.splices[0] for edit in compatible(Edit(Stage.REMOVE, (s,)) for s in offered)]
    settled = settle(data, chosen)
    result, plain = apply(data, settled), apply(data, sorted(chosen))
    assert all(a.start <= a.end <= b.start for a, b in itertools.pairwise(settled))
    assert result.startswith(BOM) == data.startswith(BOM)
    text, plain = result.removeprefix(BOM), plain.removeprefix(BOM)
    assert [x for x in text.splitlines() if x.strip()] == [
        x for x in plain.splitlines() if x.strip()
    ]
    assert text.count(b"\r") == text.count(b"\n") * (b"\r" in data) or b"\n" not in data
    if text.strip() and all(splice.whole_lines for splice in chosen):
        assert result.endswith(b"\n") == data.endswith(b"\n")
        for first, second in itertools.pairwise(text.split()):
            between = data[data.index(first) : data.index(second)].splitlines()
            if not all(line.strip() for line in between):  # two paragraphs never become one
                assert text[text.index(first) : text.index(second)].count(b"\n") > 1
    shift = Shift(settled)
    for word in set(text.split()) & set(data.removeprefix(BOM).split()):
        assert shift.forward(data.index(word)) == result.index(word)
        assert shift.backward(result.index(word)) == data.index(word)


def test_the_span_editor():
    for seed in seeds():
        try:
            check_splices(*edited_lines(seed))
        except Exception as error:
            error.add_note(f"seed {seed}: {edited_lines(seed)}")
            raise


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('[a](../R/b.md "[c](../R/b.md)")', '[a](../r/b.md "[c](../R/b.md)")'),
        ("[![a](i.png)](../R/b.md)", "[![a](i.png)](../r/b.md)"),
        ("[a](\n  ../R/b.md)", "[a](\n  ../r/b.md)"),
        ('[a]\n\n[a]: <../R/b.md> "]: ../R/b.md"', '[a]\n\n[a]: <../r/b.md> "]: ../R/b.md"'),
        (r"[a](\../R/b.md)", None),
        (r'[a](../R/b\.md "../R/b.md")', None),
    ],
)
def test_a_repair_writes_the_destination_or_nothing(make_repo, before, after):
    repo = make_repo({"r/SKILL.md": before + "\n", "r/b.md": "# B\n", "r/i.png": b""})
    assert repo.fix() == ({"r/SKILL.md": skill("r", after + "\n")} if after else {})


def test_a_path_that_ends_a_bold_sentence():
    assert path_words(b"**Read references/a.md.** Then src/**") == [
        (7, "references/a.md"),
        (31, "src/**"),
    ]


@pytest.mark.parametrize("blank", [b"\n", b" \n", b"\t\n"])
def test_removals_around_a_blank_line_leave_two_paragraphs(blank):
    data = b"A\nB\n" + blank + b"C\nD\n"
    removals = [Splice("f", at, at + 2, whole_lines=True) for at in (2, data.index(b"C"))]
    assert apply(data, settle(data, removals)) == b"A\n\nD\n"
