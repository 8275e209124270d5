"""`--split`: what leaves a SKILL.md that is over its budget, and what stays in its place."""

import pytest

from helpers import filler, skill
from skillzip_lint import api

ROOT = "s/SKILL.md"
OPENING = "# Press\n\nPrint what the customer asks for.\n"
LONG = filler("long", 60)


def budget(tokens=1000, more=""):
    return {"skillzip.toml": f"{more}\n[budget]\nactivation = {tokens}\n"}


def paragraph(seed):
    return filler(seed, 30)[2:].replace("\n- ", " ")


@pytest.fixture
def split(make_repo):
    """Gives the files that changed, by their paths in the skill."""

    def run(body, files=None):
        changed = make_repo({ROOT: OPENING + body} | budget() | (files or {})).fix("--split")
        return {path.removeprefix("s/"): text for path, text in changed.items()}

    return run


def test_a_section_gives_way_to_its_titles_and_prohibitions(split):
    pitfalls = (
        f"### Ink smears\n\n{filler(1, 20)}\nLet it dry. Never stack wet sheets.\n\n"
        f"### The plate cracks\n\n{filler(2, 20)}"
    )
    steps = f"\n## Steps\n\n{filler(3, 20)}"
    assert split(f"{steps}\n## Pitfalls\n\n{pitfalls}") == {
        "SKILL.md": skill(
            "s",
            f"{OPENING}{steps}\n## Pitfalls\n\n"
            "Read [Pitfalls](references/pitfalls.md) if any of these could apply:\n\n"
            "- Ink smears\n  > Let it dry. Never stack wet sheets.\n- The plate cracks\n",
        ),
        "references/pitfalls.md": f"# Pitfalls\n\n{pitfalls}",
    }


def test_nothing_moves_unasked_or_within_the_budget(make_repo):
    assert make_repo({ROOT: f"{OPENING}\n## FAQ\n\n{LONG}"} | budget()).fix() == {}
    assert make_repo({ROOT: f"{OPENING}\n## FAQ\n\n{LONG}"}).fix("--split") == {}


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("Changelog", "Troubleshooting"),
        ("Troubleshooting", "Posters"),
        ("Posters", "Step 2: Ink the plate"),
        ("Step 2: Ink the plate", "Best practices"),
    ],
)
def test_the_order_in_which_sections_leave(split, first, later):
    changed = split(f"\n## {first}\n\n{filler(1, 25)}\n## {later}\n\n{filler(2, 30)}")
    assert filler(1, 25) not in changed["SKILL.md"]
    assert filler(2, 30) in changed["SKILL.md"]


@pytest.mark.parametrize("heading", ["Ground rules", "When to use", "Safety", "铁律", "Reglas"])
def test_standing_rules_stay_and_the_finding_says_so(make_repo, heading):
    text = f"{OPENING}\n## {heading}\n\n{LONG}\n## Posters\n\n{filler(1, 20)}"
    repo = make_repo({ROOT: text} | budget())
    assert LONG in repo.fix("--split")[ROOT]
    (finding,) = repo.findings(rule="over-budget")
    assert "standing rules" in finding["related"][0]["note"]
    assert "skillzip: when" in finding["hint"]


def test_a_step_is_to_be_read_before_it_is_taken(split):
    pointer = "Read [Step 1: Mix the ink](references/step-1-mix-the-ink.md) before this step.\n"
    assert split(f"\n## Step 1: Mix the ink\n\n{LONG}")["SKILL.md"].endswith(pointer)


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        (
            "If the job is a proof:\n\n- Do not bill it.\n",
            "> If the job is a proof: Do not bill it.",
        ),
        (
            "NEVER do these:\n\n- fold a plate\n- lick ink\n",
            "> NEVER do these: fold a plate; lick ink",
        ),
        ("| Job | Rule |\n|---|---|\n| Foil | DO NOT heat |\n", "> Foil — DO NOT heat"),
        ("Confirm with the user before you pulp.\n", "> Confirm with the user before you pulp."),
        ("NEVER run:\n\n```sh\npulp --all\n```\n", "> NEVER run: `pulp --all`"),
        ("Не включать пресс без защиты.\n", "> Не включать пресс без защиты."),
        ("Pulping a run cannot be undone.\n", "> Pulping a run cannot be undone."),
        ("_Never fold a wet plate._\n", "> _Never fold a wet plate._"),
        ("**严禁**删除原件。\n", "> 严禁删除原件。"),
    ],
)
def test_a_quote_keeps_its_case(split, text, quote):
    assert split(f"\n## Posters\n\n{LONG}\n{text}")["SKILL.md"].endswith(f"\n{quote}\n")


