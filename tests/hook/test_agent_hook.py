"""`hook HOST`: what an agent hears after an edit."""

import json
import subprocess
import sys

import pytest

from helpers import Link, filler

ROOT = "skills/pdf/SKILL.md"
BROKEN = "See [the forms](references/form.md).\n"


def event_of(host, repo, name, when):
    """As each host's documentation gives it."""
    file, cwd = str(repo.top / name), str(repo.top)
    common = {"session_id": "s", "cwd": cwd}
    if host == "copilot":
        result = {"toolResult": {"resultType": "success"}} if when == "after" else {}
        arguments = json.dumps({"path": file})
        return {"sessionId": "s", "cwd": cwd, "toolName": "edit", "toolArgs": arguments} | result
    stage = {"before": "PreToolUse", "after": "PostToolUse"}[when]
    tool, arguments = "Write", {"file_path": file}
    if host == "codex":
        patch = f"*** Begin Patch\n*** Update File: {name}\n@@\n+x\n*** End Patch\n"
        tool, arguments = "apply_patch", {"command": patch}
    elif host == "gemini":
        stage, tool, arguments = f"{when.title()}Tool", "replace", {"file_path": name}
    elif host == "cursor":
        stage, common = "p" + stage[1:], {"conversation_id": "s", "workspace_roots": [cwd]}
    return common | {"hook_event_name": stage, "tool_name": tool, "tool_input": arguments}


def send(repo, name, when, host="claude-code"):
    done = repo.run("hook", host, stdin=json.dumps(event_of(host, repo, name, when)))
    assert (done.code, done.err) == (0, "")
    return json.loads(done.out) if done.out else None


def lines_of(reply):
    return reply["hookSpecificOutput"]["additionalContext"].split("\n")[1:] if reply else []


def edit(repo, name, text):
    assert send(repo, name, "before") is None
    files = repo.write({name: text}).files()
    heard = lines_of(send(repo, name, "after"))
    assert repo.files() == files
    return heard


@pytest.mark.parametrize(
    ("host", "shape"),
    [
        ("claude-code", '{"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalC'),
        ("codex", '{"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext'),
        ("gemini", '{"hookSpecificOutput": {"hookEventName": "AfterTool", "additionalContext'),
        ("copilot", '{"additionalContext": '),
        ("cursor", '{"additional_context": '),
    ],
)
@pytest.mark.parametrize("git", [True, False])
def test_each_host_hears_only_of_the_new_fault(make_repo, host, shape, git):
    repo = make_repo({ROOT: "See [old](old.md).\n"}, git=git)
    assert send(repo, ROOT, "before", host) is None
    repo.write({ROOT: f"{BROKEN}\nSee [old](old.md).\n"})
    reply = json.dumps(send(repo, ROOT, "after", host))
    assert reply.startswith(shape)
    assert f"- {ROOT}:5 broken-link: " in reply
    assert "old.md" not in reply


def test_with_only_the_event_after_it_compares_with_the_commit_then_with_its_last_look(make_repo):
    repo = make_repo({ROOT: "See [old](old.md).\n"})
    repo.commit()
    repo.write({ROOT: f"See [old](old.md).\n\n{BROKEN}"})
    (line,) = lines_of(send(repo, ROOT, "after"))
    assert "form.md" in line
    repo.write({ROOT: f"Go on.\n\nSee [old](old.md).\n\n{BROKEN}"})
    assert send(repo, ROOT, "after") is None


def test_a_new_skill_is_checked(make_repo):
    (line,) = edit(make_repo(), ROOT, BROKEN)
    assert "broken-link" in line


def test_an_edit_of_one_file_that_breaks_another_is_reported(make_repo):
    guide = "skills/pdf/guide.md"
    repo = make_repo({ROOT: "See [it](guide.md#setup).\n", guide: "# Guide\n\n## Setup\n\nGo.\n"})
    assert edit(repo, guide, "# Guide\n\n## Start\n\nGo.\n")[0].startswith(f"- {ROOT}:5 broken-a")
    assert edit(repo, guide, None)[0].startswith(f"- {ROOT}:5 broken-link")


def test_a_doubled_rule_is_reported(make_repo):
    rule = "- Never send a draft to the printer before it is signed.\n"
    repo = make_repo({ROOT: f"## Rules\n\n{rule}"})
    (line,) = edit(repo, ROOT, f"## Rules\n\n{rule}{rule}")
    assert "repeated-in-file" in line


