"""No rule is lost after a fix, whatever later happens to its witness."""

import json

import pytest

from helpers import filler

pytestmark = pytest.mark.usefixtures("removing_from_short_lists")

RULE = "- Never send a draft to the printer before the author has signed it.\n"
OTHER = "- Always keep one proof of every sheet when printing.\n"
ROOT, GUIDE, DEEP = "s/SKILL.md", "s/references/guide.md", "s/references/deep.md"
GUIDES = "## Guides\n\nWhen binding, read [the guide](references/guide.md).\n"
FIRST, LAST = filler("first", 1), filler("last", 1)
BUNDLE = {
    ROOT: f"# Press\n\n## Rules\n\n{OTHER}{RULE}\n{GUIDES}",
    GUIDE: f"# Guide\n\n## Rules\n\n{FIRST}{RULE}{LAST}",
}
THROUGH_THE_GUIDE = {
    ROOT: f"# Press\n\n{GUIDES}",
    GUIDE: f"# Guidelines\n\n## Rules\n\n{RULE}{OTHER}\n## More\n\nSee [the details](deep.md).\n",
    DEEP: f"# Deep\n\n## Rules\n\n{FIRST}{RULE}{LAST}",
}
ONLY_REMOVALS = ("--select", "repeated-in-file,covered-upstream,witness-lost")


def fixed(make_repo, files):
    repo = make_repo(files)
    assert repo.fix(*ONLY_REMOVALS)
    assert lost(repo) == []
    return repo


def lost(repo):
    return [(f["severity"], f["path"]) for f in repo.findings(rule="witness-lost")]


def records(repo):
    return json.loads(repo.files().get("skillzip.lock", '{"removals": []}'))["removals"]


def test_a_deleted_witness_is_an_error_that_names_who_relied_on_it(make_repo):
    repo = fixed(make_repo, BUNDLE).replace(ROOT, RULE, "")
    (finding,) = repo.findings()
    assert (finding["rule"], finding["severity"], finding["path"]) == (
        "witness-lost",
        "error",
        ROOT,
    )
    assert RULE[2:-1] in finding["message"]
    assert "references/guide.md" in finding["message"]
    assert [place["path"] for place in finding["related"]] == [GUIDE]
    assert repo.fix() == {}
    assert lost(repo) == [("error", ROOT)]


def test_lock_restore_puts_the_copy_back(make_repo):
    repo = fixed(make_repo, BUNDLE).replace(ROOT, RULE, "")
    run = repo.run("lock", "restore")
    assert (run.code, run.out.splitlines()[-1]) == (0, "Checked 1 bundle: put back 1 copy.")
    assert repo.read(GUIDE) == BUNDLE[GUIDE]
    assert "skillzip.lock" not in repo.files()
    assert repo.found() == []


def test_lock_forget_accepts_the_loss(make_repo):
    repo = fixed(make_repo, BUNDLE).replace(ROOT, RULE, "")
    before = repo.files()
    assert repo.run("lock", "forget").out == "Checked 1 bundle: forgot 1 removal.\n"
    assert repo.files() | {"skillzip.lock": before["skillzip.lock"]} == before
    assert (records(repo), repo.found()) == ([], [])


@pytest.mark.parametrize("command", ["accept", "restore", "forget"])
def test_a_removal_that_is_still_covered_is_left_alone(make_repo, command):
    repo = fixed(make_repo, BUNDLE)
    before = repo.files()
    assert repo.run("lock", command).code == 0
    assert repo.files() == before


@pytest.mark.parametrize("command", ["restore", "forget"])
def test_only_the_named_bundle_is_settled(make_repo, command):
    repo = fixed(make_repo, BUNDLE | {"t" + path[1:]: text for path, text in BUNDLE.items()})
    repo.replace(ROOT, RULE, "").replace("t/SKILL.md", RULE, "")
    repo.run("lock", command, "s")
    assert lost(repo) == [("error", "t/SKILL.md")]


