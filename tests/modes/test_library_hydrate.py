"""`library hydrate`."""

import json

import pytest

from helpers import PROJECT, filler
from skillzip_lint.bundle.costs.tokens import count_tokens

pytestmark = pytest.mark.usefixtures("removing_from_short_lists")

CELLAR = f"""# Cellar

## Bottling

Pour the cider into bottles at $PRESSURE.

## Verify

Hold one against the light.

## Pruning

{filler("p", 6)}
## Settings

    PRESSURE=2

## Rules

- Never smoke in the cellar.
{filler("r", 5)}"""
BAKERY = """## Steps

### 1. Mix

Flour and water.

### 2. Knead

Work the dough, see [ovens](ovens.md).

### 3. Bake

One hour.

## History

Old.
"""
FILES = {
    "cellar/SKILL.md": CELLAR.replace("## Bottling", "## Gauge\n\n    PRESSURE=1\n\n## Bottling"),
    "bakery/SKILL.md": BAKERY,
    "bakery/ovens.md": "Read [fire](fire.md) first.\n\n## Chimney\n\nSweep out the soot.\n",
    "bakery/fire.md": "## Sand\n\nA bucket.\n\n## Water\n\nA hose.\x1b[2J\n",
    "tea/SKILL.md": "## 泡茶\n\n先把茶叶放进壶里。\n",
}


@pytest.fixture
def indexed(make_repo):
    def make(files=FILES):
        repo = make_repo(files)
        assert repo.run("library", "index", ".", "--out", "../i.db").code == 0
        return repo

    return make


def ask(repo, task, *args):
    return repo.report("library", "hydrate", "../i.db", task, *args)


@pytest.mark.parametrize(
    ("task", "titles"),
    [
        ("pour cider", ["Bottling", "cellar", "Rules", "Verify", "Gauge"]),
        ("kneading", ["Steps > 2. Knead", "bakery", "Steps > 1. Mix", "Steps > 3. Bake"]),
        ("sweep soot", ["Chimney", "bakery", "Water", "Sand"]),
        ("怎么放茶叶", ["泡茶", "tea"]),
        ('zeppelin:("blimp" *', []),
        ("", []),
    ],
)
def test_the_match_comes_first_with_all_that_it_needs(indexed, task, titles):
    found = ask(indexed(), task)
    assert [each["title"] for each in found["sections"]] == titles
    assert found["complete"]


def test_places_are_relative_to_the_working_directory(indexed):
    found = indexed().report("library", "hydrate", "../../i.db", "cider", cwd="tea")["sections"][0]
    assert (found["path"], found["line"], found["end_line"]) == ("../cellar/SKILL.md", 11, 13)


def test_markdown_keeps_the_written_order_and_no_escape_sequence(indexed):
    repo = indexed()
    text = repo.run("library", "hydrate", "../i.db", "kneading").out
    assert text.index("Mix") < text.index("Knead") < text.index("Bake\n")
    assert "A hose.\ufffd[2J" in repo.run("library", "hydrate", "../i.db", "soot").out


def test_no_budget_is_exceeded_and_a_cut_is_always_said(indexed):
    repo = indexed()
    whole = ask(repo, "pour cider")
    for budget in (1, 5, 20, 40, 80, 150, whole["tokens"] - 1, whole["tokens"]):
        done = repo.run("library", "hydrate", "../i.db", "pour cider", "--budget", str(budget))
        found = ask(repo, "pour cider", "--budget", str(budget))
        assert count_tokens(done.out.encode(), "cl100k_base") == found["tokens"] <= budget
        assert found["complete"] == (budget == whole["tokens"]) == ("Incomplete" not in done.err)
        assert len(found["sections"]) + len(found["missing"]) == len(whole["sections"])
        assert found["complete"] or budget < 40 or done.out.startswith("> Incomplete")


def stable(name):
    rules = f"## Rules\n\nLock `{name}.gate` at night.\n\n{filler('r', 8)}\n"
    repairs = f"## Troubleshooting\n\n{filler('t', 14)}"
    return f"{rules}## Grooming {name}\n\nBrush the {name}.\n\n{repairs}"


STABLES = {f"{name}/SKILL.md": stable(name) for name in ("pony", "mule", "zebra")}


def test_a_macro_is_spelled_out_once_and_then_named_with_its_literals(indexed):
    found = ask(indexed(STABLES), "brush a pony and a mule")["sections"]
    first, second = (each for each in found if each["title"] == "Rules")
    assert (first["detail"], second["detail"]) == ("source", "name")
    assert second["text"].endswith(f"with `{second['skill']}.gate` for `{first['skill']}.gate`.")


def test_feedback_gives_a_nearby_macro_more_detail(indexed):
    repo, texts = indexed(STABLES), {}
    for _ in range(3):
        found = ask(repo, "brush the pony")["sections"]
        repairs = next(each for each in found if each["role"] == "failure")
        texts[repairs["detail"]] = repairs["text"]
        event = json.dumps({"macro": repairs["macro"], "event": "expansion"}) + "\n"
        repo.run("library", "feedback", "../i.db", "-", stdin=event * 2)
    assert list(texts) == ["contract", "outline", "source"]
    assert "Needs: Rules." in texts["contract"]
    assert len(texts["contract"]) < len(texts["outline"]) < len(texts["source"])


def test_a_needed_macro_that_does_not_fit_is_shortened_and_listed_as_missing(indexed):
    found = ask(indexed(STABLES), "brush the pony", "--budget", "200")
    assert [each["detail"] for each in found["sections"]] == ["source", "source", "contract"]
    assert found["missing"] == [{"path": "pony/SKILL.md", "line": 5, "end_line": 16}]


def test_a_mirror_is_not_given_twice(indexed):
    repo = indexed(FILES | {".claude/skills/cellar/SKILL.md": FILES["cellar/SKILL.md"]})
    assert len({each["path"] for each in ask(repo, "pour cider")["sections"]}) == 1


def test_the_reference_is_given_rather_than_the_table_that_routes_to_it(make_repo):
    repo = make_repo({"a/SKILL.md": "# A\n"})
    repo.run("library", "index", str(PROJECT / "fixtures"), "--out", "../i.db")
    best = ask(repo, "add an index without locking the table")["sections"][0]
    assert best["path"].endswith("references/indexes.md")


def test_a_rule_that_a_fix_removed_comes_with_its_witness(make_repo):
    rule = "- Never take off your gloves near the solvent in the workshop.\n"
    root = (
        f"# Print\n\n## Paper\n\n- Keep paper dry.\n\n## Rules\n\n{rule}- Read [acid](acid.md).\n"
    )
    acid = f"# Acid\n\n## Rules\n\n{rule}- Vent the room.\n\n## Nitric bath\n\n- Dilute the acid.\n"
    repo = make_repo({"print/SKILL.md": root, "print/acid.md": acid})
    assert repo.fix() == {"print/acid.md": acid.replace(rule, "")}
    repo.run("library", "index", ".", "--out", "../i.db")
    why = {each["title"]: each["why"] for each in ask(repo, "nitric bath")["sections"]}
    assert why["Rules"] == "needed"
    assert why.get("Paper") != "needed"
