"""The repository as a plugin: its skill, its manifests and its hooks."""

import json
import re

import yaml

from helpers import PROJECT, Repo
from skillzip_lint import __version__
from skillzip_lint.hook.host_settings import hook_settings


def manifest(name):
    return json.loads((PROJECT / name).read_text())


def test_our_skill_has_no_finding_of_any_severity():
    report = Repo(PROJECT).report("skills", "--no-cache")
    assert [each["name"] for each in report["bundles"]] == ["slim-skill"]
    assert report["findings"] == []


def test_each_command_of_our_skill_works(make_repo):
    text = (PROJECT / "skills/slim-skill/SKILL.md").read_text()
    sample = (PROJECT / "fixtures/monthly-billing/SKILL.md").read_bytes()
    original = make_repo({"monthly-billing/SKILL.md": sample}, git=False).top / "monthly-billing"
    repo = make_repo({"monthly-billing/SKILL.md": sample})
    repo.commit()
    places = {"SKILL": "monthly-billing", "ORIGINAL": str(original)}
    for command in re.findall(r"skillzip-lint ([^`\n]*SKILL)", text):
        done = repo.run(*(places.get(word, word) for word in command.split()))
        assert done.code == 0, (command, done)
    assert repo.found() == []


def test_the_plugins_have_the_version_of_the_program():
    """Claude Code updates a plugin only when its version changes."""
    hermes = yaml.safe_load((PROJECT / "hermes-plugin/plugin.yaml").read_text())
    assert manifest(".claude-plugin/plugin.json")["version"] == hermes["version"] == __version__


def test_the_plugin_has_the_hooks_that_init_writes():
    hooks = manifest("hooks/hooks.json")["hooks"]
    del hooks["SessionStart"]
    bare = json.dumps(hooks).replace('\\"${CLAUDE_PLUGIN_DATA}/bin/', "").replace('\\"', "")
    assert json.loads(bare) == hook_settings("claude-code")["hooks"]
