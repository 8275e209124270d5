"""No acknowledged patch is lost, whoever else writes and whenever the process dies."""

import itertools
import subprocess
from unittest.mock import Mock

import pytest

from helpers import COMMAND, filler
from interruptions import disturbed, kill_at
from patching import GLUE, INK, SIGNED, SKILL, A, B, diff, settled, update
from skillzip_lint.files import atomic_write
from skillzip_lint.modes.update import update_bundle

TOP = "# Posters\n\n## Rules\n\n- Never rush a poster.\n"


@pytest.mark.usefixtures("removing_from_short_lists")
def test_a_kill_at_any_step_keeps_the_last_patch_and_all_or_none_of_this_one(make_repo):
    patch = diff("s/b.md", B, B + GLUE + SIGNED) + diff("s/run.sh", None, "echo 1\n")
    ends = set()
    for step in itertools.count():
        repo = make_repo(SKILL)
        update(repo, INK, "--append", "a.md")
        outcome = disturbed(lambda repo=repo: update(repo, patch), kill_at(step))
        assert repo.run("--select", "witness-lost", "--no-cache").code == 0
        files = repo.files()
        assert files["s/a.md"] == A + INK
        ends.add(
            (files["s/b.md"], "s/run.sh" in files, SIGNED[:-1] in files.get("skillzip.lock", ""))
        )
        if outcome == "done":
            break
    assert ends == {(B, False, False), (B + GLUE + SIGNED, True, False), (B + GLUE, True, True)}


def test_updates_at_once_all_land(make_repo, tmp_path):
    repo = settled(make_repo, SKILL | {"s/a.md": TOP})
    lessons = [filler(number, 1).replace("- ", "- Never ") for number in range(4)]
    with atomic_write.exclusively(str(repo.top)):
        updaters = []
        for number, lesson in enumerate(lessons):
            patch = tmp_path / f"{number}.diff"
            patch.write_text(diff("s/a.md", TOP, TOP + 2 * lesson))
            command = [*COMMAND, "update", "s", patch]
            updaters.append(subprocess.Popen(command, cwd=repo.top, stderr=subprocess.PIPE))
        assert [each.stderr.readline()[:7] for each in updaters] == [b"Waiting"] * 4
    assert [(each.communicate(timeout=100)[1], each.returncode) for each in updaters] == [
        (b"", 0)
    ] * 4
    assert sorted(repo.read("s/a.md").removeprefix(TOP).splitlines(keepends=True)) == sorted(
        lessons
    )


@pytest.mark.parametrize(("error", "code"), [(KeyboardInterrupt, 130), (ZeroDivisionError, 3)])
def test_a_patch_that_is_not_in_is_never_acknowledged(make_repo, monkeypatch, error, code):
    monkeypatch.setattr(update_bundle, "land_text", Mock(side_effect=error))
    repo = make_repo(SKILL)
    assert repo.run("update", "s", "-", "--append", "a.md", stdin=INK).code == code
    assert repo.read("s/a.md") == A
