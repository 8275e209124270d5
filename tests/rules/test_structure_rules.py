import pytest

from helpers import filler, skill

ENTRY = "pdf/SKILL.md"


def sections(*headings):
    return "".join(f"\n{heading}\n\nText {n}.\n" for n, heading in enumerate(headings))


def warnings(make_repo, body, rule):
    """The same for a file with a BOM and CRLF."""
    clean, odd = (
        [
            each["message"]
            for each in make_repo({ENTRY: text}).findings("--select", rule)
            if each["severity"] == "warning"
        ]
        for text in (body, "\ufeff" + skill("pdf", body).replace("\n", "\r\n"))
    )
    assert clean == odd
    return clean


@pytest.mark.parametrize(
    ("headings", "count"),
    [
        (["## Pitfalls", "## Output", "## **pitfalls**:"], 1),
        (["## 常见问题", "## Output", "## 常见问题"], 1),
        (["## A", "### Fees", "### Fees"], 1),
        (
            ["## A", "### When the form has no fields", "### B", "### When the form has no fields"],
            1,
        ),
        (["## A", "## B", "## A", "## B"], 1),
        (["## Vans", "### Limits", "## Trucks", "### Limits"], 0),
        (["## Fees", "### Fees"], 0),
        (["## A", "### [Part]", "### [Part]"], 0),
        (["## [Fees](#a)", "## [Fees](#a)"], 1),
        (["## A", "### Good", "### Bad", "### Good", "### Bad"], 0),
        (["## A", "### Fill", "### Confirm", "### Sign", "### Confirm"], 0),
        (["## A", "### Note", "### Note", "## B", "### Note"], 0),
    ],
)
def test_duplicate_headings(make_repo, headings, count):
    assert len(warnings(make_repo, sections(*headings), "duplicate-heading")) == count


def test_a_section_pasted_twice_is_not_also_a_duplicate_heading(make_repo):
    assert warnings(make_repo, "## Fees\n\nPay.\n\n---\n\n## Fees\n\nPay.\n", "structure") == []


def test_the_headings_of_a_cut_sample_are_not_judged(make_repo):
    sample = "```markdown\n```sh\nls\n```\n\n## 1. Fees\n\nA.\n\n## 1. Fees\n```\n"
    assert warnings(make_repo, sample, "duplicate-heading,step-order") == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("doubled", ["## Usage\n", "## Usage\n\n", "## Usage\n\n## Usage\n"])
def test_a_heading_that_follows_itself_is_deleted(make_repo, doubled, newline):
    before, after = (
        skill("pdf", f"# PDF\n\n{extra}## Usage\n\nPay.\n").replace("\n", newline)
        for extra in (doubled, "")
    )
    assert make_repo({ENTRY: before}).fix() == {ENTRY: after}


@pytest.mark.parametrize(("anchor", "changed"), [("usage-1", []), ("usage", ["pdf/fees.md"])])
def test_a_doubled_heading_stays_if_a_link_needs_its_anchor(make_repo, anchor, changed):
    fees = "## Usage\n## Usage\n\nPay.\n"
    repo = make_repo({ENTRY: f"See [fees](fees.md#{anchor}).\n", "pdf/fees.md": fees})
    assert list(repo.fix()) == changed


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"opening": "Do the old press, then the new."},
        {"parent": "Example"},
        {"said": "Dear reader,"},
        {"said": "Time the other usage."},
        {"end": "Work through the sections in turn."},
        {"text": ""},
    ],
)
def test_one_sign_of_a_layout_keeps_a_doubled_heading(make_repo, change):
    parts = {"opening": "Print.", "parent": "Press", "said": "Oil.", "text": "Pay.", "end": "Go."}
    body = (
        "# PDF\n\n{opening}\n\n## Ink\n\n{said}\n\n## {parent}\n\n### Lid\n\nShut.\n\n"
        "### Usage\n### Usage\n\n{text}\n\n## End\n\n{end}\n"
    )
    repo = make_repo({ENTRY: body.format(**parts | change)})
    assert repo.findings(rule="duplicate-heading")
    assert bool(repo.fix()) == (not change)


