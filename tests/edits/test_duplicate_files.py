"""`duplicate-file`: identical private references become one."""

import pytest

from helpers import filler, skill

TEXT = f"# Inks\n\n## Mixing\n\n{filler('inks', 12)}"
PAPER = filler("paper", 12)
PAIR = {
    "s/SKILL.md": "Read [ink](refs/inks.md).\n\nSee [ink](docs/inks.md#mixing).\n",
    "s/refs/inks.md": TEXT,
    "s/docs/inks.md": TEXT,
}
PRIVATE = {"skillzip.toml": "[bundle.s]\nprivate = ['*/SKILL.md']\n"}


def nested(inks=TEXT + "\nSee `paper.md`.\n", papers=(PAPER, PAPER)):
    files = {"s/SKILL.md": "Use [a](a/SKILL.md) or [b](b/SKILL.md).\n"}
    for name, paper in zip("ab", papers, strict=True):
        files[f"s/{name}/SKILL.md"] = "Read [inks](references/inks.md), [p](references/paper.md).\n"
        files[f"s/{name}/references/inks.md"] = inks
        files[f"s/{name}/references/paper.md"] = f"# Paper\n\n{paper}"
    return files


def test_one_copy_stays_and_the_links_lead_to_it(make_repo):
    repo = make_repo(PAIR)
    assert repo.found() == ["duplicate-file s/refs/inks.md:1"]
    root = "Read [ink](docs/inks.md).\n\nSee [ink](docs/inks.md#mixing).\n"
    assert repo.fix() == {"s/SKILL.md": skill("s", root), "s/refs/inks.md": None}
    assert repo.found() == []


def test_the_copy_that_must_stay_is_the_one_that_is_kept(make_repo):
    changed = make_repo(PAIR | {"README.md": "See [inks](s/refs/inks.md).\n"}).fix()
    assert changed["s/docs/inks.md"] is None
    assert "[ink](refs/inks.md#mixing)" in changed["s/SKILL.md"]


@pytest.mark.parametrize(
    "change",
    [
        {"s/SKILL.md": "Read `refs/inks.md` or `docs/inks.md`.\n"},
        {"s/SKILL.md": "Read [refs/inks.md](refs/inks.md) or [docs/inks.md](docs/inks.md).\n"},
        {"s/SKILL.md": "Read `<colour>/inks.md`: [ink](refs/inks.md), [ink](docs/inks.md).\n"},
        {"s/README.md": "See [ink](refs/inks.md) and [ink](docs/inks.md).\n"},
        {"s/scripts/mix.py": "open(f'{colour}/inks.md')\n"},
        {"s/skill.oms.sig": "{}"},
        {"s/SKILL.md": "Run `make refresh` first.\n\n## Guides\n\n" + PAIR["s/SKILL.md"]},
        {"s/SKILL.md": PAIR["s/SKILL.md"].replace("Read", "For orders, read")},
        {"skillzip.toml": "[bundle.s]\nrequired = ['*/inks.md']\n"},
        {"skillzip.toml": "locked = ['s/SKILL.md']\n"},
        {"s/refs/inks.md": "# To do\n", "s/docs/inks.md": "# To do\n"},
        {
            **dict.fromkeys(
                ["s/refs/inks.md", "s/docs/inks.md"], TEXT + "\nSee [more](more.md).\n"
            ),
            "s/refs/more.md": "Red.\n",
            "s/docs/more.md": "Blue.\n",
        },
    ],
)
def test_copies_that_stay(make_repo, change):
    assert make_repo(PAIR | change).fix("--select", "duplicate-file") == {}


@pytest.mark.parametrize(
    ("one", "other", "goes"),
    [
        ("east.md", "west.md", False),
        ("east/inks.md", "west/inks.md", False),
        ("docs/inks.md", "docs/west/inks.md", False),
        ("press-1.md", "press-2.md", False),
        ("inks.md", "inks-copy.md", False),
        ("inks.md", "references/inks.md", True),
    ],
)
def test_only_paths_that_name_one_subject_become_one(make_repo, one, other, goes):
    root = f"Read [ink]({one}) or [ink]({other}).\n"
    repo = make_repo({"s/SKILL.md": root, f"s/{one}": TEXT, f"s/{other}": TEXT})
    assert [f.get("kept") for f in repo.findings()] == [None if goes else "another subject"]
    assert (f"s/{other}" in repo.fix()) == goes


