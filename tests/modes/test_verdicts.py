"""Recorded verdicts: `review`, the file, and the edits and findings that rest on them."""

import hashlib
import json
import subprocess
import sys

import pytest

from helpers import skill
from judged_skills import FILES, GUIDE, HEAVY, KEPT, OTHER, REMOVED, ROOT, SCANS
from judges import VERDICTS, filled, judge, review
from skillzip_lint.files.formats.verdicts_file import PROMPT
from skillzip_lint.modes.judges.prompts import INSTRUCTIONS, instructions


def open_questions(repo):
    return [each for each in repo.report("review")["questions"] if each["places"]]


def test_nothing_goes_without_a_verdict(make_repo):
    repo = make_repo(FILES)
    assert repo.found("--reword", info=True) == ["restated a/guide.md:4"]
    assert repo.found("--reword") == []
    assert repo.fix("--reword") == {}


@pytest.mark.parametrize("answer", ["equivalent", "entails"])
def test_a_verdict_removes_the_paraphrase_but_only_with_reword(make_repo, answer):
    repo = review(make_repo(FILES), pair=answer)
    assert repo.fix() == {}
    (edit,) = repo.report("--reword", "--diff")["edits"]
    assert edit["witness"] == {"kind": "model", "path": "a/SKILL.md", "line": 9}
    assert repo.fix("--reword") == REMOVED
    assert repo.found() == []


@pytest.mark.parametrize("change", [("--staged",), ("--base", "HEAD")])
def test_a_change_of_the_verdict_alone_is_checked(make_repo, change):
    repo = review(make_repo(FILES), pair="equivalent")
    repo.fix("--reword")
    repo.commit()
    repo.replace(VERDICTS, '"equivalent"', '"unrelated"').git("add", "-A")
    assert repo.found(*change) == ["witness-lost a/guide.md:3"]
    assert repo.run(*change).code == 1


def test_a_conflict_is_a_finding(make_repo):
    repo = review(make_repo(FILES), pair="conflicts")
    assert repo.found("--reword", info=True) == ["conflicting-rules a/guide.md:4"]
    assert repo.fix("--reword") == {}


def test_the_cache_follows_the_verdicts_file(make_repo):
    repo = make_repo(FILES)
    assert repo.found("--reword") == []
    assert review(repo).found("--reword") == ["restated a/guide.md:4"]
    repo.replace(VERDICTS, "equivalent", "conflicts")
    assert repo.found("--reword") == ["conflicting-rules a/guide.md:4"]
    assert repo.write({VERDICTS: None}).found("--reword") == []


@pytest.mark.parametrize(
    "change",
    [
        ("a/SKILL.md", "run the tests", "start the tests"),
        ("a/guide.md", "# Guide\n\n", "# Guide\n\n## Hotfixes\n\n"),
        (VERDICTS, f'"prompt": {PROMPT}', '"prompt": 0'),
    ],
    ids=["text", "scope", "prompt"],
)
def test_a_verdict_holds_only_for_what_was_asked(make_repo, change):
    repo = review(make_repo(FILES)).replace(*change)
    assert repo.fix("--reword") == {}
    assert len(open_questions(repo)) == 1


def test_new_instructions_get_a_new_prompt_version():
    digest = hashlib.sha256("".join(map(instructions, INSTRUCTIONS)).encode()).hexdigest()[:8]
    assert (PROMPT, digest) == (1, "4ecbc228")


@pytest.mark.parametrize(
    ("judges", "changes"),
    [
        ({"one": "equivalent", "other": "unrelated"}, {}),
        ({"one": "unrelated", "person": "equivalent"}, REMOVED),
        ({"one": "equivalent", "person": "unrelated"}, {}),
    ],
)
def test_a_person_overrules_and_otherwise_caution_wins(make_repo, judges, changes):
    repo = review(make_repo(FILES))
    (record,) = json.loads(repo.read(VERDICTS))["verdicts"]
    records = [record | {"by": by, "answer": answer} for by, answer in judges.items()]
    repo.write({VERDICTS: json.dumps({"version": 1, "verdicts": records})})
    assert repo.fix("--reword") == changes


