"""No record is dropped or left unwatched in silence, wherever its lock lies."""

import json
import shutil

import pytest

from helpers import Link, Repo, filler
from skillzip_lint import api

pytestmark = pytest.mark.usefixtures("removing_from_short_lists")

LOCK = "skillzip.lock"
RULE = "- Always take a verified backup of the database before running any migration.\n"
ROOT = f"# Database\n\n## Rules\n\n{RULE}\n## Tasks\n\n- For indexes, read [them](indexes.md).\n"
KEPT = "# Indexes\n\n## Rules\n\n- Always name each index after its columns.\n"
VIEWS = f"# Views\n\n## Rules\n\n- Always name each view after its report.\n{RULE}"


def db(folder):
    return {f"{folder}/SKILL.md": ROOT, f"{folder}/indexes.md": KEPT + RULE}


def fixed(repo, folder, *args, **how):
    repo.run("--fix", *args, **how)
    assert repo.read(f"{folder}/indexes.md") == KEPT
    return repo


def unsay(repo, folder):
    return repo.replace(f"{folder}/SKILL.md", RULE, "")


def said(repo, *args, **how):
    found = repo.findings(*args, rule="witness-lost", **how)
    return [(f["severity"], f["path"], f["message"]) for f in found]


def is_lost(repo, *args, **how):
    return ["verified backup" in message for _, _, message in said(repo, *args, **how)] == [True]


def bundles_in(repo, lock=LOCK):
    return [each["bundle"] for each in json.loads(repo.read(lock))["removals"]]


def locks(repo):
    return [path for path in repo.files() if path.endswith(LOCK)]


def move(repo, old, new):
    (repo.top / new).parent.mkdir(parents=True, exist_ok=True)
    (repo.top / old).rename(repo.top / new)
    return repo


def nest(repo, folder):
    Repo(repo.top / folder).git("init", "-q", "--template=")
    return repo


@pytest.mark.parametrize("git", [True, False])
@pytest.mark.parametrize("fixed_from", [".", "inner"])
def test_a_nested_repository_has_its_own_lock_which_all_runs_find(make_repo, git, fixed_from):
    repo = fixed(nest(make_repo(db("inner/db"), git=git), "inner"), "inner/db", cwd=fixed_from)
    assert (locks(repo), bundles_in(repo, f"inner/{LOCK}")) == ([f"inner/{LOCK}"], ["db"])
    unsay(repo, "inner/db")
    assert is_lost(repo) and is_lost(repo, "inner") and is_lost(repo, cwd="inner/db")
    repo.run("lock", "restore")
    assert (repo.read("inner/db/indexes.md"), locks(repo)) == (KEPT + RULE, [])


def test_a_submodule_has_its_own_lock(make_repo):
    inner, repo = make_repo(db("db")), make_repo()
    inner.commit()
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(inner.top), "sub")
    assert locks(fixed(repo, "sub/db")) == [f"sub/{LOCK}"]
    assert is_lost(unsay(repo, "sub/db"))


def test_an_outer_lock_is_read_and_settled_from_the_inner_repository(make_repo):
    repo = nest(fixed(make_repo(db("inner/db") | db("own")), "inner/db"), "inner")
    inner = Repo(repo.top / "inner")
    inner.commit()
    unsay(repo, "inner/db")
    inner.git("add", "-A")
    assert is_lost(inner) and is_lost(inner, "--staged") and is_lost(inner, "--base", "HEAD")
    inner.run("lock", "restore")
    assert (repo.read("inner/db/indexes.md"), bundles_in(repo)) == (KEPT + RULE, ["own"])


def test_records_that_change_go_to_the_lock_of_their_own_repository(make_repo):
    repo = nest(fixed(make_repo(db("inner/db")), "inner/db"), "inner")
    repo.write({"inner/db/views.md": VIEWS})
    repo.replace(
        "inner/db/SKILL.md", "(indexes.md).", "(indexes.md).\n- For views, read [them](views.md)."
    )
    repo.run("--fix")
    assert (locks(repo), bundles_in(repo, f"inner/{LOCK}")) == ([f"inner/{LOCK}"], ["db", "db"])


@pytest.mark.parametrize("fixed_from", [".", "skills", "skills/db"])
@pytest.mark.parametrize("then_git", [False, True])
def test_outside_git_the_lock_is_found_from_above_and_below(make_repo, fixed_from, then_git):
    repo = fixed(make_repo(db("skills/db"), git=False), "skills/db", cwd=fixed_from)
    unsay(nest(repo, ".") if then_git else repo, "skills/db")
    assert all(is_lost(repo, cwd=cwd) for cwd in (".", "skills", "skills/db"))
    assert is_lost(repo, "skills/db")
    repo.run("lock", "restore")
    assert (repo.read("skills/db/indexes.md"), locks(repo)) == (KEPT + RULE, [])


