"""Names, keys and stranded files, as the config's `hosts` have them."""

from typing import get_args

import pytest

from helpers import PROJECT, Link, skill
from skillzip_lint.files.config.hosts import HOSTS, Host


def matter(lines):
    return f"---\n{lines}\ndescription: Reads.\n---\n"


def config(hosts):
    return {"skillzip.toml": f"hosts = {hosts.split()}\n"}


def test_the_page_has_each_host_and_its_numbers():
    lines = (PROJECT / "docs/hosts.md").read_text().splitlines()
    assert tuple(HOSTS) == get_args(Host)
    for name, limits in HOSTS.items():
        (row,) = (line for line in lines if line.startswith(f"| `{name}` |"))
        assert "https://" in row
        assert all(f"{value:,}" in row for value in limits if type(value) is int)


@pytest.mark.parametrize(
    ("hosts", "folder", "lines", "severities"),
    [
        ("hermes", "pdf_v1.2", "name: pdf_v1.2", []),
        ("hermes codex", "pdf_v1.2", "name: pdf_v1.2", ["error"]),
        ("hermes", "_pdf", "name: _pdf", ["error"]),
        ("claude-code codex", "pdf", "license: MIT", []),
        ("claude-code gemini", "pdf", "license: MIT", ["error"]),
        ("", "pdf", "license: MIT", ["error"]),
        ("claude-ai", "claude-pdf", "name: claude-pdf", ["error"]),
        ("claude-code", "claude-pdf", "name: claude-pdf", []),
        ("hermes", "pdf", "name: forms", ["info"]),
        ("hermes cursor", "pdf", "name: forms", ["warning"]),
        ("agentskills", "pdf", "name: forms", ["warning"]),
    ],
)
def test_names_follow_the_hosts(make_repo, hosts, folder, lines, severities):
    repo = make_repo({f"{folder}/SKILL.md": matter(lines)} | config(hosts))
    assert [each["severity"] for each in repo.findings(rule="skill-name")] == severities


@pytest.mark.parametrize(
    ("host", "text", "count"),
    [("hermes", "页", 0), ("hermes", "ab", 1), ("openclaw", "ab", 0), ("openclaw", "页", 1)],
)
def test_hermes_counts_characters_and_openclaw_bytes(make_repo, host, text, count):
    repo = make_repo({"pdf/SKILL.md": text * 90_000} | config(host))
    assert len(repo.found("--select", "host-limit")) == count


@pytest.mark.parametrize(
    ("lines", "meant"),
    [
        ("allowed_tools: Read", "allowed-tools"),
        ("allowedTools: Read", "allowed-tools"),
        ("user-invokable: false", "user-invocable"),
        ("when-to-use: Always", "when_to_use"),
        ("licence: MIT", "license"),
        ("comaptibility: any", "compatibility"),
        ("allowed_tools: Read\nallowed-tools: Read", None),
        ("game: go\nversion: 1\ndescription_zh: 读\ndisallowed-tools: Bash\narguments: a", None),
    ],
)
def test_misspelled_keys(make_repo, lines, meant):
    found = make_repo({"pdf/SKILL.md": matter(f"name: pdf\n{lines}")}).findings()
    assert [each["hint"] for each in found] == ([f"did you mean `{meant}`?"] if meant else [])


@pytest.mark.parametrize(("value", "severity"), [("true", "info"), ("false", "warning")])
def test_an_ignored_key_matters_unless_it_sets_the_default(make_repo, value, severity):
    repo = make_repo({"pdf/SKILL.md": matter(f"name: pdf\nuser_invocable: {value}")})
    assert [each["severity"] for each in repo.findings()] == [severity]


@pytest.mark.parametrize(
    ("hosts", "path", "severity"),
    [
        ("", "references/fees.md", "warning"),
        ("hermes gemini", "references/fees.md", "info"),
        ("hermes codex", "references/fees.md", "warning"),
        ("hermes", "rules/fees.md", "warning"),
        ("gemini", "rules/fees.md", "info"),
    ],
)
def test_a_file_that_every_host_lists_is_not_lost(make_repo, hosts, path, severity):
    repo = make_repo({"pdf/SKILL.md": "Text.\n", f"pdf/{path}": "# Fees\n"} | config(hosts))
    assert [(f["rule"], f["severity"]) for f in repo.findings()] == [("unreachable-file", severity)]


@pytest.mark.parametrize(
    ("folders", "hosts", "count"),
    [
        ("skills/ops/backup skills/data/backup", "", 1),
        ("backup backup-2 backup-3", "", 1),
        ("ops/backup data/backup", "hermes", 1),
        ("en/backup zh/backup", "", 0),
        (".claude/skills/backup .agents/skills/backup", "", 0),
        ("one/skills/backup two/skills/backup", "hermes", 0),
        ("skills/backup skills/.system/backup", "", 0),
        ("skills/backup skills/archive/backup", "", 0),
    ],
)
def test_one_name_for_two_skills(make_repo, folders, hosts, count):
    repo = make_repo({f"{f}/SKILL.md": skill("backup") for f in folders.split()} | config(hosts))
    assert len(repo.findings(rule="duplicate-name")) == count


def test_a_symlinked_alias_is_no_clash(make_repo):
    files = {"a/SKILL.md": "Text.\n", "b": Link("a"), "c/SKILL.md": Link("../a/SKILL.md")}
    assert make_repo(files).findings(rule="duplicate-name") == []


@pytest.mark.parametrize("change", [("--base", "HEAD"), ("--staged",)])
@pytest.mark.parametrize("folder", ["a", "new"])
def test_a_change_is_compared_with_the_skills_that_it_leaves_alone(make_repo, change, folder):
    repo = make_repo({"a/SKILL.md": "Text.\n", "z/SKILL.md": "Text.\n"})
    repo.commit()
    repo.write({f"{folder}/SKILL.md": skill("z")}).git("add", "-A")
    assert repo.found(*change) == [f"duplicate-name {folder}/SKILL.md:2"]
    repo.commit()
    repo.write({f"{folder}/SKILL.md": skill("z", "More.\n")}).git("add", "-A")
    assert repo.found(*change) == []
