"""`skillzip-lint check`: exit codes, text, JSON, patches, and what becomes of its output."""

import os
import re
import subprocess
import sys

import pytest

from helpers import COMMAND, filler, skill
from skillzip_lint import __version__
from skillzip_lint.cli import output

pytestmark = pytest.mark.usefixtures("removing_from_short_lists")

RULE = "- Never send a draft to the printer before the author has signed it.\n"
CLEAN = {"s/SKILL.md": "# S\n"}
BROKEN = {"s/SKILL.md": "See [forms](form.md).\n", "s/forms.md": "<!-- skillzip: ignore-file -->\n"}
MENDABLE = {"s/SKILL.md": "See [forms](../../s/forms.md).\n", "s/forms.md": "# Forms\n"}
REPEATED = {"s/SKILL.md": f"## Rules\n\n{RULE}{RULE}"}
INFO = {"s/SKILL.md": "See [the notes](../notes.md).\n", "notes.md": "# Notes\n"}


@pytest.mark.parametrize(
    ("files", "args", "code"),
    [
        (CLEAN, [], 0),
        (CLEAN, ["check"], 0),
        (CLEAN, ["--diff"], 0),
        (CLEAN, ["--fix", "--exit-non-zero-on-fix"], 0),
        (BROKEN, [], 1),
        (BROKEN, ["--fix"], 1),
        (BROKEN, ["--fail-on", "never"], 0),
        (MENDABLE, ["--fix"], 0),
        (MENDABLE, ["--fix", "--exit-non-zero-on-fix"], 1),
        (REPEATED, [], 0),
        (REPEATED, ["--diff"], 1),
        (INFO, ["--fail-on", "warning"], 0),
        (INFO, ["--fail-on", "info"], 1),
        (CLEAN, ["--fix", "--diff"], 2),
        (CLEAN, ["--no-such-option"], 2),
        (CLEAN, ["--jobs", "0"], 2),
    ],
)
def test_exit_codes(make_repo, files, args, code):
    assert make_repo(files).run(*args).code == code


def test_a_finding_shows_its_place_and_a_suggestion(make_repo):
    assert make_repo(BROKEN).run().out.splitlines() == [
        "error[broken-link] `form.md` does not exist",
        " --> s/SKILL.md:5:13",
        "5 | See [forms](form.md).",
        "  |             ^^^^^^^",
        "  = help: did you mean `forms.md`?",
        "",
        "Checked 1 bundle: 1 error.",
    ]


def test_a_repeat_shows_the_other_copy_and_what_is_at_stake(make_repo):
    lines = make_repo(REPEATED).run().out.splitlines()
    assert lines[4:6] == [" ... s/SKILL.md:7:1 (this copy stays)", f"7 | {RULE[:-1]}"]
    assert lines[-1] == "Checked 1 bundle: 1 warning. [*] 1 fixable with --fix, saving 15 tokens."


@pytest.mark.parametrize(
    ("line", "shown", "indent"),
    [
        ("请看 [表](x.md)", "请看 [表](x.md)", 10),
        ("a\tb [c](x.md)", "a    b [c](x.md)", 11),
        (f"{'a' * 300} [b](x.md) {'c' * 300}", f"…{'a' * 55} [b](x.md) {'c' * 174}…", 61),
    ],
    ids=["wide characters", "a tab", "a long line"],
)
def test_the_marks_stand_under_what_is_meant(make_repo, line, shown, indent):
    lines = make_repo({"s/SKILL.md": line + "\n"}).run().out.splitlines()
    assert lines[2:4] == [f"5 | {shown}", f"  | {' ' * indent}^^^^"]


def test_info_is_counted_and_listed_on_request(make_repo):
    repo = make_repo(INFO)
    closing = "Checked 1 bundle: no errors or warnings, 1 info"
    assert repo.run().out == f"{closing} (--show-info lists them).\n"
    assert repo.run("--show-info").out.startswith("info[outside-bundle]")


def test_the_json_of_a_fix(make_repo):
    repo = make_repo({"x/s/SKILL.md": f"[a](gone.md)\n\n## Rules\n\n{RULE}{RULE}"})
    report = repo.report("--fix", cwd="x")
    (bundle,), (finding,), (edit,) = (report[key] for key in ("bundles", "findings", "edits"))
    assert (report["version"], bundle["path"], bundle["name"]) == (1, "s", "s")
    assert bundle["cost_before"]["activation"] - bundle["cost"]["activation"] == 15
    fields = ("rule", "severity", "path", "line", "column", "fixable", "related")
    assert [finding[key] for key in fields] == [
        "broken-link",
        "error",
        "s/SKILL.md",
        5,
        5,
        False,
        [],
    ]
    fields = ("rule", "path", "line", "tokens")
    assert [edit[key] for key in fields] == ["repeated-in-file", "s/SKILL.md", 10, 15]
    assert edit["witness"] == {"kind": "literal", "path": "s/SKILL.md", "line": 9}


def test_several_processes_give_the_same_report(make_repo):
    repo = make_repo({f"{name}/SKILL.md": REPEATED["s/SKILL.md"] for name in "abcd"})
    one, two = (repo.spawn("--diff", "--no-cache", "--jobs", jobs) for jobs in "12")
    assert one == two
    assert one.out.count("diff --git") == 5


