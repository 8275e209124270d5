"""skillzip.toml, pyproject.toml, entrypoints.json and the environment contract."""

import json

import pytest

from helpers import filler

FAULTY = {"x/a/SKILL.md": "See [it](gone.md).\n", "x/a/stray.md": "# Stray\n"}
LINK, STRAY = "broken-link", "unreachable-file"


def rules(repo, *args, **how):
    return [found.split()[0] for found in repo.found(*args, **how)]


@pytest.mark.parametrize(
    ("config", "args", "expected"),
    [
        ("", [], [LINK, STRAY]),
        ('select = ["routing"]', [], [LINK]),
        ("select = []", [], []),
        (f'select = []\nextend-select = ["{STRAY}"]', [], [STRAY]),
        ('ignore = ["reachability"]', [], [LINK]),
        (f'select = ["routing"]\nignore = ["{LINK}"]', [], []),
        ('exclude = ["stray.md"]', [], [LINK]),
        (f'per-file-ignores = {{ "x/**" = ["{LINK}"] }}', [], [STRAY]),
        (f'per-file-ignores = {{ "y/**" = ["{LINK}"] }}', [], [LINK, STRAY]),
        ('per-file-ignores = { "SKILL.md" = ["routing", "reachability"] }', [], [STRAY]),
        (f'ignore = ["{LINK}"]', ["--select", LINK], [LINK]),
        (f'ignore = ["{LINK}"]', ["--extend-select", LINK], [LINK, STRAY]),
        ("", ["--ignore", f"{LINK},{STRAY}"], []),
        ("", ["--select", LINK, "--select", STRAY], [LINK, STRAY]),
    ],
)
def test_choosing_rules(make_repo, config, args, expected):
    assert rules(make_repo(FAULTY | {"skillzip.toml": config}), *args) == expected


OFF = f'ignore = ["{LINK}"]\n'
TABLE = f"[tool.skillzip-lint]\n{OFF}"


@pytest.mark.parametrize(
    ("files", "cwd", "args", "applies"),
    [
        ({"pyproject.toml": TABLE}, ".", [], True),
        ({"pyproject.toml": f"[tool.other]\n{OFF}"}, ".", [], False),
        ({"pyproject.toml": "not even [ TOML"}, ".", [], False),
        ({"pyproject.toml": TABLE, "skillzip.toml": ""}, ".", [], False),
        ({"skillzip.toml": OFF}, "x/a", [], True),
        ({"skillzip.toml": OFF, "x/skillzip.toml": ""}, ".", ["x/a/SKILL.md"], False),
        ({"skillzip.toml": OFF, "x/pyproject.toml": "[project]\n"}, ".", ["x"], True),
        ({"ci/lint.toml": OFF}, ".", ["--config", "ci/lint.toml"], True),
        ({"ci/pyproject.toml": TABLE}, "x", ["--config", "../ci/pyproject.toml"], True),
        ({"skillzip.toml": "\ufeff" + OFF.replace("\n", "\r\n")}, ".", [], True),
    ],
)
def test_which_config_applies(make_repo, files, cwd, args, applies):
    assert (LINK not in rules(make_repo(FAULTY | files), *args, cwd=cwd)) == applies


def test_globs_start_at_the_config_s_folder(make_repo):
    repo = make_repo(FAULTY | {"x/skillzip.toml": 'exclude = ["/a/stray.md"]'})
    assert rules(repo, "x") == [LINK]


@pytest.mark.parametrize(
    ("config", "args", "code"),
    [
        ("", [], 0),
        ('fail-on = "warning"', [], 1),
        ("", ["--fail-on", "warning"], 1),
        ('fail-on = "warning"', ["--fail-on", "never"], 0),
    ],
)
def test_fail_on(make_repo, config, args, code):
    repo = make_repo(FAULTY | {"x/a/SKILL.md": "# A\n", "skillzip.toml": config})
    assert repo.run(*args).code == code


