"""broken-link, broken-anchor, path-case, unsafe-path and outside-bundle."""

import pytest

from helpers import Link

ENTRY = "skills/pdf/SKILL.md"
FORMS = "skills/pdf/references/forms.md"
FILES = {
    ENTRY: "See [forms](references/forms.md).\n",
    FORMS: "# Forms\n\n## Text & dates\n\n## 填写说明\n\n## 入力の手順\n",
    "skills/charts/SKILL.md": "See [axes](axes.md).\n",
    "skills/charts/axes.md": "# Axes\n",
    "README.md": "For people.\n",
    "CONTRIBUTING.md": "For people.\n",
    "docs/style.md": "Style.\n",
}


@pytest.fixture
def with_line(make_repo):
    def make(line, path=ENTRY, more=None):
        return make_repo({**FILES, path: f"{FILES.get(path, '')}\n{line}\n", **(more or {})})

    return make


def rules(repo):
    return [found.split()[0] for found in repo.found()]


@pytest.mark.parametrize(
    "line",
    [
        "[a](references/scans.md)",
        "![a](assets/page.png)",
        '<img src="assets/page.png">',
        "[a][b]\n\n[b]: scans.md",
        "[a](../tables/SKILL.md)",
        "[a](references/tab-bar.md)",
        "```markdown\n```sh\nls\n```\n```\n```\n\n[a](scans.md)",
        "[a](references/)[b](guides/)",
        "[a]({baseDir}/scans.md)",
        "[a](/skills/pdf/scans.md)",
        "详见[扫描件](references/扫描件.md)。",
        "[手順](references/手順.md)を参照。",
    ],
)
def test_a_dead_link(with_line, line):
    assert rules(with_line(line)) == ["broken-link"]


@pytest.mark.parametrize(
    "line",
    [
        "[a](https://example.invalid/scans.md) [b](mailto:a@example.invalid)",
        "[a](url) [b](path/to/file.md) [c]({output}/a.md) [d](references/<topic>.md)",
        "[a](foo-bar.md) [b](references/bar.md)",
        "[a](/docs/getting-started) [b](../../issues)",
        "`[a](scans.md)`\n\n```md\n[a](scans.md)\n```",
        '<!-- <a href="scans.md">a</a> -->',
        "[a](references/forms.md?raw=1) [b](./references/../references/forms.md)",
        "[a]({baseDir}/references/forms.md) [b](/docs/style.md)",
        "Link each page, for example [Orders](entities/orders.md).",
        "```markdown\n# Demo\n```bash\nls\n```\n[a](B.md) [a](References/Forms.md) [b](#b)\n```",
        "Save the list to [terms](./terms.md).\n\nThen check [terms](./terms.md).",
        "Write to [a](a.csv). Save it as [b](b.json).\n\n- [c](c.md): the third output",
        "结果保存到[术语表](terms.md)。",
        "例如[订单](entities/orders.md)。",
        "The hook is set in [src/hooks.php:17](hooks.php).",
        '| Bare links | "See [the sign-in page](sign-in.md)" |\n|---|---|',
        "```md\n```sh\nls\n```\n```\npwd\n```\n[a](docs/use.md) [b](CHANGELOG.md)\n```\n```",
    ],
)
def test_no_dead_link(with_line, line):
    assert rules(with_line(line)) == []


def test_the_links_of_test_data_are_not_the_skills(with_line):
    data = {"skills/pdf/evals/input.md": "[tools](src/tools.py)\n"}
    assert rules(with_line("The eval reads evals/input.md.", more=data)) == []


def test_a_form_with_a_blank_title_is_a_template(with_line):
    form = {"skills/pdf/references/area.md": "# [Area name]\n\n- [Listing](listing.md)\n"}
    assert rules(with_line("Fill in references/area.md.", more=form)) == []


def test_a_copied_sites_links_are_its_own(with_line):
    site = {"skills/pdf/references/llms-full.md": "[Next](../basics/next.md) [Up](#summary)\n"}
    assert rules(with_line("See references/llms-full.md.", more=site)) == []