BODY = f"## Rules\n\n{RULE}{filler('a', 2)}{RULE}{filler('b', 9)}{RULE}"
PATCHED = {
    "plain": {"s/a.md": BODY},
    "no final newline": {"s/a.md": BODY[:-1]},
    "CRLF and a BOM": {"s/a.md": "\ufeff" + BODY.replace("\n", "\r\n")},
    "lines that look like a patch": {"s/a.md": f"<!--\n--- a\n+++ b\n\\ c\x0c\u2028d\n-->\n{BODY}"},
    "odd names": {"s/a b.md": BODY, "s/规则.md": BODY, 's/"q".md': BODY},
}


@pytest.mark.parametrize("files", PATCHED.values(), ids=PATCHED)
def test_git_apply_makes_of_the_patch_what_a_fix_makes(make_repo, files):
    fixed, patched = (make_repo(files | {"s/SKILL.md": BODY}) for _ in range(2))
    assert len(fixed.fix("--select", "repeated-in-file")) == len(files) + 1
    before = patched.files()
    patch = patched.run("--diff", "--select", "repeated-in-file").out
    assert patched.files() == before
    patched.git("apply", "--whitespace=nowarn", stdin=patch.encode())
    assert patched.files() == fixed.files()


def test_a_patch_made_in_a_subfolder_says_where_to_apply_it(make_repo):
    repo = make_repo(REPEATED)
    at_top, below = repo.run("--diff"), repo.run("--diff", cwd="s")
    assert below.out == at_top.out
    assert below.err == at_top.err + "Apply the patch in .., where its paths start.\n"


def test_skill_text_cannot_steer_a_terminal_or_a_log(make_repo):
    body = "\x1b[2J\x07 \u202e ##[error] [a](gone.md)\n"
    repo = make_repo({"s/SKILL.md": body, "s/a\n::error::b.md": "x", "s/\x1b[1m.md": "x"})
    for args in ([], ["cost"], ["graph"], ["inspect"], ["--format", "json"]):
        assert not re.search(r"[\x1b\x07]|##\[|(?m:^\s*::)", repo.run(*args).out)
    assert "\u202e" not in repo.run().out


def test_output_is_utf8_in_any_locale(make_repo):
    env = {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    assert "`表.md` does not" in make_repo({"s/SKILL.md": "[a](表.md)\n"}).spawn(env=env).out


def in_terminal(repo, env):
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    subprocess.run(COMMAND, cwd=repo.top, stdout=theirs, env=os.environ | {"TERM": "xterm"} | env)
    try:
        return os.read(ours, 4096).decode()
    finally:
        os.close(ours)
        os.close(theirs)


@pytest.mark.parametrize(
    ("env", "has_colour"), [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)]
)
def test_colour_in_a_terminal(make_repo, env, has_colour):
    assert ("\x1b[" in in_terminal(make_repo(BROKEN), env)) == has_colour


def test_no_colour_in_a_pipe_unless_forced(make_repo):
    repo = make_repo(BROKEN)
    plain, forced = repo.run().out, repo.run(env={"FORCE_COLOR": "1"}).out
    assert forced != plain == re.sub(r"\x1b\[[\d;]*m", "", forced)


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_long_run_shows_progress_in_a_terminal_only(monkeypatch, capsys, is_terminal):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(output, "QUIET_SECONDS", -1)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    assert list(output.progress(iter("abc"), 3, "Checking")) == list("abc")
    shown = capsys.readouterr()
    assert (shown.out, "Checking" in shown.err) == ("", is_terminal)


@pytest.mark.parametrize(("args", "code"), [([], 1), (["--fix"], 0), (["cost"], 0)])
def test_a_closed_pipe_changes_nothing(make_repo, args, code):
    reader, writer = os.pipe()
    os.close(reader)
    top = make_repo(MENDABLE).top
    done = subprocess.run([*COMMAND, *args], cwd=top, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (code, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("args", [[], ["--diff"]])
def test_output_that_cannot_be_written_is_an_error(make_repo, args):
    with open("/dev/full", "w") as full:
        top = make_repo(MENDABLE).top
        done = subprocess.run([*COMMAND, *args], cwd=top, stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 2
    assert done.stderr == b"error: can't write the output: No space left on device\n"


def test_a_mistyped_command_gets_a_suggestion_unless_it_is_a_folder(make_repo):
    repo = make_repo(CLEAN)
    assert "Did you mean 'cost'?" in repo.run("costs").err
    assert repo.write({"costs/SKILL.md": skill("costs")}).run("costs").code == 0


def test_version(make_repo):
    assert make_repo().run("--version").out == f"skillzip-lint {__version__}\n"


def test_a_small_check_imports_nothing_that_is_slow_to_load(make_repo):
    files = {"a/SKILL.md": "See [b](b.md).\n", "a/b.md": "# B\n", "skillzip.toml": "hosts = []"}
    done = make_repo(files).spawn(env={"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in done.err.splitlines()}
    slow = "dataclasses hashlib inspect logging markdown_it pydantic rapidfuzz tiktoken"
    assert "pyromark" in loaded
    assert loaded.intersection(slow.split()) == set()
