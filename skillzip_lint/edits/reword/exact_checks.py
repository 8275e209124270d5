"""The exact checks that two texts must pass before a verdict on them counts.

Models miss a changed number or a narrower case. These checks err the other way: they stop many
true paraphrases, which costs only a saving.
"""

import re
from itertools import pairwise

from skillzip_lint.basics.patterns import regex
from skillzip_lint.edits.reword.content_words import terms
from skillzip_lint.markdown.stems import stem
from skillzip_lint.words import paraphrase_words

_PROTECTED = {name: regex(source) for name, source in paraphrase_words.NEVER_REMOVED.items()}

_CONDITION = regex(paraphrase_words.CONDITION)
_LEADING_CONDITION = regex(paraphrase_words.LEADING_CONDITION)
_HAN_CONDITION = regex(paraphrase_words.HAN_CONDITION)
_HAN_CONDITION_WORDS = regex(paraphrase_words.HAN_CONDITION_FILLER)
_PHRASE = regex(paraphrase_words.PHRASE)

_NUMBER = regex(paraphrase_words.NUMBER)
_LITERAL = regex(
    r"""`[^`]+`|"[^"]+"|“[^”]+”|「[^」]+」|(?<!\w)'[^']+'(?!\w)|<[^<>\s]+>|"""
    r"(?a:(?<![\w-])--?[A-Za-z][\w-]*|[\w~$@#.-]*\w[_/\\.=:@][\w/.:=?&%@*-]*[\w/]|[.$/@#]\w+|"
    r"\b\w*[a-z\d][A-Z]\w*|\b[A-Z]\w*[A-Z\d+#]\w*|(?<=[^.!?:] )[A-Z]\w*|\b[a-z]+\d\w*|"
    r"\b(?:main|master|trunk|true|false|null|production|staging)\b)"
)
_LATIN_WORD, _HAS_HAN = regex(r"[A-Za-z][\x21-\x7e]*"), regex(f"[{paraphrase_words.HAN}]")
_NEGATION = regex(paraphrase_words.NEGATION)
_MODAL = regex(
    "(?i)" + "|".join(f"(?P<{name}>{words})" for name, words in paraphrase_words.MODALS.items())
)
_SUBJECT_FIRST = regex(paraphrase_words.SUBJECT_FIRST)
_LIGHT_OPENING = regex(paraphrase_words.LIGHT_OPENING)
_LIGHT_VERB = regex(paraphrase_words.LIGHT_VERB)


def protection(text: str) -> str:
    """What the text may be that no verdict can remove, or ""."""
    return next((name for name, pattern in _PROTECTED.items() if pattern.search(text)), "")


def mismatch(kept: str, dropped: str) -> str:
    """The first thing in which two texts differ that no verdict can bridge, or ""."""
    kept, dropped = (text.translate(_NARROW_DIGITS) for text in (kept, dropped))
    if _guards(kept) != _guards(dropped):
        return "guard"
    if _PROTECTED["an exemption"].search(kept) and not _PROTECTED["an exemption"].search(dropped):
        return "exemption"
    for name, read in _READINGS.items():
        if read(kept) != read(dropped):
            return name
    if _are_opposed(kept, dropped) or _are_opposed(dropped, kept):
        return "negation"
    return "guard" if _is_qualified(_main_clause(kept), _main_clause(dropped)) else ""


def _guards(text: str) -> set[tuple[str, tuple[str, ...]]]:
    clauses = [
        (paraphrase_words.SAME_CONDITION.get(w.lower(), w.lower()), c)
        for w, c in _CONDITION.findall(text)
    ]
    for clause in _HAN_CONDITION.findall(text):
        kind = "".join(re.findall("[前后後仅只]", clause)).replace("只", "仅")
        clauses.append((kind, _HAN_CONDITION_WORDS.sub("", clause)))
    return {(kind, tuple(terms(clause))) for kind, clause in clauses}


