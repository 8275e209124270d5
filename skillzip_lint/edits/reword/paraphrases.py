"""Rules that may say the same in other words, and what the recorded verdicts make of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, Splice, Witness
from skillzip_lint.edits.lock.stand_in_status import MODEL
from skillzip_lint.edits.remove.removal_rules import immovable, why_needed
from skillzip_lint.edits.remove.witnesses import Kept, objection
from skillzip_lint.edits.reword.candidates import similar
from skillzip_lint.edits.reword.claimed_text import (
    RULE,
    Claims,
    Gone,
    Proposal,
    place_of,
    rewordable,
    saving,
    simple_units,
)
from skillzip_lint.edits.reword.content_words import prose
from skillzip_lint.edits.reword.exact_checks import mismatch, protection
from skillzip_lint.edits.reword.question import Ask, pair_ask, verdicts
from skillzip_lint.files.formats.verdicts_file import ACCEPTING, Passage, Question, Verdict
from skillzip_lint.markdown.plain_text import word_count
from skillzip_lint.markdown.units import Unit

MIN_WORDS = 4
MAX_CHARACTERS = 1200


def _passage(unit: Unit) -> Passage:
    return Passage(prose(unit.source), unit.scope.labels)


@dataclass(frozen=True)
class Pair:
    witness: Unit
    copy: Unit

    @cached_property
    def question(self) -> Question:
        return Question("pair", (_passage(self.witness), _passage(self.copy)))

    @cached_property
    def mismatch(self) -> str:
        return mismatch(*(passage.text for passage in self.question.about))

    @property
    def protection(self) -> str:
        return protection(self.question.about[1].text)

    @property
    def untyped(self) -> list[Unit]:
        """Those of the two that the parser could not tell from a fact or a step."""
        return [unit for unit in (self.witness, self.copy) if unit.type != "rule"]


def pairs(bundle: Bundle) -> list[Pair]:
    """Look-alikes of one modality under one guard, where one is a valid witness for the other."""
    groups: dict[str, list[Unit]] = {}
    for document in sorted(rewordable(bundle), key=lambda each: each.path != bundle.entry):
        for unit in document.derive(simple_units):
            is_sized = word_count(unit.text) >= MIN_WORDS and len(unit.source) <= MAX_CHARACTERS
            if is_sized and _may_be_a_rule(unit):
                groups.setdefault(unit.modality, []).append(unit)
    found = []
    for units in groups.values():
        for first, second in similar([unit.text for unit in units]):
            one, other = units[first], units[second]
            both = (Pair(one, other), Pair(other, one)) if one.wording != other.wording else ()
            pair = next((each for each in both if _is_valid(bundle, each)), None)
            if pair and pair.mismatch not in ("guard", "exemption"):
                found.append(pair)
    return found


def _may_be_a_rule(unit: Unit) -> bool:
    """Of the text that the parser can't place, a label or a question is surely none."""
    is_sentence = unit.text.rstrip().endswith((".", "。"))
    is_untyped = unit.type == "evidence" and is_sentence
    return (unit.type == "rule" or is_untyped) and not unit.scope.procedure


def _is_valid(bundle: Bundle, pair: Pair) -> bool:
    witness, copy = pair.witness, pair.copy
    return (
        not objection(bundle, witness, copy.path, copy.scope)
        and not immovable(bundle, copy)
        and (not copy.scope.lead_in or copy.block.parent is witness.block.parent)
    )


def _type_question(unit: Unit) -> Question:
    return Question("type", (_passage(unit),))


def _types(bundle: Bundle, pair: Pair) -> set[str | None]:
    """What the verdicts call the untyped ones. None stands for one that has no verdict."""
    found = (bundle.derive(verdicts).on(_type_question(unit).id) for unit in pair.untyped)
    return {verdict.answer if verdict else None for verdict in found}


