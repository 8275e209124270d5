"""Routes that aren't paths: to steps, to other skills, and to the options of scripts."""

import pytest

from helpers import skill

ENTRY = "pdf/SKILL.md"
STEPS = "\n## Step 1: Count\n\nCount.\n\n## Step 2: Order\n\nOrder.\n\n## Step 3: Close\n\nClose.\n"
SECTIONS = "# Forms\n\n## 1. Fill\n\nFill.\n\n## 2. Sign\n\nSign.\n"


def messages(repo, rule, *args):
    return [each["message"] for each in repo.findings("--select", rule, *args)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Go on with Step 5, and repeat Step 5.", "there is no Step 5"),
        ("Go back to STEP 4.", "there is no STEP 4"),
        ("Skip to Step 2 (Close).", "Step 2 has another title: `Step 2: Order`"),
        ("Skip to **Step 2: Close**.", "Step 2 has another title: `Step 2: Order`"),
        ("Read `forms.md`, section 3.", "there is no section 3"),
        ("Read [forms](forms.md) §3.", "there is no §3"),
        ("Read `forms.md` §2, then do Step 2 (buy more) and Step 2.3.", None),
        ("This is Step 5 of the audit.", None),
        ("The `sign-form` skill calls this in Step 5.", None),
        ("This replaces the old Step 4.", None),
        ("The loss falls by step 50.", None),
        ("It prints `Step 5`.\n\n```\nRun Step 4\n```", None),
        ("**Step 4: Rest.** Go to Step 4.", None),
        ("1. A\n2. B\n3. C\n4. D, then repeat Step 4.", None),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_steps(make_repo, text, message, newline):
    root = skill("pdf", f"{text}\n{STEPS}").replace("\n", newline)
    repo = make_repo({ENTRY: root, "pdf/forms.md": SECTIONS})
    assert messages(repo, "broken-step") == ([message] if message else [])


def test_a_step_in_chinese(make_repo):
    repo = make_repo({ENTRY: "## 步骤1：填写\n\n失败则进入步骤3。\n\n## 步骤2：签名\n"})
    assert messages(repo, "broken-step") == ["there is no 步骤3"]


def test_a_step_may_stand_in_another_file(make_repo):
    files = {
        ENTRY: f"Go to Step 4. See [more](more.md).\n{STEPS}",
        "pdf/more.md": "# Step 4: Rest\n",
    }
    assert messages(make_repo(files), "broken-step") == []


SCRIPT = """import argparse, sys
p = argparse.ArgumentParser()
p.add_argument('--output')
{}
p.parse_args()
"""


def flags(make_repo, text, code=""):
    repo = make_repo({ENTRY: f"{text}\n", "pdf/scripts/fill.py": SCRIPT.format(code)})
    return [message.split("`")[3] for message in messages(repo, "unknown-flag")]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("python3 scripts/fill.py a --output b \\\n  --stamp=1", ["--stamp"]),
        ("python3 scripts/fill.py a \\\r\n  --stamp", ["--stamp"]),
        ('uv run "scripts/fill.py" <form> [--stamp] [--ink red|blue]', ["--stamp", "--ink"]),
        ("./scripts/fill.py --outputs", ["--outputs"]),
        ("python scripts/fill.py --out b --help", []),
        ("python scripts/fill.py a | sort --unique", []),
        ("python scripts/fill.py a && ls --all # --stamp", []),
        ('python scripts/fill.py "a --stamp" $(date --utc) -- --stamp', []),
        ("python scripts/fill.py\nls --all", []),
        ("ruff check scripts/fill.py --fix", []),
    ],
)
def test_commands(make_repo, command, expected):
    assert flags(make_repo, f"```sh\n{command}\n```") == expected


def test_a_command_in_a_code_span_ends_with_it(make_repo):
    assert flags(make_repo, "Run `scripts/fill.py --stamp` or git --version.") == ["--stamp"]


@pytest.mark.parametrize(
    "code",
    [
        "p.parse_known_args()",
        "p.add_argument('rest', nargs=argparse.REMAINDER)",
        "p.add_argument(f'--{name}')",
        "p.add_argument(*names)",
        "common.add_options(p)",
        "p = argparse.ArgumentParser(parents=[common.parser()])",
        "quiet = any('stamp' in each for each in sys.argv)",
        "p.add_subparsers().add_parser('x').add_argument('--no-stamp')",
        "p.add_argument('--stamp', action=argparse.BooleanOptionalAction)",
        "def broken(:",
    ],
)
def test_a_script_that_may_take_the_option(make_repo, code):
    assert flags(make_repo, "Run `python scripts/fill.py --no-stamp`.", code) == []


