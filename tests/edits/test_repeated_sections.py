"""A paste goes whole, and any other equal section gives way to a link."""

import pytest

from helpers import filler, skill
from skillzip_lint.audit.checks import find_faults
from skillzip_lint.audit.terms import Terms

CODE = "```sh\npress --ink black --sheets 40 {baseDir}/plate\n```\n"
BODY = f"Ink the plate evenly before the first sheet.\n\n{filler('body', 4)}"
SECTION = f"## Overview\n\n{BODY}\nRun this:\n\n{CODE}\n### Pitfalls\n\n{filler('inner', 2)}\n"
PLAIN = f"## Overview\n\n{BODY}\n"
FOLD, END = "## Glossary\n\nFold along the grain.\n\n", "## Packing\n\nTie with string.\n"
RELATED = "## Related skills\n\nAsk the bindery.\n\n"
RUN = f"Warm the press for ten minutes, as cold rollers leave streaks on coated paper:\n\n{CODE}\n"
RUN += "Wipe the rollers with a dry rag afterwards.\n\n"
STEP_1, STEP_2, STEP_3 = (f"## Step {n}: Pass\n\n{filler(n, 1)}\n" for n in (1, 2, 3))
ROOT, GUIDE = "s/SKILL.md", "s/guide.md"


def page(*parts):
    return skill("s", "# Press\n\n" + "".join(parts))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("pasted", "original"),
    [
        (page(SECTION, SECTION, END), page(SECTION, END)),
        (page(SECTION, "---\n\n", SECTION, "---\n\n", END), page(SECTION, "---\n\n", END)),
        (page(SECTION, FOLD, SECTION, FOLD, END), page(SECTION, FOLD, END)),
        (page(PLAIN, PLAIN, "Dry it.\n\n", END), page(PLAIN, "Dry it.\n\n", END)),
        (page(FOLD, RUN, RUN, END), page(FOLD, RUN, END)),
        (page(PLAIN, BODY, "\n", END), page(PLAIN, END)),
    ],
    ids=range(6),
)
def test_a_paste_is_one_warning_and_goes_whole(make_repo, pasted, original, newline):
    repo = make_repo({ROOT: pasted.replace("\n", newline)})
    assert [f["severity"] for f in repo.findings(rule="repeated-in-file")] == ["warning"]
    assert repo.fix() == {ROOT: original.replace("\n", newline)}
    assert repo.found() == []


@pytest.mark.parametrize(
    "text",
    [
        page("## Workflow\n\n", RUN, RUN),
        page("## Workflow\n\n", 2 * f"#{PLAIN}"),
        page(FOLD, RUN, "Turn the sheet.\n\n", RUN),
        page(FOLD, "- Wet it.\n", 2 * filler("twice", 3), "- Dry it.\n"),
        page(PLAIN, PLAIN.replace("- ", "For posters only:\n\n- ", 1)),
        page(PLAIN, PLAIN, "That holds for posters alone.\n"),
        page("See [it](#overview-1).\n\n", PLAIN, PLAIN),
        page("## Cards\n\n#", PLAIN, "## Posters\n\n#", PLAIN),
        page(STEP_1, STEP_2, STEP_2, STEP_3),
        page(PLAIN, PLAIN, "Windows only.\n"),
    ],
    ids=range(10),
)
def test_what_may_be_meant_twice_is_not_deleted(make_repo, text):
    repo = make_repo({ROOT: text})
    repo.fix()
    now = repo.read(ROOT)
    assert now == text or "Same " in now


def test_a_section_that_may_be_a_step_keeps_its_place_as_a_link(make_repo):
    link = "## Overview\n\nSame content as under [Overview](#overview).\n\n"
    repo = make_repo({ROOT: page(PLAIN, FOLD, PLAIN, END)})
    assert repo.fix() == {ROOT: page(PLAIN, FOLD, link, END)}


def test_the_lock_watches_the_copy_that_stayed(make_repo):
    repo = make_repo({ROOT: page(PLAIN, PLAIN, END)})
    repo.fix()
    assert repo.replace(ROOT, BODY, f"{BODY}- Dry it.\n").found() == []
    assert len(repo.replace(ROOT, "evenly", "thinly").findings(rule="witness-lost")) == 1
    repo.run("lock", "accept")
    assert repo.found() == []
    assert len(repo.write({ROOT: page(END)}).findings(rule="witness-lost")) == 1
    repo.run("lock", "restore")
    assert "## Overview\n\nInk the plate thinly" in repo.read(ROOT)
    assert repo.found() == []


def with_guide(section, copy=None):
    root = page("For books, read [the guide](guide.md).\n\n", section, "---\n\n", END)
    return {ROOT: root, GUIDE: f"# Books\n\nSew the spine.\n\n{copy or section}{FOLD}"}


NESTED = SECTION.replace("{baseDir}/", "")


