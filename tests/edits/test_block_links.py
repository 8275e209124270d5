"""A repeated ordered list, table or code block gives way to a link."""

import pytest

from helpers import filler

LINES = filler("block", 6).replace("- ", "").splitlines()
BLOCKS = {
    "code block": "```text\n" + "\n".join(LINES) + "\n```\n",
    "steps": "".join(f"{n}. {line}\n" for n, line in enumerate(LINES, 1)),
    "table": "| Task |\n|---|\n" + "".join(f"| {line} |\n" for line in LINES),
}
CODE, STEPS = BLOCKS["code block"], BLOCKS["steps"]
GUIDE = "s/references/csv.md"


def bundle(block, *, root=None, copy=None, heading="Layout"):
    route = "## Guides\n\nFor CSV, read [CSV](references/csv.md).\n"
    return {
        "s/SKILL.md": f"# S\n\n## {heading}\n\n{root or block}\n{route}",
        GUIDE: f"# CSV\n\n## Layout\n\n{copy or block}",
    }


@pytest.mark.parametrize("name", BLOCKS)
def test_the_copy_becomes_one_line(make_repo, name):
    line = f"Same {name} as under [Layout](../SKILL.md#layout).\n"
    assert make_repo(bundle(BLOCKS[name])).fix() == {GUIDE: f"# CSV\n\n## Layout\n\n{line}"}


def test_the_line_is_a_paragraph_of_its_own(make_repo):
    changed = make_repo(
        bundle(f"Use a monospace font:\n{CODE}", copy=f"Use a monospace font:\n{CODE}Then stop.\n")
    ).fix()
    line = "Same code block as under [Layout](../SKILL.md#layout)."
    assert changed[GUIDE].endswith(f"Use a monospace font:\n\n{line}\n\nThen stop.\n")


@pytest.mark.parametrize(
    "files",
    [
        bundle(CODE, heading="Spreadsheets"),
        bundle(CODE, heading="Bad example"),
        bundle(CODE, heading="Notes"),
        bundle(CODE, root=f"Prices are in euros.\n\n{CODE}", copy=f"Prices are in yen.\n\n{CODE}"),
        bundle(f"Los precios de la lista son para el país y las islas.\n\n{CODE}"),
        bundle(CODE, root=f"{CODE}\n```text\nanother\n```\n"),
        bundle(CODE, copy=CODE.replace("near", "over", 1)),
        bundle(CODE, copy=CODE.replace("text", "sh")),
        bundle(STEPS, root=f"{STEPS}\nLeave out the third on a small press.\n"),
        bundle(CODE, root=f"{CODE}\n### Small presses\n\nLeave out the third line.\n"),
        bundle(STEPS, copy=STEPS + "7. Stop.\n"),
        bundle(STEPS, copy=STEPS + "\nThen wait.\n\n7. Stop.\n"),
        bundle(CODE.replace("near", "$ARGUMENTS", 1)),
        bundle(CODE.replace("near", "scripts/a.py", 1)) | {"s/scripts/a.py": ""},
        bundle("```sh\nmake all\n```\n"),
        bundle(CODE) | {"README.md": "See [CSV](s/references/csv.md).\n"},
    ],
)
def test_blocks_that_stay(make_repo, files):
    assert make_repo(files).fix() == {}


def test_an_accepted_edit_of_the_block_applies_to_both_and_comes_back_with_it(make_repo):
    repo = make_repo(bundle(CODE))
    repo.fix()
    repo.replace("s/SKILL.md", LINES[0], "Begin.")
    assert (repo.fix(), len(repo.findings(rule="witness-lost"))) == ({}, 1)
    assert repo.run("lock", "accept").code == 0
    repo.write({"skillzip.toml": "[bundle.s]\npublic = ['references/csv.md']\n"})
    assert repo.fix() == {GUIDE: bundle(CODE.replace(LINES[0], "Begin."))[GUIDE]}


def test_a_second_block_under_the_heading_brings_the_copy_back(make_repo):
    repo = make_repo(bundle(CODE))
    repo.fix()
    repo.replace("s/SKILL.md", "## Guides", "```text\nanother\n```\n\n## Guides")
    assert repo.fix() == {GUIDE: bundle(CODE)[GUIDE]}


def test_a_deleted_block_is_reported_and_can_be_restored(make_repo):
    repo = make_repo(bundle(CODE))
    repo.fix()
    repo.replace("s/SKILL.md", CODE, "Any will do.\n")
    assert [(f["rule"], f["severity"]) for f in repo.findings()] == [("witness-lost", "error")]
    repo.run("lock", "restore")
    assert repo.read(GUIDE) == bundle(CODE)[GUIDE]


@pytest.mark.parametrize(
    "step", ["Oil the press that this file is about.", "Pack as shown below.", "Do the dry run."]
)
def test_steps_that_lean_on_their_file_stay(make_repo, step):
    block = f"{STEPS}7. {step}\n"
    assert make_repo(bundle(block, copy=f"{block}\n## Dry run\n\nUse scrap.\n")).fix() == {}


@pytest.mark.parametrize("line", ["Lay it out as [usual](../SKILL.md#layout).\n", ""])
@pytest.mark.parametrize("command", ["restore", "forget"])
def test_a_rewritten_link_line_is_reported_until_it_is_settled(make_repo, line, command):
    repo = make_repo(bundle(STEPS))
    repo.fix()
    repo.write({GUIDE: f"# CSV\n\n## Layout\n\n{line}"})
    assert repo.fix() == {}
    (finding,) = repo.findings(rule="witness-lost")
    assert finding["severity"] == "error" and "rewritten or deleted" in finding["message"]
    repo.run("lock", command)
    assert repo.findings(rule="witness-lost") == []
    assert (STEPS in repo.read(GUIDE)) == (command == "restore")


def test_a_block_that_is_put_back_by_hand_needs_no_link(make_repo):
    repo = make_repo(bundle(STEPS))
    repo.fix()
    assert repo.write(bundle(STEPS)).findings(rule="witness-lost") == []


@pytest.mark.parametrize(("own", "goes"), [("", True), ("## People\n\nCy is on duty.\n\n", False)])
def test_text_may_depend_on_the_facts_of_its_own_file(make_repo, own, goes):
    files = bundle(STEPS)
    files["s/SKILL.md"] = files["s/SKILL.md"].replace("## L", "## Staff\n\nAna is here.\n\n## L")
    files[GUIDE] = files[GUIDE].replace("## L", f"{own}## L")
    assert bool(make_repo(files).fix()) == goes
