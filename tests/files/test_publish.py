"""The write is all or nothing, whatever happens to the process, the disk or the files."""

import errno
import itertools
import json
import os
import shlex
import signal
import subprocess

import pytest

from helpers import COMMAND, Link
from interruptions import disturbed, kill_at
from skillzip_lint.basics.errors import UsageError
from skillzip_lint.files import atomic_write
from skillzip_lint.files.gitignore import JOURNAL_FOLDER
from skillzip_lint.files.tree import Change

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and POSIX signals"),
    pytest.mark.filterwarnings("ignore:.*use of fork"),
]

# Each word is a rule. `shared` moves into a new module, `moved` into a file that exists.
OLD = {
    "s/a.md": "alpha shared moved\n",
    "s/b.md": "beta shared\n",
    "s/twins/c.md": "gamma\n",
    "s/z.md": "gamma\n",
}
NEW = {
    "s/a.md": "alpha\n",
    "s/b.md": "beta\n",
    "s/new/module.md": "shared\n",
    "s/z.md": "gamma moved\n",
    "skillzip.lock": "records\n",
}
CHANGES = {
    path: Change(*(side[path].encode() if path in side else None for side in (OLD, NEW)))
    for path in {*OLD, *NEW}
}
RULE = "- Never bind a draft in leather before the author has signed it.\n"
FIXABLE = {
    "s/SKILL.md": f"## Rules\n\n{RULE}\n## Guides\n\n"
    "For a, see [a](a.md).\n\nFor b, see [b](../../s/b.md).\n",
    "s/a.md": f"## Rules\n\n{RULE}- Always report ink 97.\n",
    "s/b.md": f"## Rules\n\n{RULE}- Always report ink 98.\n",
}


def write(repo):
    with atomic_write.exclusively(str(repo.top)):
        atomic_write.write(str(repo.top), CHANGES)


def start_next_run(repo):
    with atomic_write.exclusively(str(repo.top)):
        pass


def before_renaming_onto(name, act):
    return lambda number, event, args: (
        event == "os.rename" and str(args[1]).endswith(name) and act()
    )


def half_written(make_repo):
    """Killed with the new files, z.md and a.md written, b.md not yet, and c.md still there."""
    repo = make_repo(OLD)
    repo.commit()
    kill = before_renaming_onto("b.md", lambda: os.kill(os.getpid(), signal.SIGKILL))
    assert disturbed(lambda: write(repo), kill) == "killed"
    assert (repo.read("s/a.md"), repo.read("s/b.md")) == (NEW["s/a.md"], OLD["s/b.md"])
    return repo


def rules_in(files):
    return {
        word for path, text in files.items() if JOURNAL_FOLDER not in path for word in text.split()
    }


def test_new_changed_and_deleted_files_are_written(make_repo):
    repo = make_repo(OLD)
    (repo.top / "s/a.md").chmod(0o751)
    write(repo)
    assert repo.files() == NEW
    assert (repo.top / "s/a.md").stat().st_mode & 0o777 == 0o751
    assert sorted(os.listdir(repo.top / "s")) == ["a.md", "b.md", "new", "z.md"]
    assert not (repo.top / JOURNAL_FOLDER).exists()


def test_a_kill_at_any_step_ends_wholly_old_or_wholly_new(make_repo):
    endings = []
    for step in itertools.count():
        repo = make_repo(OLD, git=False)
        if disturbed(lambda repo=repo: write(repo), kill_at(step)) == "done":
            break
        assert rules_in(OLD) <= rules_in(repo.files()), f"text is nowhere at step {step}"
        start_next_run(repo)
        endings.append(repo.files())
        assert not (repo.top / JOURNAL_FOLDER).exists()
    assert [ending for ending, _ in itertools.groupby(endings)] == [OLD, NEW]


@pytest.mark.parametrize("edit", [{}, {"s/b.md": "beta shared edited\n"}], ids=["on", "back"])
def test_a_kill_at_any_step_of_the_recovery_changes_no_outcome(make_repo, edit):
    for step in itertools.count():
        repo = half_written(make_repo).write(edit)
        outcome = disturbed(lambda repo=repo: start_next_run(repo), kill_at(step))
        assert rules_in(OLD) <= rules_in(repo.files())
        start_next_run(repo)
        assert repo.files() == (OLD | edit if edit else NEW)
        if outcome == "done":
            break
    assert step > 5


