"""Each bundle goes by its nearest config, and no protection is passed over."""

from contextlib import suppress

import pytest

from helpers import Link, Repo
from skillzip_lint import api

pytestmark = pytest.mark.usefixtures("removing_from_short_lists")

RULE = "- Always take a verified backup of the database before running any migration.\n"
ROOT = f"# Database\n\n## Rules\n\n{RULE}\n## Tasks\n\n- For indexes, read [them](indexes.md).\n"
INDEXES = f"# Indexes\n\n## Rules\n\n- Name each index after its columns.\n{RULE}"
FILE, CONFIG = "skills/db/indexes.md", "skillzip.toml"
DB = {"skills/db/SKILL.md": ROOT, FILE: INDEXES}
PUBLIC = 'public = ["indexes.md"]\n'
BROKEN = "See [it](gone.md).\n"

PROTECTIONS = {
    "below": {f"skills/{CONFIG}": 'locked = ["**"]'},
    "in the bundle": {f"skills/db/{CONFIG}": 'locked = ["indexes.md"]'},
    "a table below": {"skills/pyproject.toml": f"[tool.skillzip-lint.bundle.db]\n{PUBLIC}"},
    "behind a nearer one": {CONFIG: 'locked = ["skills/db"]', f"skills/{CONFIG}": ""},
    "excluded above": {CONFIG: 'exclude = ["indexes.md"]', f"skills/{CONFIG}": ""},
    "a table above": {CONFIG: f'[bundle."skills/db"]\n{PUBLIC}', f"skills/{CONFIG}": "[bundle.db]"},
    "a renamed skill": {CONFIG: f'[bundle."skills/old"]\n{PUBLIC}'},
    "a renamed entry": {CONFIG: '[bundle."skills/db"]\npublic = ["old.md"]'},
    "a renamed locked folder": {CONFIG: 'locked = ["skills/old/**"]'},
    "locked by a symlink": {CONFIG: 'locked = ["mirror/**"]', "mirror": Link("skills/db")},
}
DOORS = {
    "nothing": lambda repo: repo.run("--fix"),
    "a path": lambda repo: repo.run("--fix", "skills/db"),
    "staged": lambda repo: repo.run("--fix", "--staged"),
    "base": lambda repo: repo.run("--fix", "--base", "HEAD"),
    "hook": lambda repo: repo.run("--fix", "--pre-commit", FILE),
    "api": lambda repo: api.compress(repo.top),
    "update": lambda repo: api.update(
        repo.top / "skills/db", "Hi.", append="notes.txt", repack=True
    ),
}


@pytest.mark.parametrize("door", DOORS)
@pytest.mark.parametrize("protection", [None, *PROTECTIONS])
def test_a_protection_holds_through_every_door(make_repo, protection, door):
    repo = make_repo()
    repo.commit()
    repo.write(DB | PROTECTIONS.get(protection, {})).git("add", "-A")
    with suppress(api.PatchRefusedError):
        DOORS[door](repo)
    assert (RULE in repo.read(FILE)) == bool(protection)


@pytest.mark.parametrize("git", [False, True])
@pytest.mark.parametrize(
    "config", ['locked = ["skills/db/*.md"]', f'[bundle."skills/*"]\n{PUBLIC}']
)
def test_a_config_above_the_top_protects(make_repo, git, config):
    repo = make_repo(DB | {CONFIG: config}, git=False)
    if git:
        Repo(repo.top / "skills").git("init", "-q", "--template=")
    assert repo.fix(cwd="skills/db") == {}


def test_the_rules_of_an_outer_repository_do_not_hold_in_an_inner_one(make_repo):
    repo = make_repo({"in/a/SKILL.md": BROKEN, CONFIG: 'ignore = ["broken-link"]'})
    Repo(repo.top / "in").git("init", "-q", "--template=")
    assert repo.found(cwd="in") == ["broken-link a/SKILL.md:5"]


def test_a_config_deep_in_a_bundle_protects(make_repo):
    files = {"s/SKILL.md": ROOT.replace("(indexes", "(refs/indexes"), "s/refs/indexes.md": INDEXES}
    assert make_repo(files | {f"s/refs/{CONFIG}": 'locked = ["*"]'}).fix() == {}


def test_a_nearer_config_can_lift_a_lock(make_repo):
    configs = {CONFIG: 'locked = ["*.md"]', f"skills/{CONFIG}": 'locked = ["!indexes.md"]'}
    assert list(make_repo(DB | configs).fix()) == [FILE]


