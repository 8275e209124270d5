"""Which stranded files are a warning, and which are information."""

import pytest

COMMAND = "import sys\nprint(sys.argv[1])\n"


def severities(make_repo, files, text="Text.\n", root="pdf"):
    files = {f"{root}/{path}": content for path, content in {"SKILL.md": text, **files}.items()}
    return [f["severity"] for f in make_repo(files).findings(rule="unreachable-file")]


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("references/forms.md", "# Forms\n"),
        ("references/tax/forms.md", "# Forms\n"),
        ("references/fields.csv", "name,kind\n"),
        ("rules/margins.md", "# Margins\n"),
        ("templates/letter.md", "# Letter\n"),
        ("assets/letter-template.md", "# Letter\n"),
        ("reference.md", "# Fields\n"),
        ("references/design.md", "# Design\n"),
        ("references/forms.md", "# Forms\n\n" + "Fill them in. " * 40 + "Some are archived.\n"),
        ("scripts/fill.py", COMMAND),
        ("scripts/fill.sh", 'pdftk "$1" fill_form\n'),
        ("scripts/fill.py", ""),
    ],
)
def test_a_guide_or_a_command_is_a_warning(make_repo, path, content):
    assert severities(make_repo, {path: content}) == ["warning"]


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("launch-thread.md", "# We shipped it\n"),
        ("rewrite-plan.md", "# Plan\n"),
        ("examples/spring-invoice.md", "# Invoice 12\n"),
        ("templates/letters/styles/plain.md", "# Plain\n"),
        ("assets/cover.html", "<p>Cover</p>\n"),
        ("references/talk/words.txt", "Hello.\n"),
        ("references/trial-2031-04-02.md", "# A trial\n"),
        ("references/why.md", "# Why\n\nFor maintainers: how the steps came about.\n"),
        ("references/old.md", "# 旧流程\n\n> 已归档。\n"),
        ("references/page.md", "---\nsource: https://example.invalid/page\n---\n# Page\n"),
        ("references/SOURCES.md", "# Where it is from\n"),
        ("references/license-and-attribution.md", "# Terms\n"),
        ("references/forms-zh-CN.md", "# 表单\n"),
        ("references/sample_people.csv", "name\n"),
        ("references/00_README.md", "# About these notes\n"),
        ("references/trial-20310402.md", "# A trial\n"),
        ("references/parts.md", "# Parts\n\nKept as a maintenance note.\n"),
        ("references/EVALS.md", "# Before a release\n"),
        ("references/queries.md", "# Queries\n\n> **Moved** to the search skill.\n"),
        ("trial-conclusions.md", "# What we found\n"),
        ("upstream_skill.md", "# The original\n"),
        ("steps-v2-backup.md", "# Steps\n"),
        ("references/paper.pdf", "%PDF\n"),
        ("launch-todo-list.md", "# Left to do\n"),
        ("scripts/check_help_sync.py", COMMAND),
        ("fill.py", COMMAND),
        ("scripts/pages.py", "def split(pdf):\n    return pdf.pages\n"),
        ("scripts/sweep.py", f"# Run from cron each night.\n{COMMAND}"),
        ("scripts/dashboard.py", COMMAND),
    ],
)
def test_any_other_file_is_information(make_repo, path, content):
    assert severities(make_repo, {path: content}) == ["info"]


@pytest.mark.parametrize("folder", ["cases/", "examples/"])
def test_markdown_beside_a_file_that_is_read(make_repo, folder):
    files = {f"{folder}tax.md": "Tax.\n", f"{folder}rent.md": "Rent.\n"}
    assert severities(make_repo, files, f"Read `{folder}tax.md`.\n") == ["warning"]


@pytest.mark.parametrize(("count", "expected"), [(14, "warning"), (15, "info")])
def test_a_program_has_tools_of_its_own(make_repo, count, expected):
    used = {f"scripts/step{n}.py": "" for n in range(count)}
    text = "".join(f"Run `{path}`.\n" for path in used)
    assert severities(make_repo, {**used, "scripts/fill.py": COMMAND}, text) == [expected]


@pytest.mark.parametrize(("count", "expected"), [(4, "warning"), (5, "info")])
def test_several_unused_scripts_among_many_are_a_toolbox(make_repo, count, expected):
    used = {f"scripts/step{n}.py": "" for n in range(count)}
    files = {**used, "scripts/fill.py": COMMAND, "scripts/sign.py": COMMAND}
    text = "".join(f"Run `{path}`.\n" for path in used)
    assert severities(make_repo, files, text) == [expected] * 2


def test_a_skill_at_the_top_is_not_its_own_plugin(make_repo):
    files = {"SKILL.md": "Text.\n", "scripts/fill.py": f"# fill.py FORM\n{COMMAND}"}
    assert len(make_repo(files).findings(rule="unreachable-file")) == 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Before you start, load the matching reference.", "info"),
        ("Consult the bundled reference files.", "info"),
        ("Read the reference files, such as `references/tax.md`.", "warning"),
        ("## Reference files", "warning"),
    ],
)
def test_a_skill_that_sends_to_its_references_as_a_whole(make_repo, text, expected):
    assert severities(make_repo, {"references/forms.md": "Forms.\n"}, f"{text}\n") == [expected]


def test_information_too_heeds_the_routes_from_other_skills(make_repo):
    files = {"pdf/SKILL.md": "Text.\n", "pdf/extra.md": "More.\n"}
    repo = make_repo({**files, "tax/SKILL.md": "See [more](../pdf/extra.md).\n"})
    assert repo.findings(rule="unreachable-file") == []


@pytest.mark.parametrize("root", ["skills/archive/pdf", "deprecated/pdf"])
def test_a_skill_that_is_put_away(make_repo, root):
    files = {"references/forms.md": "Forms.\n"}
    assert severities(make_repo, files, root=root) == ["info"]


@pytest.mark.parametrize(("folder", "expected"), [("references", "warning"), ("examples", "info")])
def test_a_whole_folder_is_as_grave_as_its_files(make_repo, folder, expected):
    assert severities(make_repo, {f"{folder}/{n}.md": f"{n}\n" for n in "abcd"}) == [expected]


@pytest.mark.parametrize("source", ["commands/fill.md", "hooks/hooks.json", "tests/test_all.py"])
def test_a_script_that_the_plugin_names(make_repo, source):
    files = {
        f"office/{source}": "Call fill.py first.\n",
        "office/skills/pdf/SKILL.md": "Text.\n",
        "office/skills/pdf/scripts/fill.py": COMMAND,
    }
    assert make_repo(files).findings(rule="unreachable-file") == []
