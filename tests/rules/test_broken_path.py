import pytest

from helpers import Link, skill

OWN = {
    "pdf/references/forms.md": "Forms.\n",
    "pdf/scripts/fill.py": "",
    "pdf/scripts/flatten.py": "",
}
ROUTES = "Read `references/forms.md`. Run `scripts/fill.py`, then `scripts/flatten.py`.\n\n"
SHOWN = ("error", "warning")


def dead(repo, severities=("error", "warning", "info")):
    found = repo.findings(rule="broken-path")
    return [f["message"].split("`")[1] for f in found if f["severity"] in severities]


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("Read `references/scans.md` for scans.", "references/scans.md"),
        ("If the page is blank, follow references/scans.md to mend it.", "references/scans.md"),
        ("| Scans | `references/scans.md` |\n|---|---|", "references/scans.md"),
        ("```python\n# See references/scans.md\n```", "references/scans.md"),
        ("```bash\npython scripts/merge_pages.py a b\n```", "scripts/merge_pages.py"),
        ("Run `./scripts/merge_pages.py`.", "scripts/merge_pages.py"),
        ("Run `${CLAUDE_SKILL_DIR}/merge.py`.", "merge.py"),
        ("Run `{baseDir}/scripts/build.sh`.", "scripts/build.sh"),
        ("Run `node .claude/skills/pdf/scripts/find.js`.", "scripts/find.js"),
        ("Run `bash pdf/scripts/merge_pages.sh`.", "scripts/merge_pages.sh"),
        ("Run `python /mnt/skills/user/pdf/scripts/find.py`.", "scripts/find.py"),
        ("处理扫描件时，请阅读references/scans.md。", "references/scans.md"),
        ("スキャンの場合は`references/scans.md`を読むこと。", "references/scans.md"),
    ],
)
def test_a_dead_path_of_the_skill_is_an_error(make_repo, text, path):
    assert dead(make_repo({**OWN, "pdf/SKILL.md": f"{ROUTES}{text}\n"}), ["error"]) == [path]


@pytest.mark.parametrize(
    ("text", "severity", "reason"),
    [
        (
            "Run `{baseDir}/merge.py`.",
            "error",
            "the variable in front of it stands for this skill's folder",
        ),
        ("See `references/scans.md`.", "error", "the agent is told to read it"),
        ("Run `scripts/merge.py`.", "error", "the agent is told to run it"),
        ("- `references/scans.md`: scans", "error", "the skill lists it as one of its files"),
        ("Run `skills/pdf/merge.py`.", "warning", "its path starts at this skill's folder"),
        (
            "The limits come from `references/limits.md`, mostly.",
            "warning",
            "its path leads into one of the skill's own folders",
        ),
        (
            "- `scripts/fill.py`\n- `scripts/flatten.py`\n- `sizes.json`",
            "warning",
            "it is listed among files that the skill has",
        ),
        ("Use this skill's `cover.html`.", "warning", "the text says that it comes with the skill"),
        (
            "In the user's repository, run `scripts/merge.py`.",
            "info",
            "the text doesn't say whether it is the skill's file or the user's",
        ),
    ],
)
def test_the_message_gives_the_reason(make_repo, text, severity, reason):
    repo = make_repo({**OWN, "pdf/SKILL.md": f"{ROUTES}{text}\n"})
    [finding] = repo.findings(rule="broken-path")
    assert finding["severity"] == severity
    assert finding["message"].endswith(f"` does not exist, and {reason}")


@pytest.mark.parametrize(
    "text", ["Run `scripts/{}.py`.", "It wraps `scripts/{}.py`.", "Run `assets/{}.py`."]
)
def test_the_words_of_a_name_do_not_decide_the_severity(make_repo, text):
    severities = set()
    for name in ("merge_pages", "api_pages", "build", "setup", "test", "pdf", "REPORT_2026"):
        repo = make_repo({**OWN, "pdf/SKILL.md": f"{ROUTES}{text.format(name)}\n"})
        [finding] = repo.findings(rule="broken-path")
        severities.add(finding["severity"])
    assert len(severities) == 1


