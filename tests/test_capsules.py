"""`inline-branch`: which sections move to a file of their own, and what follows them."""

import pytest

from helpers import filler, skill

BODY = filler("body", 14)
CAPSULE = "s/references/if-the-scan-is-blurred.md"
POINTER = "If the scan is blurred, read [the details](references/if-the-scan-is-blurred.md).\n"


def root(section, heading="If the scan is blurred", before="Open the scan.", after=""):
    return f"# Scans\n\n{before}\n\n## {heading}\n\n{section}{after}"


def test_a_guarded_section_leaves_its_heading_and_one_line(make_repo):
    repo = make_repo({"s/SKILL.md": root(BODY, after="\n## Output\n\nSave it.\n")})
    assert repo.fix() == {
        "s/SKILL.md": skill("s", root(POINTER, after="\n## Output\n\nSave it.\n")),
        CAPSULE: f"# If the scan is blurred\n\n{BODY}",
    }
    assert "skillzip.lock" not in repo.files()


def test_moved_text_is_deferred_and_not_saved(make_repo):
    report = make_repo({"s/SKILL.md": root(BODY)}).report("--fix")
    ((edit,), (bundle,)) = report["edits"], report["bundles"]
    before, after = bundle["cost_before"], bundle["cost"]
    assert edit["tokens"] == 0
    assert edit["deferred"] == pytest.approx(before["activation"] - after["activation"], abs=2)
    assert after["deployment"] > before["deployment"]


@pytest.mark.parametrize(
    "heading",
    [
        "If `scan.cfg` is missing",
        "When the Upload Fails",
        "When adding a page:",
        "Unless the user has a licence",
        "For Gradle projects",
        "Troubleshooting",
        "**FAQ**",
        "如果扫描件模糊",
        "如果需要双面扫描",
        "スキャンが不鮮明な場合",
    ],
)
def test_guards(make_repo, heading):
    changed = make_repo({"s/SKILL.md": root(BODY, heading)}).fix()
    assert f"## {heading}\n" in changed.pop("s/SKILL.md")
    assert [text.endswith(BODY) for text in changed.values()] == [True]


@pytest.mark.parametrize(
    "heading",
    [
        "When to use",
        "When NOT to scan",
        "When this skill activates",
        "When a second pass is required",
        "When the archive policy applies",
        "When done",
        "When the index is written",
        "When should I rescan?",
        "When PNG vs when TIFF",
        "For each page",
        "For more information",
        "For AI agents",
        "For loops",
        "If statements",
        "Errors and troubleshooting",
        "Formatting",
        "Scanners",
        "当前状态",
        "常见问题",
        "For makers, for buyers",
        "When the user asks anything",
        "当你完成时",
        "当使用本技能时",
        "如果只记住一件事",
        "如果需要",
        "设置超时",
        "使うとき",
    ],
)
def test_headings_that_are_no_guard(make_repo, heading):
    assert make_repo({"s/SKILL.md": root(BODY, heading)}).fix() == {}


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"s/SKILL.md": root(BODY + "- Never delete the original.\n")}, "prohibition"),
        ({"s/SKILL.md": root(BODY + "- Do\n  **not** delete it.\n")}, "prohibition"),
        ({"s/SKILL.md": root(BODY + "\nSee `./a.md`.\n"), "s/a.md": "A.\n"}, "another file"),
        ({"s/SKILL.md": root(BODY, "If it is torn: don't tape it")}, "prohibition"),
        ({"s/SKILL.md": root(BODY + "- No guessing.\n")}, "prohibition"),
        ({"s/SKILL.md": root(BODY + "- 不要删除原件。\n")}, "prohibition"),
        ({"s/SKILL.md": root(BODY + "\nOpen $ARGUMENTS.\n")}, "expands `$ARGUMENTS`"),
        ({"s/SKILL.md": root(BODY + "\nSee [it](gone.md).\n")}, "is broken"),
        ({"s/SKILL.md": root(BODY + "\nSee it.[^1]\n\n[^1]: A note.\n")}, "footnotes"),
        ({"s/SKILL.md": root(BODY, before="<details>", after="\n</details>\n")}, "HTML"),
        ({"s/SKILL.md": root(BODY + "\nSee `../t/SKILL.md`.\n"), "t/SKILL.md": "T.\n"}, "another"),
        ({"s/SKILL.md": root(BODY), "s/references": "A file.\n"}, "is taken"),
        ({"s/SKILL.md": root(BODY), ".gitignore": "references/\n"}, "git ignores"),
        ({"s/SKILL.md": root(BODY), "skillzip.toml": "locked = ['s/references/**']"}, "locks"),
        *(
            ({"s/SKILL.md": root(BODY + "\n### Dpi\n\nRaise it.\n"), path: text}, "into it")
            for path, text in [
                ("s/README.md", "See [dpi](SKILL.md#dpi).\n"),
                ("README.md", "See [dpi](s/SKILL.md#dpi).\n"),
                ("t/SKILL.md", "See [dpi](../s/SKILL.md#dpi).\n"),
                ("s/help.json", '{"dpi": "SKILL.md#dpi"}'),
            ]
        ),
    ],
)
def test_sections_that_stay_say_why(make_repo, files, reason):
    repo = make_repo(files)
    (finding,) = repo.findings("s", rule="inline-branch")
    assert reason in finding["message"]
    assert not finding["fixable"]
    assert repo.fix("s") == {}


