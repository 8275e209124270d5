"""A renamed file or heading is one finding, and `--fix` follows it."""

import pytest

GUIDE = "# Indexes\n\n## Building\n\nBuild each index concurrently.\n\n## Naming\n\nUse columns.\n"
BASE = ("--base", "HEAD")


def committed(make_repo, root, other="Rest.\n"):
    root += "\nSee [other](references/other.md).\n"
    repo = make_repo(
        {"db/SKILL.md": root, "db/references/indexes.md": GUIDE, "db/references/other.md": other}
    )
    repo.commit()
    return repo


def renamed(repo):
    return repo.write({"db/references/indexes.md": None, "db/references/lookups.md": GUIDE})


@pytest.mark.parametrize("is_staged", [False, True])
def test_a_renamed_file(make_repo, is_staged):
    root = (
        "Read [indexes.md](references/indexes.md#naming).\n\nThen read `references/indexes.md`.\n"
    )
    repo = renamed(committed(make_repo, root, "See [the guide](indexes.md).\n"))
    if is_staged:
        repo.write({"db/references/lookups.md": GUIDE + "\nRest.\n"}).git("add", "-A")
    assert repo.found(*BASE) == ["broken-link db/SKILL.md:5"]
    fixed = repo.fix(*BASE)
    assert root.replace("indexes", "lookups") in fixed["db/SKILL.md"]
    assert fixed["db/references/other.md"] == "See [the guide](lookups.md).\n"
    assert repo.found(*BASE) == []


def test_a_path_without_a_link(make_repo):
    repo = renamed(committed(make_repo, "Read `references/indexes.md` first.\n"))
    assert repo.found(*BASE) == ["broken-path db/SKILL.md:5"]
    assert "Read `references/lookups.md` first." in repo.fix(*BASE)["db/SKILL.md"]


def test_a_line_that_tells_of_the_rename_keeps_the_old_name(make_repo):
    repo = renamed(committed(make_repo, "Read [it](references/indexes.md).\n"))
    repo.replace("db/SKILL.md", "See [other]", "It was `references/indexes.md`.\n\nSee [other]")
    assert "It was `references/indexes.md`." in repo.fix(*BASE)["db/SKILL.md"]


def test_a_file_that_was_replaced_is_not_followed(make_repo):
    repo = committed(make_repo, "Read [it](references/indexes.md).\n")
    repo.write({"db/references/indexes.md": None, "db/references/views.md": "# Views\n\nNone.\n"})
    repo.git("add", "-A")
    assert repo.fix(*BASE) == {}


def test_a_renamed_heading(make_repo):
    repo = committed(
        make_repo,
        "Read [it](references/indexes.md#building).\n",
        "See [it](indexes.md#building).\n",
    )
    repo.replace("db/references/indexes.md", "## Building", "## How to make one")
    assert repo.found(*BASE) == ["broken-anchor db/SKILL.md:5"]
    fixed = repo.fix(*BASE)
    assert len(fixed) == 2 and all("indexes.md#how-to-make-one)" in t for t in fixed.values())


def test_a_section_that_was_replaced_is_not_followed(make_repo):
    repo = committed(make_repo, "Read [it](references/indexes.md#building).\n")
    repo.replace("db/references/indexes.md", "Building\n\nBuild each", "Dropping\n\nDrop each")
    assert repo.found(*BASE) == ["broken-anchor db/SKILL.md:5"] and repo.fix(*BASE) == {}
