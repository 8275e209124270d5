"""An update in two writes: the patch, and then what can be saved."""

import os
import stat
from dataclasses import dataclass, field, replace

from skillzip_lint.basics.errors import UsageError
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, MadeEdit
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.engine.fix import checkout_safety
from skillzip_lint.engine.fix.planner import Outcome, fix_bundle
from skillzip_lint.engine.inbound_links import find_inbound
from skillzip_lint.engine.opening import named_skill, workspaces
from skillzip_lint.engine.results import BundleResult, fails
from skillzip_lint.engine.workspace import Workspace
from skillzip_lint.files import atomic_write
from skillzip_lint.files.config.config_file import Options
from skillzip_lint.files.formats.lock_file import Removal
from skillzip_lint.files.tree import Change, Changes
from skillzip_lint.modes.update.apply_patch import Landing, land_diff, land_text
from skillzip_lint.modes.update.compress_patch import fix_affected, new_units
from skillzip_lint.modes.update.diffs import patch_text
from skillzip_lint.modes.update.patch_paths import PatchPaths
from skillzip_lint.modes.update.repack_schedule import History
from skillzip_lint.modes.update.update_log import LoggedUnit, unit_log


@dataclass
class Update:
    """A patch that has landed. Paths are relative to the working directory."""

    path: str
    name: str
    units: list[LoggedUnit] = field(default_factory=list)
    edits: list[MadeEdit] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    written: list[str] = field(default_factory=list)
    already_in: list[str] = field(default_factory=list)
    """The files that held the patch, or a part of it, which was so not applied again."""
    repacked: str = ""
    """Why the whole bundle was compressed, if it was."""
    notices: list[str] = field(default_factory=list)
    failed: bool = False
    """Whether a finding at or above `fail-on` is left. The patch has landed all the same."""


def update_bundle(
    given: str, patch: str | bytes, options: Options, *, append: str | None, repack: bool
) -> Update:
    text = patch_text(patch)
    with workspaces([given], options, writing=True) as (workspace,):
        root, folder = named_skill(workspace, given)
        bundle = workspace.bundle(root, find_inbound(workspace, [root]).get(root))
        bundle = checkout_safety.committable(bundle)
        names = PatchPaths(bundle, workspace.top, folder)
        if append is None:
            landing = land_diff(bundle, names, text)
        else:
            landing = land_text(bundle, names, append, text)
        updater = _Updater(workspace, landing)
        updater.write_patch()
        try:
            updater.compress(repack=repack)
        except Exception as error:  # the caller must learn that the patch is in, whatever follows
            cause = error if isinstance(error, UsageError) else repr(error)
            updater.update.notices.append(f"the patch has landed, but is not compressed: {cause}")
        return updater.update


def _contents(bundle: Bundle, wanted: Changes) -> dict[str, bytes | None]:
    return {path: bundle.read(path) if path in bundle.files else None for path in wanted}


def _is_undone(landing: Landing, outcome: Outcome) -> bool:
    """Whether all that the patch adds had been absorbed before, and has been again."""
    before, after = (
        {(each.place.path, each.place.headings, each.text) for each in bundle.removals}
        for bundle in (landing.before, outcome.bundle)
    )
    return after <= before and all(
        outcome.changes.get(path, data) == landing.read.get(path)
        for path, data in landing.changes.items()
    )


class _Updater:
    def __init__(self, workspace: Workspace, landing: Landing) -> None:
        self._workspace, self._landing, self._locks = workspace, landing, workspace.locks
        before = landing.before
        self.update = Update(workspace.shown(before.root), before.name, notices=landing.notices)
        self.update.already_in = sorted(map(workspace.shown, landing.already_in))
        self._history = History(workspace.top, before)
        _ = before.derive(Graph).documents  # while the disk still holds them
        self._patched = before.changed(landing.changes, landing.removals)

    def write_patch(self) -> None:
        landing, top = self._landing, self._workspace.top
        modes = {new: os.stat(f"{top}/{old}").st_mode for new, old in landing.renamed.items()}
        old = _contents(landing.before, landing.changes) | landing.read
        self._write(old, landing.changes, landing.removals, keep_empty=True)
        for path in {*modes, *landing.executable}:
            mode = stat.S_IMODE(modes.get(path) or os.stat(f"{top}/{path}").st_mode)
            if path in landing.executable:
                mode &= ~0o111
            if landing.executable.get(path):
                mode |= (mode & 0o444) >> 2  # for whoever may read it
            try:
                os.chmod(f"{top}/{path}", mode)
            except OSError as error:
                self.update.notices.append(f"the mode of {path} is not set: {error.strerror}")

    def compress(self, *, repack: bool) -> None:
        workspace, landing, patched = self._workspace, self._landing, self._patched
        if not landing.changes.keys().isdisjoint(workspace.settings.texts):
            raise UsageError("it changes the config, which the next update will go by")
        if cause := checkout_safety.why_not_writable(patched) or checkout_safety.why_only_repairs(
            patched
        ):
            raise UsageError(cause)
        reason = self._history.reason_to_repack(landing.before, patched)
        reason = "it was asked for" if repack else reason
        units = new_units(patched, landing)
        outcome = fix_bundle(patched) if reason else fix_affected(patched, landing, units)
        log = list(unit_log(patched, landing, units, outcome))
        documents = patched.derive(Graph).documents if outcome.changes else ()
        judged = {document.path: atomic_write.digest(document.data) for document in documents}
        if path := atomic_write.edited_since(workspace.top, judged):
            raise UsageError(f"{workspace.shown(path)} was edited meanwhile")
        self._write(_contents(patched, outcome.changes), outcome.changes, outcome.bundle.removals)
        self._history.note(outcome.bundle, repacked=bool(reason))
        self._report(outcome, log, reason)
        if log and _is_undone(landing, outcome):
            self.update.already_in = sorted(map(workspace.shown, landing.added))

    def _write(
        self, old: Changes, new: Changes, removals: tuple[Removal, ...], *, keep_empty: bool = False
    ) -> None:
        workspace = self._workspace
        changes = {path: Change(old[path], data) for path, data in new.items()}
        locks = self._locks.changes({self._patched.root: removals}, keep_empty=keep_empty)
        changes |= locks
        changes = {path: change for path, change in changes.items() if change.old != change.new}
        if changes:
            atomic_write.write(workspace.top, changes)
        if locks:
            self._locks = self._locks.read_again()
        self.update.written = sorted({*self.update.written, *map(workspace.shown, changes)})

    def _report(self, outcome: Outcome, log: list[LoggedUnit], reason: str) -> None:
        update, shown = self.update, self._workspace.shown
        edits = [e for e in outcome.edits if (e.path, e.line) not in self._landing.put_back]
        result = BundleResult("", "", outcome.findings, edits).seen_from(shown)
        update.edits, update.findings, update.repacked = result.edits, result.findings, reason
        update.units = [
            replace(
                each, path=shown(each.path), other_path=each.other_path and shown(each.other_path)
            )
            for each in log
        ]
        update.failed = any(
            fails(each, self._workspace.settings.fail_on) for each in result.findings
        )