def _main_clause(text: str) -> str:
    """With a leading condition put last, so that the verb comes first. Numbers have their gate."""
    text = _LEADING_CONDITION.sub(r"\2 \1", text)
    return _NUMBER.sub(lambda found: found[0].removeprefix(found[1]), text)


def _modals(text: str) -> list[object]:
    """With two kinds of modal in one text, it matters which word has which."""
    found = [(each.lastgroup, terms(text[each.end() :])[:2]) for each in _MODAL.finditer(text)]
    kinds = {kind for kind, _ in found}
    return [*found] if len(kinds) > 1 else [*kinds]


def _numbers(text: str) -> list[object]:
    found = [
        (
            paraphrase_words.NUMBER_WORDS.get(number.lower(), number.lower()),
            terms(unit) or unit == "%",
        )
        for number, unit in _NUMBER.findall(text)
    ]
    return [
        *found,
        *(
            name
            for name, words in paraphrase_words.QUANTITIES.items()
            if re.search(words, text, re.I)
        ),
    ]


def _literals(text: str) -> list[str]:
    latin = _LATIN_WORD.findall(text) if _HAS_HAN.search(text) else []
    shouted = ("ALWAYS", "NEVER", "MUST", "SHOULD", "NOT")
    return [each for each in (*_LITERAL.findall(text), *latin) if each not in shouted]


def _negations(text: str) -> list[list[str]]:
    """What each negating word is followed by."""
    return [terms(rest)[:1] for rest in _NEGATION.findall(text)]


def _are_opposed(one: str, other: str) -> bool:
    def has(text: str, word: str) -> bool:
        pattern = rf"\b(?:{word}s?|{stem(word)}\w?(?:ed|ing))\b"
        return bool(re.search(pattern if word.isascii() else word, text, re.I))

    for pair in paraphrase_words.OPPOSITES.split():
        first, second = pair.split("/")
        if has(one, first) and has(other, second) and not (has(one, second) and has(other, first)):
            return True
    own, theirs = set(terms(one)), set(terms(other))
    return any(
        word.startswith(prefix) and word.removeprefix(prefix) in theirs
        for word in own - theirs
        for prefix in paraphrase_words.NEGATING_PREFIXES
    )


def _is_qualified(one: str, other: str) -> bool:
    """Whether either has words that the other has nothing in place of. They may narrow it."""
    first, second = terms(one), terms(other)
    shared = {*first} & {*second}
    for text in (one, other):
        if any(not shared.issuperset(terms("".join(each))) for each in _PHRASE.findall(text)):
            return True
    surplus = len({*first} - shared) - len({*second} - shared)
    if _HAS_HAN.search(one + other):
        return surplus != 0
    # An opening verb may stand for a "use" or a "keep", which are no terms.
    longer, shorter = (first, other) if surplus > 0 else (second, one)
    verbs = _opening_verbs(one, other)
    is_verb = abs(surplus) == 1 and longer[0] in verbs - shared
    if surplus and not (is_verb and _LIGHT_VERB.search(shorter)):
        return True
    if not verbs and {*first[:1]} != {*second[:1]}:  # two subjects, which may be names
        return True
    return _modified(first, shared, verbs) != _modified(second, shared, verbs)


def _opening_verbs(*texts: str) -> set[str]:
    """The first terms of the texts that give an order, rather than open with their subject."""
    orders = (t for t in texts if not (_SUBJECT_FIRST.match(t) or _LIGHT_OPENING.match(t)))
    return {word for text in orders for word in terms(text)[:1]}


def _modified(words: list[str], shared: set[str], verbs: set[str]) -> set[str]:
    """The shared words that follow a word of the text's own, other than its opening verb."""
    pairs = pairwise(words[1:] if verbs.intersection(words[:1]) else words)
    return {word for before, word in pairs if word in shared and before not in shared}


_NARROW_DIGITS = str.maketrans("０１２３４５６７８９％", "0123456789%")
_READINGS = {
    "negation": _negations,
    "modal": _modals,
    "number": _numbers,
    "literal": _literals,
}
