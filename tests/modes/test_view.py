"""A view is a skill folder of its own, and its source keeps every byte."""

import itertools
import os
import shutil

import pytest

from helpers import Link, Repo, filler, skill
from interruptions import disturbed, kill_at
from patching import INK, ROOT, SIGNED, SKILL, A, B, settled, update
from skillzip_lint.edits.remove import copies
from skillzip_lint.files.discovery import VIEW_MANIFEST

pytestmark = pytest.mark.usefixtures("removing_from_short_lists")

REPEATING = SKILL | {"s/a.md": A + SIGNED}


@pytest.fixture
def out(tmp_path):
    return Repo(tmp_path / "views" / "s")


def view(repo, out, *args, bundle="s"):
    before = repo.files()
    report = repo.report("view", bundle, "--out", str(out.top), *args)
    assert repo.files() == before
    return report


def shown(out):
    return {path: text for path, text in out.files().items() if path != VIEW_MANIFEST}


def test_a_signed_bundle_is_compressed_in_its_view(make_repo, out):
    report = view(make_repo(REPEATING | {"s/skill.oms.sig": "signature"}), out)
    assert shown(out) == {"SKILL.md": ROOT, "a.md": A, "b.md": B}
    assert report["saved_per_run"] > 5
    assert "deployment" not in report["cost"]
    assert out.found(info=True) == []


@pytest.mark.parametrize(
    "extra",
    [
        {"skillzip.toml": 'locked = ["s/**"]'},
        {"s/entrypoints.json": '{"contracts": {"a.md": "public"}}'},
        {"t/SKILL.md": "See [a](../s/a.md).\n"},
    ],
    ids=["a lock", "another entry", "another skill"],
)
def test_what_holds_back_a_fix_does_not_hold_back_a_view(make_repo, out, extra):
    repo = make_repo(REPEATING | extra)
    assert repo.fix() == {}
    view(repo, out)
    assert out.read("a.md") == A


def test_a_template_and_an_ignored_rule_stay_verbatim(make_repo, out):
    config = '[per-file-ignores]\n"s/a.md" = ["covered-upstream"]'
    files = {"s/SKILL.md": ROOT + "\nUse [it](template.md).\n", "s/template.md": B + INK + SIGNED}
    view(make_repo(REPEATING | files | {"skillzip.toml": config}), out)
    assert (out.read("a.md"), out.read("template.md")) == (A + SIGNED, B + INK + SIGNED)


def test_the_closure_holds_scripts_their_helpers_and_modes(make_repo, out):
    needed = {
        "s/SKILL.md": "Run `scripts/run.py` with [the logo](logo.png).\n",
        "s/scripts/run.py": "from tools import fold\n",
        "s/scripts/tools/__init__.py": "",
        "s/scripts/tools/fold.py": "",
        "s/requirements.txt": "",
        "s/LICENSE": "",
        "s/agents/openai.yaml": "",
        "s/logo.png": Link("../logo.png"),
    }
    others = dict.fromkeys(["s/.notes.py", "s/tests/test_a.py", "s/README.md"], "")
    repo = make_repo(needed | others | {"logo.png": b"\x89PNG\0"})
    os.chmod(repo.top / "s/scripts/run.py", 0o755)
    assert view(repo, out)["files"] == sorted(path[2:] for path in needed)
    assert os.access(out.top / "scripts/run.py", os.X_OK)
    assert out.read("logo.png") == repo.read("logo.png")