def test_many_dead_paths_into_folders_are_taken_for_a_projects(make_repo):
    text = "Edit `src/app.py` and `docs/api.md`.\n\nRun `scripts/merge.py`.\n"
    repo = make_repo({**OWN, "pdf/SKILL.md": ROUTES + text})
    assert dead(repo, ["info"]) == dead(repo) == ["scripts/merge.py"]


@pytest.mark.parametrize(
    ("files", "text", "path"),
    [
        (OWN, "- Page sizes: `~/.claude/skills/pdf/page-sizes.json`", "page-sizes.json"),
        (OWN, '> "Run `scripts/seed_rows.py` for me."', "scripts/seed_rows.py"),
        ({}, "Run `scripts/update_formula.py` with the token.", "scripts/update_formula.py"),
    ],
)
def test_less_evidence_makes_it_information(make_repo, files, text, path):
    repo = make_repo({**files, "pdf/SKILL.md": f"{ROUTES if files else ''}{text}\n"})
    assert (dead(repo, ["info"]), dead(repo, ["error"])) == ([path], [])


@pytest.mark.parametrize(
    "text",
    [
        "This part was moved to `references/scans.md`.",
        "Write the report using the layout in `references/layout.md`.",
        "The fields are listed in `references/fields.yaml`.",
        "Apply the export checklist in `references/export.md`.",
        "If there is no `plan.md`, make one from `references/plan-template.md`.",
        "Use the bundled `scripts/cover-page.py`.",
    ],
)
def test_a_dead_path_in_a_freer_sentence_is_reported(make_repo, text):
    repo = make_repo({**OWN, "pdf/SKILL.md": f"{ROUTES}{text}\n"})
    assert len(dead(repo, SHOWN)) == 1


@pytest.mark.parametrize(
    "text",
    [
        "```bash\nkubectl exec web -- node scripts/mend_rows.js\n```",
        "In the user's repository, run `scripts/sync_locales.py`.",
        "```bash\ngit clone https://example.invalid/x\ncd x\npython scripts/make_index.py\n```",
        "```\nscripts/load_rows.py:96  read_all()\n```",
        "Do not run `scripts/wipe_cache.sh` here.",
        "The release job wraps `scripts/publish.sh` in a retry.",
        "Settings: `scripts/settings.yaml`",
        "Run `node {baseDir}/dist/cli.mjs`.",
        "Write `import logo from './assets/logo.png'` instead.",
        "Version 2 renamed things, and `references/old.md` → `forms.md`.",
        "```sh\nfill --weights {baseDir}/assets/custom.yaml\n```",
        "Then see **page-craft** (`references/scans.md`).",
        "See `page-craft` → `references/scans.md` for more.",
        "Run `~/code/pdf/scripts/seed_test_data.py`.",
        "Future:\n\n- `references/scans.md`",
        "See `references/TOPIC.md` for details.",
        "This was taken from the retired `references/scans.md`.",
        "What was seen is in `{baseDir}/data/seen.json`.",
        "在项目目录下运行 `scripts/sync_locales.py`。",
    ],
)
def test_a_path_that_may_be_the_projects_is_no_error_or_warning(make_repo, text):
    assert dead(make_repo({**OWN, "pdf/SKILL.md": f"{ROUTES}{text}\n"}), SHOWN) == []


