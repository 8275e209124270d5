"""What an update does with the units of a patch, and with the lock."""

import json
import random

import pytest

from helpers import filler
from patching import (
    GLUE,
    INK,
    LIMIT,
    ROOT,
    ROUTES,
    SIGNED,
    SKILL,
    A,
    B,
    diff,
    fates,
    rules_found,
    settled,
    update,
)
from skillzip_lint.modes.update import repack_schedule, update_bundle

pytestmark = pytest.mark.usefixtures("removing_from_short_lists")

FIVE = LIMIT.replace("3", "5")


def removed(repo):
    return [each["text"] + "\n" for each in json.loads(repo.read("skillzip.lock"))["removals"]]


@pytest.mark.parametrize(
    ("text", "fate", "found"),
    [
        (SIGNED, "absorbed", []),
        ("* **never** send a draft to the printer before it is signed\n", "absorbed", []),
        (filler("a", 1), "extended", []),
        (INK, "extended", []),
        (FIVE, "refined", ["drifted-copy"]),
        (f"\n1. Ring the desk.\n2. {FIVE[2:]}", "refined", ["drifted-copy"]),
        (SIGNED.replace("Never", "Always"), "refined", ["conflicting-rules"]),
        (f"## Proofs\n\n{INK}", "extended", []),
        ("- 折页之前必须先让油墨干透，不要提前装订。\n", "extended", []),
    ],
)
def test_each_new_unit_is_logged(make_repo, text, fate, found):
    repo = settled(make_repo)
    report = update(repo, text, "--append", "b.md")
    assert (fates(report), rules_found(report), report["repacked"]) == ([fate], found, "")
    assert repo.read("s/b.md").endswith(text) == (fate != "absorbed")
    assert (repo.read("s/SKILL.md"), repo.read("s/a.md")) == (ROOT, A)


def test_absorbed_text_is_in_the_lock_with_its_witness(make_repo):
    repo = settled(make_repo)
    (unit,) = update(repo, SIGNED, "--append", "a.md")["units"]
    assert (unit["other_path"], unit["other_line"]) == ("s/SKILL.md", 9)
    assert removed(repo) == [SIGNED]
    assert repo.fix() == {}


@pytest.mark.parametrize("path", SKILL)
@pytest.mark.parametrize("repack", [[], ["--repack"]])
def test_a_changed_limit_is_never_absorbed(make_repo, path, repack):
    repo = settled(make_repo, SKILL | {"s/a.md": A + LIMIT})
    text = f"## Notes\n\n{FIVE}"
    assert fates(update(repo, text, "--append", path, *repack)) == ["refined"]
    assert FIVE in repo.read(path)
    assert LIMIT in repo.read("s/SKILL.md")


def test_a_patch_that_replaces_the_witness_waits_for_the_author(make_repo):
    repo = settled(make_repo, SKILL | {"s/a.md": A + LIMIT})
    report = update(repo, diff("s/SKILL.md", ROOT, ROOT.replace(LIMIT, FIVE)))
    assert (fates(report), rules_found(report)) == (["refined"], ["witness-lost"])
    assert (repo.read("s/SKILL.md"), repo.read("s/a.md")) == (ROOT.replace(LIMIT, FIVE), A)


@pytest.mark.parametrize(
    "patch",
    [
        diff("s/SKILL.md", ROOT, ROOT.replace("## Rules", "## Books")),
        diff("s/entrypoints.json", None, '{"contracts": {"a.md": "public"}}\n'),
        diff("s/sub/SKILL.md", None, "---\nname: sub\ndescription: D.\n---\nSee [a](../a.md).\n"),
    ],
    ids=["a heading", "a declaration", "a new entry"],
)
def test_a_narrowed_or_bypassed_witness_brings_the_copy_back(make_repo, patch):
    repo = settled(make_repo, SKILL | {"s/a.md": A + SIGNED})
    assert repo.read("s/a.md") == A
    report = update(repo, patch)
    assert (repo.read("s/a.md"), report["repacked"]) == (A + SIGNED, "")
    assert "witness-lost" not in rules_found(report)


def test_an_append_that_qualifies_the_witness_waits_for_the_author(make_repo):
    root = ROOT.replace(ROUTES, "").replace("## Rules", ROUTES + "\n## Rules").rstrip() + "\n"
    repo = settled(make_repo, SKILL | {"s/SKILL.md": root, "s/a.md": A + LIMIT})
    assert repo.read("s/a.md") == A
    report = update(repo, "  - Only when the customer is waiting.\n", "--append", "SKILL.md")
    assert (rules_found(report), repo.read("s/a.md")) == (["witness-lost"], A)
    repo.run("lock", "restore")
    assert LIMIT in repo.read("s/a.md")


def test_an_indented_append_continues_the_copy_that_ended_the_file(make_repo):
    repo, condition = settled(make_repo), "  - Unless the customer is waiting.\n"
    assert fates(update(repo, LIMIT, "--append", "a.md")) == ["absorbed"]
    update(repo, condition, "--append", "a.md")
    assert repo.read("s/a.md") == A + LIMIT + condition
    assert (repo.fix(), repo.found()) == ({}, [])


@pytest.mark.parametrize(("gap", "marker"), [("\n", ""), ("", "- ")])
def test_an_append_that_points_back_brings_the_copy_back(make_repo, gap, marker):
    repo, exemption = settled(make_repo), f"{marker}This does not apply on Sundays.\n"
    assert fates(update(repo, LIMIT, "--append", "a.md")) == ["absorbed"]
    update(repo, exemption, "--append", "a.md")
    assert repo.read("s/a.md") == A + LIMIT + gap + exemption
    assert (repo.fix(), repo.found()) == ({}, [])


