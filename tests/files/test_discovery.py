"""Which bundles a run finds, and which files belong to them."""

import pytest

from helpers import Link

S = "# Skill\n"

LAYOUTS = {
    "at the repository's root": ({"SKILL.md": S}, ["."]),
    "at any depth, in order": ({"b/SKILL.md": S, "a/x/y/SKILL.md": S}, ["a/x/y", "b"]),
    "in dot-folders": ({".claude/skills/a/SKILL.md": S}, [".claude/skills/a"]),
    "nested skills are one bundle": ({"a/SKILL.md": S, "a/b/SKILL.md": S}, ["a"]),
    "a mirrored skill": ({"skills/a/SKILL.md": S, ".claude/a": Link("../skills/a")}, ["skills/a"]),
    "a mirrored folder": ({"skills/a/SKILL.md": S, ".x/skills": Link("../skills")}, ["skills/a"]),
    "a copy is no mirror": ({".claude/a/SKILL.md": S, "a/SKILL.md": S}, [".claude/a", "a"]),
    "a symlink to its own parent": ({"x/a/SKILL.md": S, "x/up": Link("..")}, ["x/a"]),
    "tool folders": ({"a/SKILL.md": S, "node_modules/b/SKILL.md": S, ".venv/c/SKILL.md": S}, ["a"]),
    "ignored": ({"a/SKILL.md": S, "out/b/SKILL.md": S, ".gitignore": "out/\n"}, ["a"]),
    "ignored by a set": ({"a1/SKILL.md": S, "a3/SKILL.md": S, ".gitignore": "a[0-2]\n"}, ["a3"]),
    "ignored below": ({"x/a/SKILL.md": S, "x/b/SKILL.md": S, "x/.gitignore": "/b\n"}, ["x/a"]),
    "ignored, then let in": (
        {"x/a/SKILL.md": S, "x/b/SKILL.md": S, ".gitignore": "x/*\n!x/b"},
        ["x/b"],
    ),
    ".gitignore from Windows": (
        {"a/SKILL.md": S, "b/SKILL.md": S, ".gitignore": "\ufeffb\r\n"},
        ["a"],
    ),
    "excluded": ({"a/SKILL.md": S, "v/b/SKILL.md": S, "skillzip.toml": 'exclude = ["v"]'}, ["a"]),
    "a folder named SKILL.md": ({"a/SKILL.md": S, "b/SKILL.md/x.md": S}, ["a"]),
    "any language": ({"技能/排 版/SKILL.md": S}, ["技能/排 版"]),
}


def bundles(repo, *args, **how):
    return [bundle["path"] for bundle in repo.report(*args, **how)["bundles"]]


@pytest.mark.parametrize("git", [True, False], ids=["git", "no git"])
@pytest.mark.parametrize(("files", "expected"), LAYOUTS.values(), ids=LAYOUTS)
def test_layouts(make_repo, files, expected, git):
    assert bundles(make_repo(files, git=git)) == expected


TREE = {
    "x/a/SKILL.md": S,
    "x/a/references/r.md": S,
    "x/a/sub/SKILL.md": S,
    "x/b/SKILL.md": S,
    "out/c/SKILL.md": S,
    "mirror": Link("x/a"),
    ".gitignore": "out\n",
}


@pytest.mark.parametrize("git", [True, False], ids=["git", "no git"])
@pytest.mark.parametrize(
    ("cwd", "args", "expected"),
    [
        (".", ["x"], ["x/a", "x/b"]),
        (".", ["x/a/"], ["x/a"]),
        (".", ["x/a/SKILL.md"], ["x/a"]),
        (".", ["x/a/references/r.md"], ["x/a"]),
        (".", ["x/a/sub"], ["x/a"]),
        (".", ["x/b", "x/a", "./x/a/SKILL.md", "mirror"], ["x/a", "x/b"]),
        (".", ["out"], ["out/c"]),
        ("x", [], ["a", "b"]),
        ("x/a", [], ["."]),
        ("x/a/references", [], [".."]),
        ("x/a", ["../b"], ["../b"]),
    ],
)
def test_a_path_stands_for_the_bundles_at_above_or_below_it(make_repo, cwd, args, expected, git):
    assert bundles(make_repo(TREE, git=git), *args, cwd=cwd) == expected


