import pytest

from helpers import Link, filler, skill


def verdicts(repo, rule=None):
    return [(f["rule"], f["severity"]) for f in repo.findings(rule=rule)]


def with_matter(make_repo, matter, folder="pdf"):
    return make_repo({f"{folder}/SKILL.md": f"---\n{matter}\n---\nText.\n"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# PDF\n", "there is no front matter"),
        ("\n---\nname: pdf\n---\n", "must start on the first line"),
        ("<!-- built -->\n---\nname: pdf\n---\n", "must start on the first line"),
        ("<!-- built -->\n\n---\n\n# PDF\n", "there is no front matter"),
        ("---\nname: pdf\n", "no closing `---`"),
        ("---\n- pdf\n---\n", "not a mapping"),
        ("---\nname: pdf\nname: pdf\n---\n", "stands twice"),
        ("---\nname: pdf\ndescription: 'Reads\n---\n", "not valid YAML"),
    ],
)
def test_unreadable_front_matter(make_repo, text, message):
    repo = make_repo({"pdf/SKILL.md": text.encode()})
    [finding] = repo.findings()
    assert (finding["rule"], finding["severity"]) == ("front-matter", "error")
    assert message in finding["message"]
    assert repo.fix() == {}


@pytest.mark.parametrize(
    ("files", "severity"),
    [
        (
            {"pdf/SKILL.md": "For scans, read ocr/SKILL.md.\n", "pdf/ocr/SKILL.md": b"# OCR\n"},
            "info",
        ),
        ({"pdf/SKILL.md": "Text.\n", "pdf/ocr/SKILL.md": b"# OCR\n"}, "error"),
        ({"SKILL.md": b"# Our skills\n", "pdf/SKILL.md": "Text.\n"}, "info"),
        ({"SKILL.md": b"# PDF\n"}, "error"),
    ],
)
def test_a_page_needs_no_front_matter(make_repo, files, severity):
    assert verdicts(make_repo(files), "front-matter") == [("front-matter", severity)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Use when: a PDF is open", '"Use when: a PDF is open"'),
        ('Use when: it\'s "open"', "'Use when: it''s \"open\"'"),
        ("Use when: a PDF\n  is open", '"Use when: a PDF\n  is open"'),
        ("处理 PDF。触发词: 表单", '"处理 PDF。触发词: 表单"'),
        ("PDFを読む。用途: 請求書", '"PDFを読む。用途: 請求書"'),
    ],
)
def test_a_value_with_a_colon_is_quoted(make_repo, before, after):
    repo = with_matter(make_repo, f"name: pdf\ndescription: {before}")
    assert repo.fix() == {"pdf/SKILL.md": f"---\nname: pdf\ndescription: {after}\n---\nText.\n"}
    assert repo.found() == []


@pytest.mark.parametrize(
    "line",
    [
        "tags: [forms, scans] Use when: a PDF is open",
        "tags: [forms, scans]]",
        "allowed-tools: [Read, Bash], Write",
        "allowed-tools: - Read\n  - Bash",
    ],
)
def test_a_list_is_not_quoted_whole(make_repo, line):
    repo = with_matter(make_repo, f"name: pdf\ndescription: Reads.\n{line}")
    assert (repo.fix(), verdicts(repo)) == ({}, [("front-matter", "error")])


def test_text_that_starts_with_a_bracket_is_quoted(make_repo):
    repo = with_matter(make_repo, "name: pdf\ndescription: Reads.\nargument-hint: [file] [page]")
    assert 'argument-hint: "[file] [page]"' in repo.fix()["pdf/SKILL.md"]


@pytest.mark.parametrize("value", ["Use when: open # or not", "Reads\n  license: MIT"])
def test_what_may_be_a_comment_or_a_key_is_not_quoted(make_repo, value):
    assert with_matter(make_repo, f"name: pdf\ndescription: {value}").fix() == {}


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("Triage issue #12 first", [("front-matter", "warning")]),
        ("", [("skill-description", "error")]),
        ("[a, b]", [("skill-description", "error")]),
        ("x" * 1025, [("skill-description", "error")]),
        ("Reads.\ncompatibility: " + "x" * 501, [("skill-description", "error")]),
        ("Reads PDFs. # keep this short", []),
        ("'Triage issue #12 first'", []),
        ("Writes C# at https://example.invalid/a#b", []),
        (">\n  Use when: a PDF\n  is open", []),
        ("读" * 1024, []),
        ("用途：請求書を読む", []),
    ],
)
def test_descriptions(make_repo, description, expected):
    assert verdicts(with_matter(make_repo, f"name: pdf\ndescription: {description}")) == expected


