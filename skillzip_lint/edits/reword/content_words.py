"""The words that carry a sentence's content, in a form that its paraphrases share."""

from functools import lru_cache

from skillzip_lint.basics.patterns import regex
from skillzip_lint.markdown.list_markers import without_marker

HAN = "\u3400-\u9fff\u30a1-\u30ff"
"""Chinese characters and katakana. Hiragana is grammar."""

_WORD = regex(rf"[{HAN}]|[^\W\d_{HAN}\u3040-\u309f]+")
_MARKS = regex(r"(`+).+?\1|\*\*|(?<!\w)[*_](?=\w)|(?<=\w)[*_](?!\w)")
_FUNCTION_WORDS = frozenset(
    "a an the you your it its they them their is are be been being was were has have had do does "
    "to of and or so that which as by for from in into on at with within under via through up out "
    "all every each any always must shall should may can will need needs please sure ensure make "
    "use using used keep kept get gets give put take s t there if when whenever while where "
    "before prior after until once required mandatory recommended prefer".split()
) | frozenset(
    "的地得了着把将被对于在和与及或并且请要需须必务应该当都均也就是为以用使进行每个所有一定总始终时你您其之中上里来去向给从到前后如果若确保"
)
_ENDINGS = regex(
    r"(?<=\w{3})(?:ations?|ating|ated|ates?|ings?|ions?|ments?|ied|ies|ed|es|ly|e|y|s)$"
)
_DOUBLED = regex(r"(\w)\1$")


def prose(source: str) -> str:
    """A unit's Markdown on one line, without its list marker and emphasis. Code stays."""
    text = _MARKS.sub(lambda found: found[0] if found[1] else "", without_marker(source))
    return " ".join(text.replace("’", "'").split())


@lru_cache(maxsize=2**14)
def stem(word: str) -> str:
    return _DOUBLED.sub(r"\1", _ENDINGS.sub("", word))


def terms(text: str) -> list[str]:
    """The stems of the content words, in order. Each Chinese character counts as one."""
    return [stem(word) for word in _WORD.findall(text.casefold()) if word not in _FUNCTION_WORDS]
