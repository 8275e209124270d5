"""The words that carry a sentence's content, in a form that its paraphrases share."""

from skillzip_lint.basics.patterns import regex
from skillzip_lint.markdown.list_markers import without_marker
from skillzip_lint.markdown.stems import stem
from skillzip_lint.words.paraphrase_words import HAN
from skillzip_lint.words.stop_words import IN_PARAPHRASES

_WORD = regex(rf"[{HAN}]|[^\W\d_{HAN}\u3040-\u309f]+")
_MARKS = regex(r"(`+).+?\1|\*\*|(?<!\w)[*_](?=\w)|(?<=\w)[*_](?!\w)")


def prose(source: str) -> str:
    """A unit's Markdown on one line, without its list marker and emphasis. Code stays."""
    text = _MARKS.sub(lambda found: found[0] if found[1] else "", without_marker(source))
    return " ".join(text.replace("’", "'").split())


def terms(text: str) -> list[str]:
    """The stems of the content words, in order. Each Chinese character counts as one."""
    return [stem(word) for word in _WORD.findall(text.casefold()) if word not in IN_PARAPHRASES]