@pytest.mark.parametrize(
    "files",
    [
        {"s/SKILL.md": root(filler("short", 4))},
        {"s/SKILL.md": root(BODY), "skillzip.toml": "branch-probability = 0.9"},
        {"s/SKILL.md": root(BODY), "s/skill.oms.sig": "{}"},
        {"s/SKILL.md": root(BODY, before="<!-- skillzip: ignore -->")},
        {"s/SKILL.md": root(f"Rescan it when you want:\n\n{BODY}")},
        {"s/SKILL.md": root(BODY, before="```markdown\n```sh\nls\n```", after="\n```\n```\n")},
        {"s/SKILL.md": root(f"A scan is kept when it is sharp.\n\n{BODY}", "When a scan is kept")},
        {"s/SKILL.md": root(f"Rescan when:\n\n{BODY}")},
        {"s/SKILL.md": root(f"### If it is empty\n\n{BODY}", "Report template")},
        {"s/SKILL.md": "See [help](help.md).\n", "s/help.md": f"# Help\n\n## FAQ\n\n{BODY}"},
    ],
)
def test_nothing_to_report(make_repo, files):
    repo = make_repo(files)
    assert repo.findings(rule="inline-branch") == []
    assert repo.fix() == {}


@pytest.mark.parametrize(
    "line",
    [
        "The sizes don't match.",
        "The driver may not be installed.",
        "Clean the glass to avoid streaks.",
        "It prints `operation not permitted`.",
        "If you don't own a lens, borrow one.",
    ],
)
def test_a_negation_that_only_describes_is_no_prohibition(make_repo, line):
    assert line in make_repo({"s/SKILL.md": root(f"{BODY}- {line}\n")}).fix()[CAPSULE]


def test_the_marker_moves_any_section_and_becomes_its_guard(make_repo):
    section = f"- Never skip the preview.\n{BODY}"
    marked = f"# Scans\n\n## Azure\n<!-- skillzip: when deploying to Azure -->\n\n{section}"
    pointer = "When deploying to Azure, read [the details](references/azure.md)."
    assert make_repo({"s/SKILL.md": marked}).fix() == {
        "s/SKILL.md": skill("s", f"# Scans\n\n## Azure\n\n{pointer}\n"),
        "s/references/azure.md": f"# Azure\n\n{section}",
    }


def test_links_definitions_and_anchors_follow(make_repo):
    section = (
        "Use [codes](data/codes.md#latin), ![a page](<a page.png>), [dpi](#example), [both][b],\n"
        f"[mine][m] and [the top](#scans).\n\n{BODY}\n### Example\n\nRaise it.\n"
    )
    after = "\n## Example\n\nSee [both][b].\n\n[b]: data/codes.md\n[m]: https://example.com/m\n"
    repo = make_repo(
        {
            "s/SKILL.md": root(section, before="See [a](#example), [b](#example-1).", after=after),
            "s/data/codes.md": "# Latin\n\nBack to [dpi](../SKILL.md#example).\n",
            "s/a page.png": b"\x89PNG",
        }
    )
    changed = repo.fix()
    moved = "references/if-the-scan-is-blurred.md#example"
    assert changed["s/SKILL.md"] == skill(
        "s",
        root(
            POINTER,
            before=f"See [a]({moved}), [b](#example).",
            after="\n## Example\n\nSee [both][b].\n\n[b]: data/codes.md\n",
        ),
    )
    assert changed["s/data/codes.md"] == f"# Latin\n\nBack to [dpi](../{moved}).\n"
    assert changed[CAPSULE] == (
        "# If the scan is blurred\n\n"
        "Use [codes](../data/codes.md#latin), ![a page](<../a%20page.png>), [dpi](#example), "
        f"[both][b],\n[mine][m] and [the top](../SKILL.md#scans).\n\n{BODY}\n### Example\n\n"
        "Raise it.\n\n[b]: ../data/codes.md\n[m]: https://example.com/m\n"
    )
    assert repo.found() == []


def test_a_definition_that_moves_stays_for_the_text_that_needs_it(make_repo):
    section = (
        f"[site]: https://example.com\n\nOpen [the site][site].\n\n[x]: https://x.test\n\n{BODY}"
    )
    changed = make_repo({"s/SKILL.md": root(section, before="See [x] and [site].")}).fix()
    for text in changed.values():
        assert text.count("[site]: https://example.com") == text.count("[x]: https://x.test") == 1