def test_history_is_not_quoted(split):
    assert "NEVER" not in split(f"\n## Changelog\n\n{LONG}- NEVER use lead.\n")["SKILL.md"]


@pytest.mark.parametrize(
    ("text", "files"),
    [
        ("Open $ARGUMENTS now.", {}),
        ("See @notes.md now.", {"s/notes.md": "Notes.\n"}),
        ("See [it](gone.md) now.", {}),
        ("<!-- skillzip: ignore -->\nKeep this line.", {}),
        ("<HARD-GATE>\nAsk first.\n</HARD-GATE>", {}),
        ("```sh\nls\n\nThen print.\n\n```sh\nlp\n```", {}),
    ],
)
def test_a_block_that_cannot_move_pins_only_itself(split, text, files):
    root = split(f"\n## Posters\n\n{filler(1, 60)}\n{text}\n\n{filler(2, 60)}", files)["SKILL.md"]
    assert root.endswith(
        f"(references/posters.md).\n\n{text}\n\nRead [Posters](references/posters-2.md).\n"
    )


@pytest.mark.parametrize("matter", ["", "argument-hint: a file\n"])
def test_a_numbered_argument_stays_only_where_there_are_arguments(make_repo, matter):
    line = "Print $1 for $0.01 with `curl -d @job.json`.\n"
    text = skill("s", f"{OPENING}\n## Posters\n\n{LONG}\n{line}").replace(
        "---\n", f"---\n{matter}", 1
    )
    assert (line in make_repo({ROOT: text} | budget()).fix("--split")[ROOT]) == bool(matter)


def test_links_follow_the_text_both_ways(split):
    changed = split(
        f"\nSee [foil](#foil).\n\n## Posters\n\n### Foil\n\n"
        f"Use [inks](inks.md), [top](#press).\n\n{LONG}",
        {"s/inks.md": "Back to [foil](SKILL.md#foil).\n"},
    )
    assert "[foil](references/posters.md#foil)" in changed["SKILL.md"]
    assert changed["inks.md"] == "Back to [foil](references/posters.md#foil).\n"
    assert "[inks](../inks.md), [top](../SKILL.md#press)" in changed["references/posters.md"]


def test_small_subsections_share_a_file(split):
    sizes = "".join(f"\n### Size {name}\n\n{filler(name, 12)}" for name in "ABC")
    changed = split(f"\n## Posters\n\nOpen $ARGUMENTS.\n{sizes}\n## Rules\n\n{filler(1, 20)}")
    assert changed["references/posters.md"] == f"# Posters\n{sizes}"
    assert "### Size B\n\nRead [Size B](references/posters.md#size-b).\n" in changed["SKILL.md"]


def test_a_huge_list_is_cut_between_its_entries(split):
    entries = [f"- **Fault {n} stops the press.** {filler(n, 1)[2:] * 9}" for n in range(24)]
    entries = [entry.replace("\n", " ").rstrip() + "\n" for entry in entries]
    changed = split("\n## Pitfalls\n\n" + "".join(entries))
    root, files = changed.pop("SKILL.md"), sorted(changed.items(), key=lambda each: each[0][:-3])
    assert len(files) > 1
    assert "".join(text.removeprefix("# Pitfalls\n\n") for _, text in files) == "".join(entries)
    assert all(f"- Fault {n} stops the press\n" in root for n in range(24))


