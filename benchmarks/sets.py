"""Sets of repositories, which the results name only as a whole."""

import argparse
import shutil
from pathlib import Path

from skillzip_lint.bundle.file_roles import SIGNATURE_FILE


def add_sets(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        dest="sets",
        nargs=2,
        action="append",
        required=True,
        metavar=("NAME", "FOLDER"),
        help="a row of the table, and the folder that holds its repositories",
    )


def repositories(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.is_dir())


def copy_unsigned(source: Path, top: Path) -> None:
    """Signatures are left out, since a signed bundle is never rewritten."""
    ignored = shutil.ignore_patterns(SIGNATURE_FILE, ".git")
    shutil.copytree(source, top, symlinks=True, ignore=ignored)
