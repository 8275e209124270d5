"""However a route is written, the audit follows it as the rewriter does."""

import pytest

pytestmark = pytest.mark.usefixtures("removing_from_short_lists")

RULE = "- Always weigh each crate before it goes onto the pallet.\n"


@pytest.mark.parametrize(
    ("name", "route"),
    [
        ("a b.md", "[it](references/a%20b.md)"),
        ("列 表.md", "[it](references/列%20表.md)"),
        ("a_b.md", r"references/a\_b.md"),
        ("a.md", "the files in `references/`"),
        ("a.md", "`references/*.md`"),
        ("a.md", "`references/<topic>.md`"),
        ("topic-a.md", "`references/topic-*.md`"),
    ],
)
def test_a_copy_goes_behind_any_spelling_of_a_route(make_repo, name, route):
    path = f"pack/references/{name}"
    repo = make_repo(
        {
            "pack/SKILL.md": f"# Pack\n\n## Rules\n\n{RULE}- Be kind.\n\n## More\n\nRead {route}\n",
            path: f"# Crates\n\n## Rules\n\n{RULE}- Use straps.\n",
        }
    )
    assert repo.fix() == {path: "# Crates\n\n## Rules\n\n- Use straps.\n"}


@pytest.mark.parametrize("name", ["销售.md", "销%20售.md", "销售/a.md"])
def test_a_path_to_a_chinese_name_is_no_route_to_its_whole_folder(make_repo, name):
    guide = f"# Crates\n\n## Rules\n\n{RULE}- Use straps.\n"
    root = f"# Pack\n\n## Rules\n\n{RULE}\n## More\n\nRead [this](references/crates.md).\n"
    repo = make_repo(
        {
            "pack/SKILL.md": root,
            "pack/sub/SKILL.md": f"Read [that](../references/{name}).\n",
            "pack/references/crates.md": guide,
            f"pack/references/{name.replace('%20', ' ')}": "# Sales\n",
        }
    )
    assert repo.fix() == {"pack/references/crates.md": guide.replace(RULE, "")}


def test_the_file_that_bypasses_a_witness_is_named(make_repo):
    repo = make_repo(
        {
            "pack/SKILL.md": f"# Pack\n\n## Rules\n\n{RULE}\n## More\n\nRead [this](a.md).\n",
            "README.md": "See [pack](pack/README.md).\n",
            "pack/README.md": "See [crates](a.md).\n",
            "pack/a.md": f"# Crates\n\n## Rules\n\n{RULE}- Use straps.\n",
        }
    )
    (finding,) = repo.findings(rule="covered-upstream")
    assert finding["message"].endswith("the route from README.md bypasses SKILL.md")
