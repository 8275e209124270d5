"""`duplicate-file`: identical private references become one."""

import pytest

from helpers import filler, skill

TEXT = f"# Inks\n\n## Mixing\n\n{filler('inks', 12)}"
PAPER = filler("paper", 12)
PAIR = {
    "s/SKILL.md": "For red, read [red](red/inks.md). For blue, [blue](blue/inks.md#mixing).\n",
    "s/red/inks.md": TEXT,
    "s/blue/inks.md": TEXT,
}
PRIVATE = {"skillzip.toml": "[bundle.s]\nprivate = ['*/SKILL.md']\n"}


def nested(inks=TEXT + "\nSee `paper.md`.\n", papers=(PAPER, PAPER)):
    files = {"s/SKILL.md": "Use [a](a/SKILL.md) or [b](b/SKILL.md).\n"}
    for name, paper in zip("ab", papers, strict=True):
        files[f"s/{name}/SKILL.md"] = "Read [inks](references/inks.md), [p](references/paper.md).\n"
        files[f"s/{name}/references/inks.md"] = inks
        files[f"s/{name}/references/paper.md"] = f"# Paper\n\n{paper}"
    return files


def test_one_copy_stays_and_the_links_lead_to_it(make_repo):
    repo = make_repo(PAIR)
    assert repo.found() == ["duplicate-file s/red/inks.md:1"]
    root = "For red, read [red](blue/inks.md). For blue, [blue](blue/inks.md#mixing).\n"
    assert repo.fix() == {"s/SKILL.md": skill("s", root), "s/red/inks.md": None}
    assert repo.found() == []


def test_the_copy_that_must_stay_is_the_one_that_is_kept(make_repo):
    changed = make_repo(PAIR | {"README.md": "See [inks](s/red/inks.md).\n"}).fix()
    assert changed["s/blue/inks.md"] is None
    assert "[blue](red/inks.md#mixing)" in changed["s/SKILL.md"]


@pytest.mark.parametrize(
    "change",
    [
        {"s/SKILL.md": "Read `red/inks.md` or `blue/inks.md`.\n"},
        {"s/SKILL.md": "Read [red/inks.md](red/inks.md) or [blue/inks.md](blue/inks.md).\n"},
        {"s/SKILL.md": "Read `<colour>/inks.md`: [red](red/inks.md), [blue](blue/inks.md).\n"},
        {"s/README.md": "See [red](red/inks.md) and [blue](blue/inks.md).\n"},
        {"s/scripts/mix.py": "open(f'{colour}/inks.md')\n"},
        {"s/skill.oms.sig": "{}"},
        {"skillzip.toml": "[bundle.s]\nrequired = ['*/inks.md']\n"},
        {"skillzip.toml": "locked = ['s/SKILL.md']\n"},
        {"s/red/inks.md": "# To do\n", "s/blue/inks.md": "# To do\n"},
        {
            **dict.fromkeys(["s/red/inks.md", "s/blue/inks.md"], TEXT + "\nSee [more](more.md).\n"),
            "s/red/more.md": "Red.\n",
            "s/blue/more.md": "Blue.\n",
        },
    ],
)
def test_copies_that_stay(make_repo, change):
    assert make_repo(PAIR | change).fix("--select", "duplicate-file") == {}


def test_public_nested_skills_keep_their_copies_and_are_told_what_would_free_them(make_repo):
    repo = make_repo(nested())
    assert repo.fix() == {}
    assert {(f["severity"], f["kept"]) for f in repo.findings()} == {("info", "public entry")}
    assert 'private = ["b/SKILL.md"]' in repo.run("--fix").out


def test_private_nested_skills_share_files_that_name_each_other(make_repo):
    root = "Read [inks](../a/references/inks.md), [p](../a/references/paper.md).\n"
    assert make_repo(nested() | PRIVATE).fix() == {
        "s/b/SKILL.md": skill("b", root),
        "s/b/references/inks.md": None,
        "s/b/references/paper.md": None,
    }


def test_equal_bytes_that_name_different_files_are_not_the_same(make_repo):
    assert make_repo(nested(papers=(filler(1, 12), filler(2, 12))) | PRIVATE).fix() == {}


def test_a_skill_that_becomes_public_gets_its_files_back(make_repo):
    repo = make_repo(nested(TEXT + "\nSee [paper](paper.md).\n") | PRIVATE)
    before = repo.files()
    repo.fix()
    repo.write({"skillzip.toml": ""})
    assert repo.found() == ["witness-lost s/b/SKILL.md:1"] * 2
    repo.fix()
    assert repo.files() == before | {"skillzip.toml": ""}