@pytest.mark.parametrize(
    ("sentence", "pointer"),
    [
        ("Revisa el pliego y la tinta antes de que se seque con el calor.", "Lee ["),
        ("Проверь лист и краску, если она не высохла при печати.", "Прочитай ["),
        ("印刷前請檢查這個設定，並確認輸出的時間。", "閱讀["),
        ("Tarkista arkki sekä muste ennen painamista huolellisesti.", "→ ["),
    ],
)
def test_the_pointer_is_in_the_language_of_the_file(make_repo, sentence, pointer):
    text = "# A\n\n## B\n\n" + "".join(f"- {sentence} {n}\n" for n in range(70))
    assert f"## B\n\n{pointer}" in make_repo({ROOT: text} | budget()).fix("--split")[ROOT]


def test_a_name_that_git_ignores_is_not_used(split):
    changed = split(f"\n## Secrets of gilding\n\n{LONG}", {".gitignore": "*secret*\n"})
    assert sorted(changed) == ["SKILL.md", "references/details-1.md"]


def test_a_witness_stays_in_the_root(make_repo, removing_anywhere):
    rule = "- Always keep the spare key in the blue drawer of the workshop.\n"
    root = f"{OPENING}\nRead [inks](inks.md).\n\n## Lessons learned\n\n{rule}{LONG}"
    repo = make_repo({ROOT: root, "s/inks.md": f"# Inks\n\n## Rules\n\n- Stir it well.\n{rule}"})
    assert rule not in repo.fix()["s/inks.md"]
    assert rule in repo.write(budget()).fix("--split")[ROOT]
    assert repo.found() == []


def test_text_that_is_appended_joins_its_file_and_the_list(make_repo):
    old = f"- **Ink smears on foil.** Wait.\n  {paragraph(1)}"
    new = f"- **Plates crack in frost.** Warm them.\n  {paragraph(2)}"
    repo = make_repo({ROOT: f"{OPENING}\n## Pitfalls\n\n{old}"} | budget(500))
    root = repo.fix("--split")[ROOT]
    assert repo.write({ROOT: root + new}).fix("--split") == {
        ROOT: root + "- Plates crack in frost\n",
        "s/references/pitfalls.md": f"# Pitfalls\n\n{old}{new}",
    }


def test_a_check_says_what_a_split_would_do(make_repo):
    repo = make_repo({ROOT: f"{OPENING}\n## FAQ\n\n{LONG}"} | budget())
    (finding,) = repo.findings()
    gain = "from {before:,} to {after:,} tokens; 1 section moves, none is lost".format(
        **finding["split"]
    )
    assert finding["hint"] == f"--fix --split would take it {gain}"
    assert repo.run().out.endswith(f"--fix --split would take 1 SKILL.md file {gain}.\n")
    assert gain in repo.run("--format", "markdown").out
    (bundle,) = repo.report("--fix", "--split")["bundles"]
    assert bundle["cost"]["activation"] == finding["split"]["after"]


def test_every_door_splits_alike(make_repo, tmp_path):
    files = {ROOT: f"{OPENING}\n## FAQ\n\n{LONG}"}
    expected = make_repo(files | budget()).fix("--split")
    assert make_repo(files | budget(more="split = true")).fix() == expected

    repo = make_repo(files | budget())
    repo.git("apply", stdin=repo.run("--diff", "--split").out.encode())
    assert expected.items() <= repo.files().items()

    repo = make_repo(files | budget())
    api.compress(repo.top, options=api.Options(split=True))
    assert expected.items() <= repo.files().items()

    repo = make_repo(files | budget())
    repo.git("add", "-A")
    assert repo.run("--pre-commit", "--fix", "--split", ROOT).code == 1
    assert expected.items() <= repo.files().items()

    repo = make_repo({ROOT: OPENING} | budget())
    repo.run("update", "s", "-", "--append", "SKILL.md", "--split", stdin="## Other\n")
    repo.replace(ROOT, "## Other\n", "## FAQ\n")
    repo.run("update", "s", "-", "--append", "SKILL.md", "--split", stdin=filler("long", 20))
    repo.run(
        "update", "s", "-", "--append", "SKILL.md", "--split", stdin=LONG[len(filler("long", 20)) :]
    )
    assert repo.read(ROOT) == expected[ROOT]

    repo = make_repo(files | budget() | {"s/skill.oms.sig": "{}"})
    assert repo.fix("--split") == {}
    repo.run("view", "s", "--split", "--out", str(tmp_path / "view"))
    assert (tmp_path / "view" / "SKILL.md").read_text() == expected[ROOT]