def test_a_real_fix_killed_at_any_step_is_settled_by_a_plain_check(make_repo):
    fixed = make_repo(FIXABLE, git=False)
    old = fixed.files()
    assert len(fixed.fix("--no-cache")) == 3
    endings = []
    for step in itertools.count():
        repo = make_repo(FIXABLE, git=False)
        if disturbed(lambda repo=repo: repo.run("--fix", "--no-cache"), kill_at(step)) == "done":
            break
        repo.run("--no-cache")
        endings.append(repo.files())
    assert [ending for ending, _ in itertools.groupby(endings)] == [old, fixed.files()]


def test_ctrl_c_at_any_step_leaves_nothing_half_written(make_repo):
    for step in itertools.count():
        repo = make_repo(OLD, git=False)

        def interrupt(number, *call, step=step):
            if number == step:
                raise KeyboardInterrupt

        outcome = disturbed(lambda repo=repo: write(repo), interrupt)
        assert repo.files() in (OLD, NEW)
        if outcome == "done":
            break


def test_the_next_run_says_what_it_did(make_repo):
    repo = half_written(make_repo).write({"s/SKILL.md": "# S\n"})
    assert "warning: an interrupted fix was finished\n" in repo.spawn("graph", "s").err


def test_git_does_not_see_the_journal(make_repo):
    assert JOURNAL_FOLDER not in half_written(make_repo).git("status", "--porcelain", "-uall")


@pytest.mark.parametrize(
    "commands",
    [["restore ."], ["restore .", "clean -fdq"], ["clean -fdq"], ["stash -uq"], ["restore s/z.md"]],
    ids=" & ".join,
)
def test_a_fix_that_git_has_partly_taken_back_is_not_finished(make_repo, commands):
    repo = half_written(make_repo)
    for command in commands:
        repo.git(*command.split())
    start_next_run(repo)
    assert repo.files() == OLD


def test_an_edit_of_the_new_text_survives_the_recovery(make_repo):
    edit = {"s/a.md": "alpha edited\n"}
    repo = half_written(make_repo).write(edit)
    start_next_run(repo)
    assert repo.files() == NEW | edit


def test_edits_on_both_sides_of_a_kill_lose_no_text(make_repo):
    edits = {"s/a.md": "alpha one\n", "s/b.md": "beta shared two\n"}
    repo = half_written(make_repo).write(edits)
    with pytest.raises(UsageError, match=r"b\.md was edited meanwhile.*a\.md\.skillzip-orig"):
        start_next_run(repo)
    start_next_run(repo)
    added = {path: NEW[path] for path in NEW.keys() - OLD.keys()}
    assert repo.files() == OLD | added | edits | {"s/a.md.skillzip-orig": OLD["s/a.md"]}


@pytest.mark.parametrize("path", sorted(CHANGES))
def test_a_file_edited_before_the_write_is_not_overwritten(make_repo, path):
    repo = make_repo(OLD | {path: "edited\n"})
    with pytest.raises(UsageError, match=f"nothing was written: .*{path} was edited meanwhile"):
        write(repo)
    assert repo.files() == OLD | {path: "edited\n"}


@pytest.mark.parametrize("path", ["s/b.md", "s/twins/c.md"])
def test_a_file_edited_during_the_write_is_not_overwritten(make_repo, path):
    repo = make_repo(OLD)
    pending = [{path: "edited\n"}]
    edit = before_renaming_onto("a.md", lambda: pending and repo.write(pending.pop()))
    assert disturbed(lambda: write(repo), edit) == "refused"
    assert repo.files() == OLD | {path: "edited\n"}
    assert not (repo.top / "s/new").exists()


@pytest.mark.parametrize("path", ["s/a.md", "s/SKILL.md"], ids=["a copy", "only the witness"])
def test_a_file_edited_while_the_fix_is_planned_stops_it(make_repo, monkeypatch, path):
    from skillzip_lint.engine import fixing

    repo = make_repo(FIXABLE).replace("s/SKILL.md", "../../s/b.md", "b.md")
    expected = repo.files() | {path: repo.read(path).replace("Never", "Rarely")}
    plan = fixing.fix_bundle

    def plan_while_someone_edits(*args):
        outcome = plan(*args)
        repo.write({path: expected[path]})
        return outcome

    monkeypatch.setattr(fixing, "fix_bundle", plan_while_someone_edits)
    run = repo.run("--fix")
    assert (run.code, run.err) == (2, f"error: nothing was written: {path} was edited meanwhile\n")
    assert repo.files() == expected


