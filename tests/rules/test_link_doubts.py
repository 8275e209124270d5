"""Dead links in what may be a sample, and live text that only looks like one."""

import pytest

ENTRY, NOTES = "pdf/SKILL.md", "pdf/references/notes.md"
FILES = {ENTRY: "See [notes](references/notes.md).\n", NOTES: "", "pdf/references/tax.md": "Tax.\n"}
CUT_SHORT = "```markdown\n# Sample\n```sh\nls\n```\n\n```\nout\n```\n\n{}\n```\n```\n"
UNDER_TAGS = (
    "<Right>\n```js\nfill();\n\nsign();\n```\n</Right>\n\n<Wrong>\n```js\nsign();\n```\n</Wrong>\n\n"
    "{}\n\n```\nlast\n```\n"
)


def with_text(make_repo, path, text):
    return make_repo({**FILES, path: f"{FILES.get(path, '')}{text}\n"})


def severities(repo, rule="broken-link"):
    return [finding["severity"] for finding in repo.findings(rule=rule)]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (NOTES, '- "Turn to [the layout](layout.md) for more"'),
        (ENTRY, "```markdown\n```sh\nls\n```\n\n[Next](next.md)\n\n```sh\nls\n```\n"),
        (ENTRY, "Start at [the guide](docs/start.md)."),
        (ENTRY, "It is set in [plugin/core/Boot.php](Boot.php)."),
        (ENTRY, "```\nsite/\n└── staff.md\n```\n\nThe hub lists [staff](./staff.md)."),
        (NOTES, "# Review Template\n\nThen [mend it](mend.md)."),
        (NOTES, "# Tool\n\n![build](https://img.shields.io/x)\n\n[Help](help.md)"),
        ("pdf/examples/poor-prompt.md", "See [nothing](nowhere.md)."),
        ("pdf/examples/essay.md", "![Chart](assets/chart.png)"),
        (NOTES, '# Pages[¶](#pages "Link")\n\nSee [keys](keys.html).'),
        (ENTRY, "See [the plan](plan.md) (not yet written)."),
        (ENTRY, "详见[计划](plan.md)（待下一版实现）。"),
        (NOTES, "Plugins have [hooks](../events/setup.md)."),
        ("pdf/references/writing-skills.md", "See [forms](FORMS.md) for more."),
        ("pdf/references/team-readme.md", "# Teams\n\n[Sales](sales/)"),
    ],
)
def test_a_link_that_may_be_a_sample(make_repo, path, text):
    assert severities(with_text(make_repo, path, text)) == ["info"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (ENTRY, "Compare the old [layout](layout.md)."),
        (NOTES, 'For a "blank" form see [the layout](layout.md), under "Fields".'),
        (ENTRY, 'Say "read [the layout](references/layout.md) first" to it.'),
        (NOTES, '"Ask [the charts skill](../../charts/SKILL.md) for it"'),
        (ENTRY, CUT_SHORT.format("Text.") + "\n[Next](next.md)"),
        (ENTRY, "See [references/layout.md](layout.md)."),
        (ENTRY, "```\npdf/\n├── SKILL.md\n└── staff.md\n```\n\nSee [staff](./staff.md)."),
        (NOTES, "# Review Template\n\nSee [tax](tax.md), then [mend it](mend.md)."),
        (NOTES, "See [tax](tax.md), then [hooks](../events/setup.md)."),
        (NOTES, "# Template engines\n\nThen [mend it](mend.md)."),
    ],
)
def test_a_link_that_is_meant(make_repo, path, text):
    assert severities(with_text(make_repo, path, text)) == ["error"]


def test_the_links_of_a_skeleton_are_not_repaired(make_repo):
    repo = make_repo({"skill-template/SKILL.md": "See [help](HELP.md).\n", "HELP.md": "Help.\n"})
    assert severities(repo) == ["info"]
    assert repo.fix() == {}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("link", "rule"),
    [
        ("[Tax](tax.md)", "broken-link"),
        ("[Tax](references/Tax.md)", "path-case"),
        ("[Tax](references/tax.md#rates)", "broken-anchor"),
    ],
)
def test_a_link_below_fences_under_tags_is_reported_and_left(make_repo, link, rule, newline):
    repo = with_text(make_repo, ENTRY, f"\n{UNDER_TAGS.format(link)}".replace("\n", newline))
    assert [found.split()[0] for found in repo.found()].count(rule) == 1
    assert repo.fix() == {}


def test_a_link_in_a_sample_that_holds_fences_is_a_sample(make_repo):
    text = CUT_SHORT.format("[Next](references/next.md)")
    assert severities(with_text(make_repo, ENTRY, text)) == []


def test_a_link_in_a_fence_under_a_tag_is_a_sample(make_repo):
    text = "\n<example>\n```markdown\n# Sample\n\n[Tax](tax.md)\n```\n</example>\n"
    assert severities(with_text(make_repo, ENTRY, text)) == []


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (ENTRY, '<a href="#email">Give an address</a>', "info"),
        (ENTRY, '<a href="#email">Address</a>, or [by hand](#email)', "warning"),
        ("pdf/templates/letter.md", "[Rates](../references/tax.md#rates)", "info"),
        (NOTES, "[Rates](tax.md#rates)", "warning"),
    ],
)
def test_an_anchor_that_may_be_a_sample(make_repo, path, text, expected):
    assert severities(with_text(make_repo, path, text), "broken-anchor") == [expected]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Link the mirror as `[Deutsch](GUIDE.de.md)`.", "guide.de.md"),
        ("Read `README.de.md` of the project.", "readme.de.md"),
    ],
)
def test_a_name_for_the_users_project_is_not_respelled(make_repo, text, name):
    repo = make_repo({ENTRY: f"{text}\n", f"pdf/{name}": "Text.\n"})
    assert severities(repo, "path-case") == []
    assert repo.fix() == {}


@pytest.mark.parametrize(
    ("rest", "expected"),
    [("---\n\n*Version 2*\n", "info"), ("---\n\n## Rules\n\nSign it.\n", "warning")],
)
def test_a_fence_that_swallows_only_a_footer(make_repo, rest, expected):
    repo = with_text(make_repo, ENTRY, f"\n```markdown\n```sh\nls\n```\n```\n\n{rest}")
    assert severities(repo, "unclosed-fence") == [expected]


@pytest.mark.parametrize("mode", [(), ("--base", "HEAD")])
def test_a_link_whose_target_was_just_deleted_is_in_no_doubt(make_repo, mode):
    repo = with_text(make_repo, ENTRY, "Start at [the guide](docs/start.md).")
    repo.write({"pdf/docs/start.md": "Start.\n"}).commit()
    repo.write({"pdf/docs/start.md": None})
    assert [f["severity"] for f in repo.findings(*mode, rule="broken-link")] == ["error"]


def test_a_saved_web_page_keeps_its_links_to_its_neighbours(make_repo):
    page = "See [a](../reference/a.html) and [b](../reference/b.html).\n"
    root = "Read [it](references/site/library/page.md).\n"
    repo = make_repo({"s/SKILL.md": root, "s/references/site/library/page.md": page})
    assert {each["severity"] for each in repo.findings(rule="broken-link")} == {"info"}
