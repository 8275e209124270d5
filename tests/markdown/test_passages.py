import pytest

from skillzip_lint.markdown.differences import code_differences, text_differences
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.passage_index import PassageIndex
from skillzip_lint.markdown.passages import passages, sections

PAGE = """---
name: s
---
Opening
words.

## Limits ##

- Stack **12** crates.
  - Wrap them.
- Run it:
  ```sh
  load   --all
  ```
  Then rest.

> Mind the
> gap.

| Kind | Rule  |
|---|---|
|Truck | `a\\|b` |
"""


def read(text):
    return passages(Document("a.md", text.encode()))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_every_piece_of_text_is_in_one_passage(newline):
    assert [(p.kind, p.line, p.text) for p in read(PAGE.replace("\n", newline))] == [
        ("paragraph", 4, "Opening words."),
        ("heading", 7, "Limits"),
        ("item", 9, "Stack **12** crates."),
        ("item", 10, "Wrap them."),
        ("item", 11, "Run it:"),
        ("code", 12, "load --all"),
        ("paragraph", 15, "Then rest."),
        ("paragraph", 17, "Mind the gap."),
        ("row", 20, "Kind | Rule"),
        ("row", 22, "Truck | `a\\|b`"),
    ]


def test_sections_hold_their_own_passages():
    opening, limits = sections(Document("a.md", PAGE.encode()))
    assert (opening.heading, len(opening.body)) == (None, 1)
    assert (limits.heading.text, len(limits.body)) == ("Limits", 8)


def test_layout_is_not_in_the_key():
    assert len({p.key for p in read("1. Stack **12**\n   crates.\n\nStack 12 crates\n")}) == 1


def test_the_index_finds_an_edited_copy_among_look_alikes():
    old = read("".join(f"- Send crate c{n} to the dock named d{n} today.\n" for n in range(500)))
    (new,) = read("Send crate c400 to the gate named d400 today.")
    assert PassageIndex(old).near(new)[0].passage is old[400]
    assert PassageIndex(old).near(*read("Something else entirely.")) == []


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Retry 3 times.", "Try again 5 times.", [("number", "3", "5")]),
        ("Keep 1,000 rows.", "Keep **1000** of the rows.", []),
        ("From 3 to 5.", "From 5 to 3.", [("number", "3, 5", "5, 3")]),
        ("Run `a --b`.", "Run `a --c`.", [("literal", "`a --b`", "`a --c`")]),
        ("Open notes.md now.", "Open `notes.md` now.", []),
        ("Do not push.", "Never push.", []),
        ("Push it.", "Never push it.", [("negation", "", "Never")]),
        ("You must ask.", "You should ask.", [("modal", "must", "should")]),
        ("If it fails, stop.", "Stop when it fails.", []),
        ("Stop.", "Stop if it fails.", [("guard", "", "if it fails")]),
        ("最多重试3次。", "最多重试5次。", [("number", "3", "5")]),
    ],
)
def test_differences_are_named(old, new, expected):
    assert text_differences(old, new) == expected


def test_all_of_code_is_literal():
    assert code_differences("go --n=3", "go --n=4") == [("number", "--n=3", "--n=4")]
    assert code_differences("go fast", "go  slow") == [("literal", "fast", "slow")]