def test_a_folder_s_name_is_no_glob(make_repo):
    files = {f"[a]/{path}": text for path, text in DB.items()}
    assert make_repo(files | {f"[a]/{CONFIG}": 'locked = ["skills/db"]'}).fix() == {}


@pytest.mark.parametrize("args", [[], ["--staged"], ["--base", "HEAD"]])
def test_each_bundle_has_its_own_rules_and_threshold(make_repo, args):
    repo = make_repo({CONFIG: 'ignore = ["broken-link"]'})
    repo.commit()
    repo.write({"a/x/SKILL.md": BROKEN, "b/y/SKILL.md": BROKEN, f"b/{CONFIG}": ""}).git("add", ".")
    assert (repo.found(*args), repo.run(*args).code) == (["broken-link b/y/SKILL.md:5"], 1)
    repo.write({f"b/{CONFIG}": 'fail-on = "never"'}).git("add", ".")
    assert (repo.found(*args), repo.run(*args).code) == (["broken-link b/y/SKILL.md:5"], 0)


def test_the_cache_sees_an_edit_of_a_config_below(make_repo):
    repo = make_repo({"a/x/SKILL.md": BROKEN, "b/y/SKILL.md": BROKEN, f"b/{CONFIG}": ""})
    assert len(repo.found()) == 2
    assert len(repo.write({f"b/{CONFIG}": 'ignore = ["broken-link"]'}).found()) == 1


def test_a_changed_config_checks_its_own_bundles_again(make_repo):
    off = 'ignore = ["broken-link"]'
    repo = make_repo({"a/x/SKILL.md": BROKEN, "b/y/SKILL.md": BROKEN, f"b/{CONFIG}": off})
    repo.commit()
    report = repo.write({f"b/{CONFIG}": ""}).report("--base", "HEAD")
    assert [bundle["path"] for bundle in report["bundles"]] == ["b/y"]
    assert [(f["rule"], f["status"]) for f in report["findings"]] == [("broken-link", "new")]


def test_a_view_goes_by_the_nearest_config(make_repo, tmp_path):
    repo = make_repo(DB | {f"skills/db/{CONFIG}": 'ignore = ["redundancy"]'})
    api.view(repo.top / "skills/db", tmp_path / "out")
    assert (tmp_path / "out/indexes.md").read_text() == INDEXES


@pytest.mark.parametrize("folder", ["vendor", "tests"])
def test_no_config_is_read_among_what_is_passed_over(make_repo, folder):
    files = {f"{folder}/x/SKILL.md": "# X\n", f"{folder}/x/{CONFIG}": "not [ TOML"}
    assert make_repo(DB | files | {CONFIG: 'exclude = ["vendor"]'}).run().code == 0


@pytest.mark.parametrize(
    ("config", "is_reported"),
    [
        (f'[bundle."skills/old"]\n{PUBLIC}', True),
        (f'[bundle."skills"]\n{PUBLIC}', True),
        ('locked = ["skills/*/legal.md"]', True),
        ('locked = ["legal"]', True),
        ('[bundle."skills/old"]\nprivate = ["*/SKILL.md"]', False),
        ('[bundle."**/d?"]\nrequired = ["indexes.md"]', False),
        (
            'locked = ["*.gen.md", "**/legal/**", "dist/**", "SKILL.md", "./skills/db/SKILL.md"]',
            False,
        ),
    ],
)
def test_a_protection_that_matches_nothing_is_reported_once(make_repo, config, is_reported):
    repo = make_repo(DB | {"skills/x/SKILL.md": "# X\n", CONFIG: config, ".gitignore": "dist/\n"})
    found = repo.findings(rule="unmatched-protection")
    assert [(f["path"], f["line"]) for f in found] == [(CONFIG, 1)] * is_reported
    assert (repo.fix("--ignore", "unmatched-protection") == {}) == is_reported


def test_it_is_new_in_the_change_that_renames_the_skill(make_repo):
    repo = make_repo(DB | {CONFIG: f'[bundle."skills/db"]\n{PUBLIC}'})
    repo.commit()
    repo.git("mv", "skills/db", "skills/pg")

    def statuses():
        return [f["status"] for f in repo.findings("--base", "HEAD", rule="unmatched-protection")]

    assert statuses() == ["new"]
    repo.commit()
    repo.replace("skills/pg/SKILL.md", "# Database", "# Data")
    assert statuses() == ["existing"]
