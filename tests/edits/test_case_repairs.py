"""Outside links, letter case is repaired only where the bundle's own file must be meant."""

import pytest


@pytest.mark.parametrize(
    ("text", "is_repaired"),
    [
        ("Read `references/Hives.md`.", True),
        ("请阅读`References/hives.md`。", True),
        ("Lege beim Kunden `references/HIVES.md` an.", False),
        ("Read `references/HIVES.md`, which is not `references/hives.md`.", False),
    ],
)
def test_a_path_that_may_name_another_file_keeps_its_spelling(make_repo, text, is_repaired):
    repo = make_repo({"s/SKILL.md": f"{text}\n", "s/references/hives.md": "Count them.\n"})
    repo.fix()
    assert (repo.found() == []) == is_repaired
