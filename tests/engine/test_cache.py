"""The cache: it saves work, and never gives an answer that a fresh run wouldn't."""

import json
import os
import random
import shutil
from pathlib import Path

import pytest

from helpers import PROJECT, Link, filler
from skillzip_lint.engine import cache_file, workspace
from skillzip_lint.files import folder_tree

RULE = "- Never leave the original scan next to the converted file.\n"
FILES = {
    "pdf/SKILL.md": f"# PDF\n\nSee [forms](references/forms.md#fields).\n\n## Rules\n\n{RULE}",
    "pdf/references/forms.md": f"# Forms\n\n## Fields\n\n- Text.\n\n## Rules\n\n{RULE}",
    "pdf/references/shared.md": "# Shared\n",
    "doc/SKILL.md": "See [shared](../pdf/references/shared.md) and run `run.py`.\n",
    "doc/run.py": "import helper\n",
    "doc/helper.py": "",
    "xls/SKILL.md": "# Sheets\n\nSee [gone](gone.md) and [other](link.md).\n",
    "xls/link.md": Link("../pdf/references/shared.md"),
    "xls/stray.md": "# Stray\n",
}


@pytest.fixture(params=["stamps", "contents"])
def repo(request, make_repo, monkeypatch):
    """Files count as settled at once, so that stamps are trusted; or as too young for that."""
    monkeypatch.setattr(folder_tree, "SETTLED_NS", 0 if request.param == "stamps" else 10**12)
    return make_repo(FILES)


@pytest.fixture
def checked(monkeypatch):
    """The roots of the bundles that are checked rather than recalled."""
    roots, run_rules = [], workspace.run_rules
    monkeypatch.setattr(workspace, "run_rules", lambda b: roots.append(b.root) or run_rules(b))
    return roots


def stored():
    return sorted(Path(cache_file.folder()).glob("*"))


def test_only_what_an_edit_touches_is_checked_again(repo, checked):
    first = repo.run("--show-info")
    checked.clear()
    assert repo.run("--show-info") == first == repo.run("--show-info", "--no-cache")
    checked.clear()
    repo.report()
    assert checked == []
    repo.write({"doc/run.py": "import helper, os\n", "xls/stray.md": FILES["xls/stray.md"]})
    repo.report()
    assert checked == ["doc"]


