"""Whether a rule may be repeated on purpose: for another reader or subject, or after an exception.

An exception can be worded in any way, so it is harmless text that has to be recognised. Only a
habit of another file's rule is taken to be repeated by accident.
"""

from bisect import bisect_left
from collections.abc import Callable, Container, Iterable, Iterator
from functools import cache, lru_cache
from itertools import chain, groupby, islice

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import WordList, regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.plain_reading import is_bare_route, is_route
from skillzip_lint.bundle.read_order import ReadOrder
from skillzip_lint.edits.remove.habits import MIN_ORDERS, is_habit
from skillzip_lint.edits.remove.orders import is_an_order, may_be_a_deed, says_how, verb_of
from skillzip_lint.edits.remove.prose import place_of, with_upstream
from skillzip_lint.edits.remove.rule_lists import list_of
from skillzip_lint.edits.remove.sequences import is_in_a_catalogue, is_timed_duty, names_its_moment
from skillzip_lint.edits.remove.subjects import overrules, subject_words
from skillzip_lint.edits.remove.unit_index import unit_of
from skillzip_lint.edits.remove.used_alone import binds_others, named_for_a_reader, used_alone
from skillzip_lint.edits.remove.witnesses import Kept, edges_in
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.list_markers import without_marker
from skillzip_lint.markdown.plain_text import word_count
from skillzip_lint.markdown.scopes import is_general, label_of, title_label
from skillzip_lint.markdown.units import Unit, unit_blocks
from skillzip_lint.words import removal_words

MAX_WORDS_OF_A_TERSE_ORDER = 6
MAX_ITEMS_IN_VIEW = 5

_SWEEPING = WordList(removal_words.SWEEPING, removal_words.EVERYWHERE)
_OF_ALL_THINGS, _TELLING = WordList(removal_words.SWEEPING), WordList(removal_words.TELLING)
_HARMLESS_DUTY = regex(removal_words.HARMLESS_DUTY)
_DUTY_TO_CHECK = regex(removal_words.DUTY_TO_CHECK)
_THE_OTHERS = WordList(removal_words.THE_OTHERS)
_WORD = regex(r"[^\W_]{2,}")
_MAY_CORRECT = Kept("last word", "it may correct an order above it")
_GOES_ON = Kept("tied to its place", "the order after it may go on from it")


def repeated_on_purpose(bundle: Bundle, copy: Unit, witness: Unit) -> Kept | None:
    if witness.document is not copy.document:
        if is_habit(bundle, copy):
            kept = named_for_a_reader(bundle, copy.document)
        else:
            kept = used_alone(bundle, copy.document) or binds_others(copy.document)
        if kept:
            return kept
        if not _title_covers(bundle, witness, copy):
            reason = f'the other copy may hold only for "{title_label(witness.document)[:60]}"'
            return Kept("narrower scope", reason)
    if is_habit(bundle, copy):
        return remarked_on(copy) or _may_correct(bundle, copy, witness)
    return _limits(bundle, _possible_exceptions(bundle, copy, witness)) or _leaned_on(copy)


def passes_an_exception(bundle: Bundle, rule: Unit, moved: Container[Block]) -> bool:
    """Whether it would, if it went to the top of its file behind those `moved`."""
    if is_habit(bundle, rule):
        keeps_its_turn = rule.block.sibling(-1) in moved
        return bool(remarked_on(rule) or (not keeps_its_turn and _tied_to_neighbours(bundle, rule)))
    if _leaned_on(rule):
        return True
    start = list_of(rule).units[0].block.start if is_in_a_catalogue(rule) else 0
    above = _doubtful(rule, rule.document, start, rule.block.start)
    return any(unit.block not in moved for unit in above)


def follows_an_exception(bundle: Bundle, rule: Unit, harmless: Container[Unit]) -> Kept | None:
    """For a witness outside the bundle: whether its list, or a standing order, may need it."""
    if is_habit(bundle, rule):
        return remarked_on(rule) or _tied_to_neighbours(bundle, rule)
    heading = rule.document.heading_above(rule.block.start)
    start = heading.end if heading else 0
    above = chain(
        _doubtful(rule, rule.document, start, rule.block.start),
        _standing_orders(bundle, rule, start),
    )
    if (after := _order_after(rule)) and after not in harmless and not names_its_moment(after):
        return _GOES_ON
    return _limits(bundle, (unit for unit in above if unit not in harmless)) or _leaned_on(rule)


def _standing_orders(bundle: Bundle, rule: Unit, end: int) -> Iterator[Unit]:
    """Those that are read before `end`, under no subject's heading, and so hold throughout."""
    for document in with_upstream(bundle, rule.document):
        stop = end if document is rule.document else len(document.data)
        for unit in _doubtful(rule, document, 0, stop):
            if not unit.scope.labels and is_an_order(unit.text):
                yield unit


