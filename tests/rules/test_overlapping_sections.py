import pytest

from helpers import skill
from judges import VERDICTS, review

PACKING = """Stack at most 12 crates on one pallet before the wrap goes on.

Wrap the load from the foot of the pallet upward, with three turns at the foot and two at the top.
Stick one label on each long side, at eye height, and scan both before the pallet leaves the bay.

| Goods | Lane |
|---|---|
| Frozen food for the coast | 4 |
| Dry goods of every other kind | 7 |

```sh
depot weigh --scale floor --tries 3
depot label --both-sides
```

Weigh the finished pallet on the floor scale, and tell the driver which pallets are too heavy.
"""
RETOLD = PACKING.replace("Stick one label", "Fix a label")
TITLE = "Packing within 20 minutes"
RULES = ("--select", "overlapping-section,drifted-copy")


def section(body, title=TITLE):
    return f"## {title}\n\n{body}\n"


def depot(root="", **references):
    links = "".join(f"Read [{name}]({name}.md) if needed.\n\n" for name in references)
    pages = {f"s/{name}.md": f"# {name}\n\n{text}" for name, text in references.items()}
    return {"s/SKILL.md": skill("s", f"{links}{root}"), **pages}


def names(repo):
    return sorted(each.split()[0] for each in repo.found(*RULES))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_near_copy_is_one_finding_that_shows_what_differs(make_repo, newline):
    root = section(PACKING + "\nPark it near the gate.\n")
    files = depot(root, trucks=section(RETOLD, "How to pack"))
    repo = make_repo({path: text.replace("\n", newline) for path, text in files.items()})
    (found,) = repo.findings(rule="overlapping-section")
    assert (found["path"], found["line"]) == ("s/trucks.md", 3)
    assert found["message"].startswith("98% of this section (about 1")
    assert found["hint"].startswith("keep the copy in SKILL.md, bring over what you need of 1 ")
    assert [(each["path"], each["line"]) for each in found["related"][1:]] == [("s/trucks.md", 8)]
    assert repo.fix() == {}


def test_neighbouring_sections_share_a_finding(make_repo):
    more = section(
        "Lock the bay at night. Dim all the lamps. Hand the key to the porter on duty.", "Closing"
    )
    copy = section(RETOLD) + more.replace("on duty", "who is on duty")
    (found,) = make_repo(depot(section(PACKING) + more, trucks=copy)).findings(*RULES)
    assert "this and 1 more section" in found["message"]


def sentences(topic, count):
    ways = (f"{a} the {b}" for b in ("dock", "van", "lift", "gate") for a in "ABCDEFGH")
    return "".join(f"{way} needs {topic} before the shift ends.\n\n" for way in [*ways][:count])


SAMPLE = "```sh\n" + "".join(
    f"depot {each} --scale floor --lane north\n" for each in "abcdefghijklmnop"
)


@pytest.mark.parametrize(
    ("fuller", "copy", "severity"),
    [
        (PACKING, RETOLD, "warning"),
        (PACKING + "\n" + sentences("a check", 10), RETOLD, "info"),
        (sentences("a check", 32) + PACKING * 3, sentences("a check", 32) + "Go home.", "info"),
        (SAMPLE + "depot close\n```", SAMPLE + "ls\n```", "info"),
    ],
    ids=["twins", "summary", "long excerpt", "sample"],
)
def test_a_summary_or_short_sample_is_information(make_repo, fuller, copy, severity):
    repo = make_repo(depot(section(copy), trucks=section(fuller)))
    assert [each["severity"] for each in repo.findings(rule="overlapping-section")] == [severity]


def test_a_short_example_may_be_repeated(make_repo):
    example = "```sh\ndepot weigh --scale floor\ndepot label --both-sides\ndepot ship --today\n```"
    assert names(make_repo(depot(section(example), trucks=section(example + "\nDone.")))) == []


