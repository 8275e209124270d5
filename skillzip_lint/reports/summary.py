"""What the pull-request report says, as plain data.

A fork's run hands this to the job that may comment. So it holds no Markdown and no address: that
job renders it again, and trusts none of it.
"""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Literal

from skillzip_lint.basics import paths
from skillzip_lint.bundle.costs.meter import Costs
from skillzip_lint.bundle.findings import Finding, MadeEdit, SplitGain
from skillzip_lint.bundle.text_changes import ChangeKind, TextChange
from skillzip_lint.engine.finding_identity import known_before
from skillzip_lint.engine.results import Report, fails
from skillzip_lint.engine.run import Request
from skillzip_lint.files.config.settings import Severity, Tokenizer
from skillzip_lint.files.formats.lock_file import LOCK_FILE
from skillzip_lint.reports.change_list import moves
from skillzip_lint.reports.patch import as_patch
from skillzip_lint.reports.text_report import split_offer

Layers = tuple[int, int, int, int, int]
"""Catalog, activation, mean path, worst path, deployment."""
NEWS_TOKENS = 50
"""A few lines. A smaller change in what each use costs is not worth a comment."""
MAX_CHANGES = 2_000
MAX_TEXT = 1_500
"""These two keep a fork's report small enough to be read."""


@dataclass
class Line:
    path: str
    number: int


@dataclass
class CostRow:
    path: str
    base: Layers | None
    head: Layers
    fixed: Layers | None


@dataclass
class Listed:
    rule: str
    severity: Severity
    place: Line
    message: str
    hint: str
    related: list[Line]
    fixable: bool


@dataclass
class Edited:
    rule: str
    place: Line
    message: str
    witness: Line | None
    """In the file as it is after the fix."""
    kind: str


@dataclass
class Summary:
    version: Literal[1] = 1
    is_change: bool = False
    has_base: bool = False
    failed: bool = False
    tokenizer: Tokenizer = "cl100k_base"
    checked: int = 0
    costs: list[CostRow] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    findings: list[Listed] = field(default_factory=list)
    """With a base, the new ones."""
    existing: int = 0
    baselined: int = 0
    edits: list[Edited] = field(default_factory=list)
    saved: int = 0
    deferred: int = 0
    splits: list[SplitGain] = field(default_factory=list)
    """What `--split` would do to each SKILL.md that is over its budget."""
    patches: list[str] = field(default_factory=list)
    """One for each file."""
    notes: list[str] = field(default_factory=list)
    changes: list[TextChange] = field(default_factory=list)
    """The first of the passages that were dropped, changed or reworded, the gravest first."""
    to_review: int = 0
    tally: dict[ChangeKind, int] = field(default_factory=dict)
    moves: list[str] = field(default_factory=list)

    @property
    def is_empty(self) -> bool:
        return not (self.costs or self.removed or self.findings)

    @property
    def has_news(self) -> bool:
        """Whether it is worth a comment. A corrected typo or an old finding is not."""
        return bool(self.findings or self.removed or self.to_review or self.notes) or any(
            not row.base or abs(sum(row.head[:2]) - sum(row.base[:2])) >= NEWS_TOKENS
            for row in self.costs
        )

    def count(self, severity: Severity) -> int:
        return sum(finding.severity == severity for finding in self.findings)


def settled_by_fix(checked: Report) -> list[Finding]:
    """The findings that the fix does settle: the audit may refuse what a rule offers."""
    fixes = {bundle.path: bundle for bundle in (checked.fixed or checked).bundles if bundle.changes}
    found = []
    for bundle in checked.bundles:
        if bundle.path in fixes:
            offered = [finding for finding in bundle.findings if finding.edit]
            remain = known_before(offered, fixes[bundle.path].findings, lambda path: path)
            found += [each for each, is_left in zip(offered, remain, strict=True) if not is_left]
    return found


def summarise(
    request: Request, checked: Report, *, applied: bool = False, show_info: bool = False
) -> Summary:
    """If the fix that stands beside the check was `applied`, what it settled isn't listed."""
    fixed = checked.fixed or checked
    edits, changes = fixed.edits, checked.text_changes
    quoted = (change for change in changes if change.needs_review or change.kind == "reworded")
    summary = Summary(
        is_change=request.is_change,
        has_base=request.base is not None,
        tokenizer=checked.tokenizer,
        removed=checked.removed,
        checked=len(checked.bundles),
        baselined=sum(bundle.baselined for bundle in checked.bundles),
        edits=[_edited(edit) for edit in edits],
        saved=sum(edit.tokens for edit in edits),
        deferred=sum(edit.deferred for edit in edits),
        splits=split_offer(checked.findings),
        patches=[
            as_patch({path: change}).decode(errors="replace")
            for path, change in fixed.changes.items()
            if paths.name(path) != LOCK_FILE
        ],
        notes=list(checked.notices),
        changes=list(map(_shortened, islice(quoted, MAX_CHANGES))),
        to_review=sum(change.needs_review for change in changes),
        tally=dict(Counter(change.kind for change in changes)),
        moves=list(moves(changes)),
    )
    fixes = {bundle.path: bundle for bundle in fixed.bundles if bundle.changes}
    settled = set(map(id, settled_by_fix(checked)))
    for bundle in checked.bundles:
        fix = fixes.get(bundle.path)
        if head := bundle.cost or (fix and fix.cost_before):
            base = _layers(bundle.cost_before) if bundle.cost_before else None
            after = _layers(fix.cost) if fix and fix.cost else None
            summary.costs.append(CostRow(bundle.path, base, _layers(head), after))
        for finding in bundle.findings:
            if (applied and id(finding) in settled) or (
                finding.severity == "info" and not show_info
            ):
                continue
            summary.failed |= fails(finding, bundle.fail_on)
            if finding.status == "existing":
                summary.existing += 1
            else:
                summary.findings.append(_listed(finding, id(finding) in settled))
    return summary


def _shortened(change: TextChange) -> TextChange:
    old, new = (
        each and replace(each, text=each.text[:MAX_TEXT]) for each in (change.old, change.new)
    )
    return replace(change, old=old, new=new)


def _layers(costs: Costs) -> Layers:
    return costs.catalog, costs.activation, round(costs.path_mean), costs.path_max, costs.deployment


def _listed(finding: Finding, fixable: bool) -> Listed:
    place, *related = (Line(each.path, each.line) for each in (finding.place, *finding.related))
    severity = finding.severity or "error"
    return Listed(finding.rule, severity, place, finding.message, finding.hint, related, fixable)


def _edited(edit: MadeEdit) -> Edited:
    witness = edit.witness and Line(edit.witness.path, edit.witness.line)
    kind = edit.witness.kind if edit.witness else ""
    return Edited(edit.rule, Line(edit.path, edit.line), edit.message, witness, kind)
