"""`skillzip-lint audit`."""

import sys
from collections.abc import Iterator

from skillzip_lint.basics.errors import UsageError
from skillzip_lint.basics.terminal import counted, printable
from skillzip_lint.cli import options, output
from skillzip_lint.cli.parsing import option, takes
from skillzip_lint.engine.audit_rewrite import Verdict, judge, judge_change
from skillzip_lint.engine.opening import workspaces
from skillzip_lint.engine.run import Request, open_request
from skillzip_lint.files.config.config_file import Options
from skillzip_lint.reports.change_list import changes_text
from skillzip_lint.reports.fixes import cost_table
from skillzip_lint.reports.json_report import as_json, changes_data, cost_data


@takes(
    "BEFORE AFTER | --base REF [PATH]...",
    options.paths_argument,
    option("--base", metavar="REF", help="Judge what changed since REF, under the PATHs."),
    options.format_option("text", "json"),
    options.config_option,
    options.environment_option,
)
def command(
    given: list[str], base: str | None, form: str, config: str | None, environment: str | None
) -> None:
    """List what a rewrite of a bundle drops, changes, rewords, moves and adds.

    BEFORE and AFTER are two versions of one bundle, or of a folder of bundles. The contracts and
    the config are those of BEFORE. Exits 1 if the rewrite lost, added or reordered text, broke a
    route, changed a locked file or costs more.
    """
    if base is not None:
        with open_request(Request(given, Options(config, environment), base=base)) as opened:
            verdicts = [verdict for workspace in opened for verdict in judge_change(workspace)]
    elif len(given) != 2:
        raise UsageError("audit compares two folders, BEFORE and AFTER, or takes --base REF")
    else:
        with (
            workspaces(given[:1], Options(config, environment)) as (old,),
            workspaces(given[1:], Options(config)) as (new,),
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
    changes = changes_data(verdict.changes)
    return {"path": verdict.path, "name": verdict.name, **dict(costs), "changes": changes}


def _fault_lines(verdict: Verdict) -> Iterator[str]:
    """The list of changes tells better than the audit what became of each passage."""
    told = 0
    for fault in verdict.faults:
        if verdict.changes and fault.message.startswith(('lost "', "added or changed ")):
            told += 1
        else:
            yield printable(f"{fault.path}:{fault.line} {fault.check}: {fault.message}")
    if told:
        faults = counted(told, "fault")
        yield f"coverage: {faults} for text that is not word for word where it was"


def _show_text(verdicts: list[Verdict], faults: int) -> None:
    style = output.style()
    changed = [verdict for verdict in verdicts if verdict.costs or verdict.faults]
    for verdict in changed:
        lines = list(changes_text(verdict.changes, style))
        lines += _fault_lines(verdict)
        lines += cost_table(*verdict.costs) if verdict.costs else []
        output.show([style(printable(verdict.path), "bold"), *(f"  {line}" for line in lines), ""])
    outcome = (
        style(f"failed, with {counted(faults, 'fault')}", "error")
        if faults
        else style("passed", "good")
    )
    output.show([f"Audited {counted(len(verdicts), 'bundle')}, {len(changed)} changed: {outcome}."])
