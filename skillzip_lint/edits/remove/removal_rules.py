"""Whether a single paragraph or item may go, given a witness that speaks for its place.

It goes only from among rules, its witness stands among rules too, and nothing that is read
between the two speaks of the same subject. Anywhere else a repeat may be a step, or a rule that
is stated again after an exception.
"""

from bisect import bisect_right
from collections.abc import Container, Iterator

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import WordList, regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.read_order import ReadOrder, prerequisites, read_first
from skillzip_lint.edits.remove.habits import has_grown_unread
from skillzip_lint.edits.remove.meant_repeats import (
    continued,
    is_done_again,
    passes_an_exception,
    remarked_on,
)
from skillzip_lint.edits.remove.prose import place_of
from skillzip_lint.edits.remove.rule_lists import list_of
from skillzip_lint.edits.remove.sequences import may_be_a_step, may_follow_a_step
from skillzip_lint.edits.remove.subjects import may_overrule, subjects_of
from skillzip_lint.edits.remove.unit_index import unit_of
from skillzip_lint.edits.remove.witnesses import Kept, edges_in, frozen, is_routing, needed_whole
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.dependence import dependence_as_copy, dependence_on_file
from skillzip_lint.markdown.directives import is_comment
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.scopes import Scopes, is_general, label_of, title_label, title_of
from skillzip_lint.markdown.units import Unit
from skillzip_lint.words import removal_words

_STATE_IT_ONCE = 'state it once under a general heading, such as "Rules"'
_NUMBER = r"two|three|four|five|six|seven|eight|nine|ten|both|\d\d?"
_RULE = r"(?:rule|constraint|guideline|principle|bullet)"
_COUNTS_RULES = WordList(
    rf"\b(?:(?:{_NUMBER}) (?:\w+ )?{_RULE}s|(?:first|second|third|fourth|fifth|last) {_RULE}|"
    rf"(?:top|topmost|bottom|opening|final|next|either|neither) {_RULE}|of (?:the|these) {_RULE}s|"
    rf"{_RULE} #?\d)\b|[二两三四五六七八九十\d]\s?(?:条|つの)(?:规则|原则|ルール)|第.条"
)
_STRONG_HEADING = WordList(removal_words.STRONG_HEADING)
_WEAK_HEADING = WordList(removal_words.WEAK_HEADING)
_REGION_MARK = regex(rb"(?i)<!--[^>]{0,80}?(?<![a-z])(?:(begin|start)|end)(?![a-z])[^>]{0,80}-->")


def immovable(bundle: Bundle, unit: Unit) -> Kept | None:
    """Why a unit stays where it is, whatever else says the same."""
    if kept := frozen(bundle, unit):
        return kept
    if is_routing(bundle, unit):
        return Kept("routing line", "it is a routing line")
    if unit.block.kind == "item" and unit.document.derive(_counts_rules):
        return Kept("tied to its place", "the file counts its rules, or names one by its position")
    dependence = dependence_as_copy(unit) or _in_marked_region(unit)
    return Kept("tied to its place", dependence) if dependence else needed_whole(bundle, unit.path)


def why_needed(bundle: Bundle, copy: Unit, witness: Unit) -> Kept | None:
    """Why this witness doesn't make this copy needless. `objection` has found nothing."""
    if not is_among_rules(bundle, copy) or may_be_a_step(bundle, copy, witness):
        return Kept("not among rules", "it may be a step, or apply only where it stands")
    if not is_among_rules(bundle, witness) or _is_narrowed_by_its_opening(bundle, witness, copy):
        return Kept(
            "narrower scope", "the other copy may apply only where it stands", _STATE_IT_ONCE
        )
    if witness.document is copy.document and not _is_declared_a_rule(copy):
        return Kept("not among rules", "it may be a step that is taken twice", _STATE_IT_ONCE)
    if _weight(witness) < _weight(copy):
        return Kept("narrower scope", "the other copy's heading gives it less weight")
    if dependence := dependence_on_file(witness) or _in_marked_region(witness):
        return Kept("tied to its place", f"the other copy can't stand in for it: {dependence}")
    return narrowed_by_its_file(bundle, witness, copy.path) or _restated(bundle, copy, witness)