def test_a_file_that_is_written_to_takes_no_other_readers(make_repo):
    root = "Note each new ink in [ink](docs/inks.md).\n\nRead [ink](refs/inks.md).\n"
    assert make_repo(PAIR | {"s/SKILL.md": root}).fix() == {}


def test_public_nested_skills_keep_their_copies_and_are_told_what_would_free_them(make_repo):
    repo = make_repo(nested())
    assert repo.fix() == {}
    assert {(f["severity"], f["kept"]) for f in repo.findings()} == {("info", "public entry")}
    assert 'private = ["b/SKILL.md"]' in repo.run("--fix").out


def test_private_nested_skills_share_files_that_name_each_other(make_repo):
    root = "Read [inks](../a/references/inks.md), [p](../a/references/paper.md).\n"
    assert make_repo(nested() | PRIVATE).fix() == {
        "s/b/SKILL.md": skill("b", root),
        "s/b/references/inks.md": None,
        "s/b/references/paper.md": None,
    }


def test_equal_bytes_that_name_different_files_are_not_the_same(make_repo):
    assert make_repo(nested(papers=(filler(1, 12), filler(2, 12))) | PRIVATE).fix() == {}


def test_a_skill_that_becomes_public_gets_its_files_back(make_repo):
    repo = make_repo(nested(TEXT + "\nSee [paper](paper.md).\n") | PRIVATE)
    before = repo.files()
    repo.fix()
    repo.write({"skillzip.toml": ""})
    assert repo.found() == ["witness-lost s/b/SKILL.md:1"] * 2
    repo.fix()
    assert repo.files() == before | {"skillzip.toml": ""}


@pytest.mark.parametrize("text", [TEXT, "\ufeff" + TEXT.replace("\n", "\r\n")], ids=["LF", "CRLF"])
def test_a_deleted_survivor_comes_back_from_the_lock(make_repo, text):
    repo = make_repo(PAIR | {"s/refs/inks.md": text, "s/docs/inks.md": text})
    repo.fix()
    merged = repo.files()
    assert repo.write({"s/docs/inks.md": None}).fix() == {}
    assert "witness-lost s/SKILL.md:1" in repo.found()
    assert repo.run("lock", "restore").out.endswith("put back 1 copy.\n")
    assert repo.files() == merged


def test_a_survivor_may_be_edited_or_go_with_its_links(make_repo):
    repo = make_repo(PAIR)
    repo.fix()
    assert repo.write({"s/docs/inks.md": TEXT + "- Stir well.\n"}).found() == []
    assert repo.write({"s/docs/inks.md": None, "s/SKILL.md": "Print.\n"}).found() == []


def test_copies_that_one_file_calls_by_different_names_are_two_documents(make_repo):
    root = "Read [the defaults](refs/inks.md) and [our settings](docs/inks.md).\n"
    repo = make_repo(PAIR | {"s/SKILL.md": root})
    assert [f["kept"] for f in repo.findings(rule="duplicate-file")] == ["another subject"]
    assert repo.fix() == {}


@pytest.mark.parametrize(
    "line",
    [
        "The values below are replaced after every run.",
        "Start in the folder that holds this file.",
        "Run `make -C .. restart`.",
    ],
)
def test_nested_copies_that_speak_of_themselves_stay(make_repo, line):
    changed = make_repo(nested(f"{TEXT}\n{line}\n") | PRIVATE).fix()
    assert "s/b/references/inks.md" not in changed


@pytest.mark.parametrize(("name", "goes"), [("Makefile", False), ("agents/openai.yaml", True)])
def test_nested_copies_may_speak_of_their_own_skills_files(make_repo, name, goes):
    files = nested() | PRIVATE | {f"s/{each}/{name}": f"# {each}\n" for each in "ab"}
    assert ("s/b/references/inks.md" in make_repo(files).fix()) == goes


