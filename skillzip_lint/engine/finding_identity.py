"""Knowing a finding again after the text around it has moved."""

from collections.abc import Callable, Hashable, Sequence

from skillzip_lint.basics.digests import sha256
from skillzip_lint.bundle.findings import Finding

Key = tuple[str, str, str]
"""A finding's path, its rule, and a digest of what it points at."""
Ways = tuple[Hashable, Hashable, Hashable]


def key_of(finding: Finding, path: str | None = None) -> Key:
    """Line numbers and messages are no part of it: both change while the fault stays."""
    place = finding.place
    meant = place.excerpt[slice(*place.marked)] or place.excerpt
    text = " ".join([finding.severity or "", *meant.split()])
    digest = sha256(text.encode(errors="replace"))[:12]
    return place.path if path is None else path, finding.rule, digest


def known_before(
    findings: Sequence[Finding], earlier: Sequence[Finding], now_at: Callable[[str], str]
) -> list[bool]:
    """For each finding, whether an earlier one is the same. Each of those stands for one only."""
    known = [False] * len(findings)
    left = [_ways_to_know(each, now_at(each.place.path)) for each in earlier]
    ways = [_ways_to_know(each, each.place.path) for each in findings]
    for step in range(3):
        spare: dict[Hashable, list[Ways]] = {}
        for each in left:
            spare.setdefault(each[step], []).append(each)
        for number, each in enumerate(ways):
            if not known[number] and spare.get(each[step]):
                known[number] = bool(spare[each[step]].pop())
        left = [each for group in spare.values() for each in group]
    return known


def _ways_to_know(finding: Finding, path: str) -> Ways:
    """The surest comes first, so that of two copies the one on an unchanged line is the old one."""
    key, place = (*key_of(finding, path), finding.measure), finding.place
    # Text can move to another file of the bundle. A finding about a file as a whole can't.
    is_about_text = any(map(str.isalnum, place.excerpt[slice(*place.marked)]))
    return (key, place.excerpt, finding.message), key, key[1:] if is_about_text else key
