"""Folding, lifting and merging: the edits of `--reword` that need no verdict."""

import json

import pytest

from helpers import filler, skill
from reworded_skills import (
    CALL,
    EDITS,
    PROCEDURE,
    RULE,
    SHARED,
    UNFOLDED,
    UNLIFTED,
    UNMERGED,
    books,
    formats,
    numbered,
)

LEFT = {
    "a step number is referred to": UNFOLDED + "\nIf the bank is closed, wait before step 3.\n",
    "the definition costs more than it saves": books("Open the ledger.", "Sum the column."),
    "the steps are in another order": books(*SHARED).replace(
        numbered(*SHARED), numbered(*reversed(SHARED))
    ),
    "each step ends the procedure": books(*(f"{step} Stop on an error." for step in SHARED)),
    "the lists are samples": books(*SHARED, title="# Books\n\n# Examples\n\n"),
    "a later list goes on counting": UNFOLDED + "\nThen:\n\n6. Archive the year.\n",
    "one sibling lacks the rule": formats(more="\n### JSON\n\nParse the whole text at once.\n"),
    "one sibling narrows the rule": formats(xml=RULE.replace("an import", "a large import")),
    "a lead-in would govern the lifted rule": formats(above="For local files:\n\n"),
    "the actions differ": UNMERGED.replace("by mail.\n- When", "by phone.\n- When"),
    "another case stands between": UNMERGED.replace("- When", "- If it is empty, drop it.\n- When"),
    "unless does not distribute": UNMERGED.replace("If", "Unless").replace("When", "Unless"),
    "each has an else": UNMERGED.replace("by mail.", "by mail; otherwise keep the upload."),
    "the author keeps it": f"<!-- skillzip: ignore-file -->\n\n{UNMERGED}",
}


@pytest.mark.parametrize(("before", "after"), EDITS.values(), ids=EDITS)
def test_rewords(make_repo, before, after):
    repo = make_repo({"a/SKILL.md": before})
    assert repo.fix() == {}
    assert repo.fix("--reword") == {"a/SKILL.md": skill("a", after)}
    assert repo.found("--reword") == repo.found() == []


@pytest.mark.parametrize("name", ["fold", "lift", "merge"])
def test_line_ends_and_the_byte_order_mark_stay(make_repo, name):
    before, after = ("\ufeff" + skill("a", t).replace("\n", "\r\n").rstrip() for t in EDITS[name])
    assert make_repo({"a/SKILL.md": before}).fix("--reword") == {"a/SKILL.md": after}


@pytest.mark.parametrize("text", LEFT.values(), ids=LEFT)
def test_leaves(make_repo, text):
    repo = make_repo({"a/SKILL.md": text})
    assert repo.found("--reword", "--select", "restated") == []
    assert repo.fix("--reword", "--select", "restated") == {}


@pytest.mark.parametrize(("name", "line"), [("fold", 7), ("lift", 9), ("merge", 7)])
def test_the_report_points_at_the_witness(make_repo, name, line):
    (edit,) = make_repo({"a/SKILL.md": EDITS[name][0]}).report("--reword", "--diff")["edits"]
    assert edit["witness"]["line"] == line


def test_the_rule_alone_reports_and_changes_nothing(make_repo):
    repo = make_repo({"a/SKILL.md": UNMERGED})
    assert repo.found() == []
    assert repo.found("--extend-select", "restated") == ["restated a/SKILL.md:7"]
    assert repo.fix("--extend-select", "restated") == {}


def reworded(make_repo, text):
    repo = make_repo({"a/SKILL.md": text})
    repo.fix("--reword")
    return repo