@pytest.mark.parametrize(
    ("folder", "name", "severities"),
    [
        ("pdf", "", ["error"]),
        ("pdf", "PDF Tools", ["error"]),
        ("pdf_tools", "pdf_tools", ["error"]),
        ("pdf--tools", "pdf--tools", ["error"]),
        ("pdf-", "pdf-", ["error"]),
        ("x" * 65, "x" * 65, ["error"]),
        ("2048", "2048", ["error"]),
        ("pdf", "pdf-tools", ["info"]),
        ("pdf-2", "pdf-2", []),
        ("x" * 64, "x" * 64, []),
        ("2048", "'2048'", []),
        ("表单填写", "表单填写", []),
        ("か\u3099いど", "がいど", []),
        (".", "any-name", []),
        ("pdf/skill", "pdf", []),
        ("pdf/skills", "pdf", []),
        ("samples/invalid", "Not A Name", []),
        ("_template", "your-skill", []),
        ("skill-skeleton", "[fill in]", []),
        ("letter-template", "letters", ["info"]),
    ],
)
def test_names(make_repo, folder, name, severities):
    repo = with_matter(make_repo, f"name: {name}\ndescription: Reads.", folder)
    assert verdicts(repo) == [("skill-name", severity) for severity in severities]


@pytest.mark.parametrize(
    ("body", "severities"),
    [
        ("```bash\nls\n\n## Rules\n\nBe brief.\n", ["warning"]),
        ("```markdown\n```bash\nls\n```\n```\n\nBe brief.\n", ["warning"]),
        ("~~~\nls\n```\n\n请保持简短。\n", ["warning"]),
        ("```bash\nls\n", ["info"]),
        ("## Choosing\n\n```\nScanned?\n  yes: OCR\n", ["info"]),
        ("**A talk:**\n\n```\nUser: Sign it.\n\n## Rules\n", ["warning"]),
        ("Done.\n\n```\n\nBe brief.\n", ["warning"]),
        ("<sample>\n\n```markdown\n```sh\nls\n```\n```\n</sample>\n\n---\n", ["info"]),
        ("```markdown\n# Report\n\n## Summary\n", ["info"]),
        ("```bash\nls\n```", []),
        ("````markdown\n```bash\nls\n```\n````\n\nBe brief.\n", []),
        ("1. List:\n   ```bash\n   ls\n   ```\n2. Stop.\n", []),
        ("```bash\r\nls\r\n```\r\n", []),
        ("Text.\n\n```\n", []),
    ],
)
def test_fences(make_repo, body, severities):
    found = verdicts(make_repo({"pdf/SKILL.md": body}))
    assert found == [("unclosed-fence", severity) for severity in severities]


LONG_TRIGGER = f"---\nname: pdf\ndescription: Reads.\nwhen_to_use: {'x' * 1531}\n---\n"
TWO_HOPS = {"pdf/SKILL.md": "See a.md.\n", "pdf/a.md": "See b.md.\n", "pdf/b.md": "B.\n"}


@pytest.mark.parametrize(
    ("host", "files", "place"),
    [
        ("claude-code", {"pdf/SKILL.md": LONG_TRIGGER}, "SKILL.md:3"),
        ("claude-code", {**TWO_HOPS, "pdf/b.md": "Go to `${CLAUDE_SKILL_DIR}`.\n"}, "b.md:1"),
        ("claude-ai", {"pdf/SKILL.md": LONG_TRIGGER}, "SKILL.md:4"),
        ("claude-ai", {"pdf/SKILL.md": "Text.\n", "pdf/ocr/SKILL.md": "Text.\n"}, "ocr/SKILL.md:1"),
        ("codex", {"pdf/SKILL.md": "\ufeff" + skill("pdf")}, "SKILL.md:1"),
        ("agentskills", {"pdf/SKILL.md": LONG_TRIGGER}, "SKILL.md:4"),
        ("claude-ai", {"pdf/SKILL.md": skill("pdf").replace("tasks", "<b>")}, "SKILL.md:3"),
        (
            "copilot",
            {"pdf/SKILL.md": skill("pdf").replace("s.\n", "s.\nargument-hint: [a]\n")},
            "SKILL.md:4",
        ),
        ("gemini", {"pdf/SKILL.md": "\ufeff" + skill("pdf")}, "SKILL.md:1"),
        ("gemini", {"pdf/SKILL.md": skill("pdf").replace("---", "--- ", 1)}, "SKILL.md:1"),
    ],
)
def test_a_hosts_limit_counts_only_if_the_host_is_named(make_repo, host, files, place):
    repo = make_repo(files)
    assert repo.found() == []
    repo.write({"skillzip.toml": f"hosts = ['{host}']\n"})
    assert repo.found() == [f"host-limit pdf/{place}"]


