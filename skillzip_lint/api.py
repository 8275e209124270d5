"""The four modes as functions, for programs that edit skills in a loop.

Paths in results are relative to the working directory. Nothing is printed. What the command line
answers with exit 2 raises `UsageError`, and has written nothing.
"""

import os

from skillzip_lint.basics.errors import PatchRefusedError, UsageError
from skillzip_lint.bundle.costs.meter import Costs
from skillzip_lint.bundle.findings import Finding, MadeEdit
from skillzip_lint.engine import fixing
from skillzip_lint.engine.pool import Pace
from skillzip_lint.engine.results import BundleResult, Report
from skillzip_lint.engine.run import Request, run
from skillzip_lint.files.config.config_file import Options
from skillzip_lint.modes.update.update_bundle import Update, update_bundle
from skillzip_lint.modes.update.update_log import LoggedUnit
from skillzip_lint.modes.view.build_view import View, view_bundle

__all__ = [
    "BundleResult",
    "Costs",
    "Finding",
    "LoggedUnit",
    "MadeEdit",
    "Options",
    "PatchRefusedError",
    "Report",
    "Update",
    "UsageError",
    "View",
    "check",
    "compress",
    "update",
    "view",
]

Path = str | os.PathLike[str]

_DEFAULTS = Options()
# Forking workers is not safe in a caller that may have threads.
_IN_PROCESS = 1


def check(*paths: Path, options: Options = _DEFAULTS, cache: bool = True) -> Report:
    """The findings in the bundles under `paths`, by default the working directory."""
    pace = Pace(_IN_PROCESS, cache=cache)
    return run(Request([os.fspath(path) for path in paths], options, pace=pace))


def compress(
    *paths: Path, write: bool = True, options: Options = _DEFAULTS, cache: bool = True
) -> Report:
    """Make every fix, as `--fix` does. Without `write`, only work out the changes."""
    pace = Pace(_IN_PROCESS, cache=cache)
    return run(Request([os.fspath(path) for path in paths], options, fixing.fix, write, pace))


def view(
    bundle: Path,
    out: Path,
    *,
    entry: Path | None = None,
    options: Options = _DEFAULTS,
    cache: bool = True,
) -> View:
    """Make `out` a compressed skill folder for one entry of `bundle`, by default its root."""
    entry = None if entry is None else os.fspath(entry)
    return view_bundle(os.fspath(bundle), os.fspath(out), entry, options, cache=cache)


def update(
    bundle: Path,
    patch: str | bytes,
    *,
    append: Path | None = None,
    repack: bool = False,
    options: Options = _DEFAULTS,
) -> Update:
    """Land a unified diff, or text for the end of the file `append`, and compress what it adds.

    If this returns, the patch is on disk. One with no sure place raises `PatchRefusedError`.
    """
    append = None if append is None else os.fspath(append)
    return update_bundle(os.fspath(bundle), patch, options, append=append, repack=repack)
