"""What a check is asked to look at, and to leave out."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import partial
from typing import NamedTuple

from skillzip_lint.config.loading import Options
from skillzip_lint.engine.checking import Check, Mend, Pace, check_workspace
from skillzip_lint.engine.results import BundleResult
from skillzip_lint.engine.running import workspaces
from skillzip_lint.engine.workspace import Workspace


class Request(NamedTuple):
    """Imports nothing that knows git until a change is asked about."""

    given: Sequence[str]
    options: Options
    staged: bool = False
    base: str | None = None
    pre_commit: bool = False
    baseline: str | None = None

    @property
    def is_change(self) -> bool:
        return self.staged or self.pre_commit or self.base is not None

    def open(self, *, writing: bool = False) -> AbstractContextManager[Sequence[Workspace]]:
        if not self.is_change:
            return workspaces(self.given, self.options, writing=writing)
        from skillzip_lint.review.workspace import changed_workspaces

        return changed_workspaces(
            self.given, self.options, self.base, pre_commit=self.pre_commit, writing=writing
        )

    def check(self, *, costs: bool = False) -> Check:
        check: Check = partial(_with_costs, costs)
        if self.baseline:
            from skillzip_lint.review.baseline import Baseline

            check = Baseline(self.baseline, check)
        return check


def _with_costs(
    costs: bool, workspace: Workspace, pace: Pace, mend: Mend | None
) -> list[BundleResult]:
    workspace.gives_costs = costs
    return check_workspace(workspace, pace, mend)