@pytest.mark.parametrize(
    ("files", "budget", "severities"),
    [
        ({"pdf/SKILL.md": filler(1, 400)}, "", ["warning"]),
        ({"pdf/SKILL.md": "每一页都要检查页码和页眉。" * 500}, "", ["warning"]),
        ({"pdf/SKILL.md": filler(1, 20)}, "activation = 100", ["error"]),
        ({"pdf/SKILL.md": "Text.\n"}, "catalog = 3", ["error"]),
        ({"pdf/SKILL.md": "See a.md.\n", "pdf/a.md": filler(1, 20)}, "path = 200", ["error"]),
        ({"pdf/SKILL.md": "See a.md.\n", "pdf/a.md": filler(1, 20)}, "deployment = 200", ["error"]),
        ({"pdf/SKILL.md": filler(1, 150)}, "", []),
        ({"pdf/SKILL.md": filler(1, 400)}, "activation = 20000", []),
        ({"pdf/SKILL.md": "See a.md.\n", "pdf/a.md": filler(1, 400)}, "", []),
        ({"pdf/SKILL.md": "Text.\n"}, "catalog = 100\npath = 100\ndeployment = 100", []),
    ],
)
def test_budgets(make_repo, files, budget, severities):
    repo = make_repo({**files, "skillzip.toml": f"[budget]\n{budget}\n"})
    assert [severity for _, severity in verdicts(repo, "over-budget")] == severities


@pytest.mark.parametrize(
    ("folder", "args", "is_checked"),
    [
        ("tests/fixtures/bad", (), False),
        ("tools/evals/run-1/bad", (), False),
        ("tests/fixtures/bad", ("tests",), True),
        ("tests/fixtures/bad", ("tests/fixtures/bad/SKILL.md",), True),
        ("skills/evals/bad", (), True),
        ("skills/tests", (), True),
    ],
)
def test_a_bundle_among_tests_may_be_wrong_on_purpose(make_repo, folder, args, is_checked):
    repo = make_repo({"pdf/SKILL.md": "Text.\n", f"{folder}/SKILL.md": b"No front matter.\n"})
    assert bool(repo.found(*args)) == is_checked


@pytest.mark.parametrize(("words", "severity"), [(5100, "info"), (5400, "warning")])
def test_a_body_just_over_the_advised_limit_is_information(make_repo, words, severity):
    repo = make_repo({"pdf/SKILL.md": "word " * words})
    assert verdicts(repo) == [("over-budget", severity)]


@pytest.mark.parametrize(
    ("files", "count"),
    [
        ({"pdf/ja/SKILL.md": skill("pdf")}, 0),
        ({"pdf/scan/SKILL.md": "Text.\n", "pdf/ocr": Link("scan")}, 0),
        ({"pdf/ja/SKILL.md": skill("forms")}, 1),
    ],
)
def test_the_names_of_variants_and_aliases(make_repo, files, count):
    assert len(make_repo({"pdf/SKILL.md": "Text.\n", **files}).findings(rule="skill-name")) == count


@pytest.mark.parametrize(
    ("folder", "last", "severities"),
    [
        ("gems", b"Text.\n", ["info"] * 4),
        ("gems", b"# The Tax Skill\n", ["info", "info", "info", "warning"]),
        ("skills", b"Text.\n", ["error"] * 4),
        ("gems", "Text.\n", ["error"] * 3),
    ],
)
def test_files_that_all_lack_front_matter_may_be_for_no_host(make_repo, folder, last, severities):
    files = {f"{folder}/{name}/SKILL.md": b"Text.\n" for name in "abc"}
    repo = make_repo({**files, f"{folder}/d/SKILL.md": last})
    assert [severity for _, severity in verdicts(repo)] == severities