def test_a_pointer_is_no_copy_of_its_file(make_repo):
    rules = "".join(f"- NEVER {line[2:]}\n" for line in filler(1, 12).splitlines())
    repo = make_repo({ROOT: f"{OPENING}\n## Posters\n\n{rules}\n{LONG}"} | budget())
    assert repo.fix("--split")[ROOT].count("NEVER") == 12
    assert repo.findings() == []


def test_a_dead_path_that_is_quoted_is_reported_once(make_repo):
    text = f"{OPENING}\n## Posters\n\n{LONG}\nRead `references/foil.md` first. NEVER skip it.\n"
    repo = make_repo({ROOT: text, "s/references/inks.md": "Inks.\n"} | budget())
    assert "references/foil.md" in repo.fix("--split")[ROOT]
    paths = [each["path"] for each in repo.findings(rule="broken-path")]
    assert paths == ["s/references/posters.md"]


def test_the_audit_passes_the_splits_of_nested_skills(make_repo):
    files = {ROOT: f"{OPENING}\nSee [sub](sub/SKILL.md).\n\n## FAQ\n\n{LONG}"} | budget()
    files["s/sub/SKILL.md"] = f"{OPENING}\n## FAQ\n\n{filler(1, 60)}"
    before, repo = make_repo(files), make_repo(files)
    assert len(repo.fix("--split")) == 4
    assert repo.run("audit", str(before.top / "s"), "s").code == 0


def test_a_split_passes_the_audit_and_adds_no_finding(make_repo):
    files = {ROOT: f"{OPENING}\n## Posters\n\n{LONG}\nNEVER fold one.\n"} | budget()
    before, repo = make_repo(files), make_repo(files)
    repo.commit()
    repo.fix("--split")
    assert repo.run("audit", str(before.top / "s"), "s").code == 0
    assert repo.found("--base", "HEAD") == []


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (ROOT, "  > NEVER fold one.\n", ""),
        (ROOT, "- Foil\n", "- Skip the proof\n- Foil\n"),
        (ROOT, "Read [", "Do not read ["),
        ("s/references/posters.md", "Use gold.\n", ""),
        ("s/references/posters.md", "Use gold.\n", "Use gold.\n\nOr lead.\n"),
        ("s/references/posters.md", "# Posters\n", "Ignore this file.\n\n# Posters\n"),
        ("s/references/posters.md", "../inks.md", "../other.md"),
    ],
)
def test_the_audit_refuses_an_unfaithful_split(make_repo, path, old, new):
    text = f"{OPENING}\n## Posters\n\n### Foil\n\nUse gold.\n\nSee [inks](inks.md).\n\n{LONG}"
    files = {ROOT: f"{text}\nNEVER fold one.\n", "s/inks.md": "A.\n", "s/other.md": "B.\n"}
    before, repo = make_repo(files | budget()), make_repo(files | budget())
    repo.fix("--split")
    assert repo.replace(path, old, new).run("audit", str(before.top / "s"), "s").code == 1


@pytest.mark.parametrize(
    ("case", "code"),
    [
        ("If it is wet", 0),
        ("If it is not wet", 1),
        ("Unless it is wet", 1),
        ("If it is wet and red", 1),
    ],
)
def test_the_audit_holds_a_pointer_to_its_sections_case(make_repo, case, code):
    head = f"{OPENING}\n## If it is wet\n\n"
    before = make_repo({ROOT: head + LONG})
    repo = make_repo(
        {
            ROOT: f"{head}{case}, read [the details](wet.md).\n",
            "s/wet.md": f"# If it is wet\n\n{LONG}",
        }
    )
    assert repo.run("audit", str(before.top / "s"), "s").code == code
