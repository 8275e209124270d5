"""A tree held in memory, alone or as changes laid over another tree."""

from collections.abc import Mapping

from skillzip_lint.basics import paths
from skillzip_lint.files.tree import Changes, Kind, Tree


class MemoryTree(Tree):
    def __init__(self, files: Changes, base: Tree | None = None, name: str = "") -> None:
        super().__init__(base.name if base else name, bounded=base.bounded if base else True)
        self._base = base
        if base:
            self.checkout, self.private_ignores = base.checkout, base.private_ignores
        self._files = {path: data for path, data in files.items() if data is not None}
        self._listings: dict[str, dict[str, Kind]] = {}
        for path, data in files.items():
            if data is None:
                self._own_listing(paths.parent(path)).pop(paths.name(path), None)
                continue
            self._own_listing(paths.parent(path))[paths.name(path)] = Kind.FILE
            for folder in filter(None, paths.ancestors(path)):
                self._own_listing(paths.parent(folder))[paths.name(folder)] = Kind.FOLDER

    def _own_listing(self, folder: str) -> dict[str, Kind]:
        if folder not in self._listings:
            self._listings[folder] = dict(self._base.listing(folder)) if self._base else {}
        return self._listings[folder]

    def entries(self, folder: str) -> Mapping[str, Kind]:
        if folder in self._listings or not self._base:
            return self._listings.get(folder, {})
        return self._base.entries(folder)

    def size(self, path: str) -> int:
        if path in self._files or not self._base:
            return len(self._files[path])
        return self._base.size(path)

    def load(self, path: str) -> bytes:
        if path in self._files or not self._base:
            return self._files[path]
        return self._base.load(path)

    def link_text(self, path: str) -> str:
        assert self._base, "only the base can hold symlinks"
        return self._base.link_text(path)
