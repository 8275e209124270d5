"""Each short cut through a text gives what the long way gives."""

import random
from types import SimpleNamespace

import pytest

from helpers import skill
from skillzip_lint.basics.patterns import WordList
from skillzip_lint.edits.split.quotes import as_one_line
from skillzip_lint.markdown import differences
from skillzip_lint.markdown.plain_text import plain_text
from skillzip_lint.markdown.references import path_words, words_with_a_slash

BLANKS = [" ", " ", " ", "\t", "\n", "\r\n", "\r", "\u00a0", "\u3000", "\x85", "\x0c", "\ufeff"]


def texts(pieces, longest=8):
    rng = random.Random(1)
    return ["".join(rng.choices(pieces, k=rng.randrange(longest))) for _ in range(5000)]


def test_a_heading_without_markup_reads_as_the_parser_reads_it():
    pieces = [*BLANKS, *"#*_`<>[]!\\&|~-.:1", "&amp;", "é", "中", *["Step"] * 20]
    for text in texts(pieces, 6):
        # With a blank line in front, a heading always goes to the parser.
        assert plain_text(f"## {text}") == plain_text(f"\n## {text}"), repr(text)


def test_words_with_a_slash_are_those_among_all_path_words():
    pieces = [*BLANKS, *"//..*<>:\\`@$", "**", "a", "x.md", "https://", "中", "。", "é"]
    for text in texts(pieces, 12):
        quick, full = (find(text.encode()) for find in (words_with_a_slash, path_words))
        assert [e for e in quick if "/" in e[1]] == [e for e in full if "/" in e[1]], repr(text)


def test_no_negation_or_modal_is_missed_by_the_quick_look(monkeypatch):
    pieces = [*BLANKS, *"*_`'’-1É", *"NEVER Do not Isn’t can n't must May 不 可以 ない tar".split()]
    samples = texts(pieces)
    quick = [differences.other_words.__wrapped__(text) for text in samples]
    monkeypatch.setattr(differences, "_NEGATION_OR_MODAL", SimpleNamespace(found_in=bool))
    assert quick == [differences.other_words.__wrapped__(text) for text in samples]


def test_a_word_list_may_join_several():
    words = WordList(r"\b(?:one|two)\b|一", r"\b(?:three)\b|三")
    assert all(map(words.found_in, ["One", "a two.", "THREE", "第一", "三个"]))
    assert not any(map(words.found_in, ["twothree", "threes", "二"]))


@pytest.mark.parametrize(
    ("markdown", "line"),
    [
        ("- [x] **Never** go\r\n\t> 1. on", "Never go on"),
        ("\n- see ![a](b.png) and [c](d.md)\n", "see a and c"),
        ("keep `**a**` and `<!-- b -->`", "keep `**a**` and `<!-- b -->`"),
        ("严禁 <!-- a --> 删除", "严禁 … 删除"),
        ("** a **", "a"),
        ("-not an item", "-not an item"),
    ],
)
def test_one_line(markdown, line):
    assert as_one_line(markdown) == line


@pytest.mark.parametrize("opening", ["", "\ufeff"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_copies_of_a_skill_each_get_their_findings(make_repo, opening, newline):
    rule = "Retry a failed upload of the crate at most {} times.\n"
    text = opening + skill("pdf", f"# Rules\n\n{rule.format(3)}\nSee references/a.md.\n")
    files = {"SKILL.md": text, "references/a.md": f"{opening}# Notes\n\n{rule.format(5)}"}
    repo = make_repo(
        {
            f"{host}/pdf/{path}": text.replace("\n", newline).encode()
            for host in ("a", "b")
            for path, text in files.items()
        }
    )
    assert repo.found("--select", "drifted-copy") == [
        f"drifted-copy {host}/pdf/references/a.md:3" for host in ("a", "b")
    ]


@pytest.mark.parametrize("line", ["# See helper.py.", "# helper.py...\r\n", "\timport a.helper"])
def test_a_script_names_a_file_before_a_dot_or_after_one(make_repo, line):
    repo = make_repo(
        {
            "pdf/SKILL.md": skill("pdf", "Run scripts/main.py.\n"),
            "pdf/scripts/main.py": line,
            "pdf/scripts/helper.py": "",
            "pdf/scripts/other.py": "",
        }
    )
    assert repo.found("--select", "unreachable-file") == ["unreachable-file pdf/scripts/other.py:1"]
