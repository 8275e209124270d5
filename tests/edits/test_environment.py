"""`covered-by-environment`: copies of what the host already says."""

import hashlib
import json

import pytest

from helpers import filler, skill

RULE = "Never leave a signing key on a removable drive overnight."
REST = "- Always count the keys.\n"
ROOT = f"# S\n\n## Rules\n\n- {RULE}\n{REST}"
FLAG = ("--environment", "env.json")


def contract(**fields):
    guarantee = {"id": "keys", "type": "rule", "content": RULE} | fields
    return json.dumps({"version": 1, "guarantees": [guarantee]})


def test_the_witness_carries_the_digest_of_the_contract(make_repo):
    repo = make_repo({"s/SKILL.md": ROOT, "env.json": contract()})
    assert repo.found(*FLAG) == ["covered-by-environment s/SKILL.md:9"]
    (edit,) = repo.report("--fix", *FLAG)["edits"]
    digest = hashlib.sha256(contract().encode()).hexdigest()
    assert (edit["witness"]["kind"], edit["witness"]["sha256"]) == ("environment", digest)
    assert digest in repo.read("skillzip.lock")
    assert repo.read("s/SKILL.md") == skill("s", f"# S\n\n## Rules\n\n{REST}")
    assert repo.found() == [], "the lock names the contract, so a hook needs no flag"


@pytest.mark.parametrize(
    ("root", "fields", "goes"),
    [
        (ROOT, {"modality": "must_not"}, True),
        (ROOT, {"content": RULE.replace("Never", "**never**").rstrip(".")}, True),
        (ROOT, {"resources": "SKILL.md"}, True),
        (ROOT.replace("Rules", "In production"), {"guard": "in production"}, True),
        (ROOT.replace("Rules", "In production"), {}, True),
        (ROOT, {"guard": "in production"}, False),
        (ROOT, {"modality": "should"}, True),
        (ROOT, {"type": "tool"}, True),
        (ROOT, {"type": "workflow"}, False),
        (ROOT, {"type": "workflow", "allow_workflow": True}, True),
        (f"# S\n\n## Rotation\n\n- {RULE}\n{REST}- {RULE}\n", {}, False),
        (f"# S\n\n## Rules\n\n- You may leave test keys.\n- {RULE}\n", {}, False),
        (ROOT, {"resources": ["references/*.md"]}, False),
        (ROOT, {"content": RULE.replace("signing", "public")}, False),
        (ROOT.replace("Rules", "Report template"), {}, False),
        (ROOT.replace("Rules", "Anti-patterns"), {}, False),
        (f"# S\n\n1. {RULE}\n2. Stop.\n", {"allow_workflow": True}, False),
        (ROOT.replace("Rules", "Workflow"), {}, False),
        (ROOT.replace("Rules", "Workflow"), {"allow_workflow": True}, True),
        (f"# S\n\n{RULE}\n\nThis does not apply to test keys.\n", {}, False),
    ],
)
def test_words_guard_and_file_must_agree(make_repo, root, fields, goes):
    changed = make_repo({"s/SKILL.md": root, "env.json": contract(**fields)}).fix(*FLAG)
    assert changed == ({"s/SKILL.md": skill("s", root.replace(f"- {RULE}\n", ""))} if goes else {})


@pytest.mark.parametrize("fields", [{"guard": "in production"}, {"resources": "scripts/*"}])
def test_a_narrowed_guarantee_brings_the_copy_back(make_repo, fields):
    repo = make_repo({"s/SKILL.md": ROOT, "env.json": contract()})
    repo.fix(*FLAG)
    repo.write({"env.json": contract(**fields)})
    assert [f["severity"] for f in repo.findings(*FLAG)] == ["error"]
    assert repo.fix(*FLAG) == {"s/SKILL.md": skill("s", ROOT)}


def test_new_words_of_a_guarantee_wait_for_the_author(make_repo):
    repo = make_repo({"s/SKILL.md": ROOT, "env.json": contract()})
    repo.fix(*FLAG)
    repo.write({"env.json": contract(content=f"{RULE[:-1]} on staging.")})
    assert repo.fix(*FLAG) == {}
    (finding,) = repo.findings(*FLAG)
    assert "the guarantee `keys`" in finding["message"] and "on staging" in finding["message"]
    assert repo.run("lock", "accept").code == 0
    assert repo.found(*FLAG) == []
    assert len(repo.write({"env.json": None}).findings(rule="witness-lost")) == 1


@pytest.mark.parametrize("text", ['{"version": 1, "guarantees": []}', None])
def test_a_dropped_guarantee_is_reported_and_can_be_restored(make_repo, text):
    repo = make_repo({"s/SKILL.md": ROOT, "env.json": contract()})
    repo.fix(*FLAG)
    repo.write({"env.json": text})
    assert [(f["rule"], f["severity"]) for f in repo.findings()] == [("witness-lost", "error")]
    repo.run("lock", "restore")
    assert repo.read("s/SKILL.md") == skill("s", ROOT)


