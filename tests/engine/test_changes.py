"""`--staged` and `--base`: which bundles are checked, in which state, and what counts as new."""

import json
import multiprocessing

import pytest

from helpers import Link, Repo, filler

pytestmark = pytest.mark.usefixtures("removing_from_short_lists")

RULE = "- Never leave the spare key in the blue drawer of the workshop.\n"
SKILLS = {
    "skills/pdf/SKILL.md": "See [forms](references/forms.md).\n",
    "skills/pdf/references/forms.md": "# Forms\n\n## Fields\n\nFill each field.\n",
    "skills/mail/SKILL.md": "Attach [forms](../pdf/references/forms.md#fields).\n",
    "skills/old/SKILL.md": "The pdf skill is related. See [gone](gone.md).\n",
    "skills/wiki/SKILL.md": "Follow [the style](../../docs/style.md).\n",
    "docs/style.md": "# Style\n",
    "notes.txt": "Nothing.\n",
}
MODES = pytest.mark.parametrize("mode", [("--staged",), ("--base", "HEAD")], ids=["staged", "base"])


@pytest.fixture
def repo(make_repo):
    repo = make_repo(SKILLS)
    repo.commit()
    return repo


def stage(repo, files):
    repo.write(files).git("add", "-A")
    return repo


def checked(repo, *args, **how):
    return [bundle["path"] for bundle in repo.report(*args, **how)["bundles"]]


def statuses(repo, *args):
    return [(f["path"], f["line"], f["status"]) for f in repo.findings(*args, rule="broken-link")]


@MODES
@pytest.mark.parametrize(
    ("change", "bundles", "found"),
    [
        ({}, [], []),
        ({"notes.txt": "More.\n"}, [], []),
        ({"skills/wiki/SKILL.md": "Nothing.\n"}, ["wiki"], []),
        ({"skills/new/SKILL.md": "[a](a.md)\n"}, ["new"], ["broken-link skills/new/SKILL.md:5"]),
        (
            {"skills/pdf/references/forms.md": "# Forms\n"},
            ["mail", "pdf"],
            ["broken-anchor skills/mail/SKILL.md:5"],
        ),
        (
            {"skills/pdf/references/forms.md": None, "skills/pdf/SKILL.md": None},
            ["mail"],
            ["broken-link skills/mail/SKILL.md:5"],
        ),
        ({"docs/style.md": None}, ["wiki"], ["broken-link skills/wiki/SKILL.md:5"]),
        ({"skills/mail/SKILL.md": "Attach nothing.\n"}, ["mail", "pdf"], []),
    ],
)
def test_only_what_a_change_affects_is_checked(repo, mode, change, bundles, found):
    stage(repo, change)
    assert checked(repo, *mode) == [f"skills/{name}" for name in bundles]
    assert repo.found(*mode) == found
    assert repo.run(*mode).code == any("broken-link" in each for each in found)


def test_other_bundles_are_not_even_read(repo, monkeypatch):
    from skillzip_lint.files.folder_tree import FolderTree

    stage(repo, {"skills/wiki/SKILL.md": "Nothing.\n"})
    read, load = [], FolderTree.load
    monkeypatch.setattr(
        FolderTree, "load", lambda tree, path: read.append(path) or load(tree, path)
    )
    assert repo.run("--staged").code == 0
    assert set(read) == {"skills/wiki/SKILL.md"}


def test_a_change_of_many_bundles_still_finds_those_that_link_in(repo):
    many = {f"skills/extra-{number}/SKILL.md": "Nothing.\n" for number in range(40)}
    stage(repo, many | {"skills/pdf/references/forms.md": "# Forms\n"})
    assert repo.found("--staged", "--jobs", "2") == ["broken-anchor skills/mail/SKILL.md:5"]


@MODES
def test_a_change_behind_a_symlink_changes_the_bundle(make_repo, mode):
    repo = make_repo(
        {"a/SKILL.md": "[x](x.md)\n", "a/x.md": Link("../shared/y.md"), "shared/y.md": "Fine.\n"}
    )
    repo.commit()
    stage(repo, {"shared/y.md": "[gone](gone.md)\n"})
    assert repo.found(*mode) == ["broken-link a/x.md:1"]


@MODES
def test_paths_and_the_working_directory_narrow_the_run(repo, mode):
    stage(repo, {"skills/wiki/SKILL.md": "Nothing.\n", "skills/new/SKILL.md": "Nothing.\n"})
    assert checked(repo, *mode, "skills/new") == ["skills/new"]
    assert checked(repo, *mode, cwd="skills/wiki") == ["."]


@MODES
def test_a_stricter_config_is_judged_against_the_old_one(repo, mode):
    stage(repo, {"skillzip.toml": '[bundle."skills/pdf"]\nrequired = ["scripts/fill.py"]\n'})
    assert repo.found(*mode) == ["unreachable-required skillzip.toml:2"]