@pytest.mark.parametrize(
    ("folder", "count"),
    [
        (".archived/pdf", 0),
        ("skills/archive/pdf", 0),
        ("pdf-workspace/iteration-2/run-1/outputs", 0),
        ("pdf-workspace/old-snapshot", 0),
        ("skills/SKILL_TEMPLATE", 0),
        ("skills/archive", 1),
        ("plugins/archive/skills/zip", 1),
        ("skills/team-workspace/pdf", 1),
        ("skills/snapshot", 1),
    ],
)
def test_a_skill_that_is_not_meant_to_be_listed(make_repo, folder, count):
    assert len(make_repo({f"{folder}/SKILL.md": b"Text.\n"}).findings()) == count


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"pdf/SKILL.md": "---\nname: {{KIND}}-reader\ndescription: Reads.\n---\n"}, []),
        ({"pdf/SKILL.md": b"Text.\n", "pdf/SKILL.md.meta.json": "{}"}, [("front-matter", "info")]),
    ],
)
def test_what_a_build_or_a_generator_completes(make_repo, files, expected):
    assert verdicts(make_repo(files)) == expected


@pytest.mark.parametrize(("title", "severity"), [("Fees | Docs", "info"), ("Fees", "warning")])
def test_a_copied_pages_fence_is_its_sites(make_repo, title, severity):
    page = f"---\ntitle: {title}\n---\n```sh\nls\n\n## Refunds\n"
    repo = make_repo({"pdf/SKILL.md": "See fees.md.\n", "pdf/fees.md": page})
    assert verdicts(repo) == [("unclosed-fence", severity)]


@pytest.mark.parametrize(
    ("folder", "name", "severities"),
    [
        ("pdf", "acme-pdf", ["info"]),
        ("pdf-2.1.0", "pdf", ["info"]),
        ("pdf", "pdf-forms", ["info"]),
        (".tpl", "[name]", []),
    ],
)
def test_a_name_that_differs_from_its_folder_on_purpose(make_repo, folder, name, severities):
    repo = make_repo({f"{folder}/SKILL.md": skill(name)})
    assert [each["severity"] for each in repo.findings(rule="skill-name")] == severities


def test_fences_that_only_a_tag_sets_out_of_step(make_repo):
    text = "<sample>\n```js\nfill();\n\nsign();\n```\n</sample>\n\n## Next\n\nSign it.\n"
    [finding] = make_repo({"pdf/SKILL.md": text}).findings(rule="unclosed-fence")
    assert (finding["severity"], finding["hint"]) == (
        "info",
        "put a blank line under the tag on line 5",
    )


@pytest.mark.parametrize(
    ("opening", "severity"), [("An auto-generated", "info"), ("Our", "warning")]
)
def test_the_anchors_of_a_generated_page(make_repo, opening, severity):
    page = f"# Flags\n\n{opening} list.\n\n- [Flags](#flags)\n- [Web](#web)\n"
    repo = make_repo({"pdf/SKILL.md": "See [flags](flags.md).\n", "pdf/flags.md": page})
    assert [each["severity"] for each in repo.findings(rule="broken-anchor")] == [severity]


@pytest.mark.parametrize(
    ("folder", "route", "severity"),
    [
        ("pdf", "See [notes](notes.md).", "warning"),
        ("pdf", "Text.", "info"),
        ("archived-skills/pdf", "See [notes](notes.md).", "info"),
    ],
)
def test_an_open_fence_matters_where_an_agent_reads_it(make_repo, folder, route, severity):
    notes = "# Notes\n\n```sh\nfill\n\n## Next\n\nSign it.\n"
    repo = make_repo({f"{folder}/SKILL.md": f"{route}\n", f"{folder}/notes.md": notes})
    assert [each["severity"] for each in repo.findings(rule="unclosed-fence")] == [severity]


@pytest.mark.parametrize("joined", ["disable_model_invocation: yes", "hidden: true", "os: [linux]"])
def test_a_setting_that_was_joined_to_the_description_is_not_quoted_into_it(make_repo, joined):
    repo = with_matter(make_repo, f"name: pdf\ndescription: Reads a form. {joined}")
    assert (repo.fix(), verdicts(repo)) == ({}, [("front-matter", "error")])
