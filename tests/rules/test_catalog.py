"""A rule is one file, and gets what its scope says through every door."""

import shutil

from helpers import PROJECT, filler
from skillzip_lint import api

NEW_RULES = {
    "no_todo": ("rule('no-todo', 'spec', 'error')", "given.entry"),
    "was_there": ("rule('was-there', 'spec', 'error', scope='change')", "given.past.bundle.entry"),
    "crowded": ("repository_rule('crowded', 'cost', 'error')", "max(given.settings) + '/SKILL.md'"),
}
SOURCE = '''from skillzip_lint.bundle.findings import Finding, Place
from skillzip_lint.rules.rule import repository_rule, rule

@{}
def check(given):
    """A rule for a test."""
    yield Finding(Place({}), "found")
'''


def test_a_new_file_is_a_new_rule(make_repo, tmp_path):
    package = shutil.copytree(PROJECT / "skillzip_lint", tmp_path / "copy/skillzip_lint")
    (package / "rules/more").mkdir()
    for name, parts in NEW_RULES.items():
        (package / f"rules/more/{name}.py").write_text(SOURCE.format(*parts))
    repo = make_repo({"a/SKILL.md": "# A\n", "b/SKILL.md": "# B\n"})
    repo.commit()
    repo.write({"a/SKILL.md": "# Changed\n"}).git("add", "-A")

    def found(*args):
        run = repo.spawn(*args, "--format", "json", env={"PYTHONPATH": str(package.parent)})
        return [f"{each['rule']} {each['path'][0]}" for each in run.json["findings"]]

    assert found() == ["no-todo a", "crowded b", "no-todo b"]
    assert found("--staged") == ["crowded a", "no-todo a", "was-there a"]


def test_the_api_finds_what_the_command_finds_across_skills(make_repo):
    repo = make_repo({f"{name}/SKILL.md": f"## Steps\n\n{filler(1, 6)}" for name in "ab"})
    rule = "repeated-across-skills"
    report = api.check(repo.top, options=api.Options(select=(rule,)))
    assert [each.message for each in report.findings] == [
        each["message"] for each in repo.findings("--select", rule)
    ]
    assert len(report.findings) == 1