def test_a_locked_file_is_checked_and_never_rewritten(make_repo):
    files = {"a/SKILL.md": "[x](../x.md)\n", "a/x.md": "x\n", "skillzip.toml": 'locked = ["a"]'}
    repo = make_repo(files)
    assert repo.fix() == {}
    assert [(f["rule"], f["fixable"]) for f in repo.findings()] == [(LINK, False)]


def test_a_budget_that_is_set_is_an_error(make_repo):
    repo = make_repo({"a/SKILL.md": filler("a", 9), "skillzip.toml": "[budget]\nactivation = 99"})
    assert [(f["rule"], f["severity"]) for f in repo.findings()] == [("over-budget", "error")]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("selct = []", "unknown key `selct` (did you mean `select`?)"),
        ("fail_on = 'error'", "unknown key `fail_on` (did you mean `fail-on`?)"),
        ("[budget]\nactivaton = 1", "unknown key `budget.activaton` (did you mean `activation`?)"),
        ("[bundle.a]\npubic = []", "unknown key `bundle.a.pubic` (did you mean `public`?)"),
        ("activaton = 1", "`activaton` (the keys here are version, select,"),
        ("[budget]\nexclud = []", "`budget.exclud` (the keys here are catalog,"),
        ("[budget]\nsplit = true", "(`split` belongs at the top, above any table)"),
        ("[bundle.a.budget]\ngrowth = '1%'", "are catalog, activation, path, deployment)"),
        ("[severity]\nbroken-link = 'off'", "`severity.broken-link`"),
        ("[severity]\nbroken-lnk = 'info'", "did you mean `broken-link`?"),
        ("[budget.files]\n'*.md' = 0", "`budget.files.*.md`"),
        ('ignore = ["broken-lnk"]', "did you mean `broken-link`?"),
        ('per-file-ignores = { a = ["nope"] }', "no rule or family `nope`"),
        ('ignore = "routing"', "`ignore` should be a list"),
        ('tokenizer = "gpt2"', "'cl100k_base' or 'o200k_base'"),
        ('hosts = ["vim"]', "`hosts[0]`"),
        ("budget = 5", "`budget` should hold keys and values"),
        ("[budget]\npath = -1", "`budget.path`"),
        ("branch-probability = 2", "`branch-probability`"),
        ('exclude = [""]', "`exclude[0]`"),
        ("split = 1", "`split` should be true or false"),
        ("budget.path = true", "`budget.path` should be a whole number above 0"),
        ("budget.growth = 10", "should be a percentage"),
        ("hosts = [[]]\nlocked = [1]", "; `locked[0]` should be a glob"),
        ('locked = ["!"]', "`locked[0]`"),
        ("version = 2", "`version`"),
        ("select = [", "not valid TOML"),
        ("ignore = []".encode("utf-16"), "not UTF-8"),
        (TABLE, "`[tool.skillzip-lint]` is for pyproject.toml"),
    ],
)
def test_a_bad_config_names_its_file_and_its_fault(make_repo, config, message):
    run = make_repo(FAULTY | {"skillzip.toml": config}).run()
    assert (run.code, run.out) == (2, "")
    assert run.err.startswith("error: skillzip.toml: ")
    assert message in run.err


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--config", "none.toml"], "none.toml: No such file"),
        (["--config", "pyproject.toml"], "there is no [tool.skillzip-lint] table"),
        (["--environment", "none.json"], "none.json: No such file"),
        (["--select", "ruting"], "did you mean `routing`?"),
    ],
)
def test_a_bad_option_is_named(make_repo, args, message):
    run = make_repo(FAULTY | {"pyproject.toml": "[project]\n"}).run(*args)
    assert run.code == 2
    assert message in run.err


SKILLS = {"x/a/SKILL.md": "# A\n", "x/a/r.md": "R\n", "x/a/q.md": "Q\n", "x/a/n/SKILL.md": "# N\n"}
ROOT, NESTED = ("SKILL.md", "public", []), ("n/SKILL.md", "public", [])


