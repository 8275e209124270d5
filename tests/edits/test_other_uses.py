"""A fix leaves what the text shows to be someone else's, or to be more than read."""

import pytest

from helpers import filler

TABLE = "| Limit | Value |\n|---|---|\n" + "".join(
    f"| {line[2:-1]} | {n} |\n" for n, line in enumerate(filler("rows", 30).splitlines())
)
LIMITS = f"## Limitations\n\n{TABLE}"


@pytest.mark.parametrize(
    ("line", "is_fixed"),
    [
        ("Read [the style](references/Style.md) before you write.", True),
        ("Read [the style](references/Style.md) in the user's repository.", False),
        ("Read [the style](docs/STYLE.md).", True),
        ("Read [the style](docs/STYLE.md).\n\nRead [the default](docs/style.md).", False),
        ("Read [the bible](bible.md).", True),
        ("Read [the NIV bible](bible.md).", False),
        ("The style is in the repo.\n\n## Guides\n\nRead [the style](docs/STYLE.md).", False),
        ("See [it](references/Style.md).\n\nSee [it](references/style.md).", False),
        ("Each project has a bible.\n\n## Guides\n\nRead [the bible](bible.md).", False),
        ("Read [the bible](bible.md).\n\nRead [setup](references/setup.md).", True),
    ],
)
def test_a_link_is_repaired_unless_it_may_mean_another_file(make_repo, line, is_fixed):
    names = ("references/style.md", "docs/style.md", "references/bible.md", "references/setup.md")
    files = {f"s/{name}": "Text.\n" for name in names}
    assert bool(make_repo(files | {"s/SKILL.md": f"# S\n\n{line}\n"}).fix()) == is_fixed


def test_a_bare_name_is_not_led_to_a_file_that_another_page_names_rightly(make_repo):
    files = {
        "s/SKILL.md": "# S\n\nRead [the bible](bible.md).\n\nRead [setup](references/setup.md).\n",
        "s/references/setup.md": "Copy [the form](bible.md) to the working directory.\n",
        "s/references/bible.md": "Text.\n",
    }
    assert make_repo(files).fix() == {}


@pytest.mark.parametrize(("link", "is_fixed"), [("signing-2", False), ("android", True)])
def test_a_doubled_heading_stays_if_a_link_counts_it(make_repo, link, is_fixed):
    text = (
        f"# S\n\nFollow [this](#{link}).\n\n## iOS\n\n### Signing\n### Signing\n\n"
        f"{filler(1, 3)}\n"
        "## Android\n\n### Signing\n\nTwo.\n\n## Windows\n\n### Signing\n\nThree.\n"
    )
    assert bool(make_repo({"s/SKILL.md": text}).fix()) == is_fixed


@pytest.mark.parametrize(
    ("opening", "is_linked", "is_shared"),
    [
        ("Weigh each parcel.", True, True),
        ("Reply with everything below, word for word.", False, False),
        ("Dear customer,\n\nyour parcel is late.", False, False),
        ("The last table is retired.", False, False),
        ("Laminate it for the cab.", False, False),
        ("Drivers have no computer.", False, False),
    ],
)
def test_an_opening_may_make_a_section_more_than_reading(make_repo, opening, is_linked, is_shared):
    routes = "".join(f"- For {name}, read [{name}]({name}.md).\n" for name in "abcdef")
    pages = {f"s/{name}.md": f"# {name}\n\n{opening}\n\n{LIMITS}" for name in "abcdef"}
    root = f"# S\n\n## Guides\n\n{routes}"
    assert bool(make_repo(pages | {"s/SKILL.md": f"{root}\n{LIMITS}"}).fix()) == is_linked
    assert bool(make_repo(pages | {"s/SKILL.md": root}).fix()) == is_shared


@pytest.mark.parametrize(
    ("line", "is_merged"), [("Add each new lesson below.", False), ("See the list below.", True)]
)
def test_a_file_that_asks_to_be_added_to_is_not_merged(make_repo, line, is_merged):
    text = f"# Lessons\n\n{line}\n\n{filler('lessons', 12)}"
    root = "Read [them](lessons.md).\n\nRead [them](references/lessons.md).\n"
    files = {"s/SKILL.md": root, "s/lessons.md": text, "s/references/lessons.md": text}
    assert bool(make_repo(files).fix()) == is_merged


@pytest.mark.parametrize(
    ("order", "is_linked"),
    [
        ("Answer within a day.", True),
        ("Put the partner terms into the email.", False),
        ("Attach the fitting reference to your reply.", False),
        ("Read the text aloud.", False),
        ("Each driver gets one card.", False),
        ("The worker has nothing else to go by.", False),
        ("Tablets in the yard are offline.", False),
    ],
)
def test_a_root_may_have_a_page_passed_on(make_repo, order, is_linked):
    root = f"# S\n\n{LIMITS}\n## Guides\n\nRead [it](a.md).\n\n## Replies\n\n{order}\n"
    repo = make_repo({"s/SKILL.md": root, "s/a.md": f"# Partner terms\n\n{LIMITS}"})
    assert bool(repo.fix()) == is_linked


@pytest.mark.parametrize(("order", "is_linked"), [("Wait.", True), ("Lower the limits.", False)])
def test_a_table_that_its_file_speaks_of_stays(make_repo, order, is_linked):
    root = f"# S\n\n{LIMITS}\n## Guides\n\nRead [it](a.md).\n"
    sandbox = f"# Sandbox\n\n{LIMITS}\n## Errors\n\n{order}\n"
    assert bool(make_repo({"s/SKILL.md": root, "s/a.md": sandbox}).fix()) == is_linked


@pytest.mark.parametrize(("names", "is_repaired"), [("a", False), ("ab", True)])
def test_one_link_into_a_missing_folder_may_mean_that_folder(make_repo, names, is_repaired):
    links = "".join(f"Read [{name}](../../libs/{name}/SKILL.md).\n\n" for name in names)
    files = {f"skills/{name}/SKILL.md": "Text.\n" for name in "ab"}
    assert bool(make_repo(files | {"skills/s/SKILL.md": links}).fix()) == is_repaired


@pytest.mark.parametrize(("anchor", "is_fixed"), [("usage-2", False), ("usage", True)])
def test_an_anchor_counts_outside_a_link_too(make_repo, anchor, is_fixed):
    page = "# Ops\n\n## Usage\n## Usage\n\nOne.\n\n## Store\n\n### Usage\n\nTwo.\n"
    files = {"s/SKILL.md": f"Read `references/ops.md#{anchor}`.\n", "s/references/ops.md": page}
    assert bool(make_repo(files).fix()) == is_fixed


@pytest.mark.parametrize(
    ("place", "is_fixed"), [("beside this file", False), ("dead links", False), ("at noon", True)]
)
def test_a_bare_name_may_mean_a_file_that_arrives_beside_the_skill(make_repo, place, is_fixed):
    root = f"# S\n\nA bot delivers {place}.\n\n## References\n\n- Read [timeline](timeline.md).\n"
    files = {"s/SKILL.md": root, "s/references/timeline.md": "# Timeline\n\nNoon.\n"}
    assert bool(make_repo(files).fix()) == is_fixed
