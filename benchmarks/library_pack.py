"""Packs a folder, expands it again, and compares every byte and mode.

python -m benchmarks.library_pack CORPUS
"""

import argparse
import json
import os
from dataclasses import asdict
from pathlib import Path
from unittest.mock import patch

from benchmarks.measuring import scratch_folder
from skillzip_lint.engine.opening import workspaces
from skillzip_lint.engine.pool import Pace
from skillzip_lint.files.config.config_file import Options
from skillzip_lint.modes.library import pack
from skillzip_lint.modes.library.unpack import expand


def contents(top: Path) -> dict[Path, tuple[int, object]]:
    def held(path: Path) -> object:
        return os.readlink(path) if path.is_symlink() else path.is_file() and path.read_bytes()

    found = (path for path in (top, *top.rglob("*")) if ".git" not in path.relative_to(top).parts)
    return {path.relative_to(top): (path.lstat().st_mode, held(path)) for path in found}


def size(top: Path) -> int:
    return sum(len(data) for _, data in contents(top).values() if isinstance(data, bytes))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    corpus = parser.parse_args().corpus
    with scratch_folder() as scratch, workspaces([corpus], Options()) as (workspace,):
        done = pack.pack(workspace, corpus, str(scratch / "pack"), Pace())
        expand(str(scratch / "pack"), str(scratch / "back"))
        # The same format without paragraphs, and then without macros too, shows what each adds.
        with patch.object(pack, "_paragraphs", list):
            macros = pack.pack(workspace, corpus, str(scratch / "macros"), Pace())
            with patch.object(pack, "find_motifs", return_value=[]):
                pack.pack(workspace, corpus, str(scratch / "exact"), Pace())
        figures = asdict(done) | {
            "identical": contents(scratch / "back") == contents(Path(corpus)),
            "packed_without_paragraphs": macros.packed,
            "on_disk": {name: size(scratch / name) for name in ("back", "exact", "macros", "pack")},
        }
    print(json.dumps(figures, indent=1))


if __name__ == "__main__":
    main()
