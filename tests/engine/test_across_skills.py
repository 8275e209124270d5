"""`repeated-across-skills`."""

import pytest

from helpers import Link, filler, skill

ON = ("--select", "repeated-across-skills")
SHARED = f"## Packing\n\n{filler('shared', 4)}\nSee [the list](../../list.md).\n"
SILENCE = "<!-- skillzip: ignore-file repeated-across-skills -->\n"
CARD = "---\nname: {}\ndescription: {}\n---\n"
ADS = "Shows {0} ads in mobile games on any platform. Use for {0} ads, not for paid video ads."


def own(name):
    return f"## Own\n\n{filler(name, 4)}\n"


def messages(repo, *args):
    return [(f"{f['path']}:{f['line']}", f["message"]) for f in repo.findings(*ON, *args)]


@pytest.mark.parametrize(
    ("files", "found"),
    [
        (
            {f"{name}/SKILL.md": own(name) + SHARED for name in "abc"},
            ("a/SKILL.md:12", "the section `Packing` is also in 2 other skills"),
        ),
        (
            {f"{name}/SKILL.md": own(name) for name in "ab"}
            | {"a/x.md": SHARED + own("x"), "b/y.md": (SHARED + own("x")).replace("\n", "\r\n")}
            | {f"{name}/run.py": filler("py", 4) for name in "ab"},
            ("a/run.py:1", "`run.py` is also in 1 other skill, with 1 more file"),
        ),
        (
            {"skills/a/SKILL.md": SHARED, ".claude/skills/a/SKILL.md": SHARED + "\nAnd more.\n"},
            (
                ".claude/skills/a/SKILL.md:5",
                "the mirror `.claude/skills/a` and `skills/a` differ in `SKILL.md`",
            ),
        ),
        (
            {f".{host}/skills/a/SKILL.md": SHARED for host in ("agents", "claude")}
            | {".agents/skills/a/extra.md": "More.\n"},
            (
                ".claude/skills/a/SKILL.md:1",
                "the mirror `.claude/skills/a` and `.agents/skills/a` differ in `extra.md`",
            ),
        ),
        (
            {
                "a/SKILL.md": CARD.format("a", ADS.format("banner")),
                "b/SKILL.md": CARD.format("b", ADS.format("banner") + " Quickly."),
            },
            ("a/SKILL.md:3", "an agent can't tell this description from that of 1 other skill"),
        ),
    ],
)
def test_one_finding_for_each_group(make_repo, files, found):
    repo = make_repo(files)
    assert messages(repo) == [found]
    assert repo.findings(rule="repeated-across-skills") == []


@pytest.mark.parametrize(
    "files",
    [
        {f"{name}/SKILL.md": own(name) + "## Help\n\nAsk in the channel.\n" for name in "ab"},
        {f"{name}/SKILL.md": own(name) for name in "ab"}
        | {"a/LICENSE": SHARED, "b/LICENSE": SHARED},
        {f"{name}/SKILL.md": own(name) for name in "ab"}
        | {"a/x.md": SHARED, "b/x.md": Link("../a/x.md")},
        {"a/SKILL.md": SHARED, "a/x.md": SHARED},
        {"skills/a/SKILL.md": SHARED, ".claude/skills/a": Link("../../skills/a")},
        {
            "skills/a/SKILL.md": SHARED + "Run `skills/a/go`.\n",
            ".claude/skills/a/SKILL.md": skill("a", SHARED + "Run `.claude/skills/a/go`.\n")
            .replace("../../", "../../../")
            .replace("name:", "model: fast\nname:")
            .replace("\n", "\r\n"),
        },
        {f"{name}/SKILL.md": CARD.format(name, ADS.format(name)) for name in ("paid", "video")},
        {f"{name}/SKILL.md": own(name) + SILENCE + SHARED for name in "ab"},
    ],
)
def test_nothing_is_found(make_repo, files):
    assert messages(make_repo(files)) == []


@pytest.fixture
def copies(make_repo):
    config = {"skillzip.toml": 'select = ["repeated-across-skills"]\n'}
    repo = make_repo({f"{name}/SKILL.md": own(name) + SHARED for name in "abc"} | config)
    repo.commit()
    return repo


def new(repo):
    return [f["message"] for f in repo.findings("--base", "HEAD") if f["status"] == "new"]


def test_the_report_says_when_one_copy_is_edited(copies):
    copies.replace("b/SKILL.md", "See [", "Always see [")
    report = copies.run("--base", "HEAD", "--format", "markdown").out
    assert "this change edits the section `Packing`, but not its copy in 2 other skills" in report
    assert "See `a/SKILL.md:12`, `c/SKILL.md:12`" in report
    copies.git("add", "-A")
    assert copies.found("--staged") == ["repeated-across-skills b/SKILL.md:12"]


def test_an_edit_of_every_copy_or_of_other_text_is_not_new(copies):
    assert new(copies.replace("a/SKILL.md", "## Own", "## Mine")) == []
    for name in "abc":
        copies.replace(f"{name}/SKILL.md", "See [", "Always see [")
    assert new(copies) == []


def test_a_new_copy_is_reported_where_it_was_added(copies):
    (found,) = copies.write({"d/SKILL.md": own("d") + SHARED}).findings("--base", "HEAD")
    assert (found["path"], found["status"], len(found["related"])) == ("d/SKILL.md", "new", 3)


def test_a_change_that_leaves_a_mirror_behind(make_repo):
    repo = make_repo({"skills/a/SKILL.md": SHARED, ".claude/skills/a/SKILL.md": SHARED})
    repo.commit()
    (found,) = repo.replace("skills/a/SKILL.md", "See [", "Read [").findings(*ON, "--base", "HEAD")
    assert (found["path"], found["status"]) == ("skills/a/SKILL.md", "new")