def test_sections_that_link_into_each_other(make_repo):
    first = f"See [b](#sub-b).\n\n### Sub a\n\n{filler('a', 14)}"
    second = f"\n## If it is torn\n\nSee [a](#sub-a).\n\n### Sub b\n\n{filler('b', 14)}"
    repo = make_repo({"s/SKILL.md": root(first, after=second)})
    changed = repo.fix()
    assert "[b](if-it-is-torn.md#sub-b)" in changed[CAPSULE]
    assert "[a](if-the-scan-is-blurred.md#sub-a)" in changed["s/references/if-it-is-torn.md"]
    assert repo.found() == []


def test_a_footer_and_the_next_anchor_stay(make_repo):
    for rest in ("\n---\n\nFinish with a summary.\n", '\n<a id="next"></a>\n\n## Next\n\nGo.\n'):
        changed = make_repo({"s/SKILL.md": root(BODY, after=rest)}).fix()
        assert changed["s/SKILL.md"] == skill("s", root(POINTER, after=rest))


def test_prose_after_a_table_of_symptoms_stays(make_repo):
    table = "| Symptom |\n|---|\n" + "".join(f"| {line[2:]} |\n" for line in BODY.splitlines())
    rest = "\nThe scanner is driven over USB.\n"
    changed = make_repo({"s/SKILL.md": root(table + rest, "Troubleshooting")}).fix()
    assert changed["s/SKILL.md"].endswith(f"(references/troubleshooting.md).\n{rest}")
    assert changed["s/references/troubleshooting.md"].endswith(table)


def test_a_reference_and_a_nested_skill_get_capsules_at_home(make_repo):
    guide = f"# Guide\n\n{filler('g', 10)}\n## Troubleshooting\n\n{BODY}"
    files = {
        "s/SKILL.md": "Read [the guide](guides/ink.md), or use [sub](sub/SKILL.md).\n",
        "s/guides/ink.md": guide,
        "s/sub/SKILL.md": root(filler("sub", 14)),
    }
    changed = make_repo(files).fix()
    assert "(../references/ink-troubleshooting.md)" in changed["s/guides/ink.md"]
    assert changed["s/references/ink-troubleshooting.md"] == f"# Troubleshooting\n\n{BODY}"
    assert "s/sub/references/if-the-scan-is-blurred.md" in changed


def test_a_name_that_is_taken_or_spoken_of_is_not_used(make_repo):
    before = "The project keeps a `references/troubleshooting.md`."
    changed = make_repo({"s/SKILL.md": root(BODY, "Troubleshooting", before)}).fix()
    assert sorted(changed) == ["s/SKILL.md", "s/references/troubleshooting-details.md"]


def test_line_ends_bom_and_a_missing_final_newline_are_kept(make_repo):
    def saved(text):
        return "\ufeff" + text.rstrip("\n").replace("\n", "\r\n")

    changed = make_repo({"s/SKILL.md": saved(skill("s", root(BODY)))}).fix()
    assert changed["s/SKILL.md"] == saved(skill("s", root(POINTER)))
    assert changed[CAPSULE] == f"# If the scan is blurred\n\n{BODY}".replace("\n", "\r\n")


def test_the_line_is_in_the_language_of_the_file(make_repo):
    body = "".join(f"- 把第{n}页重新扫描一次，然后把结果保存到输出目录里面。\n" for n in range(12))
    changed = make_repo({"s/SKILL.md": f"# 扫描\n\n## 如果扫描件模糊\n\n{body}"}).fix()
    assert changed["s/SKILL.md"].endswith("模糊，阅读[详细说明](references/如果扫描件模糊.md)。\n")


def test_a_removal_in_a_moved_section_can_still_be_put_back(make_repo):
    rule = "- Always keep the page numbers of the original scan.\n"
    repo = make_repo(
        {"s/SKILL.md": root(BODY + rule, before=f"## Rules\n\n{rule}- Be brief, always.")}
    )
    assert rule not in repo.fix()[CAPSULE]
    repo.replace("s/SKILL.md", "## Rules", "## Old archives")
    assert repo.fix() == {CAPSULE: f"# If the scan is blurred\n\n{BODY}{rule}"}


def test_a_root_over_its_budget_is_told_how_to_move_each_section(make_repo):
    text = (
        f"# Scans\n\n## Colour\n\n{filler('a', 30)}\n## Tickets\n\nOpen $ARGUMENTS.\n\n"
        f"{filler('b', 20)}\n## Troubleshooting\n\n{BODY}"
    )
    repo = make_repo({"s/SKILL.md": text, "skillzip.toml": "[budget]\nactivation = 700\n"})
    (finding,) = repo.findings(rule="over-budget")
    colour, tickets, trouble = (place["note"] for place in finding["related"])
    assert "expands `$ARGUMENTS`" in tickets
    assert trouble.endswith("--fix moves it")
    repo.replace("s/SKILL.md", "## Colour\n", f"## Colour\n{colour.partition('to move it: ')[2]}\n")
    repo.fix()
    assert repo.found() == []
