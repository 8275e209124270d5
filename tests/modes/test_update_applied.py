"""A patch that is already in the files is not applied again, and what it added is compressed."""

import random

import pytest

from helpers import filler
from patching import (
    GLUE,
    INK,
    LIMIT,
    ROOT,
    SIGNED,
    SKILL,
    A,
    B,
    diff,
    fates,
    refusal,
    settled,
    update,
)

pytestmark = pytest.mark.usefixtures("removing_from_short_lists")

ROLLBACK = "\n## Rollback\n\n- Stop the press.\n- Hang the last good plate.\n"
LINES = A.splitlines(keepends=True)
TOP, REST = "".join(LINES[:10]), "".join(LINES[10:])
EDITS = {
    "appended": A + INK,
    "a new section": A + ROLLBACK,
    "inserted": TOP + INK + REST,
    "prepended": "Posters are big.\n\n" + A,
    "replaced": TOP + INK + "".join(LINES[11:]),
    "deleted": TOP + "".join(LINES[11:]),
    "deleted at the end": "".join(LINES[:-1]),
    "two hunks": "".join([*LINES[:5], INK, *LINES[5:], GLUE]),
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("from_git", [True, False])
@pytest.mark.parametrize("new", EDITS.values(), ids=EDITS)
def test_an_edit_made_in_place_stays_as_it_is(make_repo, new, from_git, newline):
    repo = make_repo(SKILL | {"s/a.md": A.replace("\n", newline)})
    repo.commit()
    before = repo.write({"s/a.md": new.replace("\n", newline)}).files()
    report = update(repo, repo.git("diff") if from_git else diff("s/a.md", A, new))
    assert (report["already_in"], report["written"], repo.files()) == (["s/a.md"], [], before)


@pytest.mark.parametrize("args", [(), ("--append", "a.md")])
def test_what_it_added_in_place_is_compressed_and_logged(make_repo, args):
    repo = settled(make_repo).write({"s/a.md": A + INK + SIGNED})
    patch = INK + SIGNED if args else diff("s/a.md", A, A + INK + SIGNED)
    assert fates(update(repo, patch, *args)) == ["extended", "absorbed"]
    assert repo.read("s/a.md") == A + INK
    run = repo.run("update", "s", "-", *args, stdin=patch)
    assert "Already there, and not added again: s/a.md." in run.out
    assert repo.read("s/a.md") == A + INK


@pytest.mark.parametrize(
    "new",
    [
        A + SIGNED,
        A + SIGNED + INK + LIMIT + ROLLBACK,
        TOP + SIGNED + REST,
        TOP + SIGNED + INK + REST,
        TOP + SIGNED + INK + LINES[4] + GLUE + REST,
        TOP + SIGNED + "".join(LINES[11:]),
    ],
)
def test_a_diff_that_an_earlier_update_compressed_changes_nothing(make_repo, new):
    repo, patch = settled(make_repo), diff("s/a.md", A, new)
    assert update(repo, patch)["already_in"] == []
    once = repo.files()
    assert SIGNED not in once["s/a.md"]
    assert (update(repo, patch)["already_in"], repo.files()) == (["s/a.md"], once)


@pytest.mark.parametrize("args", [(), ("--append", "SKILL.md")])
def test_a_section_that_has_moved_since_is_not_added_again(make_repo, args):
    section = f"\n## Banners\n<!-- skillzip: when the job is a banner -->\n\n{filler('x', 30)}"
    repo, patch = make_repo(SKILL), section if args else diff("s/SKILL.md", ROOT, ROOT + section)
    update(repo, patch, *args)
    once = repo.files()
    assert any("references/" in path for path in once)
    assert (update(repo, patch, *args)["already_in"], repo.files()) == (["s/SKILL.md"], once)


def test_text_that_followed_its_section_into_another_file_is_not_added_again(make_repo):
    old = ROOT + f"\n## Banners\n<!-- skillzip: when the job is a banner -->\n\n{filler('x', 30)}"
    repo, patch = (
        settled(make_repo, SKILL | {"s/SKILL.md": old}),
        diff("s/SKILL.md", old, old + INK),
    )
    update(repo, patch)
    once = repo.files()
    assert INK not in once["s/SKILL.md"]
    assert (update(repo, patch)["already_in"], repo.files()) == (["s/SKILL.md"], once)


def test_an_appended_section_may_reinstate_an_earlier_one(make_repo):
    repo, pause = settled(make_repo), "## Status\n\nPause all campaigns.\n"
    for text in (pause, "## Restart\n\nResume all campaigns.\n", pause):
        assert update(repo, text, "--append", "a.md")["already_in"] == []
    assert repo.read("s/a.md").endswith(f"Resume all campaigns.\n\n{pause}")


def test_a_section_is_known_after_other_patches(make_repo):
    repo, patch = settled(make_repo), diff("s/a.md", A, A + ROLLBACK)
    update(repo, patch)
    update(repo, diff("s/a.md", A, A + INK))
    update(repo, "## Framing\n\nUse glass.\n", "--append", "a.md")
    once = repo.files()
    assert (update(repo, patch)["already_in"], repo.files()) == (["s/a.md"], once)


def test_files_that_were_added_renamed_and_deleted_in_place(make_repo):
    repo = make_repo(SKILL | {"s/old.sh": "echo 1\n", "s/gone.txt": "x\n"})
    repo.commit()
    repo.write({"s/c.md": "# C\n", "s/old.sh": None, "s/new.sh": "echo 1\n", "s/gone.txt": None})
    repo.git("add", "-A")
    before, report = repo.files(), update(repo, repo.git("diff", "--cached", "-M"))
    assert (report["already_in"], repo.files()) == (["s/c.md", "s/gone.txt", "s/new.sh"], before)


def test_the_part_that_is_missing_lands(make_repo):
    repo = settled(make_repo).write({"s/a.md": "".join([*LINES[:5], INK, *LINES[5:]])})
    report = update(repo, diff("s/a.md", A, EDITS["two hunks"]) + diff("s/b.md", B, B + ROLLBACK))
    assert (repo.read("s/a.md"), repo.read("s/b.md")) == (EDITS["two hunks"], B + ROLLBACK)
    assert report["already_in"] == ["s/a.md"]


@pytest.mark.parametrize(
    ("old", "added"),
    [
        ("# T\n\n## One\n\nCheck the health.\n\n## Two\n\nUpgrade.\n", "\nCheck the health.\n"),
        ("# T\n\n## A\n\n### Undo\n\nStop.\n\n## B\n\nGo.\n", "\n### Undo\n\nStop.\n"),
        ("# T\n\n## Steps\n\nRead [more](c.md).\n", "\nWipe the plate.\n"),
        ("# T\n\n## Steps\n\n- See [it](b.md).\n", "- See [it](c.md).\n"),
    ],
    ids=["in another section", "under another parent", "in a linked file", "another link"],
)
@pytest.mark.parametrize("args", [(), ("--append", "a.md")])
def test_the_same_words_elsewhere_are_not_the_patch(make_repo, old, added, args):
    files = {"s/a.md": old, "s/c.md": "# C\n\nWipe the plate.\n", "skillzip.toml": "select = []"}
    repo = make_repo(SKILL | files)
    report = update(repo, added if args else diff("s/a.md", old, old + added), *args)
    assert (report["already_in"], repo.read("s/a.md")) == ([], old + added)


def test_a_deleted_line_that_stands_in_other_words_is_not_taken_for_gone(make_repo):
    repo = make_repo(SKILL | {"s/a.md": A + GLUE})
    assert "has no line" in refusal(repo, diff("s/a.md", A + INK, A))


@pytest.mark.parametrize("seed", range(12))
def test_any_edit_lands_once_however_often_it_is_sent(make_repo, seed):
    rng, lines = random.Random(seed), list(LINES)
    for step in range(3):
        at = rng.randrange(4, len(lines) + 1)
        fresh = filler(f"{seed} {step}", 1)
        lines[at : at + rng.randrange(2)] = rng.choice(
            [[], [fresh], [fresh, SIGNED], [LIMIT, fresh]]
        )
    patch = diff("s/a.md", A, "".join(lines))
    sent, in_place = make_repo(SKILL), make_repo(SKILL | {"s/a.md": "".join(lines)})
    update(sent, patch)
    once = sent.read("s/a.md")
    for repo in (sent, in_place, in_place):
        assert update(repo, patch)["already_in"] == ["s/a.md"]
        assert repo.read("s/a.md") == once
