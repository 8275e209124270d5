from collections.abc import Iterator
from itertools import chain
from posixpath import commonpath
from typing import NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.file_roles import is_dated
from skillzip_lint.bundle.findings import Finding, place_of_passage
from skillzip_lint.bundle.look_alikes import look_alikes, opposed, scope_of
from skillzip_lint.bundle.overlaps import Overlap, overlaps
from skillzip_lint.edits.split.earlier_splits import is_an_echo
from skillzip_lint.markdown.differences import Difference, differences, other_words
from skillzip_lint.markdown.passage_index import similarity
from skillzip_lint.markdown.passages import Passage, words_of
from skillzip_lint.rules.copied_pages import CopiedPages
from skillzip_lint.rules.rule import rule

MIN_WORDS = 5
LIKE_LITERALS = 75
MAX_DRIFTS = 2
"""Sections that differ in more details than this are variants, not copies with a slip."""
CLOSE, VERY_CLOSE = 0.75, 0.9

_POSITION = regex(
    r"(?i)(?:\b(?:step|phase|stage|section|part|item|rule|tier|level|option|round|gate|table|"
    r"chapter|checkpoint|recipe|figure|example)s? |^\W*(?=\d[\d.]*[.)、] ?\D)|"
    r"[§#第]|步骤|阶段|ステップ|フェーズ) ?(\d+(?:\.\d+)*)"
)
_OPTION_OR_SCRIPT = regex(r"--?[A-Za-z][\w-]*|\S+\.(?:py|sh|m?js|ts)")
"""Other words of a sample are names and values that were made up for it."""
_SEVERAL = regex(r"\A(?:[^`,]|,(?! )|`[^`]*`)*+, ")
_DIRECTION = dict.fromkeys((">", ">=", "≥"), "above") | dict.fromkeys(("<", "<=", "≤"), "below")
_DIGITS = regex(r"\d+")
_NUMBERED_FILE = regex(r"((?:.*/)?[A-Za-z]*+[-_]?)\d[^/]*$")


class Drift(NamedTuple):
    first: Passage
    second: Passage
    slip: Difference
    is_sure: bool = True


@rule("drifted-copy", "redundancy", "warning")
def check(bundle: Bundle) -> Iterator[Finding]:
    """Two copies of a sentence differ in a number, a literal or a modal word.

    One was probably edited and the other forgotten, and an agent that reads both has to guess:

    ```markdown
    SKILL.md           Retry a failed upload at most 3 times.
    references/csv.md  Retry a failed upload at most 5 times.
    ```

    The two sentences must have the same scope, and be in one file or in two that are always read
    together. If their sections are mostly the same (see `overlapping-section`), the rule also
    compares sibling references, table rows, headings and lines of code. In code it compares
    numbers, options and script names, but only between samples that have the same heading and are
    otherwise equal.

    In such sections, a different number or modal word in a sentence or row is a warning. A
    different name, heading or line of code is a warning if nothing else differs, and otherwise
    information, since those are often adapted on purpose.

    The rule skips deliberate variants: sections that differ in more than two details, references
    with the same outline or with names such as `sdk-ios.md` and `sdk-tvos.md`, entries side by side
    in one list, the cases above and below one limit, and sections of dated notes. It also skips
    step numbers if each file numbers its own steps. There is no fix: keep the right one.
    """
    reported = set()
    pairs = (pair for pair in bundle.derive(overlaps) if not is_an_echo(bundle, pair))
    in_sections = chain.from_iterable(map(_in_sections, pairs))
    for first, second, difference, is_sure in chain(_in_sentences(bundle), in_sections):
        place, copied = place_of_passage(second), bundle.derive(CopiedPages)
        if place[:2] not in reported and not all(map(copied.is_synced, (first.path, second.path))):
            reported.add(place[:2])
            where = "the other copy" if first.path == second.path else bundle.local(first.path)
            old, new = (_shown(each, difference) for each in difference[1:])
            message = f"this says {new} where {where} says {old}"
            hint = "keep the right one, or say which case each is for"
            related = (place_of_passage(first, "the other copy"),)
            yield Finding(place, message, hint, related, severity=None if is_sure else "info")


def _shown(detail: str, difference: Difference) -> str:
    return f'"{detail}"' if difference.kind == "modal" else detail


def _in_sentences(bundle: Bundle) -> Iterator[Drift]:
    for first, second in bundle.derive(look_alikes):
        if (
            scope_of(first).labels == scope_of(second).labels
            and len(other_words(first.text)) >= MIN_WORDS
            and (slip := _slip(first, second))
            and not _is_position(first, slip)
            and not _stand_side_by_side(first, second, slip)
        ):
            yield Drift(first, second, slip)