@pytest.mark.parametrize(("resources", "left"), [(None, 0), ("SKILL.md", 1)])
@pytest.mark.usefixtures("removing_from_short_lists")
def test_a_witness_goes_only_if_the_guarantee_covers_what_relied_on_it(make_repo, resources, left):
    files = {
        "s/SKILL.md": ROOT + "\n## Guides\n\nFor CSV, read [CSV](csv.md).\n",
        "s/csv.md": f"# CSV\n\n## Rules\n\n{filler('csv', 1)}- {RULE}\n",
        "env.json": contract(resources=resources),
    }
    repo = make_repo(files)
    repo.fix()
    repo.fix(*FLAG)
    assert repo.read("s/SKILL.md").count(RULE) == left
    assert repo.found(*FLAG) == []


def test_a_guaranteed_rule_stays_below_what_may_be_an_exception(make_repo):
    root = f"# S\n\n## Rules\n\n- Dump everything when debugging.\n- {RULE}\n"
    assert make_repo({"s/SKILL.md": root, "env.json": contract()}).fix(*FLAG) == {}


@pytest.mark.parametrize(
    ("root", "goes_if_named"),
    [
        (ROOT.replace("# S\n", "# S\n\nThe user's code is held to the list.\n", 1), True),
        (ROOT.replace("# S\n", "# Audit\n", 1), True),
        (ROOT.replace("# S\n", "# Logger generator\n", 1), True),
        (ROOT + "- Always treat tokens the same way.\n", False),
        (ROOT + "\n## After\n\nIf you broke either of the rules, call.\n", False),
        (ROOT + "\n## After\n\nPage the owner if you break a rule of this skill.\n", False),
        (ROOT + "- Never spawn another worker.\n", True),
        (ROOT + '\n## Hosts\n\nRun `codex exec "$(cat SKILL.md)"`.\n', False),
        (ROOT + "- Always report each violation to the security team.\n", False),
        (ROOT.replace(REST, "- Report the owner of the drive to the security team.\n"), False),
        (ROOT.replace("# S\n", "# Answers for staff\n", 1), True),
        (ROOT + "- Always put both in the answer.\n", False),
        (ROOT.replace("# S\n", "# S\n\nPaste the rules into the ticket.\n", 1), False),
    ],
)
def test_a_rule_may_be_stated_for_others(make_repo, root, goes_if_named):
    assert make_repo({"s/SKILL.md": root, "env.json": contract()}).fix(*FLAG) == {}
    repo = make_repo({"s/SKILL.md": root, "env.json": contract(resources="SKILL.md")})
    assert bool(repo.fix(*FLAG)) == goes_if_named


@pytest.mark.parametrize(("order", "goes"), [("", True), ("- Always work unattended.\n", False)])
def test_a_copy_in_a_reference_may_limit_an_order_of_the_root(make_repo, order, goes):
    rule = "Never delete a photo without asking the user."
    files = {
        "s/SKILL.md": f"# S\n\n## Rules\n\n{order}- For home, read [home](home.md).\n",
        "s/home.md": f"# Home\n\n## Rules\n\n- {rule}\n{REST}",
        "env.json": contract(content=rule),
    }
    assert bool(make_repo(files).fix(*FLAG)) == goes


def test_a_list_of_nothing_but_the_hosts_rules_may_be_there_to_be_shown(make_repo):
    rules = [RULE, "Never push to the main branch of a repository."]
    guarantees = [{"id": str(n), "type": "rule", "content": rule} for n, rule in enumerate(rules)]
    files = {
        "s/SKILL.md": "# S\n\n## Rules\n\n" + "".join(f"- {rule}\n" for rule in rules),
        "env.json": json.dumps({"version": 1, "guarantees": guarantees}),
    }
    assert make_repo(files).fix(*FLAG) == {}


@pytest.mark.parametrize("path", ["SKILL.md", "references/keys.md"])
@pytest.mark.parametrize(
    ("opening", "goes"),
    [("The vault opens at nine.", True), ("Work fast, and never stop to tidy up.", False)],
)
def test_a_named_files_rule_may_limit_a_standing_order(make_repo, path, opening, goes):
    files = {
        "s/SKILL.md": f"# S\n\n{opening}\n\nRead [keys](references/keys.md).\n",
        "s/references/keys.md": "# Keys\n",
        "env.json": contract(resources=path),
    }
    files[f"s/{path}"] += f"\n## Rules\n\n- {RULE}\n{REST}"
    assert bool(make_repo(files).fix(*FLAG)) == goes