def test_outside_git_a_lock_of_other_bundles_is_left_alone(make_repo):
    repo = fixed(make_repo(db("db"), git=False), "db")
    fixed(repo.write(db("other/db")), "other/db", cwd="other")
    assert (bundles_in(repo), bundles_in(repo, f"other/{LOCK}")) == (["db"], ["db"])


@pytest.mark.parametrize("fixed_from", [".", "all/db"])
def test_a_bundle_that_becomes_a_nested_skill_stays_watched(make_repo, fixed_from):
    repo = fixed(make_repo(db("all/db"), git=False), "all/db", cwd=fixed_from)
    unsay(repo.write({"all/SKILL.md": "For databases, read [db](db/SKILL.md).\n"}), "all/db")
    assert is_lost(repo)
    repo.run("lock", "restore")
    assert repo.read("all/db/indexes.md") == KEPT + RULE


def test_a_nested_skill_that_becomes_a_bundle_stays_watched(make_repo):
    repo = make_repo(db("all/db") | {"all/SKILL.md": "For databases, read [db](db/SKILL.md).\n"})
    assert is_lost(unsay(fixed(repo, "all/db").write({"all/SKILL.md": None}), "all/db"))


def test_a_guarantee_s_path_starts_at_its_lock(make_repo):
    contract = {"version": 1, "guarantees": [{"id": "a", "type": "rule", "content": RULE[2:]}]}
    repo = make_repo(db("inner/db") | {"inner/host.json": json.dumps(contract)})
    fixed(nest(repo, "inner"), "inner/db", "--environment", "inner/host.json")
    assert '"path": "host.json"' in repo.read(f"inner/{LOCK}")
    assert said(repo) == said(repo, cwd="inner") == []


@pytest.mark.parametrize(
    "edit", [("# Indexes", "# Index design"), ("after its columns", "after its table")]
)
def test_a_rename_with_a_small_edit_is_followed(make_repo, edit):
    repo = move(fixed(make_repo(db("db")), "db"), "db", "skills/postgres")
    repo.replace("skills/postgres/indexes.md", *edit).run("--fix")
    assert bundles_in(repo) == ["skills/postgres"]
    assert is_lost(unsay(repo, "skills/postgres"))


def test_a_bundle_that_left_a_symlink_behind_is_followed(make_repo):
    repo = move(fixed(make_repo(db("db")), "db"), "db", "skills/db")
    assert is_lost(unsay(repo.write({"db": Link("skills/db")}), "skills/db"))


def test_a_bundle_that_moved_out_of_the_paths_keeps_its_records(make_repo):
    repo = fixed(make_repo(db("a/db") | {"a/x/SKILL.md": "# X\n"}), "a/db")
    move(repo, "a/db", "b/db").run("lock", "forget", "a")
    assert said(repo, "a") == []
    assert is_lost(unsay(repo, "b/db"))


def test_records_that_match_no_bundle_are_reported_until_they_are_forgotten(make_repo):
    repo = move(fixed(make_repo(db("db") | db("own")), "db"), "db", "pg")
    repo.write({"pg/indexes.md": "# All new\n\nNothing is as it was.\n"}).run("--fix")
    for paths in ([], ["pg"]):
        ((severity, path, message),) = said(repo, *paths)
        assert (severity, path, "`db`, which is no bundle" in message) == ("warning", LOCK, True)
    assert (said(repo, "own"), bundles_in(repo)) == ([], ["db", "own"])
    assert repo.run("lock", "forget").out == "Checked 2 bundles: forgot 1 removal.\n"
    assert (said(repo), bundles_in(repo)) == ([], ["own"])


def test_the_change_that_deletes_a_bundle_is_told_of_its_records(make_repo):
    repo = fixed(make_repo(db("db") | db("own")), "db")
    repo.commit()
    repo.git("rm", "-qr", "db")
    assert len(said(repo, "--staged")) == len(said(repo, "--base", "HEAD")) == 1
    repo.commit()
    repo.replace("own/SKILL.md", "# Database", "# Data").git("add", "-A")
    assert said(repo, "--staged") == []


def test_the_records_of_a_submodule_that_is_not_checked_out_stay(make_repo):
    repo = fixed(make_repo(db("sub/db") | db("own") | {".gitmodules": "path = sub\n"}), "sub/db")
    shutil.rmtree(repo.top / "sub/db")
    repo.run("lock", "forget")
    assert (said(repo), bundles_in(repo)) == ([], ["own", "sub/db"])


@pytest.mark.parametrize("file", [".gitignore", ".git/info/exclude"])
def test_a_lock_that_git_ignores_is_an_error_until_it_is_added(make_repo, file):
    repo = make_repo(db("db") | {file: "*.lock\n"})
    repo.commit()
    run = repo.run("--fix")
    assert (run.code, f"git add --force {LOCK}" in run.out) == (1, True)
    repo.git("add", "-A")
    for args in ([], ["--staged"], ["--base", "HEAD"]):
        assert ("error", LOCK) in [(s, p) for s, p, m in said(repo, *args) if "git ignores" in m]
    repo.git("add", "--force", LOCK)
    assert said(repo) == said(repo, "--staged") == []