def may_give_way(bundle: Bundle, earlier: Unit, later: Unit) -> bool:
    """Whether the first of two copies can go instead, so that the second keeps the last word."""
    return (
        list_of(earlier) is list_of(later)
        and has_grown_unread(bundle, later)
        and is_among_rules(bundle, later)
        and _is_declared_a_rule(later)
        and not any(immovable(bundle, each) for each in (earlier, later))
        and not (continued(earlier) or remarked_on(later))
        and not _needed_by_text_between(bundle, earlier, later)
        and not is_done_again(earlier, later)
    )


def _needed_by_text_between(bundle: Bundle, earlier: Unit, later: Unit) -> bool:
    """Text on its subject may undo a step. Only the next item can go on from a prohibition."""
    if later.modality != "must_not" or may_overrule(later):
        return bool(_restated(bundle, later, earlier))
    passage = subjects_of(bundle, later.document).first_about(later, earlier.block.end)
    return passage is not None and passage is earlier.block.sibling(1)


def is_among_rules(bundle: Bundle, unit: Unit) -> bool:
    """Under general headings only, with nothing but rules above it in its section.

    Right under a title, where steps stand too, all of the section must be worded as rules.
    """
    if unit.scope.labels or unit.scope.counter_example:
        return False
    document = unit.document
    other = bundle.derive(_OtherText).first_under(
        document, document.heading_above(unit.block.start)
    )
    return not other or (_is_declared_a_rule(unit) and other.start > unit.block.start)


def _weight(rule: Unit) -> int:
    heading = rule.document.heading_above(rule.block.start)
    label = label_of(rule.document, heading) if heading else ""
    return 1 if _STRONG_HEADING.found_in(label) else -1 if _WEAK_HEADING.found_in(label) else 0


def _is_declared_a_rule(unit: Unit) -> bool:
    return unit.scope.rules or unit.document.derive(_has_general_title)


def _has_general_title(document: Document) -> bool:
    return is_general(title_label(document))


class _OtherText:
    """For each section, the first block that is neither a rule nor a line that names a file."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._found: dict[Block, Block | None] = {}

    def first_under(self, document: Document, heading: Block | None) -> Block | None:
        key = heading or document.body
        if key not in self._found:
            blocks = document.derive(Scopes).own_blocks(heading)
            self._found[key] = next((b for b in blocks if not self._fits(document, b)), None)
        return self._found[key]

    def _fits(self, document: Document, block: Block) -> bool:
        if block.kind == "list" and not block.ordered:
            is_declared = _is_declared_a_rule(unit_of(document, block))
            return is_declared or all(self._fits(document, item) for item in block.children)
        if block.kind not in ("paragraph", "item"):
            return block.kind == "rule" or is_comment(document, block)
        unit = unit_of(document, block)
        return (
            unit.modality != "info"
            or is_general(label_of(document, block))
            or any(map(paths.is_markdown, _linked(self._bundle, document, *unit.span)))
        )


def _is_narrowed_by_its_opening(bundle: Bundle, witness: Unit, copy: Unit) -> bool:
    """Prose at the top of a reference may say what all of it is for."""
    document = witness.document
    if document is copy.document or paths.name(witness.path) == paths.SKILL_FILE:
        return False
    opening = bundle.derive(_OtherText).first_under(document, title_of(document))
    return bool(opening and opening.start < witness.block.start)


def narrowed_by_its_file(bundle: Bundle, witness: Unit, path: str) -> Kept | None:
    """A skill's title covers its folder. That of a reference narrows it like any heading."""
    document, read_order = witness.document, bundle.derive(ReadOrder)
    is_skill = paths.name(witness.path) == paths.SKILL_FILE
    if witness.path == path or (is_skill and paths.within(path, paths.parent(witness.path))):
        return None
    name = title_label(document) or paths.stem(witness.path).replace("-", " ")
    if not is_general(name.casefold()):
        reason = f'the other copy holds only for "{name[:60]}"'
        return Kept("narrower scope", reason, "state it once in SKILL.md, under a general heading")
    if witness.path not in (*read_order.upstream(path), *bundle.derive(read_first).get(path, ())):
        return Kept("narrower scope", "the other copy is loaded only for another file")
    if read_order.is_entered_midway(witness.path):
        return Kept("another route", "a link leads into the middle of the other copy's file")
    return None


