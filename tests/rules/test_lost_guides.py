"""Guides and modules that a skill has lost, or only seems to have."""

import pytest


@pytest.mark.parametrize(
    ("body", "stranded", "is_reported"),
    [
        ("See [it](LOG-FORMAT.md).\n", "TERMS-FORMAT.md", True),
        ("See [it](LOG-FORMAT.md).\n", "ROADMAP.md", False),
        ("See [it](LOG-FORMAT.md).\n", "NOTES.md", False),
        ("Text.\n", "TERMS-FORMAT.md", False),
    ],
)
def test_capitals_count_where_the_skill_names_its_guides_so(make_repo, body, stranded, is_reported):
    repo = make_repo({"s/SKILL.md": body, "s/LOG-FORMAT.md": "Log.\n", f"s/{stranded}": "One.\n"})
    assert repo.found() == ([f"unreachable-file s/{stranded}:1"] if is_reported else [])


@pytest.mark.parametrize(("folder", "count"), [("references", 1), ("docs", 0)])
def test_a_path_that_exists_only_at_the_top(make_repo, folder, count):
    repo = make_repo({"skills/s/SKILL.md": f"Read `{folder}/a.md`.\n", f"{folder}/a.md": "A.\n"})
    assert len(repo.findings(rule="outside-bundle")) == count


@pytest.mark.parametrize(
    ("item", "names", "count"),
    [
        ("- `rules/{}.md`: how to do it", "fees tax refunds", 3),
        ("- For this, read `playbooks/{}.md`.", "fees tax refunds", 3),
        ("- `rules/{}.md`: how to do it", "fees tax", 0),
        ("- `meetings/{}.md`: what was said", "fees tax refunds", 0),
        ("- For this, read `docs/{}.md`.", "fees tax refunds", 0),
        ("- Write the result to `rules/{}.md`.", "fees tax refunds", 0),
    ],
)
def test_a_list_of_guides_whose_folder_is_gone(make_repo, item, names, count):
    repo = make_repo({"s/SKILL.md": "".join(item.format(n) + "\n" for n in names.split())})
    assert [each.split()[0] for each in repo.found()] == ["broken-path"] * count


@pytest.mark.parametrize(("module", "file"), [("scripts.run", "run"), ("scripts", "__main__")])
def test_a_module_run_with_python_m_leads_to_its_imports(make_repo, module, file):
    files = {
        "s/SKILL.md": f"```sh\npython -m {module} in.pdf\n```\n",
        f"s/scripts/{file}.py": "import sys\nfrom .util import read\nread(sys.argv)\n",
        "s/scripts/util.py": "def read(argv): ...\n",
        "s/scripts/other.py": "import sys\nprint(sys.argv)\n",
    }
    assert make_repo(files).found(info=True) == ["unreachable-file s/scripts/other.py:1"]