def test_a_second_heading_that_the_file_links_to_is_meant(make_repo):
    body = "See [more](#notes-1).\n" + sections("## Notes", "## Notes")
    assert warnings(make_repo, body, "duplicate-heading") == []


def test_two_sections_with_one_heading_are_not_fixed(make_repo):
    assert make_repo({ENTRY: sections("## Fees", "## Fees")}).fix() == {}


@pytest.mark.parametrize(
    ("titles", "message"),
    [
        (["1. A", "2. B", "2. C", "2.5. D", "1.5. E"], "the number 2 is used twice"),
        (["Step 1: A", "STEP 3: B", "step 2: C", "Step 2: D"], "the number 2 is used twice"),
        (["Phase 1: A", "Phase 1: B"], "the number 1 is used twice"),
        (["2.9 A", "2.10 B", "2.10 C"], "the number 2.10 is used twice"),
        (["九、甲", "十一、乙", "十一、丙"], "the number 十一 is used twice"),
        (["Шаг 1. А", "Шаг 1. Б"], "the number 1 is used twice"),
        (["1. A", "4. B"], None),
        (["1. A", "2. B", "1. C", "2. D"], None),
        (["3. A", "2. B", "1. C"], None),
        (["Step 1: A", "Step 1.25: B", "Step 1.5: C"], None),
        (["Step 1: A", "Step 2a: B", "Step 2b: C"], None),
        (["Step 2 (Linux)", "Step 2 (Windows)"], None),
        (["Step 2: Sign", "Step 2 fallback"], None),
        (["Phase 1: A", "Step 1: B"], None),
        (["Guideline 4.0 - A", "Guideline 5.1 - B", "Guideline 3.1 - C"], None),
        (["Rule 1: A", "Rule 1: B", "Rule 1: C", "Rule 2: D"], None),
        (["5 ways to sign", "3 ways to fill", "Run 20:00", "Run 20:30"], None),
    ],
)
def test_step_order(make_repo, titles, message):
    body = sections(*(f"## {title}" for title in titles))
    assert warnings(make_repo, body, "step-order") == ([message] if message else [])


@pytest.mark.parametrize(
    ("titles", "message"),
    [
        (["Layer 1: A", "LAYER 3: B", "layer 2: C"], "number 2 comes after 3"),
        (["九、甲", "十一、乙", "十、丙"], "number 十 comes after 十一"),
        (["Phase 2 checks", "Phase 2 limits"], "the number 2 is used twice"),
    ],
)
def test_numbers_that_may_be_labels_are_information(make_repo, titles, message):
    repo = make_repo({ENTRY: sections(*(f"## {title}" for title in titles))})
    (found,) = repo.findings(rule="step-order")
    assert (found["severity"], found["message"]) == ("info", message)


def test_a_page_that_names_its_source_in_a_comment_is_a_copy(make_repo):
    page = "<!-- Source: https://example.invalid/fees -->\n\n" + sections("## Fees", "## Fees")
    repo = make_repo({"s/SKILL.md": "Read [it](fees.md).\n", "s/fees.md": page})
    assert [each["severity"] for each in repo.findings(rule="duplicate-heading")] == ["info"]


TABLE = "| Code | Means |\n|---|---|\n| 10 | late |\n"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (f"{TABLE}\n| 20 | lost |\n", "cut off"),
        (f"{TABLE}> Note.\n| 20 | lost |\n", "cut off"),
        (f"{TABLE}- Note.\n| 20 | lost |\n", "cut off"),
        (f"{TABLE}\n## Next\n\n| 20 | lost |\n| 30 | wet |\n", "no table"),
        ("| Code | Means |\n|---|---|---|\n| 10 | late |\n", "2 cells"),
        (f"{TABLE}|| 20 | lost |\n", "an extra `|`"),
        (f"{TABLE}|| lost |\n", None),
        (f"{TABLE}<!-- a -->\n| 20 | lost |\n<!-- b -->\n<!-- c -->\n| 30 | wet |\n", None),
        (f"{TABLE}<!-- a -->\n|| 20 | lost |\n", "an extra `|`"),
        (f"{TABLE}<!-- a -->\n\n| 20 | lost |\n", "cut off"),
        (f"{TABLE}| `a | b` | lost |\n\n{TABLE}", None),
        ("Write each row so:\n\n| code | meaning |\n", None),
        ("```\n| 20 | lost |\n| 30 | wet |\n```\n", None),
        ("+----+------+\n| 20 | lost |\n| 30 | wet  |\n+----+------+\n", None),
    ],
)
def test_broken_tables(make_repo, body, message):
    found = warnings(make_repo, f"\n{body}", "broken-table")
    assert [message in each for each in found] == ([True] if message else [])


