"""The Python API and its example."""

import runpy
from contextlib import chdir
from dataclasses import fields
from pathlib import Path

import pytest

from helpers import PROJECT
from patching import INK, SIGNED, SKILL, A, B, diff
from skillzip_lint import api

pytestmark = pytest.mark.usefixtures("removing_from_short_lists")


def test_the_example_shows_each_mode(capsys):
    runpy.run_path(str(PROJECT / "fixtures" / "evolve.py"))
    lines = [line.split(": ") for line in capsys.readouterr().out.splitlines()]
    assert [line[1] for line in lines if line[0] == "update"] == ["extended", "extended", "refined"]
    assert {line[0] for line in lines} == {"compress", "update", "check", "view"}


def test_compress_writes_only_when_asked(make_repo, capsys):
    repo = make_repo(SKILL | {"s/a.md": A + SIGNED})
    assert [finding.rule for finding in api.check(repo.top).findings] == ["covered-upstream"]
    assert api.compress(repo.top, write=False).changes["s/a.md"].new == A.encode()
    assert repo.read("s/a.md") == A + SIGNED
    assert not api.compress(repo.top, options=api.Options(select=("routing",))).written
    with chdir(repo.top):
        assert api.compress().written == ["s/a.md", "skillzip.lock"]
    assert capsys.readouterr() == ("", "")


def test_findings_and_edits_are_lists(make_repo):
    repo = make_repo(SKILL | {"s/a.md": A + SIGNED})
    report = api.compress(repo.top)
    assert (report.findings, len(report.edits)) == ([], 1)


def test_every_path_may_be_a_path_object(make_repo, tmp_path):
    repo = make_repo(SKILL)
    api.update(repo.top / "s", INK, append=Path("a.md"))
    api.view(repo.top / "s", tmp_path / "view", entry=Path("SKILL.md"))
    assert (tmp_path / "view" / "a.md").read_text().endswith(INK)


@pytest.mark.parametrize("wrong", [{"fail_on": "warn"}, {"select": "routing"}, {"ignore": "cost"}])
def test_a_wrong_option_is_named(wrong):
    with pytest.raises(api.UsageError, match=next(iter(wrong))):
        api.Options(**wrong)


def test_a_refusal_is_an_exception(make_repo):
    repo = make_repo(SKILL)
    with pytest.raises(api.PatchRefusedError, match="has no line"):
        api.update(repo.top / "s", diff("s/a.md", B, INK))
    with pytest.raises(api.UsageError, match="no such file"):
        api.check(repo.top / "t")


@pytest.mark.parametrize("result", [api.View, api.Update, api.LoggedUnit])
def test_every_field_is_documented(result):
    page = (PROJECT / "docs" / "api.md").read_text(encoding="utf-8")
    assert [field.name for field in fields(result) if f"`{field.name}`" not in page] == []
