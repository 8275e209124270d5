"""Bad input is named with its cause, is never written to, and stops no other bundle."""

import builtins
import errno
import os
import sys

import pytest

from helpers import Link, skill
from skillzip_lint.files import discovery
from skillzip_lint.files.tree import MAX_FILE_BYTES

RULE = "- Never send a draft to the printer before the author has signed it.\n"
FIXABLE = f"## Rules\n\n{RULE}{RULE}"
OTHER = {"z/SKILL.md": FIXABLE}
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))

UNREADABLE = {
    "Latin-1": (f"{FIXABLE}\nCafé\n".encode("latin-1"), "not UTF-8 (byte 0xe9 on line 6)"),
    "UTF-16": (FIXABLE.encode("utf-16"), "not UTF-8"),
    "UTF-16 without a BOM": (FIXABLE.encode("utf-16-le"), "NUL bytes"),
    "Shift JIS": ("# 規則\n".encode("shift_jis"), "not UTF-8"),
    "old Mac line ends": (FIXABLE.replace("\n", "\r").encode(), "lone carriage return"),
    "too large": (b"x" * (MAX_FILE_BYTES + 1), "over the size limit of 10 MiB"),
    "too deep": (b">" * 5000 + b" deep\n", "nested more than 100 levels"),
    "a symlink to nothing": (Link("none.md"), "symlink"),
}


def assert_named(repo, rule, path, cause):
    findings = repo.findings("s")
    assert [(f["rule"], f["severity"], f["path"]) for f in findings] == [(rule, "error", path)]
    assert cause in findings[0]["message"]
    assert repo.fix() == {"z/SKILL.md": skill("z", f"## Rules\n\n{RULE}")}


@pytest.mark.parametrize("path", ["s/SKILL.md", "s/a.md"])
@pytest.mark.parametrize(("content", "cause"), UNREADABLE.values(), ids=UNREADABLE)
def test_a_file_that_cannot_be_read(make_repo, path, content, cause):
    repo = make_repo(OTHER | {"s/SKILL.md": "[a](a.md)\n", path: content})
    assert_named(repo, "unreadable-file", path, cause)


@pytest.mark.parametrize(
    ("files", "path"),
    [
        ({"s/SKILL.md": Link("SKILL.md")}, "s/SKILL.md"),
        ({"s/SKILL.md": "[a](a.md)\n", "s/a.md": Link("a.md")}, "s/a.md"),
        ({"s/SKILL.md": "# S\n", "s/refs/up": Link("..")}, "s/refs/up"),
    ],
)
def test_a_symlink_loop(make_repo, files, path):
    assert_named(make_repo(OTHER | files), "unreadable-file", path, "symlink that loops")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_named_pipe_is_not_opened(make_repo):
    repo = make_repo(OTHER | {"s/SKILL.md": "[a](a.md)\n"})
    os.mkfifo(repo.top / "s/a.md")
    assert_named(repo, "unreadable-file", "s/a.md", "not a regular file")


@pytest.mark.parametrize(
    ("matter", "cause"),
    [
        ("name: [s\n", "expected ','"),
        ("name: s\n\tdescription: x\n", "tab"),
        ("name: s\nname: t\n", "stands twice"),
        ("- s\n", "not a mapping"),
        ("name: s\ndescription:\u00a0Pasted from a page.\n", "no-break space"),
        ("name: s\ndescription：排版。\n", "wide colon"),
        (BOMB, "aliases"),
        (f"name:\n  {'- ' * 40}x\n", "nested more than 32"),
        ("name: " + "[" * 9000 + "\n", "nest"),
        ("name: " + "s" * 70_000 + "\n", "size limit of 64 KiB"),
    ],
    ids=lambda text: text[:12],
)
def test_bad_front_matter(make_repo, matter, cause):
    repo = make_repo(OTHER | {"s/SKILL.md": f"---\n{matter}---\n# S\n"})
    assert_named(repo, "front-matter", "s/SKILL.md", cause)


@pytest.fixture
def deny(monkeypatch):
    """Root may read anything, so the system's refusal is simulated."""

    def refusing(real, ending):
        def call(path, *args, **named):
            if (
                str(path).endswith(ending)
                and "skillzip_lint" in sys._getframe(1).f_code.co_filename
            ):
                raise PermissionError(errno.EACCES, "Permission denied", path)
            return real(path, *args, **named)

        return call

    def deny(ending):
        for module, name in ((builtins, "open"), (os, "open"), (os, "scandir")):
            monkeypatch.setattr(module, name, refusing(getattr(module, name), ending))

    return deny


@pytest.mark.parametrize("path", ["s/SKILL.md", "s/refs/a.md", "s/refs"])
def test_no_permission(make_repo, deny, path):
    repo = make_repo(OTHER | {"s/SKILL.md": "[a](refs/a.md), `refs/a.md`\n", "s/refs/a.md": "A\n"})
    deny(f"/{path}")
    assert_named(repo, "unreadable-file", path, "permission denied")


def test_a_folder_that_cannot_be_searched_is_named(make_repo, deny):
    repo = make_repo(OTHER | {"closed/s/SKILL.md": "# S\n"})
    deny("/closed")
    run = repo.run()
    assert run.err == "warning: closed was not searched: permission denied\n"
    assert "Checked 1 bundle" in run.out


def test_too_many_files(make_repo, monkeypatch):
    monkeypatch.setattr(discovery, "MAX_BUNDLE_FILES", 3)
    repo = make_repo(OTHER | {"s/SKILL.md": FIXABLE} | {f"s/{n}.md": "x" for n in range(3)})
    assert_named(repo, "unreadable-file", "s/SKILL.md", "over the limit of 3 files")


def test_routes_that_cannot_be_read_strand_no_file_and_prove_no_witness(make_repo):
    root = f"## Rules\n\n{RULE}\n## Guides\n\n[a](a.md), [c](c.md)\n"
    files = {"s/SKILL.md": root, "s/a.md": b"\xff [b](b.md)", "s/b.md": "B\n"}
    repo = make_repo(OTHER | files | {"s/c.md": f"## Rules\n\n{RULE}- Always oil the press.\n"})
    assert repo.found("s") == ["unreadable-file s/a.md:1"]
    assert list(repo.fix()) == ["z/SKILL.md"]


@pytest.mark.parametrize("command", ["graph", "inspect"])
def test_a_command_on_one_unreadable_bundle_says_why(make_repo, command):
    run = make_repo({"s/SKILL.md": b"\xff"}).run(command)
    assert run.code == 2
    assert run.err.startswith("error: s/SKILL.md can't be read: it is not UTF-8")


def test_cost_says_what_it_could_not_count(make_repo):
    run = make_repo(OTHER | {"s/SKILL.md": b"\xff"}).run("cost")
    assert run.err.startswith("warning: s/SKILL.md can't be read")
    assert "Measured 2 bundles" in run.out


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
@pytest.mark.parametrize("args", [[], ["--format", "json"], ["--fix"], ["cost"], ["graph"]])
def test_a_file_name_that_is_not_utf8(make_repo, args):
    run = make_repo({"s/SKILL.md": FIXABLE, "s/caf\udce9.md": FIXABLE}).spawn(*args)
    assert (run.code, run.err) == (0, "")
    assert "caf" in run.out


def test_a_path_through_thousands_of_folders_leads_nowhere(make_repo):
    repo = make_repo({"s/SKILL.md": skill("s", f"[a]({'a/' * 1200}b.md) or {'b/' * 1200}c.md\n")})
    assert [finding["rule"] for finding in repo.findings("s")] == ["broken-link"]
