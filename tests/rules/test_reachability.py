import pytest

from helpers import Link, skill


def stranded(repo):
    return [f["path"].removeprefix("pdf/") for f in repo.findings(rule="unreachable-file")]


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("Text.", "references/forms.md"),
        ("Text.", "forms.md"),
        ("Text.", "scripts/fill.py"),
        ("Text.", "assets/cover.html"),
        ("Text.", "guides/forms.md"),
        ("Text.", "references/linear-regression.md"),
        ("Run `go test ./...` from `./`.", "references/forms.md"),
        ("Fill in the forms.", "references/forms.md"),
        ("Search the user's `*.md` files.", "references/forms.md"),
        ("See https://example.invalid/references/forms.md", "references/forms.md"),
        ("<references>\nNone yet.\n</references>", "references/forms.md"),
        ("Add `<artifactId>pdf</artifactId>`.", "references/forms.md"),
        ("Show `<button>Fill in forms</button>`.", "references/forms.md"),
        ("填写表单。", "references/表单.md"),
        ("フォームに記入する。", "references/手順.md"),
    ],
)
def test_a_stranded_file(make_repo, text, path):
    assert stranded(make_repo({"pdf/SKILL.md": f"{text}\n", f"pdf/{path}": "Text.\n"})) == [path]


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("See forms.md.", "references/forms.md"),
        ("<reading>references/forms.md</reading>", "references/forms.md"),
        ("<steps><reading>references/forms.md</reading></steps>", "references/forms.md"),
        ("See @references/forms.md", "references/forms.md"),
        ("See **references/forms.md**:", "references/forms.md"),
        ("See `references\\forms.md`.", "references/forms.md"),
        ("See references/form\\_types.md.", "references/form_types.md"),
        ("Run `~/.claude/skills/pdf/scripts/fill.py`.", "scripts/fill.py"),
        ('Run `python "$HERE/scripts/fill.py"`.', "scripts/fill.py"),
        ("Run `python -m scripts.fill_form`.", "scripts/fill_form.py"),
        ("Load `references/{kind}.md`.", "references/forms.md"),
        ("Load `references/form-*.md`.", "references/form-a.md"),
        ("Each kind has a file in `references/`.", "references/forms.md"),
        ("Pick one from the templates folder.", "templates/letter.html"),
        ("Apply the rule `no-blank-pages`.", "rules/no-blank-pages.md"),
        ("Pick a domain: `billing` or `tax`.", "domains/billing/steps.md"),
        ("```python\nfrom fill import run\n```", "scripts/fill.py"),
        ("Index: api:{intro.md,overview.md}|faq:{a.md}", "api/overview.md"),
        ("modules:\n\n- metrics", "modules/metrics.md"),
        ("Read the form guide.md now.", "form guide.md"),
        ("请阅读表单.md后再填写。", "references/表单.md"),
        ("从 templates 目录中选择一个。", "templates/letter.html"),
        ("詳細はreferences/手順.mdを参照。", "references/手順.md"),
    ],
)
def test_any_sign_of_a_route_counts(make_repo, text, path):
    assert stranded(make_repo({"pdf/SKILL.md": f"{text}\n", f"pdf/{path}": "Text.\n"})) == []


@pytest.mark.parametrize(
    "path",
    """README.md README.zh-CN.md LICENSE.txt CHANGELOG.md evals/cases.md tests/test_fill.py
    scripts/fill_test.py scripts/requirements.txt agents/openai.yaml skill.oms.sig config.json
    commands/fill.md docs/history.md SKILL_ja.md references/evolution-log.md
    evals.md scripts/memory-test assets/gallery/one.png assets/pdf-small.svg
    install_hook.sh PHASE_2_RESULTS.md stress-tests/first.md assets/order.broken.yaml
    ROADMAP.md scripts/smoke.sh assets/expected_output.json validators/schema.json""".split(),
)
def test_what_is_not_for_the_agent(make_repo, path):
    assert stranded(make_repo({"pdf/SKILL.md": "Text.\n", f"pdf/{path}": "{}\n"})) == []


@pytest.mark.parametrize(
    ("script", "path"),
    [
        ("from helpers import clean", "scripts/helpers.py"),
        ("from lib.pages import split", "scripts/lib/pages.py"),
        ("open(HERE / 'cover.html')", "assets/cover.html"),
        ("for font in (HERE / 'fonts').iterdir(): pass", "assets/fonts/serif.ttf"),
    ],
)
def test_a_script_leads_on_only_if_it_is_reached(make_repo, script, path):
    files = {"pdf/scripts/fill.py": f"{script}\n", f"pdf/{path}": ""}
    assert stranded(make_repo({"pdf/SKILL.md": "Run `scripts/fill.py`.\n", **files})) == []
    assert path in stranded(make_repo({"pdf/SKILL.md": "Text.\n", **files}))


def test_a_readme_keeps_its_pictures_but_is_no_route_to_a_reference(make_repo):
    readme = "![Demo](assets/demo.png) and [forms](references/forms.md)\n"
    files = {"pdf/README.md": readme, "pdf/assets/demo.png": "", "pdf/references/forms.md": "F.\n"}
    assert stranded(make_repo({"pdf/SKILL.md": "Text.\n", **files})) == ["references/forms.md"]


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        (["README.md"], ["references/forms.md"]),
        (["CHANGELOG.zh.md", "VERSIONS.md"], ["references/forms.md"]),
        (["docs/plans/2031-04-02-forms.md"], ["references/forms.md"]),
        (["docs/plans/2031-04-02-forms.md", "tools/fill.md"], []),
        (["AGENTS.md"], []),
        (["CHANGELOG.md", "commands/fill.md"], []),
    ],
)
def test_the_repositorys_readme_or_changelog_is_no_route_either(make_repo, sources, expected):
    mentions = dict.fromkeys(sources, "See pdf/references/forms.md and pdf/scripts/setup.sh.\n")
    files = {"pdf/references/forms.md": "F.\n", "pdf/scripts/setup.sh": ""}
    repo = make_repo({"pdf/SKILL.md": "Text.\n", **files, **mentions})
    assert stranded(repo) == expected
    repo.commit()
    repo.write({"pdf/SKILL.md": "New text.\n"})
    assert repo.findings("--base", "HEAD", rule="lost-route") == []


