"""`skillzip-lint view`."""

from skillzip_lint.cli import options, output
from skillzip_lint.cli.parsing import option, takes
from skillzip_lint.files.config.config_file import Options
from skillzip_lint.modes.view.build_view import view_bundle
from skillzip_lint.reports.json_report import as_json
from skillzip_lint.reports.view_report import view_data, view_text


@takes(
    "BUNDLE",
    option("bundle", metavar="BUNDLE"),
    option("--out", required=True, metavar="DIR", help="A new folder, or an earlier view."),
    option("--entry", metavar="PATH", help="A nested skill or declared entry of the bundle."),
    options.split_option,
    options.format_option("text", "json"),
    options.config_option,
    options.environment_option,
    options.no_cache_option,
)
def command(
    *,
    bundle: str,
    out: str,
    entry: str | None,
    split: bool,
    form: str,
    config: str | None,
    environment: str | None,
    no_cache: bool,
) -> None:
    """Write a compressed copy of a skill for one entry.

    DIR becomes an ordinary skill folder with all that the entry leads to. BUNDLE keeps every
    byte, so this works for signed and locked bundles too.
    """
    chosen = Options(config, environment, split=split)
    view = view_bundle(bundle, out, entry, chosen, cache=not no_cache)
    output.show([as_json(view_data(view))] if form == "json" else view_text(view, output.style()))