def test_a_templates_links_are_for_where_it_is_copied(with_line):
    template = {"skills/pdf/assets/page.md": "[Next](next.md) [Up](#summary)\n"}
    assert rules(with_line("Copy [the page](assets/page.md).", more=template)) == []


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        (ENTRY, "[a](../../charts/axes.md#axes)", "[a](../charts/axes.md#axes)"),
        (ENTRY, "[a](../../charts/)", "[a](../charts/)"),
        (ENTRY, '[a](../../charts/axes.md "Axes")', '[a](../charts/axes.md "Axes")'),
        (ENTRY, "[a](../docs/style.md)", "[a](../../docs/style.md)"),
        (FORMS, "[a][b]\n\n[b]: ../../../charts/axes.md", "[a][b]\n\n[b]: ../../charts/axes.md"),
        (FORMS, "[a](charts/SKILL.md)", "[a](../../charts/SKILL.md)"),
        (ENTRY, "## B\n\n[a](References/forms.md#forms)", "## B\n\n[a](references/forms.md#forms)"),
        (FORMS, "[a](../skill.md)", "[a](../SKILL.md)"),
    ],
)
def test_a_repair(with_line, path, before, after):
    repo = with_line(before, path)
    expected = repo.read(path).replace(before, after)
    assert repo.fix() == {path: expected}
    assert repo.found() == []


@pytest.mark.parametrize(
    ("path", "line"),
    [
        (ENTRY, "[a](references/form.md)"),
        (ENTRY, "[a](../README.md)"),
        (ENTRY, "[a](../CONTRIBUTING.md)"),
        (ENTRY, "[a](../docs/)"),
        (ENTRY, "[a](../tables/axes.md)"),
        (ENTRY, "[a](../tables/references/forms.md)"),
        (ENTRY, "[a](references/axes.md)"),
        (FORMS, "[the parent skill](../../SKILL.md)"),
    ],
)
def test_no_repair_is_guessed(with_line, path, line):
    repo = with_line(line, path)
    assert repo.fix() == {}
    assert rules(repo) == ["broken-link"]


@pytest.mark.parametrize(
    ("source", "namesake"),
    [
        ("aws/index.md", "gcp/setup.md"),
        ("SKILL.md", "ocr/setup.md"),
        ("SKILL.md", "tests/setup.md"),
        ("SKILL.md", "examples/shop/setup.md"),
    ],
)
def test_no_repair_to_a_namesake(make_repo, source, namesake):
    files = {"pdf/SKILL.md": "See aws/index.md.\n", "pdf/ocr/SKILL.md": "Text.\n"}
    repo = make_repo(files | {f"pdf/{source}": "[a](setup.md)\n", f"pdf/{namesake}": "Text.\n"})
    assert repo.fix() == {}
    assert "broken-link" in rules(repo)


NAMESAKES = {
    "in a subject's folder": ("db/SKILL.md", "[a](setup.md)", "db/references/mysql/setup.md"),
    "out of a subject's folder": ("db/guides/pg/a.md", "[a](setup.md)", "db/guides/setup.md"),
    "into the link's own": ("db/guides/pg/a.md", "[a](../setup.md)", "db/guides/pg/setup.md"),
    "the repository's": ("db/SKILL.md", "[a](setup.md)", "setup.md"),
    "another version's": ("db/SKILL.md", "[a](pg/setup.md)", "db/legacy/pg/setup.md"),
    "its folder has lost it": ("db/x/pg/a.md", "[a](../pg/setup.md)", "db/pg/setup.md"),
    "another vendor's skill": (
        "gcp/db/SKILL.md",
        "[a](../../aws/run/SKILL.md)",
        "gcp/run/SKILL.md",
    ),
    "the sentence's vendor": (
        "s/db/SKILL.md",
        "On AWS: [a](../aws/run/SKILL.md)",
        "s/run/SKILL.md",
    ),
}


@pytest.mark.parametrize(("source", "line", "namesake"), NAMESAKES.values(), ids=NAMESAKES)
def test_a_name_alone_is_no_evidence(make_repo, source, line, namesake):
    files = {} if source.endswith("SKILL.md") else {"db/SKILL.md": f"Read [it]({source[3:]}).\n"}
    repo = make_repo(files | {source: f"{line}\n", namesake: "Text.\n"})
    assert repo.fix() == {}
    assert "did you mean" in repo.findings(rule="broken-link")[0]["hint"]


@pytest.mark.parametrize(
    ("line", "title", "is_repaired"),
    [
        ("For MySQL, read [the setup](setup.md).", "MySQL setup", True),
        ("For Postgres, read [the setup](setup.md).", "MySQL setup", False),
        ("Read [this](setup.md).", "DB setup", True),
        ("先读[数据库安装](setup.md)。", "数据库安装", True),
        ("先读[缓存安装](setup.md)。", "数据库安装", False),
    ],
)
def test_a_bare_name_needs_a_title_that_fits(make_repo, line, title, is_repaired):
    repo = make_repo({"db/SKILL.md": f"{line}\n", "db/references/setup.md": f"# {title}\n"})
    assert bool(repo.fix()) == is_repaired
    assert rules(repo) == ([] if is_repaired else ["broken-link"])


