"""What became of each passage, with `--base`, `--staged` and `audit`."""

import json
import random

import pytest

from helpers import PROJECT, filler, skill

NEVER = "Never drop a column in the release that stops using it."
RETRY = "Retry a failed migration at most 3 times."
COLUMNS = "Write every query with an explicit column list."
ROOT = f"# Db\n\n## Rules\n\n- {NEVER}\n- {RETRY}\n- {COLUMNS}\n"


def listed(report):
    changes = (change for bundle in report["bundles"] for change in bundle.get("changes", ()))
    return [(c["kind"], *(c[side] and c[side]["text"] for side in ("old", "new"))) for c in changes]


@pytest.fixture
def between(make_repo):
    def run(old, new):
        old, new = ({"db/SKILL.md": each} if isinstance(each, str) else each for each in (old, new))
        repo = make_repo(old)
        repo.commit()
        return listed(repo.write(new).report("--base", "HEAD"))

    return run


@pytest.mark.parametrize("args", [("--base", "HEAD"), ("--staged",), ("audit", "--base", "HEAD")])
def test_every_door_lists_the_same_and_only_the_audit_fails(make_repo, args):
    repo = make_repo({"db/SKILL.md": ROOT})
    repo.commit()
    new = (
        ROOT.replace(f"- {NEVER}\n", "")
        .replace("3", "5")
        .replace("- Write every", "* Write *every*")
    )
    repo.write({"db/SKILL.md": new}).git("add", "-A")
    assert listed(repo.report(*args)) == [
        ("dropped", NEVER, None),
        ("changed", RETRY, RETRY.replace("3", "5")),
    ]
    done = repo.run(*args)
    assert done.code == (args[0] == "audit")
    assert "dropped prohibition at db/SKILL.md:9" in done.out and "`3` is now `5`" in done.out


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (f"{NEVER} {RETRY}\n", f"- {NEVER}\n- **{RETRY}**\n"),
        (f"{NEVER} {RETRY}\n", f"{NEVER} {RETRY}\n".replace(" a ", "\na ")),
        (ROOT, ("\ufeff" + skill("db", ROOT)).replace("\n", "\r\n")),
        (f"## Step 2: Retry\n\n1. {RETRY}\n", f"### Step 3: Retry\n\n4. {RETRY}\n"),
        (
            "**1. Never** skip it. It is **required**.\n",
            "__2. Never__ skip it. It is _required_.\n",
        ),
        ("Run prettier on it.\n", "Run `prettier` on it.\n"),
        ("```sh\nmake all --jobs 4\n```\n", "```sh\nmake all \\\n  --jobs 4\n```\n"),
        ("```\nmake all\n```\n", "~~~sh\n  make   all\n~~~\n"),
    ],
)
def test_layout_is_no_change(between, old, new):
    assert between(old, new) == []


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        ("changed", NEVER, NEVER.replace("Never", "Always")),
        ("changed", "You must sign each release.", "You should sign each release."),
        ("changed", "Run `git push --force-with-lease` then.", "Run `git push --force` then."),
        ("changed", "Read [the guide](a.md) with care.", "Read [the guide](b.md) with care."),
        ("changed", "Delete the branch if it is merged.", "Delete the branch."),
        ("changed", "迁移失败时最多重试3次。", "迁移失败时最多重试5次。"),
        (
            "reworded",
            "Indexes are best built with the concurrent option.",
            "Build indexes concurrently, option on.",
        ),
        ("reworded", COLUMNS, "Write each query with an explicit list of columns."),
    ],
)
def test_an_edit_is_paired(between, kind, old, new):
    assert between(f"{old}\n", f"{new}\n") == [(kind, old, new)]


def test_a_sentence_or_a_line_of_code_is_dropped_on_its_own(between):
    old = f"{RETRY} {NEVER} {COLUMNS}\n\n```sh\nmake backup\nmake migrate\n```\n"
    new = old.replace(f"{NEVER} ", "").replace("make backup\n", "")
    assert between(old, new) == [("dropped", NEVER, None), ("dropped", "make backup", None)]