def test_a_pyproject_edit_that_is_not_ours_checks_nothing(repo):
    stage(repo, {"pyproject.toml": "[tool.skillzip-lint]\nfail-on = 'warning'\n"}).commit()
    stage(repo, {"pyproject.toml": "[a]\n[tool.skillzip-lint]\nfail-on = 'warning'\n"})
    assert checked(repo, "--staged") == []


def test_staged_reads_the_index_and_not_the_disk(repo):
    stage(repo, {"skills/wiki/SKILL.md": "[a](a.md)\n"}).write({"skills/wiki/SKILL.md": "Fine.\n"})
    assert repo.found("--staged") == ["broken-link skills/wiki/SKILL.md:5"]
    stage(repo, {}).write({"skills/wiki/SKILL.md": "[a](a.md)\n"})
    assert repo.found("--staged") == []
    repo.write({"skills/wiki/SKILL.md": None})
    assert (checked(repo, "--staged"), repo.found("--staged")) == (["skills/wiki"], [])


@pytest.mark.parametrize("intended", [False, True])
def test_an_untracked_target_is_missing_and_its_link_is_not_rewritten(repo, intended):
    stage(repo, {"skills/pdf/SKILL.md": "See [new](forms.md), [old](references/forms.md).\n"})
    repo.write({"skills/pdf/forms.md": "# New\n"})
    if intended:
        repo.git("add", "-N", "skills/pdf/forms.md")
    (finding,) = repo.findings("--staged", rule="broken-link")
    assert finding["hint"].endswith("git add skills/pdf/forms.md") and not finding["fixable"]
    assert repo.fix("--staged") == {}


def test_staged_counts_old_findings_of_a_changed_bundle(repo):
    stage(repo, {"skills/old/SKILL.md": "Now. See [gone](gone.md).\n"})
    assert (repo.run("--staged").code, repo.run("--base", "HEAD").code) == (1, 0)


def test_before_the_first_commit(make_repo):
    assert stage(make_repo(), SKILLS).found("--staged") == ["broken-link skills/old/SKILL.md:5"]


def test_a_repository_that_is_one_skill(make_repo):
    repo = make_repo({"SKILL.md": "[a](references/a.md)\n", "references/a.md": "A.\n"})
    repo.commit()
    assert stage(repo, {"SKILL.md": "None.\n"}).found("--staged") == [
        "lost-route references/a.md:1"
    ]


def test_files_that_a_sparse_checkout_leaves_out_still_exist(repo):
    repo.git("sparse-checkout", "set", "skills/mail")
    repo.write({"skills/mail/SKILL.md": "Send [it](../pdf/references/forms.md#fields).\n"})
    repo.git("add", "skills/mail")
    assert (checked(repo, "--staged"), repo.found("--staged")) == (["skills/mail"], [])


@MODES
def test_a_fix_touches_only_changed_bundles(repo, mode):
    stage(repo, {"skills/mail/SKILL.md": f"[a](../pdf/references/forms.md)\n\n{RULE}{RULE}"})
    repo.commit()
    stage(repo, {"skills/pdf/references/forms.md": f"# Rules\n\n{RULE}{RULE}"})
    assert repo.fix(*mode) == {"skills/pdf/references/forms.md": f"# Rules\n\n{RULE}"}


def test_a_staged_fix_respects_a_link_from_a_file_that_did_not_change(make_repo):
    repo = make_repo({"README.md": "See [b](a/b.md).\n", "a/SKILL.md": f"{RULE}\n[b](b.md)\n"})
    repo.write({"a/b.md": "# B\n"}).commit()
    stage(repo, {"a/b.md": f"# B\n\n{RULE}- Always oil the hinge.\n"})
    assert repo.fix("--staged") == {}
    assert list(stage(repo, {"README.md": "None.\n"}).fix("--staged")) == ["a/b.md"]


def test_a_staged_fix_leaves_a_bundle_with_unstaged_edits(repo):
    stage(repo, {"skills/wiki/SKILL.md": "# Rules\n\n" + RULE + RULE})
    before = repo.write({"skills/wiki/SKILL.md": "# Rules\n\n" + RULE + RULE + "- Wait.\n"}).files()
    done = repo.run("--staged", "--fix")
    assert "skills/wiki was not fixed: skills/wiki/SKILL.md is not staged" in done.err
    assert repo.files() == before


def test_a_staged_fix_keeps_line_ends_that_git_converts(repo):
    repo.git("config", "core.autocrlf", "true")
    crlf = f"# Forms\n\n## Rules\n\n{RULE}".replace("\n", "\r\n")
    stage(repo, {"skills/pdf/references/forms.md": crlf + RULE.replace("\n", "\r\n")})
    assert repo.fix("--staged") == {"skills/pdf/references/forms.md": crlf}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("New line.\n\nThe pdf skill is related. See [gone](gone.md).\n", [(7, "existing")]),
        ("Reworded, and [still gone](gone.md).\n", [(5, "existing")]),
        ("See [other](other.md).\n", [(5, "new")]),
        (
            "First [gone](gone.md).\n\nThe pdf skill is related. See [gone](gone.md).\n",
            [(5, "new"), (7, "existing")],
        ),
    ],
)
def test_findings_are_new_or_existing(repo, body, expected):
    repo.write({"skills/old/SKILL.md": body})
    assert [found[1:] for found in statuses(repo, "--base", "HEAD")] == expected
    done = repo.run("--base", "HEAD")
    assert done.code == any(status == "new" for _, status in expected)
    assert all(f"error[broken-link] ({status})" in done.out for _, status in expected)