NARROWINGS = {
    "moved under a subject": (RULE, f"\n## Posters\n\n{RULE}"),
    "its heading names a subject": ("## Rules", "## Poster rules"),
    "a lead-in": (RULE, f"\nFor posters:\n\n{RULE}"),
    "a bold label": ("## Rules\n", "## Rules\n\n**Posters only**\n"),
    "a parent item": (RULE, f"- On night shifts:\n  {RULE}"),
    "turned into a counter-example": ("## Rules", "## Anti-patterns"),
    "folded away": (RULE, f"\n<details>\n\n{RULE}\n</details>\n"),
    "pushed past what a host keeps": (OTHER, OTHER + filler("long", 260)),
}


@pytest.mark.parametrize(("old", "new"), NARROWINGS.values(), ids=NARROWINGS)
def test_a_narrowed_witness_is_an_error_that_a_fix_mends(make_repo, old, new):
    repo = fixed(make_repo, BUNDLE).replace(ROOT, old, new)
    assert lost(repo) == [("error", GUIDE)]
    assert repo.run().code == 1
    assert repo.fix(*ONLY_REMOVALS) == {GUIDE: BUNDLE[GUIDE]}
    assert (records(repo), lost(repo)) == ([], [])


DELETIONS = {
    "with its section": (f"## Rules\n\n{OTHER}{RULE}\n", ""),
    "commented out": (RULE, f"\n<!-- {RULE[2:-1]} -->\n"),
    "put in a code block": (RULE, f"\n```\n{RULE}```\n"),
}


@pytest.mark.parametrize(("old", "new"), DELETIONS.values(), ids=DELETIONS)
def test_each_way_of_deleting_the_witness_is_seen(make_repo, old, new):
    repo = fixed(make_repo, BUNDLE).replace(ROOT, old, new)
    assert lost(repo) == [("error", ROOT)]
    repo.run("lock", "restore")
    assert repo.read(GUIDE) == BUNDLE[GUIDE]


HARMLESS = {
    "no final stop": ("signed it.", "signed it"),
    "emphasis": ("Never send", "**Never** send"),
    "made a paragraph": (RULE, f"\n{RULE[2:]}"),
    "rewrapped": ("printer before", "printer\n  before"),
    "reordered": (OTHER + RULE, RULE + OTHER),
    "its neighbour deleted": (OTHER, ""),
    "rules added around it": (RULE, f"{filler('x', 2)}{RULE}{filler('y', 2)}"),
    "another general heading": ("## Rules", "## Guidelines"),
    "a new title": ("# Press", "# Printing"),
    "moved to another general section": (f"{RULE}\n{GUIDES}", f"\n{GUIDES}\n## Notes\n\n{RULE}"),
}


@pytest.mark.parametrize(("old", "new"), HARMLESS.values(), ids=HARMLESS)
def test_the_same_words_in_another_form_or_place_still_cover(make_repo, old, new):
    repo = fixed(make_repo, BUNDLE).replace(ROOT, old, new)
    assert lost(repo) == []
    assert repo.fix(*ONLY_REMOVALS) == {}
    assert len(records(repo)) == 1


BYPASSES = {
    "a route from the root": {ROOT: f"# Press\n\n{GUIDES}\nOr see [this](references/deep.md).\n"},
    "a path in the root": {ROOT: f"# Press\n\n{GUIDES}\nOr see `references/deep.md`.\n"},
    "its folder in the root": {ROOT: f"# Press\n\n{GUIDES}\nRead any file in `references/`.\n"},
    "a link from another skill": {"t/SKILL.md": "See [this](../s/references/deep.md).\n"},
    "a link from the README": {"README.md": "See [this](s/references/deep.md).\n"},
    "a link from a nested skill": {"s/sub/SKILL.md": "See [this](../references/deep.md).\n"},
    "public in the config": {"skillzip.toml": '[bundle.s]\npublic = ["references/deep.md"]\n'},
    "public in entrypoints.json": {
        "s/entrypoints.json": '{"contracts": {"references/deep.md": "public"}}'
    },
    "conditional on the root alone": {
        "s/entrypoints.json": '{"contracts": {"references/deep.md": "conditional"}}'
    },
}