def limits_a_rule_of(
    bundle: Bundle, document: Document, rule: Unit, harmless: Container[Unit]
) -> Kept | None:
    """Whether this file has other orders, which it may limit, or which show whom it is for."""
    others = _doubtful(rule, document, 0, len(document.data))
    return _limits(bundle, (unit for unit in others if unit not in harmless))


def _may_correct(bundle: Bundle, habit: Unit, witness: Unit) -> Kept | None:
    """A habit may still reinstate what another order has overruled in other words."""
    before = _neighbour(habit, -1)
    if before and before.wording == habit.wording:
        return None
    if list_of(habit) is list_of(witness):
        return _MAY_CORRECT
    is_newest = habit is list_of(habit).units[-1] and habit.modality != "must_not"
    return _MAY_CORRECT if is_newest else _tied_to_neighbours(bundle, habit)


def _tied_to_neighbours(bundle: Bundle, habit: Unit) -> Kept | None:
    """Such a habit neither goes nor moves, whatever its witness."""
    if _stands_among_steps(habit):
        return _GOES_ON
    return _MAY_CORRECT if _answers_its_neighbour(bundle, habit) else None


def _stands_among_steps(habit: Unit) -> bool:
    """Between "Import the statement" and "Purge the rows", a duty without a moment is a step.

    So is one beside an order with a code span, which may be a command.
    """
    around = _neighbour(habit, -1), _order_after(habit)
    return _is_untimed_duty(habit) and (
        any(each and "`" in each.source for each in around)
        or all(each and (_is_terse(each) or may_be_a_deed(each.text)) for each in around)
    )


def _answers_its_neighbour(bundle: Bundle, habit: Unit) -> bool:
    """A correction follows what it corrects: an order with its verb, or one that sweeps widely."""
    before = _neighbour(habit, -1)
    if not before or is_habit(bundle, before):
        return False
    if before.modality == "must_not":
        return habit.modality != "must_not" and verb_of(before.text) == verb_of(habit.text)
    return _SWEEPING.found_in(before.text) or verb_of(before.text) == verb_of(habit.text)


def _neighbour(rule: Unit, offset: int) -> Unit | None:
    """The paragraph or item before (-1) or after (1) it, unless that is a route."""
    block = rule.block.sibling(offset)
    if not block or block.kind not in ("paragraph", "item") or is_route(rule.document, block):
        return None
    return unit_of(rule.document, block)


def _leaned_on(rule: Unit) -> Kept | None:
    if list_of(rule).speaks_of_itself:
        return Kept("tied to its place", "an item of its list may refer to the others")
    return continued(rule)


def continued(rule: Unit) -> Kept | None:
    """A terse order, such as "Wait for the reply", takes its subject from the item before it."""
    after = _order_after(rule)
    return _GOES_ON if after and _is_terse(after) else remarked_on(rule)


def is_done_again(earlier: Unit, later: Unit) -> bool:
    """An order about one thing may be a step, as in snapshot, patch, snapshot.

    Whoever wrote it again a few items on had the first in view.
    """
    if earlier.block.sibling(1) is later.block or not _is_untimed_duty(later):
        return False
    in_view = (earlier.block.sibling(n + 1) for n in range(1, MAX_ITEMS_IN_VIEW + 1))
    return _is_terse(later) or later.block in in_view or _stands_among_steps(earlier)


def _is_terse(order: Unit) -> bool:
    return word_count(order.text) <= MAX_WORDS_OF_A_TERSE_ORDER


def _is_untimed_duty(rule: Unit) -> bool:
    """About one thing, and only its place says when."""
    is_general_rule = _OF_ALL_THINGS.found_in(rule.text) or names_its_moment(rule)
    return rule.modality != "must_not" and not is_general_rule


def _order_after(rule: Unit) -> Unit | None:
    """The next paragraph or item, unless it is a route or is worded as a rule of its own."""
    after = _neighbour(rule, 1)
    return after if after and after.modality == "info" and after.wording != rule.wording else None


def remarked_on(rule: Unit) -> Kept | None:
    """Without the rule, "Hotfixes are exempt" would seem to be about the one before it."""
    document, after = rule.document, rule.block.sibling(1)
    if rule.block.parent and not after:
        after = rule.block.parent.sibling(1)
    is_text = after and after.kind in ("paragraph", "item") and not is_route(document, after)
    text = unit_of(document, after).text if after and is_text else ""
    if text and (not is_an_order(text) or _THE_OTHERS.found_in(text) or overrules(text)):
        return Kept("tied to its place", "the text after it may be a remark on it")
    return None


def _limits(bundle: Bundle, others: Iterator[Unit]) -> Kept | None:
    if other := next(others, None):
        place = place_of(bundle, other.document, other.block.start)
        return Kept("last word", f"it may be there to limit {place}")
    return None


