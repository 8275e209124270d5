"""Files that nothing leads to, and that are still no fault."""

import pytest

from skillzip_lint.bundle.file_roles import Role, file_role

FOR_OTHERS = {
    "a host": "instructions.md notes.kb/CLAUDE.md entry/skill.md scripts/stop-hook.sh",
    "a tool": "references/state.json templates/job-schema.json assets/matrix.yml",
    "a picture": "assets/pdf.png references/2.jpg",
    "a sample": "EXAMPLE-invoice.md README-pdf.md scripts/fill_demo.py",
    "a record": """reports/may.md tuning-worklog.md review-findings.md
        guides/check-2031-04.md _archive/forms.md""",
    "upkeep": "scripts/install.sh scripts/setup.py scripts/mail_oauth.py scripts/refresh_docs.py",
}
FOR_THE_AGENT = """references/instructions.md references/example-invoice.md references/hook.md
    references/api-2031-04.md references/review-findings.md references/setup.md examples.md
    templates/order-template.json scripts/build_invoice.py scripts/update_form.py
    scripts/send_webhook.py references/forms.zh.md""".split()


def stranded(repo):
    return [f["path"].rpartition("pdf/")[2] for f in repo.findings(rule="unreachable-file")]


@pytest.mark.parametrize("path", [path for each in FOR_OTHERS.values() for path in each.split()])
def test_a_file_for_another_reader(make_repo, path):
    assert stranded(make_repo({"pdf/SKILL.md": "Text.\n", f"pdf/{path}": "Text.\n"})) == []


@pytest.mark.parametrize("path", FOR_THE_AGENT)
def test_a_similar_name_is_still_reported(make_repo, path):
    assert stranded(make_repo({"pdf/SKILL.md": "Text.\n", f"pdf/{path}": "Text.\n"})) == [path]


@pytest.mark.parametrize(
    ("path", "role"),
    [
        ("tests/logo.png", Role.HOUSEKEEPING),
        ("docs/logo.png", Role.PICTURE),
        ("references/limits.yaml", Role.SETTINGS),
        ("scripts/install.sh", Role.FOR_AUTHORS),
        ("commands/ship.md", Role.FOR_A_HOST),
        ("design.md", Role.NOTE),
        ("references/design.md", Role.GUIDE),
        ("scripts/fill.py", Role.SCRIPT),
        ("assets/order-template.json", Role.OTHER),
    ],
)
def test_a_file_has_the_first_role_that_fits(path, role):
    assert file_role(path) is role


def test_a_translation_of_a_reachable_file(make_repo):
    files = {f"pdf/references/{name}.md": f"{name}\n" for name in ("tax", "tax.zh-CN", "tax_en")}
    assert stranded(make_repo({"pdf/SKILL.md": "Read `references/tax.md`.\n", **files})) == []


@pytest.mark.parametrize(
    ("text", "expected"), [("Step 2 is `sign`.", []), ("Then sign it.", ["actions/02-sign.md"])]
)
def test_a_numbered_step_is_called_by_its_name(make_repo, text, expected):
    files = {"pdf/SKILL.md": f"{text}\n", "pdf/actions/02-sign.md": "Sign.\n"}
    assert stranded(make_repo(files)) == expected


def test_the_plugins_readme_keeps_a_script_but_no_reference(make_repo):
    files = {
        "office/README.md": "Try `scripts/count.sh`, and read forms.md.\n",
        "office/skills/pdf/SKILL.md": "Text.\n",
        "office/skills/pdf/scripts/count.sh": "wc\n",
        "office/skills/pdf/scripts/fill.sh": "cat\n",
        "office/skills/pdf/references/forms.md": "Forms.\n",
    }
    assert stranded(make_repo(files)) == ["references/forms.md", "scripts/fill.sh"]


@pytest.mark.parametrize(
    ("route", "path", "now", "expected"),
    [
        ("Read [it](forms.md).", "forms.md", "Forms.\n", 1),
        ("Read [it](forms.md).", "forms.md", "", 0),
        ("Read [it](forms.md).", "forms.md", "\ufeff\r\n", 0),
        ("Read `limits.yaml`.", "limits.yaml", "a: 1\n", 1),
        ("Edit `~/.config/pdf/limits.yaml`.", "limits.yaml", "a: 1\n", 0),
        ("Check each `*.yaml`.", "limits.yaml", "a: 1\n", 0),
        ("Read `references/*.json`.", "references/order.json", "{}\n", 1),
    ],
)
def test_a_route_is_only_lost_to_what_the_agent_read(make_repo, route, path, now, expected):
    repo = make_repo({"pdf/SKILL.md": f"{route}\n", f"pdf/{path}": "Text.\n"})
    repo.commit()
    repo.write({"pdf/SKILL.md": "Text.\n", f"pdf/{path}": now})
    assert len(repo.findings("--base", "HEAD", rule="lost-route")) == expected
