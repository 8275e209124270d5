"""`cost`, `graph`, `inspect`, `explain` and `audit`."""

import re

import pytest

from helpers import filler
from skillzip_lint.cli import COMMANDS
from skillzip_lint.reports import cost_tables
from skillzip_lint.rules.catalog import RULES

RULE = "- Never send a draft to the printer before the author has signed it.\n"
BUNDLE = {
    "s/SKILL.md": f"## Rules\n\n{RULE}\n## Guides\n\nIf it is sewn, read [this](refs/a.md).\n\n"
    "| Guide | For |\n|---|---|\n| [b](refs/b.md) | posters |\n\n"
    "## When it jams\n\nRun `scripts/run.py`, and see [this](gone.md).\n",
    "s/refs/a.md": f"## Rules\n\n{RULE}{filler('a', 2)}\n## More\n\n[b](b.md), [c](../../c.md)\n",
    "s/refs/b.md": "# B\n",
    "s/refs/c.md": "# C\n",
    "s/scripts/run.py": "import helper\n",
    "s/scripts/helper.py": "",
    "s/stray.md": "# Stray\n",
    "s/LICENSE": "MIT\n",
}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(make_repo, command):
    repo = make_repo()
    assert re.search(rf"(?m)^  {command} +\w", repo.run("--help").out)
    assert repo.run(command, "--help").out.startswith(f"Usage: skillzip-lint {command}")


def test_graph_as_a_tree(make_repo):
    assert make_repo(BUNDLE).run("graph").out.splitlines() == [
        "SKILL.md [public]",
        "├── refs/a.md  (If it is sewn)",
        "│   └── refs/c.md  (by a broken link)",
        "├── refs/b.md  (posters)",
        "├── scripts/run.py  (When it jams)",
        "│   └── scripts/helper.py",
        "└── gone.md [missing]  (When it jams)",
        "stray.md [unreachable]",
        "",
        "8 files (1 for people or tools, not shown), 7 routes.",
    ]


def test_graph_marks_a_file_that_only_something_outside_leads_to(make_repo):
    repo = make_repo(BUNDLE | {"README.md": "[x](s/stray.md)\n"})
    assert "\nstray.md [opened from outside]\n" in repo.run("graph", "s").out


def test_graph_as_data(make_repo):
    graph = make_repo(BUNDLE).report("graph", "s/refs/a.md")
    assert {node["path"]: node["role"] for node in graph["nodes"] if node["role"] != "private"} == {
        "SKILL.md": "public",
        "LICENSE": "housekeeping",
        "stray.md": "unreachable",
        "gone.md": "missing",
    }
    first = {"source": "SKILL.md", "target": "refs/a.md", "kind": "link", "line": 11}
    assert graph["edges"][0] == first | {"guard": "If it is sewn"}


@pytest.mark.parametrize(("form", "arrow"), [("mermaid", "-->"), ("dot", "->")])
def test_a_diagram_has_every_route(make_repo, form, arrow):
    repo = make_repo(BUNDLE)
    text = repo.run("graph", "--format", form).out
    names = dict(re.findall(r'(?m)^ +(n\d+) ?\[(?:label=)?"(.*?)"', text))
    drawn = {(names[a], names[b]) for a, b in re.findall(rf"(n\d+) {arrow}.*? (n\d+)", text)}
    assert drawn == {(edge["source"], edge["target"]) for edge in repo.report("graph")["edges"]}


@pytest.mark.parametrize(
    ("form", "label"),
    [("mermaid", '["a#34;#93;#60;b#62;#92;.md"]'), ("dot", r'[label="a\"]<b>\\.md"')],
)
def test_a_name_stays_inside_its_label(make_repo, form, label):
    repo = make_repo({"s/SKILL.md": "# S\n", 's/a"]<b>\\.md': "x"})
    assert label in repo.run("graph", "--format", form).out


@pytest.mark.parametrize("command", ["graph", "inspect"])
def test_a_command_for_one_bundle_refuses_several(make_repo, command):
    run = make_repo({"a/SKILL.md": "# A\n", "b/SKILL.md": "# B\n"}).run(command)
    assert (run.code, run.err) == (2, "error: . holds 2 bundles: name one, such as a\n")


@pytest.mark.usefixtures("removing_anywhere")
def test_inspect_shows_a_copy_and_then_its_record(make_repo):
    repo = make_repo(BUNDLE)
    data = repo.report("inspect")
    witness = {"path": "SKILL.md", "line": 7}
    assert data["copies"] == [{"path": "refs/a.md", "line": 3, "other": witness, "kept": None}]
    document = data["documents"][1]
    assert (document["path"], document["loaded_before"]) == ("refs/a.md", ["SKILL.md"])
    assert BUNDLE["s/refs/a.md"][slice(*document["units"][0]["span"])] == RULE
    assert "refs/a.md:3  witness at SKILL.md:7" in repo.run("inspect").out
    repo.fix()
    assert [(r["state"], r["witness"]) for r in repo.report("inspect")["removals"]] == [
        ("covered", witness)
    ]
    assert "refs/a.md  covered  SKILL.md:7  - Never send" in repo.run("inspect").out


