"""The few lines that a fix writes, in the language of the file that they go into."""

from collections import Counter
from typing import NamedTuple

from skillzip_lint.basics.patterns import regex
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import may_hold_cjk
from skillzip_lint.words import section_words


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
_KANA, _HAN = regex("[\u3041-\u30fa]"), regex("[\u3400-\u9fff]")
_WORD, _CODE_SPAN = regex("[a-zß-ӿ]+|[^\\W\\d_]"), regex("`[^`\n]*`")
SAMPLE_CHARACTERS = 12_000
COMMON_SHARE = 0.05
"""Of a text's words. Even terse notes have twice as many of their language's commonest."""


def phrases_of(document: Document) -> Phrases:
    return {"zh": _CHINESE, "zh-hant": _CHINESE, "ja": _JAPANESE}.get(
        document.derive(language_of), _ENGLISH
    )


def takes_written_lines(document: Document) -> bool:
    """Whether these lines exist in its language. Terse text in ASCII letters counts as English."""
    language = document.derive(language_of)
    if language:
        return language in ("en", "zh", "zh-hant", "ja")
    return all(map(str.isascii, _WORD.findall(document.source(document.body).lower())))


def language_of(document: Document) -> str:
    """A key of `section_words.COMMON_WORDS`, `zh`, `zh-hant`, `ja`, or "" for any other."""
    prose = (block for block in document.body.children if block.kind != "code")
    text = _CODE_SPAN.sub("", "".join(map(document.source, prose))[:SAMPLE_CHARACTERS]).lower()
    words = Counter(_WORD.findall(text))
    if may_hold_cjk(document.data):
        kana, han = len(_KANA.findall(text)), len(_HAN.findall(text))
        if kana + han >= sum(count for word, count in words.items() if word.isascii()):
            simple, traditional = (
                sum(map(text.count, each))
                for each in (section_words.SIMPLIFIED_CHINESE, section_words.TRADITIONAL_CHINESE)
            )
            return "ja" if 5 * kana > han else "zh-hant" if traditional > simple else "zh"
    common, language = max(
        (sum(words[word] for word in each.split()), language)
        for language, each in section_words.COMMON_WORDS.items()
    )
    return language if common >= COMMON_SHARE * words.total() else ""
