"""A file of findings that a repository has chosen to live with for now."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from skillzip_lint import paths
from skillzip_lint.engine.checking import Check, Mend, Pace
from skillzip_lint.engine.results import BundleResult
from skillzip_lint.engine.workspace import Workspace
from skillzip_lint.errors import UsageError
from skillzip_lint.findings import Finding
from skillzip_lint.review.identity import Key, key_of

VERSION = 1
FIELDS = ("path", "rule", "digest")


class Baseline:
    """A `Check` that leaves out of another what the file lists; with `recording`, all of it."""

    def __init__(self, file: str, check: Check, *, recording: bool = False) -> None:
        self._file, self._check, self._recording = file, check, recording
        self._known = Counter[Key]() if recording and not Path(file).exists() else _read(file)

    def __call__(self, workspace: Workspace, pace: Pace, mend: Mend | None) -> list[BundleResult]:
        results = self._check(workspace, pace, mend)
        if self._recording:
            self._record(workspace, results)
        spare = self._known.copy()
        for result in results:
            count, result.findings = len(result.findings), unlisted(result.findings, spare)
            result.baselined = count - len(result.findings)
        return results

    def _record(self, workspace: Workspace, results: list[BundleResult]) -> None:
        """What is listed for other parts of the repository stays."""
        covered = {*workspace.starts, *workspace.roots}
        kept = (k for k in self._known.elements() if covered.isdisjoint(paths.ancestors(k[0])))
        counted = (
            key_of(finding)
            for result in results
            for finding in result.findings
            if finding.severity != "info" or workspace.settings.fail_on == "info"
        )
        self._known = Counter(kept) | Counter(counted)

    def save(self) -> int:
        """One finding to a line, so that changes to different skills merge. Gives their number."""
        keys = sorted(self._known.elements())
        body = ",\n".join(json.dumps(dict(zip(FIELDS, key, strict=True))) for key in keys)
        try:
            Path(self._file).write_bytes(
                f'{{"version": {VERSION}, "findings": [\n{body}\n]}}\n'.encode()
            )
        except OSError as error:
            raise UsageError(f"{self._file} can't be written: {error.strerror}") from error
        return len(keys)


def unlisted(findings: Sequence[Finding], spare: Counter[Key]) -> list[Finding]:
    """Each entry stands for one finding, and first for one that the base had too."""
    listed = set()
    for finding in sorted(findings, key=lambda finding: finding.status == "new"):
        if spare[key := key_of(finding)]:
            spare[key] -= 1
            listed.add(id(finding))
    return [finding for finding in findings if id(finding) not in listed]


def _read(file: str) -> Counter[Key]:
    try:
        data = Path(file).read_bytes()
    except OSError as error:
        raise UsageError(f"{file}: {error.strerror} (--write-baseline makes one)") from error
    try:
        content = json.loads(data)
        if content["version"] != VERSION:
            raise UsageError(
                f"{file} has format version {content['version']!r}, and this release reads "
                f"version {VERSION}: upgrade skillzip-lint"
            )
        entries = content["findings"]
        return Counter((str(e["path"]), str(e["rule"]), str(e["digest"])) for e in entries)
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        cause = "it holds a merge conflict" if b"\n<<<<<<<" in data else repr(error)
        raise UsageError(f"{file} can't be read as a baseline: {cause}") from error
