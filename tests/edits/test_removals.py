"""`repeated-in-file` and `covered-upstream`: which copies go, and the bytes that are left."""

import pytest

from helpers import filler, skill

RULE = "Never stack wet sheets on the drying rack by the window."
OTHER = "Always count the spoiled sheets of each print run."
ROUTE = "For posters, read [posters](posters.md).\n"
ROOT = f"# S\n\n## Rules\n\n- {RULE}\n\n## Guides\n\n{ROUTE}"
FACT = "The drying rack holds forty sheets of the largest size."
PROSE = filler("prose", 5).replace("- ", "\n")


def guide(text):
    return {"s/SKILL.md": ROOT, "s/posters.md": f"# Posters\n\n{text}"}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"- {OTHER}\n- {RULE}\n", f"- {OTHER}\n"),
        (f"- {RULE}\n- {OTHER}\n", f"- {OTHER}\n"),
        (f"- {OTHER}\n- {RULE}", f"- {OTHER}"),
        (f"* {OTHER}\n\n* {RULE}\n\n## End\n\n- Stop.\n", f"* {OTHER}\n\n## End\n\n- Stop.\n"),
        (f"{RULE}\n\n{OTHER}\n", f"{OTHER}\n"),
        (f"- {OTHER}\n- **never** stack wet sheets\n  {RULE[23:-1]}\n", f"- {OTHER}\n"),
        (f"{OTHER}\n\n## Notes\n\n- {RULE}\n", f"{OTHER}\n"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_copy_of_the_roots_rule_goes(make_repo, before, after, newline):
    def saved(files):
        return {path: text.replace("\n", newline) for path, text in files.items()}

    changed = make_repo(saved(guide(before))).fix()
    assert changed == {"s/posters.md": saved(guide(after))["s/posters.md"]}


@pytest.mark.parametrize(
    "text",
    [
        f"- {OTHER}\n- {RULE.replace('Never', 'Rarely')}\n",
        f"- {OTHER}\n- {RULE} Lay them flat.\n",
        f"- {OTHER}\n- {RULE}\n  - unless they are proofs\n",
        f"1. {OTHER}\n2. {RULE}\n",
        f"- [ ] {OTHER}\n- [ ] {RULE}\n",
        f"{OTHER}\n\n> {RULE}\n",
        f"{OTHER}\n\n```text\n{RULE}\n```\n",
        f"| Rule |\n|---|\n| {RULE} |\n",
        f"## Large sheets\n\n- {OTHER}\n- {RULE}\n",
        f"## Notes\n\n- {RULE}\n",
        f"## Bad advice\n\n- {OTHER}\n- {RULE}\n",
        f"## Example reply\n\n- {OTHER}\n- {RULE}\n",
        f"Tell the printer:\n\n- {OTHER}\n- {RULE}\n",
        f"{RULE}\n\nThat does not hold for proofs.\n",
        f"{OTHER}\n\n<!-- skillzip: ignore covered-upstream -->\n{RULE}\n",
        f"{OTHER}\n\n{RULE}\n\n```text\nan open fence\n",
    ],
)
def test_a_copy_stays(make_repo, text):
    assert make_repo(guide(text)).fix() == {}


@pytest.mark.parametrize(
    ("root", "goes"),
    [
        (f"## Posters\n\n- {RULE}\n\n{ROUTE}", False),
        (f"## 规则\n\n- {RULE}\n\n## Guides\n\n{ROUTE}", True),
        (f"## Posters\n\n- {RULE}\n\n{ROUTE}\n## Flyers\n\nSee `posters.md` too.\n", False),
        (f"## Flyers\n\n- {RULE}\n\n## Guides\n\n{ROUTE}", False),
        (f"## Rules\n\n**For flyers**\n\n- {RULE}\n\n## Guides\n\n{ROUTE}", False),
        (f"## Rules\n\n- For flyers:\n  - {RULE}\n\n## Guides\n\n{ROUTE}", False),
        (f"## Guides\n\n{ROUTE}\n## Rules\n\n{filler('deep', 300)}- {RULE}\n", False),
    ],
    ids=range(7),
)
def test_the_witness_must_apply_and_be_loaded(make_repo, root, goes):
    changed = make_repo(guide(f"- {OTHER}\n- {RULE}\n") | {"s/SKILL.md": f"# S\n\n{root}"}).fix()
    assert changed == ({"s/posters.md": f"# Posters\n\n- {OTHER}\n"} if goes else {})


@pytest.mark.parametrize(
    ("line", "goes"),
    [("First read [the basics](basics.md).", True), ("If new, read [it](basics.md) first.", False)],
)
def test_a_file_that_is_always_read_first_is_a_witness(make_repo, line, goes):
    files = guide(f"{line}\n\n## Rules\n\n- {OTHER}\n- {RULE}\n")
    repo = make_repo(files | {"s/SKILL.md": ROUTE, "s/basics.md": f"# Basic rules\n\n- {RULE}\n"})
    assert bool(repo.fix()) == goes


@pytest.mark.parametrize(("links", "severity"), [(10, "info"), (2, "warning")])
def test_a_copy_in_a_page_that_links_like_a_site_is_information(make_repo, links, severity):
    files = guide(
        f"- {OTHER}\n- {RULE}\n\n## Shops\n\n"
        + "[A shop](https://example.invalid/). " * links
        + "\n"
    )
    [finding] = make_repo(files).findings(rule="covered-upstream")
    assert (finding["severity"], finding["fixable"]) == (severity, True)


def test_of_three_copies_the_first_stays(make_repo):
    text = f"# S\n\n## Rules\n\n- {RULE}\n- {OTHER}\n- {RULE}\n\n## Notes\n\n- {RULE}\n"
    expected = skill("s", f"# S\n\n## Rules\n\n- {RULE}\n- {OTHER}\n")
    assert make_repo({"s/SKILL.md": text}).fix() == {"s/SKILL.md": expected}


@pytest.mark.parametrize(
    "text",
    [
        f"## Posters\n\n- {OTHER}\n- {RULE}\n\n## Flyers\n\n- {FACT}\n- {RULE}\n",
        f"{FACT}\n\n{RULE[:-1]}\n\n{RULE[:-1]}\n\n{OTHER}\n",
        f"**width** `int` `required`\n\n{RULE}\n\n**height** `int` `required`\n\n{RULE}\n",
        f"{RULE}\n{PROSE}\n{RULE}\n",
        f"{FACT}\n\n{OTHER}\n\n{FACT}\n",
    ],
)
def test_the_same_words_about_different_things_stay(make_repo, text):
    assert make_repo({"s/SKILL.md": f"# S\n\n{text}"}).fix() == {}


def test_a_list_of_sources_stays_whole(make_repo):
    paper = "- A study of drying times for coated paper, at https://example.com/drying\n"
    files = {
        "s/SKILL.md": f"# S\n\n{ROUTE}\n## Papers\n\n{paper}",
        "s/posters.md": f"# Posters\n\n## Papers\n\n{paper}{paper.replace('drying', 'curing')}",
    }
    assert make_repo(files).fix() == {}