def test_the_description_counts_and_the_version_does_not(between):
    old = "---\nname: db\nversion: 1.0.0\ndescription: Migrates it. Use for slow queries.\n---\n"
    new = old.replace("1.0.0", "1.1.0").replace(" Use for slow queries.", "")
    assert between(old, new) == [("dropped", "Use for slow queries.", None)]


@pytest.mark.parametrize("home", ["db/rules.md", "sql/SKILL.md", "docs/rules.md"])
def test_text_is_followed_to_another_file(between, home):
    new = {"db/SKILL.md": ROOT.replace(f"- {NEVER}\n", ""), home: f"{NEVER}\n"}
    assert between(ROOT, new) == [("moved", NEVER, NEVER)]


def test_a_skill_that_always_had_the_rule_hides_no_loss(between):
    new = {"db/SKILL.md": ROOT.replace(f"- {NEVER}\n", ""), "sql/SKILL.md": ROOT + "\nRest.\n"}
    assert ("dropped", NEVER, None) in between({"db/SKILL.md": ROOT, "sql/SKILL.md": ROOT}, new)


def test_a_split_only_moves(make_repo):
    parts = (
        f"### Fault {n}\n\n{filler(n, 60)}\nNever rush fault {n} on a Friday.\n\n" for n in range(6)
    )
    repo = make_repo({"db/SKILL.md": f"{ROOT}\n## Troubleshooting\n\n{''.join(parts)}"})
    repo.commit()
    assert len(repo.fix("--split")) > 1
    changes = repo.report("--base", "HEAD")["bundles"][0]["changes"]
    assert {(each["kind"], each["loaded_later"]) for each in changes} == {("moved", True)}
    assert "prohibition" not in repo.run("--base", "HEAD", "--format", "markdown").out


def test_a_prohibition_that_is_left_only_in_a_reference_is_shown(make_repo):
    repo = make_repo({"db/SKILL.md": ROOT + "\nSee [a](a.md).\n", "db/a.md": f"{NEVER}\n"})
    repo.commit()
    repo.replace("db/SKILL.md", f"- {NEVER}\n", "")
    told = "moved prohibition at db/SKILL.md:9, now db/a.md:1: it is now loaded later"
    assert told in repo.run("--base", "HEAD").out


@pytest.mark.usefixtures("removing_from_short_lists")
def test_a_removal_with_a_witness_is_not_dropped(make_repo):
    repo = make_repo(
        {"db/SKILL.md": ROOT + "\nSee [a](a.md).\n", "db/a.md": f"# Rules\n\n- Rest.\n- {NEVER}\n"}
    )
    repo.commit()
    assert repo.fix()
    assert listed(repo.report("--base", "HEAD")) == [("moved", NEVER, NEVER)]


@pytest.mark.usefixtures("removing_from_short_lists")
def test_a_removal_that_the_environment_guarantees_is_not_dropped(make_repo):
    contract = (PROJECT / "tests/data/released-lock/env.json").read_text()
    said = json.loads(contract)["guarantees"][0]["content"]
    repo = make_repo({"db/SKILL.md": f"{ROOT}- {said}\n", "env.json": contract})
    repo.write({"skillzip.toml": 'environment = "env.json"\n'}).commit()
    assert repo.fix()
    assert listed(repo.report("--base", "HEAD")) == [("moved", said, None)]


def test_in_any_order_the_one_dropped_item_is_the_only_loss(between):
    rng = random.Random(3)
    for seed in range(5):
        items = filler(seed, 40).splitlines(keepends=True)
        *kept, gone = rng.sample(items, len(items))
        found = between("".join(items), "".join(kept))
        assert [each for each in found if each[0] != "moved"] == [("dropped", gone[2:-1], None)]


def test_the_comment_sets_old_beside_new(make_repo):
    repo = make_repo({"db/SKILL.md": ROOT})
    repo.commit()
    repo.write({"db/SKILL.md": ROOT.replace(f"- {NEVER}\n", "").replace("3", "5")})
    shown = repo.run("--base", "HEAD", "--format", "markdown").out.partition("<details>")[0]
    assert shown.startswith("### ⚠️ skillzip-lint: 1 passage dropped and 1 changed; no new errors")
    assert f"| `{NEVER}` | *gone* |" in shown
    assert f"| `{RETRY}` | `{RETRY.replace('3', '5')}`" in shown and COLUMNS not in shown
