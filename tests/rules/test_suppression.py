"""`<!-- skillzip: ignore -->` comments."""

import pytest

ONE, TWO = "See [one](one.md).", "See [two](two.md)."
OFF = "<!-- skillzip: ignore broken-link -->"

CASES = {
    "the next block": (f"{OFF}\n{ONE}\n\n{TWO}\n", ["two"]),
    "after a blank line": (f"{OFF}\n\n{ONE}\n\n{TWO}\n", ["two"]),
    "past another comment": (f"{OFF}\n\n<!-- why -->\n\n{ONE}\n\n{TWO}\n", ["two"]),
    "not the block before": (f"{ONE}\n\n{OFF}\n\n{TWO}\n", ["one"]),
    "a whole list": (f"{OFF}\n- {ONE}\n- {TWO}\n", []),
    "a whole table": (f"{OFF}\n\n| a |\n|---|\n| {ONE} |\n| {TWO} |\n", []),
    "its own item": (f"- {ONE} {OFF}\n- {TWO}\n", ["two"]),
    "its own paragraph": (f"{ONE} {OFF}\n\n{TWO}\n", ["two"]),
    "at the start of its item": (f"- {OFF} {ONE}\n- {TWO}\n", ["two"]),
    "between items": (f"- First.\n  {OFF}\n- {ONE}\n- {TWO}\n", ["two"]),
    "a heading, not its section": (f"{OFF}\n## Part\n\n{ONE}\n", ["one"]),
    "a family": (f"<!-- skillzip: ignore routing -->\n{ONE}\n", []),
    "several rules": (f"<!-- skillzip: ignore path-case, broken-link -->\n{ONE}\n", []),
    "no rule means all": (f"<!-- skillzip: ignore -->\n{ONE}\n", []),
    "all, with a reason": (f"<!-- skillzip: ignore -- the build makes it -->\n{ONE}\n", []),
    "odd spacing": (f"<!--skillzip:ignore\tbroken-link-->\n{ONE}\n", []),
    "CRLF": (f"{OFF}\r\n{ONE}\r\n\r\n{TWO}\r\n", ["two"]),
    "another rule": (f"<!-- skillzip: ignore path-case -->\n{ONE}\n", ["one"]),
    "a rule in the reason": (f"<!-- skillzip: ignore spec -- not routing -->\n{ONE}\n", ["one"]),
    "the file": (f"{ONE}\n\n{TWO}\n\n<!-- skillzip: ignore-file broken-link -->\n", []),
    "in a fence": (f"```\n<!-- skillzip: ignore-file -->\n```\n\n{ONE}\n", ["one"]),
    "in a code span": (f"Write `{OFF}`. {ONE}\n", ["one"]),
}


@pytest.mark.parametrize(("body", "left"), CASES.values(), ids=CASES)
def test_what_a_comment_silences(make_repo, body, left):
    findings = make_repo({"s/SKILL.md": body}).findings(rule="broken-link")
    assert [name for name in ("one", "two") if any(name in f["message"] for f in findings)] == left


def test_ignore_file_covers_its_own_file_only(make_repo):
    files = {"s/SKILL.md": "# S\n", "s/a.md": "<!-- skillzip: ignore-file -->\n", "s/b.md": "B\n"}
    assert make_repo(files).found() == ["unreachable-file s/b.md:1"]


RULE = "- Never send a draft to the printer before the author has signed it."


@pytest.mark.parametrize(
    "body",
    [
        f"{RULE}\n\n## Notes\n\n<!-- skillzip: ignore repeated-in-file -->\n{RULE}\n"
        "- Always count the sheets.\n",
        f"## Rules\n\n{RULE}\n{RULE}\n\n<!-- skillzip: ignore-file redundancy -->\n",
        f"{OFF}\nSee [it](../../s/a.md).\n",
    ],
)
def test_a_fix_keeps_off_what_is_silenced(make_repo, body):
    repo = make_repo({"s/SKILL.md": body, "s/a.md": "A\n"})
    assert repo.fix() == {}
    repo.write({"s/SKILL.md": body.replace("skillzip:", "")})
    assert list(repo.fix()) == ["s/SKILL.md"]