@pytest.mark.parametrize("change", BYPASSES.values(), ids=BYPASSES)
def test_a_bypassed_witness_is_an_error_that_a_fix_mends(make_repo, change):
    repo = fixed(make_repo, THROUGH_THE_GUIDE).write(change)
    assert lost(repo) == [("error", DEEP)]
    assert [f["path"] for f in repo.findings("s", rule="witness-lost")] == [DEEP]
    assert repo.fix(*ONLY_REMOVALS) == {DEEP: THROUGH_THE_GUIDE[DEEP]}
    assert (records(repo), lost(repo)) == ([], [])


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [("## Rules", "## Posters", ("error", GUIDE)), (OTHER + RULE, FIRST, ("error", ROOT))],
)
def test_one_cause_gives_one_finding(make_repo, old, new, expected):
    guide = f"# Guide\n\n## Rules\n\n{OTHER}{RULE}{LAST}"
    repo = fixed(make_repo, BUNDLE | {GUIDE: guide}).replace(ROOT, old, new)
    assert lost(repo) == [expected]
    assert " with 1 more, and " in repo.findings()[0]["message"]
    assert repo.run("lock", "restore").out.endswith("put back 2 copies.\n")
    assert repo.read(GUIDE) == guide


def test_all_that_a_deleted_file_covered_is_seen(make_repo):
    deep = THROUGH_THE_GUIDE[DEEP] + OTHER
    repo = fixed(make_repo, THROUGH_THE_GUIDE | {DEEP: deep})
    repo.write({GUIDE: None}).replace(ROOT, "guide.md", "deep.md")
    (finding,) = repo.findings()
    assert (finding["severity"], finding["path"]) == ("error", DEEP)
    assert "is gone from references/guide.md with 1 more" in finding["message"]
    repo.run("lock", "restore")
    assert repo.read(DEEP) == deep


def test_a_witness_that_moves_upstream_still_covers(make_repo):
    repo = fixed(make_repo, THROUGH_THE_GUIDE).replace(GUIDE, RULE, "")
    repo.replace(ROOT, GUIDES, f"## Rules\n\n{RULE}\n{GUIDES}")
    assert lost(repo) == []


def test_a_renamed_file_is_followed(make_repo):
    repo = fixed(make_repo, BUNDLE)
    repo.write({"s/references/manual.md": repo.read(GUIDE), GUIDE: None})
    repo.replace(ROOT, "guide.md", "manual.md").replace(ROOT, RULE, "")
    assert lost(repo) == [("error", ROOT)]
    repo.run("lock", "restore")
    assert repo.read("s/references/manual.md") == BUNDLE[GUIDE]


def test_a_file_that_is_edited_as_it_is_renamed_is_followed(make_repo):
    repo = fixed(make_repo, BUNDLE)
    edited = repo.read(GUIDE).replace(FIRST, filler("new", 1))
    repo.write({"s/references/manual.md": edited, GUIDE: None})
    repo.replace(ROOT, "guide.md", "manual.md").replace(ROOT, RULE, "")
    assert lost(repo) == [("error", ROOT)]
    repo.run("lock", "restore")
    assert RULE in repo.read("s/references/manual.md")


def test_a_witness_that_is_moved_to_a_file_for_one_case_is_lost(make_repo):
    repo = fixed(make_repo, BUNDLE)
    repo.replace(ROOT, RULE, "- For posters, read [their rules](references/posters.md).\n")
    repo.write({"s/references/posters.md": f"# Posters\n\n## Rules\n\n{RULE}"})
    assert lost(repo) == [("error", GUIDE)]
    assert repo.fix(*ONLY_REMOVALS) == {GUIDE: BUNDLE[GUIDE]}


def test_a_moved_bundle_is_followed(make_repo):
    repo = fixed(make_repo, BUNDLE).replace(ROOT, RULE, "")
    (repo.top / "skills").mkdir()
    (repo.top / "s").rename(repo.top / "skills/s")
    assert lost(repo) == [("error", f"skills/{ROOT}")]
    repo.run("lock", "restore")
    assert (repo.read(f"skills/{GUIDE}"), records(repo)) == (BUNDLE[GUIDE], [])