def test_an_indented_append_continues_what_was_added_since(make_repo):
    repo, condition = settled(make_repo), "  - Unless the customer is waiting.\n"
    for text in (LIMIT, INK, condition):
        update(repo, text, "--append", "a.md")
    assert repo.read("s/a.md") == A + INK + condition


def test_a_deleted_witness_is_an_error_until_it_is_settled(make_repo):
    repo = settled(make_repo, SKILL | {"s/a.md": A + SIGNED})
    report = update(repo, diff("s/SKILL.md", ROOT, ROOT.replace(SIGNED, "")))
    assert (rules_found(report), removed(repo)) == (["witness-lost"], [SIGNED])
    repo.run("lock", "restore")
    assert repo.read("s/a.md") == A + SIGNED


def test_a_new_root_rule_absorbs_the_copies_below_it(make_repo):
    repo = settled(make_repo, SKILL | {"s/a.md": A + INK})
    report = update(repo, diff("s/SKILL.md", ROOT, ROOT.replace(SIGNED, SIGNED + INK)))
    assert (fates(report), report["repacked"], repo.read("s/a.md")) == (["extended"], "", A)


def test_what_is_now_worth_sharing_is_refactored(make_repo):
    names, shared = "abcdef", filler("shared", 20)
    routes = "".join(f"- For {name}, read [{name}]({name}.md).\n" for name in names)
    files = {f"s/{name}.md": f"# {name}\n\n## Rules\n\n{filler(name, 40)}" for name in names}
    files = {path: text.replace("- ", "- Never ") for path, text in files.items()}
    repo = settled(make_repo, files | {"s/SKILL.md": f"# S\n\n{routes}"})

    def added(text):
        return "".join(diff(path, repo.read(path), repo.read(path) + text) for path in files)

    assert set(fates(update(repo, added(shared), "--repack"))) == {"refactored"}
    report = update(repo, added(GLUE))
    assert (fates(report), report["repacked"]) == (["refactored"] * 6, "")
    assert repo.read("s/references/shared-rules.md").endswith(GLUE)


def test_the_lock_is_as_a_fix_writes_it_beside_other_and_moved_bundles(make_repo):
    def bundles(*names):
        repeating = SKILL | {"s/a.md": A + SIGNED}
        return {name + path[1:]: text for name in names for path, text in repeating.items()}

    repo = make_repo(bundles("r", "old/s", "t"))
    repo.fix()
    (repo.top / "old/s").rename(repo.top / "s")
    update(repo, LIMIT, "--append", "b.md")
    once = make_repo(bundles("r", "s", "t") | {"s/b.md": B + LIMIT})
    once.fix()
    assert repo.read("skillzip.lock") == once.read("skillzip.lock")


def test_only_the_affected_files_are_reworked(make_repo, monkeypatch):
    repo = settled(make_repo).write({"s/b.md": B + SIGNED})
    monkeypatch.setattr(repack_schedule.History, "reason_to_repack", lambda *_: "")
    assert update(repo, LIMIT, "--append", "a.md")["written"] == ["s/a.md", "skillzip.lock"]
    assert repo.read("s/b.md") == B + SIGNED


def test_a_repack_runs_on_each_trigger(make_repo, monkeypatch):
    repo = settled(make_repo)

    def reason(text, *args):
        return update(repo, text, "--append", "a.md", *args)["repacked"]

    assert "grown" in reason(filler("much", 30))
    assert "asked" in reason(INK, "--repack")
    repo.write({"s/b.md": B + SIGNED})
    assert "changed" in reason(GLUE)
    assert repo.read("s/b.md") == B
    assert [reason(filler("b", 8).replace("- ", "- Always ")), reason(filler("x", 1))[:7]] == [
        "",
        "repeats",
    ]
    monkeypatch.setattr(repack_schedule, "MAX_PATCHES", 2)
    assert [reason(filler("y", 1)), reason(filler("z", 1))[:9]] == ["", "2 patches"]


def test_a_failed_compression_loses_no_patch(make_repo, monkeypatch):
    repo = settled(make_repo)
    monkeypatch.setattr(update_bundle, "fix_affected", lambda *_: 1 / 0)
    run = repo.run("update", "s", "-", "--append", "a.md", stdin=SIGNED)
    assert (run.code, repo.read("s/a.md")) == (0, A + SIGNED)
    assert "has landed, but is not compressed" in run.err
    assert update(repo, INK, "--append", "b.md")["repacked"]
    assert repo.read("s/a.md") == A


def test_an_error_that_is_left_exits_1_with_the_patch_in(make_repo):
    repo = settled(make_repo)
    run = repo.run("update", "s", "-", "--append", "a.md", stdin="See [sizes](sizes.md).")
    assert (run.code, repo.read("s/a.md")) == (1, A + "\nSee [sizes](sizes.md).\n")
    assert "error[broken-link]" in run.out


def test_a_replayed_history_ends_as_one_fix_of_it_would(make_repo):
    rng, grown = random.Random(1), dict(SKILL)
    repo = settled(make_repo)
    for step in range(14):
        path = rng.choice(["s/a.md", "s/b.md"])
        said = [SIGNED, LIMIT, *grown[path].splitlines(keepends=True)[4:]]
        lines = [rng.choice([rng.choice(said), filler((step, n).__repr__(), 1)]) for n in range(3)]
        patch = diff(path, grown[path], grown[path] + "".join(lines))
        assert len(fates(update(repo, patch))) == 3
        grown[path] += "".join(lines)
    once = make_repo(grown)
    once.fix()
    assert [repo.read(path) for path in SKILL] == [once.read(path) for path in SKILL]
    assert sorted(removed(repo)) == sorted(removed(once))