@pytest.mark.parametrize(
    "text",
    [
        "Edit `src/index.ts` and `docs/setup.md`.",
        "Read `package.json` and `company-context.md` first.",
        "See CONTRIBUTING.md, and see `/docs/scoring.md`.",
        "The bundled checker needs Node.js.",
        "Write the summary to `references/summary.md`.\n\nThen read `references/summary.md`.",
        "Create `scripts/nightly_job.py`.",
        "```bash\ncat > scripts/nightly_job.sh\n```\n\nRun `scripts/nightly_job.sh`.",
        "```bash\n# scripts/nightly_job.sh\necho hi\n```\n\nRun `scripts/nightly_job.sh`.",
        "Name guides after their topic, e.g. `references/finance.md`.",
        "Read `references/<topic>.md` or `references/phaseN.md` or `references/your-guide.md`.",
        "Read `references/local.md` if it exists.",
        "| File | Fate |\n|---|---|\n| `references/old-notes.md` | Removed |",
        "- **Example**: `scripts/rotate_pages.py` for rotation",
        "`references/roles.yaml` を新規作成する。",
        "Follow `references/local.md` when it exists.",
        "**错误**：`详见 native-notes.md`",
        'There is no separate `backlog.md`. Never write "see backlog.md".',
        "See `old-job-notes.md` in MEMORY.",
        "Load `~/.claude/skills/core/user/custom/pdf/PREFERENCES.md`.",
        "| Old APIs | `chart-expert-skill` (`references/axes.md`) |\n|---|---|",
        "After the outage, see `feedback_large_files.md`.",
        "```sh\nbash convert.sh assets/page1.drawio\n```",
        "See `references/forms.md::fields.ts`.",
        "```\ntasks/main.yml\ntemplates/nginx.conf.j2\n```",
        "Write `See [references/errors.md](references/errors.md)` less often.",
        "Oracle support: `references/oracle.md` (planned).",
        "Use the charts skill's `references/axes.md` and `references/colours.md`.",
        "Follow `references/axes.md` in the charts skill.",
        "```text\nHIGH scripts/some_tool.py:42\n```",
        "```markdown\nSee `references/scans.md`.\n```",
        "### ❌ Incorrect\n\n```bash\npython {baseDir}/scripts/fill.sh\n```",
        "<!-- references/scans.md -->",
        "The log is `{baseDir}/run.log`, and the key `{baseDir}/.env`.",
        "Then `references/scans.md` is read (gitignored).",
        "- `references/scans.md` (to be created)",
        "The original `references/scans.md` had more.",
        "Other skills keep their own `references/applied.md`.",
        "See `references/axes.md` in `chart-expert` for more.",
        "Ask `chart-expert` (`references/axes.md`).",
        "Name them by topic, for example:\n\n- `references/finance.md`\n- `references/sales.md`",
        "## Changelog\n\n- 2.0: see `references/old.md`",
        "Run `python scripts/SCRIPT.py`.",
        "Future additions may include:\n\n- `references/scans.md`: scans",
        "Preserve the source in `references/imported.md`.",
        "Read the target's `references/settings.md`.",
        "Settings live in `~/.config/pdf/settings.json`.",
        "Open `out/report.md`. For the totals, see `report.md`.",
        "Run `scripts/fill.py` (also spelled scripts\\fill.py).",
        "将结果保存到 `references/result.md`。",
        "例如 `references/finance.md`。",
        "参见 charts skill 的 `references/axes.md`。",
        "結果は `references/result.md` に保存する。",
        "`references/local.md` があれば読む。",
    ],
)
def test_a_path_that_may_be_something_else_is_let_through(make_repo, text):
    assert dead(make_repo({**OWN, "pdf/SKILL.md": f"{ROUTES}{text}\n"})) == []


def test_a_folder_that_a_deletion_left_empty_is_still_the_skills(make_repo):
    repo = make_repo({"pdf/SKILL.md": "```sh\npython scripts/merge_pages.py\n```\n"})
    assert dead(repo, ["error"]) == []
    (repo.top / "pdf/scripts").mkdir()
    assert dead(repo, SHOWN) == ["scripts/merge_pages.py"]


@pytest.mark.parametrize("neighbours", ["", "abcd"])
def test_a_file_that_each_neighbour_has_is_a_custom(make_repo, neighbours):
    text = "- Read `tool_manifest.yaml` before changing an argument.\n"
    files = {f"{name}/SKILL.md": text for name in [*neighbours, "pdf"]}
    repo = make_repo(files | {f"{name}/tool_manifest.yaml": "" for name in neighbours})
    assert dead(repo) == ["tool_manifest.yaml"] * bool(neighbours)


def test_a_symlink_out_of_the_repository_is_no_neighbour_that_has_everything(make_repo):
    links = {name: Link("/nowhere/skill") for name in "abcd"}
    repo = make_repo({**links, "pdf/SKILL.md": "- Read `tool_manifest.yaml` first.\n"})
    assert dead(repo) == []