@pytest.mark.parametrize(
    ("body", "count"),
    [
        (r"Count.\n\n## Ordering\n- By noon.", 1),
        (r"Steps:\\n1. Count.", 1),
        (TABLE + r"| 20 | lost |\n| 30 | wet |", 1),
        (TABLE + r"| 20 | prints a\n- b |", 0),
        (r"End with \n - not a tab, or \r\n - on Windows. See C:\new.", 0),
        (r'Send "Totals:\n- none", or `a\n- b`.', 0),
        ("```\na\\n- b\n```", 0),
    ],
)
def test_escaped_newlines(make_repo, body, count):
    assert len(warnings(make_repo, f"{body}\n", "escaped-newline")) == count


OPEN_IN_THE_MIDDLE = "```sh\nls\n\n## Next\n\nSign.\n\n```sh\npwd\n```\n\n## End\n"


@pytest.mark.parametrize("family", ["spec", "structure"])
def test_both_families_have_unclosed_fence(make_repo, family):
    repo = make_repo({ENTRY: OPEN_IN_THE_MIDDLE})
    assert repo.found("--select", family) == [f"unclosed-fence {ENTRY}:5"]
    assert repo.found("--ignore", family) == []
    repo.write({ENTRY: f"<!-- skillzip: ignore {family} -->\n{OPEN_IN_THE_MIDDLE}"})
    assert repo.found() == []


def test_damage_in_a_file_that_nothing_leads_to_is_information(make_repo):
    repo = make_repo({ENTRY: "Text.\n", "pdf/notes.md": sections("## A", "## A")})
    assert [each["severity"] for each in repo.findings(rule="duplicate-heading")] == ["info"]


def test_a_split_adds_no_warning(make_repo):
    body = (
        "# PDF\n\nIf the form is locked, go on with Step 3.\n\n## Workflow\n\n"
        + "".join(f"### Step {n}: Part {n}\n\n{filler(n, 25)}\n" for n in (1, 2, 3))
        + f"## Examples\n\n### Sample\n\n{filler(4, 20)}\n### Sample\n\n{filler(5, 20)}\n"
        + f"## Pitfalls\n\n### Sample\n\n{filler(6, 20)}\n"
        + "NEVER sign twice\\n- or in pencil.\n"
    )
    repo = make_repo({ENTRY: body, "skillzip.toml": "[budget]\nactivation = 400\n"})
    rules = ("--select", "structure,broken-step")
    assert [found.split()[0] for found in repo.found(*rules)] == ["escaped-newline"]
    assert "pdf/references/examples.md" in repo.fix("--split")
    assert repo.read(ENTRY).count("\\n") == 1
    assert [found.split(":")[0] for found in repo.found(*rules)] == [
        "escaped-newline pdf/references/pitfalls.md"
    ]


@pytest.mark.parametrize(
    ("one", "other", "severity"),
    [
        ("Step 2: Sign", "Step 2: Fold", "warning"),
        ("Level 2: Clients", "Level 2: Streams", "info"),
        ("Step 2: Option A", "Step 2: Option B", "info"),
        ("02: Printing", "2: Fold", "info"),
    ],
)
def test_only_a_step_with_a_doubled_number_is_a_warning(make_repo, one, other, severity):
    repo = make_repo({"s/SKILL.md": f"# S\n\n## {one}\n\nA.\n\n## {other}\n\nB.\n"})
    assert [each["severity"] for each in repo.findings(rule="step-order")] == [severity]
