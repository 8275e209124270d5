"""A lock that the first release wrote still opens, watches and restores.

`data/released-lock` holds synthetic skills as commit b01765c left them after `--fix`, one for each
kind of record. Never write that lock anew with a later version.
"""

import pytest

from helpers import PROJECT
from skillzip_lint.files.formats.lock_file import parse_lock

DATA = PROJECT / "tests" / "data" / "released-lock"
FILES = {p.relative_to(DATA).as_posix(): p.read_bytes() for p in DATA.rglob("*") if p.is_file()}
RECORDS = parse_lock(FILES["skillzip.lock"])
WATCH = ("--select", "witness-lost")

# For each bundle: the file that holds the witness, and some of its words.
WITNESSES = {
    "literal": ("literal/SKILL.md", "a draft"),
    "coverage": ("coverage/SKILL.md", "a draft"),
    "block": ("block/SKILL.md", "```text\n-"),
    "environment": ("env.json", "a private key"),
    "shared": ("shared/references/shared-rules.md", "a draft"),
    "procedure": ("procedure/SKILL.md", "in writing"),
    "lifted": ("lifted/SKILL.md", "an import"),
    "merged": ("merged/SKILL.md", "by mail"),
    "model": ("model/SKILL.md", "the tests"),
}


def test_it_has_every_kind_of_record():
    assert {(each.rule, each.kind, bool(each.stand_in)) for each in RECORDS} == {
        ("covered-upstream", "literal", False),
        ("covered-upstream", "literal", True),
        ("repeated-in-file", "coverage", False),
        ("covered-by-environment", "environment", False),
        ("repeated-across-branches", "literal", False),
        ("repeated-across-branches", "literal", True),
        ("duplicate-file", "literal", False),
        ("restated", "coverage", False),
        ("restated", "merged", False),
        ("restated", "model", False),
        ("restated", "procedure", True),
    }


def test_every_record_is_covered_and_the_lock_is_left_as_it_is(make_repo):
    repo = make_repo(FILES)
    before = repo.files()
    assert repo.findings(*WATCH) == []
    for command in (("--fix", *WATCH), ("lock", "accept"), ("lock", "restore"), ("lock", "forget")):
        assert (repo.run(*command).code, repo.files()) == (0, before)


@pytest.mark.parametrize("bundle", WITNESSES)
def test_a_changed_witness_can_be_accepted(make_repo, bundle):
    path, words = WITNESSES[bundle]
    repo = make_repo(FILES).replace(path, words, f"{words} on staging")
    assert len(repo.found(*WATCH)) == 1
    assert repo.run("lock", "accept").code == 0
    assert len(parse_lock(repo.read("skillzip.lock").encode())) == len(RECORDS)


@pytest.mark.parametrize("bundle", WITNESSES)
def test_the_text_comes_back(make_repo, bundle):
    path, _ = WITNESSES[bundle]
    repo = make_repo(FILES)
    text = repo.read(path)
    if bundle == "procedure":
        text = text[: text.index("## Procedure A")] + text[text.index("## Monthly") :]
    else:
        text = '{"version": 1, "guarantees": []}' if bundle == "environment" else "# Emptied\n"
    assert repo.write({path: text}).run("lock", "restore").code == 0
    for record in RECORDS:
        if record.bundle == bundle:
            assert record.text in repo.read(f"{bundle}/{record.place.path}")


def test_a_merged_file_comes_back(make_repo):
    repo = make_repo(FILES).write({"skillzip.toml": None})
    assert repo.fix(*WATCH)["files/cards/paper.md"] == repo.read("files/books/paper.md")
