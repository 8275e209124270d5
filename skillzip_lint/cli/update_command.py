"""`skillzip-lint update`."""

import sys
import traceback
from typing import BinaryIO

from skillzip_lint.basics.errors import UsageError
from skillzip_lint.cli import options, output
from skillzip_lint.cli.parsing import flag, input_file, option, takes
from skillzip_lint.files.config.config_file import Options
from skillzip_lint.modes.update.diffs import MAX_PATCH_BYTES
from skillzip_lint.modes.update.update_bundle import update_bundle
from skillzip_lint.reports.json_report import as_json
from skillzip_lint.reports.update_report import update_data, update_text

CRASHED, INTERRUPTED = 3, 130


@takes(
    "BUNDLE PATCH",
    option("bundle", metavar="BUNDLE"),
    option("patch", type=input_file, metavar="PATCH"),
    option("--append", metavar="FILE", help="PATCH is plain text, to be added to FILE's end."),
    flag("--repack", "Then compress the whole bundle, as --fix does."),
    options.split_option,
    options.format_option("text", "json"),
    options.config_option,
    options.environment_option,
)
def command(
    *,
    bundle: str,
    patch: BinaryIO,
    append: str | None,
    repack: bool,
    split: bool,
    form: str,
    config: str | None,
    environment: str | None,
) -> None:
    """Land a patch in a bundle, and compress what it adds.

    PATCH is a file with a unified diff, or - for standard input. The patch has landed on exit 0,
    and on exit 1, which means that errors are left. On exit 2 nothing was written.
    """
    # These would otherwise exit 1, which tells the caller that the patch is in.
    try:
        text, chosen = patch.read(MAX_PATCH_BYTES + 1), Options(config, environment, split=split)
        update = update_bundle(bundle, text, chosen, append=append, repack=repack)
    except UsageError:
        raise
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Exception:
        traceback.print_exc()
        sys.exit(CRASHED)
    for notice in update.notices:
        output.complain(f"warning: {notice}")
    lines = (
        [as_json(update_data(update))] if form == "json" else update_text(update, output.style())
    )
    try:
        output.show(lines)
    except UsageError as error:  # exit 2 would say that the patch is not in
        output.complain(f"warning: {error}")
    sys.exit(int(update.failed))