@pytest.mark.parametrize(
    ("naming", "expected"), [("ocr/", ["sign/references/page-sizes.md"]), ("", [])]
)
def test_a_sibling_skill_that_names_its_own_copy_is_no_route(make_repo, naming, expected):
    files = {f"pdf/{folder}SKILL.md": "Text.\n" for folder in ("", "ocr/", "sign/")}
    files |= {f"pdf/{name}/references/page-sizes.md": f"{name}\n" for name in ("ocr", "sign")}
    files[f"pdf/{naming}SKILL.md"] = "Apply page-sizes first.\n"
    assert stranded(make_repo(files)) == expected


@pytest.mark.parametrize(
    ("text", "files"),
    [
        (
            "Start with [[load:step-one]].",
            {"pdf/step-one.md": "Then [[load:step-two]].\n", "pdf/step-two.md": "Stop.\n"},
        ),
        ("Follow main.prompt.", {"pdf/main.prompt": "Read end.md.\n", "pdf/end.md": "Stop.\n"}),
        (
            "Run `../tools/add.sh pdf`.",
            {"tools/add.sh": 'cat "$DIR/references/rule.md"\n', "pdf/references/rule.md": "R.\n"},
        ),
        ("Run `scripts/init.ps1`.", {"pdf/scripts/init.ps1": "", "pdf/scripts/init.py": ""}),
        ("Text.", {"pdf/config/gate.json": '["assets/in.json"]', "pdf/assets/in.json": ""}),
        (
            "Read `shared/a.md`.",
            {"shared/a.md": "A.\n", "shared/b.md": "B.\n", "pdf/shared": Link("../shared")},
        ),
    ],
)
def test_files_with_a_roundabout_use(make_repo, text, files):
    assert stranded(make_repo({"pdf/SKILL.md": f"{text}\n", **files})) == []


def test_a_file_that_many_skills_have_at_their_top_is_a_convention(make_repo):
    files = {f"{name}/{file}": "Text.\n" for name in "abcd" for file in ("SKILL.md", "lens.md")}
    repo = make_repo(files)
    assert stranded(repo) == []
    assert len(stranded(repo.write({"d/lens.md": None}))) == 3


def test_a_library_is_shipped_whole(make_repo):
    files = {f"pdf/scripts/{name}.py": "" for name in ("office/pack", "office/zip", "old/zap")}
    repo = make_repo({"pdf/SKILL.md": "Run `scripts/office/pack.py`.\n", **files})
    assert stranded(repo) == ["scripts/old/zap.py"]


def test_a_dead_link_whose_label_is_right_is_one_fault(make_repo):
    files = {"pdf/SKILL.md": "[references/forms.md](ref/forms.md)\n", "pdf/references/forms.md": ""}
    assert make_repo(files).found() == ["broken-link pdf/SKILL.md:5"]


@pytest.mark.parametrize("path", ["justfile", ".github/workflows/ci.yml"])
def test_a_script_that_the_repository_runs(make_repo, path):
    files = {"pdf/SKILL.md": "Text.\n", "pdf/scripts/refresh.sh": ""}
    assert stranded(make_repo({**files, path: "run: pdf/scripts/refresh.sh\n"})) == []


def test_an_installed_path_may_have_the_skills_name_for_its_folder(make_repo):
    text = skill("pdf-tools", "Run `/mnt/skills/user/pdf-tools/scripts/fill.py`.\n")
    assert stranded(make_repo({"pdf/SKILL.md": text, "pdf/scripts/fill.py": ""})) == []


def test_another_skill_can_be_the_route(make_repo):
    files = {"pdf/SKILL.md": "Text.\n", "pdf/references/forms.md": "Forms.\n"}
    repo = make_repo({**files, "tax/SKILL.md": "See [forms](../pdf/references/forms.md).\n"})
    assert stranded(repo) == []


def test_a_whole_stranded_folder_is_one_finding(make_repo):
    files = {f"pdf/references/{name}.md": f"{name}\n" for name in "abcd"}
    [finding] = make_repo({"pdf/SKILL.md": "Text.\n", **files}).findings(rule="unreachable-file")
    assert finding["message"].endswith("the 4 files in `references/`: a.md, b.md, c.md, d.md")


@pytest.mark.parametrize(
    ("text", "required", "expected"),
    [
        ("Text.", "references/policy.md", ["unreachable-required pdf/references/policy.md:1"]),
        ("Text.", "references/*.md", ["unreachable-required pdf/references/policy.md:1"]),
        ("It follows policy.md.", "references/gone.md", ["unreachable-required skillzip.toml:2"]),
        ("It follows policy.md.", "references/policy.md", []),
        ("It follows policy.md.", "references/*.md", []),
    ],
)
def test_required_files(make_repo, text, required, expected):
    repo = make_repo(
        {
            "pdf/SKILL.md": f"{text}\n",
            "pdf/references/policy.md": "Policy.\n",
            "skillzip.toml": f"[bundle.pdf]\nrequired = ['{required}']\n",
        }
    )
    assert repo.found() == expected