def _restated(bundle: Bundle, copy: Unit, witness: Unit) -> Kept | None:
    if may_overrule(copy):
        return Kept("last word", "it may set aside a rule that stands between the two")
    if witness.document is copy.document:
        return _set_aside(bundle, copy, witness.block.end, [])
    between = bundle.derive(ReadOrder).read_between(witness.path, copy.path)
    if between is None:
        return Kept("another route", "too many files can be read between the two")
    if passage := subjects_of(bundle, witness.document).first_about(copy, witness.block.end):
        return _last_word(bundle, witness.document, passage)
    return _set_aside(bundle, copy, 0, between, witness.path)


def set_aside_earlier(bundle: Bundle, copy: Unit) -> Kept | None:
    """For a witness that is read before all of the bundle."""
    between = bundle.derive(ReadOrder).read_between("", copy.path)
    if between is None:
        return Kept("another route", "too many files can be read before it")
    return _set_aside(bundle, copy, 0, between)


def _set_aside(
    bundle: Bundle, copy: Unit, start: int, files: list[str], witness_file: str = ""
) -> Kept | None:
    """Reads `files`, and the copy's own from `start` down to the copy."""
    passage = subjects_of(bundle, copy.document).first_about(copy, start)
    if passage and passage.start < copy.block.start:
        return _last_word(bundle, copy.document, passage)
    for path in dict.fromkeys([*files, *_read_on_the_way(bundle, copy, start)]):
        is_other = path not in (copy.path, witness_file) and paths.is_markdown(path)
        document = bundle.document(path) if is_other else None
        if document and (passage := subjects_of(bundle, document).first_about(copy, 0)):
            return _last_word(bundle, document, passage)
    return None


def may_be_read_first(bundle: Bundle, rule: Unit, moved: Container[Block]) -> bool:
    """Whether a rule can go to the top of its file, behind those `moved`, and pass no exception.

    It is still read with its file, so words that the file uses throughout are no subject here.
    """
    if may_overrule(rule) or may_follow_a_step(bundle, rule, moved):
        return False
    if passes_an_exception(bundle, rule, moved):
        return False
    document, start = rule.document, rule.block.start
    subjects = subjects_of(bundle, document)
    passed = subjects.about(rule, 0, subjects.common_words, start)
    if any(not any(each in moved for each in (block, *block.ancestors())) for block in passed):
        return False
    linked = set(_read_on_the_way(bundle, rule, 0))
    others = map(bundle.document, filter(paths.is_markdown, linked - {rule.path}))
    return not any(
        next(each.about(rule, 0, each.common_words), None)
        for each in (subjects_of(bundle, other) for other in others if other)
    )


def _read_on_the_way(bundle: Bundle, unit: Unit, start: int) -> Iterator[str]:
    """The files that are named above it in its section. Other sections route other tasks."""
    heading = unit.document.heading_above(unit.block.start)
    top = max(start, heading.start if heading else 0)
    yield from _linked(bundle, unit.document, top, unit.block.start)
    if not start:
        yield from prerequisites(bundle, unit.path)


def _last_word(bundle: Bundle, document: Document, passage: Block) -> Kept:
    place = place_of(bundle, document, passage.start)
    return Kept("last word", f"{place} speaks of the same subject, and this copy may overrule it")


def _linked(bundle: Bundle, document: Document, start: int, end: int) -> Iterator[str]:
    """The files that this text names one by one."""
    edges = edges_in(bundle, document.path, start, end)
    return (edge.targets[0] for edge in edges if len(edge.targets) == 1)


def _counts_rules(document: Document) -> bool:
    return _COUNTS_RULES.found_in(document.text(document.body_start, len(document.data)))


def _in_marked_region(unit: Unit) -> str:
    is_inside = bisect_right(unit.document.derive(_marked_regions), unit.block.start) % 2
    return "it lies between two comments that mark a region" if is_inside else ""


def _marked_regions(document: Document) -> list[int]:
    """Starts and ends, in turn."""
    bounds: list[int] = []
    for mark in _REGION_MARK.finditer(document.data):
        if bool(mark[1]) == (len(bounds) % 2 == 0):
            bounds.append(mark.start())
    return bounds[: len(bounds) // 2 * 2]
