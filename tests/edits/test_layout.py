"""`layout-waste`: padding and wraps."""

import pytest

from helpers import skill

ON = ("--extend-select", "layout-waste")
LONG = "Lay each of the printed sheets flat on the rack by the window and let it dry"
ROWS = "".join(f"| `-{flag}`          | turns it on          |\n" for flag in "abcdef")
TABLE = (
    f"| Flag          | Meaning              |\n|:--------------|---------------------:|\n{ROWS}"
)
TIGHT = "| Flag | Meaning |\n|:---|---:|\n" + "".join(
    f"| `-{flag}` | turns it on |\n" for flag in "abcdef"
)


def test_it_is_off_by_default(make_repo):
    repo = make_repo({"s/SKILL.md": TABLE})
    assert repo.findings() == []
    assert repo.fix("--select", "cost") == {}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("| `a \\| b`      |                      |\n", "| `a \\| b` | |\n"),
        (f"\n{LONG}\novernight.\n", f"\n{LONG} overnight.\n"),
        (f"\n*   {LONG}\n    overnight.\n", f"\n*   {LONG} overnight.\n"),
        (f"\n{LONG}  \novernight.\n", None),
        (f"\n{LONG}.\nStack them.\n", None),
        (f"\n**Do:** {LONG}\n**Then:** stack them\n", None),
        ("\nname: value\nother: value\n", None),
        (f"\n> {LONG}\n> overnight.\n", None),
        (f"\n```text\n{LONG}\novernight.\n| a     | b     |\n```\n", None),
        (f"\n{LONG} `with\nthis`.\n", None),
        (f"\n<!-- skillzip: ignore layout-waste -->\n{LONG}\novernight.\n", None),
        ("\n" + "把每一张印好的纸平放在架子上" * 6 + "\n晾一整夜。\n", None),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_what_leaves_the_tree_alone_goes(make_repo, before, after, newline):
    old, new = (
        skill("s", t).replace("\n", newline) for t in (TABLE + before, TIGHT + (after or before))
    )
    assert make_repo({"s/SKILL.md": old}).fix(*ON) == {"s/SKILL.md": new}
