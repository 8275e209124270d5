"""The unstaged edits that pre-commit has put aside while it runs a hook."""

import os
import time
from pathlib import Path

from skillzip_lint.files.git.commands import git, names

MAX_AGE_SECONDS = 3600
"""Old patches are kept, and process ids come round again."""


def stashed_files(top: str) -> set[str]:
    """pre-commit keeps them in a patch that is named after its process, the hook's parent."""
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    home = Path(os.environ.get("PRE_COMMIT_HOME") or os.path.join(cache, "pre-commit"))
    return {
        line.split("\t", 2)[-1]
        for patch in home.glob(f"patch*-{os.getppid()}")
        if time.time() - patch.stat().st_mtime < MAX_AGE_SECONDS
        for line in names(git(top, "apply", "--numstat", "-z", str(patch)))
    }