SECTIONS = "".join(f"\n## {part}\n\nIt is {part}.\n" for part in ["Wet", "Dry", "Old"])
INKS = "s/b/references/paint/inks.md"


def copied_folder(
    said="", opening="", sections=SECTIONS, folder="references/paint", count=3, tasks="ab"
):
    """Two private skills with a folder of equal references. The root opens with `said`."""
    names = ["inks", "oils", "dyes"][:count]
    files = {"s/SKILL.md": f"{said}Use [a](a/SKILL.md) or [b](b/SKILL.md).\n"} | PRIVATE
    for each in "ab":
        files[f"s/{each}/SKILL.md"] = "".join(f"Read [{n}]({folder}/{n}.md).\n\n" for n in names)
        files[f"s/{each}/SKILL.md"] += f"## Work\n\n{filler(tasks['ab'.index(each)], 10)}"
        for n in names:
            files[f"s/{each}/{folder}/{n}.md"] = f"# {n}\n\n{opening}{filler(n, 12)}{sections}"
    return files


@pytest.mark.parametrize("change", [{}, {"count": 2}, {"folder": "references"}, {"tasks": "aa"}])
def test_only_a_copied_library_merges_whatever_its_files_say(make_repo, change):
    assert bool(make_repo(copied_folder(**change)).fix()) == (not change)


@pytest.mark.parametrize(
    ("line", "goes"), [("Each press is serviced weekly.", True), ("Each has its own inks.", False)]
)
def test_a_copied_file_stays_if_the_prose_above_speaks_of_its_subject(make_repo, line, goes):
    files = copied_folder(said=f"{line}\n\n")
    assert (INKS in make_repo(files).fix()) == goes


@pytest.mark.parametrize(
    ("opening", "goes"),
    [
        ("Use this file to pick a colour.", True),
        ("The release is named after the skill that ships it.", False),
        ("What the client asks for belongs below.", False),
    ],
)
def test_a_copied_file_stays_if_its_opening_ties_it_to_its_place(make_repo, opening, goes):
    files = copied_folder(opening=f"{opening}\n\n")
    assert (INKS in make_repo(files).fix()) == goes


@pytest.mark.parametrize(("hosts", "goes"), [("aa", True), ("ab", False)])
def test_a_copied_file_stays_beside_a_file_that_differs(make_repo, hosts, goes):
    files = copied_folder()
    for each, host in zip("ab", hosts, strict=True):
        files[f"s/{each}/references/paint/hosts.md"] = f"# List\n\n{host}1\n"
    assert (INKS in make_repo(files).fix()) == goes


@pytest.mark.parametrize(
    "text",
    ["", "- build-01, for packaging\n", "| Ink |\n|---|\n| red |\n", "Jot down surprises.\n"],
)
def test_each_skill_keeps_a_short_file_that_holds_more_than_rules(make_repo, text):
    changed = make_repo(nested(f"{TEXT}\n{text}\nSee `paper.md`.\n") | PRIVATE).fix()
    assert ("s/b/references/inks.md" in changed) == (not text)


@pytest.mark.parametrize("skill", "ab")
def test_a_copied_file_stays_if_its_skill_opens_with_talk_of_its_guides(make_repo, skill):
    files, root = copied_folder(), f"s/{skill}/SKILL.md"
    files[root] = f"Fold each correction into the matching guide.\n\n{files[root]}"
    assert make_repo(files).fix() == {}


def test_a_manifest_may_ship_only_one_of_the_folders(make_repo):
    assert make_repo(PAIR | {"s/package.json": '{"files": ["SKILL.md", "refs"]}'}).fix() == {}


def test_each_skill_keeps_rules_that_speak_of_rules(make_repo):
    growing = f"{TEXT}- Always turn feedback into a new rule.\n\nSee `paper.md`.\n"
    assert "s/b/references/inks.md" not in make_repo(nested(growing) | PRIVATE).fix()


def test_only_skills_that_hold_nothing_but_routes_share_their_rules(make_repo):
    files = nested() | PRIVATE
    files["s/b/SKILL.md"] = "- Always act on feedback.\n\n" + files["s/b/SKILL.md"]
    assert make_repo(files).fix() == {}