def test_a_script_is_not_run(make_repo, tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    assert flags(make_repo, "Run `python scripts/fill.py --stamp`.", code) == ["--stamp"]
    assert not (tmp_path / "ran").exists()


def family(text, prefix="dp", **more):
    files = {f"skills/{prefix}-{name}/SKILL.md": "Text.\n" for name in ("label", "claim")}
    return files | {f"skills/{prefix}-ship/SKILL.md": text} | more


def with_matter(lines):
    return f"---\nname: dp-ship\ndescription: Ships.\n{lines}\n---\nText.\n"


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Use the `dp-file` skill, and again the `dp-file` skill.\n", 1),
        ("Use the **dp-file** skill.\n", 1),
        ("Load the skill `dp-file`.\n", 1),
        ('```\nskill_view(name="dp-file")\n```\n', 1),
        ("## Related skills\n\n- `dp-file`: files\n- `dp-label`: labels\n", 1),
        (with_matter("related_skills: [dp-label, dp-file, pdf]"), 1),
        (with_matter("related_skills:\n  - dp-file\n  - dp-sort").replace("\n", "\r\n"), 2),
        ("Use the `dp-label` skill, or the `sign-form` skill.\n", 0),
        ("Restart `dp-file`.\n", 0),
        ("This replaces the `dp-file` skill.\n", 0),
        ("```\nUse the `dp-file` skill.\n```\n", 0),
    ],
)
def test_hand_offs(make_repo, text, count):
    assert len(messages(make_repo(family(text)), "unknown-skill")) == count


@pytest.mark.parametrize(
    "files",
    [
        {"other/dp-file/SKILL.md": "Text.\n"},
        {"skills/dp-label/dp-file/SKILL.md": "Text.\n"},
        {"skills/filing/SKILL.md": skill("dp-file")},
        {"agents/dp-file.md": "Text.\n"},
    ],
)
def test_a_skill_that_is_there_in_another_way(make_repo, files):
    repo = make_repo(family("Use the `dp-file` skill.\n") | files)
    assert messages(repo, "unknown-skill", "skills/dp-ship") == []


def test_a_hosts_name_is_no_evidence(make_repo):
    repo = make_repo(family("Use the `hermes-agent` skill.\n", "hermes"))
    assert messages(repo, "unknown-skill") == []


def test_an_archived_skill(make_repo):
    repo = make_repo({ENTRY: "Use the `sign` skill.\n", ".archive/sign/SKILL.md": "Text.\n"})
    expected = "there is no skill `sign`, though it is archived in `.archive/sign`"
    assert messages(repo, "unknown-skill") == [expected]


def test_a_skill_of_a_plugin(make_repo):
    text = "Use the `depot:sign` skill, the `depot:ship` skill and the `other:sign` skill.\n"
    repo = make_repo({"plugins/depot/skills/ship/SKILL.md": text})
    assert [each.split("`")[1] for each in messages(repo, "unknown-skill")] == ["depot:sign"]


@pytest.mark.parametrize("how", [("--base", "HEAD"), ("--staged",)])
@pytest.mark.parametrize("new", [None, "seal-form"])
def test_a_change_that_takes_a_skill_away(make_repo, new, how):
    text = "Sign each form in ink, and date it.\n" * 9
    repo = make_repo(
        {
            ENTRY: "Read [notes](notes.md).\n",
            "pdf/notes.md": "Then use `sign-form`.\n",
            "sign-form/SKILL.md": text,
        }
    )
    repo.commit()
    repo.write({"sign-form/SKILL.md": None} | ({f"{new}/SKILL.md": text} if new else {}))
    repo.git("add", "-A")
    [finding] = repo.findings(*how, rule="unknown-skill")
    hint = f"write `{new}`" if new else "take the mention out"
    assert (finding["path"], finding["hint"]) == ("pdf/notes.md", hint)


def test_a_skill_that_only_moves_is_not_lost(make_repo):
    repo = make_repo({ENTRY: "Use the `sign-form` skill.\n", "sign-form/SKILL.md": "Sign.\n"})
    repo.commit()
    repo.write({"sign-form/SKILL.md": None, "forms/sign-form/SKILL.md": "Sign.\n"})
    assert repo.findings("--base", "HEAD", rule="unknown-skill") == []


def test_an_old_hand_off_is_not_new_in_a_change(make_repo):
    repo = make_repo(family("Use the `dp-file` skill.\n"))
    repo.commit()
    repo.replace("skills/dp-ship/SKILL.md", "skill.\n", "skill, then the `dp-sort` skill.\n")
    found = repo.findings("--base", "HEAD", rule="unknown-skill")
    assert [each["status"] for each in found] == ["existing", "new"]


@pytest.mark.parametrize(("numbers", "count"), [((1, 3), 1), ((3, 4), 1), ((4, 5), 0)])
def test_a_list_is_no_excuse_for_a_gap_in_the_headings(make_repo, numbers, count):
    headings = "".join(f"\n## Step {n}: Part\n" for n in numbers)
    repo = make_repo({ENTRY: f"1. Count.\n2. Order.\n{headings}\nGo back to Step 2.\n"})
    assert len(messages(repo, "broken-step")) == count