def _live(bundle: Bundle) -> Iterator[tuple[Pair, Verdict | None]]:
    for pair in bundle.derive(pairs):
        # With no rule on either side and a detail that differs, it is a series of facts.
        is_series = pair.mismatch and len(pair.untyped) == 2
        if not is_series and _types(bundle, pair) <= {None, "rule"}:
            yield pair, bundle.derive(verdicts).on(pair.question.id)


def pair_questions(bundle: Bundle) -> Iterator[Ask]:
    for pair, verdict in _live(bundle):
        if not bundle.settings.reports(RULE, pair.copy.path):
            continue
        yield pair_ask(pair.question, (place_of(pair.witness), place_of(pair.copy)))
        if not (pair.mismatch or pair.protection) and (not verdict or verdict.answer in ACCEPTING):
            for unit in pair.untyped:
                question = _type_question(unit)
                text, scope = question.about[0]
                yield Ask(question, {"text": text, "scope": " > ".join(scope)}, (place_of(unit),))


def _where(bundle: Bundle, pair: Pair) -> str:
    line = place_of(pair.witness).line
    same_file = pair.witness.path == pair.copy.path
    return f"line {line}" if same_file else f"{bundle.local(pair.witness.path)}:{line}"


def conflicts(bundle: Bundle) -> Iterator[Finding]:
    for pair, verdict in _live(bundle):
        if verdict and verdict.answer == "conflicts":
            message = (
                f"this conflicts with {_where(bundle, pair)}, in the verdict of {verdict.judge}"
            )
            related = (place_of(pair.witness, "the other rule"),)
            hint = "keep one, or say which case each is for"
            yield Finding(place_of(pair.copy), message, hint, related)


def paraphrases(claims: Claims) -> Iterator[Proposal]:
    bundle = claims.bundle
    for pair, verdict in _live(bundle):
        if not claims.gone.keys().isdisjoint((pair.copy.block, pair.witness.block)):
            continue
        place, related = place_of(pair.copy), (place_of(pair.witness, "the other rule"),)
        if verdict and verdict.answer in ACCEPTING and None not in _types(bundle, pair):
            message = f"this restates {_where(bundle, pair)}, in the verdict of {verdict.judge}"
            kept = _objection(claims, pair)
            if not kept and (splices := claims.take([pair.copy])):
                claims.pinned.add(pair.witness.block)
                yield _removal(bundle, pair, Finding(place, message, "remove it", related), splices)
            else:
                kept = kept or Kept("tied to its place", "its list or section would be left empty")
                yield Proposal(kept.finding(place, message, related))
        elif not pair.mismatch and (not verdict or verdict.answer in ACCEPTING):
            message = f"this may restate {_where(bundle, pair)}"
            hint = "give a verdict with `skillzip-lint review` or `--model`"
            finding = Finding(place, message, hint, related, severity="info", kept="no verdict")
            yield Proposal(finding)


def _removal(bundle: Bundle, pair: Pair, finding: Finding, splices: list[Splice]) -> Proposal:
    other, tokens = pair.witness, saving(bundle, pair.copy.document, splices)
    witness = Witness(MODEL, other.path, place_of(other).line, other.block.start)
    details = {"witness_text": other.source, "verdict": pair.question.id}
    return Proposal(finding, splices, tokens, witness, [Gone(pair.copy, other, details)])


def _objection(claims: Claims, pair: Pair) -> Kept | None:
    if pair.protection:
        return Kept("gate", f"it may be {pair.protection}, which no verdict removes")
    if pair.mismatch:
        return Kept("gate", f"the two differ in a {pair.mismatch}, and no verdict overrides that")
    if not claims.is_free(pair.copy):
        return Kept("tied to its place", "it is the witness of another removal")
    if pair.witness.block is pair.copy.block.sibling(-1):
        return None  # both count as rules by now, and nothing stands between them
    return why_needed(claims.bundle, pair.copy, pair.witness)