def test_an_archived_skill_may_have_lost_its_files(make_repo):
    text = "See `references/scans.md`.\n"
    repo = make_repo({"skills/.archive/pdf/SKILL.md": text, "skills/pdf/SKILL.md": text})
    assert repo.found() == ["broken-path skills/pdf/SKILL.md:5"]


def test_a_sample_skill_among_test_data_is_no_entry(make_repo):
    sample = {"pdf/evals/cases/demo/SKILL.md": "See `references/scans.md`.\n"}
    assert dead(make_repo({**sample, "pdf/SKILL.md": "Try evals/cases/demo/SKILL.md.\n"})) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See `references/scans.md`.", ["references/scans.md"]),
        ("An attacker could hide text in references/scans.md as well.", []),
    ],
)
def test_a_reference_must_send_the_agent_there(make_repo, text, expected):
    repo = make_repo({**OWN, "pdf/SKILL.md": ROUTES, "pdf/references/forms.md": f"{text}\n"})
    assert dead(repo) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Load charts, and read `references/axes.md` there.", []),
        ("Read `references/axes.md`.", ["references/axes.md"]),
    ],
)
def test_a_file_that_a_neighbour_has(make_repo, text, expected):
    charts = {"charts/SKILL.md": "See `references/axes.md`.\n", "charts/references/axes.md": "A.\n"}
    assert dead(make_repo({**charts, "pdf/SKILL.md": f"{text}\n"})) == expected


def test_a_neighbours_file_is_suggested(make_repo):
    files = {"pdf/SKILL.md": "Read `references/axes.md`.\n", "charts/references/axes.md": "A.\n"}
    [finding] = make_repo(files).findings()
    assert finding["hint"] == "did you mean `../charts/references/axes.md`?"


@pytest.mark.parametrize(
    ("text", "path", "is_dead"),
    [
        ("Read `references/tone.md`.", "plugins/docs/references/tone.md", False),
        ("Run `${CLAUDE_PLUGIN_ROOT}/scripts/ocr.py`.", "plugins/docs/scripts/ocr.py", False),
        ("Run `{SKILL_PATH}/scripts/ocr.py`.", "plugins/_shared/scripts/ocr.py", False),
        ("Run `${CLAUDE_SKILL_DIR}/scripts/ocr.py`.", "plugins/docs/scripts/ocr.py", True),
    ],
)
def test_a_file_that_skills_share(make_repo, text, path, is_dead):
    files = {".claude-plugin/marketplace.json": "{}", path: ""}
    repo = make_repo({**files, "plugins/docs/skills/pdf/SKILL.md": f"{text}\n"})
    assert len(dead(repo)) == is_dead


def test_a_bare_name_that_the_plugin_has(make_repo):
    repo = make_repo({"skills/pdf/SKILL.md": "Use the bundled `page-reviewer.md`.\n"})
    assert dead(repo) == ["page-reviewer.md"]
    assert dead(repo.write({"agents/page-reviewer.md": "Review.\n"})) == []


def test_a_guide_to_writing_skills_names_imagined_files(make_repo):
    text = "Sales gets `references/sales.md`; finance gets `references/finance.md`.\n"
    assert dead(make_repo({"skill-writer/SKILL.md": text})) == []


def test_a_licence_that_the_front_matter_names(make_repo):
    text = "---\nname: pdf\ndescription: Reads PDFs.\nlicense: Terms in LICENSE.txt\n---\n"
    repo = make_repo({"pdf/SKILL.md": text})
    assert dead(repo) == ["LICENSE.txt"]
    assert dead(repo.write({"pdf/LICENSE.txt": "MIT\n"})) == []


def test_windows_line_ends_change_nothing(make_repo):
    text = skill(
        "pdf", "Follow `references/axes.md` in the\ncharts skill. See\n`references/ocr.md`.\n"
    )
    for saved in (text, "\ufeff" + text.replace("\n", "\r\n")):
        assert dead(make_repo({"pdf/SKILL.md": saved})) == ["references/ocr.md"]


def test_an_ignored_file_is_not_missing(make_repo):
    repo = make_repo({"pdf/SKILL.md": "Read `references/local.md`.\n", ".gitignore": "local.md\n"})
    assert dead(repo) == []


