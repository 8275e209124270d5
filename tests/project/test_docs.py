"""The docs hold for the program as it is."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from helpers import PROJECT
from skillzip_lint import api, cli
from skillzip_lint.files.config.config_file import parse_entry_points, parse_environment
from skillzip_lint.files.config.schema import CONFIG_KEYS, GUARANTEE_KEYS
from skillzip_lint.markdown.anchors import anchors
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.references import link_references

PAGES = [*sorted(PROJECT.glob("*.md")), *sorted((PROJECT / "docs").rglob("*.md"))]


def page(name):
    return (PROJECT / name).read_text(encoding="utf-8")


def fenced(name, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", page(name))


def test_the_demo_prints_what_the_readme_shows():
    sample = {path: path.read_bytes() for path in PROJECT.glob("fixtures/*/**/*.md")}
    done = subprocess.run(
        [sys.executable, PROJECT / "fixtures" / "demo.py"], capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    output, pointer = fenced("README.md", "text")[0], fenced("README.md", "markdown")[0]
    assert done.stdout == f"{output}\n{pointer}"
    assert sample == {path: path.read_bytes() for path in sample}


def test_the_oversized_sample_has_no_other_finding():
    found = api.check(PROJECT / "fixtures" / "monthly-billing", cache=False).findings
    assert [each.rule for each in found] == ["over-budget"]


def test_a_check_prints_the_findings_that_the_readme_shows():
    command = [sys.executable, "-m", "skillzip_lint", "--no-cache", "db-migrations"]
    done = subprocess.run(command, cwd=PROJECT / "fixtures", capture_output=True, encoding="utf-8")
    for finding in fenced("README.md", "text")[1].split("\n\n"):
        assert finding in done.stdout


def test_every_link_between_pages_leads_somewhere():
    dead = []
    for source in PAGES:
        for link in link_references(Document(source.name, source.read_bytes())):
            path, _, fragment = link.text.partition("#")
            target = source.parent / path if path else source
            if not target.exists() or (
                fragment and fragment not in anchors(Document(target.name, target.read_bytes()))
            ):
                dead.append(f"{source.name}: {link.text}")
    assert dead == []


@pytest.mark.parametrize("text", fenced("docs/configuration.md", "toml"))
def test_the_config_examples_are_valid(make_repo, text):
    repo = make_repo({"skillzip.toml": text, "a/SKILL.md": "# A\n"})
    assert repo.found("--ignore", "unmatched-protection") == []


def test_the_json_examples_are_valid():
    entry_points, environment = fenced("docs/configuration.md", "json")
    assert parse_entry_points(entry_points.encode()).public == ("references/forms.md",)
    assert [each.id for each in parse_environment(environment, "").guarantees] == ["no-secrets"]


def test_the_report_example_has_the_real_fields(make_repo):
    rule = "- Never send a draft to the printer before it is signed.\n"
    report = make_repo({"a/SKILL.md": f"[x](gone.md)\n\n## Rules\n\n{rule}{rule}"}).report("--diff")
    example = json.loads(fenced("docs/command-line.md", "json")[0])
    assert example.keys() <= report.keys()
    for key in ("findings", "edits"):
        assert example[key][0].keys() <= report[key][0].keys()


def test_every_config_key_is_documented():
    keys = CONFIG_KEYS | GUARANTEE_KEYS
    assert [key for key in keys if f"`{key}" not in page("docs/configuration.md")] == []


def test_every_option_is_documented():
    loaded = [cli.load(name) for name in cli.COMMANDS if name != "server"]
    commands = [c for each in loaded for c in getattr(each, "commands", {"": each}).values()]
    names = {each.name for command in commands for each in command.options if each.name[0] == "-"}
    docs = "".join(map(page, PAGES))
    assert "--out" in names
    assert sorted(name for name in names if name not in docs) == []


def test_the_rule_of_the_architecture_page_passes_its_test(tmp_path):
    source, test = fenced("docs/architecture.md", "python")
    package = shutil.copytree(PROJECT / "skillzip_lint", tmp_path / "skillzip_lint")
    (package / "rules/structure/todo_heading.py").write_text(source, encoding="utf-8")
    (tmp_path / "test_todo_heading.py").write_text(test, encoding="utf-8")
    for name in ("conftest.py", "helpers.py"):
        shutil.copy(PROJECT / "tests" / name, tmp_path)
    command = [sys.executable, "-m", "pytest", "-q", "test_todo_heading.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert "1 passed" in done.stdout, done.stdout
