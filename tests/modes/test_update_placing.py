"""A diff lands where its author meant it, or not at all."""

import os

import pytest

from helpers import Link, filler, skill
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

ONE = "- Never mix the red pigment in a dirty glass jar.\n"
TWO, THREE, FOUR = (filler(name, 1).replace("- ", "- Always ") for name in "234")
TOP = "# Posters\n\n## Rules\n\n"
LONG = "- Always hang sheets up\n  until all are dry,\n  then stack them\n  flat\n  by the door.\n"
FIVE = LIMIT.replace("3", "5")
CHILD = "  - Except for a proof.\n"
LAST = f"{TOP}{ONE}\n## Sizes\n\n{TWO}"


def landed(make_repo, old, new, root=ROOT):
    """The file after a fix, and then a diff that was written before that fix."""
    repo = settled(make_repo, SKILL | {"s/SKILL.md": root, "s/a.md": old})
    assert repo.read("s/a.md") != old
    update(repo, diff("s/a.md", old, new))
    return repo.read("s/a.md")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (ONE + SIGNED + TWO, ONE + SIGNED + INK + TWO, ONE + INK + TWO),
        (ONE + SIGNED + TWO, ONE + INK + SIGNED + TWO, ONE + INK + TWO),
        (ONE + SIGNED + TWO + THREE, ONE + SIGNED + THREE, ONE + THREE),
        (ONE + SIGNED + TWO, ONE + TWO, ONE + TWO),
        (ONE + LIMIT + TWO, ONE + FIVE + TWO, ONE + FIVE + TWO),
        (ONE + SIGNED + TWO, ONE + SIGNED + CHILD + TWO, ONE + SIGNED + CHILD + TWO),
        (ONE + SIGNED, ONE + SIGNED + CHILD, ONE + SIGNED + CHILD),
        (ONE + TWO + SIGNED + LIMIT + ONE, ONE + TWO + SIGNED + LIMIT + ONE + INK, ONE + TWO + INK),
        (ONE + TWO + ONE + THREE, ONE + TWO + ONE + INK + THREE, ONE + TWO + INK + THREE),
    ],
)
def test_a_diff_against_removed_text_is_placed(make_repo, old, new, expected):
    assert landed(make_repo, TOP + old, TOP + new) == TOP + expected


def test_an_append_to_a_removed_section_gets_its_heading_back(make_repo):
    old = f"{LAST}\n## Notes\n\n{SIGNED}{LIMIT}{ONE}"
    assert landed(make_repo, old, old + INK) == f"{LAST}\n## Notes\n\n{INK}"


@pytest.mark.parametrize("last", ["Notes", "Inks"])
def test_an_append_goes_to_the_section_that_held_all_of_its_context(
    make_repo, last, removing_anywhere
):
    sections = {"Notes": LIMIT + ONE + SIGNED, "Inks": THREE + FOUR + SIGNED}
    order = sorted(sections, key=lambda name: name == last)
    old = LAST + "".join(f"\n## {name}\n\n{sections[name]}" for name in order)
    kept = f"{LAST}\n## Inks\n\n{THREE}{FOUR}"
    assert landed(make_repo, old, old + INK) == kept + "\n## Notes\n\n" * (last == "Notes") + INK


def test_a_change_inside_a_removed_section_keeps_its_heading(make_repo):
    old = f"{LAST}\n## Notes\n\n{LIMIT}\n## Paper\n\n{THREE}"
    assert landed(make_repo, old, old.replace(LIMIT, FIVE)) == old.replace(LIMIT, FIVE)


@pytest.mark.parametrize(
    ("old", "change", "reason"),
    [
        (f"{TOP}{ONE}\n## Notes\n\n{ONE}", (f"Notes\n\n{ONE}", "Notes\n\n"), "no longer"),
        (TOP + ONE + LONG + TWO, ("by the door", "by the gate"), "only a part"),
        (
            f"{LAST}\n## Notes\n\n{SIGNED}{LIMIT}{SIGNED}{ONE}\n## Paper\n\n{THREE}",
            (ONE + "\n## Paper", ONE + INK + "\n## Paper"),
            "removed the section",
        ),
        (TOP + ONE + (SIGNED + LIMIT) * 3 + LONG + TWO, (LIMIT + LONG, FIVE + LONG), "all of its"),
    ],
)
@pytest.mark.usefixtures("removing_anywhere")
def test_a_diff_without_a_sure_place_is_refused_whole(make_repo, old, change, reason):
    root = ROOT.replace(LIMIT, LIMIT + LONG)
    repo = settled(make_repo, SKILL | {"s/SKILL.md": root, "s/a.md": old})
    patch = diff("s/b.md", B, B + GLUE) + diff("s/a.md", old, old.replace(*change))
    assert reason in refusal(repo, patch)


