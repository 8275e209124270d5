"""Telling an order from a remark, which may be about the rule before it."""

from functools import lru_cache

from skillzip_lint.basics.patterns import WordList, regex
from skillzip_lint.markdown.units import guard_of, modality_of
from skillzip_lint.words import conditions, removal_words, rule_words, stop_words

_EXEMPTION = WordList(rule_words.EXEMPTION)
_LEADING_CASE = regex(rf"^(?:{conditions.OPENING})[^,]*, ")
_ABOUT_EACH = regex(r"\w+ (?:each|every)(?: [\w-]+){1,6}\.?")
_ORDER_OPENINGS = frozenset(removal_words.ORDER_OPENINGS.split())
_BEFORE_THE_VERB = frozenset("always never do not don't don’t".split())
_DETERMINERS = frozenset(removal_words.DETERMINERS.split())
_NO_DEEDS = frozenset(removal_words.NO_DEEDS.split())
_NO_VERBS = stop_words.STOP_WORDS.union(removal_words.NO_VERBS.split())


@lru_cache(maxsize=4096)
def is_an_order(text: str) -> bool:
    """It opens with a verb, or else says what must or mustn't be."""
    return opens_with_a_verb(text) or (
        modality_of(text) in ("must", "must_not") and not _EXEMPTION.found_in(text)
    )


def opens_with_a_verb(text: str) -> bool:
    """Perhaps after its condition."""
    first, second, *_ = *_LEADING_CASE.sub("", text.lower(), 1).replace("*", "").split()[:2], "", ""
    has_object = second.rstrip(".") in _DETERMINERS and first.isalpha() and first not in _NO_VERBS
    return has_object or first in _ORDER_OPENINGS


def verb_of(order: str) -> str:
    """Its first word, after any "always", "never" or "do not"."""
    words = order.lower().replace("*", "").split()
    return next((word for word in words if word not in _BEFORE_THE_VERB), "")


def may_be_a_deed(order: str) -> bool:
    """As "Purge the rows", for which it matters what is done before it."""
    return modality_of(order) == "info" and not sets_a_manner(order)


def sets_a_manner(order: str) -> bool:
    return verb_of(order) in _NO_DEEDS


def says_how(text: str) -> bool:
    """As "Name each index after its columns": one clause on how to treat every thing of a kind."""
    is_plain = _ABOUT_EACH.fullmatch(text) and modality_of(text) != "must_not"
    return (
        bool(is_plain) and is_an_order(text) and not (_EXEMPTION.found_in(text) or guard_of(text))
    )
