"""`stale-copy`: an edit that misses a copy."""

import pytest

from helpers import Link, filler

COMMAND = "uv run tools/verify.py --checksum /backups/latest.dump"
EDITED = COMMAND.replace("run", "run --no-project")
GUIDE = f"# Guide\n\n```sh\n{COMMAND}\n```\n"


def stale(repo, files, mode=("--base", "HEAD")):
    repo.commit()
    repo.write(files).git("add", "-A")
    return repo.findings(*mode, rule="stale-copy")


@pytest.fixture
def repo(make_repo):
    root = "See [a](a.md) and [b](b.md).\n"
    return make_repo({"db/SKILL.md": root, "db/a.md": GUIDE, "db/b.md": f"Rest.\n\n{GUIDE}"})


@pytest.mark.parametrize("mode", [("--staged",), ("--base", "HEAD")])
def test_the_copy_is_reported_with_the_edit(repo, mode):
    (found,) = stale(repo, {"db/a.md": GUIDE.replace(COMMAND, EDITED)}, mode)
    assert (found["path"], found["line"], found["severity"]) == ("db/b.md", 6, "warning")
    assert EDITED in found["hint"] and not found["fixable"]


@pytest.mark.parametrize(
    "files",
    [
        dict.fromkeys(["db/a.md", "db/b.md"], GUIDE.replace(COMMAND, EDITED)),
        {"db/a.md": "# Guide\n"},
        {"db/a.md": GUIDE.replace("uv run", "  uv  run")},
        {"db/a.md": GUIDE.replace(COMMAND, f"{COMMAND}\n{EDITED}")},
        {"db/a.md": GUIDE.replace(COMMAND, f"{COMMAND}  # slow")},
    ],
    ids=["both", "deleted", "layout", "added", "comment"],
)
def test_these_leave_no_stale_copy(repo, files):
    assert stale(repo, files) == []


def test_the_edit_may_be_in_the_root(repo):
    repo.write({"db/SKILL.md": GUIDE, "db/b.md": None})
    (found,) = stale(repo, {"db/SKILL.md": GUIDE.replace(COMMAND, EDITED)})
    assert found["path"] == "db/a.md"


def test_a_file_with_many_stale_passages_gets_one_finding(repo):
    text = filler(1, 9)
    repo.write({"db/a.md": text, "db/b.md": text})
    (found,) = stale(repo, {"db/a.md": text.replace("leave one", "leave 2")})
    assert found["message"].endswith("and 8 more in this file")


def test_a_mirror_that_is_left_behind(make_repo):
    repo = make_repo({f"{host}/skills/db/SKILL.md": GUIDE for host in (".claude", ".agents")})
    repo.write(
        {"other/db/SKILL.md": "Another skill.\n", ".cursor/skills": Link("../.claude/skills")}
    )
    (found,) = stale(repo, {".claude/skills/db/SKILL.md": GUIDE + "\nRest.\n"})
    assert found["path"] == ".agents/skills/db/SKILL.md"
    repo.write({".agents/skills/db/SKILL.md": GUIDE + "\nRest.\n"})
    assert repo.findings("--base", "HEAD", rule="stale-copy") == []
