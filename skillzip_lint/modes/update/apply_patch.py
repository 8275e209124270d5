"""A patch, made in memory: all of it, or none."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from itertools import pairwise

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import PatchRefusedError, UnreadableError
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, Place
from skillzip_lint.edits.remove.merge_files import unmerging_edit
from skillzip_lint.engine.fix.draft import Draft
from skillzip_lint.files.formats.lock_file import Removal
from skillzip_lint.files.tree import Kind
from skillzip_lint.modes.update import already_applied
from skillzip_lint.modes.update.appending import place_append, place_text
from skillzip_lint.modes.update.diffs import FileDiff, Hunk, parse_diff
from skillzip_lint.modes.update.hunks import place_hunk
from skillzip_lint.modes.update.line_edits import Placed, Text
from skillzip_lint.modes.update.patch_paths import PatchPaths
from skillzip_lint.modes.update.patched_file import Target


@dataclass
class Landing:
    before: Bundle
    changes: dict[str, bytes | None] = field(default_factory=dict)
    read: dict[str, bytes | None] = field(default_factory=dict)
    """The files that the patch names, as they were when it was placed."""
    removals: tuple[Removal, ...] = ()
    added: dict[str, set[int]] = field(default_factory=dict)
    """The numbers of the new lines of each file."""
    put_back: set[tuple[str, int]] = field(default_factory=set)
    """The lines that a fix had removed. To remove them again saves nothing."""
    deleted: dict[str, list[str]] = field(default_factory=dict)
    executable: dict[str, bool] = field(default_factory=dict)
    renamed: dict[str, str] = field(default_factory=dict)
    """The old path of each file that has a new one."""
    already_in: set[str] = field(default_factory=set)
    """The files that held the patch, or a part of it, before it was sent."""
    notices: list[str] = field(default_factory=list)


def land_diff(bundle: Bundle, names: PatchPaths, text: str) -> Landing:
    diffs = [names.of_diff(diff) for diff in parse_diff(text)]
    named = [path for diff in diffs for path in {diff.source, diff.target} if path]
    if twice := next((a for a, b in pairwise(sorted(named)) if a == b), None):
        raise PatchRefusedError(f"it changes {bundle.local(twice)} twice; send one diff at a time")
    lander = _Lander(bundle, [names.merged[path] for path in named if path in names.merged])
    for diff in diffs:
        lander.take_diff(diff)
    return lander.finished()


def land_text(bundle: Bundle, names: PatchPaths, name: str, text: str) -> Landing:
    path = names.path(name, is_own=True)
    lander = _Lander(bundle, [names.merged[path]] if path in names.merged else [])
    target = lander.target(path)
    lines = already_applied.applied_text(target, text)
    lander.take(target, [place_text(target, text)] if lines is None else [], lines)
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
        text = Text(data)
        target = Target(self._bundle, path, text, not paths.is_markdown(path) or text.is_blob(blob))
        if data and paths.is_markdown(path):
            _ = target.document  # refuses a file in another encoding, before UTF-8 is mixed into it
        return target

    def _exists(self, path: str | None) -> bool:
        return bool(path and self._bundle.tree.kind(path) is Kind.FILE)

    def take_diff(self, diff: FileDiff) -> None:
        if not diff.target and diff.source and not self._exists(diff.source):
            self._landing.already_in.add(diff.source)
            return
        exists = diff.target != diff.source and self._exists(diff.target)
        if exists and not self._exists(diff.source):  # it may have been created or renamed in place
            diff = replace(diff, source=diff.target)
        target = self.target(diff.source or diff.target or "", diff.blob)
        if diff.source and not self._exists(diff.source) and any(h.old for h in diff.hunks):
            raise PatchRefusedError(f"{target.name} does not exist")
        found = [_applied(target, diff, hunk) for hunk in diff.hunks]
        if exists and (diff.source != diff.target or (None in found and not diff.is_rename)):
            raise PatchRefusedError(
                f"it creates {self._bundle.local(diff.target or '')}, which exists"
            )
        results = [
            _place(target, hunk, hunk is diff.hunks[-1]) if lines is None else lines
            for hunk, lines in zip(diff.hunks, found, strict=True)
        ]
        placed = [each for each in results if isinstance(each, Placed)]
        there = [each for each in results if isinstance(each, set)]
        ending = diff.hunks[-1].final_newline if placed and placed[-1] is results[-1] else None
        for each in placed[-1:]:
            if each.path != target.path:
                self.take(self.target(each.path), [placed.pop()])
        is_in = there or (exists and not diff.hunks)
        self.take(target, placed, set[int]().union(*there) if is_in else None, ending)
        self._landing.deleted[target.path] = [
            line.text for hunk in diff.hunks for line in hunk.lines if line.sign == "-"
        ]
        if diff.target != target.path:
            self._move(target, diff.target)
        if diff.target and diff.executable is not None:
            self._landing.executable[diff.target] = diff.executable

    def take(
        self,
        target: Target,
        placed: list[Placed],
        there: Collection[int] | None = None,
        final_newline: bool | None = None,
    ) -> None:
        """`there` are the lines that the patch has put in the file before, if it has."""
        landing = self._landing
        if target.path in landing.added:
            raise PatchRefusedError(
                f"two of its parts now belong in {target.name}; send them apart"
            )
        if any(first.end > second.start for first, second in pairwise(placed)):
            raise PatchRefusedError(f"its hunks for {target.name} no longer stand in their order")
        patched = target.text.patched(placed, final_newline, there or ())
        if there is not None:
            landing.already_in.add(target.path)
        landing.changes[target.path], landing.added[target.path] = patched.data, patched.added
        landing.put_back.update((target.path, line) for line in patched.put_back)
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


def _applied(target: Target, diff: FileDiff, hunk: Hunk) -> set[int] | None:
    """Git's names for the old and the new contents settle it, where the file is one of the two."""
    if target.text.is_blob(diff.blob):
        return None
    if target.text.is_blob(diff.new_blob):
        return already_applied.lines_of_hunk(hunk, hunk.new_start)
    return already_applied.applied_hunk(target, hunk)


def _place(target: Target, hunk: Hunk, is_last: bool) -> Placed | set[int]:
    """Its place, or the lines that it added if it has none for being in the file already."""
    try:
        return (place_append if hunk.is_append and is_last else place_hunk)(target, hunk)
    except PatchRefusedError:
        lines = already_applied.applied_unfitting_hunk(target, hunk)
        if lines is None:
            raise
        return lines