def _possible_exceptions(bundle: Bundle, copy: Unit, witness: Unit) -> Iterator[Unit]:
    """What is read between the two, and what follows the copy in its list."""
    own, theirs, copied = copy.document, witness.document, _copied_list(copy, witness)
    spans = [(own, witness.block.end, copy.block.start)]
    if own is not theirs:
        between = bundle.derive(ReadOrder).read_between(witness.path, copy.path) or ()
        spans = [(own, 0, copy.block.start), (theirs, witness.block.end, len(theirs.data))]
        spans += ((d, 0, len(d.data)) for d in _documents(bundle, between, copy.path, witness.path))
    for span in spans:
        yield from (unit for unit in _doubtful(copy, *span) if unit not in copied)
    if own is not theirs:
        named = bundle.derive(_doubts_in_named_files)(witness)
        yield from (unit for unit in named if unit.document is not own)
    for order in list_of(copy).orders if own is theirs else list_of(copy).units:
        may_be_limited = own is not theirs or _SWEEPING.found_in(order.text)
        is_other = order.wording != copy.wording and order not in copied
        needs_no_limit = _is_harmless(order, copy) or _DUTY_TO_CHECK.fullmatch(order.text)
        if may_be_limited and is_other and not needs_no_limit:
            yield order


def _copied_list(copy: Unit, witness: Unit) -> list[Unit]:
    """Both lists' items, if the copy's list opens with all of the witness's, in their order."""
    own, theirs = list_of(copy).units, list_of(witness).units
    if own is theirs or len(theirs) >= MIN_ORDERS:
        return []
    own = own[: len(theirs)]
    is_same = [unit.wording for unit in own] == [unit.wording for unit in theirs]
    return [*own, *theirs] if is_same and copy in own else []


def _documents(bundle: Bundle, names: Iterable[str], *left_out: str) -> Iterator[Document]:
    kept = (name for name in names if name not in left_out and paths.is_markdown(name))
    return filter(None, map(bundle.document, kept))


def _doubts_in_named_files(bundle: Bundle) -> Callable[[Unit], list[Unit]]:
    """A task can meet two conditions, so any file that the witness's file names may be read."""

    @cache
    def doubts(witness: Unit) -> list[Unit]:
        """Of two files, since one may be the copy's own."""
        edges = edges_in(bundle, witness.path, 0, len(witness.document.data))
        names = dict.fromkeys(chain.from_iterable(edge.targets for edge in edges))
        documents = _documents(bundle, names, witness.path)
        first = (next(_doubtful(witness, each, 0, len(each.data)), None) for each in documents)
        return list(islice(filter(None, first), 2))

    return doubts


def _doubtful(rule: Unit, document: Document, start: int, end: int) -> Iterator[Unit]:
    """The text in this span that is no route, no harmless duty and no copy of the rule."""
    runs = document.derive(_runs_of_equal_text)
    for number in range(bisect_left(runs, start, key=lambda run: run[-1].block.start), len(runs)):
        unit = runs[number][0]
        if unit.block.start >= end:
            return
        if unit.wording != rule.wording and not _is_harmless(unit, rule):
            yield unit


def _runs_of_equal_text(document: Document) -> list[list[Unit]]:
    blocks = (block for block in document.derive(unit_blocks) if not is_bare_route(document, block))
    units = (unit_of(document, b) for b in blocks if not is_general(label_of(document, b)))
    return [list(run) for _, run in groupby(units, key=lambda unit: unit.wording)]


def _is_harmless(unit: Unit, rule: Unit) -> bool:
    """A duty to report lifts no rule, unless that rule is about what may be told.

    Nor does an order on how to do other work lift a duty that names its own moment.
    """
    if says_how(unit.text) and is_timed_duty(rule):
        return True
    is_duty = _HARMLESS_DUTY.fullmatch(without_marker(unit.source).replace("*", ""))
    return bool(is_duty) and not _TELLING.found_in(rule.text)


def _title_covers(bundle: Bundle, witness: Unit, copy: Unit) -> bool:
    """A title such as "Staging" may set a root's rules apart from those of "Production"."""
    title, own = witness.document.derive(title_label), copy.document.derive(title_label)
    if is_general(title):
        return True
    unsaid = _words(title) - _words(own) - _words(copy.text) - _words(removal_words.SKILL)
    if not unsaid:
        return True
    description = witness.document.field("description")
    # A description that names both titles may present them as two cases.
    names_both = _words(own) and _words(own) <= _words(description)
    return not names_both and unsaid <= _words(description) and is_habit(bundle, copy)


@lru_cache(maxsize=256)
def _words(text: str) -> frozenset[str]:
    """Short words count too, such as "EU" and "v2"."""
    words = _WORD.findall(text.lower())
    return frozenset(stem for word in words for stem in subject_words(word) or [word])
