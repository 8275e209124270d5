"""What differs between two texts that match, among the things that can be checked exactly."""

from collections import Counter
from functools import lru_cache
from itertools import filterfalse
from typing import Literal, NamedTuple

from skillzip_lint.basics.patterns import WordList, regex
from skillzip_lint.markdown.passages import Passage, words_of
from skillzip_lint.markdown.sentences import SENTENCE_END
from skillzip_lint.markdown.units import guard_of
from skillzip_lint.words import stop_words
from skillzip_lint.words.rule_words import ADVICE, OBLIGATION, PROHIBITION

DifferenceKind = Literal["number", "literal", "negation", "modal", "guard"]

_LITERAL = regex(
    r"""`[^`]+`|(?<=\]\()[^)\s]+|https?://[^\s)>\]|]*[\w/]|"[^"]{1,80}"|“[^”]{1,80}”|"""
    r"(?a:(?<![\w-])--[A-Za-z][\w-]*|(?<![\w./-])[\w./-]*[A-Za-z][_/.][A-Za-z]\w+(?:[./-]\w+)*)"
)
# The look-ahead in front spares most characters a try at each alternative.
_NUMBER = regex(
    r"(?=[-\d<>≤≥])"
    r"(?:(?<![\d.,])(?:(?<![\w-])-)?\d+(?:[.,]\d+)*|[<>]=|[≤≥]|(?<![-=])[<>](?= ?\d))"
)
_THOUSANDS = regex(r",(?=\d{3}\b)")
_SAME_SIGN = {"≥": ">=", "≤": "<="}
_NOT = r"\b(?:not|no|cannot|without|\w+n[’']t)\b|[不没无未勿]|ない|ません"
_MAY = r"\b(?:may|optional(?:ly)?)\b|可以|可选"
_NEGATION = regex(rf"(?i){PROHIBITION}|{_NOT}")
_MODAL = regex(rf"(?i)(?P<must>{OBLIGATION})|(?P<should>{ADVICE})|(?P<may>{_MAY})")
_NEGATION_OR_MODAL = WordList(PROHIBITION, _NOT, OBLIGATION, ADVICE, _MAY)
"""Most sentences have neither, and this tells so in a fraction of the time."""
_SAME_GUARD = {"when": "if", "whenever": "if", "the": "", "a": "", "an": "", "you": ""}


class Difference(NamedTuple):
    kind: DifferenceKind
    old: str
    """What only the first text has, in the author's words, or ""."""
    new: str


class _Detail(NamedTuple):
    meaning: str
    written: str


def differences(old: Passage, new: Passage) -> list[Difference]:
    """With none, the two are the same text or one rewords the other. That is no proof."""
    if "code" in (old.kind, new.kind):
        return code_differences(old.text, new.text)
    return text_differences(old.text, new.text)


def text_differences(old: str, new: str) -> list[Difference]:
    before, after = _details(old), _details(new)
    found = (
        Difference(kind, *_unmatched(before[kind], after[kind], ", "))
        for kind in before
        if before[kind] != after[kind]
    )
    return [each for each in found if each.old or each.new]


def code_differences(old: str, new: str) -> list[Difference]:
    """All of code is literal."""
    before, after = ([_Detail(each, each) for each in text.split()] for text in (old, new))
    gone, come = _unmatched(before, after, " ")
    if not gone and not come:
        return []
    only_numbers = _NUMBER.sub("0", gone) == _NUMBER.sub("0", come)
    return [Difference("number" if only_numbers else "literal", gone, come)]


@lru_cache(maxsize=1024)
def other_words(text: str) -> tuple[str, ...]:
    """What a text says apart from its numbers, literals, negations and modal words."""
    text = _NUMBER.sub(" ", _LITERAL.sub(" ", text))
    if _NEGATION_OR_MODAL.found_in(text):
        text = _MODAL.sub(" ", _NEGATION.sub(" ", text))
    return tuple(filterfalse(stop_words.IN_COPIES.__contains__, words_of(text)))


def _unmatched(old: list[_Detail], new: list[_Detail], joint: str) -> tuple[str, str]:
    """What each has that the other lacks. Where only the order differs, that is shown."""
    gone, come = _surplus(old, new), _surplus(new, old)
    if not gone and not come:
        moved = [(a, b) for a, b in zip(old, new, strict=True) if a.meaning != b.meaning]
        gone, come = [a.written for a, _ in moved], [b.written for _, b in moved]
    return joint.join(gone), joint.join(come)


def _surplus(own: list[_Detail], others: list[_Detail]) -> list[str]:
    left = Counter(each.meaning for each in others)
    found = []
    for each in own:
        left[each.meaning] -= 1
        if left[each.meaning] < 0:
            found.append(each.written)
    return found


@lru_cache(maxsize=1024)
def _details(text: str) -> dict[DifferenceKind, list[_Detail]]:
    prose = _LITERAL.sub(" ", text).replace("*", "")
    guards = filter(None, map(guard_of, SENTENCE_END.split(prose)))
    return {
        "number": [_Detail(_number_key(each), each) for each in _NUMBER.findall(prose)],
        "literal": sorted({_Detail(each.strip('`"“”'), each) for each in _LITERAL.findall(text)}),
        "negation": [_Detail("not", each) for each in _NEGATION.findall(prose)],
        "modal": [_Detail(each.lastgroup or "", each[0]) for each in _MODAL.finditer(prose)],
        "guard": [_Detail(_guard_key(each), " ".join(each.split())) for each in guards],
    }


def _number_key(number: str) -> str:
    return _SAME_SIGN.get(number) or _THOUSANDS.sub("", number)


def _guard_key(guard: str) -> str:
    """Its numbers are compared as numbers."""
    return "".join(_SAME_GUARD.get(word, word) for word in words_of(_NUMBER.sub("", guard)))
