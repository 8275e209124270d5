"""Text that is appended in several patches reads as it would in one."""

import json

import pytest

from helpers import skill
from patching import fates, update

WET = "- Never fold a sheet with wet ink on the page.\n"
COUNT = "- Always report the number of spoiled copies.\n"
ROOT = skill("s", f"# S\n\n## Rules\n\n{WET}{COUNT}")


def absorbed(make_repo, text):
    repo = make_repo({"s/SKILL.md": ROOT})
    assert fates(update(repo, text, "--append", "SKILL.md")) == ["absorbed"]
    assert repo.read("s/SKILL.md") == ROOT
    return repo


@pytest.mark.parametrize(
    "remark",
    ["- Proofs are a different matter.\n", "\nProofs are exempt.\n", "  - Except for a proof.\n"],
)
def test_a_later_remark_brings_back_the_rule_that_it_follows(make_repo, remark):
    repo = absorbed(make_repo, WET)
    update(repo, remark, "--append", "SKILL.md")
    assert repo.read("s/SKILL.md").endswith(COUNT + WET + remark)
    assert records(repo) == []


def test_a_rule_that_goes_again_is_no_new_saving(make_repo):
    repo, new = absorbed(make_repo, WET), "- Always count the reams in the store.\n"
    report = update(repo, new, "--append", "SKILL.md")
    assert (fates(report), report["edits"]) == (["extended"], [])
    assert repo.read("s/SKILL.md").endswith(COUNT + new)
    assert records(repo) == [WET]


def records(repo):
    return [each["text"] + "\n" for each in json.loads(repo.read("skillzip.lock"))["removals"]]