def declaring(**contracts):
    return {
        "x/a/entrypoints.json": json.dumps(
            {"contracts": {f"{k}.md": v for k, v in contracts.items()}}
        )
    }


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, [ROOT, NESTED]),
        (
            {"skillzip.toml": '[bundle."x/a"]\npublic = ["r.md"]'},
            [ROOT, NESTED, ("r.md", "public", [])],
        ),
        (
            {"skillzip.toml": '[bundle."./x/a/"]\npublic = ["./r.md"]'},
            [ROOT, NESTED, ("r.md", "public", [])],
        ),
        (
            {"skillzip.toml": '[bundle."x/*"]\nprivate = ["*/SKILL.md"]'},
            [ROOT, ("n/SKILL.md", "private", [])],
        ),
        ({"skillzip.toml": '[bundle."x/b"]\npublic = ["r.md"]'}, [ROOT, NESTED]),
        ({"skillzip.toml": '[bundle."x/a"]\nprivate = ["SKILL.md"]'}, [ROOT, NESTED]),
        (
            {"skillzip.toml": '[bundle."x/a"]\nconditional = { "r.md" = ["q.md"] }'},
            [ROOT, NESTED, ("r.md", "conditional", ["q.md"])],
        ),
        (declaring(r="conditional"), [ROOT, NESTED, ("r.md", "conditional", ["SKILL.md"])]),
        (
            declaring(r="private") | {"skillzip.toml": '[bundle."x/a"]\npublic = ["r.md"]'},
            [ROOT, NESTED, ("r.md", "public", [])],
        ),
    ],
)
def test_entries(make_repo, files, expected):
    entries = make_repo(SKILLS | files).report("inspect", "x/a")["entries"]
    assert [(e["path"], e["contract"], e["context"]) for e in entries] == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "not valid JSON"),
        ("[]", "should hold keys and values"),
        ("{}", "`contracts` is missing"),
        ('{"contracts": {"r.md": "open"}}', "`contracts.r.md`"),
        ('{"version": 2, "contracts": {}}', "`version`"),
    ],
)
def test_bad_entry_points_are_a_finding_and_stop_every_fix(make_repo, text, message):
    repo = make_repo(SKILLS | {"x/a/SKILL.md": "[r](../r.md)\n", "x/a/entrypoints.json": text})
    (finding,) = repo.findings(rule="unreadable-file")
    assert finding["path"] == "x/a/entrypoints.json"
    assert message in finding["message"]
    assert repo.fix() == {}


GUARANTEE = {"id": "g", "content": "Never guess.", "type": "rule"}


@pytest.mark.parametrize(
    ("contract", "message"),
    [
        ({"guarantees": []}, "`version` is missing"),
        ({"version": 2, "guarantees": []}, "`version`"),
        ({"version": 1}, "`guarantees` is missing"),
        ({"version": 1, "guarantees": [GUARANTEE | {"type": "law"}]}, "`guarantees[0].type`"),
        ({"version": 1, "guarantees": [GUARANTEE | {"content": " "}]}, "`guarantees[0].content`"),
        ({"version": 1, "guarantees": [GUARANTEE | {"gaurd": "x"}]}, "did you mean `guard`?"),
        ({"version": 1, "guarantees": [GUARANTEE | {"resources": 1}]}, "`guarantees[0].resources`"),
        ({"version": 1, "guarantees": [GUARANTEE, GUARANTEE]}, "`g` is used twice"),
    ],
)
def test_a_bad_environment_contract_names_the_field(make_repo, contract, message):
    files = {"x/env.json": json.dumps(contract), "x/skillzip.toml": 'environment = "env.json"'}
    run = make_repo(SKILLS | files).run("x")
    assert run.code == 2
    assert run.err.startswith("error: x/env.json: ")
    assert message in run.err
