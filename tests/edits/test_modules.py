"""`repeated-across-branches`: what moves to a shared module, and who reads it."""

import pytest

from helpers import filler

SHARED = filler("shared", 40)
MODULE = "s/references/shared-rules.md"
READ_FIRST = "First read [the shared rules](shared-rules.md).\n"
SETUP = f"## Background\n\nInstall the press:\n\n```text\n{filler('setup', 40)}```\n"


def bundle(**branches):
    routes = "".join(f"- For {name}, read [{name}](references/{name}.md).\n" for name in branches)
    files = {"s/SKILL.md": f"# S\n\n{routes}"}
    for name, text in branches.items():
        files[f"s/references/{name}.md"] = f"# {name}\n\n{filler(name, 2)}{text and chr(10)}{text}"
    return files


def rules(text=SHARED):
    return f"## Rules\n\n{text}"


def test_only_the_branches_that_said_it_read_the_module(make_repo):
    repo = make_repo(bundle(a=rules(), b=rules(), c=rules(), d=""))
    assert repo.found() == ["repeated-across-branches s/references/a.md:8"]
    assert repo.fix() == {
        MODULE: f"# Shared rules\n\n{SHARED}",
        **{f"s/references/{n}.md": f"# {n}\n\n{READ_FIRST}\n{filler(n, 2)}" for n in "abc"},
    }
    assert repo.found(info=True) == []


def test_a_page_of_a_site_gives_nothing_up(make_repo):
    files = bundle(a=rules(), b=rules(), c=rules(), d=rules())
    files["s/references/a.md"] = f"---\nurl: https://a.invalid/\n---\n{files['s/references/a.md']}"
    assert set(make_repo(files).fix()) == {MODULE, *(f"s/references/{n}.md" for n in "bcd")}


def test_a_module_is_not_emptied_into_another(make_repo):
    files = bundle(a=READ_FIRST, b=READ_FIRST, c=SETUP, d=SETUP, e=SETUP)
    files[MODULE] = f"# Shared rules\n\n{filler(1, 2)}\n{SETUP}"
    changed = make_repo(files).fix()
    assert "s/references/c.md" in changed
    assert MODULE not in changed


@pytest.mark.parametrize(
    ("heading", "is_first", "moves"),
    [
        ("Part 2: setup", True, False),
        ("Optional: setup", True, False),
        ("Setup", True, True),
        ("Setup", False, False),
        ("Background", False, True),
    ],
)
def test_a_later_step_or_an_option_is_not_read_first(make_repo, heading, is_first, moves):
    section = SETUP.replace("Background", heading)
    files = bundle(a=section, b=section, c=section)
    if is_first:
        files |= {
            f"s/references/{n}.md": f"# {n}\n\n{section}\n## End\n\nOil {n}.\n" for n in "abc"
        }
    assert bool(make_repo(files).fix()) == moves


def test_a_slight_saving_in_a_large_collection_is_information(make_repo):
    pages = {f"s/references/pages/{n}.md": f"Page {n}.\n" for n in range(600)}
    files = bundle(a=rules(), b=rules()) | pages
    files["s/SKILL.md"] += "- For the rest, see `references/pages/`.\n"
    repo = make_repo(files)
    [finding] = repo.findings(rule="repeated-across-branches")
    assert (finding["severity"], finding["fixable"]) == ("info", True)


def test_a_compilation_of_the_references_is_no_branch(make_repo):
    files = bundle(a=rules(), b="") | {"s/AGENTS.full.md": f"# All\n\n{rules()}"}
    files["s/SKILL.md"] += "- For all of it, read [the whole](AGENTS.full.md).\n"
    assert make_repo(files).findings(rule="repeated-across-branches") == []


def test_each_set_of_branches_gets_one_module(make_repo):
    other, by_all = filler("other", 40), filler("all", 3)
    texts = dict.fromkeys("abc", rules(SHARED + by_all)) | dict.fromkeys(
        "def", rules(other + by_all)
    )
    changed = make_repo(bundle(**texts)).fix()
    modules = sorted(text for path, text in changed.items() if "shared-rules" in path)
    assert modules == sorted(f"# Shared rules\n\n{text}{by_all}" for text in (SHARED, other))
    assert [changed[f"s/references/{n}.md"].count("First read") for n in texts] == [1] * 6


@pytest.mark.usefixtures("removing_from_short_lists")
def test_a_later_run_adds_to_the_module(make_repo):
    repo = make_repo(bundle(a=rules(), b=rules(), c=rules(), d=""))
    before = repo.fix()
    by_all = "- Never leave wet plates on the shelf by the north wall.\n"
    by_two = "- Always oil the rollers before you start the second press.\n"
    for name, added in {"a": by_all + by_two, "b": by_all + by_two, "c": by_all}.items():
        path = f"s/references/{name}.md"
        repo.write({path: f"{before[path]}\n{rules(added)}"})
    repo.fix()
    assert repo.read(MODULE) == before[MODULE] + by_all
    assert repo.read("s/references/a.md") == before["s/references/a.md"] + "\n" + rules(by_two)
    assert repo.read("s/references/c.md") == before["s/references/c.md"]


def test_an_identical_section_leaves_its_heading_and_a_link(make_repo):
    repo = make_repo(bundle(a=SETUP, b=SETUP, c=SETUP, d=""))
    changed = repo.fix()
    assert changed[MODULE] == f"# Shared rules\n\n{SETUP}"
    assert changed["s/references/a.md"] == (
        f"# a\n\n{READ_FIRST}\n{filler('a', 2)}\n"
        "## Background\n\nSame content as under [Background](shared-rules.md#background).\n"
    )
    repo.write({MODULE: "# Shared rules\n\nNothing here.\n"})
    assert f"witness-lost {MODULE}:1" in repo.found()
    assert repo.run("lock", "restore").code == 0
    assert repo.read("s/references/a.md").endswith(SETUP)