def test_a_deleted_file_needs_no_witness(make_repo):
    repo = fixed(make_repo, BUNDLE).write({GUIDE: None}).replace(ROOT, f"{RULE}\n{GUIDES}", "")
    assert lost(repo) == []
    repo.run("lock", "forget")
    assert records(repo) == []


def test_a_copy_put_back_by_hand_settles_it(make_repo):
    repo = fixed(make_repo, BUNDLE).replace(ROOT, RULE, "").write({GUIDE: BUNDLE[GUIDE]})
    assert lost(repo) == []


def test_a_locked_file_is_reported_and_not_rewritten(make_repo):
    repo = fixed(make_repo, BUNDLE).replace(ROOT, "## Rules", "## Poster rules")
    repo.write({"skillzip.toml": 'locked = ["guide.md"]\n'})
    assert repo.fix() == {}
    assert lost(repo) == [("error", GUIDE)]


PARAGRAPH = RULE[2:]
SHAPES = {
    "first item": f"# G\n\n## Rules\n\n{RULE}{LAST}",
    "last item": f"# G\n\n## Rules\n\n{FIRST}{RULE}\n## Glue\n\nWarm it.\n",
    "last line, unended": f"# G\n\n## Rules\n\n{FIRST}{RULE[:-1]}",
    "first line": f"{RULE}{LAST}",
    "two in a row": f"# G\n\n## Rules\n\n{FIRST}{RULE}{OTHER}{LAST}",
    "star markers": f"# G\n\n## Rules\n\n{FIRST}{RULE}{LAST}".replace("- ", "* "),
    "loose list": f"# G\n\n## Rules\n\n{FIRST}\n{RULE}\n{LAST}",
    "last of a loose list": f"# G\n\n## Rules\n\n{FIRST}\n{LAST}\n{RULE}",
    "after an item with children": f"# G\n\n## Rules\n\n{FIRST}  {LAST}{RULE}",
    "wrapped": f"# G\n\n## Rules\n\n{FIRST}{RULE}{LAST}".replace("printer ", "printer\n  "),
    "paragraph": f"# G\n\nBooks are sewn by hand.\n\n{PARAGRAPH}\nCovers are made of cloth.\n",
    "whole section": f"# G\n\n## Rules\n\n{RULE}{OTHER}\n## Glue\n\nWarm it in water.\n",
    "a middle section": f"# G\n\n## Glue\n\nWarm it.\n\n## Rules\n\n{RULE}\n## Ink\n\nStir it.\n",
    "two whole sections": f"# G\n\n## Rules\n\n{RULE}\n## Glue\n\nWarm it.\n\n## Notes\n\n{OTHER}"
    "\n## Ink\n\nStir it.\n",
    "first section, no title": f"## Rules\n\n{RULE}\n## Glue\n\nWarm it in water.\n",
    "first of a loose list": f"# G\n\n## Rules\n\n{RULE}\n{FIRST}\n{LAST}",
    "before a heading with no blank": f"# G\n\n## Rules\n\n{FIRST}{RULE}## Ink\nStir it.\n",
    "whole last section": f"# G\n\n## Glue\n\nWarm it in water.\n\n## Rules\n\n{RULE}",
    "whole subsection": f"# G\n\n## Glue\n\nWarm it.\n\n### Rules\n\n{RULE}\n### Kinds\n\nHide.\n",
    "under a subject": f"# G\n\n## Glue\n\n{FIRST}{RULE}\n## Ink\n\n{LAST}",
    "under two subjects": f"# G\n\n## Glue\n\n{FIRST}{RULE}\n## Ink\n\n{RULE}{LAST}",
    "under a case": f"# G\n\n## Rules\n\n{FIRST}\nFor posters:\n\n{LAST}{RULE}",
    "no blank after the heading": f"# G\n## Rules\n{RULE}{LAST}## Ink\nStir it.\n",
    "CRLF and a BOM": f"\ufeff# G\n\n## Rules\n\n{FIRST}{RULE}{LAST}".replace("\n", "\r\n"),
}