@pytest.mark.parametrize(
    ("text", "path", "change", "is_dead"),
    [
        ("Edit `config.json` to taste.", "config.json", {}, True),
        ("`build.sh` does the rest.", "scripts/build.sh", {}, True),
        ("Pick a theme from `data/themes.csv`.", "data/themes.csv", {}, True),
        ("Pick from `data/themes.csv`.", "data/themes.csv", {"pdf/themes.csv": ""}, True),
        ("`build.sh` does the rest.", "scripts/build.sh", {"pdf/bin/build.sh": ""}, False),
        ("Save the choice to `config.json`.", "config.json", {}, False),
        ("Then call `/browse`.", "bin/browse", {}, False),
        ("Read the user's README.md.", "README.md", {}, False),
        ("Take a theme file, e.g. `data/dusk.json`.", "data/dusk.json", {}, True),
        ("Take a theme file, e.g. `dusk.json`.", "dusk.json", {}, False),
        ("Then `tests/test_fill.py` must pass.", "tests/test_fill.py", {}, True),
        ("Look at `Makefile` and `package.json` first.", "package.json", {}, False),
        ("Each job has a `job.yaml`.", "assets/starter/job.yaml", {}, False),
        ("Look into `.tool/settings.json`.", "tests/old/.tool/settings.json", {}, False),
        ("Run `$PDF_TOOLS/scripts/fill.py`.", "scripts/fill.py", {}, True),
        ("See [it](data/themes.csv).", "data/themes.csv", {}, False),
    ],
)
def test_a_change_that_takes_a_named_file_away(make_repo, text, path, change, is_dead):
    repo = make_repo({"pdf/SKILL.md": f"{text}\n", f"pdf/{path}": ""})
    repo.commit()
    repo.write({f"pdf/{path}": None, **change})
    for mode in ([], ["--base", "HEAD"]):
        found = repo.findings(*mode, rule="broken-path")
        shown = [f["message"] for f in found if f["severity"] in SHOWN]
        assert shown == [f"`{path}` does not exist, and this change deleted or moved it"] * is_dead


def test_one_finding_has_every_mention_and_a_hint(make_repo):
    text = "Read `references/form.md`.\n\nAgain, see `references/form.md`.\n"
    [finding] = make_repo({**OWN, "pdf/SKILL.md": text}).findings(rule="broken-path")
    assert (finding["line"], [place["line"] for place in finding["related"]]) == (5, [7])
    assert finding["hint"] == "did you mean `references/forms.md`?"


def test_a_placeholder_without_a_dollar_stands_for_the_skill(make_repo):
    text = "Run `python SKILL_DIR/scripts/fill.py`, then `python SKILL_DIR/scripts/merge_all.py`.\n"
    repo = make_repo({"pdf/SKILL.md": text, "pdf/scripts/fill.py": ""})
    assert repo.found() == ["broken-path pdf/SKILL.md:5"]


@pytest.mark.parametrize(
    ("tools", "body", "found"),
    [
        ("Read(skills/pdf/field-notes.md)", "", []),
        (
            "Read(skills/pdf/references/scans.md)",
            "Read `references/scans.md`.",
            ["references/scans.md"],
        ),
    ],
)
def test_a_permission_sends_the_agent_nowhere(make_repo, tools, body, found):
    text = f"---\nname: pdf\ndescription: Fills forms.\nallowed-tools: {tools}\n---\n{body}\n"
    assert dead(make_repo({"skills/pdf/SKILL.md": text})) == found


def test_the_plugins_copy_is_no_excuse_for_an_installed_path(make_repo):
    text = "Run `bash ~/.claude/skills/pdf/scripts/find_fields.sh`.\n"
    repo = make_repo({"skills/pdf/SKILL.md": text, "scripts/find_fields.sh": ""})
    assert dead(repo, SHOWN) == ["scripts/find_fields.sh"]


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("Run `../charts/scripts/plot.py`.", ["../charts/scripts/plot.py"]),
        ("Read `../shared/style.md` first.", ["../shared/style.md"]),
        ("Read `../chart/SKILL.md` first.", ["../chart/SKILL.md"]),
        ("Read `../charts/SKILL.md` first.", []),
        ("Save the notes to `../shared/style.md`.", []),
        ("In the user's repository, read `../docs/style.md`.", []),
        ("```bash\ncd build\npython ../tools/scripts/plot.py\n```", []),
        ("Read `../data/sizes.json`.", []),
    ],
)
def test_a_dead_path_to_a_nearby_guide_or_script_is_a_warning(make_repo, text, paths):
    repo = make_repo({**OWN, "pdf/SKILL.md": f"{ROUTES}{text}\n", "charts/SKILL.md": "Plot.\n"})
    assert dead(repo, SHOWN) == paths