@pytest.mark.parametrize(
    ("before", "witness", "records"),
    [(UNFOLDED, PROCEDURE, 2), (UNLIFTED, f"{RULE}\n\n", 2)],
    ids=["fold", "lift"],
)
def test_a_deleted_witness_is_reported_and_restored(make_repo, before, witness, records):
    repo = reworded(make_repo, before)
    assert len(json.loads(repo.read("skillzip.lock"))["removals"]) == records
    repo.replace("a/SKILL.md", witness, "")
    assert {f["severity"] for f in repo.findings(rule="witness-lost")} == {"error"}
    assert repo.run("lock", "restore").code == 0
    assert repo.files() == {"a/SKILL.md": skill("a", before)}


def test_restoring_spares_a_call_that_the_author_has_extended(make_repo):
    own = f"1. Wear gloves. {CALL}"
    repo = reworded(make_repo, UNFOLDED).replace("a/SKILL.md", f"1. {CALL}", own)
    repo.replace("a/SKILL.md", PROCEDURE, "").run("lock", "restore")
    assert own in repo.read("a/SKILL.md") and SHARED[0] in repo.read("a/SKILL.md")
    assert [each["rule"] for each in repo.findings()] == ["broken-anchor"]


def test_a_call_is_watched_after_its_section_has_moved(make_repo):
    marker = "<!-- skillzip: if the year ends -->"
    case = UNFOLDED.replace("## Yearly\n", f"## If the year ends\n{marker}\n\n{filler(1, 20)}")
    repo, moved = reworded(make_repo, case), "a/references/if-the-year-ends.md"
    assert "1. Follow [Procedure A](../SKILL.md#procedure-a)." in repo.read(moved)
    repo.replace("a/SKILL.md", PROCEDURE, "").run("lock", "restore")
    assert numbered(*SHARED, "File the annual accounts.") in repo.read(moved)


def test_a_procedure_that_a_host_may_drop_is_unfolded(make_repo):
    repo = reworded(make_repo, UNFOLDED).replace("a/SKILL.md", PROCEDURE, "")
    repo.write(
        {"a/SKILL.md": f"{repo.read('a/SKILL.md')}\n## Stock\n\n{filler(1, 250)}\n{PROCEDURE}"}
    )
    assert repo.fix()["a/SKILL.md"].startswith(skill("a", UNFOLDED))


def test_an_accepted_edit_of_a_procedure_applies_to_all(make_repo):
    repo = reworded(make_repo, UNFOLDED).replace("a/SKILL.md", "in writing", "by mail")
    assert (repo.fix(), len(repo.findings(rule="witness-lost"))) == ({}, 1)
    assert repo.run("lock", "accept").code == 0
    repo.replace("a/SKILL.md", PROCEDURE.replace("in writing", "by mail"), "")
    repo.run("lock", "restore")
    assert repo.read("a/SKILL.md") == skill("a", UNFOLDED.replace("in writing", "by mail"))


def test_the_steps_of_an_edited_procedure_are_restored_as_they_were(make_repo):
    repo = reworded(make_repo, UNFOLDED).replace("a/SKILL.md", "in writing", "by mail")
    assert repo.run("lock", "restore").code == 0
    assert repo.read("a/SKILL.md").count("in writing") == 2


def test_a_guard_that_leaves_a_merged_rule_can_be_restored(make_repo):
    repo = reworded(make_repo, UNMERGED)
    repo.replace("a/SKILL.md", "by mail", "by letter")
    assert len(repo.found()) == 1
    assert repo.run("lock", "accept").code == 0
    repo.replace("a/SKILL.md", ", or when the archive is encrypted", "")
    assert [f["severity"] for f in repo.findings(rule="witness-lost")] == ["error"]
    repo.run("lock", "restore")
    expected = skill("a", UNMERGED.replace("mail", "letter", 1))
    assert sorted(repo.read("a/SKILL.md").split("\n")) == sorted(expected.split("\n"))


def test_a_narrowed_lifted_rule_comes_back(make_repo):
    repo = reworded(make_repo, UNLIFTED)
    repo.replace("a/SKILL.md", RULE, f"### Archives\n\n{RULE}")
    assert repo.fix()["a/SKILL.md"].count(RULE) == 3