def sharing(make_repo):
    shared = filler("shared", 40)
    routes = "".join(f"- For {name}, read [{name}]({name}.md).\n" for name in "abcdef")
    files = {
        f"s/{n}.md": f"# {n}\n\n## Rules\n\n- Never rush {n}.\n{shared}- Oil {n}.\n"
        for n in "abcdef"
    }
    repo = settled(make_repo, files | {"s/SKILL.md": f"# S\n\n{routes}"})
    assert "First read" in repo.read("s/a.md")
    return repo, files["s/a.md"], shared.splitlines(keepends=True)


def test_text_in_a_shared_module_is_not_changed_through_one_reader(make_repo):
    repo, old, shared = sharing(make_repo)
    assert "references/shared-rules.md" in refusal(
        repo, diff("s/a.md", old, old.replace(shared[0], ""))
    )


def test_a_diff_goes_around_the_line_that_reads_a_module(make_repo):
    repo, old, _ = sharing(make_repo)
    now = repo.read("s/a.md")
    update(repo, diff("s/a.md", old, old.replace("## Rules\n", "## Guidelines\n") + INK))
    assert repo.read("s/a.md") == now.replace("## Rules\n", "## Guidelines\n") + INK


def with_moved_section(make_repo):
    marker = "<!-- skillzip: if the job is a banner -->"
    old = ROOT + f"\n## If the job is a banner\n{marker}\n\n{filler('banner', 30)}"
    repo = settled(make_repo, SKILL | {"s/SKILL.md": old})
    (moved,) = (path for path in repo.files() if "references/" in path)
    return repo, old, moved


def test_a_change_of_text_in_a_moved_section_is_refused_with_its_new_place(make_repo):
    repo, old, moved = with_moved_section(make_repo)
    line = old.splitlines(keepends=True)[-9]
    assert moved[2:] in refusal(repo, diff("s/SKILL.md", old, old.replace(line, INK)))


@pytest.mark.parametrize(
    ("text", "follows"),
    [(INK, True), (f"\n## Paper\n\n{INK}", False), ("- Print `$ARGUMENTS` in red.\n", False)],
)
def test_an_append_follows_its_section_into_a_moved_section(make_repo, text, follows):
    repo, old, moved = with_moved_section(make_repo)
    update(repo, diff("s/SKILL.md", old, old + text))
    assert repo.read(moved if follows else "s/SKILL.md").endswith(text)


def test_a_merged_file_comes_back_to_be_patched(make_repo):
    root = "# Print\n\n- Read [posters](a.md).\n- See [posters](docs/a.md).\n"
    files = {"s/SKILL.md": root, "s/a.md": A, "s/docs/a.md": A}
    repo = settled(make_repo, files)
    assert "s/docs/a.md" not in repo.files()
    update(repo, f"## Spines\n\n{GLUE}", "--append", "docs/a.md")
    assert GLUE in repo.read("s/docs/a.md")
    assert GLUE not in repo.read("s/a.md")
    assert "[posters](docs/a.md)" in repo.read("s/SKILL.md")


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (INK, GLUE, INK + GLUE),
        (CHILD, GLUE, CHILD + GLUE),
        (f"\n## Paper\n\n{INK}", GLUE, f"{GLUE}\n## Paper\n\n{INK}"),
        (INK, f"\n## Paper\n\n{GLUE}", f"{INK}\n## Paper\n\n{GLUE}"),
        (INK, CHILD, CHILD + INK),
    ],
)
def test_two_appends_to_one_version_both_keep_their_meaning(make_repo, first, second, expected):
    repo = settled(make_repo)
    for text in (first, second):
        update(repo, diff("s/a.md", A, A + text))
    assert repo.read("s/a.md") == A + expected


def test_an_append_needs_no_context(make_repo):
    repo = make_repo(SKILL)
    update(repo, f"--- a.md\n+++ a.md\n@@ -16,0 +17 @@\n+{INK}")
    assert repo.read("s/a.md") == A + INK


def test_an_append_to_unknown_text_goes_to_the_end_and_says_so(make_repo):
    repo = settled(make_repo)
    assert "went to its end" in update(repo, diff("s/a.md", B, B + INK))["notices"][0]
    assert repo.read("s/a.md") == A + INK


