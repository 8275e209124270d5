"""Which files of the bundle a patch means, and whether it may change them."""

import os
from dataclasses import replace

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import PatchRefusedError
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.protected_files import ProtectedFiles
from skillzip_lint.edits.lock.stand_in_status import MERGED
from skillzip_lint.files.formats.lock_file import LOCK_FILE, VERDICTS_FILE
from skillzip_lint.files.tree import Kind
from skillzip_lint.modes.update.diffs import FileDiff


class PatchPaths:
    """A name may start at the bundle, at the working directory or at the top of the repository."""

    def __init__(self, bundle: Bundle, top: str, folder: str) -> None:
        self._bundle, self._top = bundle, top
        self._here = paths.join("", os.path.relpath(os.path.realpath("."), top).replace("\\", "/"))
        self._own = list(dict.fromkeys([folder, bundle.root]))
        self.merged = {
            paths.child(bundle.root, each.place.path): each
            for each in bundle.removals
            if each.rule == MERGED
        }

    def of_diff(self, diff: FileDiff) -> FileDiff:
        """The diff with paths of the tree for names."""
        source, target = diff.source, diff.target
        firsts = [name.partition("/")[0] for name in (source, target) if name and "/" in name]
        if firsts in (["a"], ["b"]) or len(set(firsts)) == 2:
            source, target = (name and name.partition("/")[2] for name in (source, target))
        if source and target and not diff.is_rename:  # as in `diff -u SKILL.md.orig SKILL.md`
            path = self.path(target if self._existing(target) else source)
            return replace(diff, source=path, target=path)
        return replace(
            diff, source=source and self.path(source), target=target and self.path(target)
        )

    def path(self, name: str, *, is_own: bool = False) -> str:
        """`is_own`: the name is known to mean a file of the bundle."""
        found = [p for p in self._existing(name) if self._bundle.holds(p) or not is_own]
        found = found or [self._new(name)]
        outside = [path for path in found[1:] if not self._bundle.holds(path)]
        if outside and not is_own and self._here not in self._own:
            raise PatchRefusedError(
                f"{name} may be {found[0]} or {outside[0]}: give its path from the repository's top"
            )
        if reason := self._objection(found[0]):
            raise PatchRefusedError(f"{name}: {reason}")
        return found[0]

    def _candidates(self, name: str) -> list[str]:
        if os.path.isabs(name):
            name = os.path.relpath(os.path.realpath(name), self._top).replace("\\", "/")
            return [name]
        bases = [*self._own, "", self._here]
        if self._here in self._own:
            bases.insert(0, self._here)
        return list(dict.fromkeys(paths.join(base, name) for base in bases))

    def _existing(self, name: str) -> list[str]:
        tree = self._bundle.tree
        return [p for p in self._candidates(name) if p in self.merged or tree.kind(p) is Kind.FILE]

    def _new(self, name: str) -> str:
        """The reading under which the most of its folders exist."""

        def new_folders(path: str) -> int:
            return sum(self._bundle.tree.kind(each) is None for each in paths.ancestors(path))

        return min(self._candidates(name), key=new_folders)

    def _objection(self, path: str) -> str:
        bundle, tree = self._bundle, self._bundle.tree
        if not bundle.holds(path) or path == bundle.root:
            return f"it is outside the bundle {bundle.name}"
        if paths.name(path) in (LOCK_FILE, VERDICTS_FILE) or paths.is_in_git_folder(path):
            return "it is no part of a skill"
        if bundle.derive(ProtectedFiles).signed(path):
            return "the bundle is signed, and a change would break its signature"
        if bundle.settings.protects(path) or bundle.settings.excludes(path):
            return "the config locks it"
        for step in (path, *paths.ancestors(path)):
            kind = tree.own_kind(step)
            if kind is Kind.LINK:
                return f"{step} is a symlink, so patch the file that it leads to"
            if kind not in (None, Kind.FILE if step == path else Kind.FOLDER):
                return f"{step} is a {kind}"
        return ""
