"""The rules that compare a bundle with its base."""

import shutil

import pytest

from helpers import PROJECT, filler, skill

RULE = "- Never ship a crate without the inspector's stamp on its lid.\n"
NESTED = {
    "s/SKILL.md": f"# Rules\n\n{RULE}\nFor export, use [export](export/SKILL.md).\n",
    "s/export/SKILL.md": f"# Export\n\n{RULE}- Fill in the customs form.\n",
}
CHAIN = {
    "s/SKILL.md": "Read [a](references/a.md).\n\nRead [c](references/c.md).\n",
    "s/references/a.md": "Then [b](b.md).\n",
    "s/references/b.md": "B.\n",
    "s/references/c.md": "C.\n",
}


@pytest.fixture
def after(make_repo):
    def change(before, changes):
        repo = make_repo(before)
        repo.commit()
        repo.write(changes).git("add", "-A")
        return repo

    return change


def new(repo):
    listed = repo.findings("--base", "HEAD")
    return [
        f"{f['rule']} {f['path']}"
        for f in listed
        if f["status"] == "new" and f["severity"] != "info"
    ]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"s/SKILL.md": "Read [a](references/a.md).\n"}, ["lost-route s/references/c.md"]),
        ({"s/SKILL.md": "Read [c](references/c.md).\n"}, ["lost-route s/references/a.md"]),
        ({"s/references/a.md": "Then stop.\n"}, ["lost-route s/references/b.md"]),
        ({"s/SKILL.md": "Read [a](references/a.md).\n", "s/references/c.md": None}, []),
        ({"s/SKILL.md": "Read [a](references/a.md), then `references/c.md`.\n"}, []),
        ({"s/references/d.md": "D.\n"}, ["unreachable-file s/references/d.md"]),
    ],
)
def test_lost_route(after, changes, expected):
    assert new(after(CHAIN, changes)) == expected


def test_lost_route_says_where_the_link_was_and_what_went_with_it(after):
    repo = after(CHAIN, {"s/SKILL.md": "Read [c](references/c.md).\n"})
    (finding,) = repo.findings("--staged")
    assert "line 5 of SKILL.md used to" in finding["hint"]
    assert [each["path"] for each in finding["related"]] == ["s/references/b.md"]
    assert repo.findings(rule="lost-route") == []


@pytest.mark.parametrize(
    ("source", "expected"),
    [("README.md", 0), ("docs/tour.md", 0), ("commands/ship.md", 1), ("AGENTS.md", 1)],
)
def test_only_a_route_for_the_agent_can_be_lost(after, source, expected):
    before = {"s/SKILL.md": "Text.\n", "s/notes.md": "N.\n", source: "See s/notes.md.\n"}
    repo = after(before, {source: "Text.\n"})
    assert len(repo.findings("--staged", rule="lost-route")) == expected


@pytest.mark.parametrize(("route", "expected"), [("README.md", 0), ("assets/demo.csv", 1)])
def test_what_only_the_readme_named_is_still_the_readmes(after, route, expected):
    files = {"s/README.md": "Try assets/demo.csv.\n", "s/assets/demo.csv": "a,b\n"}
    repo = after({"s/SKILL.md": f"See {route}.\n", **files}, {"s/SKILL.md": "Text.\n"})
    assert len(repo.findings("--staged", rule="lost-route")) == expected


def test_boilerplate_that_only_neighbours_keep_was_deleted_not_moved(after):
    before = {"s/SKILL.md": "Pick one.\n", "s/c/SKILL.md": "Count.\n"}
    before |= {f"s/{name}/SKILL.md": f"{RULE}\nSee [a](../a/SKILL.md).\n" for name in "ab"}
    repo = after(before, {"s/a/SKILL.md": "Pack.\n", "s/c/SKILL.md": f"Count.\n\n{RULE}"})
    assert repo.findings("--staged", rule="entry-lost-content") == []


@pytest.mark.parametrize(
    ("text", "heir", "expected"),
    [
        (RULE, "s/guide.md", 1),
        (RULE, "s/docs/history.md", 0),
        ("- The crates come from a mill in the next valley.\n", "s/guide.md", 0),
    ],
)
def test_only_a_rule_is_lost_to_a_file_that_nobody_reads(after, text, heir, expected):
    repo = after({"s/SKILL.md": f"Do.\n\n{text}"}, {"s/SKILL.md": "Do.\n", heir: text})
    assert len(repo.findings("--staged", rule="entry-lost-content")) == expected


