"""`inline-branch`: which sections move to a file of their own, and what follows them."""

import pytest

from helpers import filler, skill

BODY = filler("body", 14)
MARKER = "<!-- skillzip: if the scan is blurred -->\n"
MOVED = "s/references/if-the-scan-is-blurred.md"
POINTER = "If the scan is blurred, read [the details](references/if-the-scan-is-blurred.md).\n"


def root(section, heading="If the scan is blurred", before="Open the scan.", after=""):
    marker = "" if section == POINTER else MARKER
    return f"# Scans\n\n{before}\n\n## {heading}\n{marker}\n{section}{after}"


def test_a_guarded_section_leaves_its_heading_and_one_line(make_repo):
    repo = make_repo({"s/SKILL.md": root(BODY, after="\n## Output\n\nSave it.\n")})
    assert repo.fix() == {
        "s/SKILL.md": skill("s", root(POINTER, after="\n## Output\n\nSave it.\n")),
        MOVED: f"# If the scan is blurred\n\n{BODY}",
    }
    assert "skillzip.lock" not in repo.files()


def test_moved_text_is_deferred_and_not_saved(make_repo):
    report = make_repo({"s/SKILL.md": root(BODY)}).report("--fix")
    ((edit,), (bundle,)) = report["edits"], report["bundles"]
    before, after = bundle["cost_before"], bundle["cost"]
    assert edit["tokens"] == 0
    assert edit["deferred"] == pytest.approx(before["activation"] - after["activation"], abs=2)
    assert after["deployment"] > before["deployment"]