def test_a_nested_skill_takes_its_parents_files_along(make_repo, out):
    body = "See [a](../a.md#rules), [o](own.md), [t](../../t/SKILL.md). Run `scripts/go.sh`.\n"
    files = {"s/sub/SKILL.md": body, "s/sub/own.md": "Back to [it](../sub/SKILL.md).\n"}
    repo = make_repo(SKILL | files | {"s/scripts/go.sh": "", "t/SKILL.md": "# T\n"})
    report = view(repo, out, "--entry", "sub")
    assert shown(out) == {
        "SKILL.md": skill("sub", body.replace("../a.md", "s/a.md").replace("`scr", "`s/scr")),
        "own.md": "Back to [it](SKILL.md).\n",
        "s/a.md": A,
        "s/b.md": B,
        "s/scripts/go.sh": "",
    }
    assert report["lacking"] == ["t/SKILL.md"]
    assert view(repo, out, bundle="s/sub")["written"] == []


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("[a](/skills/s/a.md)", "[a](a.md)"),
        ("[a](../s/a.md)", "[a](a.md)"),
        ("`skills/s/a.md`", "`a.md`"),
        ("`${CLAUDE_PLUGIN_ROOT}/skills/s/a.md`", "`${CLAUDE_SKILL_DIR}/a.md`"),
        ("`${CLAUDE_SKILL_DIR}/a.md`", "`${CLAUDE_SKILL_DIR}/a.md`"),
        ("[a](./a.md)", "[a](./a.md)"),
    ],
)
def test_paths_through_the_repository_are_made_the_skills_own(make_repo, out, written, expected):
    view(
        make_repo({"skills/s/SKILL.md": f"Read {written}.\n", "skills/s/a.md": A}),
        out,
        bundle="skills/s",
    )
    assert out.read("SKILL.md") == skill("s", f"Read {expected}.\n")


def test_a_file_of_a_skill_that_is_only_named_is_lacking(make_repo, out):
    files = {"s/SKILL.md": "See `references/x.md` of the ink skill.\n", "ink/SKILL.md": "# Ink\n"}
    repo = make_repo(files | {"ink/references/x.md": A})
    assert view(repo, out)["lacking"] == ["ink/references/x.md"]


def test_what_a_script_takes_from_the_parent_skill_is_lacking(make_repo, out):
    files = {"s/sub/SKILL.md": "Run `go.sh`.\n", "s/sub/go.sh": ". ../common.sh\n"}
    report = view(make_repo(SKILL | files | {"s/common.sh": ""}), out, "--entry", "sub")
    assert (report["files"], report["lacking"]) == (["SKILL.md", "go.sh"], ["s/common.sh"])


def test_a_public_reference_gets_a_skill_file_that_leads_to_it(make_repo, out):
    repo = make_repo(REPEATING | {"skillzip.toml": '[bundle.s]\npublic = ["a.md"]'})
    assert view(repo, out, "--entry", "a.md")["files"] == ["SKILL.md", "a.md"]
    assert out.read("a.md") == A + SIGNED
    assert out.read("SKILL.md").endswith("---\nRead [a.md](a.md).\n")
    assert out.found("--fail-on", "never", "--ignore", "skill-name") == []


@pytest.mark.parametrize(
    ("entry", "line"),
    [
        ("a.md", "# Print\n\nRead all of this file, then [a.md](a.md).\n\n##"),
        ("sub/SKILL.md", "Read [SKILL.md](s/SKILL.md) before you start."),
    ],
)
def test_a_conditional_entry_is_sent_to_its_context(make_repo, out, entry, line):
    config = f'[bundle.s]\nconditional = {{ "{entry}" = ["SKILL.md"] }}'
    repo = make_repo(SKILL | {"s/sub/SKILL.md": "# Sub\n", "skillzip.toml": config})
    view(repo, out, "--entry", entry)
    assert line in out.read("SKILL.md")
    assert SIGNED in "".join(shown(out).values())
    assert out.found("--select", "routing,reachability") == []


def test_a_copy_whose_witness_was_lost_is_back_in_the_view(make_repo, out):
    repo = settled(make_repo, REPEATING).replace("s/SKILL.md", "## Rules", "## Books")
    view(repo, out)
    assert out.read("a.md") == A + SIGNED


def test_a_failed_audit_gives_the_verbatim_closure(make_repo, out, monkeypatch):
    def greedy(*args, real=copies.removal_edit):
        edit = real(*args)
        (splice,) = edit.splices
        return edit._replace(splices=(splice._replace(start=len("# Posters\n\n## Rules\n\n")),))

    monkeypatch.setattr(copies, "removal_edit", greedy)
    repo = make_repo(REPEATING)
    run = repo.run("view", "s", "--out", str(out.top))
    assert "Nothing was compressed, because the audit refused" in run.out
    assert "refused by the audit; the audit refused the fix: " in repo.run("--fix").out
    assert out.read("a.md") == A + SIGNED


