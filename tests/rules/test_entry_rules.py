import pytest

from helpers import skill

FILES = {
    "pdf/SKILL.md": "Run `scripts/check.py`. See [forms](references/forms.md).\n",
    "pdf/scripts/check.py": "",
    "pdf/references/forms.md": "Forms.\n",
}


@pytest.fixture
def declared(make_repo):
    def make(declarations, files=None):
        config = f"[bundle.pdf]\n{declarations}\n"
        return make_repo({**FILES, **(files or {}), "skillzip.toml": config})

    return make


@pytest.mark.parametrize(
    ("declarations", "expected"),
    [
        ("public = ['references/gone.md']", ["entry-missing skillzip.toml:2"]),
        ("conditional = {'references/forms.md' = ['gone.md']}", ["entry-missing skillzip.toml:2"]),
        ("public = ['references/*.md']", []),
        ("conditional = {'references/forms.md' = ['SKILL.md']}", []),
    ],
)
def test_declared_entries_must_exist(declared, declarations, expected):
    assert declared(declarations).found() == expected


@pytest.mark.parametrize(
    ("path", "text", "found"),
    [
        ("ocr/SUBSKILL.md", skill("ocr"), True),
        ("ocr/skill.md", "Text.\n", True),
        ("ocr/SKILL.md", "---\nname: ocr\n---\nText.\n", True),
        ("ocr/SKILL.md", skill("ocr"), False),
        ("references/ocr.md", "Text.\n", False),
    ],
)
def test_a_public_skill_must_be_one_that_hosts_list(declared, path, text, found):
    repo = declared(f"public = ['{path}']", {f"pdf/{path}": text})
    assert len(repo.findings(rule="entry-undiscoverable")) == found


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Run `scripts/check.py`.", True),
        ("Run `scripts/check.py`, and see [forms](references/forms.md).", True),
        ("Follow the safety rules of the parent skill.", True),
        ("请遵循主技能的安全规则。", True),
        ("親スキルの安全ルールに従うこと。", True),
        ("```sh\nscripts/check.py --all\n```", True),
        ("`scripts/check.py` を実行する。", True),
        ("The page limit is set in `scripts/check.py`.", False),
        ("Run `../scripts/check.py`.", False),
        ("Run `../scripts/check.py`. If it fails, run `scripts/check.py` again.", False),
        ("Run `scripts/check.py` of `pdf`.", False),
        ("Run `ocr/scripts/scan.py`.", False),
        ("Follow the safety rules of [the parent skill](../SKILL.md).", False),
        ("```text\nFollow the rules of the parent skill.\n```", False),
        ("请先检查每一页。", False),
    ],
)
def test_a_nested_skill_that_leans_on_its_parent(declared, text, found):
    repo = declared("", {"pdf/ocr/SKILL.md": f"{text}\n", "pdf/ocr/scripts/scan.py": ""})
    assert len(repo.findings(rule="entry-not-standalone")) == found


def test_a_picture_of_the_parents_is_nothing_to_lean_on(declared):
    repo = declared("", {"pdf/ocr/SKILL.md": "![Logo](logo.png)\n", "pdf/logo.png": ""})
    assert repo.findings(rule="entry-not-standalone") == []


def test_a_page_that_no_host_lists_is_read_with_its_parent(declared):
    repo = declared("", {"pdf/ocr/SKILL.md": b"Run `scripts/check.py`.\n"})
    assert repo.findings(rule="entry-not-standalone") == []


def test_a_path_from_the_top_of_the_repository_leans_on_nothing(make_repo):
    files = {
        "SKILL.md": skill("all"),
        "ocr/SKILL.md": "Run `tools/sync.sh`.\n",
        "tools/sync.sh": "",
    }
    assert make_repo(files).found() == []


@pytest.mark.parametrize(
    ("declarations", "severities"),
    [
        ("", ["warning"]),
        ("public = ['ocr/SKILL.md']", ["error"]),
        ("private = ['ocr/SKILL.md']", []),
        ("conditional = {'ocr/SKILL.md' = ['SKILL.md']}", []),
    ],
)
def test_the_contract_decides_how_bad_leaning_is(declared, declarations, severities):
    repo = declared(declarations, {"pdf/ocr/SKILL.md": "Run `scripts/check.py`.\n"})
    assert [f["severity"] for f in repo.findings(rule="entry-not-standalone")] == severities


@pytest.mark.parametrize(
    ("declarations", "text", "found"),
    [
        ("private = ['references/*.md']", "See [forms](../pdf/references/forms.md).", True),
        ("private = ['references/*.md']", "请阅读 `../pdf/references/forms.md`。", True),
        ("private = ['references/*.md']", "See [pdf](../pdf/SKILL.md).", False),
        ("", "See [forms](../pdf/references/forms.md).", False),
    ],
)
def test_only_a_file_declared_private_is_closed_to_others(declared, declarations, text, found):
    repo = declared(declarations, {"tax/SKILL.md": f"{text}\n"})
    assert repo.found() == ["private-access tax/SKILL.md:5"] * found


@pytest.mark.parametrize(
    ("declarations", "text", "severity"),
    [
        ("", "Read `src/config.md`.", "info"),
        ("", "Read [the settings](src/config.md).", "warning"),
        ("", "Read `src/config.md`. Run `scripts/check.py`.", "warning"),
        ("public = ['ocr/SKILL.md']", "Read `src/config.md`.", "error"),
    ],
)
def test_a_path_that_any_project_may_have_is_information(declared, declarations, text, severity):
    repo = declared(declarations, {"pdf/ocr/SKILL.md": f"{text}\n", "pdf/src/config.md": "A.\n"})
    assert [f["severity"] for f in repo.findings(rule="entry-not-standalone")] == [severity]