@pytest.mark.parametrize(
    ("line", "path", "expected"),
    [
        ("# pack.py", "examples/pack.py", 0),
        ("python examples/pack.py", "examples/pack.py", 1),
        ("python pack.py", "pack.py", 1),
    ],
)
def test_a_namesake_in_a_sample_was_no_route(after, line, path, expected):
    before = {"s/SKILL.md": f"```sh\n{line}\n```\n", f"s/{path}": "print()\n"}
    repo = after(before, {"s/SKILL.md": "Text.\n"})
    assert len(repo.findings("--staged", rule="lost-route")) == expected


def test_the_hint_names_the_agents_route_and_not_the_manuals(after):
    before = CHAIN | {"docs/tour.md": "See s/references/c.md.\n"}
    repo = after(before, {"s/SKILL.md": "Read [a](references/a.md).\n", "docs/tour.md": "Tour.\n"})
    (finding,) = repo.findings("--staged", rule="lost-route")
    assert "line 7 of SKILL.md used to" in finding["hint"]


def test_the_hint_names_the_skills_route_before_its_readmes(after):
    before = {
        "s/SKILL.md": "See README.md.\n\nFill in assets/form.md.\n",
        "s/assets/form.md": "F.\n",
    }
    repo = after(before | {"s/README.md": "Has assets/form.md.\n"}, {"s/SKILL.md": "Text.\n"})
    (finding,) = repo.findings("--staged", rule="lost-route")
    assert "of SKILL.md used to" in finding["hint"]


def test_an_installed_path_is_no_lost_route(after):
    repo = after(
        CHAIN, {"s/SKILL.md": "[a](references/a.md), `/mnt/skills/other/references/c.md`\n"}
    )
    assert repo.findings("--staged", rule="lost-route") == []


def test_saving_every_file_on_windows_changes_nothing(make_repo):
    repo = make_repo({"skillzip.toml": '[budget]\ngrowth = "0%"\n'} | NESTED)
    shutil.copytree(PROJECT / "fixtures/db-migrations", repo.top / "db-migrations")
    repo.commit()
    texts = {name: text for name, text in repo.files().items() if name.endswith((".md", ".toml"))}
    repo.write({name: "\ufeff" + text.replace("\n", "\r\n") for name, text in texts.items()})
    assert {finding["status"] for finding in repo.findings("--base", "HEAD")} == {"existing"}


def test_lost_route_from_another_skill(after):
    before = {"s/SKILL.md": "None.\n", "s/x.md": "X.\n", "t/SKILL.md": "[x](../s/x.md)\n"}
    assert new(after(before, {"t/SKILL.md": "None.\n"})) == ["lost-route s/x.md"]


def test_a_file_that_was_stranded_before_has_lost_no_route(after):
    repo = after(CHAIN | {"s/references/d.md": "D.\n"}, {"s/references/d.md": "More.\n"})
    assert [(f["rule"], f["status"]) for f in repo.findings("--base", "HEAD")] == [
        ("unreachable-file", "existing")
    ]


EXPORT, REST = "s/export/SKILL.md", "# Export\n\n- Fill in the customs form.\n"


@pytest.mark.parametrize(
    ("before", "changes", "is_lost"),
    [
        (NESTED, {EXPORT: REST}, True),
        (NESTED, {EXPORT: skill("export", REST).replace("\n", "\r\n")}, True),
        ({"s/SKILL.md": f"Do.\n\n{RULE}"}, {"s/SKILL.md": "Do.\n", "s/x.md": RULE}, True),
        ({"s/SKILL.md": f"Do.\n\n{RULE}"}, {"s/SKILL.md": "[Do](x.md).\n", "s/x.md": RULE}, False),
        ({"s/SKILL.md": f"Do.\n\n{RULE}"}, {"s/SKILL.md": "Do.\n", "s/README.md": RULE}, False),
        (NESTED, {EXPORT: REST, "s/SKILL.md": "Use [export](export/SKILL.md).\n"}, False),
        (NESTED, {EXPORT: REST + RULE.replace("lid", "side")}, False),
        (NESTED, {EXPORT: REST + "\nMind this. " + RULE[2:]}, False),
        (NESTED, {EXPORT: REST + "\nFirst read [the rules](../SKILL.md).\n"}, False),
        (
            NESTED,
            {EXPORT: REST, "skillzip.toml": '[bundle.s]\nprivate = ["export/SKILL.md"]'},
            False,
        ),
        (NESTED | {"s/SKILL.md": "Do.\n", "s/import/SKILL.md": RULE}, {EXPORT: REST}, False),
    ],
)
def test_entry_lost_content(after, before, changes, is_lost):
    found = after(before, changes).findings("--base", "HEAD", rule="entry-lost-content")
    assert len(found) == is_lost