def test_the_lock_of_an_ignored_bundle_may_be_ignored(make_repo):
    repo = make_repo(db("db") | {".git/info/exclude": "*\n"})
    assert said(fixed(repo, "db")) == []


@pytest.mark.parametrize("args", [["--staged"], ["--base", "HEAD"], ["--pre-commit"]])
@pytest.mark.parametrize("with_witness", [False, True])
def test_a_change_that_deletes_the_lock_fails(make_repo, args, with_witness):
    repo = fixed(make_repo(db("db")), "db")
    repo.commit()
    repo.git("rm", "-q", LOCK)
    (unsay(repo, "db") if with_witness else repo).git("add", "-A")
    ((severity, path, message),) = said(repo, *args)
    assert (severity, path, "deletes the lock" in message) == ("error", LOCK, True)
    assert repo.run(*args).code == 1


def test_a_change_that_drops_a_needed_record_is_reported(make_repo):
    repo = fixed(make_repo(db("db") | db("own")), "db")
    repo.commit()
    other = make_repo(db("own"))
    repo.write({LOCK: fixed(other, "own").read(LOCK)})
    ((severity, _, message),) = said(repo, "--base", "HEAD")
    assert (severity, message.endswith("removed from db")) == ("warning", True)


@pytest.mark.parametrize("command", ["restore", "forget"])
def test_settling_the_last_record_can_be_committed(make_repo, command):
    repo = fixed(make_repo(db("db")), "db")
    repo.commit()
    unsay(repo, "db").run("lock", command)
    repo.git("add", "-A")
    assert said(repo, "--staged") == said(repo, "--base", "HEAD") == []


def test_a_staged_check_needs_no_lock_on_disk(make_repo):
    repo = fixed(make_repo(db("db")), "db")
    repo.commit()
    unsay(repo, "db").git("add", "-A")
    assert is_lost(repo.write({LOCK: None}), "--staged")


def test_a_broken_lock_is_named_by_its_path(make_repo):
    repo = make_repo(db("a/db") | {f"a/{LOCK}": "{", f"tests/x/{LOCK}": "{"})
    assert repo.run().err.startswith(f"error: a/{LOCK} can't be read")
    assert repo.write({f"a/{LOCK}": None}).run().code == 0


def test_a_broken_lock_of_an_outer_repository_only_warns(make_repo):
    run = nest(make_repo(db("inner/db") | {LOCK: "{"}), "inner").run(cwd="inner")
    assert (run.code, f"../{LOCK}" in run.err) == (0, True)


def test_the_api_watches_the_same_records(make_repo):
    repo = unsay(fixed(nest(make_repo(db("inner/db")), "inner"), "inner/db"), "inner/db")
    assert [finding.rule for finding in api.check(repo.top).findings] == ["witness-lost"]


@pytest.mark.parametrize("name", ["db", "pg"])
def test_records_go_to_neither_of_two_bundles_that_fit_alike(make_repo, name):
    repo = fixed(make_repo(db("db")), "db")
    shutil.copytree(repo.top / "db", repo.top / "a" / name)
    ((_, _, message),) = said(move(repo, "db", f"b/{name}"))
    assert "which is no bundle" in message


def test_the_record_of_a_merged_file_follows_its_bundle(make_repo):
    files = {
        "s/SKILL.md": "Read [a](refs/inks.md).\n\nSee [a](docs/inks.md).\n",
        "s/docs/inks.md": f"# Inks\n\n{filler(7, 20)}",
        "s/refs/inks.md": f"# Inks\n\n{filler(7, 20)}",
    }
    repo = make_repo(files)
    assert repo.fix()["s/refs/inks.md"] is None
    assert said(move(repo, "s", "skills/s")) == []


def test_an_update_writes_the_lock_of_the_bundle_s_own_repository(make_repo):
    repo = nest(fixed(make_repo(db("inner/db") | db("own")), "inner/db"), "inner")
    repo.write({"inner/db/views.md": VIEWS})
    api.update(
        repo.top / "inner/db", "- For views, read [them](views.md).", append="SKILL.md", repack=True
    )
    assert (bundles_in(repo), bundles_in(repo, f"inner/{LOCK}")) == (["own"], ["db", "db"])


def test_the_lock_commands_count_the_records_of_every_lock(make_repo):
    repo = fixed(nest(make_repo(db("inner/db") | db("own")), "inner"), "own")
    run = unsay(unsay(repo, "own"), "inner/db").run("lock", "forget")
    assert run.out == "Checked 2 bundles: forgot 2 removals.\n"