@pytest.mark.parametrize("text", SHAPES.values(), ids=SHAPES)
def test_restoring_gives_back_the_very_bytes(make_repo, text, removing_anywhere):
    repo = fixed(make_repo, BUNDLE | {GUIDE: text}).replace(
        ROOT, f"## Rules\n\n{OTHER}{RULE}\n", ""
    )
    assert repo.run("lock", "restore").code == 0
    assert repo.read(GUIDE) == text


LATER_EDITS = {
    "lines added above": ("# Guide\n", "# Guide\n\nBooks are sewn by hand.\n"),
    "one neighbour deleted": (FIRST, ""),
    "the other neighbour deleted": (LAST, ""),
    "its heading renamed": ("## Rules", "## Guidelines"),
    "markers changed": ("\n- ", "\n* "),
}


@pytest.mark.parametrize(("old", "new"), LATER_EDITS.values(), ids=LATER_EDITS)
def test_the_place_is_found_again_after_the_file_has_changed(make_repo, old, new):
    repo = fixed(make_repo, BUNDLE).replace(ROOT, RULE, "")
    repo.write({GUIDE: repo.read(GUIDE).replace(old, new)}).run("lock", "restore")
    assert repo.read(GUIDE) == BUNDLE[GUIDE].replace(old, new)


REWRITES = {
    "both neighbours replaced": f"# Guide\n\n## Rules\n\n{filler('new', 2)}",
    "the section deleted": "# Guide\n\n## Glue\n\nWarm it in water.\n",
    "all of it replaced": "## Anti-patterns\n\n- Skip the endpapers.\n",
    "its neighbours put under a subject": f"# Guide\n\n## Posters\n\n{FIRST}{LAST}",
    "its neighbours put under a lead-in": f"# Guide\n\n## Rules\n\nFor posters:\n\n{FIRST}{LAST}",
    "its neighbours made counter-examples": f"# Guide\n\n## Anti-patterns\n\n{FIRST}{LAST}",
    "its neighbours made steps": f"# Guide\n\n## Rules\n\n1.{FIRST[1:]}2.{LAST[1:]}",
    "its neighbours made children": f"# Guide\n\n## Rules\n\n- At night:\n  {FIRST}  {LAST}",
    "a new title, and nothing else left": "# Manual\n\nFor posters:\n\n- Use thick paper.\n",
    "emptied": "",
}


@pytest.mark.parametrize("text", REWRITES.values(), ids=REWRITES)
def test_a_general_rule_comes_back_as_a_general_rule(make_repo, text):
    repo = fixed(make_repo, BUNDLE).replace(ROOT, RULE, "").write({GUIDE: text})
    assert repo.run("lock", "restore").code == 0
    units = repo.report("inspect", "s")["documents"][1]["units"]
    assert [unit["scope"] for unit in units if unit["text"] == RULE[:-1]] == [[]]
    assert set(text.splitlines()) <= set(repo.read(GUIDE).splitlines())


def test_a_repeat_within_one_file_comes_back_too(make_repo):
    body = f"# Press\n\n## Rules\n\n{RULE}{OTHER}\n## Lessons learned\n\n{FIRST}{RULE}"
    repo = fixed(make_repo, {ROOT: body}).replace(ROOT, "## Rules", "## Posters")
    assert lost(repo) == [("error", ROOT)]
    assert repo.fix(*ONLY_REMOVALS)[ROOT].endswith(body.replace("## Rules", "## Posters"))


@pytest.mark.parametrize(
    ("heading", "subject", "rule", "other"),
    [
        ("规则", "海报", "作者签字之前，不要把草稿交给印刷厂。", "每张校样必须保留三十天。"),
        (
            "ルール",
            "ポスター",
            "著者が署名するまで原稿を印刷所に送らないこと。",
            "校正刷りは必ず三十日間保管する。",
        ),
    ],
)
def test_chinese_and_japanese(make_repo, heading, subject, rule, other):
    guide = f"## {heading}\n\n- {rule}\n- {other}\n"
    repo = fixed(make_repo, {ROOT: f"# S\n\n## {heading}\n\n- {rule}\n\n{GUIDES}", GUIDE: guide})
    repo.replace(ROOT, heading, subject)
    assert lost(repo) == [("error", GUIDE)]
    assert repo.fix(*ONLY_REMOVALS) == {GUIDE: guide}
