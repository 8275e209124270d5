"""`init`."""

import json

import pytest
import yaml

from helpers import Link
from skillzip_lint.cli import project_setup
from skillzip_lint.hook.events import HOSTS

SKILL = {"skills/a/SKILL.md": "See [it](gone.md).\n"}
PRE_COMMIT, SETTINGS = ".pre-commit-config.yaml", ".claude/settings.json"
SOURCE = ("--source", "acme/skillzip-lint@v1")


def test_it_sets_up_what_it_finds_and_a_second_run_changes_nothing(make_repo):
    repo = make_repo(SKILL | {"CLAUDE.md": "", ".cursor/rules/a.mdc": ""})
    before = repo.files()
    done = repo.run("init", *SOURCE, cwd="skills")
    written = repo.files()
    assert written.keys() - before.keys() == {
        *("skillzip.toml", "skillzip-baseline.json", PRE_COMMIT, ".github/workflows/skills.yml"),
        *(SETTINGS, ".cursor/hooks.json"),
    }
    assert all(f"Wrote {name}" in done.out for name in written.keys() - before.keys())
    assert 'hosts = ["claude-code"' in written["skillzip.toml"]
    (entry,) = yaml.safe_load(written[PRE_COMMIT])["repos"]
    assert (entry["repo"], entry["rev"]) == ("https://github.com/acme/skillzip-lint", "v1")
    assert (repo.run().code, repo.run("--baseline", "").code) == (0, 1)
    step = yaml.safe_load(written[".github/workflows/skills.yml"])["jobs"]["check"]["steps"][-1]
    assert step == {"uses": SOURCE[1]}
    assert "Wrote" not in repo.run("init", *SOURCE).out
    assert repo.files() == written


def test_a_config_that_exists_is_kept(make_repo):
    repo = make_repo(SKILL | {"skillzip.toml": "split = true\n"})
    assert 'add `baseline = "skillzip-baseline.json"`' in repo.run("init").out
    assert repo.read("skillzip.toml") == "split = true\n"


def test_without_a_known_source_no_workflow_runs_a_guessed_one(make_repo, monkeypatch):
    monkeypatch.setattr(project_setup, "distributions", lambda name: [])
    repo = make_repo({"a/SKILL.md": "Go.\n"})
    repo.run("init")
    assert [*repo.files()] == [
        ".github/workflows/skills.yml.example",
        PRE_COMMIT,
        "a/SKILL.md",
        "skillzip.toml",
    ]
    assert yaml.safe_load(repo.read(PRE_COMMIT))["repos"][0]["repo"] == "local"


def test_the_source_is_that_of_an_install_from_git(make_repo, monkeypatch):
    origin = {"url": "https://github.com/acme/lint.git", "vcs_info": {"commit_id": "abc123"}}
    record = "skillzip_lint-1.dist-info/direct_url.json"
    monkeypatch.syspath_prepend(make_repo({record: json.dumps(origin)}).top)
    assert project_setup.installed_source() == ("acme/lint", "abc123")


@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_it_adds_to_files_and_keeps_what_they_say(make_repo, mark, newline):
    hooks = mark + "# Ours\nrepos:\n- repo: local\n  hooks: []\n".replace("\n", newline)
    settings = {"model": "é", "hooks": {"PostToolUse": [{"matcher": "Bash", "hooks": []}]}}
    text = json.dumps(settings, indent=4, ensure_ascii=False).replace("\n", newline)
    repo = make_repo(SKILL | {PRE_COMMIT: hooks, SETTINGS: mark + text})
    repo.run("init", *SOURCE)
    assert repo.read(PRE_COMMIT).startswith(hooks)
    assert len(yaml.safe_load(repo.read(PRE_COMMIT))["repos"]) == 2
    assert repo.read(SETTINGS).startswith(mark + text[:60])
    merged = json.loads(repo.read(SETTINGS).removeprefix(mark))
    assert "hook claude-code" in str(merged["hooks"]["PostToolUse"].pop())
    assert "hook claude-code" in str(merged["hooks"].pop("PreToolUse"))
    assert merged == settings


@pytest.mark.parametrize(
    "files",
    [
        {SETTINGS: "// mine\n{}"},
        {SETTINGS: '{"a": 1, "a": 2}'},
        {SETTINGS: '{"hooks": []}'},
        {SETTINGS: b"\xff"},
        {"mine.json": "{}", SETTINGS: Link("../mine.json")},
        {PRE_COMMIT: "repos:\n  - repo: local\n    hooks: []\nfail_fast: true\n"},
        {PRE_COMMIT: "repos: []\n"},
    ],
)
def test_a_file_that_it_cannot_add_to_stays_and_the_entry_is_printed(make_repo, files):
    repo = make_repo(SKILL | files)
    before = repo.files()
    done = repo.run("init", *SOURCE)
    assert before.items() <= repo.files().items()
    assert f"Left {[*files][-1]} as it is. Add this to it:" in done.out


def test_outside_git_it_writes_the_config_and_the_hooks_that_are_asked_for(make_repo):
    repo = make_repo({"a/SKILL.md": "Go.\n"}, git=False)
    assert repo.run("init", *(f"--host={name}" for name in HOSTS)).code == 0
    assert repo.found() == []
    for name, host in HOSTS.items():
        assert f"skillzip-lint hook {name}; exit 0" in repo.read(host.settings)
    assert PRE_COMMIT not in repo.files()
