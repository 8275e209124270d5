"""One repository's open questions, and the verdicts that are given on them."""

from collections.abc import Mapping
from copy import copy

from skillzip_lint.edits.reword.judged_sections import guard_fault
from skillzip_lint.edits.reword.proposals import questions
from skillzip_lint.edits.reword.question import Ask
from skillzip_lint.engine.fix.checkout_safety import committable
from skillzip_lint.engine.fix.planner import fix_bundle
from skillzip_lint.engine.inbound_links import find_inbound
from skillzip_lint.engine.workspace import Workspace
from skillzip_lint.files import atomic_write
from skillzip_lint.files.formats.lock_file import VERDICTS_FILE
from skillzip_lint.files.formats.verdicts_file import (
    ANSWERS,
    Verdict,
    Verdicts,
    read_verdicts,
    stored_bytes,
)
from skillzip_lint.files.memory_tree import MemoryTree
from skillzip_lint.files.tree import Change


def fault_of(ask: Ask, answer: str) -> str:
    """Why this is no answer to the question, or ""."""
    choices = ANSWERS[ask.question.kind]
    if choices:
        return "" if answer in choices else f"the answer must be one of {', '.join(choices)}"
    return guard_fault(answer)


class OpenQuestions:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._stored = stored_bytes(workspace.tree)
        self._verdicts = self._saved = read_verdicts(workspace.tree)
        self._inbound = find_inbound(workspace, workspace.roots)
        self._roots = workspace.roots

    def pending(self, judge: str | None, *, after_fix: bool = False) -> list[Ask]:
        """What this judge has yet to answer; for None, what nobody has.

        An answer may raise further questions: a section that stays has subsections that may move.
        With `after_fix`, so may the edits that the answers lead to.
        """
        by_root = {root: self._open(root, judge, after_fix) for root in self._roots}
        self._roots = [root for root, asks in by_root.items() if asks]
        unique = {ask.question: ask for asks in by_root.values() for ask in asks}
        return list(unique.values())

    def _open(self, root: str, judge: str | None, after_fix: bool) -> list[Ask]:
        workspace = copy(self.workspace)
        workspace.tree = MemoryTree({VERDICTS_FILE: self._verdicts.dumped}, self.workspace.tree)
        bundle = committable(workspace.bundle(root, self._inbound.get(root)))
        asks = [a for a in questions(bundle) if self._verdicts.is_open(a.question, judge)]
        if after_fix and not asks and (fixed := fix_bundle(bundle)).changes:
            asks = [a for a in questions(fixed.bundle) if self._verdicts.is_open(a.question, judge)]
        return asks

    def record(self, judge: str, asks: list[Ask], answers: Mapping[str, str]) -> int:
        """Takes the valid ones of these answers, which are by id, and counts them."""
        given = [
            Verdict(ask.question, judge, answer)
            for ask in asks
            if (answer := answers.get(ask.question.id, "").strip()) and not fault_of(ask, answer)
        ]
        self._verdicts = Verdicts([*self._verdicts.all, *given]) if given else self._verdicts
        return len(given)

    def save(self) -> None:
        """Call this while the workspace is open for writing."""
        if self._verdicts is not self._saved:
            data = self._verdicts.dumped
            atomic_write.write(self.workspace.top, {VERDICTS_FILE: Change(self._stored, data)})
            self._stored, self._saved = data, self._verdicts
