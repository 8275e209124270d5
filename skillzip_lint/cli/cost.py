"""`skillzip-lint cost`."""

from typing import Any

import click

from skillzip_lint.cli import options, output
from skillzip_lint.config.loading import Options
from skillzip_lint.engine.pool import map_items
from skillzip_lint.engine.running import workspaces
from skillzip_lint.engine.workspace import Workspace
from skillzip_lint.reports.costs import bundle_costs, costs_text
from skillzip_lint.reports.data import as_json


@click.command("cost")
@options.paths_argument
@options.format_option("text", "json")
@click.option("--detail", is_flag=True, help="List every file and section.")
@options.config_option
@options.no_cache_option
@options.jobs_option
def command(
    *,
    given: tuple[str, ...],
    form: str,
    detail: bool,
    config: str | None,
    no_cache: bool,
    jobs: int | None,
) -> None:
    """Show what bundles cost, by layer, file and section."""
    bundles: list[dict[str, Any]] = []
    with workspaces(given, Options(config)) as opened:
        for workspace in opened:
            measured = map_items(_measure, workspace, workspace.roots, jobs)
            bundles += output.progress(measured, len(workspace.roots), "Counting")
    tokenizer = opened[0].settings.tokenizer
    for notice in (notice for bundle in bundles for notice in bundle["notices"]):
        output.complain(f"warning: {notice}")
    if form == "json":
        output.show([as_json({"tokenizer": tokenizer, "bundles": bundles})])
    else:
        output.show(costs_text(bundles, tokenizer, output.style(), detail=detail))


def _measure(workspace: Workspace, root: str) -> dict[str, Any]:
    return bundle_costs(workspace.bundle(root), workspace.shown(root))
