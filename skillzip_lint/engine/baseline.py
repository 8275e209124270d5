"""A file of findings that a repository has chosen to live with for now."""

import os
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UnreadableError, UsageError
from skillzip_lint.bundle.findings import Finding
from skillzip_lint.engine.finding_identity import Key, key_of
from skillzip_lint.engine.results import BundleResult
from skillzip_lint.engine.workspace import Workspace
from skillzip_lint.files.config.settings import Severity
from skillzip_lint.files.formats.json_lines import Format
from skillzip_lint.files.tree import Tree

FORMAT = Format("baseline", version=1, key="findings")
LEVELS: tuple[Severity, ...] = ("info", "warning", "error")
SAMPLED_LINES = 5


class Entry(NamedTuple):
    """It stands for one finding. The fields with a default may be missing from the file."""

    path: str
    rule: str
    digest: str
    measure: str = ""
    size: int = 0
    sample: str = ""
    """Hashes of a few of the file's lines, by which it is known under another name."""

    @property
    def key(self) -> Key:
        return self.path, self.rule, self.digest


def read_baseline(file: str) -> list[Entry]:
    try:
        data = Path(file).read_bytes()
    except OSError as error:
        raise UsageError(f"{file}: {error.strerror} (--write-baseline makes one)") from error
    return FORMAT.parse(file, data, _entry)


def _entry(record: Any) -> Entry:
    path, rule, digest = (str(record[name]) for name in ("path", "rule", "digest"))
    measure, sample = (str(record.get(name, "")) for name in ("measure", "sample"))
    size = record.get("size", 0)
    if not isinstance(size, int):
        raise TypeError("a size is not a whole number")
    return Entry(path, rule, digest, measure, size, sample)


def apply_baselines(workspace: Workspace, results: list[BundleResult], given: str | None) -> None:
    """Leaves out what the given file lists, or else the one that each bundle's config names."""
    if given:
        leave_out(workspace.tree, results, read_baseline(given))
        return
    users: dict[str, list[BundleResult]] = {}
    for result in results:
        if path := workspace.settings_of(result.path).baseline:
            users.setdefault(path, []).append(result)
    for path, group in users.items():
        try:  # as it is staged or committed, if that is what is checked
            entries = FORMAT.parse(workspace.shown(path), workspace.tree.read(path), _entry)
        except UnreadableError:
            entries = read_baseline(os.path.relpath(os.path.join(workspace.top, path)))
        leave_out(workspace.tree, group, entries)


def leave_out(tree: Tree, results: list[BundleResult], entries: list[Entry]) -> None:
    found = {finding.place.path for result in results for finding in result.findings}
    now_at = _renamed(tree, entries, found)
    spare: dict[Key, list[Entry]] = {}
    for entry in sorted(entries, key=lambda entry: (not entry.measure, entry.size)):
        key = entry._replace(path=now_at.get(entry.path, entry.path)).key
        spare.setdefault(key, []).append(entry)
    for result in results:
        count, result.findings = len(result.findings), unlisted(result.findings, spare)
        result.baselined = count - len(result.findings)


def unlisted(findings: Sequence[Finding], spare: dict[Key, list[Entry]]) -> list[Finding]:
    """Uses up an entry for each finding that it can, and first for those that the base had too."""
    left = dict(enumerate(findings))
    for number, finding in sorted(left.items(), key=lambda item: item[1].status == "new"):
        entry = _take(finding, spare)
        if entry and entry.measure and finding.size > entry.size:
            message = f"{finding.message}, and the baseline allows {entry.size:,}"
            left[number] = finding._replace(message=message, status="new" if finding.status else "")
        elif entry:
            del left[number]
    return list(left.values())


def _take(finding: Finding, spare: dict[Key, list[Entry]]) -> Entry | None:
    # A finding that has since become milder stays listed.
    for severity in LEVELS[LEVELS.index(finding.severity or "error") :]:
        entries = spare.get(key_of(finding._replace(severity=severity)), [])
        for number, entry in enumerate(entries):
            if entry.measure in ("", finding.measure):
                return entries.pop(number)
    return None


def _renamed(tree: Tree, entries: list[Entry], found: set[str]) -> dict[str, str]:
    """For each listed file that is gone, an unlisted one that has most of its sampled lines.

    Git is not asked, since a shallow clone must come to the same verdict as a full one.
    """
    candidates = sorted(found - {entry.path for entry in entries})
    samples = {entry.path: entry.sample.split() for entry in entries} if candidates else {}
    gone: dict[str, list[str]] = {}
    for path, sample in samples.items():
        for line in sample if not tree.kind(path) else ():
            gone.setdefault(line, []).append(path)
    pairs = []
    for new in candidates if gone else ():
        shared = Counter(old for line in _line_hashes(tree, new) for old in gone.get(line, ()))
        pairs += [
            (-count / len(samples[old]), paths.name(old) != paths.name(new), old, new)
            for old, count in shared.items()
            if count * 2 > len(samples[old])
        ]
    now_at, free = dict[str, str](), set(candidates)
    for *_, old, new in sorted(pairs):
        if old not in now_at and new in free:
            now_at[old] = new
            free.remove(new)
    return now_at


def _line_hashes(tree: Tree, path: str) -> set[str]:
    """Short lines are left out: a fence or a stock heading tells no file apart.

    A file with no other lines is known by its name.
    """
    try:
        lines = tree.read(path).removeprefix(b"\xef\xbb\xbf").splitlines()
    except UnreadableError:
        lines = []
    telling = [line for line in map(bytes.strip, lines) if len(line) >= 16]
    return {f"{zlib.crc32(each) >> 8:06x}" for each in telling or [os.fsencode(paths.name(path))]}


class Recording:
    """`--write-baseline`. What is listed for other parts of the repository stays."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._entries = read_baseline(file) if Path(file).exists() else []

    def add(self, workspace: Workspace, results: list[BundleResult]) -> None:
        findings = [
            finding
            for result in results
            for finding in result.findings
            if finding.severity != "info" or result.fail_on == "info"
        ]
        new = list(_entries(workspace.tree, findings))
        covered, renewed = {*workspace.starts, *workspace.roots}, {entry.key for entry in new}
        self._entries = new + [
            entry
            for entry in self._entries
            if entry.key not in renewed and covered.isdisjoint(paths.ancestors(entry.path))
        ]
        leave_out(workspace.tree, results, self._entries)

    def save(self) -> None:
        records = (
            {k: v for k, v in entry._asdict().items() if v != Entry._field_defaults.get(k)}
            for entry in sorted(self._entries)
        )
        try:
            Path(self._file).write_bytes(FORMAT.dump(records))
        except OSError as error:
            raise UsageError(f"{self._file} can't be written: {error.strerror}") from error


def _entries(tree: Tree, findings: Iterable[Finding]) -> Iterator[Entry]:
    samples: dict[str, str] = {}
    for finding in findings:
        path = finding.place.path
        if path not in samples:  # the lowest hashes are a sample that few edits change
            samples[path] = " ".join(sorted(_line_hashes(tree, path))[:SAMPLED_LINES])
        yield Entry(*key_of(finding), finding.measure, finding.size, samples[path])