def _in_sections(pair: Overlap) -> list[Drift]:
    """The match of the text around two statements is the evidence that they were one."""
    is_one_text = pair.share >= CLOSE or paths.name(pair.first.path) == paths.SKILL_FILE
    if not is_one_text or is_dated(pair.first.path) or is_dated(pair.second.path):
        return []
    edited = [each if pair.smaller is pair.first else each[::-1] for each in pair.alignment.edited]
    titles = pair.first.section.heading, pair.second.section.heading
    if pair.share < CLOSE:  # then the statement has to be its own evidence
        edited = [each for each in edited if len(other_words(each[0].text)) >= MIN_WORDS]
    elif pair.has_one_title and titles[0] and titles[1]:
        edited.append((titles[0], titles[1]))
    is_very_close = pair.has_one_title and pair.share >= VERY_CLOSE
    changed = [(first, second) for first, second in edited if differences(first, second)]
    slips = [(a, b, slip) for a, b in changed if (slip := _slip(a, b))]
    # A step's number can only be wrong if one file borrows its numbers from the other.
    is_borrowed = not (pair.first.is_in_a_sequence and pair.second.is_in_a_sequence)
    if not (is_borrowed and is_very_close):
        slips = [each for each in slips if not _is_position(each[0], each[2])]
    if len({each[2] for each in slips}) > MAX_DRIFTS:
        return []
    # Two samples differ in their values on purpose, unless they are otherwise the same.
    is_one_sample = is_very_close and len(changed) == len(slips)
    is_all_that_differs = is_very_close and len(changed) == 1 and _differs_only_there(pair)
    return [
        Drift(first, second, slip, is_all_that_differs or _changes_a_rule(first, slip))
        for first, second, slip in slips
        if is_one_sample or first.kind != "code"
    ]


def _differs_only_there(pair: Overlap) -> bool:
    counts = {len(each.statements) for each in (pair.first, pair.second)}
    return len(counts) == 1 and len(pair.alignment.edited) <= 1 and not pair.alignment.own


def _changes_a_rule(statement: Passage, slip: Difference) -> bool:
    """Names, samples and captions are often adapted when text is copied. Limits are not."""
    is_prose = statement.kind in ("paragraph", "row")
    is_name = slip.kind == "literal" and not _differ_in_digits(slip)
    return is_prose and not is_name and len(other_words(statement.text)) >= MIN_WORDS


def _differ_in_digits(slip: Difference) -> bool:
    return _DIGITS.sub("0", slip.old) == _DIGITS.sub("0", slip.new)


def _slip(first: Passage, second: Passage) -> Difference | None:
    """The one detail in which they differ. Several make a variant."""
    # A modal word that only one of them has is a matter of style.
    found = [d for d in differences(first, second) if d.kind != "modal" or (d.old and d.new)]
    if len(found) != 1 or opposed(first, second) or _is_numbered_alike(first.path, second.path):
        return None
    slip = found[0]
    if not (slip.old and slip.new) or (first.kind == "code") != (second.kind == "code"):
        return None
    if {_DIRECTION.get(slip.old), _DIRECTION.get(slip.new)} == {"above", "below"}:
        return None  # the two cases of one limit
    if first.kind == "code":
        is_call = all(_OPTION_OR_SCRIPT.fullmatch(each) for each in slip[1:])
        if " " in slip.old + slip.new or not (is_call or slip.kind == "number"):
            return None
    elif any(map(_SEVERAL.match, slip[1:])) or not _say_the_same(first, second):
        return None
    if _is_each_files_own(slip, first, second):
        return None
    is_misspelt = slip.kind == "literal" and _are_alike(slip)
    return slip if is_misspelt or slip.kind in ("number", "modal") else None


def _say_the_same(first: Passage, second: Passage) -> bool:
    return similarity(other_words(first.text), other_words(second.text)) >= VERY_CLOSE


def _is_position(statement: Passage, slip: Difference) -> bool:
    """Whether it is the number of a step or section."""
    text = statement.text.replace("*", "")
    first_words = (word.strip(".:)") for word in text.split()[:2])
    is_numbering = statement.kind == "heading" and slip.old in first_words
    return is_numbering or slip.old.rstrip(".") in _POSITION.findall(text)


def _stand_side_by_side(first: Passage, second: Passage, slip: Difference) -> bool:
    """Entries of one section add to each other."""
    above = first.document.heading_above
    same_section = first.path == second.path and above(first.start) is above(second.start)
    return same_section and (slip.kind == "literal" or not scope_of(first).rules)


def _is_numbered_alike(first: str, second: str) -> bool:
    """`step-2-draft.md` and `step-3-review.md` each have their own number, input and output."""
    a, b = (_NUMBERED_FILE.match(path) for path in (first, second))
    return bool(first != second and a and b and a[1] == b[1])


def _is_each_files_own(slip: Difference, first: Passage, second: Passage) -> bool:
    """`tool add` in `add.md` and `tool list` in `list.md`."""
    a, b = set(words_of(slip.old)), set(words_of(slip.new))
    above = len(commonpath([paths.parent(first.path), paths.parent(second.path)]))
    sides = ((a - b, first.path[above:]), (b - a, second.path[above:]))
    is_own = all(word in path.casefold() for words, path in sides for word in words)
    return first.path != second.path and a != b and is_own


def _are_alike(slip: Difference) -> bool:
    from rapidfuzz.fuzz import ratio

    old, new = ("".join(words_of(each)) for each in slip[1:])
    if old != new and _differ_in_digits(slip):
        return True
    is_short_for = old in new or new in old
    return not is_short_for and ratio(slip.old, slip.new) >= LIKE_LITERALS
