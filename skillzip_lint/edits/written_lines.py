"""Which of the lines in `words/fix_lines.py` suit a file: those of its own language."""

from collections import Counter

from skillzip_lint.basics.patterns import regex
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import may_hold_cjk
from skillzip_lint.words import fix_lines, stop_words

_KANA, _HAN = regex("[\u3041-\u30fa]"), regex("[\u3400-\u9fff]")
_WORD, _CODE_SPAN = regex("[a-zß-ӿ]+|[^\\W\\d_]"), regex("`[^`\n]*`")
_BLANKED = {code: code if chr(code).isalpha() else ord(" ") for code in range(128)}
_SPECIAL_IN_LABEL = regex(r"[\[\]<>`*_\\]")
SAMPLE_CHARACTERS = 12_000
FEW_WORDS = 10
"""A file that is all code but for a heading or two has no language of its own."""
COMMON_SHARE = 0.05
"""Of a text's words. Even terse notes have twice as many of their language's commonest."""


def lines_of(document: Document) -> fix_lines.Lines:
    return fix_lines.LINES.get(document.derive(language_of), fix_lines.NO_WORDS)


def stand_in_for(document: Document, kind: str, title: str, to: str) -> str:
    phrases = document.derive(phrases_of)
    label = _SPECIAL_IN_LABEL.sub(r"\\\g<0>", " ".join(title.split()))
    return phrases.same.format(name=phrases.names[kind], title=label, to=to)


def takes_written_lines(document: Document) -> bool:
    """Whether a repeat in this file can give way to a line."""
    return lines_of(document).repeats is not None


def phrases_of(document: Document) -> fix_lines.RepeatLines:
    repeats = lines_of(document).repeats
    assert repeats, "only for a document that takes written lines"
    return repeats


def language_of(document: Document) -> str:
    """A key of `stop_words.COMMON_WORDS`, `zh`, `zh-hant`, `ja`, or "" for any other."""
    prose = (block for block in document.body.children if block.kind != "code")
    text = _CODE_SPAN.sub("", "".join(map(document.source, prose))[:SAMPLE_CHARACTERS]).lower()
    words = Counter(text.translate(_BLANKED).split() if text.isascii() else _WORD.findall(text))
    if may_hold_cjk(document.data):
        kana, han = len(_KANA.findall(text)), len(_HAN.findall(text))
        if kana + han >= sum(count for word, count in words.items() if word.isascii()):
            simple, traditional = (
                sum(map(text.count, each))
                for each in (stop_words.SIMPLIFIED_CHINESE, stop_words.TRADITIONAL_CHINESE)
            )
            return "ja" if 5 * kana > han else "zh-hant" if traditional > simple else "zh"
    uses = {
        language: sum(words[word] for word in common.split())
        for language, common in stop_words.COMMON_WORDS.items()
    }
    language = max(uses, key=uses.__getitem__)
    if uses[language] >= COMMON_SHARE * words.total():
        return language
    return "en" if words.total() < FEW_WORDS and all(map(str.isascii, words)) else ""
