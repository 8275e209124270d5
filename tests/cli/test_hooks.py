"""The hooks of .pre-commit-hooks.yaml, run by pre-commit through real commits.

Given a folder of wheels, pre-commit installs them as it does for a user. Without one it still reads
them from a clone of this project, but runs the command that is installed here, offline.
"""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import outside
from helpers import Link, filler

RULE = "- Never leave the spare key in the blue drawer of the workshop.\n"
FORMS = "skills/pdf/references/forms.md"
CLEAN = {
    "skills/pdf/SKILL.md": f"# Rules\n\n{RULE}\nSee [forms](references/forms.md).\n",
    FORMS: "# Rules\n\n- Report each field.\n",
    "skills/mail/SKILL.md": "Attach the file.\n",
}
OLD = {"skills/old/SKILL.md": f"See [gone](gone.md).\n\n## Rules\n\n{RULE}{RULE}"}
COPIED = {
    FORMS: CLEAN[FORMS] + "- Always report the date of signing at the foot of each form.\n" + RULE
}
BROKEN = {"skills/mail/SKILL.md": "See [notes](notes.md).\n"}


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    """One clone and one environment for all the tests."""
    return tmp_path_factory.mktemp("hooks")


@pytest.fixture
def hooked(make_repo, shared, monkeypatch):
    project = shared / "project"
    if not project.exists():
        outside.copy_of_project(project)
    for name, value in ({"PRE_COMMIT_HOME": str(shared / "home")} | outside.OFFLINE_PIP).items():
        monkeypatch.setenv(name, value)
    if not outside.WHEELS:
        monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)

    def make(hook_id="skillzip-lint", files=CLEAN | OLD, *, committed=True, **settings):
        hook = {"id": hook_id, **settings} | ({} if outside.WHEELS else {"language": "system"})
        revision = call(project, "git", "rev-parse", "HEAD")[1].strip()
        config = {"repos": [{"repo": str(project), "rev": revision, "hooks": [hook]}]}
        repo = make_repo(files | {".pre-commit-config.yaml": yaml.dump(config)})
        repo.commit() if committed else repo.git("add", "-A")
        assert pre_commit(repo, "install")[0]
        return repo

    return make