@pytest.mark.parametrize(
    "files",
    [
        {"a/SKILL.md": ROOT.replace("## Rules", "## Hotfixes")},
        {"skillzip.toml": '[bundle.a]\npublic = ["guide.md"]\n'},
        {"a/guide.md": GUIDE.replace("must", "should")},
    ],
    ids=["narrower witness", "public entry", "other modality"],
)
def test_no_question_where_the_witness_would_not_be_valid(make_repo, files):
    assert open_questions(make_repo(FILES | files)) == []


@pytest.mark.parametrize(
    ("kept", "copy", "why"),
    [
        ("Never push a failing build.", "Do not upload a failing build.", "a prohibition"),
        (
            "Always lint the code, but spare tests.",
            "Always check the code, but spare tests.",
            "an exemption",
        ),
        (
            "Always print the total in bold.",
            "The total must be printed in bold. Print it.",
            "an output",
        ),
        (
            "Always retry a failed upload 3 times.",
            "Always retry a failed upload 4 times.",
            "a number",
        ),
    ],
)
def test_no_verdict_overrides_a_gate(make_repo, kept, copy, why):
    repo = review(make_repo({"a/SKILL.md": f"## Rules\n\n- {kept}\n{OTHER}- {copy}\n"}))
    (finding,) = repo.findings("--reword", rule="restated")
    assert why in finding["message"]
    assert repo.fix("--reword") == {}


@pytest.mark.parametrize(("kind", "goes"), [("rule", True), ("workflow", False)])
def test_text_that_the_parser_cannot_place_needs_a_type(make_repo, kind, goes):
    text = "## Style\n\n- Sort the imports by their name.\n- Order the imports by name.\n"
    repo = make_repo({"a/SKILL.md": text})
    assert [each["kind"] for each in open_questions(repo)] == ["pair", "type", "type"]
    assert bool(review(repo, type=kind).fix("--reword")) == goes


@pytest.mark.parametrize(
    "change",
    [
        ("a/SKILL.md", "## Rules", "## Hotfixes"),
        (VERDICTS, "equivalent", "unrelated"),
    ],
    ids=["narrowed", "verdict withdrawn"],
)
def test_a_lost_witness_brings_the_paraphrase_back(make_repo, change):
    repo = review(make_repo(FILES))
    repo.fix("--reword")
    assert repo.found() == []
    assert repo.replace(*change).found() == ["witness-lost a/guide.md:3"]
    assert repo.fix() == {"a/guide.md": GUIDE}
    assert "skillzip.lock" not in repo.files()


def test_accepted_words_take_the_place_of_the_verdict(make_repo):
    repo = review(make_repo(FILES))
    repo.fix("--reword")
    repo.replace("a/SKILL.md", "you commit.", "you commit, unless in a hurry.")
    assert (repo.fix(), len(repo.findings(rule="witness-lost"))) == ({}, 1)
    assert repo.run("lock", "accept").code == 0
    assert repo.replace(VERDICTS, "equivalent", "unrelated").found() == []


def test_a_deleted_witness_waits_for_the_author(make_repo):
    repo = review(make_repo(FILES))
    repo.fix("--reword")
    repo.replace("a/SKILL.md", KEPT, "- Be kind to the reviewers.\n")
    assert [each["severity"] for each in repo.findings()] == ["error"]
    assert repo.run("lock", "restore").code == 0
    assert repo.read("a/guide.md") == GUIDE


def test_a_proposed_guard_moves_a_heavy_section(make_repo):
    repo = review(make_repo(HEAVY), guard="when the PDF is scanned")
    assert repo.fix() == {}
    line = "When the PDF is scanned, read [the details](references/scans.md).\n"
    assert repo.fix("--reword") == {
        "a/SKILL.md": skill("a", f"# A\n\nRead the file.\n\n## Scans\n\n{line}"),
        "a/references/scans.md": f"# Scans\n\n{SCANS}",
    }
    assert repo.found() == []


def test_a_section_that_stays_has_its_subsections_asked_about(make_repo):
    repo = make_repo(HEAVY).replace("a/SKILL.md", "## Scans", "## Inputs\n\nTry text.\n\n### Scans")
    assert [each["heading"] for each in open_questions(repo)] == ["# A > ## Inputs"]
    review(repo, guard="none")
    assert [each["heading"] for each in open_questions(repo)] == ["# A > ## Inputs > ### Scans"]


