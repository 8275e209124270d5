"""Findings with their source lines, and the closing line of a run."""

from collections import Counter
from collections.abc import Iterator

from skillzip_lint.basics.terminal import Style, counted, printable, table, width
from skillzip_lint.bundle.findings import Finding, Place, SplitGain
from skillzip_lint.engine.results import Report

MAX_RELATED = 6


def finding_lines(finding: Finding, style: Style) -> Iterator[str]:
    severity = finding.severity or "error"
    related = finding.related[:MAX_RELATED]
    gutter = " " * max(len(str(place.line)) for place in (finding.place, *related))
    yield f"{_label(finding, style)} {style(printable(finding.message), 'bold')}"
    yield f"{gutter}{style('-->', 'frame')} {_location(finding.place)}"
    yield from _excerpt(finding.place, gutter, style, severity)
    for place in related:
        note = f" ({printable(place.note)})" if place.note else ""
        yield f"{gutter}{style('...', 'frame')} {_location(place)}{note}"
        yield from _excerpt(place._replace(marked=(0, 0)), gutter, style, severity)
    if len(finding.related) > len(related):
        yield f"{gutter}{style('...', 'frame')} and {len(finding.related) - len(related)} more"
    if finding.hint:
        yield f"{gutter} {style('= help:', 'frame')} {printable(finding.hint)}"
    yield ""


def _label(finding: Finding, style: Style) -> str:
    severity = finding.severity or "error"
    label = style(f"{severity}[{finding.rule}]", severity)
    if finding.status:
        label += f" ({finding.status})"
    return label + style(" [*]", "good") if finding.edit else label


def _location(place: Place) -> str:
    return printable(f"{place.path}:{place.line}:{place.column}")


def _excerpt(place: Place, gutter: str, style: Style, role: str) -> Iterator[str]:
    if not place.excerpt:
        return
    yield f"{style(f'{place.line:>{len(gutter)}} |', 'frame')} {printable('.' + place.excerpt)[1:]}"
    start, end = (width(printable("." + place.excerpt[:n])) - 1 for n in place.marked)
    if end > start:
        yield f"{gutter} {style('|', 'frame')} {' ' * start}{style('^' * (end - start), role)}"


def findings_text(report: Report, style: Style, *, show_info: bool) -> Iterator[str]:
    for finding in _listed(report, show_info):
        yield from finding_lines(finding, style)


def concise_text(report: Report, style: Style, *, show_info: bool) -> Iterator[str]:
    for finding in _listed(report, show_info):
        yield f"{_location(finding.place)}: {_label(finding, style)} {printable(finding.message)}"


def statistics_text(report: Report, style: Style, *, show_info: bool) -> Iterator[str]:
    findings = _listed(report, show_info)
    counts = Counter((each.rule, each.severity or "error") for each in findings)
    fixable = Counter((each.rule, each.severity or "error") for each in findings if each.edit)
    order = sorted(counts, key=lambda key: (-counts[key], key))
    if rows := [[*key, f"{counts[key]:,}", f"{fixable[key]:,}"] for key in order]:
        head, *body = table([["rule", "severity", "findings", "fixable"], *rows], left=2)
        yield style(head, "bold")
        yield from body


def _listed(report: Report, show_info: bool) -> list[Finding]:
    return [finding for finding in report.findings if show_info or finding.severity != "info"]


def closing_lines(report: Report, style: Style, *, show_info: bool) -> Iterator[str]:
    findings = report.findings
    counts = Counter(finding.severity for finding in findings)
    parts = [counted(counts[kind], kind) for kind in ("error", "warning") if counts[kind]]
    if marked := [f.status for f in findings if f.status and f.severity != "info"]:
        parts[-1] += f" ({marked.count('new'):,} new, {marked.count('existing'):,} existing)"
    summary = ", ".join(parts) or style("no errors or warnings", "good")
    if counts["info"]:
        summary += f", {counts['info']:,} info" + ("" if show_info else " (--show-info lists them)")
    if baselined := sum(bundle.baselined for bundle in report.bundles):
        summary += f", {baselined:,} in the baseline"
    line = f"Checked {counted(len(report.bundles), 'bundle')}: {summary}."
    if fixable := [finding.edit for finding in findings if finding.edit]:
        saved = sum(edit.tokens for edit in set(fixable))
        deferred = sum(edit.deferred for edit in set(fixable))
        line += f" {style('[*]', 'good')} {len(fixable):,} fixable with --fix"
        line += f", {stakes(saved, deferred, ' and ')}." if saved or deferred else "."
    yield line
    if offer := split_offer(findings):
        yield f"--fix --split would take {split_text(offer)}."


def stakes(saved: int, deferred: int, joint: str) -> str:
    amounts = {"saving": saved, "deferring": deferred}
    return joint.join(f"{verb} {counted(n, 'token')}" for verb, n in amounts.items() if n > 0)


def split_offer(findings: list[Finding]) -> list[SplitGain]:
    """What `--split` would do, if it is not on already."""
    return [f.split for f in findings if f.split and not f.edit and f.severity != "info"]


def split_text(gains: list[SplitGain]) -> str:
    total = SplitGain(*map(sum, zip(*gains, strict=True)))
    return f"{counted(len(gains), 'SKILL.md file')} from {total}"
