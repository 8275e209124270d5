"""Baselines: old findings are left out, and only those."""

import json

import pytest

from helpers import PROJECT, filler, skill
from skillzip_lint.bundle.findings import Finding, Place
from skillzip_lint.engine.baseline import Entry, unlisted
from skillzip_lint.engine.finding_identity import key_of

OLD = "Start here.\n\nSee [one](one.md) and [two](two.md).\n"
USE = ("--baseline", "known.json")


@pytest.fixture
def repo(make_repo):
    repo = make_repo({"a/SKILL.md": OLD, "b/SKILL.md": "See [three](three.md).\n"})
    done = repo.run("--write-baseline", "known.json")
    assert (done.code, done.out) == (0, "Checked 2 bundles: known.json now lists 3 findings.\n")
    return repo


def test_listed_findings_are_counted_and_pass(repo):
    done = repo.run(*USE)
    assert (done.code, done.out) == (
        0,
        "Checked 2 bundles: no errors or warnings, 3 in the baseline.\n",
    )
    assert repo.report(*USE)["baselined"] == 3
    assert repo.run("--baseline", "../known.json", cwd="a").code == 0


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        ("Moved down.\n\n" + OLD, []),
        ("- Reworded: [2](two.md)\n- and swapped: [1](one.md)\n", []),
        (OLD.replace("\n", "\r\n"), []),
        ("See [one](one.md).\n", []),
        (OLD + "\nAnd [four](four.md).\n", [9]),
        (OLD + "\nAgain [one](one.md).\n", [9]),
        (OLD + "\nAnd b's [three](three.md).\n", [9]),
    ],
)
def test_what_is_new(repo, body, lines):
    assert [f["line"] for f in repo.write({"a/SKILL.md": body}).findings(*USE)] == lines


def test_with_a_change(repo):
    repo.commit()
    repo.write({"a/SKILL.md": "Again [one](one.md).\n\n" + OLD}).git("add", "-A")
    assert repo.found(*USE, "--base", "HEAD") == ["broken-link a/SKILL.md:5"]
    assert len(repo.found(*USE, "--staged")) == 1


def test_writing_for_a_path_keeps_the_rest(repo):
    repo.write({"a/SKILL.md": "Mended.\n"}).run("--write-baseline", "known.json", "a")
    assert [each["path"] for each in json.loads(repo.read("known.json"))["findings"]] == [
        "b/SKILL.md"
    ]


def test_the_file_is_the_same_each_time_and_may_be_saved_by_any_editor(repo):
    first = repo.read("known.json")
    repo.run("--write-baseline", "known.json")
    assert repo.read("known.json") == first
    assert repo.write({"known.json": "\ufeff" + first.replace("\n", "\r\n")}).run(*USE).code == 0


@pytest.mark.parametrize(
    ("then", "now", "left"), [("error", "warning", 0), ("warning", "error", 1)]
)
def test_an_entry_covers_a_milder_finding_but_no_graver_one(then, now, left):
    place = Place("a/SKILL.md", excerpt="run.py", marked=(0, 6))
    key = key_of(Finding(place, "", rule="broken-path", severity=then))
    listed = {key: [Entry(*key)]}
    assert len(unlisted([Finding(place, "", rule="broken-path", severity=now)], listed)) == left


def test_a_thousand_findings(make_repo):
    repo = make_repo({"a/SKILL.md": "".join(f"- [x](n{n % 500}.md)\n" for n in range(1000))})
    repo.run("--write-baseline", "known.json", "--select", "routing")
    assert repo.report(*USE, "--select", "routing")["baselined"] == 1000


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "--write-baseline makes one"),
        ("[]", "is not laid out as a baseline"),
        (
            '{"version": 1, "findings": [{"path": "", "rule": "", "digest": "", "size": "1"}]}',
            "a size is not a whole number",
        ),
        ('{"version": 2}', "upgrade skillzip-lint"),
        ('{"version": 1, "findings": [\n<<<<<<< HEAD\n', "merge conflict"),
    ],
)
def test_a_bad_file(repo, text, message):
    done = repo.write({"known.json": text}).run(*USE)
    assert done.code == 2 and message in done.err


def test_another_file_is_not_overwritten(repo):
    assert repo.run("--write-baseline", "a/SKILL.md").code == 2
    assert repo.read("a/SKILL.md").endswith(OLD)


def test_a_change_is_not_enough_to_write_one(repo):
    assert repo.run("--write-baseline", "known.json", "--staged").code == 2