@pytest.mark.parametrize(
    "saved",
    [str, lambda t: t.replace("\n", "\r\n"), lambda t: "\ufeff" + t, lambda t: t.rstrip("\n")],
    ids=["plain", "CRLF", "BOM", "no final newline"],
)
@pytest.mark.parametrize("patch_as_saved", [False, True])
def test_a_file_stays_as_it_was_saved(make_repo, saved, patch_as_saved):
    new = A.replace("# Posters", "# Bills") + INK
    repo = settled(make_repo, SKILL | {"s/a.md": saved(A)})
    sides = map(saved if patch_as_saved else str, (A, new))
    assert fates(update(repo, diff("s/a.md", *sides))) == ["extended"]
    assert repo.read("s/a.md") == saved(new)


@pytest.mark.parametrize(
    "names",
    [("a/s/a.md", "b/s/a.md"), ("a.md", "a.md"), ("a.md.orig", "a.md"), ("old/a.md", "new/a.md")],
)
def test_names_start_at_the_repository_or_the_bundle(make_repo, names):
    repo, hunk = make_repo(SKILL), diff("a.md", A, A + INK).partition("@@")[2]
    patch = "--- {}\n+++ {}\n@@".format(*names) + hunk
    update(repo, "\ufeff" + patch.replace("\n", "\r\n"))
    assert repo.read("s/a.md") == A + INK


def test_what_git_writes_is_taken(make_repo):
    repo = make_repo(SKILL | {"s/old.txt": "x\n", "s/run.sh": "echo 1\n"})
    repo.commit()
    repo.git("mv", "s/b.md", "s/书 b.md")
    new = {
        "s/old.txt": None,
        "s/new.sh": "echo 2\n",
        "s/a.md": A.replace("Rules\n\n", "Rules\n\n" + INK),
    }
    repo.write(new | {"s/SKILL.md": ROOT.replace("(b.md)", "(<书 b.md>)")})
    for name in ("run", "new"):
        os.chmod(repo.top / f"s/{name}.sh", 0o755)
    repo.commit()
    patch, expected = repo.git("format-patch", "-1", "-U0", "--stdout"), repo.files()
    repo.git("reset", "-q", "--hard", "HEAD^")
    update(repo, patch)
    assert repo.files() == expected
    assert all(os.access(repo.top / f"s/{name}.sh", os.X_OK) for name in ("run", "new"))


APPEND = diff("s/a.md", A, A + INK)


@pytest.mark.parametrize(
    ("files", "patch", "reason"),
    [
        ({}, "", "empty"),
        ({}, INK, "--append"),
        ({}, APPEND.encode("utf-16"), "not UTF-8"),
        ({}, APPEND + "+- One more.\n", "counted by no"),
        ({}, APPEND.replace(",4 @@", ",9 @@"), "not a valid unified diff"),
        ({}, APPEND + "A line that lost its sign.\n", "counted by no"),
        ({}, APPEND.replace("\n", "\r"), "lone carriage return"),
        ({}, APPEND + APPEND, "twice"),
        ({}, diff("s/a.md", B, INK), "has no line"),
        ({}, diff("s/c.md", A, B), "does not exist"),
        ({}, diff("s/a.md", None, B), "which exists"),
        ({}, diff("s/a.md", TOP, None), "doesn't show"),
        ({}, diff("s/SKILL.md", ROOT, None), "without a SKILL.md"),
        ({}, "--- a.md\n+++ a.md\n@@ -6,0 +7 @@\n+- New.\n", "no context"),
        ({"t/SKILL.md": "# T\n"}, diff("t/a.md", None, A), "outside the bundle"),
        ({}, diff("../a.md", None, A), "outside the bundle"),
        ({}, diff("s/.git/config", None, A), "no part of a skill"),
        ({"s/up": Link("..")}, diff("s/up/x.md", None, A), "symlink"),
        ({"s/skill.oms.sig": "x"}, APPEND, "signed"),
        ({"skillzip.toml": 'locked = ["s/a.md"]'}, APPEND, "config locks it"),
        ({"s/a.md": b"caf\xe9\n"}, APPEND, "not UTF-8"),
        ({"s/a.md": "x\n" + (ONE + TWO) * 3}, diff("s/a.md", ONE + TWO, INK + TWO), "3 places"),
    ],
)
def test_a_bad_patch_is_refused_with_the_reason(make_repo, files, patch, reason):
    assert reason in refusal(make_repo(SKILL | files), patch)


def test_text_is_appended_to_the_skill_that_was_named(make_repo):
    repo = make_repo(SKILL | {"s/sub/SKILL.md": "# Sub\n"})
    repo.report("update", "s/sub", "-", "--append", "SKILL.md", stdin=INK)
    assert repo.read("s/sub/SKILL.md") == skill("sub", f"# Sub\n\n{INK}")