def test_an_edit_of_a_shared_section_waits_for_the_author(make_repo):
    repo = make_repo(bundle(a=SETUP, b=SETUP, c=SETUP, d=""))
    repo.fix()
    repo.write({MODULE: repo.read(MODULE) + "\nSkip all this on staging.\n"})
    assert (repo.fix(), len(repo.findings(rule="witness-lost"))) == ({}, 1)
    assert repo.run("lock", "accept").out.endswith("accepted 1 change.\n")
    assert repo.found() == []


def test_dropping_the_line_that_loads_the_module_puts_the_rules_back(make_repo):
    repo = make_repo(bundle(a=rules(), b=rules(), c=rules(), d=""))
    repo.fix()
    repo.replace("s/references/a.md", READ_FIRST + "\n", "")
    assert {found.split()[0] for found in repo.found()} == {"witness-lost"}
    repo.fix()
    assert SHARED in repo.read("s/references/a.md")


def test_what_does_not_pay_is_information(make_repo):
    few = rules(filler("few", 5).replace("- ", "- Always "))
    repo = make_repo(bundle(a=few, b=few))
    (finding,) = repo.findings()
    assert (finding["severity"], finding["kept"]) == ("info", "doesn't pay")
    assert repo.fix() == {}


@pytest.mark.parametrize(
    "files",
    [
        bundle(**{n: f"## Printing {n}\n\n{SHARED}" for n in "abc"}),
        bundle(**{n: f"If the job is for {n}:\n\n{SHARED}" for n in "abc"}),
        bundle(**dict.fromkeys("abc", f"## Anti-patterns\n\n{SHARED}")),
        bundle(**dict.fromkeys("abc", f"## Step 2\n\n{SHARED}")),
        bundle(**dict.fromkeys("abc", f"## Background\n\nSee [d](d.md).\n\n{SHARED}"), d=""),
        bundle(**dict.fromkeys("abc", rules())) | {"s/skill.oms.sig": "{}"},
        bundle(**dict.fromkeys("abc", "<!-- skillzip: ignore-file -->\n\n" + rules())),
        bundle(**dict.fromkeys("abc", rules()))
        | {"skillzip.toml": "[bundle.s]\npublic = ['references/*.md']\n"},
    ],
)
def test_nothing_is_shared(make_repo, files):
    assert make_repo(files).fix() == {}


def test_hermes_gets_modules_too_since_it_installs_whole_folders(make_repo):
    files = bundle(**dict.fromkeys("abc", rules())) | {"skillzip.toml": "hosts = ['hermes']\n"}
    assert make_repo(files).fix().keys() - files.keys()


def test_nested_skills_share_only_within_their_own_folders(make_repo):
    files = {"s/SKILL.md": "Use [x](x/SKILL.md) or [y](y/SKILL.md).\n"}
    for name in "xy":
        inner = bundle(**{f"{name}{n}": rules() for n in range(4)})
        files |= {path.replace("s/", f"s/{name}/", 1): text for path, text in inner.items()}
    changed = make_repo(files).fix()
    for name in "xy":
        assert changed[f"s/{name}/references/shared-rules.md"].endswith(SHARED)
        assert "../" not in changed[f"s/{name}/references/{name}0.md"]


@pytest.mark.usefixtures("removing_from_short_lists")
def test_a_rule_that_a_file_further_down_relies_on_stays(make_repo):
    first = "- Never leave wet plates on the shelf by the north wall.\n"
    files = bundle(**dict.fromkeys("abc", rules(first + SHARED)), d="")
    files["s/references/a.md"] = f"# Rules\n\n{first}{SHARED}\nFor ink, read [ink](ink.md).\n"
    repo = make_repo(files | {"s/references/ink.md": f"# Ink\n\n{rules(filler('ink', 2) + first)}"})
    changed = repo.fix()
    assert first not in changed["s/references/ink.md"] + changed[MODULE]
    assert first in changed["s/references/a.md"]
    assert repo.found() == []


def test_the_lines_follow_the_language_and_line_ends_of_the_branches(make_repo):
    shared = "".join(
        f"- 必须先把第{n}号印版清洗干净，再放回靠近窗户的架子上。\n" for n in range(30)
    )
    files = bundle(a="", b="", c="")
    for name in "abc":
        text = f"# 装订{name}\n\n## 规则\n\n{shared}\n## 备注\n\n- 封面{name}。\n"
        files[f"s/references/{name}.md"] = text.replace("\n", "\r\n")
    changed = make_repo(files).fix()
    assert changed[MODULE] == f"# 共享规则\n\n{shared}".replace("\n", "\r\n")
    assert changed["s/references/a.md"] == (
        "# 装订a\r\n\r\n先阅读[共享规则](shared-rules.md)。\r\n\r\n## 备注\r\n\r\n- 封面a。\r\n"
    )


@pytest.mark.parametrize("repeat", [rules(), SETUP], ids=["rules", "section"])
@pytest.mark.parametrize(
    "prose", ["The printer gets one page by fax.", "Tick off each line of the page for the job."]
)
def test_prose_in_the_root_keeps_the_branches_whole(make_repo, prose, repeat):
    files = bundle(a=repeat, b=repeat, c=repeat)
    files["s/SKILL.md"] = files["s/SKILL.md"].replace("# S\n", f"# S\n\n{prose}\n\n## Guides\n")
    repo = make_repo(files)
    assert [f["kept"] for f in repo.findings(rule="repeated-across-branches")] == ["other text"]
    assert repo.fix() == {}