@pytest.mark.parametrize(
    ("old", "name", "text", "is_missed"),
    [
        ("s/SKILL.md", "s/skill.md", None, True),
        ("s/SKILL.md", "s/SKILL.txt", skill("s", filler(1, 30)), True),
        ("s/export/SKILL.md", "s/export/EXPORT.md", None, True),
        ("s/export/SKILL.md", "s/references/export.md", None, True),
        ("s/export/SKILL.md", "s/references/export.md", NESTED[EXPORT], False),
        ("s/export/SKILL.md", "s/nested/export/SKILL.md", None, False),
        ("s/export/SKILL.md", "s/agents/export.md", None, False),
        ("s/export/SKILL.md", "commands/export.md", None, False),
        ("s/export/SKILL.md", "export/SKILL.md", None, False),
    ],
)
def test_a_renamed_entry(after, old, name, text, is_missed):
    repo = after(NESTED, {})
    repo.write({name: text or repo.read(old), old: None}).git("add", "-A")
    for mode in (["--staged"], ["--base", "HEAD"]):
        assert [f["path"] for f in repo.findings(*mode, rule="entry-missing")] == [name] * is_missed


def test_deleting_a_skill_is_no_fault(after):
    done = after(NESTED, dict.fromkeys(NESTED)).run("--base", "HEAD")
    assert (done.code, done.out) == (0, "Checked 0 bundles: no errors or warnings.\n")


@pytest.mark.parametrize(("lines", "is_over"), [(20, False), (21, False), (24, True), (5, False)])
def test_the_growth_budget(after, lines, is_over):
    before = {"s/SKILL.md": filler(1, 20), "skillzip.toml": '[budget]\ngrowth = "10%"\n'}
    repo = after(before, {"s/SKILL.md": filler(1, lines), "t/SKILL.md": filler(2, 50)})
    assert new(repo) == ["over-budget s/SKILL.md"] * is_over
    assert (repo.run("--staged").code, repo.run().code) == (is_over, 0)


@pytest.mark.parametrize("value", ["10", '"ten"', '"-5%"'])
def test_growth_is_a_percentage(make_repo, value):
    done = make_repo({"s/SKILL.md": "Do.\n", "skillzip.toml": f"[budget]\ngrowth = {value}"}).run()
    assert done.code == 2 and "budget.growth" in done.err


def test_a_change_that_only_ran_the_fix_has_no_new_finding(make_repo):
    shared, guarded = filler(3, 12), f"## If the crate is wet\n\n{filler(4, 40)}"
    links = "[a](a.md) [b](b.md) [c](c.md) [d](d.md)"
    repo = make_repo(
        {
            "skillzip.toml": '[budget]\ngrowth = "0%"\n',
            "s/SKILL.md": f"# Rules\n\n{RULE}{RULE}\n{links}\n\n{guarded}",
            "s/a.md": f"# Rules\n\n{RULE}{shared}{filler(5, 3)}",
            "s/b.md": f"# Rules\n\n{shared}{filler(6, 3)}",
            "s/c.md": filler(7, 20),
            "s/d.md": filler(7, 20),
        }
    )
    shutil.copytree(PROJECT / "fixtures/db-migrations", repo.top / "db-migrations")
    repo.commit()
    assert repo.fix()
    assert new(repo) == []


@pytest.mark.parametrize(
    ("name", "expected"),
    [("rules/_sections.md", 0), ("config.example.yaml", 0), ("rules/sections.md", 1)],
)
def test_the_authors_scaffolding_is_no_loss(after, name, expected):
    repo = after(
        {"s/SKILL.md": f"See `{name}`.\n", f"s/{name}": "Text.\n"}, {"s/SKILL.md": "Text.\n"}
    )
    assert len(repo.findings("--staged", rule="lost-route")) == expected
