"""Edits that would change what the agent does, each beside a harmless one that is made."""

import pytest

from helpers import Link, filler

pytestmark = pytest.mark.usefixtures("removing_from_short_lists")

RULE = "Never send a draft to the printer before the author has signed it."
MORE = filler("more", 2)
ROUTE = "When binding, read [the guide](guide.md).\n"
ROOT = f"# Press\n\n## Rules\n\n- {RULE}\n{filler('root', 2)}\n## Guides\n\n"
GUIDE = f"# Guide\n\n## Rules\n\n- {RULE}\n{MORE}"
DEEP = f"{GUIDE}\n## Leather\n\nSee [the details](deep.md).\n".replace("# Guide", "# Guidelines")
SLOT = "@@"


def in_guide(text):
    return {"SKILL.md": ROOT + ROUTE, "guide.md": text}


def routed_by(text):
    return {"SKILL.md": ROOT + text + "\n", "guide.md": GUIDE}


def in_both():
    return {path: text.replace(RULE, SLOT) for path, text in in_guide(GUIDE).items()}


def in_root(old, new):
    return {"SKILL.md": (ROOT + ROUTE).replace(old, new), "guide.md": GUIDE}


# The files, what makes the copy needed when it fills the slot, and what doesn't.
CASES = {
    "a pronoun": (
        in_both(),
        "Never leave it running overnight without a guard.",
        "Never leave the press running overnight without its guard.",
    ),
    "a footnote": (in_both(), f"{RULE}[^1]", RULE),
    "an anchor": (in_both(), f'<a id="signed"></a>{RULE}', RULE),
    "an exception in the next item": (
        in_guide(f"# Guide\n\n## Rules\n\n- {RULE}\n- @@\n"),
        "For posters, you may leave that out.",
        "For posters, you may leave the glue out.",
    ),
    "a region around the copy": (
        in_guide(f"# Guide\n\n<!-- @@ -->\n\n## Rules\n\n- {RULE}\n{MORE}\n<!-- END shared -->\n"),
        "BEGIN shared",
        "a note",
    ),
    "a region around the witness": (
        in_root(f"- {RULE}\n", f"<!-- @@ -->\n\n- {RULE}\n\n<!-- one-host:end -->\n\n"),
        "one-host:start",
        "a note",
    ),
    "prose above the witness": (
        in_root("## Rules\n\n", "## Rules\n\n@@\n\n"),
        "Das Folgende gilt ausschließlich für große Plakate.",
        "Always wear gloves in the workshop.",
    ),
    "the opposite in between": (
        {"SKILL.md": "## Rules\n\n{0}- @@\n{0}".format("- Always use blue ink for covers.\n")},
        "Never use blue ink for covers.",
        "Never use old glue for covers.",
    ),
    "an update in between": (
        {"SKILL.md": f"## Lessons learned\n\n- {RULE}\n- @@ jobs go out at once.\n- {RULE}\n"},
        "Update:",
        "Rush",
    ),
    "the opposite on the way": (
        in_guide("## Rules\n\n- @@\n\n## Leather\n\nSee [the details](deep.md).\n")
        | {"deep.md": GUIDE},
        RULE.replace("Never", "You may"),
        "Post each invoice on the same day.",
    ),
    "a link into the middle of the witness's file": (
        {"SKILL.md": "Read [this](guide.md@@).\n", "guide.md": DEEP, "deep.md": GUIDE},
        "#leather",
        "",
    ),
    "a file that says it stands alone": (
        in_guide(GUIDE.replace("## Rules", "@@\n\n## Rules")),
        "This file is self-contained.",
        "Each press is self-contained.",
    ),
    "files that are all said to stand alone": (
        routed_by(f"@@\n\n{ROUTE}"),
        "Every guide folder is\u00a0self-contained.",
        "Every press is self-contained.",
    ),
    "a file that is also named without its extension": (
        {
            "SKILL.md": f"{ROUTE}\n## More\n\nOr begin with `@@`.\n",
            "guide.md": DEEP,
            "deep.md": GUIDE,
        },
        "deep",
        "glue",
    ),
    "a file that only a mention of its folder leads to": (
        {
            "SKILL.md": ROUTE,
            "guide.md": f"{GUIDE}\nThe rest is in `@@`.\n".replace("# Guide", "# Guidelines"),
            "more/deep.md": GUIDE,
            "more/other.md": "Other.\n",
        },
        "more/",
        "more/deep.md",
    ),
    "a skill under another name": (
        in_guide(f"---\nname: guide\n@@: Binding.\n---\n{GUIDE}"),
        "description",
        "topic",
    ),
    "a page that is kept elsewhere": (
        in_guide(GUIDE.replace("## Rules", "> @@: https://example.invalid/guide\n\n## Rules")),
        "Canonical URL",
        "Shop",
    ),
    "line numbers in a link": (routed_by("Read [the guide](guide.md@@)."), "#L5-L6", ""),
    "line numbers in prose": (routed_by("Read `guide.md` (@@)."), "lines 5 to 6", "all"),
}
for name, route in {
    "a lead-in": "Start @@ to read each of:\n\n- [the guide](guide.md)",
    "an earlier step": "1. Start @@.\n2. Drink tea.\n3. Follow [the guide](guide.md).",
    "the sentence before": "Start @@. The method is in [the guide](guide.md).",
    "the paragraph before": "Start @@ for the review.\n\nRead [the guide](guide.md).",
    "a table's header": "| Job | For @@ |\n|---|---|\n| review | [the guide](guide.md) |",
}.items():
    CASES[f"a subagent in {name}"] = (routed_by(route), "a subagent", "a machine")