def test_one_that_the_first_release_wrote_opens_whole_and_gains_sizes(make_repo):
    folder = PROJECT / "tests/data/released-baseline"
    files = (path for path in folder.rglob("*") if path.is_file())
    repo = make_repo({str(path.relative_to(folder)): path.read_bytes() for path in files})
    use, old = ("--baseline", "baseline.json"), json.loads(repo.read("baseline.json"))["findings"]
    repo.replace("pdf/SKILL.md", "fill in.", "fill in, and never write over it.")
    assert (repo.found(*use), repo.report(*use)["baselined"]) == ([], len(old))
    repo.run("--write-baseline", "baseline.json")
    repo.replace("pdf/SKILL.md", "over it.", "over it or delete it.")
    assert repo.found(*use) == ["over-budget pdf/SKILL.md:1"]


CONFIG = 'baseline = "known.json"\n[budget]\nactivation = 50\ncatalog = 5\n'


@pytest.fixture
def heavy(make_repo):
    body = f"{filler(1, 10)}\nRead [the guide](guide.md).\n"
    guide = f"{filler(2, 10)}\nSee [one](one.md).\n"
    repo = make_repo({"skillzip.toml": CONFIG, "a/SKILL.md": body, "a/guide.md": guide})
    repo.run("--write-baseline", "known.json")
    repo.commit()
    return repo


@pytest.mark.parametrize("mode", [(), ("--base", "HEAD"), ("--staged",)])
def test_a_skill_may_shrink_but_not_grow(heavy, mode):
    heavy.replace("a/SKILL.md", "Read [the guide]", "[Guide]").git("add", "-A")
    assert (heavy.run(*mode).code, heavy.report(*mode)["baselined"]) == (0, 3)
    heavy.replace("a/SKILL.md", "[Guide]", "Be sure to read [the guide]").git("add", "-A")
    (finding,) = heavy.findings(*mode)
    assert "the budget is 50, and the baseline allows" in finding["message"]
    assert heavy.run(*mode).code == 1


def test_one_cost_does_not_excuse_another(heavy):
    heavy.replace("a/SKILL.md", "a tasks.", "a tasks, and for others.")
    assert [each["message"][:16] for each in heavy.findings()] == ["the catalog cost"]


def test_the_option_outranks_the_config(heavy):
    heavy.write({"none.json": '{"version": 1, "findings": []}'})
    assert len(heavy.found("--baseline", "none.json")) == len(heavy.found("--baseline", "")) == 3
    done = heavy.write({"known.json": None}).run(cwd="a")
    assert done.code == 2 and "../known.json: No such file" in done.err


def test_each_config_names_its_own(make_repo):
    repo = make_repo({"x/skillzip.toml": CONFIG, "x/a/SKILL.md": OLD, "b/SKILL.md": OLD})
    repo.run("--write-baseline", "x/known.json")
    assert repo.found() == ["broken-link b/SKILL.md:7"] * 2


def test_a_commit_is_judged_by_the_baseline_that_it_holds(heavy):
    heavy.replace("a/guide.md", "one.md", "two.md").git("add", "-A")
    heavy.run("--write-baseline", "known.json")
    assert (heavy.run().code, heavy.run("--staged").code) == (0, 1)


def test_a_renamed_file_and_a_renamed_skill_stay_listed(heavy):
    heavy.git("mv", "a", "b")
    heavy.git("mv", "b/guide.md", "b/manual.md")
    heavy.replace("b/SKILL.md", "guide.md", "manual.md").replace("b/SKILL.md", "name: a", "name: b")
    heavy.replace("b/SKILL.md", "Read [the guide]", "[Guide]")
    assert (heavy.found(), heavy.report()["baselined"]) == ([], 3)


def test_a_copy_is_not_listed_nor_is_a_new_skill_in_place_of_a_deleted_one(heavy):
    heavy.write({"c/SKILL.md": heavy.read("a/SKILL.md"), "c/guide.md": heavy.read("a/guide.md")})
    assert "broken-link c/guide.md:12" in heavy.found()
    heavy.git("rm", "-rq", "a")
    heavy.write({"c/SKILL.md": skill("c", filler(3, 9)), "c/guide.md": None})
    assert heavy.found() == ["over-budget c/SKILL.md:1"] * 2


def test_a_file_with_next_to_no_text_is_followed_by_its_name(make_repo):
    repo = make_repo({"x/a/SKILL.md": "# A\n", "x/a/references/notes.md": "# Notes\n"})
    repo.run("--write-baseline", "known.json", "--fail-on", "info")
    (repo.top / "x").rename(repo.top / "y")
    assert (repo.findings(*USE), repo.report(*USE)["baselined"]) == ([], 1)
