"""`skillzip-lint audit`."""

import sys

import click

from skillzip_lint.basics.terminal import counted, printable
from skillzip_lint.cli import options, output
from skillzip_lint.engine.audit_rewrite import Verdict, judge
from skillzip_lint.engine.opening import workspaces
from skillzip_lint.files.config.config_file import Options
from skillzip_lint.reports.fixes import cost_table
from skillzip_lint.reports.json_report import as_json, cost_data


@click.command("audit")
@click.argument("before")
@click.argument("after")
@options.format_option("text", "json")
@options.config_option
@options.environment_option
def command(
    before: str, after: str, form: str, config: str | None, environment: str | None
) -> None:
    """Judge any rewrite of a bundle, by hand or by another tool.

    BEFORE and AFTER are two versions of one bundle, or of a folder of bundles. The contracts and
    the config are those of BEFORE. Exits 1 if the rewrite lost, added or reordered text, broke a
    route, changed a locked file or costs more.
    """
    with (
        workspaces([before], Options(config, environment)) as (old,),
        workspaces([after], Options(config)) as (new,),
    ):
        verdicts = judge(old, new)
    faults = [fault for verdict in verdicts for fault in verdict.faults]
    if form == "json":
        bundles = [_bundle_data(verdict) for verdict in verdicts]
        listed = [fault._asdict() for fault in faults]
        output.show([as_json({"passed": not faults, "bundles": bundles, "faults": listed})])
    else:
        _show_text(verdicts, len(faults))
    sys.exit(int(bool(faults)))


def _bundle_data(verdict: Verdict) -> dict[str, object]:
    costs = zip(("cost_before", "cost"), map(cost_data, verdict.costs or ()), strict=False)
    return {"path": verdict.path, "name": verdict.name, **dict(costs)}


def _show_text(verdicts: list[Verdict], faults: int) -> None:
    style = output.style()
    changed = [verdict for verdict in verdicts if verdict.costs or verdict.faults]
    for verdict in changed:
        lines = [printable(f"{f.path}:{f.line} {f.check}: {f.message}") for f in verdict.faults]
        lines += cost_table(*verdict.costs) if verdict.costs else []
        output.show([style(printable(verdict.path), "bold"), *(f"  {line}" for line in lines), ""])
    outcome = (
        style(f"failed, with {counted(faults, 'fault')}", "error")
        if faults
        else style("passed", "good")
    )
    output.show([f"Audited {counted(len(verdicts), 'bundle')}, {len(changed)} changed: {outcome}."])