for verb in ("Include", "Write", "Attach", "Install"):
    CASES[f"{verb} the file"] = (
        routed_by("@@ [the guide](guide.md) in each project."),
        verb,
        "Follow",
    )


def filled(make_repo, files, filling):
    return make_repo(
        {f"s/{p}".replace(SLOT, filling): files[p].replace(SLOT, filling) for p in files}
    )


@pytest.mark.parametrize(("files", "hazard", "harmless"), CASES.values(), ids=CASES)
def test_the_copy_stays_only_where_it_is_needed(make_repo, monkeypatch, files, hazard, harmless):
    # These checks also guard links and merges, which other prose in a file doesn't stop.
    monkeypatch.setattr("skillzip_lint.edits.remove.copies.other_text", lambda *_: None)
    monkeypatch.setattr("skillzip_lint.edits.remove.copies.repeated_on_purpose", lambda *_: None)
    removals = ("--select", "repeated-in-file,covered-upstream")
    assert not filled(make_repo, files, hazard).fix(*removals)
    assert filled(make_repo, files, harmless).fix(*removals)


LONG = filler("long", 16)
SECTION = (
    f"# Press\n\n{MORE}\n## When printing posters\n<!-- skillzip: when printing posters -->\n\n"
)
RULES = "".join(f"- Always {line[2:].lower()}" for line in filler("rules", 120).splitlines(True))
BRANCHES = {"SKILL.md": "Read [a](references/a.md) or [b](references/b.md).\n"}
TWINS = "Read [it](docs/notes.md).\n\nSee [it](refs/notes.md).\n"


def opening(text):
    return {"SKILL.md": f"{SECTION}{text}\n\n{LONG}"}


def branches(text):
    return BRANCHES | {f"references/{n}.md": f"# {n}\n\n{text}- Always oil {n}.\n" for n in "ab"}


def twins(root, text=""):
    return {"SKILL.md": root, "docs/notes.md": LONG + text, "refs/notes.md": LONG + text}


MOVES = {
    "checksums": (opening("Ink it.") | {"@@": "0a1b  the skill\n"}, "SHA256SUMS", "LICENSE"),
    "a file that turns readers away": (
        branches(f"If it is no poster, @@.\n\n## Limitations\n\n{RULES}\n## Oil\n\n"),
        "stop reading",
        "use thin paper",
    ),
    "a file that is searched": (
        branches(f"## Rules\n\n{RULES}")
        | {"SKILL.md": BRANCHES["SKILL.md"] + "\nFor one word, see `@@references/a.md`.\n"},
        "grep WORD ",
        "",
    ),
    "a section about this tool": (
        branches(f"## Limits\n\n@@ takes ten sheets at most.\n\n{RULES}\n## Oil\n\n"),
        "This tool",
        "The press",
    ),
    "twins that are written to": (
        twins("@@ [n](docs/notes.md) or [n](refs/notes.md).\n"),
        "Append to",
        "Read",
    ),
    "twins that are compared": (
        twins("@@ [n](docs/notes.md) and [n](refs/notes.md).\n"),
        "Diff",
        "Read",
    ),
    "twins about their folders": (
        twins(TWINS, "\nApply the files in @@.\n"),
        "this folder",
        "order",
    ),
    "twins named by a pattern": (
        twins(TWINS + "\n## More\n\n- Always use `@@`.\n"),
        "<env>/notes.md",
        "all",
    ),
}


@pytest.mark.parametrize(("files", "hazard", "harmless"), MOVES.values(), ids=MOVES)
def test_text_moves_only_where_it_means_the_same(make_repo, files, hazard, harmless):
    assert not filled(make_repo, files, hazard).fix()
    assert filled(make_repo, files, harmless).fix()


@pytest.mark.parametrize("path", [".", "s"])
def test_a_skill_file_that_is_mirrored_alone_stays_whole(make_repo, path):
    repo = filled(make_repo, opening("Ink it."), "")
    assert not repo.write({".claude/s/SKILL.md": Link("../../s/SKILL.md")}).fix(path)
    assert repo.write({".claude/s/SKILL.md": None, ".codex/s": Link("../s")}).fix(path)


@pytest.mark.parametrize(("name", "is_changed"), [("step-02-bind.md", False), ("bind.md", True)])
def test_a_step_keeps_its_rules_since_work_can_be_resumed_there(make_repo, name, is_changed):
    rule = "## Rules\n\n- Never trim a page before the glue has dried overnight.\n"
    files = {"s/SKILL.md": f"{rule}\n## Guides\n\nRead [this]({name}).\n"}
    repo = make_repo({**files, f"s/{name}": f"{rule}- Press the spine flat.\n"})
    assert bool(repo.fix()) == is_changed


@pytest.mark.parametrize(
    ("line", "is_changed"),
    [
        ("![A red cross, which marks the wrong way.](https://example.invalid/cross.png)", False),
        ("Never trim a page before the glue has dried overnight.", True),
    ],
)
def test_a_picture_stays_beside_what_it_marks(make_repo, line, is_changed):
    text = f"## Rules\n\n{line}\n\nAlways fold the sheet against the grain.\n\n{line}\n"
    assert bool(make_repo({"s/SKILL.md": text}).fix()) == is_changed
