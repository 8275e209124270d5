"""`library index`: sections, edges, macros, indexing again, and feedback."""

import json
import sqlite3

import pytest

from helpers import filler, skill
from skillzip_lint.modes.library.section_roles import role_of
from skillzip_lint.modes.library.store import open_index

RELEASE = """# Release

Ships a build.

## When to use

On release day.

## Inputs

- `channel`: where it goes

## Prerequisites

Log in to the depot.

## Workflow

### Step 1: Build

```sh
export BUILD_ID=7
python scripts/build.py
```

### Step 2: Upload

Send $BUILD_ID to <channel>, as [the notes](notes.md#mirrors) say.

## Verification

Fetch it again.

## Troubleshooting

Wait a minute.

## Output

One line.

## References

None.
"""


def backup(name, verify="Count the rows again."):
    steps = f"## Archive\n\nKeep `{name}.tar` for {len(name)} days.\n\n{filler('a', 4)}\n"
    return f"## Own\n\n{filler(name, 2)}\n{steps}## Verify\n\n{verify}\n\n{filler('v', 3)}"


def library(*names):
    return {f"{name}/SKILL.md": backup(name) for name in names}


def index(repo):
    done = repo.run("library", "index", ".", "--out", "../i.db")
    assert done.code == 0, done.err
    return done.out


def macros(repo):
    """Each macro in use, as its detail, its length in sections and its number of occurrences."""
    with open_index(str(repo.top.parent / "i.db")) as opened:
        rows = opened.db.execute(
            "SELECT id, detail, length, count(*) FROM occurrences JOIN macros ON id = macro "
            "GROUP BY id"
        )
        return {macro: tuple(rest) for macro, *rest in rows}


def graph(repo):
    index(repo)
    with open_index(str(repo.top.parent / "i.db")) as opened:
        return opened.skill(1).sections


@pytest.mark.parametrize(
    ("heading", "role"),
    [
        ("purpose", "intent"),
        ("when not to use", "trigger"),
        ("required inputs", "input"),
        ("⚠️ critical rules", "precondition"),
        ("前提条件", "precondition"),
        ("step 4: verify the upload", "verifier"),
        ("常见问题", "failure"),
        ("output format", "output"),
        ("see also", "resource"),
        ("step 1: gather requirements", "operation"),
        ("input validation", "operation"),
        ("firewall rules", "operation"),
    ],
)
def test_roles(heading, role):
    assert role_of(heading) == role


