"""`skillzip-lint graph`."""

from skillzip_lint.cli import options, output
from skillzip_lint.cli.parsing import option, takes
from skillzip_lint.files.config.config_file import Options
from skillzip_lint.reports.graphs import as_dot, as_mermaid, as_tree, graph_data
from skillzip_lint.reports.json_report import as_json


@takes(
    "[BUNDLE]",
    option("path", metavar="BUNDLE", default=".", nargs="?"),
    options.format_option("text", "mermaid", "dot", "json"),
    options.config_option,
)
def command(path: str, form: str, config: str | None) -> None:
    """Show which file of a bundle leads to which."""
    with options.one_bundle(path, Options(config)) as (workspace, bundle):
        data = graph_data(bundle)
    if form == "json":
        output.show([as_json({"path": workspace.shown(bundle.root), "name": bundle.name, **data})])
    else:
        output.show({"text": as_tree, "mermaid": as_mermaid, "dot": as_dot}[form](data))