def test_a_fault_that_moves_to_another_file_of_its_bundle_is_existing(repo):
    repo.write(
        {"skills/old/SKILL.md": "See [more](more.md).\n", "skills/old/more.md": "[gone](gone.md)\n"}
    )
    assert statuses(repo, "--base", "HEAD") == [("skills/old/more.md", 1, "existing")]


def test_a_moved_bundle_keeps_its_old_findings_and_its_costs(repo):
    (repo.top / "harbour").mkdir()
    (repo.top / "skills/old").rename(repo.top / "harbour/old")
    for _ in ("untracked", "staged"):
        assert statuses(repo, "--base", "HEAD") == [("harbour/old/SKILL.md", 5, "existing")]
        (bundle,) = repo.report("--base", "HEAD")["bundles"]
        assert bundle["cost_before"] == bundle["cost"]
        stage(repo, {})


def test_later_work_on_the_base_is_not_taken_for_the_branchs(repo):
    repo.git("branch", "topic")
    repo.write({"skills/old/SKILL.md": "Mended.\n"}).commit()
    repo.git("switch", "-q", "topic")
    repo.write({"skills/wiki/SKILL.md": filler(1, 10)}).commit()
    (bundle,) = repo.report("--base", "main")["bundles"]
    assert bundle["path"] == "skills/wiki"
    assert bundle["cost"]["activation"] > bundle["cost_before"]["activation"] + 100


def test_a_file_that_became_a_folder_and_odd_names(make_repo):
    repo = make_repo({"a/SKILL.md": "[x](x) [y](<名 前.md>)\n", "a/x": "X\n", "a/名 前.md": "Y\n"})
    repo.commit()
    repo.write({"a/x": None}).write({"a/x/inner.md": "I\n", "a/名 前.md": "[z](z.md)\n"})
    assert statuses(repo, "--base", "HEAD") == [("a/名 前.md", 1, "new")]


def test_a_run_changes_nothing_in_git(repo):
    repo.write({"skills/pdf/SKILL.md": "[a](a.md)\n", "notes.txt": SKILLS["notes.txt"]})
    before = (repo.top / ".git/index").read_bytes(), repo.files()
    assert json.loads(repo.spawn("--base", "HEAD", "--format", "json").out)["findings"]
    assert ((repo.top / ".git/index").read_bytes(), repo.files()) == before


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (("--base", "origin/nowhere"), "git knows no commit `origin/nowhere`"),
        (("--base=--output=x",), "git knows no commit"),
        (("--base", ""), "git knows no commit"),
        (("--base", "HEAD", "--staged"), "choose one"),
    ],
)
def test_bad_usage(repo, args, message):
    done = repo.run(*args)
    assert done.code == 2 and message in done.err


def test_outside_git(tmp_path):
    done = Repo.create(tmp_path / "plain", SKILLS, git=False).run("--staged")
    assert done.code == 2 and "not in a git repository" in done.err


@MODES
def test_a_new_link_past_a_witness_is_found_in_the_bundle_that_it_leads_into(make_repo, mode):
    repo = make_repo(
        {"a/SKILL.md": f"{RULE}\n[b](b.md)\n", "a/b.md": f"# B\n\n{RULE}- Always oil the hinge.\n"}
    )
    assert repo.fix()
    repo.commit()
    stage(repo, {"README.md": "Start at [b](a/b.md).\n"})
    assert [f["path"] for f in repo.findings(*mode, rule="witness-lost")] == ["a/b.md"]


@MODES
def test_workers_that_are_spawned_rather_than_forked(repo, mode, monkeypatch):
    stage(repo, {"skills/pdf/references/forms.md": "# Forms\n"})
    spawning = multiprocessing.get_context("spawn")
    monkeypatch.setattr(multiprocessing, "get_context", lambda method: spawning)
    assert repo.found(*mode, "--jobs", "2") == ["broken-anchor skills/mail/SKILL.md:5"]


def test_a_cost_is_not_guessed_when_git_lacks_a_file_of_the_base(repo):
    repo.write({"skills/pdf/logo.txt": "Old.\n"}).commit()
    blob = repo.git("rev-parse", "HEAD:skills/pdf/logo.txt").strip()
    repo.write({"skills/pdf/logo.txt": "New.\n"}).commit()
    (repo.top / ".git/objects" / blob[:2] / blob[2:]).unlink()
    run = repo.run("--base", "HEAD~1", "--format", "json")
    assert run.code == 2
    assert run.err == f"error: skills/pdf/logo.txt can't be measured: git has no object {blob}\n"