@pytest.mark.parametrize("save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_sections_and_edges(make_repo, save):
    notes = "# Notes\n\nSome.\n\n## Mirrors\n\nTwo.\n"
    files = {"a/SKILL.md": skill("a", RELEASE), "a/notes.md": notes, "a/scripts/build.py": ""}
    sections = graph(make_repo({path: save(text) for path, text in files.items()}))
    assert [(each.line, each.role) for each in sections[:10]] == [
        (1, "intent"),
        (5, "intent"),
        (9, "trigger"),
        (13, "input"),
        (17, "precondition"),
        (21, "operation"),
        (30, "operation"),
        (34, "verifier"),
        (38, "failure"),
        (42, "output"),
    ]
    assert "".join(each.text for each in sections[1:11]) == RELEASE
    assert sections[5].files == ["scripts/build.py"]
    assert sorted((kind, sections[to].title) for kind, to in sections[6].edges) == [
        ("binds", "Inputs"),
        ("binds", "Workflow > Step 1: Build"),
        ("order", "Verification"),
        ("repairs", "Troubleshooting"),
        ("requires", "Prerequisites"),
        ("requires", "Workflow > Step 1: Build"),
        ("uses", "Mirrors"),
        ("verifies", "Verification"),
    ]


def test_edges_grow_with_the_sections(make_repo):
    body = "".join(f"## Do {n}\n\nx\n\n## Rules\n\ny\n\n## Verify\n\nz\n\n" for n in range(200))
    sections = graph(make_repo({"a/SKILL.md": body}))
    assert sum(len(each.edges) for each in sections) < 4 * len(sections)


def test_a_motif_is_promoted_reused_and_let_go(make_repo):
    repo = make_repo(library("ant", "bear"))
    index(repo)
    assert macros(repo) == {}
    assert "Read 1 bundle; 2 unchanged" in index(repo.write(library("camel")))
    ((name, found),) = macros(repo).items()
    assert found == ("contract", 2, 3)
    assert "1 macro (0 new)" in index(repo.write(library("donkey")))
    assert macros(repo) == {name: ("contract", 2, 4)}
    gone = {"ant/SKILL.md": None, "bear/SKILL.md": None}
    assert "Read 0 bundles; 2 unchanged, 2 removed" in index(repo.write(gone))
    assert macros(repo) == {}


@pytest.mark.parametrize(
    "other",
    [
        backup("camel", verify="Look at the log."),
        "## Prerequisites\n\nStop the server.\n\n" + backup("camel"),
    ],
)
def test_a_different_verifier_or_dependency_keeps_sections_apart(make_repo, other):
    repo = make_repo(library("ant", "bear") | {"camel/SKILL.md": other})
    index(repo)
    assert macros(repo) == {}


def test_an_edit_replaces_the_old_words(make_repo):
    repo = make_repo({"a/SKILL.md": "## Walrus\n\nFeed it.\n"} | library("ant"))
    index(repo)
    index(repo.write({"a/SKILL.md": "## Otter\n\nFeed it.\n"}))
    assert repo.report("library", "hydrate", "../i.db", "walrus")["sections"] == []
    assert repo.report("library", "hydrate", "../i.db", "otter")["sections"][0]["title"] == "Otter"


def feed(repo, macro, *events):
    lines = "".join(json.dumps({"macro": macro, "event": event}) + "\r\n" for event in events)
    return repo.run("library", "feedback", "../i.db", "-", stdin="\ufeff" + lines)


def test_a_risky_macro_gets_detail_then_is_split_then_retired(make_repo):
    repo = make_repo(library("ant", "bear", "camel"))
    index(repo)
    (name,) = macros(repo)
    feed(repo, name, "expansion")
    assert macros(repo) == {name: ("contract", 2, 3)}
    assert "now shown as outline" in feed(repo, name, "expansion").out
    assert "changed 0" in feed(repo, name, *["use"] * 7, *["verifier-failure"] * 2).out
    assert "now shown as source" in feed(repo, name, "verifier-failure").out
    assert "split into" in feed(repo, name, *["verifier-failure"] * 2).out
    first, second = macros(repo)
    assert "retired" in feed(repo, first, *["verifier-failure"] * 2).out
    index(repo.write(library("donkey")))
    assert macros(repo) == {second: ("source", 1, 4)}
    assert f"no macro `{name}`" in feed(repo, name, "use").err


@pytest.mark.parametrize("line", ["{", "[]", "null", '{"macro": "m", "event": "boom"}'])
def test_bad_feedback_changes_nothing(make_repo, line):
    repo = make_repo(library("ant", "bear", "camel"))
    index(repo)
    before = macros(repo)
    good = json.dumps({"macro": next(iter(before)), "event": "expansion"}) + "\n"
    done = repo.run("library", "feedback", "../i.db", "-", stdin=good * 2 + line)
    assert (done.code, ":3: " in done.err, macros(repo)) == (2, True, before)


def test_a_file_that_is_no_index_is_left_alone(make_repo):
    repo = make_repo(library("ant") | {"notes.txt": "Mine, and long enough to be looked at.\n" * 9})
    with sqlite3.connect(repo.top / "other.db") as db:
        db.execute("CREATE TABLE skills (x)")
    before = repo.files()
    for name in ("notes.txt", "other.db", "ant", "gone/i.db"):
        assert repo.run("library", "index", ".", "--out", name).code == 2
        assert repo.run("library", "hydrate", name, "task").code == 2
    assert repo.files() == before


def test_another_version_is_refused(make_repo):
    repo = make_repo(library("ant"))
    index(repo)
    sqlite3.connect(repo.top.parent / "i.db").execute("PRAGMA user_version = 99")
    assert "format version 99" in repo.run("library", "hydrate", "../i.db", "ant").err


def test_an_unreadable_file_is_named_each_time(make_repo):
    repo = make_repo(library("ant") | {"ant/more.md": b"caf\xe9\n", "bad/SKILL.md": b"\xff\xfe"})
    for _ in range(2):
        done = repo.run("library", "index", ".", "--out", "../i.db")
        assert "holds 1 skill," in done.out
        assert "ant/more.md was left out: it is not UTF-8" in done.err
        assert "bad/SKILL.md was left out" in done.err


def test_a_plain_check_imports_none_of_it(make_repo):
    done = make_repo(library("ant")).spawn(env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "skillzip_lint.engine" in done.err
    for name in ("skillzip_lint.modes.library", "siblings", "sqlite3", "engine.cluster"):
        assert name not in done.err