@pytest.mark.parametrize("section", [PLAIN, NESTED, PLAIN.replace("Overview", "Pitfalls")])
def test_a_section_of_the_root_gives_way_to_a_link_and_can_come_back(make_repo, section):
    files, title = with_guide(section), section.split()[1]
    repo = make_repo(files)
    assert [f["severity"] for f in repo.findings(rule="covered-upstream")] == ["warning"]
    link = f"## {title}\n\nSame content as under [{title}](SKILL.md#{title.lower()}).\n\n"
    assert repo.fix() == {GUIDE: files[GUIDE].replace(section, link)}
    assert repo.found() == []
    repo.write({"skillzip.toml": "[bundle.s]\npublic = ['guide.md']\n"})
    assert repo.fix() == {GUIDE: files[GUIDE]}


def test_a_change_to_the_linked_section_is_reported(make_repo):
    repo = make_repo(with_guide(PLAIN))
    repo.fix()
    assert len(repo.replace(ROOT, "evenly", "thinly").findings(rule="witness-lost")) == 1


@pytest.mark.parametrize(
    "files",
    [
        with_guide(PLAIN, PLAIN.replace("evenly", "thinly")),
        with_guide(PLAIN, f"## Covers\n\n#{PLAIN}"),
        with_guide(PLAIN.replace("the plate", "the plate named above")),
        with_guide(PLAIN.replace("the plate", "$ARGUMENTS")),
        with_guide(f"{PLAIN}## Posters\n\nDouble every figure in this file.\n\n", PLAIN),
        with_guide(PLAIN, f"{PLAIN}## Posters\n\nDouble every figure in this file.\n\n"),
    ],
)
def test_sections_that_stay(make_repo, files):
    assert make_repo(files).fix() == {}


def test_repeats_that_stay_are_given_once_for_a_section(make_repo):
    text = page(f"## Cards\n\n{filler(1, 9)}\n## Posters\n\n{filler(1, 9)}")
    (finding,) = make_repo({ROOT: text}).findings(rule="repeated-in-file")
    assert finding["message"].endswith('only under "cards" (9 repeats stay in this section)')


def test_the_audit_takes_a_repeated_command_for_no_paste():
    start = f"## Upgrade\n\nCheck:\n\n{CODE}\nUpgrade the nodes.\n\n"
    old, new = ({"SKILL.md": page(start, more).encode()} for more in (CODE, ""))
    assert "coverage" in {fault.check for fault in find_faults(old, new, Terms({}))}


RINSE = PLAIN.replace("Overview", "Rinse")


@pytest.mark.parametrize(
    "repeats",
    [
        2 * RINSE,
        3 * RINSE,
        2 * RINSE.replace("Rinse", "Rinse for 30 seconds"),
        2 * RINSE.replace("Rinse", "Bank 2: rinse"),
        2 * (PLAIN + RINSE),
        2 * (STEP_1 + STEP_2),
        STEP_1 + STEP_1 + STEP_3,
        "## Warming\n\n" + 2 * RUN,
        "## Notes\n\n" + 2 * RUN,
        PLAIN + "Posters need no ink.\n\n" + PLAIN,
    ],
    ids=range(10),
)
def test_what_may_be_done_twice_is_only_reported(make_repo, repeats):
    repo = make_repo({ROOT: page(FOLD, repeats, END)})
    assert "warning" in {f["severity"] for f in repo.findings(rule="repeated-in-file")}
    assert repo.fix() == {}


DRYING = (
    "## Notes on drying racks\n\n"
    "The racks stand in the back room, away from the radiator and the window. "
    "Coated stock needs a night there, and plain stock about an hour.\n\n"
    f"{filler('racks', 4)}\nWire racks hold forty posters, and wooden racks hold ten.\n\n"
    f"{CODE}\n"
)
PITFALLS = "## Pitfalls\n\nCold rollers leave streaks.\n"


@pytest.mark.parametrize(
    ("pasted", "original"),
    [
        (2 * DRYING, DRYING),
        (2 * f"## Troubleshooting\n\n{BODY}\n", f"## Troubleshooting\n\n{BODY}\n"),
    ],
    ids=["advice", "part"],
)
def test_a_paste_in_a_manual_goes(make_repo, pasted, original):
    assert make_repo({ROOT: page(pasted, PITFALLS)}).fix() == {ROOT: page(original, PITFALLS)}