CHANGES = {
    "a deleted target in another skill": {"pdf/references/shared.md": None},
    "a new target": {"xls/gone.md": "# Back\n"},
    "a renamed heading": {"pdf/references/forms.md": "# Forms\n\n## Boxes\n"},
    "a script's import": {"doc/run.py": "import os\n"},
    "a link from another skill": {"doc/SKILL.md": "See [it](../xls/stray.md) and `run.py`.\n"},
    "a link from the repository": {"docs/guide.md": "See [it](../xls/stray.md).\n"},
    "a new skill": {"new/SKILL.md": "See [it](nothing.md).\n"},
    "a .gitignore": {".gitignore": "stray.md\n"},
    "a config": {"skillzip.toml": 'ignore = ["broken-link"]\n'},
    "a declaration": {"pdf/entrypoints.json": '{"contracts": {"references/forms.md": "public"}}'},
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_no_stale_answer_after(repo, change):
    before = repo.report()
    after = repo.write(change).report()
    assert before != after == repo.report("--no-cache")


def test_a_symlink_that_now_leads_elsewhere(repo):
    before = repo.found()
    repo.write({"xls/link.md": None}).write({"xls/link.md": Link("nowhere.md")})
    assert before != repo.found() == repo.found("--no-cache")


def test_an_edit_that_keeps_size_and_modification_time(repo):
    path = repo.top / "pdf/references/forms.md"
    os.utime(path, ns=(10**18, 10**18))
    before = repo.found()
    repo.replace("pdf/references/forms.md", "Fields", "Yields")
    os.utime(path, ns=(10**18, 10**18))
    assert set(repo.found()) - set(before) == {"broken-anchor pdf/SKILL.md:7"}


def test_an_edit_within_one_tick_of_a_coarse_clock(make_repo, monkeypatch):
    repo, stat = make_repo(FILES), os.stat
    path = str(repo.top / "pdf/references/forms.md")
    frozen = stat(path)
    monkeypatch.setattr(os, "stat", lambda p, **how: frozen if p == path else stat(p, **how))
    before = repo.found()
    repo.replace("pdf/references/forms.md", "Fields", "Yields")
    assert set(repo.found()) - set(before) == {"broken-anchor pdf/SKILL.md:7"}


def test_an_edit_during_the_run(repo, monkeypatch):
    run_rules = workspace.run_rules

    def edit_after(bundle):
        findings = run_rules(bundle)
        if bundle.root == "doc":
            repo.write({"doc/SKILL.md": "See [it](nothing.md).\n"})
        return findings

    with monkeypatch.context() as patch:
        patch.setattr(workspace, "run_rules", edit_after)
        repo.report()
    assert "broken-link doc/SKILL.md:5" in repo.found()


def test_a_changed_value_in_the_config(repo):
    repo.write({"skillzip.toml": "[budget]\nactivation = 900\n"})
    assert repo.findings(rule="over-budget") == []
    assert repo.replace("skillzip.toml", "900", "9").findings(rule="over-budget")


@pytest.mark.usefixtures("removing_from_short_lists")
def test_a_changed_lock(repo):
    repo.fix()
    lock = repo.read("skillzip.lock")
    repo.replace("pdf/SKILL.md", RULE, "- Work on a copy.\n")
    assert repo.findings(rule="witness-lost")
    repo.write({"skillzip.lock": json.dumps(json.loads(lock) | {"removals": []})})
    assert repo.findings(rule="witness-lost") == []


def test_a_changed_environment_contract(repo, checked):
    for content in (RULE[2:].strip(), "Be brief."):
        guarantee = {"id": "a", "content": content, "type": "rule", "modality": "must"}
        repo.write({"host.json": json.dumps({"version": 1, "guarantees": [guarantee]})})
        checked.clear()
        report = repo.report("--environment", "host.json")
        assert "pdf" in checked
        assert report == repo.report("--environment", "host.json", "--no-cache")


def test_a_new_version_or_changed_source(make_repo, tmp_path):
    repo, copy = make_repo(FILES), tmp_path / "copy" / "skillzip_lint"
    shutil.copytree(PROJECT / "skillzip_lint", copy)
    env = {"PYTHONPATH": str(copy.parent)}

    def header_after_run():
        output = repo.spawn(env=env).out
        return stored()[0].read_bytes().partition(b"\n")[0], output

    first, output = header_after_run()
    rule = copy / "rules" / "run_rules.py"
    rule.write_text(rule.read_text() + "\ndef run_rules(*_):\n    return []\n")
    second, changed_output = header_after_run()
    assert "broken-link" in output and "broken-link" not in changed_output
    (copy.parent / "pyromark-99.dist-info").mkdir()
    assert len({first, second, header_after_run()[0]}) == 3


def test_random_edits(repo):
    rng = random.Random(5)
    edits = [*CHANGES.values(), *({name: text} for name, text in FILES.items())]
    edits += [{name: None} for name in FILES if name != "doc/SKILL.md"]
    for _ in range(25):
        ((name, text),) = rng.choice(edits).items()
        (repo.top / name).unlink(missing_ok=True)
        repo.write({} if text is None else {name: text})
        assert repo.report() == repo.report("--no-cache")


DAMAGE = {
    "empty": lambda data: b"",
    "cut short": lambda data: data[: len(data) // 2],
    "not text": lambda data: bytes(range(256)) * 9,
    "still valid JSON": lambda data: data.replace(b"broken-link", b"broken-path"),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_corrupt_cache_is_rebuilt(repo, checked, damage):
    report = repo.report()
    (file,) = stored()
    file.write_bytes(damage(file.read_bytes()))
    assert repo.report() == report
    checked.clear()
    assert repo.report() == report and checked == []


def test_it_is_private_json_outside_the_repository(repo):
    files = repo.files()
    repo.report()
    (file,) = stored()
    assert repo.files() == files and not file.is_relative_to(repo.top)
    assert file.stat().st_mode & 0o777 == 0o600
    assert all(json.loads(line) is not None for line in file.read_bytes().split(b"\n"))


def test_no_cache_writes_nothing(repo):
    repo.report("--no-cache")
    assert stored() == []


def test_a_folder_that_cannot_be_written_is_no_error(repo, tmp_path):
    (tmp_path / "file").write_text("")
    done = repo.run(env={"SKILLZIP_CACHE_DIR": str(tmp_path / "file" / "cache")})
    assert done == repo.run("--no-cache")


@pytest.mark.parametrize("limit", ["MAX_FILES", "MAX_BYTES"])
def test_it_is_bounded_and_leaves_other_files_alone(make_repo, monkeypatch, limit):
    make_repo(FILES).report()
    (first,) = stored()
    other = first.with_name("notes.jsonl")
    other.write_text(filler(0, 500))
    monkeypatch.setattr(
        cache_file, limit, 2 if limit == "MAX_FILES" else first.stat().st_size * 5 // 2
    )
    for _ in range(3):
        make_repo(FILES).report()
    assert len(stored()) == 3 and other.exists() and not first.exists()


def test_workers_give_the_same_result(repo):
    alone = repo.report("--no-cache", "--jobs", "1")
    assert repo.spawn("--format", "json", "--jobs", "2").json == alone == repo.report()


@pytest.mark.parametrize(("lines", "is_kept"), [(10, False), (2000, True)])
def test_one_bundle_is_cached_only_if_it_is_large(make_repo, tmp_path, lines, is_kept):
    repo = make_repo({"a/SKILL.md": "See [b](b.md).\n", "a/b.md": filler("b", lines)})
    assert repo.spawn(env={"SKILLZIP_CACHE_DIR": str(tmp_path / "kept")}).code == 0
    assert (tmp_path / "kept").exists() == is_kept
