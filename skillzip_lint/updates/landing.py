"""A patch, made in memory: all of it, or none."""

import hashlib
from dataclasses import dataclass, field
from itertools import pairwise

from skillzip_lint import paths
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.compress.draft import Draft
from skillzip_lint.errors import PatchRefusedError, UnreadableError
from skillzip_lint.findings import Finding, Place
from skillzip_lint.lock.records import Removal
from skillzip_lint.sources.tree import Kind
from skillzip_lint.transforms.merging import unmerging_edit
from skillzip_lint.updates.appending import place_append, place_text
from skillzip_lint.updates.diffs import FileDiff, parse_diff
from skillzip_lint.updates.hunks import place_hunk
from skillzip_lint.updates.names import Names
from skillzip_lint.updates.target import Target
from skillzip_lint.updates.text import Placed, Text


@dataclass
class Landing:
    before: Bundle
    changes: dict[str, bytes | None] = field(default_factory=dict)
    read: dict[str, bytes | None] = field(default_factory=dict)
    """The files that the patch names, as they were when it was placed."""
    removals: tuple[Removal, ...] = ()
    added: dict[str, set[int]] = field(default_factory=dict)
    """The numbers of the new lines of each file."""
    deleted: dict[str, list[str]] = field(default_factory=dict)
    executable: dict[str, bool] = field(default_factory=dict)
    renamed: dict[str, str] = field(default_factory=dict)
    """The old path of each file that has a new one."""
    notices: list[str] = field(default_factory=list)


def land_diff(bundle: Bundle, names: Names, text: str) -> Landing:
    diffs = [names.of_diff(diff) for diff in parse_diff(text)]
    named = [path for diff in diffs for path in {diff.source, diff.target} if path]
    if twice := next((a for a, b in pairwise(sorted(named)) if a == b), None):
        raise PatchRefusedError(f"it changes {bundle.local(twice)} twice; send one diff at a time")
    lander = _Lander(bundle, [names.merged[path] for path in named if path in names.merged])
    for diff in diffs:
        lander.take_diff(diff)
    return lander.finished()


def land_text(bundle: Bundle, names: Names, name: str, text: str) -> Landing:
    path = names.path(name, is_own=True)
    lander = _Lander(bundle, [names.merged[path]] if path in names.merged else [])
    target = lander.target(path)
    lander.take(target, [place_text(target, text)])
    return lander.finished()


class _Lander:
    def __init__(self, bundle: Bundle, merged: list[Removal]) -> None:
        self._landing = Landing(bundle)
        gone = [r for r in merged if paths.child(bundle.root, r.place.path) not in bundle.files]
        if edit := gone and unmerging_edit(bundle, gone):
            draft = Draft(bundle, bundle).after([Finding(Place(""), "", edit=edit)])
            bundle, self._landing.changes = draft.bundle, dict(draft.changes)
            self._landing.notices += (
                f"{each.place.path} had been merged into {each.witness.path}, and is back"
                for each in gone
            )
        self._bundle, self._dropped = bundle, set[Removal]()

    def target(self, path: str, blob: str = "") -> Target:
        try:
            data = self._bundle.tree.read(path) if self._exists(path) else b""
        except UnreadableError as error:
            raise PatchRefusedError(f"{self._bundle.local(path)} can't be read: {error}") from error
        if path not in self._landing.changes:
            self._landing.read[path] = data if self._exists(path) else None
        name = hashlib.sha1(b"blob %d\0%s" % (len(data), data), usedforsecurity=False).hexdigest()
        is_base = not paths.is_markdown(path) or (bool(blob) and name.startswith(blob))
        target = Target(self._bundle, path, Text(data), is_base)
        if data and paths.is_markdown(path):
            _ = target.document  # refuses a file in another encoding, before UTF-8 is mixed into it
        return target

    def _exists(self, path: str | None) -> bool:
        return bool(path and self._bundle.tree.kind(path) is Kind.FILE)

    def take_diff(self, diff: FileDiff) -> None:
        target = self.target(diff.source or diff.target or "", diff.blob)
        if diff.target and diff.target != diff.source and self._exists(diff.target):
            raise PatchRefusedError(f"it creates {self._bundle.local(diff.target)}, which exists")
        if diff.source and not self._exists(diff.source) and any(h.old for h in diff.hunks):
            raise PatchRefusedError(f"{target.name} does not exist")
        placed = [
            (place_append if hunk.is_append and hunk is diff.hunks[-1] else place_hunk)(
                target, hunk
            )
            for hunk in diff.hunks
        ]
        for each in placed[-1:]:
            if each.path != target.path:
                self.take(self.target(each.path), [placed.pop()])
        self.take(target, placed, diff.hunks[-1].final_newline if diff.hunks else None)
        self._landing.deleted[target.path] = [
            line.text for hunk in diff.hunks for line in hunk.lines if line.sign == "-"
        ]
        if diff.target != target.path:
            self._move(target, diff.target)
        if diff.target and diff.executable is not None:
            self._landing.executable[diff.target] = diff.executable

    def take(self, target: Target, placed: list[Placed], final_newline: bool | None = None) -> None:
        landing = self._landing
        if target.path in landing.added:
            raise PatchRefusedError(
                f"two of its parts now belong in {target.name}; send them apart"
            )
        if any(first.end > second.start for first, second in pairwise(placed)):
            raise PatchRefusedError(f"its hunks for {target.name} no longer stand in their order")
        patched = target.text.patched(placed, final_newline)
        landing.changes[target.path], landing.added[target.path] = patched
        landing.notices += (each.note for each in placed if each.note)
        self._dropped.update(removal for each in placed for removal in each.dropped)

    def _move(self, target: Target, path: str | None) -> None:
        landing = self._landing
        data, added = landing.changes[target.path] or b"", landing.added.pop(target.path)
        if target.path == self._bundle.entry:
            raise PatchRefusedError("it would leave the bundle without a SKILL.md")
        if not path and data.decode("utf-8-sig", "replace").strip():
            raise PatchRefusedError(f"it deletes {target.name}, which holds lines it doesn't show")
        landing.changes[target.path] = None
        if path:
            landing.changes[path], landing.added[path] = data, added
            landing.renamed[path] = target.path

    def finished(self) -> Landing:
        removals = (each for each in self._bundle.removals if each not in self._dropped)
        self._landing.removals = tuple(removals)
        return self._landing