def test_paths_may_lie_in_several_repositories(make_repo):
    one, two = make_repo({"a/SKILL.md": S}), make_repo({"b/SKILL.md": S})
    assert bundles(one, ".", str(two.top)) == ["a", f"../{two.top.name}/b"]


@pytest.mark.parametrize(
    ("files", "args", "message"),
    [
        ({"notes.md": S}, [], "no bundle to check"),
        ({"a/SKILL.md": S, "docs/x.md": S}, ["docs"], "found no SKILL.md in docs"),
        ({"a/SKILL.md": S, ".gitignore": "a"}, [], "ignored by git"),
        ({"a/SKILL.md": S}, ["b"], "b: no such file or folder"),
        ({"skills": Link("/")}, [], "skills was skipped: it is a symlink that leaves"),
    ],
)
def test_nothing_to_check_is_an_error(make_repo, files, args, message):
    run = make_repo(files).run(*args)
    assert (run.code, run.out) == (2, "")
    assert message in run.err


def test_a_bundle_holds_what_would_ship(make_repo):
    files = {
        "a/SKILL.md": S,
        "a/.hidden": S,
        "a/sub/SKILL.md": S,
        "a/same.md": Link("../common.md"),
    }
    left_out = {"a/x.log": S, "a/__pycache__/x.pyc": S, "common.md": S, ".gitignore": "*.log\n"}
    listed = make_repo(files | left_out).report("cost")["bundles"][0]["files"]
    assert [file["path"] for file in listed] == sorted(files)


def test_a_bundle_s_name_is_its_own_or_else_its_folder_s(make_repo):
    repo = make_repo({"a/SKILL.md": "---\nname: other\n---\n", "b/SKILL.md": b"# B\n"})
    assert [bundle["name"] for bundle in repo.report()["bundles"]] == ["other", "b"]


@pytest.mark.parametrize(
    "lines",
    [
        "* !skills/ !skills/**/ !skills/**/*",
        "* !*/ !*.md",
        "/* !/skills/ skills/b",
        "* !skills/ !skills/a/ !SKILL.md",
        "skills/* !skills/a/",
        "b/ !b/SKILL.md",
        "skills/** !skills/a/ !skills/a/**",
    ],
)
def test_a_list_of_what_to_keep_reads_as_it_does_in_git(make_repo, lines):
    files = {f"skills/{name}/SKILL.md": "Text.\n" for name in "ab"}
    repo = make_repo({**files, ".gitignore": "\n".join(lines.split()) + "\n"})
    kept = repo.git("ls-files", "--others", "--exclude-standard", "skills").split()
    assert [f"{bundle['path']}/SKILL.md" for bundle in repo.report()["bundles"]] == kept


@pytest.mark.parametrize(
    ("lines", "found"),
    [
        ("a/**/\n", ["a", "b/c"]),
        ("b/*\n", ["a"]),
        ("**/b/*\n!/b/c/\n", ["a", "b/c"]),
        ("# b\n/a/\n", ["b/c"]),
    ],
)
def test_a_line_that_ends_in_a_star_holds_only_below_its_folder(make_repo, lines, found):
    repo = make_repo({"a/SKILL.md": "# A\n", "b/c/SKILL.md": "# C\n", ".gitignore": lines})
    assert [bundle["path"] for bundle in repo.report()["bundles"]] == found
    listed = repo.git("ls-files", "--others", "--exclude-standard", "*/SKILL.md").split()
    assert listed == [f"{root}/SKILL.md" for root in found]