def test_cost_adds_up_only_what_is_paid_at_once(make_repo):
    repo = make_repo({"a/SKILL.md": filler("a", 2), "b/SKILL.md": filler("b", 3)})
    a, b = (bundle["cost"] for bundle in repo.report("cost")["bundles"])
    lines = repo.run("cost").out.splitlines()
    layers = ("catalog", "activation", "path_mean", "path_max", "deployment")
    assert lines[1].split() == ["a", *(str(round(a[layer])) for layer in layers)]
    assert lines[3].split() == ["total", *(str(a[k] + b[k]) for k in ("catalog", "deployment"))]
    assert lines[-1].startswith("Measured 2 bundles in cl100k_base tokens.")


def test_cost_lists_the_heaviest_files_or_with_detail_all(make_repo):
    files = {f"s/f{n}.md": "word " * (n + 1) for n in range(cost_tables.LISTED_FILES + 1)}
    repo = make_repo(files | {"s/SKILL.md": "# S\n"})
    brief, whole = repo.run("cost").out, repo.run("cost", "--detail").out
    assert re.findall(r"(?m)^  (\S+)", brief)[:2] == ["SKILL.md", f"f{cost_tables.LISTED_FILES}.md"]
    assert ("f0.md" in brief, "2 more files" in brief, "f0.md" in whole) == (False, True, True)


def test_explain(make_repo):
    repo = make_repo()
    listed = [line.split()[1] for line in repo.run("explain").out.splitlines()[:-2]]
    assert sorted(listed) == sorted(RULES)
    assert {line.split()[0] for line in repo.run("explain", "cost").out.splitlines()[:-2]} == {
        "cost"
    }
    assert RULES["path-case"].explanation in repo.run("explain", "path-case").out
    assert "did you mean `path-case`?" in repo.run("explain", "pathcase").err


def side_by_side(make_repo):
    return make_repo({f"{side}/{p}": text for side in ("old", "new") for p, text in BUNDLE.items()})


@pytest.mark.parametrize("args", [("old", "new"), ("old/s", "new/s")])
@pytest.mark.usefixtures("removing_anywhere")
def test_audit_passes_what_a_fix_did(make_repo, args):
    repo = side_by_side(make_repo)
    assert repo.fix("new")
    run = repo.run("audit", *args)
    assert (run.code, run.out.splitlines()[-1]) == (0, "Audited 1 bundle, 1 changed: passed.")


def test_audit_fails_text_that_is_loaded_later_and_says_where_it_is(make_repo):
    repo = side_by_side(make_repo).replace("new/s/SKILL.md", RULE, "")
    run = repo.run("audit", "old", "new")
    assert run.code == 1
    assert "moved 1 passage from `old/s/SKILL.md` to `new/s/refs/a.md`" in run.out
    assert run.out.endswith("1 changed: failed, with 1 fault.\n")


def test_audit_misses_no_deleted_bundle(make_repo):
    repo = side_by_side(make_repo).write({"old/t/SKILL.md": "# T\n"})
    (fault,) = repo.report("audit", "old", "new")["faults"]
    assert (fault["check"], fault["path"]) == ("entry", "old/t/SKILL.md")


def test_audit_holds_the_rewrite_to_the_contracts_before_it(make_repo):
    repo = side_by_side(make_repo).replace("new/s/refs/a.md", RULE, "")
    assert repo.run("audit", "old", "new").code == 0
    repo.write({"old/skillzip.toml": '[bundle.s]\npublic = ["refs/a.md"]\n'})
    assert repo.run("audit", "old", "new").code == 1


def test_options_and_paths_mix_until_two_dashes(make_repo):
    repo = make_repo({f"{name}/SKILL.md": "# A\n" for name in ("a", "b", "c", "--fix")})
    report = repo.run("a", "--format=json", "b", "--no-cache", "--", "--fix").json
    assert [bundle["path"] for bundle in report["bundles"]] == ["--fix", "a", "b"]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--stat"], "No such option '--stat'"),
        (["--fixx"], "Did you mean '--fix'?"),
        (["--jobs", "0"], "--jobs: it must be at least 1"),
        (["--timeout", "nan"], "--timeout: it must be above 0"),
        (["lock"], "name a command: accept, restore, forget"),
        (["lock", "acept"], "Did you mean 'accept'?"),
        (["view", "a"], "required: --out"),
        (["graph", "a", "b"], "unrecognized arguments"),
        (["update", "a", "none.diff"], "none.diff: No such file"),
    ],
)
def test_wrong_usage_is_named(make_repo, args, message):
    done = make_repo({"a/SKILL.md": "# A\n"}).run(*args)
    assert (done.code, done.out) == (2, "")
    assert message in done.err