@pytest.mark.parametrize("failing", [{"open", "os.mkdir"}, {"open", "os.mkdir", "os.rename"}])
def test_a_disk_that_fills_at_any_step_ends_wholly_old_or_wholly_new(make_repo, failing):
    for step in itertools.count():
        repo = make_repo(OLD, git=False)

        def fill(number, event, args, step=step):
            if number >= step and event in failing and not os.path.isdir(args[0]):
                raise OSError(errno.ENOSPC, "No space left on device", str(args[0]))

        outcome = disturbed(lambda repo=repo: write(repo), fill)
        assert rules_in(OLD) <= rules_in(repo.files())
        if "os.rename" not in failing:
            assert repo.files() == (NEW if outcome == "done" else OLD)
        start_next_run(repo)
        assert repo.files() in (OLD, NEW)
        if outcome == "done":
            break
    assert step > 10


def test_a_really_full_disk(make_repo, tmp_path):
    repo, disk = make_repo(FIXABLE), tmp_path / "disk"
    disk.mkdir()
    mount = f"mount -t tmpfs -o size=256k none {disk}"
    if subprocess.run(f"unshare -rm {mount}", shell=True, capture_output=True).returncode:
        pytest.skip("needs a mount namespace")
    script = f"""
        {mount} && cp -r {repo.top}/s {disk} && cd {disk} || exit
        head -c 12000 /dev/zero > spare; cat /dev/zero > filler 2> /dev/null; rm spare
        {shlex.join(COMMAND)} --fix; echo exit $?; ls -A; diff -r s {repo.top}/s
    """
    done = subprocess.run(["unshare", "-rm", "sh", "-c", script], capture_output=True, text=True)
    assert done.stderr == "error: nothing was written: No space left on device\n"
    assert done.stdout.split() == ["exit", "2", "filler", "s"]


def test_two_fixers_at_once_make_the_fix_once(make_repo, tmp_path):
    expected = make_repo(FIXABLE)
    expected.fix()
    repo, fixers = make_repo(FIXABLE), []
    with atomic_write.exclusively(str(repo.top)):
        for name in "ab":
            (tmp_path / name).mkdir()
            fixer = subprocess.Popen(
                [*COMMAND, "--fix", "--format", "json"],
                cwd=repo.top,
                env=os.environ | {"TMPDIR": str(tmp_path / name)},
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
            fixers.append(fixer)
        assert [fixer.stderr.readline()[:7] for fixer in fixers] == [b"Waiting"] * 2
    reports = [json.loads(fixer.communicate(timeout=60)[0]) for fixer in fixers]
    assert sorted(len(report["edits"]) for report in reports) == [0, 3]
    assert repo.files() == expected.files()


def journal_for(path, version=1):
    manifest = {"version": version, "files": [[path, None, atomic_write.digest(b"text")]]}
    return {f"{JOURNAL_FOLDER}/manifest": json.dumps(manifest), f"{JOURNAL_FOLDER}/0.new": "text"}


@pytest.mark.parametrize(
    ("path", "extra", "cause"),
    [
        ("../beside.md", {}, "no fix writes"),
        ("{outside}/beside.md", {}, "no fix writes"),
        ("up/beside.md", {"up": Link("..")}, "no fix writes"),
        ("s/run.py", {}, "no fix writes"),
        (".git/note.md", {}, "no fix writes"),
        ("s/x.md", journal_for("s/x.md", version=2), "another release"),
        ("s/x.md", {f"{JOURNAL_FOLDER}/0.old": Link("../s/SKILL.md")}, "symlink"),
        ("s/x.md", {f"{JOURNAL_FOLDER}/manifest": "{"}, "Expecting"),
    ],
)
def test_a_journal_that_no_fix_wrote_is_refused(make_repo, tmp_path, path, extra, cause):
    path = path.format(outside=tmp_path.resolve())
    repo = make_repo({"s/SKILL.md": "# S\n", **journal_for(path), **extra})
    run = repo.run()
    assert run.code == 2
    assert cause in run.err
    assert not (repo.top / path).exists()
