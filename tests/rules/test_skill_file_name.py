"""Which folders are checked as skills: those with a `skill.md`, but not pages or views."""

import pytest

from helpers import skill

BROKEN = skill("pdf", "Read [this](gone.md).\n")


@pytest.mark.parametrize("name", ["skill.md", "Skill.md", "SKILL.MD", "sKiLl.Md"])
@pytest.mark.parametrize("args", [(), ("pdf",), ("--base", "HEAD"), ("--staged",)])
def test_it_is_checked_through_each_door(make_repo, name, args):
    repo = make_repo({"README.md": "Skills.\n"})
    repo.commit()
    repo.write({f"pdf/{name}": BROKEN}).git("add", "-A")
    assert repo.found(*args) == [f"skill-file-name pdf/{name}:1", f"broken-link pdf/{name}:5"]


def test_a_file_of_it_is_named_outside_git(make_repo):
    files = {"pdf/skill.md": skill("pdf", "Read references/a.md.\n"), "pdf/references/a.md": "A.\n"}
    repo = make_repo(files, git=False)
    assert repo.found("a.md", cwd="pdf/references") == ["skill-file-name ../skill.md:1"]


def test_it_costs_what_it_will_cost_once_renamed(make_repo):
    repo = make_repo({"a/pdf/skill.md": BROKEN, "b/pdf/SKILL.md": BROKEN})
    first, second = (repo.run("cost", f"{f}/pdf", "--format", "json").json for f in "ab")
    assert first["bundles"][0]["cost"] == second["bundles"][0]["cost"]


def test_a_library_gives_its_real_path(make_repo):
    repo = make_repo({"pdf/skill.md": skill("pdf", "# PDF\n\nFill the pdf form.\n")})
    assert repo.run("library", "index", "pdf", "--out", "index").code == 0
    assert "skill.md)" in repo.run("library", "hydrate", "index", "pdf form").out


def test_a_fix_waits_for_the_rename_which_is_no_fault(make_repo):
    repo = make_repo({"pdf/skill.md": skill("pdf", "Read [a](Ab.md).\n"), "pdf/ab.md": "A.\n"})
    repo.commit()
    assert repo.fix() == {}
    assert "must first be renamed" in repo.run("view", "pdf", "--out", "out").err
    repo.git("mv", "pdf/skill.md", "pdf/SKILL.md")
    assert list(repo.fix()) == ["pdf/SKILL.md"]
    assert repo.found("--base", "HEAD") == []


@pytest.mark.parametrize(
    ("path", "text", "is_skill"),
    [
        ("skills/ocr/skill.md", "No front matter.\n", True),
        ("tools/ocr/skill.md", "\ufeff" + skill("ocr").replace("\n", "\r\n"), True),
        ("s/ocr/skill.md", skill("ocr"), True),
        ("wiki/Skill.md", "# Skill\n", False),
        ("game/stats/skill.md", "---\ntitle: Skill\ndescription: A stat.\n---\n", False),
        ("docs/skill.md", skill("ocr"), False),
        ("docs/skills/ocr/skill.md", "# About it\n", False),
        (".claude/agents/skill.md", skill("skill"), False),
        ("skill.md", skill("index"), False),
        ("s/skill.md", skill("s"), False),
        ("s/references/ocr/skill.md", skill("ocr"), False),
        ("s/linked/skill.md", skill("linked"), False),
    ],
)
def test_pages_and_references_are_no_skills(make_repo, path, text, is_skill):
    repo = make_repo({"s/SKILL.md": "See `linked/`.\n", path: text})
    found = [each["path"] for each in repo.findings(rule="skill-file-name")]
    assert found == ([path] if is_skill else [])
    assert "s" in [each["path"] for each in repo.report()["bundles"]]


@pytest.mark.parametrize("args", [(), ("--base", "HEAD"), ("--staged",)])
def test_a_view_is_checked_only_if_it_is_named(make_repo, args):
    repo = make_repo({"README.md": "Skills.\n"})
    repo.commit()
    repo.write({"pdf/SKILL.md": "Text.\n"})
    assert repo.run("view", "pdf", "--out", "out/pdf").code == 0
    repo.git("add", "-A")
    assert [each["path"] for each in repo.report(*args)["bundles"]] == ["pdf"]
    assert [each["path"] for each in repo.report(*args, "out/pdf")["bundles"]] == ["out/pdf"]


def test_the_right_name_is_not_reported_as_unreadable(make_repo):
    rule = "- Retry a failed upload at most {} times before you tell the user.\n"
    text = skill(
        "s", f"Read [it](a.md).\n\n## Rules\n\n{rule.format(3)}\n## A\n\nB.\n\n## A\n\nC.\n"
    )
    repo = make_repo({"skills/s/skill.md": text, "skills/s/a.md": f"## Rules\n\n{rule.format(5)}"})
    rules = {each["rule"] for each in repo.findings()}
    assert rules == {"skill-file-name", "drifted-copy", "duplicate-heading"}