def test_no_repair_when_two_files_fit(with_line):
    repo = with_line("[a](forms.md) [b](old/forms.md)", more={"skills/pdf/old/forms.md": "Old.\n"})
    assert repo.fix() == {}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("To fill one in, read SCANS.md first.", ["path-case"]),
        ("See Scans.md.", ["path-case"]),
        ("[a](Scans.md)", ["path-case"]),
        ("详见 SCANS.md。", ["path-case"]),
        ("## Scans.md explained", []),
        ("Write the list to `SCANS.md`.\n\nThen open `SCANS.md`.", []),
        ("`scans.md` is the model. Review the user's `SCANS.md` against it.", []),
        ("Each phase appends a row. The record: `SCANS.md`.", []),
        ("```\nout/\n  Scans.md\n```", []),
        (
            'scans.md:\n```sh\nfor skill_dir in old/*; do mv "$skill_dir/skill.md" new; done\n```',
            [],
        ),
        ("結果を `SCANS.md` に保存する。", []),
    ],
)
def test_letter_case_in_a_bare_name(with_line, line, expected):
    assert rules(with_line(line, more={"skills/pdf/scans.md": "Scans.\n"})) == expected


def test_an_accent_in_another_normal_form(with_line):
    repo = with_line("[a](e\u0301te\u0301.md)", more={"skills/pdf/\u00e9t\u00e9.md": "Summer.\n"})
    assert rules(repo) == ["path-case"]


@pytest.mark.parametrize(
    ("line", "severities"),
    [
        ("[a](references/forms.md#signatures)", ["warning"]),
        ("[a](#setup) and again [b](#setup)", ["warning"]),
        ("[a](../charts/axes.md#ticks)", ["warning"]),
        ("[a](references/forms.md#填写)", ["warning"]),
        ("[a](references/forms.md#手順)", ["warning"]),
        ("[a](#verdict)\n\n```\n## Verdict\n```", ["info"]),
        ("[a](references/forms.md#text-dates)", ["info"]),
        ("[a](references/forms.md#text--dates) [b](references/forms.md#Forms)", []),
        ("[a](references/forms.md#填写说明) [b](references/forms.md#入力の手順)", []),
        ("[a](references/forms.md#%E5%A1%AB%E5%86%99%E8%AF%B4%E6%98%8E)", []),
        ("[a](#top) [b](#) [c](references/forms.md#L2-L4) [d](#section-name)", []),
        ("[a](#step-2-check)\n\n## Step 2² check", []),
        ("[a](#notes-1)\n\n## Notes\n\n## Notes", []),
        ("[a](#the-max_size-key)\n\n## The `max_size` *key*", []),
        ('[a](#raw) [b](#own)\n\n<a name="raw"></a>\n\n## Title {#own}', []),
    ],
)
def test_anchors(with_line, line, severities):
    found = with_line(line).findings(rule="broken-anchor")
    assert [finding["severity"] for finding in found] == severities


@pytest.mark.parametrize(
    ("line", "severity"), [("[a](#e7f3c9a1)", "info"), ("[a](#e7f3c9a1) [b](#forms)", "warning")]
)
def test_a_page_that_was_saved_without_its_ids(with_line, line, severity):
    assert [f["severity"] for f in with_line(line, FORMS).findings()] == [severity]


@pytest.mark.parametrize(
    ("line", "more", "expected"),
    [
        ("[a](../../../private/keys.md)", {}, ["unsafe-path"]),
        ("[a](notes.md)", {"skills/pdf/notes.md": Link("../../../notes.md")}, ["unsafe-path"]),
        ("[a](style.md)", {"skills/pdf/style.md": Link("../../docs/style.md")}, []),
        ("Refuse paths like `../../../etc/passwd`.", {}, []),
    ],
)
def test_leaving_the_repository(with_line, line, more, expected):
    assert rules(with_line(line, more=more)) == expected


@pytest.mark.parametrize(
    ("line", "count"),
    [
        ("[a](../charts/axes.md) [b](../charts/axes.md#axes)", 1),
        ("Read `../../docs/style.md`.", 1),
        ("Edit `docs/style.md`.", 0),
        ("[a](references/forms.md)", 0),
    ],
)
def test_leaving_the_bundle_is_information(with_line, line, count):
    found = with_line(line).findings(rule="outside-bundle")
    assert [finding["severity"] for finding in found] == ["info"] * count


@pytest.mark.parametrize(
    ("links", "expected"),
    [
        ("[a](#goals) [b](#risks)", ["broken-anchor"]),
        ("[a](#goals) [b](#risks) [c](#costs)", ["broken-anchor"]),
        ("[a](#goals) [b](#risks) [c](#dates)", []),
        ("[b](#risks)", []),
        ("[a](#goals)", []),
    ],
)
def test_a_templates_contents_are_checked_if_some_of_them_work(with_line, links, expected):
    template = {"skills/pdf/assets/plan.md": f"{links}\n\n## Goals\n\n## 2. Costs\n"}
    assert rules(with_line("Copy [the plan](assets/plan.md).", more=template)) == expected


