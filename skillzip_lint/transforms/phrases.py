"""The few lines that a fix writes, in the language of the file that they go into."""

from typing import NamedTuple

from skillzip_lint.documents.document import Document
from skillzip_lint.documents.wording import may_hold_cjk
from skillzip_lint.patterns import regex


class Phrases(NamedTuple):
    """Each line takes its link's destination as `to`."""

    module_title: str
    read_first: str
    guarded: str
    same: str
    """Takes the name of what is repeated, and the title of the section that holds it."""
    names: dict[str, str]


_ENGLISH = Phrases(
    "Shared rules",
    "First read [the shared rules]({to}).",
    "{guard}, read [the details]({to}).",
    "Same {name} as under [{title}]({to}).",
    {"list": "steps", "table": "table", "code": "code block", "heading": "content"},
)
_CHINESE = Phrases(
    "共享规则",
    "先阅读[共享规则]({to})。",
    "{guard}，阅读[详细说明]({to})。",
    "{name}与[{title}]({to})中的相同。",
    {"list": "步骤", "table": "表格", "code": "代码块", "heading": "内容"},
)
_JAPANESE = Phrases(
    "共通ルール",
    "まず[共通ルール]({to})を読んでください。",
    "{guard}、[詳細]({to})を読んでください。",
    "{name}は[{title}]({to})のものと同じです。",
    {"list": "手順", "table": "表", "code": "コードブロック", "heading": "内容"},
)
MODULE_TITLES = frozenset(each.module_title for each in (_ENGLISH, _CHINESE, _JAPANESE))
_KANA, _HAN, _LATIN_WORD = regex("[\u3041-\u30fa]"), regex("[\u3400-\u9fff]"), regex("[A-Za-z]+")


def phrases_of(document: Document) -> Phrases:
    if not may_hold_cjk(document.data):
        return _ENGLISH
    prose = (block for block in document.body.children if block.kind != "code")
    text = "".join(map(document.source, prose))
    kana, han = len(_KANA.findall(text)), len(_HAN.findall(text))
    if kana + han < len(_LATIN_WORD.findall(text)):
        return _ENGLISH
    return _JAPANESE if 5 * kana > han else _CHINESE
