"""Outside git, the lock stands where the fix was run."""

from patching import SIGNED, SKILL, A


def test_a_run_from_further_down_finds_the_lock(make_repo):
    repo = make_repo(SKILL | {"s/a.md": A + SIGNED}, git=False)
    assert repo.fix() == {"s/a.md": A}
    repo.replace("s/SKILL.md", SIGNED, "")
    assert [f["rule"] for f in repo.findings(cwd="s")] == ["witness-lost"]
    repo.run("lock", "restore", cwd="s")
    assert repo.read("s/a.md") == A + SIGNED
    assert "s/skillzip.lock" not in repo.files()


def test_a_lock_of_other_bundles_is_left_alone(make_repo):
    files = SKILL | {"s/a.md": A + SIGNED}
    repo = make_repo(files, git=False)
    repo.fix()
    lock = repo.read("skillzip.lock")
    repo.write({f"other/{path}": text for path, text in files.items()}).fix(cwd="other")
    assert repo.read("skillzip.lock") == lock
    assert "other/skillzip.lock" in repo.files()
