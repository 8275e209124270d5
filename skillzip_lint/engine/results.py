"""What a run found and did."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from skillzip_lint.bundle.costs.meter import Costs
from skillzip_lint.bundle.findings import Finding, MadeEdit
from skillzip_lint.bundle.text_changes import TextChange
from skillzip_lint.files.config.settings import FailOn, Tokenizer
from skillzip_lint.files.formats.lock_file import Removal
from skillzip_lint.files.tree import Change

_RANK = {"info": 0, "warning": 1, "error": 2, "never": 3}


@dataclass
class BundleResult:
    path: str
    name: str
    findings: list[Finding]
    edits: list[MadeEdit] = field(default_factory=list)
    changes: dict[str, Change] = field(default_factory=dict)
    """By path in the repository, as a patch names them."""
    relied_on: dict[str, str | None] = field(default_factory=dict)
    """The digest of each file that the changes were judged on."""
    removals: tuple[Removal, ...] | None = None
    """The bundle's part of the lock, if that changed."""
    cost_before: Costs | None = None
    cost: Costs | None = None
    baselined: int = 0
    """Findings that are left out because the baseline file lists them."""
    notices: list[str] = field(default_factory=list)
    fail_on: FailOn = "error"
    text_changes: list[TextChange] | None = None
    """The list of changes, if it was asked for."""

    def seen_from(self, shown: Callable[[str], str]) -> "BundleResult":
        """With paths as the user would type them."""
        findings = [
            replace(
                finding,
                place=finding.place._replace(path=shown(finding.place.path)),
                related=tuple(place._replace(path=shown(place.path)) for place in finding.related),
            )
            for finding in self.findings
        ]
        edits = [
            replace(
                edit,
                path=shown(edit.path),
                witness=edit.witness and edit.witness._replace(path=shown(edit.witness.path)),
            )
            for edit in self.edits
        ]
        listed = self.text_changes and [each.seen_from(shown) for each in self.text_changes]
        return replace(
            self, path=shown(self.path), findings=findings, edits=edits, text_changes=listed
        )


@dataclass
class Report:
    bundles: list[BundleResult] = field(default_factory=list)
    changes: dict[str, Change] = field(default_factory=dict)
    """Every file that the fixes change, the lock included."""
    written: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    """What went wrong outside any bundle."""
    tokenizer: Tokenizer = "cl100k_base"
    top: str = ""
    """Where the paths of `changes` start."""
    removed: list[str] = field(default_factory=list)
    """The bundles that the change deletes."""
    fixed: "Report | None" = None
    """The same run with the fix, if both were asked for and there is something to fix."""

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
    def text_changes(self) -> list[TextChange]:
        found = (change for bundle in self.bundles for change in bundle.text_changes or ())
        return sorted(found, key=lambda change: change.rank)

    @property
    def edits(self) -> list[MadeEdit]:
        return [edit for bundle in self.bundles for edit in bundle.edits]


def fails(finding: Finding, fail_on: FailOn) -> bool:
    return finding.status != "existing" and _RANK[finding.severity or "error"] >= _RANK[fail_on]
