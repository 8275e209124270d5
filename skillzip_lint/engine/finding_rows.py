"""Findings as plain lists, for the cache and for the way back from a worker.

Of an edit only the outline is kept: a check says what a fix would save, and `--fix` plans its own.
"""

from typing import Any

from skillzip_lint.bundle.findings import Edit, Finding, Place, SplitGain, Stage, Witness

_NAMES = Finding._fields
_PLACE, _RELATED, _EDIT, _WITNESS = map(_NAMES.index, ("place", "related", "edit", "witness"))
_SPLIT = _NAMES.index("split")
_STAGES = {stage.value: stage for stage in Stage}


def pack(findings: list[Finding]) -> list[Any]:
    numbers: dict[Edit, int] = {}  # several findings may share one edit
    rows: list[list[Any]] = [list(finding) for finding in findings]
    for row in rows:
        if row[_EDIT]:
            row[_EDIT] = numbers.setdefault(row[_EDIT], len(numbers))
    return [rows, [(edit.stage.value, edit.tokens, edit.deferred) for edit in numbers]]


def unpack(packed: list[Any]) -> list[Finding]:
    rows, outlines = packed
    edits = [
        Edit(_STAGES[stage], (), tokens=tokens, deferred=deferred)
        for stage, tokens, deferred in outlines
    ]
    for row in rows:
        row[_PLACE] = _place(row[_PLACE])
        row[_RELATED] = tuple(map(_place, row[_RELATED]))
        if row[_EDIT] is not None:
            row[_EDIT] = edits[row[_EDIT]]
        if row[_WITNESS]:
            row[_WITNESS] = Witness(*row[_WITNESS])
        if row[_SPLIT]:
            row[_SPLIT] = SplitGain(*row[_SPLIT])
    return [Finding._make(row) for row in rows]


def _place(values: list[Any]) -> Place:
    path, line, column, excerpt, marked, offset, note = values
    return Place(path, line, column, excerpt, tuple(marked), offset, note)
