"""What lies around a skill can show that an edit would be undone, or a new file never shipped."""

import pytest

from helpers import filler

pytestmark = pytest.mark.usefixtures("removing_from_short_lists")

RULE = "- Never send a draft to the printer before the author has signed it.\n"
REPEATING = {
    "SKILL.md": f"# Press\n\n## Rules\n\n{RULE}{filler(1, 2)}\n## More\n\nSee [it](guide.md).\n",
    "guide.md": f"# Guide\n\n## Rules\n\n{RULE}{filler(2, 2)}",
}
GUARDED = {
    "SKILL.md": "See [it](guide.md).\n\n## Posters\n<!-- skillzip: when printing posters -->\n\n"
    + filler(3, 16),
    "guide.md": "# Guide\n",
}
INSTALLED = {"skills-lock.json": '{"version": 1, "skills": {"press": {"source": "a/b"}}}'}


def placed(folder, files):
    return {f"{folder}/{path}": text for path, text in files.items()}


@pytest.mark.parametrize(
    ("folder", "beside", "is_ours"),
    [
        ("vendor/tools/press", {}, False),
        (".agents/skills/press", INSTALLED, False),
        (".agents/skills/press", {}, True),
        (".agents/skills/ink", INSTALLED, True),
        ("skills/press", INSTALLED, True),
        ("skills/vendor", {}, True),
    ],
)
def test_someone_elses_skill(make_repo, folder, beside, is_ours):
    assert bool(make_repo(placed(folder, REPEATING) | beside).fix()) == is_ours
    long = make_repo({f"{folder}/SKILL.md": "word " * 5400, **beside})
    assert len(long.found()) == is_ours


@pytest.mark.parametrize("files", [REPEATING, GUARDED], ids=["removal", "moved"])
@pytest.mark.parametrize(
    ("name", "text", "is_changed"),
    [
        ("site/pages.yaml", "- file: ../skills/press/guide.md\n", False),
        ("manifest.json", '{"files": ["skills/press/guide.md"]}', False),
        ("manifest.json", '{"files": ["skills/ink/guide.md"]}', True),
        ("report.json", '{"findings": [{"path": "skills/press/guide.md"}]}', True),
        ("evals/index.yaml", "- reads: skills/press/guide.md\n", True),
    ],
)
def test_a_file_that_a_manifest_publishes(make_repo, files, name, text, is_changed):
    assert bool(make_repo({**placed("skills/press", files), name: text}).fix()) == is_changed


def test_a_manifest_is_no_route_to_a_reference(make_repo):
    files = {"SKILL.md": "Text.\n", "references/ink.md": "# Ink\n"}
    listed = {"manifest.json": '["skills/press/references/ink.md"]'}
    found = make_repo(placed("skills/press", files) | listed).found()
    assert found == ["unreachable-file skills/press/references/ink.md:1"]


def test_a_copy_comes_back_once_a_manifest_lists_its_file(make_repo):
    repo = make_repo(placed("skills/press", REPEATING))
    assert repo.fix()
    repo.write({"manifest.json": '["skills/press/guide.md"]'})
    assert [each.split()[0] for each in repo.found()] == ["witness-lost"]
    assert RULE in repo.fix()["skills/press/guide.md"]


def test_a_copy_comes_back_once_its_file_is_called_self_contained(make_repo):
    repo = make_repo(placed("skills/press", REPEATING))
    assert repo.fix()
    repo.replace("skills/press/SKILL.md", "See [it]", "Each guide is self-contained. See [it]")
    assert [each.split()[0] for each in repo.found()] == ["witness-lost"]
    assert RULE in repo.fix()["skills/press/guide.md"]


@pytest.mark.parametrize(("bom", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_copied_page_however_it_is_saved(make_repo, bom, newline):
    page = f"{bom}Canonical URL: https://example.invalid/\n\n{REPEATING['guide.md']}"
    files = REPEATING | {"guide.md": page.replace("\n", newline).encode()}
    assert make_repo(placed("press", files)).fix() == {}
