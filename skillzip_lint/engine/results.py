"""What a run found and did."""

from collections.abc import Callable, Iterable
from copy import copy
from typing import TYPE_CHECKING, Any

from skillzip_lint.bundle.costs.meter import Costs
from skillzip_lint.bundle.findings import Finding, MadeEdit
from skillzip_lint.files.config.settings import FailOn, Tokenizer
from skillzip_lint.files.formats.lock_file import Removal
from skillzip_lint.files.tree import Change

if TYPE_CHECKING:
    from skillzip_lint.bundle.text_changes import TextChange

_RANK = {"info": 0, "warning": 1, "error": 2, "never": 3}


class BundleResult:
    cost_before: Costs | None = None
    cost: Costs | None = None
    baselined = 0
    """Findings that are left out because the baseline file lists them."""
    fail_on: FailOn = "error"
    text_changes: "list[TextChange] | None" = None
    """The list of changes, if it was asked for."""

    def __init__(
        self,
        path: str,
        name: str,
        findings: list[Finding],
        edits: Iterable[MadeEdit] = (),
        removals: tuple[Removal, ...] | None = None,
    ) -> None:
        self.path, self.name, self.findings, self.edits = path, name, findings, list(edits)
        self.removals = removals
        """The bundle's part of the lock, if that changed."""
        self.changes: dict[str, Change] = {}
        """By path in the repository, as a patch names them."""
        self.relied_on: dict[str, str | None] = {}
        """The digest of each file that the changes were judged on."""
        self.notices: list[str] = []
        self.notes: dict[str, Any] = {}
        """What each rule about the whole repository has noted of the bundle."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, BundleResult) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return f"BundleResult({vars(self)})"

    def seen_from(self, shown: Callable[[str], str]) -> "BundleResult":
        """With paths as the user would type them."""
        seen = copy(self)
        seen.path = shown(self.path)
        seen.findings = [
            finding._replace(
                place=finding.place._replace(path=shown(finding.place.path)),
                related=tuple(place._replace(path=shown(place.path)) for place in finding.related),
            )
            for finding in self.findings
        ]
        seen.edits = [
            edit._replace(
                path=shown(edit.path),
                witness=edit.witness and edit.witness._replace(path=shown(edit.witness.path)),
            )
            for edit in self.edits
        ]
        if self.text_changes:
            seen.text_changes = [each.seen_from(shown) for each in self.text_changes]
        return seen


class Report:
    def __init__(self, top: str, tokenizer: Tokenizer) -> None:
        self.top = top
        """Where the paths of `changes` start."""
        self.tokenizer = tokenizer
        self.bundles: list[BundleResult] = []
        self.changes: dict[str, Change] = {}
        """Every file that the fixes change, the lock included."""
        self.written: list[str] = []
        self.notices: list[str] = []
        """What went wrong outside any bundle."""
        self.removed: list[str] = []
        """The bundles that the change deletes."""
        self.fixed: Report | None = None
        """The same run with the fix, if both were asked for and there is something to fix."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Report) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return f"Report({vars(self)})"

    @property
    def failed(self) -> bool:
        """Whether something at or above `--fail-on` is left."""
        return any(fails(f, bundle.fail_on) for bundle in self.bundles for f in bundle.findings)

    @property
    def fails_on_info(self) -> bool:
        return any(bundle.fail_on == "info" for bundle in self.bundles)

    @property
    def findings(self) -> list[Finding]:
        return [finding for bundle in self.bundles for finding in bundle.findings]

    @property
    def text_changes(self) -> "list[TextChange]":
        found = (change for bundle in self.bundles for change in bundle.text_changes or ())
        return sorted(found, key=lambda change: change.rank)

    @property
    def edits(self) -> list[MadeEdit]:
        return [edit for bundle in self.bundles for edit in bundle.edits]


def fails(finding: Finding, fail_on: FailOn) -> bool:
    return finding.status != "existing" and _RANK[finding.severity or "error"] >= _RANK[fail_on]