def call(folder, *command):
    done = subprocess.run(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    print(done.stdout)
    return done.returncode == 0, done.stdout


def pre_commit(repo, *args):
    return call(repo.top, sys.executable, "-m", "pre_commit", *args)


def commit(repo, *args):
    return call(repo.top, "git", "commit", "-m", "Change", *args)


def stage(repo, files):
    repo.write(files).git("add", "--", *files)
    return repo


def refused(outcome, *words):
    passed, output = outcome
    return not passed and all(word in output for word in words)


def test_a_commit_answers_for_its_own_bundles_only(hooked):
    repo = hooked()
    assert commit(stage(repo, {"skills/mail/SKILL.md": "Attach it.\n"}))[0]
    outcome = commit(stage(repo, BROKEN))
    assert (
        refused(outcome, "`notes.md` does not exist", "Checked 1 bundle:")
        and "gone.md" not in outcome[1]
    )


def test_the_first_commit(hooked):
    repo = hooked(files=CLEAN | BROKEN, committed=False)
    assert refused(commit(repo), "broken-link", "Checked 2 bundles")
    assert commit(stage(repo, CLEAN))[0]


def test_a_commit_that_only_deletes(hooked):
    assert refused(commit(stage(hooked(), {FORMS: None})), "`references/forms.md` does not exist")


def test_a_rename(hooked):
    repo = hooked()
    repo.git("mv", FORMS, "skills/pdf/references/fields.md")
    assert refused(commit(repo), "a route still uses the old name")
    repo.git("reset", "-q", "--hard")
    repo.git("mv", "skills/mail/SKILL.md", "skills/mail/Skill.md")
    assert refused(commit(repo), "entry-missing")


def test_a_commit_of_only_a_symlink(hooked):
    assert refused(
        commit(stage(hooked(), {"skills/mail/x.md": Link("../../../x.md")})), "unsafe-path"
    )


def test_an_untracked_file_hides_no_broken_link(hooked):
    repo = stage(hooked(), BROKEN).write({"skills/mail/notes.md": "Notes.\n"})
    assert refused(commit(repo), "git add skills/mail/notes.md")
    assert commit(stage(repo, {"skills/mail/notes.md": "Notes.\n"}))[0]


def test_a_partly_staged_file(hooked):
    repo = stage(hooked(), BROKEN).write({"skills/mail/SKILL.md": "Mended, not staged.\n"})
    assert refused(commit(repo), "broken-link")
    stage(repo, {"skills/mail/SKILL.md": "Mended.\n"}).write(BROKEN)
    assert commit(repo)[0] and "notes.md" in repo.read("skills/mail/SKILL.md")


@pytest.mark.parametrize("args", [["-a"], ["--", FORMS]])
def test_a_commit_from_a_temporary_index(hooked, args):
    assert refused(commit(hooked().write({FORMS: None}), *args), "broken-link")


def test_all_files_also_with_something_staged(hooked):
    repo = stage(hooked(), {"notes.txt": "Nothing.\n"}).write(BROKEN)
    assert refused(
        pre_commit(repo, "run", "--all-files"), "gone.md", "notes.md", "Checked 3 bundles"
    )


def test_from_ref(hooked):
    repo = hooked()
    repo.git("switch", "-qc", "topic")
    assert commit(stage(repo, {FORMS: None}), "--no-verify")[0]
    outcome = pre_commit(repo, "run", "--from-ref", "main", "--to-ref", "topic")
    assert refused(outcome, "`references/forms.md` does not exist", "Checked 1 bundle:")


LAX = {"skillzip.toml": 'ignore = ["routing"]'}


@pytest.mark.parametrize(
    ("on_topic", "on_main", "passes"),
    [
        (BROKEN, {}, False),
        ({FORMS: None}, {}, False),
        ({"skills/new/SKILL.md": "See [notes](notes.md).\n"}, {}, False),
        (BROKEN, LAX | {"skills/mail/notes.md": "Notes.\n"}, False),
        (BROKEN | LAX, {}, True),
        (BROKEN | {"skills/mail/notes.md": "Notes.\n"}, BROKEN, True),
    ],
)
def test_a_to_ref_that_is_not_checked_out(hooked, on_topic, on_main, passes):
    repo = hooked()
    repo.git("switch", "-qc", "topic")
    assert commit(stage(repo, on_topic), "--no-verify")[0]
    repo.git("switch", "-q", "main")
    assert commit(stage(repo, on_main), "--no-verify", "--allow-empty")[0]
    passed, output = pre_commit(repo, "run", "--from-ref", "main", "--to-ref", "topic")
    assert (passed, "does not exist" in output) == (passes, not passes)


def test_a_commit_that_is_not_checked_out_is_not_fixed_and_has_its_own_lock(hooked):
    repo = hooked("skillzip-lint-fix", files=CLEAN | COPIED)
    repo.git("switch", "-qc", "topic")
    assert commit(stage(repo, {"skills/pdf/SKILL.md": "[a](references/forms.md)\n"}), "-n")[0]
    assert commit(stage(repo, {"skills/mail/SKILL.md": f"# Rules\n\n{RULE}{RULE}"}), "-n")[0]
    repo.git("switch", "-q", "main")
    assert repo.fix()
    repo.git("add", "-A")
    assert commit(repo, "-n")[0]
    assert pre_commit(repo, "run", "--from-ref", "main", "--to-ref", "topic")[0]
    assert repo.git("status", "--porcelain") == ""


def test_arguments(hooked):
    repo = hooked(args=["--baseline", "known.json"])
    repo.run("--write-baseline", "known.json")
    assert commit(stage(repo, {"skills/old/SKILL.md": "Still [gone](gone.md).\n"}))[0]


def test_the_fixer_changes_only_changed_bundles_and_stages_nothing(hooked):
    repo = stage(hooked("skillzip-lint-fix"), COPIED | {"skills/mail/SKILL.md": "Attach it.\n"})
    assert refused(commit(repo), f"git add -- {FORMS} skillzip.lock")
    assert RULE not in repo.read(FORMS) and RULE in repo.git("show", f":{FORMS}")
    assert repo.read("skills/old/SKILL.md").count(RULE) == 2
    assert refused(commit(repo, "-a"), "not the record of what it removed", "git add skillzip.lock")
    repo.git("add", "--", FORMS, "skillzip.lock")
    assert commit(repo)[0] and repo.git("status", "--porcelain") == ""


def test_no_fix_is_made_that_pre_commit_would_roll_back(hooked):
    repo = stage(hooked("skillzip-lint-fix", verbose=True), COPIED)
    edited = COPIED[FORMS] + "- Always report a form in green ink.\n"
    before = repo.write({FORMS: edited}).files()
    said = pre_commit(repo, "run")[1]
    assert f"was not fixed: {FORMS} is not staged" in said and "Rolling back" not in said
    assert repo.files() == before
    assert refused(commit(repo, "-a"), "git add --")
    assert repo.read(FORMS) == edited.replace(RULE, "")
    repo.git("add", "-A")
    assert commit(repo)[0] and repo.read("skillzip.lock").count("spare key") == 1


def test_a_fix_that_creates_and_deletes_files(hooked):
    marker = "<!-- skillzip: if it is wet -->"
    root = f"[a](a.md) [a](docs/a.md)\n\n## If the crate is wet\n{marker}\n\n{filler(4, 40)}"
    files = {"s/SKILL.md": root, "s/a.md": filler(7, 20), "s/docs/a.md": filler(7, 20)}
    repo = stage(hooked("skillzip-lint-fix"), files)
    passed, output = commit(repo)
    assert not passed and "s/docs/a.md" not in repo.files()
    assert refused(commit(repo, "-a"), "not in the commit: git add s/references/")
    (advice,) = (line for line in output.splitlines() if "git add --" in line)
    repo.git(*shlex.split(advice)[1:])
    assert commit(repo)[0] and repo.git("status", "--porcelain") == ""


def test_a_commit_that_deletes_the_lock(hooked):
    repo = hooked()
    repo.write(COPIED).fix("skills/pdf")
    repo.git("add", "-A")
    assert commit(repo)[0]
    repo.git("rm", "-q", "skillzip.lock")
    assert refused(commit(repo), "the change deletes the lock")


def test_the_fixer_on_all_files(hooked):
    repo = hooked("skillzip-lint-fix")
    assert refused(pre_commit(repo, "run", "--all-files"), "skills/old/SKILL.md")
    assert repo.read("skills/old/SKILL.md").count(RULE) == 1
