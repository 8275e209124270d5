"""Branches that both change skillzip.lock merge, or are settled without losing a record."""

import json
import re
import subprocess

import pytest

pytestmark = pytest.mark.usefixtures("removing_from_short_lists")

RULE = "- Never send a draft to the printer before the author has signed it.\n"
OTHER = "- Never discard a proof before 30 days have passed.\n"
ROOT = f"# Press\n\n## Rules\n\n{RULE}{OTHER}\n## Guides\n\nSee [the guide](guide.md).\n"
GUIDE = f"# Guide\n\n## Rules\n\n- Always oil the press.\n{RULE}"
LOCK = "skillzip.lock"
SETTLE = ("--fix", "--select", "witness-lost")


def three_skills(make_repo, *fixed):
    files = {"SKILL.md": ROOT, "guide.md": GUIDE}
    repo = make_repo({f"{name}/{path}": text for name in "abc" for path, text in files.items()})
    if fixed:
        repo.fix(*fixed)
    return repo


def merge(repo, ours, theirs, style="merge"):
    """Each branch fixes one skill that has gained a copy. Gives whether git merged them cleanly."""
    repo.commit()
    repo.git("branch", "side")
    for branch, name in (("side", theirs), ("main", ours)):
        repo.git("checkout", "-q", branch)
        repo.write({f"{name}/guide.md": repo.read(f"{name}/guide.md") + OTHER}).fix(name)
        repo.commit()
    command = ["git", "-c", f"merge.conflictStyle={style}", "merge", "-m", "Merge", "side"]
    return subprocess.run(command, cwd=repo.top, capture_output=True).returncode == 0


def recorded(repo):
    return "".join(each["bundle"] for each in json.loads(repo.read(LOCK))["removals"])


def lock_findings(repo):
    return [(f["severity"], f["hint"]) for f in repo.findings() if f["path"] == LOCK]


@pytest.mark.parametrize(("ours", "theirs"), ["ab", "bc", "ac"])
def test_changes_to_different_skills_merge_cleanly(make_repo, ours, theirs):
    repo = three_skills(make_repo, "a", "b", "c")
    assert merge(repo, ours, theirs)
    assert recorded(repo) == "".join(sorted("abc" + ours + theirs))


@pytest.mark.parametrize("style", ["merge", "diff3"])
@pytest.mark.parametrize(("earlier", "expected"), [("", "bbcc"), ("a", "abbcc")])
def test_a_fix_settles_a_conflict(make_repo, earlier, expected, style):
    repo = three_skills(make_repo, *earlier)
    assert not merge(repo, "b", "c", style)
    conflicted = repo.read(LOCK)
    ((severity, hint),) = lock_findings(repo)
    assert severity == "error" and " ".join(SETTLE) in hint
    assert repo.run().code == 1
    assert "-<<<<<<<" in repo.run("--diff").out
    assert repo.read(LOCK) == conflicted
    run = repo.run(*SETTLE, "b")
    assert run.code == 0 and "both sides" in run.out
    assert (recorded(repo), lock_findings(repo)) == (expected, [])


KEPT = {
    "with its markers": lambda text: text,
    "markers deleted": lambda text: re.sub(r"(?m)^[<=>]{7}.*\n", "", text),
    "saved on Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
}


@pytest.mark.parametrize("saved", KEPT.values(), ids=KEPT)
def test_both_sides_are_watched_before_it_is_settled(make_repo, saved):
    repo = three_skills(make_repo, "a")
    merge(repo, "b", "c")
    repo.write({LOCK: saved(repo.read(LOCK))})
    for name in "abc":
        repo.replace(f"{name}/SKILL.md", RULE, "")
    paths = {f["path"] for f in repo.findings(rule="witness-lost")}
    assert paths == {LOCK, "a/SKILL.md", "b/SKILL.md", "c/SKILL.md"}
    assert repo.run("lock", "restore").out.endswith("put back 3 copies.\n")
    assert recorded(repo) == "bc"


def test_git_s_union_driver_never_stops_at_the_lock(make_repo):
    repo = three_skills(make_repo, "a").write({".gitattributes": f"{LOCK} merge=union\n"})
    assert merge(repo, "b", "c")
    assert [severity for severity, _ in lock_findings(repo)] == ["warning"]
    repo.run(*SETTLE)
    assert recorded(repo) == "abbcc"


def test_an_update_keeps_both_sides(make_repo):
    repo = three_skills(make_repo, "a")
    merge(repo, "b", "c")
    assert repo.run("update", "a", "-", "--append", "guide.md", stdin=OTHER).code == 0
    assert recorded(repo) == "aabbcc"
