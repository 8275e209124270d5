"""What a heading says about how often its section is needed."""

from enum import IntEnum
from functools import lru_cache

from skillzip_lint.basics.patterns import WordList, regex
from skillzip_lint.markdown.plain_text import word_count
from skillzip_lint.words import section_words

SHORT_HEADING = 5
"""Words. In a longer heading, "rule" or "safety" more often names a subject than a kind."""

_HISTORY = WordList(section_words.HISTORY)
_PROBLEMS = WordList(section_words.PROBLEMS)
_LOOKUP = WordList(section_words.LOOKUP)
_STEPS = WordList(section_words.STEPS)
_NOTES = WordList(section_words.NOTES)
_OPTIONAL = WordList(section_words.OPTIONAL)
_REQUIRED = WordList(section_words.REQUIRED_READING)
_RULES = regex(section_words.RULES)
_WHEN_TO_USE = regex(section_words.WHEN_TO_USE)
_ALARM = regex(section_words.ALARM)
_DATE = regex(section_words.DATE)
_CHANGELOG = regex(section_words.CHANGELOG)
_NUMBER = regex(
    r"\A\W*(?:\d+(?:\.\d+)+\.?\s+|\d+[a-z]?[.):]\s+|\d+[.、](?![\da-z])|[一二三四五六七八九十]+、)?\W*"
)
_ENDS_IN_A_NUMBER = regex(r"(?:\d\w?|\b[A-Z]|[一二三四五六七八九十]步?)\Z")
_NUMBERED_STEP = regex(r"\W*(?:\w+ ?)?\d|\W*(?:第.{1,2}步|步骤)")
_STEP_NUMBER = regex(r"(?i)\W*(?:step|phase|paso|шаг|步骤) ?(\d{1,3})")
_BRACKETS = regex(r"\s*[(（][^()（）]*[)）]")
_REMARK = regex(r"\s+[—–-]+\s.*|——.*")


class Kind(IntEnum):
    """In the order in which sections leave."""

    HISTORY = 0
    PROBLEMS = 1
    LOOKUP = 2
    TOPIC = 3
    """One subject or alternative among several, and whatever is not known better."""
    STEP = 4
    ADVICE = 5
    """Notes and warnings that may bear on any task."""
    ROUTES = 6
    """A list of the skill's other files, which would then be two links away."""
    RULES = 7
    """Standing rules, and when to use the skill. These never leave."""


@lru_cache(maxsize=1024)
def subject(heading: str) -> str:
    """A heading without its number, its signs and a remark in brackets or behind a dash."""
    text = _NUMBER.sub("", heading)
    return _REMARK.sub("", _BRACKETS.sub("", text)).strip(" :：") or text or heading


def short_name(heading: str) -> str:
    """For a link or a file. "Step 2" alone would say nothing."""
    name = subject(heading)
    is_a_number = word_count(name) <= 2 and _ENDS_IN_A_NUMBER.search(name)
    return _BRACKETS.sub("", _NUMBER.sub("", heading)) if is_a_number else name


def is_numbered(heading: str) -> bool:
    return bool(_NUMBERED_STEP.match(heading))


def step_number(heading: str) -> int:
    """Of a heading such as "Step 7", else 0."""
    found = _STEP_NUMBER.match(heading)
    return int(found[1]) if found else 0


def is_changelog(heading: str) -> bool:
    return bool(_CHANGELOG.fullmatch(subject(heading).lower()))


@lru_cache(maxsize=1024)
def kind_of(heading: str, parent: Kind | None) -> Kind:
    whole, name = heading.lower(), subject(heading).lower()
    if _WHEN_TO_USE.search(name) and parent is None:
        return Kind.RULES
    if _HISTORY.found_in(name):
        return Kind.HISTORY
    is_entry = parent in (Kind.HISTORY, Kind.PROBLEMS, Kind.LOOKUP)
    is_required = _REQUIRED.found_in(whole)
    if _PROBLEMS.found_in(name):
        return Kind.ADVICE if is_required and not is_entry else Kind.PROBLEMS
    rules = list(_RULES.finditer(name))
    is_short, is_last = word_count(name) <= SHORT_HEADING, rules and rules[-1].end() == len(name)
    if rules and ((is_short and is_last) if is_entry else (is_short or is_last)):
        return Kind.RULES
    if parent is not None and is_entry:
        return parent
    if is_required and parent is not Kind.RULES:
        return Kind.ADVICE
    if _LOOKUP.found_in(name):
        return Kind.LOOKUP
    if parent is Kind.RULES:
        return parent
    if _ALARM.search(whole) or _NOTES.found_in(name):
        return Kind.ADVICE
    if _OPTIONAL.found_in(whole):
        return Kind.TOPIC
    if _STEPS.found_in(name):
        return Kind.STEP
    if _DATE.search(whole) and parent is not Kind.STEP:
        return Kind.LOOKUP
    return Kind.TOPIC if parent is None else parent
