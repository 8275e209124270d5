"""Knowing a finding again after the text around it has moved."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence

from skillzip_lint.findings import Finding

Key = tuple[str, str, str]
"""A finding's path, its rule, and a digest of what it points at."""


def key_of(finding: Finding, path: str | None = None) -> Key:
    """Line numbers and messages are no part of it: both change while the fault stays."""
    place = finding.place
    meant = place.excerpt[slice(*place.marked)] or place.excerpt
    text = " ".join([finding.severity or "", *meant.split()])
    digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
    return place.path if path is None else path, finding.rule, digest


def known_before(
    findings: Sequence[Finding], earlier: Sequence[Finding], now_at: Callable[[str], str]
) -> list[bool]:
    """For each finding, whether an earlier one is the same. Each of those stands for one only."""
    known = [False] * len(findings)
    left = [(key_of(each, now_at(each.place.path)), each) for each in earlier]
    spare = Counter(key for key, _ in left)
    # Where a fault now stands twice, the copy on an unchanged line is the old one.
    lines = Counter((key, each.place.excerpt, each.message) for key, each in left)
    for exactly in (True, False):
        for number, finding in enumerate(findings):
            key = key_of(finding)
            line = key, finding.place.excerpt, finding.message
            if not known[number] and spare[key] and (lines[line] > 0 or not exactly):
                known[number] = True
                spare[key] -= 1
                lines[line] -= 1
    return known
