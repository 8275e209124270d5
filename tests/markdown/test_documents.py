"""Source spans, typed units, scopes, and when two texts say the same."""

import pytest

from skillzip_lint.basics.errors import UnreadableError
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import rough_key, wording
from skillzip_lint.markdown.units import units

SAMPLE = """\
---
name: café
---
# Títle 🙂

规则: one
paragraph.

- item
  - child

1. step

| a |
|---|
| b |

```sh
# no heading
```

> quote

<!-- comment -->
"""


def parsed(text):
    return Document("a.md", text.encode())


@pytest.mark.parametrize("start", ["", "\ufeff"], ids=["no BOM", "BOM"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_blocks_have_their_exact_source_and_line(start, newline):
    document = parsed(start + SAMPLE.replace("\n", newline))
    assert [
        (b.kind, document.line_of(b.start), document.source(b).strip().replace(newline, "\n"))
        for b in document.body.children
    ] == [
        ("heading", 4, "# Títle 🙂"),
        ("paragraph", 6, "规则: one\nparagraph."),
        ("list", 9, "- item\n  - child"),
        ("list", 12, "1. step"),
        ("table", 14, "| a |\n|---|\n| b |"),
        ("code", 18, "```sh\n# no heading\n```"),
        ("quote", 22, "> quote"),
        ("html", 24, "<!-- comment -->"),
    ]
    assert (document.front_matter.text("name"), document.newline) == ("café", newline.encode())


@pytest.mark.parametrize("start", ["", "\ufeff"])
def test_a_column_counts_characters(start):
    document = parsed(f"{start}规则 é x\n")
    assert document.column_of(document.data.index(b"x")) == 6


@pytest.mark.parametrize(
    ("text", "is_unclosed"),
    [
        ("```\na\n```\n", False),
        ("```\na\n```", False),
        ("~~~\na\n~~~~  \n", False),
        ("    ```\n", False),
        ("```\na\n", True),
        ("````\na\n```\n", True),
        ("```\na\n~~~\n", True),
    ],
)
def test_an_unclosed_fence(text, is_unclosed):
    assert bool(parsed(text).unclosed_fence) == is_unclosed


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Never oil the press.", ("rule", "must_not", "")),
        ("You must oil the press.", ("rule", "must", "")),
        ("Prefer linen thread.", ("rule", "should", "")),
        ("If it jams, always stop it.", ("rule", "must", "If it jams")),
        ("Never run it unless it is oiled.", ("rule", "must_not", "unless it is oiled")),
        ("不要给印刷机上油。", ("rule", "must_not", "")),
        ("如果卡纸，必须停机。", ("rule", "must", "如果卡纸")),
        ("必ず油をさすこと。", ("rule", "must", "")),
        ("The press is from 1950.", ("evidence", "info", "")),
        ("1. Never skip this.\n2. Go on.", ("workflow", "info", "")),
        ("Run `press --start`.", ("tool", "info", "")),
        ("```sh\npress --start\n```", ("tool", "info", "")),
        ("## Inputs\n\nA folder of sheets.", ("interface", "info", "")),
        ("## Output format\n\n```json\n{}\n```", ("output", "info", "")),
    ],
)
def test_a_unit_s_type_modality_and_guard(text, expected):
    (unit,) = units(parsed(text + "\n"))
    assert (unit.type, unit.modality, unit.guard) == expected


@pytest.mark.parametrize(
    ("above", "is_general"),
    [
        ("", True),
        ("# Title\n\n", True),
        ("# Title\n\n## Rules\n\n", True),
        ("## Posters\n\nUse thick paper for them all.\n\n## Lessons learned\n\n", True),
        ("## 规则\n\n", True),
        ("## Posters\n\n", False),
        ("## Posters\n\n### Rules\n\n", False),
        ("# Posters\n\nUse thick paper for them all.\n\n# Books\n\n", False),
        ("If it is a poster:\n\n", False),
        ("**Posters**\n\nUse thick paper for them all.\n\n", False),
        ("- At night:\n  ", False),
        ("## Anti-patterns\n\n", False),
    ],
)
def test_what_narrows_a_rule(above, is_general):
    rule = units(parsed(f"{above}- Never oil the press.\n"))[-1]
    assert (not rule.scope.labels) == is_general


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("- Never oil it.", "* never oil it"),
        ("**Never** oil _it_.", "Never oil it."),
        ("Never  oil\nit.", "Never oil it."),
        ("Don’t oil it.", "Do not oil it."),
        ("You can't oil it.", "You cannot oil it."),
        ("不要给\n印刷机上油。", "不要给印刷机上油"),
    ],
)
def test_the_same_wording(one, other):
    assert wording(one) == wording(other)
    assert rough_key(one.encode()) == rough_key(other.encode())


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Do oil it.", "Do not oil it."),
        ("Wait 1.5 days.", "Wait 15 days."),
        ("Pass `-f`.", "Pass `-F`."),
        ("Pass `a  b`.", "Pass `a b`."),
        ("Set PATH.", "Set path."),
        ("Call __init__ first.", "Call init first."),
        ("Use 2*3*4 sheets.", "Use 234 sheets."),
        ("See [it](a.md).", "See [it](b.md)."),
        ("Oil it.", "~~Oil it.~~"),
        ("Oil it.", "Oil it?"),
        ("- a\n  - b\n  - c", "- a\n  - b\n    - c"),
    ],
)
def test_another_wording(one, other):
    assert wording(one) != wording(other)


def test_copies_of_a_file_have_blocks_of_their_own():
    first, second = (Document(path, b"# A\n\n- One\n  - Two\n") for path in ("a.md", "b.md"))
    first.release()
    assert set(first.blocks).isdisjoint(second.blocks)
    kinds = [block.kind for block in second.blocks[-1].ancestors()]
    assert kinds == ["list", "item", "list", "body"]


def test_blocks_may_be_nested_just_as_deep_as_the_limit():
    assert len(Document("a.md", b">" * 100 + b" deep\n").blocks) == 101
    with pytest.raises(UnreadableError, match="nested more than 100"):
        Document("a.md", b">" * 101 + b" deep\n")
