"""What a fix did to each bundle, and what it left."""

from collections import Counter
from collections.abc import Iterator

from skillzip_lint.basics.terminal import Style, counted, printable, table
from skillzip_lint.bundle.costs.meter import Costs
from skillzip_lint.bundle.findings import REFUSED, Finding, MadeEdit
from skillzip_lint.engine.results import Report

LAYERS = {
    "catalog": "catalog",
    "activation": "activation",
    "path_mean": "mean path",
    "path_max": "worst path",
    "deployment": "deployment",
}


def fixes_text(report: Report, style: Style) -> Iterator[str]:
    for bundle in report.bundles:
        if bundle.edits:
            yield style(printable(f"Fixed {bundle.path}: {savings(bundle.edits)}"), "bold")
            yield from (f"  {printable(_edit_line(edit))}" for edit in bundle.edits)
            if bundle.cost_before and bundle.cost:
                yield from (f"  {line}" for line in cost_table(bundle.cost_before, bundle.cost))
            yield from _left(bundle.findings)
            yield ""


def untouched_text(report: Report, style: Style) -> Iterator[str]:
    """What a fix left in the bundles that it didn't change."""
    bundles = [b for b in report.bundles if not b.edits and any(f.kept for f in b.findings)]
    if bundles:
        name = bundles[0].path if len(bundles) == 1 else counted(len(bundles), "bundle")
        yield style(printable(f"Nothing to fix safely in {name}"), "bold")
        yield from _left([finding for bundle in bundles for finding in bundle.findings])
        yield ""


def savings(edits: list[MadeEdit]) -> str:
    saved, deferred = sum(edit.tokens for edit in edits), sum(edit.deferred for edit in edits)
    parts = [counted(len(edits), "edit")]
    if saved > 0:
        parts.append(f"{counted(saved, 'token')} saved")
    if deferred > 0:
        parts.append(f"{counted(deferred, 'token')} deferred")
    return ", ".join(parts)


def _edit_line(edit: MadeEdit) -> str:
    line = f"{edit.path}:{edit.line} {edit.rule}: {edit.message}"
    witness = edit.witness
    if not witness:
        return line
    where = (
        f"{witness.path} ({witness.guarantee})"
        if witness.guarantee
        else f"{witness.path}:{witness.line}"
    )
    return f"{line}; {witness.kind} witness at {where}"


def cost_table(before: Costs, after: Costs) -> list[str]:
    rows = [["tokens", "before", "after", "change", ""]]
    for key, name in LAYERS.items():
        old, new = round(getattr(before, key)), round(getattr(after, key))
        change = f"{new - old:+,}" if new != old else "0"
        rows.append([name, f"{old:,}", f"{new:,}", change, "worse" if new > old else ""])
    return table(rows)


def _left(findings: list[Finding]) -> Iterator[str]:
    kept = [finding for finding in findings if finding.kept]
    for category, count in sorted(Counter(finding.kept for finding in kept).items()):
        remedies = Counter(f.hint for f in kept if f.kept == category and f.hint)
        lead = "" if category == REFUSED else "to free them, "  # its hint is a cause, no remedy
        freed = f"; {lead}{remedies.most_common(1)[0][0]}" if remedies else ""
        others = f" (--show-info has {len(remedies) - 1} more like it)" if len(remedies) > 1 else ""
        yield printable(f"  left {count:,}: {category}{freed}{others}")