def test_a_reference_that_runs_a_missing_script_of_another_skill_is_reported(make_repo):
    forms = {"pdf/references/forms.md": "Run `../../charts/scripts/plot.py`.\n"}
    repo = make_repo({**OWN, **forms, "pdf/SKILL.md": ROUTES})
    assert dead(repo, ["warning"]) == ["../../charts/scripts/plot.py"]


@pytest.mark.parametrize(
    ("name", "paths"), [("create-skill", []), ("pdf-skill", ["STATE.md", "references/start.md"])]
)
def test_a_guide_to_making_a_skill_names_imagined_files(make_repo, name, paths):
    others = {f"{each}/{file}": "Text.\n" for each in "abc" for file in ("SKILL.md", "STATE.md")}
    text = "See `STATE.md`. Then read `references/start.md`.\n"
    assert dead(make_repo({**others, f"{name}/SKILL.md": text}), SHOWN) == paths


def test_a_file_of_the_plugin_behind_the_skills_variable_gets_a_hint(make_repo):
    repo = make_repo(
        {
            "kit/.claude-plugin/plugin.json": "{}",
            "kit/scan.sh": "",
            "kit/skills/pdf/SKILL.md": "Run `{baseDir}/scan.sh`.\n",
        }
    )
    [found] = repo.findings(rule="broken-path")
    assert found["hint"] == "did you mean `{baseDir}/../../scan.sh`?"


@pytest.mark.parametrize(
    "text",
    [
        "Large tables belong with `STATE.md`, mostly.",
        "```bash\nSKILL_DIR=~/skills/charts\npython $SKILL_DIR/scripts/plot.py\n```",
        "Rules live in `.claude/rules/`.\n\n- `rules/a11y.md`\n- `rules/api.md`\n- `rules/ui.md`",
        "It needs `index.json`.\n\n- `scripts/fill.py`\n- `scripts/sign.py`\n- `index.json`",
    ],
)
def test_a_file_of_the_project_or_of_another_skill_gets_no_warning(make_repo, text):
    others = {f"{each}/{file}": "Text.\n" for each in "abc" for file in ("SKILL.md", "STATE.md")}
    scripts = {"pdf/scripts/fill.py": "", "pdf/scripts/sign.py": ""}
    assert dead(make_repo({**others, **scripts, "pdf/SKILL.md": f"{text}\n"}), SHOWN) == []


def test_a_variable_that_is_set_to_this_skill_still_counts(make_repo):
    text = "```bash\nSKILL_DIR=~/skills/pdf\npython $SKILL_DIR/scripts/plot.py\n```\n"
    assert dead(make_repo({**OWN, "pdf/SKILL.md": ROUTES + text}), SHOWN) == ["scripts/plot.py"]


@pytest.mark.parametrize(("other", "is_dead"), [("charts", True), ("maps", False)])
def test_a_path_from_the_top_counts_if_its_skill_is_here(make_repo, other, is_dead):
    path = f"skills/{other}/scripts/plot.py"
    repo = make_repo({"skills/pdf/SKILL.md": f"Run `{path}`.\n", "skills/charts/SKILL.md": "A.\n"})
    assert (dead(repo, SHOWN) == [path]) is is_dead


def test_a_references_list_of_the_skills_files_is_checked(make_repo):
    listed = "- `scripts/fill.py`\n- `scripts/flatten.py`\n- `references/scans.md`\n"
    repo = make_repo({**OWN, "pdf/SKILL.md": ROUTES, "pdf/references/forms.md": listed})
    assert dead(repo, SHOWN) == ["references/scans.md"]


