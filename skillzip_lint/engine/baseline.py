"""A file of findings that a repository has chosen to live with for now."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UsageError
from skillzip_lint.bundle.findings import Finding
from skillzip_lint.engine.finding_identity import Key, key_of
from skillzip_lint.engine.results import BundleResult
from skillzip_lint.engine.workspace import Workspace
from skillzip_lint.files.config.settings import Severity
from skillzip_lint.files.formats.json_lines import Format

FORMAT = Format("baseline", version=1, key="findings")
FIELDS = ("path", "rule", "digest")
LEVELS: tuple[Severity, ...] = ("info", "warning", "error")


class Baseline:
    def __init__(self, file: str, *, recording: bool = False) -> None:
        """With `recording`, it comes to list all the findings that it is shown."""
        self._file, self._recording = file, recording
        self._known = Counter[Key]() if recording and not Path(file).exists() else _read(file)

    @property
    def size(self) -> int:
        return self._known.total()

    def leave_out(self, workspace: Workspace, results: list[BundleResult]) -> None:
        if self._recording:
            self._record(workspace, results)
        spare = self._known.copy()
        for result in results:
            count, result.findings = len(result.findings), unlisted(result.findings, spare)
            result.baselined = count - len(result.findings)

    def _record(self, workspace: Workspace, results: list[BundleResult]) -> None:
        """What is listed for other parts of the repository stays."""
        covered = {*workspace.starts, *workspace.roots}
        kept = (k for k in self._known.elements() if covered.isdisjoint(paths.ancestors(k[0])))
        counted = (
            key_of(finding)
            for result in results
            for finding in result.findings
            if finding.severity != "info" or result.fail_on == "info"
        )
        self._known = Counter(kept) | Counter(counted)

    def save(self) -> None:
        keys = sorted(self._known.elements())
        try:
            Path(self._file).write_bytes(
                FORMAT.dump(dict(zip(FIELDS, key, strict=True)) for key in keys)
            )
        except OSError as error:
            raise UsageError(f"{self._file} can't be written: {error.strerror}") from error


def unlisted(findings: Sequence[Finding], spare: Counter[Key]) -> list[Finding]:
    """Each entry stands for one finding, and first for one that the base had too."""
    listed = set()
    for finding in sorted(findings, key=lambda finding: finding.status == "new"):
        # A finding that a later version takes less seriously stays listed.
        keys = (
            key_of(replace(finding, severity=s))
            for s in LEVELS[LEVELS.index(finding.severity or "error") :]
        )
        if key := next((each for each in keys if spare[each]), None):
            spare[key] -= 1
            listed.add(id(finding))
    return [finding for finding in findings if id(finding) not in listed]


def _read(file: str) -> Counter[Key]:
    try:
        data = Path(file).read_bytes()
    except OSError as error:
        raise UsageError(f"{file}: {error.strerror} (--write-baseline makes one)") from error
    return Counter(
        FORMAT.parse(file, data, lambda e: (str(e["path"]), str(e["rule"]), str(e["digest"])))
    )