@pytest.mark.parametrize("heading", ["If the scan is blurred", "Troubleshooting", "如果扫描件模糊"])
def test_no_section_moves_without_a_marker(make_repo, heading):
    repo = make_repo({"s/SKILL.md": root(BODY, heading).replace(MARKER, "")})
    assert repo.findings() == []
    assert repo.fix() == {}


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"s/SKILL.md": root(BODY + "\nSee `./a.md`.\n"), "s/a.md": "A.\n"}, "another file"),
        ({"s/SKILL.md": root(BODY + "\nOpen $ARGUMENTS.\n")}, "expands `$ARGUMENTS`"),
        ({"s/SKILL.md": root(BODY + "\nSee [it](gone.md).\n")}, "is broken"),
        ({"s/SKILL.md": root(BODY + "\nSee it.[^1]\n\n[^1]: A note.\n")}, "footnotes"),
        ({"s/SKILL.md": root(BODY, before="<details>", after="\n</details>\n")}, "HTML"),
        ({"s/SKILL.md": root(BODY + "\nSee `../t/SKILL.md`.\n"), "t/SKILL.md": "T.\n"}, "another"),
        ({"s/SKILL.md": root(BODY), "s/references": "A file.\n"}, "is taken"),
        ({"s/SKILL.md": root(BODY), ".gitignore": "references/\n"}, "git ignores"),
        (
            {
                "s/SKILL.md": root(BODY),
                "s/references/a.txt": "",
                "skillzip.toml": "locked = ['s/references/**']",
            },
            "locks",
        ),
        *(
            ({"s/SKILL.md": root(BODY + "\n### Dpi\n\n- Raise it.\n"), path: text}, "into it")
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
        {"s/SKILL.md": root(BODY, before="```markdown\n```sh\nls\n```", after="\n```\n```\n")},
    ],
)
def test_nothing_to_report(make_repo, files):
    repo = make_repo(files)
    assert repo.findings(rule="inline-branch") == []
    assert repo.fix() == {}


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
    assert changed[MOVED] == (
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
    second = f"\n## If it is torn\n{MARKER}\nSee [a](#sub-a).\n\n### Sub b\n\n{filler('b', 14)}"
    repo = make_repo({"s/SKILL.md": root(first, after=second)})
    changed = repo.fix()
    assert "[b](if-it-is-torn.md#sub-b)" in changed[MOVED]
    assert "[a](if-the-scan-is-blurred.md#sub-a)" in changed["s/references/if-it-is-torn.md"]
    assert repo.found() == []


def test_a_footer_and_the_next_anchor_stay(make_repo):
    for rest in ("\n---\n\nFinish with a summary.\n", '\n<a id="next"></a>\n\n## Next\n\nGo.\n'):
        changed = make_repo({"s/SKILL.md": root(BODY, after=rest)}).fix()
        assert changed["s/SKILL.md"] == skill("s", root(POINTER, after=rest))


def test_a_reference_and_a_nested_skill_get_new_files_at_home(make_repo):
    guide = f"# Guide\n\n{filler('g', 10)}\n## Troubleshooting\n{MARKER}\n{BODY}"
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
    assert changed[MOVED] == f"# If the scan is blurred\n\n{BODY}".replace("\n", "\r\n")


def test_the_line_is_in_the_language_of_the_file(make_repo):
    body = "".join(f"- 把第{n}页重新扫描一次，然后把结果保存到输出目录里面。\n" for n in range(12))
    marked = f"# 扫描\n\n## 如果扫描件模糊\n<!-- skillzip: 如果扫描件模糊 -->\n\n{body}"
    changed = make_repo({"s/SKILL.md": marked}).fix()
    assert changed["s/SKILL.md"].endswith("模糊，阅读[详细说明](references/如果扫描件模糊.md)。\n")


@pytest.mark.parametrize(
    ("item", "line"),
    [
        (
            "Escanea la página {} y guarda el resultado en la carpeta.",
            "lee [los detalles](references/ocr.md).",
        ),
        (
            "Отсканируй страницу {} и сохрани результат в папке.",
            "прочитай [подробности](references/ocr.md).",
        ),
        (
            "Scanne die Seite {} und speichere das Ergebnis mit den anderen.",
            "[→](references/ocr.md)",
        ),
        (
            "Pindai halaman {} lalu simpan hasilnya ke dalam folder keluaran.",
            "[→](references/ocr.md)",
        ),
    ],
)
def test_no_english_joins_the_marker_in_another_language(make_repo, item, line):
    body = "".join(f"- {item.format(n)}\n" for n in range(20))
    changed = make_repo(
        {"s/SKILL.md": f"# A\n\n## OCR\n<!-- skillzip: for OCR -->\n\n{body}"}
    ).fix()
    assert changed["s/SKILL.md"].endswith(f"\nFor OCR, {line}\n")


def test_a_removal_in_a_moved_section_can_still_be_put_back(make_repo, removing_anywhere):
    rule = "- Always keep the page numbers of the original scan.\n"
    repo = make_repo(
        {"s/SKILL.md": root(BODY + rule, before=f"## Rules\n\n{rule}- Be brief, always.")}
    )
    assert rule not in repo.fix()[MOVED]
    repo.replace("s/SKILL.md", "## Rules", "## Old archives")
    assert repo.fix() == {MOVED: f"# If the scan is blurred\n\n{BODY}{rule}"}


@pytest.mark.parametrize(
    ("parts", "moves"),
    [
        ({"after": "\n## Faxes\n\nKeep to the limits in the table above.\n"}, False),
        ({"after": "\n## Faxes\n\nKeep to the same limits.\n"}, False),
        ({"section": f"Load the sibling `.env`.\n\n{BODY}"}, False),
        ({"section": f"Skip the remaining sections.\n\n{BODY}"}, False),
        ({"heading": "Blur", "after": "\n## Faxes\n\nUse the blur table.\n"}, False),
        ({"before": "Pick a file from the references folder."}, False),
        ({"before": "Every scan keeps to the limits below."}, False),
        ({"section": f"Then skip the next section.\n\n{BODY}"}, False),
        ({"section": f"{BODY}\nDespués sigue los pasos de abajo.\n"}, False),
        ({"section": f"{BODY}\n**Rules for all scans**\n\nSave often.\n"}, False),
        ({"section": f"Run `fix.sh` from the folder of this file.\n\n{BODY}"}, False),
        ({"before": "Write your notes to `references/<topic>.md`."}, False),
        ({"section": f"{BODY}\nWhatever the scan, never fax it.\n"}, False),
        (
            {"section": f"1. Wipe.\n2. Scan.\n\n{BODY}", "after": "\n## Faxes\n\nDo step 2.\n"},
            False,
        ),
        ({"section": f"Do the deskew first.\n\n{BODY}", "after": "\n## Deskew\n\nTurn.\n"}, False),
        (
            {"section": f"{BODY}\n### Deskew\n\n- Turn.\n", "after": "\n## Fax\n\nDeskew it.\n"},
            False,
        ),
        ({"section": f"{BODY}\n### For every scan\n\n- Save often.\n"}, False),
        ({"section": f"{BODY}\n### Rules\n\n- Save often.\n"}, False),
        ({"before": "Each file in `references` is one scanner."}, False),
        ({"after": "\n## Faxes\n\nWipe them in the way already described.\n"}, False),
        ({"section": f"{BODY}\nWhichever it is, save.\n", "after": "\n## End\n\nStop.\n"}, False),
        ({"section": f"{BODY}\n<safety>\nAsk.\n</safety>\n", "after": "\n## End\n\nGo.\n"}, False),
        ({"after": "\n## Faxes\n\nThe limits are identical there.\n"}, False),
        (
            {"section": f'A "dry pass" is slow.\n\n{BODY}', "after": "\n## Fax\n\nDry pass.\n"},
            False,
        ),
        ({"section": f"Never fax, whichever scanner you use.\n\n{BODY}"}, False),
        ({"section": f"|a|\n|-|\n|1|\n\n{BODY}", "after": "\n## Fax\n\nUse the table.\n"}, False),
        ({"section": f"Set `DPI=300`.\n\n{BODY}", "after": "\n## Fax\n\nPass `$DPI`.\n"}, False),
        ({"section": f"Pick a DPI.\n\n{BODY}", "after": "\n## Fax\n\nPass `$DPI`.\n"}, False),
        ({"section": f"Keep to the limits below.\n\n{BODY}"}, True),
        ({"after": "\n## Faxes\n\n- Two pages.\n\nKeep to the limit above.\n"}, True),
    ],
)
def test_a_section_stays_if_its_marker_may_overlook_something(make_repo, parts, moves):
    repo = make_repo({"s/SKILL.md": root(**{"section": BODY} | parts)})
    assert [f["fixable"] for f in repo.findings(rule="inline-branch")] == [moves]