def test_a_reference_is_missed_although_its_folder_went_with_it(make_repo):
    repo = make_repo({"pdf/SKILL.md": "The patterns live in `references/details.md`.\n"})
    assert dead(repo, ["warning"]) == ["references/details.md"]


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("Run `scripts/fill.py` and `scripts/flatten.py`. Run `scripts/a.py`.", ["scripts/a.py"]),
        ("Run `scripts/a.py`.", []),
        ("Run `scripts/fill.py` and `scripts/flatten.py`. It wraps `scripts/a.py`.", []),
        ("- `references/scans.md`: scans", ["references/scans.md"]),
        ("| Good scans | `references/scans.md` |\n|---|---|", []),
        ("**See**: `references/scans.md`", ["references/scans.md"]),
        ("It rests on `../references/scans.md`.", ["../references/scans.md"]),
        ("It rests on `../notes/scans.md`.", []),
        ("See `old-pdf/references/forms.md`.", ["old-pdf/references/forms.md"]),
    ],
)
def test_the_paths_around_it_speak_for_a_path_in_a_reference(make_repo, text, paths):
    repo = make_repo({**OWN, "pdf/SKILL.md": ROUTES, "pdf/references/forms.md": f"{text}\n"})
    assert dead(repo, SHOWN) == paths


@pytest.mark.parametrize(
    ("path", "is_dead"),
    [
        ("plugins/docs/scripts/plot.py", True),
        ("plugins/old-docs/scripts/scan.py", True),
        ("plugins/gallery/scripts/plot.py", False),
        ("src/docs/plot.py", False),
    ],
)
def test_a_path_from_the_top_into_the_skills_plugin(make_repo, path, is_dead):
    files = {"plugins/docs/scripts/scan.py": "", "src/docs/index.py": ""}
    files[".claude-plugin/marketplace.json"] = "{}"
    repo = make_repo({**files, "plugins/docs/skills/pdf/SKILL.md": f"Run `{path}`.\n"})
    assert dead(repo, SHOWN) == [path] * is_dead


@pytest.mark.parametrize(("home", "is_dead"), [(".claude/skills", True), ("skills", False)])
def test_an_installed_skill_means_its_own_project(make_repo, home, is_dead):
    repo = make_repo({f"{home}/pdf/SKILL.md": "Run `scripts/a.py`.\n", "scripts/b.py": ""})
    assert dead(repo, SHOWN) == ["scripts/a.py"] * is_dead


@pytest.mark.parametrize(
    "text",
    [
        "| Kind | Example |\n|---|---|\n| Relative | `references/guide.md` |",
        "It collects `plan.md`, `spec.md` and `references/imported.md`.",
        "- `references/axes.md`: the axes (in the `chart-expert` skill)",
        "- `references/grids.md`: shared with map-maker",
    ],
)
def test_an_example_or_anothers_file_gets_no_warning(make_repo, text):
    cousin = {"geo/map-maker/SKILL.md": "A.\n", "geo/map-maker/references/grids.md": "A.\n"}
    assert dead(make_repo({**cousin, "office/pdf/SKILL.md": f"{text}\n"}), SHOWN) == []


@pytest.mark.parametrize(
    "text",
    [
        "The package checks it against the bundled `schema.js`.",
        "The export ends up as `assets/chart.png` beside the report.",
        "- `page-craft` (community), for modern ways to lay out and number the pages of a long\n"
        "  book (`references/books.md`)",
        "It has a plan (`references/plan.md`).\n\nRead the charts skill's `references/plan.md`.",
        "- `scripts/fill.py`\n- `scripts/flatten.py`\n- `packages/ai/README.md`",
    ],
)
def test_a_file_that_may_be_anothers_is_no_warning(make_repo, text):
    files = {**OWN, "pdf/assets/seal.svg": "", "pdf/SKILL.md": f"{ROUTES}{text}\n"}
    assert dead(make_repo(files), SHOWN) == []


@pytest.mark.parametrize("name", ["skill-creator", "Skill-Creator"])
def test_a_guide_to_skills_is_known_in_any_letter_case(make_repo, name):
    repo = make_repo({f"{name}/SKILL.md": "A `references/schema.md` file would help.\n"})
    assert dead(repo, SHOWN) == []