@pytest.mark.parametrize(
    ("fragment", "severity"), [("forms.Field.clear", "info"), ("3.1-limits", "warning")]
)
def test_the_id_of_a_symbol_is_a_generators(with_line, fragment, severity):
    [finding] = with_line(f"[a](references/forms.md#{fragment})").findings()
    assert (finding["rule"], finding["severity"]) == ("broken-anchor", severity)


@pytest.mark.parametrize(
    ("line", "path", "expected"),
    [
        ("The tool is at SCRIPTS/fill.py.", ENTRY, []),
        ("The tool is at Scripts/fill.py.", ENTRY, ["path-case"]),
        ("Keep the `summary.md` short.", FORMS, []),
        ("See `summary.md`.", FORMS, ["path-case"]),
    ],
)
def test_letter_case_in_what_may_be_another_file(with_line, line, path, expected):
    more = {"skills/pdf/scripts/fill.py": "", "skills/pdf/Summary.md": "Summary.\n"}
    found = with_line(line, path, more).findings(rule="path-case")
    assert [finding["rule"] for finding in found] == expected


@pytest.mark.parametrize(
    ("source", "severity"), [("https://example.invalid/a", "info"), ("us", "warning")]
)
def test_the_anchors_of_a_fetched_page_are_its_sites(with_line, source, severity):
    page = f"---\nsource: {source}\n---\n# Fees\n\n[a](#fees) [b](#refunds)\n"
    repo = with_line("See fees.md.", more={"skills/pdf/fees.md": page})
    assert [finding["severity"] for finding in repo.findings()] == [severity]


@pytest.mark.parametrize(
    ("opening", "severity"),
    [
        ("import Note from '@parts/Note'", "info"),
        ("See [setup](/docs/setup.md) and [limits](../limits#size).", "info"),
        ("See [forms](references/forms.md) and [scripts](references).", "warning"),
    ],
)
def test_a_page_that_shows_it_was_a_sites(with_line, opening, severity):
    page = f"{opening}\n\n# Fees\n\n[a](#fees) [b](#refunds)\n"
    found = with_line("See fees.md.", more={"skills/pdf/fees.md": page}).findings(
        rule="broken-anchor"
    )
    assert [finding["severity"] for finding in found] == [severity]


def test_a_log_keeps_the_letter_case_of_its_day(with_line):
    log = "We added `references/Forms.md`.\n"
    assert rules(with_line(log, "skills/pdf/docs/log.md")) == []
    assert rules(with_line("See docs/log.md.", more={"skills/pdf/docs/log.md": log})) == [
        "path-case"
    ]


WEB_LINKS = " ".join(f"[{n}](https://example.invalid/{n})" for n in range(10))


@pytest.mark.parametrize(
    ("path", "text", "severities"),
    [
        ("fees.md", f"{WEB_LINKS}\n\nSee [b](#refunds).", ["info"]),
        ("fees.md", f"{WEB_LINKS}\n\n- [b](#refunds)", ["warning"]),
        ("upstream/fees.md", "- [b](#refunds)", ["info"]),
        ("fees.md", "See [b](#refunds).\n\n<refunds>\nNone.\n</refunds>", ["info"]),
        ("fees.md", "## [Card](#tab/card)", []),
    ],
)
def test_more_anchors_that_are_not_the_authors(with_line, path, text, severities):
    page = {f"skills/pdf/{path}": f"# Fees\n\n[a](#fees)\n\n{text}\n"}
    found = with_line(f"See {path}.", more=page).findings(rule="broken-anchor")
    assert [finding["severity"] for finding in found] == severities


@pytest.mark.parametrize(
    ("line", "is_respelled"),
    [
        ("Read [forms](References/Forms.md).", True),
        ("For forms, read `references/Forms.md`.", True),
        ("First read `docs/Guide.md`.", False),
        ("Running `python scripts/Fill.py` fails on Linux.", False),
        ("End each reply with a pointer to [the guide](docs/Guide.md).", False),
    ],
)
def test_letter_case_is_fixed_only_in_a_route_to_the_skill_s_own_file(
    make_repo, line, is_respelled
):
    files = dict.fromkeys(
        ("s/references/forms.md", "s/docs/guide.md", "s/scripts/fill.py"), "# Forms\n\nFill.\n"
    )
    repo = make_repo(files | {"s/SKILL.md": f"# Forms\n\n{line}\n"})
    assert len(repo.findings(rule="path-case")) == 1
    assert bool(repo.fix()) == is_respelled
