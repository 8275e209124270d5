"""What a fix did to each bundle, and what it left."""

from collections import Counter
from collections.abc import Iterator

from skillzip_lint.cost.layers import Costs
from skillzip_lint.engine.results import BundleResult, Report
from skillzip_lint.findings import MadeEdit
from skillzip_lint.reports.style import Style, counted, printable, table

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
            yield from _left(bundle)
            yield ""


def savings(edits: list[MadeEdit]) -> str:
    saved, deferred = sum(edit.tokens for edit in edits), sum(edit.deferred for edit in edits)
    parts = [counted(len(edits), "edit")]
    parts += [f"{counted(saved, 'token')} saved"] * (saved > 0)
    parts += [f"{counted(deferred, 'token')} deferred"] * (deferred > 0)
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


def _left(bundle: BundleResult) -> Iterator[str]:
    kept = [finding for finding in bundle.findings if finding.kept]
    for category, count in sorted(Counter(finding.kept for finding in kept).items()):
        remedies = dict.fromkeys(f.hint for f in kept if f.kept == category and f.hint)
        freed = f": {'; or '.join(list(remedies)[:2])}" if remedies else ""
        yield printable(f"  left {count:,} ({category}){freed}")
