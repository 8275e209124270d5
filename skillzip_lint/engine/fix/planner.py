"""Makes every edit that the audit passes, stage by stage, until nothing is left to make."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from skillzip_lint.audit.gate import audit_cost, audit_meaning, audit_rewording
from skillzip_lint.audit.terms import Fault
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import REFUSED, Edit, Finding, MadeEdit, Stage
from skillzip_lint.edits.lock.witness_status import removal_statuses, up_to_date
from skillzip_lint.engine.fix.draft import Draft, edits_of
from skillzip_lint.engine.fix.splicing import compatible
from skillzip_lint.rules.run_rules import run_rules, selected

MAX_ROUNDS = 200
_COMPRESSING = [s for s in Stage if Stage.REPAIR < s <= Stage.LAYOUT]
# A verdict is on the text as the judge saw it, so it is used before other edits move that text.
# Exact copies still go before any is reworded.
_REWORDING = [
    Stage.REPAIR,
    Stage.REROUTE,
    Stage.MERGE_FILES,
    Stage.REMOVE,
    Stage.LINK,
    Stage.REWORD,
]

Propose = Callable[[Bundle, Stage], list[Finding]]
"""The findings of one stage that carry edits."""


@dataclass(frozen=True)
class Outcome:
    bundle: Bundle
    changes: dict[str, bytes | None]
    edits: list[MadeEdit]
    findings: list[Finding]
    """Those that remain."""


def from_rules(bundle: Bundle, stage: Stage) -> list[Finding]:
    rules = [rule for rule in selected(bundle) if stage in rule.fix]
    found = run_rules(bundle, rules)
    return [finding for finding in found if finding.edit and finding.edit.stage is stage]


def fix_bundle(bundle: Bundle, propose: Propose = from_rules) -> Outcome:
    planner, draft = _Planner(propose), Draft(bundle, bundle)
    first = _REWORDING if bundle.settings.reword else [Stage.REPAIR]
    # The last pass starts from the result and changes nothing, just as a second run would.
    while True:
        rounds = len(draft.rounds)
        planner.reconsider()
        draft = planner.compress(planner.step_by_step(draft, first))
        if bundle.settings.split:  # last, since what is removed need not move
            draft = planner.step_by_step(draft, [Stage.SPLIT])
        if len(draft.rounds) == rounds or len(draft.rounds) >= MAX_ROUNDS:
            break
    result = draft.bundle
    findings = [planner.left(finding) for finding in run_rules(result)]
    if draft.rounds:
        result = result.changed({}, up_to_date(result))
    changes = {path: data for path, data in draft.changes.items() if data or path in bundle.files}
    return Outcome(result, changes, list(draft.made_edits()), findings)


class _Planner:
    def __init__(self, propose: Propose) -> None:
        self._propose = propose
        self._refused: dict[object, Fault] = {}
        self._proposed: dict[Stage, tuple[Bundle, list[Finding]]] = {}

    def reconsider(self) -> None:
        """What the audit refused may pass now that other edits are made."""
        self._refused.clear()

    def compress(self, draft: Draft) -> Draft:
        """One audit of the whole result is enough if it passes, and it nearly always does."""
        hopeful = draft
        while len(hopeful.rounds) < MAX_ROUNDS and (findings := self._next(hopeful, _COMPRESSING)):
            hopeful = hopeful.after(findings)
        if hopeful is draft or not _faults(draft.bundle, hopeful.bundle, []):
            return hopeful
        return self.step_by_step(draft, _COMPRESSING)

    def step_by_step(self, draft: Draft, stages: Sequence[Stage]) -> Draft:
        while len(draft.rounds) < MAX_ROUNDS and (findings := self._next(draft, stages)):
            passed = self._sift(draft, [], findings)
            draft = draft.after(passed) if passed else draft
        return draft

    def _next(self, draft: Draft, stages: Iterable[Stage]) -> list[Finding]:
        for stage in stages:
            if self._proposed.get(stage, (None,))[0] is not draft.bundle:
                self._proposed[stage] = draft.bundle, self._propose(draft.bundle, stage)
            findings = [f for f in self._proposed[stage][1] if _identity(f) not in self._refused]
            if chosen := set(compatible(edits_of(findings))):
                return [finding for finding in findings if finding.edit in chosen]
        return []

    def _sift(self, draft: Draft, passed: list[Finding], findings: list[Finding]) -> list[Finding]:
        """`passed`, and as many of `findings` as the audit takes with them, found by halving."""
        trial = [*passed, *findings]
        faults = _faults(draft.bundle, draft.after(trial).bundle, edits_of(trial))
        if not faults:
            return trial
        edits = edits_of(findings)
        if len(edits) == 1:
            self._refused |= dict.fromkeys(map(_identity, findings), faults[0])
            return passed
        first = set(edits[: len(edits) // 2])
        passed = self._sift(draft, passed, [f for f in findings if f.edit in first])
        return self._sift(draft, passed, [f for f in findings if f.edit not in first])

    def left(self, finding: Finding) -> Finding:
        fault = self._refused.get(_identity(finding)) if finding.edit else None
        if not fault:
            return finding
        hint = f"the audit refused the fix: {fault.path}: {fault.message}"
        return finding._replace(edit=None, hint=hint, kept=REFUSED)


def _identity(finding: Finding) -> object:
    """Stays the same while other edits move the text about."""
    splices = finding.edit.splices if finding.edit else ()
    shape = tuple((splice.path, splice.end - splice.start, splice.text) for splice in splices)
    return finding.rule, finding.place.path, finding.place.excerpt, shape


def _faults(before: Bundle, after: Bundle, edits: list[Edit]) -> list[Fault]:
    """`edits` are those of one stage, or none for a run of compressing stages."""
    stage = edits[0].stage if edits else None
    if stage is Stage.REPAIR:
        restored = tuple(text for edit in edits for text in edit.restores)
        withdrawn = tuple(r.stand_in for edit in edits for r in edit.settles if r.stand_in)
        return audit_meaning(before, after, restored, withdrawn)
    if stage is Stage.SPLIT:  # it is asked for, whatever it does to the objective
        return audit_meaning(before, after) or _lost_witnesses(before, after)
    audit = audit_rewording if stage is Stage.REWORD else audit_meaning
    return audit(before, after) or audit_cost(before, after) or _lost_witnesses(before, after)


def _lost_witnesses(before: Bundle, after: Bundle) -> list[Fault]:
    """An edit must not take the witness from an earlier removal, nor make one without."""
    known = {
        each.removal
        for each in before.derive(removal_statuses)
        if each.state in ("lost", "deleted")
    }
    return [
        Fault(
            "coverage", place.path, place.line, "text that was removed here would lose its witness"
        )
        for each in after.derive(removal_statuses)
        if each.state in ("lost", "deleted") and each.removal not in known
        for place in [each.removal.place]
    ]