def test_a_view_is_recalled_until_what_it_is_made_of_changes(make_repo, out):
    repo = settled(make_repo, SKILL | {"s/sub/SKILL.md": "# Sub\n"})

    def again(*args):
        report = view(repo, out, *args)
        return report["cached"], report["written"]

    assert again() == (False, ["SKILL.md", "a.md", "b.md"])
    assert again() == (True, [])
    update(repo, INK, "--append", "sub/SKILL.md")
    assert again() == (True, [])
    update(repo, INK, "--append", "b.md")
    assert again() == (False, ["b.md"])
    repo.write({"skillzip.toml": 'tokenizer = "o200k_base"'})
    assert again() == again("--no-cache") == (False, [])
    shutil.rmtree(out.top)
    assert again() == (True, ["SKILL.md", "a.md", "b.md"])
    assert again("--entry", "sub") == (False, ["SKILL.md", "a.md", "b.md"])
    assert [*shown(out)] == ["SKILL.md"]


def test_nothing_that_a_view_did_not_write_is_replaced(make_repo, out):
    repo = make_repo(SKILL)

    def refusal(folder):
        run = repo.run("view", "s", "--out", str(folder))
        assert run.code == 2
        return run.err

    out.write({"notes.md": "mine"})
    assert "is not a view" in refusal(out.top)
    assert "can't write the view" in refusal(out.top / "notes.md")
    assert all("overlaps the bundle" in refusal(folder) for folder in ("s", "s/view", "."))
    out.write({"notes.md": None})
    view(repo, out)
    out.write({"a.md": A + INK, "notes.md": "mine"})
    assert "a.md was edited in the view" in refusal(out.top)
    out.write({"a.md": None})
    view(repo, out)
    assert (out.read("a.md"), out.read("notes.md")) == (A, "mine")
    out.write({VIEW_MANIFEST: '{"version": 2}'})
    assert "another release" in refusal(out.top)


@pytest.mark.parametrize(("entry", "cause"), [("a.md", "is private"), ("z.md", "does not exist")])
def test_only_an_entry_has_a_view(make_repo, out, entry, cause):
    run = make_repo(SKILL).run("view", "s", "--out", str(out.top), "--entry", entry)
    assert (run.code, out.top.exists()) == (2, False)
    assert f"{entry} {cause}" in run.err


def test_a_view_that_was_killed_is_finished_by_the_next(make_repo, out):
    repo = make_repo({"s/SKILL.md": f"Run `run.sh`.\n\n{filler(0, 1)}", "s/run.sh": "echo\n"})
    for step in itertools.count():
        outcome = disturbed(lambda: view(repo, out), kill_at(step))
        view(repo, out)
        assert shown(out) == {path[2:]: text for path, text in repo.files().items()}
        shutil.rmtree(out.top)
        if outcome == "done":
            break


@pytest.mark.parametrize(
    ("command", "script"),
    [
        ("`scripts/run.py`", 'importlib.import_module("fmt_" + kind)\n'),
        ("`python -m tool`", ""),
    ],
)
def test_a_file_that_a_script_may_name_as_it_runs_is_kept(make_repo, out, command, script):
    names = ["scripts/fmt_csv.py", "scripts/version.py", "vendor/six/x.py", "a.tmpl", "de.md"]
    files = {f"s/{name}": "# x\n" for name in names} | {"s/fr.md": B, "s/it.md": B}
    files |= {"s/SKILL.md": f"Run {command}.\n", "s/scripts/run.py": script}
    assert view(make_repo(files), out)["files"] == sorted(path[2:] for path in files)


def test_without_a_script_only_what_the_text_may_mean_is_kept(make_repo, out):
    files = {"s/SKILL.md": "Pick a theme, such as `ocean`.\n", "s/ocean.md": A, "s/stray.md": B}
    assert view(make_repo(files), out)["files"] == ["SKILL.md", "ocean.md"]
