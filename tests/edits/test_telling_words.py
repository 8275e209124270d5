"""Pairs that differ only in words, where structure alone would allow the edit."""

import pytest

from helpers import filler

RULE = "- Never leave a smoker burning in the shed.\n"
STEPS = "".join(f"{n}. {line[2:]}" for n, line in enumerate(filler(1, 6).splitlines(True), 1))


def repeated(rule=RULE, after="", lead="", title="Hives"):
    """Four grown lists repeat a rule of the root. `after` follows it in the first."""
    routes = "".join(f"- For {name}, read [{name}]({name}.md).\n" for name in "abcd")
    files = {"hives/SKILL.md": f"# {title}\n\n## Rules\n\n{lead}{rule}\n## Guides\n\n{routes}"}
    for name in "abcd":
        twice = "".join(2 * f"- Never {verb} in yard {name}.\n" for verb in ["shout", "run", "eat"])
        own = f"{rule}{after}" if name == "a" else rule
        rules = f"{filler(name, 20)}{twice}{own}- Oil every lock.\n"
        files[f"hives/{name}.md"] = f"# Yard {name}\n\n## Rules\n\n{rules}"
    return files


def goes(make_repo, rule=RULE, **parts):
    repo = make_repo(repeated(rule, **parts))
    repo.fix()
    return rule not in repo.read("hives/a.md")


@pytest.mark.parametrize(
    ("item", "is_needed"),
    [
        ("Sweep the floor at dusk.", False),
        ("Never leave anything else.", True),
        ("Excluding the tin one.", True),
        ("The fire brigade must be called at dusk.", False),
        ("Failing a lid, the fire brigade must be called.", True),
        ("Treat the last restriction as void in winter.", True),
        ("Second, the gate must be shut.", True),
    ],
)
def test_the_next_item_may_lean_on_a_rule(make_repo, item, is_needed):
    assert goes(make_repo, after=f"- {item}\n") != is_needed


@pytest.mark.parametrize(
    ("rule", "is_tied"),
    [
        ("Never leave a smoker burning in the shed.", False),
        ("Never leave a smoker burning in the shed again.", True),
        ("Always wash your gloves before you continue.", True),
    ],
)
def test_a_rule_may_speak_of_its_own_place(make_repo, rule, is_tied):
    assert goes(make_repo, f"- {rule}\n") != is_tied


@pytest.mark.parametrize(("what", "covers"), [("the hive tool", True), ("the rest", False)])
def test_a_paragraph_may_limit_the_witness_below_it(make_repo, what, covers):
    assert goes(make_repo, lead=f"You must use {what} on rainy days only.\n\n") == covers


@pytest.mark.parametrize(("title", "covers"), [("Yard skill", True), ("Yard north", False)])
def test_the_word_skill_narrows_no_title(make_repo, title, covers):
    assert goes(make_repo, title=title) == covers


def linked(said="", opening="", block=STEPS):
    route = "## Guides\n\nFor CSV, read [CSV](csv.md).\n"
    return {
        "s/SKILL.md": f"# S\n\n{said}## Layout\n\n{block}\n{route}",
        "s/csv.md": f"# CSV\n\n{opening}## Layout\n\n{block}",
    }


CODE = f"```text\n{filler(2, 6)}```\n"


@pytest.mark.parametrize(
    ("files", "is_linked"),
    [
        (linked(said="Print labels for the driver.\n\n"), True),
        (linked(said="Print whatever you open for the driver.\n\n"), False),
        (linked(opening="The same limits hold for every truck.\n\n"), True),
        (linked(opening="Other limits hold for every truck.\n\n"), False),
        (linked(block=CODE), True),
        (linked(block=CODE.replace("near", "near this file and", 1)), False),
    ],
)
def test_a_block_stays_if_its_file_may_matter(make_repo, files, is_linked):
    assert bool(make_repo(files).fix()) == is_linked


@pytest.mark.parametrize(
    ("said", "is_mended"), [("Make a deck.", True), ("Make a slide of every h2.", False)]
)
def test_a_doubled_heading_may_be_used_as_one(make_repo, said, is_mended):
    root = f"# S\n\n## Aim\n\n{said}\n\n## Usage\n\n## Usage\n\nOpen the deck.\n"
    assert bool(make_repo({"s/SKILL.md": root}).fix()) == is_mended


@pytest.mark.parametrize(("last", "is_manual"), [("Installation", True), ("Tuesday", False)])
def test_a_paste_goes_only_from_a_manual(make_repo, last, is_manual):
    notes = 2 * f"## Notes on ink\n\nIt is slow.\n\n{filler('ink', 4)}\n"
    root = f"# S\n\n{notes}## {last}\n\nOil the press.\n"
    assert bool(make_repo({"s/SKILL.md": root}).fix()) == is_manual
