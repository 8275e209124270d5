"""Paths that lead nowhere as written, although the skill has the file."""

import pytest

from helpers import skill

FILES = {
    "skills/pdf/references/forms.md": "Forms.\n",
    "skills/pdf/references/ink/colours.md": "Colours.\n",
    "skills/pdf/scripts/fill.py": "",
    "skills/pdf/assets/starter/setup.sh": "",
}
ENTRY = "skills/pdf/SKILL.md"


def hints(repo):
    return [finding["hint"] for finding in repo.findings(rule="wrong-folder")]


@pytest.mark.parametrize(
    ("text", "real"),
    [
        ("```bash\npython fill.py a.pdf\n```", "scripts/fill.py"),
        ("`scripts/fill.py` fills.\n\n```bash\nuv run --script fill.py\n```", "scripts/fill.py"),
        ("Run `python3 fill.py a.pdf`.", "scripts/fill.py"),
        ("```bash\n./fill.py a.pdf\n```", "scripts/fill.py"),
        ("Run `skills/office/pdf/scripts/fill.py`.", "scripts/fill.py"),
        ("Read `forms.md` first.", "references/forms.md"),
        ("请阅读forms.md。", "references/forms.md"),
        ("- `ink/colours.md`: which ink to take", "references/ink/colours.md"),
        ("See `../references/forms.md`.", "references/forms.md"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_path_to_follow_gets_the_real_one(make_repo, text, real, newline):
    repo = make_repo({**FILES, ENTRY: skill("pdf", f"{text}\n").replace("\n", newline)})
    assert hints(repo) == [f"write `{real}`"]


@pytest.mark.parametrize(
    "text",
    [
        "`fill.py` comes last, and `forms.md` has the fields.",
        "Run `fill.py` again.",
        "- `forms.md`: the fields",
        "`references/forms.md` has the fields. Read `forms.md` first.",
        "The guides are in `references/`. Read `forms.md` and see `ink/colours.md`.",
        "| `scripts/fill.py` | `python fill.py a.pdf` |\n|---|---|",
        "Work in `scripts/`:\n\n```bash\npython fill.py\n```",
        "```bash\ncd $TOOLS\npython fill.py\n```",
        "```bash\nscp scripts/fill.py server:\npython fill.py\n```",
        "```bash\n./setup.sh\n```",
        "```\n└─ python fill.py\n```",
        "Run `python ~/.claude/skills/pdf/scripts/fill.py` or `python $TOOLS/fill.py`.",
        "Run `python .agents/skills/pdf/scripts/fill.py`.",
        "Write a command such as `python fill.py`.",
        "Read `forms.md` in the charts skill.",
    ],
)
def test_a_mention_or_a_path_from_elsewhere_is_fine(make_repo, text):
    assert hints(make_repo({**FILES, ENTRY: f"{text}\n"})) == []


@pytest.mark.parametrize(
    ("entry", "text", "count"),
    [
        ("", "```bash\npython fill.py\n```", 1),
        ("Start with `cd scripts`.", "```bash\npython fill.py\n```", 0),
        ("", "See `forms.md`.", 0),
        ("", "See `ink/colours.md`.", 0),
    ],
)
def test_in_a_reference(make_repo, entry, text, count):
    files = {
        ENTRY: f"Read `references/ink/colours.md`. {entry}\n",
        "skills/pdf/references/ink/colours.md": f"{text}\n",
    }
    assert len(hints(make_repo(FILES | files))) == count


def test_a_name_in_chinese_with_its_folder_is_right(make_repo):
    repo = make_repo(
        {ENTRY: "阅读 `references/表格.md`。\n", "skills/pdf/references/表格.md": "A.\n"}
    )
    assert repo.found() == []


def test_one_finding_has_every_mention_and_the_file_is_reached(make_repo):
    text = "```bash\npython fill.py a\npython fill.py b\n```\n"
    [finding] = make_repo({ENTRY: text, "skills/pdf/scripts/fill.py": ""}).findings()
    assert finding["message"] == "`fill.py` does not exist, but the skill has `scripts/fill.py`"
    assert (finding["severity"], len(finding["related"])) == ("warning", 1)


@pytest.mark.parametrize(
    ("text", "severity"),
    [
        ("- `ink/colours.md`: which ink to take", "info"),
        ("It is `~/tools/pdf/scripts/fill.py`.\n\n```bash\npython fill.py\n```", "info"),
        ("```bash\npython fill.py\n```", "warning"),
        ("`scripts/fill.py` fills. Run `skills/office/pdf/scripts/fill.py`.", "warning"),
    ],
)
def test_shorthand_is_information(make_repo, text, severity):
    (found,) = make_repo({**FILES, ENTRY: f"{text}\n"}).findings(rule="wrong-folder")
    assert found["severity"] == severity