@pytest.mark.parametrize(
    "parts",
    [
        (2 * DRYING, END),
        (
            2 * DRYING.replace("Notes on drying racks", "Drying racks: where and for how long"),
            PITFALLS,
        ),
        (2 * f"## Verification\n\n{BODY}\n", PITFALLS),
        ("## Overview\n\nThe rooms follow in order.\n\n", 2 * DRYING),
        (2 * f"## Rinse\n\n{BODY}\n", PITFALLS),
        (*(f"## Step {n}: Pass\n\n{filler(n, 12)}\n" for n in (1, 2, 2, 3)), PITFALLS),
        ("Work from top to bottom.\n\n", 2 * DRYING, PITFALLS),
        ("## Overview\n\nThe work has these stages.\n\n", 2 * DRYING, PITFALLS),
        (2 * DRYING.replace("a night", "a night, twice,"), PITFALLS),
        ("Spot what is off in this page.\n\n", 2 * DRYING, PITFALLS),
        (2 * DRYING, PITFALLS, "\nRun `sed -n 24,30p SKILL.md`.\n"),
        ("Print everything below.\n\n", 2 * DRYING, PITFALLS),
        ("## Usage\n\nSpeak everything below verbatim.\n\n", 2 * DRYING),
        (2 * DRYING, PITFALLS, "\nThe shop has two drying rooms.\n"),
        (2 * DRYING, PITFALLS, "\nMake one slide for each heading.\n"),
    ],
    ids=range(15),
)
def test_a_paste_stays_if_it_is_a_step_or_is_counted(make_repo, parts):
    repo = make_repo({ROOT: page(*parts)})
    assert "warning" in {f["severity"] for f in repo.findings(rule="repeated-in-file")}
    assert repo.fix() == {}


def test_a_copy_of_the_root_is_only_reported_if_the_skill_speaks_of_its_pages(make_repo):
    files = with_guide(NESTED)
    files[ROOT] += "\nEach binder has one page.\n"
    repo = make_repo(files)
    [finding] = repo.findings(rule="covered-upstream")
    assert (finding["severity"], finding["fixable"]) == ("warning", False)
    assert repo.fix() == {}


def test_a_copy_further_down_keeps_its_heading_and_gets_a_link(make_repo):
    repo = make_repo({ROOT: page(PLAIN, RELATED, "Now go to the other press.\n\n", PLAIN, END)})
    assert "other press.\n\n## Overview\n\nSame " in repo.fix()[ROOT]


@pytest.mark.parametrize("opening", ["Both presses need it.", "Do the old press, then the new."])
def test_an_opening_may_count_what_a_part_is_done_for(make_repo, opening):
    assert make_repo({ROOT: page(f"{opening}\n\n", 2 * DRYING, PITFALLS)}).fix() == {}


@pytest.mark.parametrize(("thing", "is_linked"), [("plate", False), ("apron", True)])
def test_a_section_stays_if_each_file_sets_its_own_scene(make_repo, thing, is_linked):
    root = page(f"Use the zinc {thing}.\n\n", PLAIN, "## Guides\n\nRead [books](guide.md).\n")
    files = {ROOT: root, GUIDE: f"# Books\n\nUse the steel {thing}.\n\n{PLAIN}"}
    assert bool(make_repo(files).fix()) == is_linked


@pytest.mark.parametrize("marker", ["", "- "])
@pytest.mark.parametrize(("heading", "goes"), [("Overview", True), ("Notes", False)])
def test_notes_without_an_order_may_be_two_entries_of_a_log(make_repo, heading, goes, marker):
    note = (
        f"## {heading}\n\n{marker}The spindle overheated after the start, and the job halted.\n\n"
    )
    assert bool(make_repo({ROOT: page(2 * note, PITFALLS)}).fix()) == goes


@pytest.mark.parametrize(("what", "is_linked"), [("photos", True), ("me", False)])
def test_a_file_that_asks_to_be_copied_keeps_its_text(make_repo, what, is_linked):
    files = with_guide(NESTED)
    [guide] = (path for path in files if path != ROOT)
    files[guide] += f"\n## Outages\n\nCopy {what} to the stick.\n"
    assert bool(make_repo(files).fix()) == is_linked


@pytest.mark.parametrize(
    ("last", "goes"), [("Never shout.", True), ("Use these on Mondays.", False)]
)
def test_what_a_later_copy_adds_may_narrow_it(make_repo, last, goes):
    rules = "## Rules\n\n" + filler("rules", 12).replace("- ", "- Never ")
    assert bool(make_repo({ROOT: page(f"{rules}\n{rules}- {last}\n")}).fix()) == goes


@pytest.mark.parametrize(
    ("verb", "goes"), [("Never hold", True), ("Hold", False), ("Always hold", False)]
)
def test_notes_that_list_mostly_deeds_may_be_a_step(make_repo, verb, goes):
    notes = f"## Notes\n\n- {verb} the reset button for thirty seconds.\n- Unplug the power.\n"
    notes += "- Never touch the aerial.\n\n"
    assert bool(make_repo({ROOT: page(2 * notes, PITFALLS)}).fix()) == goes


@pytest.mark.parametrize(
    ("added", "is_near", "goes"),
    [("", True, False), ("", False, True), ("- Never shout.\n", False, False)],
)
def test_prose_may_point_at_one_of_two_copies(make_repo, added, is_near, goes):
    rules = "## Rules\n\n" + filler("rules", 12).replace("- ", "- Never ")
    above = "## Usage\n\nOnly the upper list is proven.\n\n" + ("" if is_near else "Print.\n\n")
    root = page(f"{above}{rules}\n{rules}{added}\n")
    assert bool(make_repo({ROOT: root}).fix()) == goes
    assert make_repo({ROOT: root.replace("upper", "printed")}).fix()
