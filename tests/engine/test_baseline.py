"""Baselines: old findings are left out, and only those."""

import json
from collections import Counter

import pytest

from skillzip_lint.bundle.findings import Finding, Place
from skillzip_lint.engine.baseline import unlisted
from skillzip_lint.engine.finding_identity import key_of

OLD = "Start here.\n\nSee [one](one.md) and [two](two.md).\n"
USE = ("--baseline", "known.json")


@pytest.fixture
def repo(make_repo):
    repo = make_repo({"a/SKILL.md": OLD, "b/SKILL.md": "See [three](three.md).\n"})
    done = repo.run("--write-baseline", "known.json")
    assert (done.code, done.out) == (0, "Checked 2 bundles: known.json now lists 3 findings.\n")
    return repo


def test_listed_findings_are_counted_and_pass(repo):
    done = repo.run(*USE)
    assert (done.code, done.out) == (
        0,
        "Checked 2 bundles: no errors or warnings, 3 in the baseline.\n",
    )
    assert repo.report(*USE)["baselined"] == 3
    assert repo.run("--baseline", "../known.json", cwd="a").code == 0


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        ("Moved down.\n\n" + OLD, []),
        ("- Reworded: [2](two.md)\n- and swapped: [1](one.md)\n", []),
        (OLD.replace("\n", "\r\n"), []),
        ("See [one](one.md).\n", []),
        (OLD + "\nAnd [four](four.md).\n", [9]),
        (OLD + "\nAgain [one](one.md).\n", [9]),
        (OLD + "\nAnd b's [three](three.md).\n", [9]),
    ],
)
def test_what_is_new(repo, body, lines):
    assert [f["line"] for f in repo.write({"a/SKILL.md": body}).findings(*USE)] == lines


def test_with_a_change(repo):
    repo.commit()
    repo.write({"a/SKILL.md": "Again [one](one.md).\n\n" + OLD}).git("add", "-A")
    assert repo.found(*USE, "--base", "HEAD") == ["broken-link a/SKILL.md:5"]
    assert len(repo.found(*USE, "--staged")) == 1


def test_writing_for_a_path_keeps_the_rest(repo):
    repo.write({"a/SKILL.md": "Mended.\n"}).run("--write-baseline", "known.json", "a")
    assert [each["path"] for each in json.loads(repo.read("known.json"))["findings"]] == [
        "b/SKILL.md"
    ]


def test_the_file_is_the_same_each_time_and_may_be_saved_by_any_editor(repo):
    first = repo.read("known.json")
    repo.run("--write-baseline", "known.json")
    assert repo.read("known.json") == first
    assert repo.write({"known.json": "\ufeff" + first.replace("\n", "\r\n")}).run(*USE).code == 0


@pytest.mark.parametrize(
    ("then", "now", "left"), [("error", "warning", 0), ("warning", "error", 1)]
)
def test_an_entry_covers_a_milder_finding_but_no_graver_one(then, now, left):
    place = Place("a/SKILL.md", excerpt="run.py", marked=(0, 6))
    listed = Counter([key_of(Finding(place, "", rule="broken-path", severity=then))])
    assert len(unlisted([Finding(place, "", rule="broken-path", severity=now)], listed)) == left


def test_a_thousand_findings(make_repo):
    repo = make_repo({"a/SKILL.md": "".join(f"- [x](n{n % 500}.md)\n" for n in range(1000))})
    repo.run("--write-baseline", "known.json", "--select", "routing")
    assert repo.report(*USE, "--select", "routing")["baselined"] == 1000


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "--write-baseline makes one"),
        ("[]", "is not laid out as a baseline"),
        ('{"version": 2}', "upgrade skillzip-lint"),
        ('{"version": 1, "findings": [\n<<<<<<< HEAD\n', "merge conflict"),
    ],
)
def test_a_bad_file(repo, text, message):
    done = repo.write({"known.json": text}).run(*USE)
    assert done.code == 2 and message in done.err


def test_another_file_is_not_overwritten(repo):
    assert repo.run("--write-baseline", "a/SKILL.md").code == 2
    assert repo.read("a/SKILL.md").endswith(OLD)


def test_a_change_is_not_enough_to_write_one(repo):
    assert repo.run("--write-baseline", "known.json", "--staged").code == 2
