"""A bundle part of the way through a fix, with the edits that brought it there."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Edit, Finding, MadeEdit, Splice, Witness
from skillzip_lint.engine.fix.splicing import Shift, apply, settle


@dataclass(frozen=True)
class _Round:
    findings: list[Finding]
    shifts: dict[str, Shift]


@dataclass(frozen=True)
class Draft:
    original: Bundle
    bundle: Bundle
    changes: dict[str, bytes | None] = field(default_factory=dict)
    rounds: tuple[_Round, ...] = ()

    def after(self, findings: list[Finding]) -> "Draft":
        """The draft with these findings' edits made. They must be compatible."""
        changes: dict[str, bytes | None] = {}
        splices: dict[str, list[Splice]] = {}
        removals = dict.fromkeys(self.bundle.removals)
        for edit in edits_of(findings):
            changes |= edit.files
            for splice in edit.splices:
                splices.setdefault(splice.path, []).append(splice)
            for removal in edit.settles:
                removals.pop(removal, None)
            removals |= dict.fromkeys(edit.records)
        shifts = {}
        for path, own in splices.items():
            data = self.bundle.tree.read(path)
            settled = settle(data, own)
            changes[path], shifts[path] = apply(data, settled), Shift(settled)
        bundle = self.bundle.changed(changes, tuple(removals))
        rounds = (*self.rounds, _Round(findings, shifts))
        return Draft(self.original, bundle, self.changes | changes, rounds)

    def made_edits(self) -> Iterator[MadeEdit]:
        for number, current in enumerate(self.rounds):
            seen: set[Edit] = set()
            for finding in current.findings:
                edit, place = finding.edit, finding.place
                assert edit
                counted, witness = edit not in seen, finding.witness or edit.witness
                seen.add(edit)
                yield MadeEdit(
                    finding.rule,
                    place.path,
                    self._original_line(place.path, place.offset, number) or place.line,
                    finding.done or finding.message,
                    edit.stage,
                    edit.tokens * counted,
                    edit.deferred * counted,
                    witness and self._final(witness, number),
                )

    def _original_line(self, path: str, offset: int, number: int) -> int | None:
        for earlier in reversed(self.rounds[:number]):
            offset = earlier.shifts[path].backward(offset) if path in earlier.shifts else offset
        document = self.original.document(path) if path in self.original.files else None
        return document.line_of(offset) if document else None

    def _final(self, witness: Witness, number: int) -> Witness:
        path, offset = witness.path, witness.offset
        for later in self.rounds[number:]:
            offset = later.shifts[path].forward(offset) if path in later.shifts else offset
        is_ours = witness.kind != "environment" and path in self.bundle.files
        document = self.bundle.document(path) if is_ours else None
        return witness._replace(line=document.line_of(offset)) if document else witness


def edits_of(findings: list[Finding]) -> list[Edit]:
    """Several findings may share one edit."""
    return list(dict.fromkeys(finding.edit for finding in findings if finding.edit))
