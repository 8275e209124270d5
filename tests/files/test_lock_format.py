"""skillzip.lock, format version 1."""

import json

import pytest

from skillzip_lint.files.formats.lock_file import Removal, Spot, dump_lock, parse_lock

pytestmark = pytest.mark.usefixtures("removing_from_short_lists")

RULE = "- Never send a draft to the printer before the author has signed it.\n"
OIL = "- Always oil the press.\n"
ROOT = f"# Press\n\n## Rules\n\n{RULE}\n## Guides\n\nSee [the guide](guide.md).\n"
GUIDE = f"# Guide\n\n## Rules\n\n{OIL}{RULE}"
BUNDLE = {"s/SKILL.md": ROOT, "s/guide.md": GUIDE}

VERSION_1 = """\
{"version": 1, "removals": [
{"bundle": "s", \
"place": {"path": "guide.md", "line": 6, \
"headings": ["# Guide", "## Rules"], "after": "d8494aa6"}, \
"text": "- Never send a draft to the printer before the author has signed it.", \
"rule": "covered-upstream", "kind": "literal", \
"witness": {"path": "SKILL.md", "line": 9, "headings": ["# Press", "## Rules"], \
"after": "0d41ca91"}}
]}
"""


def test_a_fix_writes_version_1(make_repo):
    repo = make_repo(BUNDLE)
    repo.fix()
    assert repo.read("skillzip.lock") == VERSION_1


@pytest.mark.parametrize(
    "saved", [VERSION_1, "\ufeff" + VERSION_1.replace("\n", "\r\n")], ids=["plain", "on Windows"]
)
def test_version_1_is_read(make_repo, saved):
    files = {"s/SKILL.md": ROOT.replace(RULE, ""), "s/guide.md": GUIDE.replace(RULE, "")}
    repo = make_repo(files | {"skillzip.lock": saved})
    assert repo.run("lock", "restore").code == 0
    assert repo.read("s/guide.md") == GUIDE


def test_records_are_sorted_one_to_a_line_and_survive_a_round_trip():
    spot = Spot("规则\udce9.md", 3, ("# A",), ("when",), "a", "b")
    records = [
        Removal(name, spot, 'a\n"b"', "r", "literal", Spot("x.md")) for name in ("b", "", "a")
    ]
    data = dump_lock([*records, records[0]])
    assert parse_lock(data) == sorted(records)
    lines = data.splitlines()[1:-1]
    assert [json.loads(line)["bundle"] for line in lines[::2]] == ["", "a", "b"]
    assert lines[1::2] == [b",", b","]


@pytest.mark.parametrize("args", [[], ["--diff"], ["lock", "restore"], ["lock", "forget"]])
def test_only_a_fix_creates_it(make_repo, args):
    repo = make_repo(BUNDLE)
    repo.run(*args)
    assert repo.files().keys() == BUNDLE.keys()


def test_a_fix_that_removes_nothing_does_not_create_it(make_repo):
    repo = make_repo({"s/SKILL.md": "See [a](../../s/a.md).\n", "s/a.md": "A\n"})
    assert list(repo.fix()) == ["s/SKILL.md"]
    assert "skillzip.lock" not in repo.files()


@pytest.mark.parametrize(("git", "home"), [(True, "skillzip.lock"), (False, "x/skillzip.lock")])
def test_it_stands_at_the_repository_s_root_or_else_in_the_working_directory(make_repo, git, home):
    repo = make_repo({f"x/{path}": text for path, text in BUNDLE.items()}, git=git)
    repo.fix(cwd="x")
    assert [path for path in repo.files() if path.endswith(".lock")] == [home]


def test_fixing_one_bundle_keeps_the_records_of_the_others(make_repo):
    files = BUNDLE | {"t/SKILL.md": ROOT, "t/guide.md": GUIDE}
    together, apart = make_repo(files), make_repo(files)
    together.fix()
    apart.fix("t")
    apart.fix("s")
    assert apart.files() == together.files()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"version": 2, "removals": []}', "upgrade skillzip-lint"),
        (VERSION_1.replace("\n]", "\n<<<<<<< HEAD\nno record\n]"), "merge conflict"),
        (VERSION_1.removesuffix("]}\n"), "not valid JSON"),
        (VERSION_1[:-9], "not valid JSON"),
        ("[]", "not laid out as a lock"),
        (VERSION_1.replace('"line": 6', '"line": "6"'), "'6' has the wrong type"),
        (VERSION_1.replace("Never", "\\u0000"), "holds a NUL"),
        (VERSION_1.replace('"kind"', '"sort"'), "sort"),
    ],
    ids=lambda text: text[-16:],
)
def test_a_lock_that_cannot_be_read_stops_the_run_and_is_kept(make_repo, text, cause):
    repo = make_repo(BUNDLE | {"skillzip.lock": text})
    before = repo.files()
    run = repo.run("--fix")
    assert run.code == 2
    assert run.err.startswith("error: skillzip.lock ")
    assert cause in run.err
    assert repo.files() == before