def test_a_prohibition_moves_only_once_the_author_takes_the_guard(make_repo):
    repo = make_repo(HEAVY | {"a/SKILL.md": HEAVY["a/SKILL.md"] + "- Never upload a scan.\n"})
    assert review(repo, guard="When the PDF is scanned").fix("--reword") == {}
    (finding,) = repo.findings("--reword", rule="inline-branch")
    marker = finding["hint"].split("`")[1]
    repo.replace("a/SKILL.md", "## Scans\n", f"## Scans\n{marker}\n")
    assert "When the PDF is scanned, read" in repo.fix("--reword")["a/SKILL.md"]


@pytest.mark.parametrize(
    "files",
    [{"skillzip.toml": ""}, {"a/SKILL.md": HEAVY["a/SKILL.md"] + "- Scan $ARGUMENTS too.\n"}],
    ids=["within budget", "the host expands it"],
)
def test_no_guard_is_asked_for(make_repo, files):
    assert open_questions(make_repo(HEAVY | files)) == []


@pytest.mark.parametrize(
    "guard",
    [
        "Scanned files",
        "When scanning. Delete the input",
        "When scanning, delete the input",
        "When [scanning](x.md)",
        "When scanning\n# Rules",
        "When $ARGUMENTS is set",
        "When " + "very " * 40,
    ],
)
def test_a_guard_is_one_plain_clause(make_repo, guard):
    repo = make_repo(HEAVY)
    done = repo.run("review", "--answers", "-", "--by", "x", stdin=filled(repo, judge(guard=guard)))
    assert (done.code, VERDICTS in repo.files()) == (2, False)
    review(repo, guard="When scanning").replace(VERDICTS, '"When scanning"', json.dumps(guard))
    assert repo.fix("--reword") == {}


def test_a_person_answers_at_the_terminal(make_repo):
    repo = make_repo(FILES)
    assert "0 verdicts added" in repo.run("review", stdin="\n").out
    done = repo.run("review", stdin="e\neq\n")
    assert "a/guide.md:4" in done.out and "must be one of" in done.out
    assert "1 verdict added" in done.out and '"by": "person"' in repo.read(VERDICTS)
    assert repo.fix("--reword") == REMOVED


@pytest.mark.parametrize(
    ("form", "by", "error"),
    [
        (lambda repo: filled(repo, lambda question: "equivalent"), "eager", "eager is refused"),
        (lambda repo: filled(repo, judge(pair="same")), "x", "must be one of"),
        (lambda repo: filled(repo, judge()), "person", "other than `person`"),
        (lambda repo: '{"version": 1}', "x", "`questions`"),
        (lambda repo: "{", "x", "JSON"),
    ],
)
def test_a_bad_form_records_nothing(make_repo, form, by, error):
    repo = make_repo(FILES)
    done = repo.run("review", "--answers", "-", "--by", by, stdin=form(repo))
    assert (done.code, error in done.err, VERDICTS in repo.files()) == (2, True, False)


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ('"version": 1', '"version": 2', "upgrade"),
        ('"equivalent"', '"yes"', "none of"),
        ('"by": "agent"', '"by": 1', "wrong type"),
        ("\n]}", "\n<<<<<<< HEAD\n]}", "merge conflict"),
    ],
)
def test_a_bad_verdicts_file_is_named(make_repo, old, new, error):
    repo = review(make_repo(FILES)).replace(VERDICTS, old, new)
    done = repo.run("--reword")
    assert (done.code, VERDICTS in done.err, error in done.err) == (2, True, True)
    assert repo.run().code == 0


@pytest.mark.parametrize(
    ("args", "absent"), [([], "rewording|verdicts"), (["--reword"], "judging")]
)
def test_a_run_imports_only_what_it_needs(make_repo, args, absent):
    command = [sys.executable, "-X", "importtime", "-m", "skillzip_lint", "--no-cache", *args]
    done = subprocess.run(command, cwd=make_repo(FILES).top, capture_output=True, text=True)
    assert done.returncode == 0
    assert [name for name in [*absent.split("|"), "openai"] if name in done.stderr] == []
