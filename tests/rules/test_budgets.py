"""Limits for single files, for one bundle and for all descriptions, and a rule's severity."""

import re

import pytest

from helpers import filler, skill

BODY = f"{filler(1, 10)}\nRead [the guide](references/guide.md), and run `run.py`.\n"
SKILLS = {
    f"skills/{name}/{path}": text
    for name in "ab"
    for path, text in {
        "SKILL.md": BODY,
        "references/guide.md": filler(2, 20),
        "run.py": "print('one line of output')\n" * 50,
        "logo.png": b"\x89PNG\0" * 900,
    }.items()
}


def over(repo, *args, **how):
    """The limit that each file is over."""
    found = repo.findings(*args, rule="over-budget", **how)
    return {f["path"]: int(re.search(r"budget is (\d+)", f["message"])[1]) for f in found}


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ("budget.files = {'*.py' = 90, '*.png' = 9}", {"a/run.py": 90, "b/run.py": 90}),
        (
            "budget.files = {'**/references/*.md' = 90, 'skills/b/references/' = 900}",
            {"a/references/guide.md": 90},
        ),
        ("budget.files = {'skills/a/SKILL.md' = 90}", {"a/SKILL.md": 90}),
        (
            "budget = {activation = 80, files = {'SKILL.md' = 900, 'skills/a/SKILL.md' = 70}}",
            {"a/SKILL.md": 70, "b/SKILL.md": 80},
        ),
        ("budget.activation = 80\nbundle.'skills/a'.budget.activation = 900", {"b/SKILL.md": 80}),
        ("bundle.'skills/*'.budget.path = 80", {"a/SKILL.md": 80, "b/SKILL.md": 80}),
        (
            "budget.catalog = 2\nbundle.'skills/a'.budget.path = 900",
            {"a/SKILL.md": 2, "b/SKILL.md": 2},
        ),
    ],
)
@pytest.mark.parametrize("folder", ["", "team/"])
def test_the_limit_that_applies(make_repo, config, expected, folder):
    repo = make_repo({folder + p: text for p, text in (SKILLS | {"skillzip.toml": config}).items()})
    assert over(repo) == {f"{folder}skills/{path}": limit for path, limit in expected.items()}


@pytest.mark.parametrize(
    "config", ["budget.files.'a/SKILL.md' = 700", "bundle.a.budget.activation = 700"]
)
def test_a_split_aims_at_the_limit_of_its_file(make_repo, config):
    titles = "Troubleshooting", "Examples", "Changelog"
    body = "# A\n\n" + "".join(f"## {title}\n\n{filler(title, 22)}\n" for title in titles)
    repo = make_repo({"a/SKILL.md": body, "b/SKILL.md": body, "skillzip.toml": config})
    assert over(repo) == {"a/SKILL.md": 700}
    assert {path[0] for path in repo.fix("--split")} == {"a"}
    assert over(repo) == {}


def described(name, words):
    return f"---\nname: {name}\ndescription: Use for{' work' * words}.\n---\n# {name}\n"


@pytest.fixture
def listed(make_repo):
    files = {f"{name}/SKILL.md": described(name, 30) for name in "abc"}
    return make_repo(files | {"skillzip.toml": "[budget]\ndescriptions = 80\n"})


def totals(repo, *args):
    found = repo.findings(*args, rule="descriptions-over-budget")
    return [(int(re.search(r"\d+", f["message"])[0]), f.get("status")) for f in found]


def test_descriptions_are_summed_for_one_config_and_a_mirror_counts_once(listed):
    assert (listed.found(), totals(listed)) == (
        ["descriptions-over-budget skillzip.toml:2"],
        [(105, None)],
    )
    listed.write({".claude/skills/a/SKILL.md": described("a", 30)})
    listed.write({"other/skillzip.toml": "", "other/d/SKILL.md": described("d", 30)})
    assert totals(listed) == [(105, None)]
    assert totals(listed.write({"b/SKILL.md": described("b", 5)})) == []


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"a/SKILL.md": described("a", 31)}, (106, "new")),
        ({"d/SKILL.md": described("d", 5)}, (115, "new")),
        ({"a/SKILL.md": described("a", 29)}, (104, "existing")),
        ({"a/SKILL.md": None, "d/SKILL.md": described("d", 29)}, (104, "existing")),
        ({"skillzip.toml": "budget.descriptions = 70"}, (105, "new")),
    ],
)
def test_a_change_answers_for_what_it_adds_to_the_descriptions(listed, change, expected):
    listed.commit()
    assert totals(listed.write(change), "--base", "HEAD") == [expected]


def test_a_baseline_holds_the_sum_of_the_descriptions(listed):
    listed.run("--write-baseline", "known.json")
    assert totals(listed, "--baseline", "known.json") == []
    listed.write({"d/SKILL.md": described("d", 5)})
    assert totals(listed, "--baseline", "known.json") == [(115, None)]


@pytest.mark.parametrize(
    ("config", "severity", "code"),
    [
        ("", "error", 1),
        ("broken-link = 'warning'", "warning", 0),
        ("routing = 'info'", "info", 0),
        ("broken-link = 'warning'\nrouting = 'info'", "warning", 0),
    ],
)
def test_a_severity_for_a_rule_or_a_family(make_repo, config, severity, code):
    repo = make_repo(
        {"a/SKILL.md": "See [one](one.md).\n", "skillzip.toml": f"[severity]\n{config}"}
    )
    assert ([f["severity"] for f in repo.findings()], repo.run().code) == ([severity], code)


def test_a_raised_severity_leaves_what_the_rule_doubts_as_info(make_repo):
    files = {f"{top}/a/SKILL.md": skill("a", filler(1, 300)) for top in ("skills", "vendor")}
    repo = make_repo(files | {"skillzip.toml": "severity.over-budget = 'error'"})
    assert [f["severity"] for f in repo.findings(rule="over-budget")] == ["error", "info"]
