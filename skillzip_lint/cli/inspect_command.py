"""`skillzip-lint inspect`."""

from skillzip_lint.cli import options, output
from skillzip_lint.cli.parsing import option, takes
from skillzip_lint.files.config.config_file import Options
from skillzip_lint.reports.inspection import inspection_data, inspection_text
from skillzip_lint.reports.json_report import as_json


@takes(
    "[BUNDLE]",
    option("path", metavar="BUNDLE", default=".", nargs="?"),
    options.format_option("text", "json"),
    options.config_option,
    options.environment_option,
)
def command(path: str, form: str, config: str | None, environment: str | None) -> None:
    """Show a bundle's entries, typed units and witnesses."""
    with options.one_bundle(path, Options(config, environment)) as (workspace, bundle):
        data = inspection_data(bundle)
    if form == "json":
        output.show([as_json({"path": workspace.shown(bundle.root), "name": bundle.name, **data})])
    else:
        output.show(inspection_text(data, output.style()))