def test_an_exact_copy_is_left_to_the_rule_that_removes_it(make_repo):
    found = make_repo(depot(section(PACKING), trucks=section(PACKING))).found(info=True)
    assert {each.split()[0] for each in found} == {"covered-upstream"}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("12 crates", "16 crates"),
        ("coast | 4", "coast | 5"),
        ("--tries 3", "--tries 9"),
        ("--both-sides", "--both-ends"),
        ("20 minutes", "30 minutes"),
    ],
)
@pytest.mark.parametrize("in_root", [True, False])
def test_drift_in_any_kind_of_passage(make_repo, old, new, in_root):
    text, edited = section(PACKING), section(PACKING).replace(old, new)
    files = depot(text, trucks=edited) if in_root else depot(packing=text, trucks=edited)
    (found,) = make_repo(files).findings(rule="drifted-copy")
    assert found["path"] == "s/trucks.md"
    assert new in edited.splitlines()[found["line"] - 3]


BIGGER = PACKING.replace("12", "16")
STEPS = section("Sweep the floor.", "Step 1: Sweep")


@pytest.mark.parametrize(
    "files",
    [
        depot(section(PACKING, "Vans") + section(BIGGER, "Trucks")),
        depot(**{"load-vans": section(PACKING), "load-trucks": section(BIGGER)}),
        depot(vans=STEPS + section(PACKING), trucks=STEPS + section(BIGGER)),
        depot(section(PACKING), **{"label-template": section(BIGGER)}),
    ],
    ids=["headings", "names", "outlines", "template"],
)
def test_variants_are_silent(make_repo, files):
    assert names(make_repo(files)) == []


@pytest.mark.parametrize(
    ("root", "copy"),
    [
        (section(PACKING), section(BIGGER.replace("| 4", "| 5").replace("| 7", "| 8"), "How to")),
        (STEPS + section(PACKING, "Step 2: Pack"), STEPS + section(RETOLD, "Step 3: Pack")),
    ],
    ids=["many details", "its own numbering"],
)
def test_an_overlap_without_drift(make_repo, root, copy):
    assert names(make_repo(depot(root, trucks=copy))) == ["overlapping-section"]


def test_the_cost_page_lists_the_pair(make_repo):
    repo = make_repo(depot(section(PACKING), trucks=section(RETOLD)))
    assert "98% of this section" in repo.run("cost", "--format", "html").out


def test_a_judge_is_asked_whether_the_two_conflict(make_repo):
    repo = make_repo(depot(section(PACKING + "\nPark it.\n"), trucks=section(RETOLD)))
    asked = [each for each in repo.report("review")["questions"] if each["places"]]
    assert RETOLD.strip() in [each.get("second") for each in asked]
    review(repo, pair=whole_sections("conflicts"))
    assert "conflicting-rules s/trucks.md:3" in repo.found("--reword")
    assert repo.fix("--reword") == {}


def whole_sections(answer):
    return lambda question: answer if "\n" in question["second"] else "unrelated"


FULLER = section(PACKING + "\nPark it.\n")
REWORDED = PACKING.replace("tell the driver", "inform the driver")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_on_a_verdict_the_copy_gives_way_to_a_link_and_can_come_back(make_repo, newline):
    files = depot(FULLER, trucks=section(REWORDED))
    repo = make_repo({path: text.replace("\n", newline) for path, text in files.items()})
    before = repo.read("s/trucks.md")
    assert repo.fix("--reword") == {}
    review(repo, pair=whole_sections("entails"))
    assert repo.fix() == {}
    repo.fix("--reword")
    assert "SKILL.md#packing-within-20-minutes)" in repo.read("s/trucks.md")
    assert "floor scale" not in repo.read("s/trucks.md")
    assert repo.found() == []
    repo.replace(VERDICTS, '"entails"', '"unrelated"').fix()
    assert repo.read("s/trucks.md") == before


@pytest.mark.parametrize(
    "copy",
    [
        BIGGER,
        REWORDED + "\nSign.\n",
        PACKING.replace("both-sides", "both"),
        REWORDED.replace("depot label", "  depot label"),
        PACKING.replace("Stick one", "Never stick one"),
    ],
    ids=["number", "more", "code", "indentation", "prohibition"],
)
def test_no_verdict_removes_what_only_the_copy_says(make_repo, copy):
    repo = review(make_repo(depot(FULLER, trucks=section(copy))), pair=whole_sections("entails"))
    assert repo.fix("--reword") == {}