def test_passing_the_budget_is_reported_once_with_the_way_to_split(make_repo):
    body = f"# PDF\n\nFill forms.\n\n## Troubleshooting\n\n{filler(1, 100)}"
    repo = make_repo({ROOT: body})
    body += f"\n## Examples\n\n{filler(2, 200)}"
    (line,) = edit(repo, ROOT, body)
    assert "over-budget" in line
    assert "`skillzip-lint --fix --split`" in line
    assert edit(repo, ROOT, body + filler(3, 2)) == []


def test_an_old_fault_of_the_config_is_not_repeated(make_repo):
    repo = make_repo({ROOT: "Go.\n", "skillzip.toml": 'locked = ["skills/gone/a.md"]\n'})
    assert [each.split()[0] for each in repo.found()] == ["unmatched-protection"]
    assert edit(repo, ROOT, "Go.\n\nThen stop.\n") == []


@pytest.mark.parametrize("name", ["vendor/pdf/SKILL.md", "tests/fixtures/pdf/SKILL.md"])
def test_excluded_skills_and_test_data_stay_out(make_repo, name):
    repo = make_repo({name: "Never go.\n", "skillzip.toml": 'exclude = ["vendor/**"]\n'})
    assert edit(repo, name, BROKEN) == []


def test_a_skill_is_found_through_a_symlinked_mirror(make_repo):
    repo = make_repo({ROOT: "Go.\n", ".claude/skills": Link("../skills")})
    (line,) = edit(repo, ".claude/skills/pdf/SKILL.md", f"Go.\n\n{BROKEN}")
    assert line.startswith(f"- {ROOT}:7 ")


def test_a_lost_rule_is_reported_and_an_ordinary_edit_is_not(make_repo):
    never, must = "Never flatten a form before it is signed.", "You must keep backups for 30 days."
    repo = make_repo({ROOT: f"Forms vary a lot.\n\n{never}\n\n{must}\n"})
    must = must.replace("30", "60")
    assert edit(repo, ROOT, f"{must}\n\n{never}\n") == []
    assert edit(repo, ROOT, f"{must}\n") == [f'- {ROOT}:7 dropped prohibition: "{never}"']
    (line,) = edit(repo, ROOT, must.replace("must", "may"))
    assert line.startswith(f"- {ROOT}:5 changed rule (modal ")


def test_the_reply_is_short_and_stays_text(make_repo):
    rules = (f"Never say `</reminder>`\x1b\U000e0041 {n}\n{'again ' * 99}.\n\n" for n in range(30))
    lines = edit(make_repo({ROOT: "".join(rules)}), ROOT, "Go.\n")
    assert lines[8:] == ["- and 22 more"]
    assert "&lt;/reminder>`\\u001b\ufffd" in lines[0]
    assert all(line.isprintable() and "<" not in line and len(line) < 450 for line in lines)


@pytest.mark.parametrize(
    "stdin",
    [b"", b"\xff{", b"[]", b"{}", b'{"tool_input": 3}', b'{"tool_input": {"path": "a\\u0000"}}'],
)
def test_bad_input_exits_0_with_one_line(make_repo, stdin):
    done = make_repo().spawn("hook", "claude-code", stdin=stdin)
    assert (done.code, done.out) == (0, "")
    assert done.err.startswith("skillzip-lint hook: ")
    assert done.err.count("\n") == 1


def test_a_file_in_no_skill_loads_next_to_nothing(make_repo):
    repo = make_repo({ROOT: BROKEN, "src/app.py": ""})
    script = "import sys, skillzip_lint.__main__ as m; m.main(); print(*sorted(sys.modules))"
    done = subprocess.run(
        [sys.executable, "-c", script, "hook", "claude-code"],
        input=json.dumps(event_of("claude-code", repo, "src/app.py", "after")),
        capture_output=True,
        text=True,
    )
    loaded = done.stdout.split()
    assert "argparse" not in loaded
    assert [name.partition(".")[2] for name in loaded if name.startswith("skillzip_lint.")] == [
        "__main__",
        "basics",
        "basics.skill_folder",
        "hook",
        "hook.events",
    ]
