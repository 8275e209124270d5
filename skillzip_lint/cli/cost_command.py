"""`skillzip-lint cost`."""

from skillzip_lint.cli import options, output
from skillzip_lint.cli.parsing import flag, takes
from skillzip_lint.engine.inbound_links import find_all_inbound
from skillzip_lint.engine.opening import workspaces
from skillzip_lint.engine.pool import map_items
from skillzip_lint.engine.workspace import Inbound, Workspace
from skillzip_lint.files.config.config_file import Options
from skillzip_lint.reports.cost_tables import Data, bundle_costs, costs_text
from skillzip_lint.reports.json_report import as_json
from skillzip_lint.reports.page.cost_page import Part, as_page, bundle_part


@takes(
    "[PATH]...",
    options.paths_argument,
    options.format_option("text", "json", "html"),
    flag("--detail", "List every file and section."),
    options.config_option,
    options.no_cache_option,
    options.jobs_option,
)
def command(
    *,
    given: list[str],
    form: str,
    detail: bool,
    config: str | None,
    no_cache: bool,
    jobs: int | None,
) -> None:
    """Show what bundles cost, by layer, file and section.

    `--format html > costs.html` makes one page with the routes, a map of tokens and the repeats.
    """
    measured: list[tuple[Data, Part | None]] = []
    with workspaces(given, Options(config)) as opened:
        for workspace in opened:
            roots = workspace.roots
            shared = workspace, find_all_inbound(workspace, jobs), form == "html"
            results = map_items(_measure, shared, roots, jobs)
            measured += output.progress(results, len(roots), "Counting")
    bundles, tokenizer = [costs for costs, _ in measured], opened[0].settings.tokenizer
    for notice in (notice for bundle in bundles for notice in bundle["notices"]):
        output.complain(f"warning: {notice}")
    if form == "json":
        output.show([as_json({"tokenizer": tokenizer, "bundles": bundles})])
    elif form == "html":
        output.show(as_page(bundles, [part for _, part in measured if part], tokenizer))
    else:
        output.show(costs_text(bundles, tokenizer, output.style(), detail=detail))


def _measure(shared: tuple[Workspace, Inbound, bool], root: str) -> tuple[Data, Part | None]:
    workspace, inbound, for_page = shared
    bundle = workspace.bundle(root, inbound.get(root))
    costs = bundle_costs(bundle, workspace.shown(root))
    part = bundle_part(bundle, costs) if for_page else None
    bundle.release()
    return costs, part
