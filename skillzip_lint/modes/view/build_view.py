"""Building a view, or recalling it.

It is recalled whole if nothing that it read has changed. If something has, but the closure comes
out the same, the compression is recalled.
"""

import json
import os
import time
from copy import copy
from dataclasses import dataclass
from typing import Any, NamedTuple

from skillzip_lint.audit.gate import contents
from skillzip_lint.basics.errors import UnreadableError, UsageError
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.costs.meter import Costs
from skillzip_lint.engine.cache import Cache, digest_of
from skillzip_lint.engine.cache_file import CacheFile
from skillzip_lint.engine.opening import named_skill, workspaces
from skillzip_lint.engine.workspace import Workspace
from skillzip_lint.files import atomic_write
from skillzip_lint.files.config.config_file import Options
from skillzip_lint.files.private_ignores import private_files
from skillzip_lint.modes.view.closure import entry_named
from skillzip_lint.modes.view.compress_view import as_bundle, compress_view
from skillzip_lint.modes.view.view_layout import Layout
from skillzip_lint.modes.view.write_view import File, write_view


@dataclass(frozen=True)
class View:
    out: str
    entry: str
    """Relative to the working directory, as are the paths in `lacking`."""
    files: list[str]
    written: list[str]
    """Those of `files` that were not up to date, and those that were deleted."""
    cost_before: Costs
    cost: Costs
    """Of the entry's closure, verbatim and as compressed."""
    lacking: list[str]
    """What the entry leads to that the view can't hold."""
    verbatim: str
    """Why the closure is not compressed, if the audit failed."""
    cached: bool
    seconds: float
    tokenizer: str

    @property
    def saved_per_run(self) -> float:
        """Tokens, on the mean path."""
        return self.cost_before.path_mean - self.cost.path_mean


class _Request(NamedTuple):
    root: str
    folder: str
    entry: str | None
    cache: bool
    private: list[str]
    """The bundle's files that git ignores for this user, which the cache doesn't watch."""


def view_bundle(given: str, out: str, entry: str | None, options: Options, *, cache: bool) -> View:
    started = time.perf_counter()
    # Writers are kept out, so that no view is made of half an update.
    with workspaces([given], options, writing=True) as (workspace,):
        root, folder = named_skill(workspace, given)
        request = _Request(root, folder, entry, cache, private_files(workspace.tree, root))
        _require_apart(os.path.join(workspace.top, request.root), out)
        compressed: list[Bundle] = []

        def plan(watched: Workspace, request: _Request) -> dict[str, Any]:
            return _plan(watched, request, compressed)

        # The starts name the cache file, and each view has one of its own.
        named = copy(workspace)
        named.starts = ("view", repr(request))
        store = Cache(named, enabled=cache)
        (found,) = store.map(plan, [request], jobs=1)
        store.save()
        files = _files(workspace, found["sources"], found["texts"])
    written = write_view(out, files)
    before, after = (Costs(**each) for each in found["costs"])
    return View(
        out,
        workspace.shown(found["entry"]),
        sorted(files),
        written,
        before,
        after,
        list(map(workspace.shown, found["lacking"])),
        found["verbatim"],
        not compressed,
        time.perf_counter() - started,
        workspace.settings.tokenizer,
    )


def _require_apart(bundle: str, out: str) -> None:
    folders = [os.path.realpath(each).rstrip(os.sep) + os.sep for each in (bundle, out)]
    if max(folders).startswith(min(folders)):
        raise UsageError(f"--out {out} overlaps the bundle, which a view leaves as it is")


def _plan(workspace: Workspace, request: _Request, compressed: list[Bundle]) -> dict[str, Any]:
    source = workspace.bundle(request.root)
    entry = entry_named(source, request.folder, request.entry)
    if source.read(entry.path) is None or not source.document(source.entry):
        path, cause = next(iter(source.unreadable.items()))
        raise UsageError(f"{workspace.shown(path)} can't be read: {cause}")
    layout = Layout(source, entry, request.private)
    bundle = as_bundle(source, layout)
    digests = {path: atomic_write.digest(data) for path, data in contents(bundle).items()}
    premises = digest_of([digests, bundle.root, bundle.settings, sorted(bundle.removals)])
    file = CacheFile(digest_of(["view", workspace.top, entry.path]), premises)
    stored = file.read() if request.cache else []
    if not stored:
        compressed.append(bundle)
        result = compress_view(bundle)
        spare = set(map(layout.place, layout.closure.spare))
        changes = layout.rewritten | {
            path: data for path, data in result.changes.items() if data or path not in spare
        }
        texts = {path: data and data.decode() for path, data in changes.items() if data != b""}
        costs = [result.cost_before._asdict(), result.cost._asdict()]
        stored = [
            json.dumps({"texts": texts, "costs": costs, "verbatim": result.verbatim}).encode()
        ]
        if request.cache:
            file.write(stored)
    return {
        "entry": entry.path,
        "sources": {place: source.files[path] for place, path in layout.sources.items()},
        "lacking": sorted(layout.closure.lacking),
        **json.loads(stored[0]),
    }


def _files(
    workspace: Workspace, sources: dict[str, str], texts: dict[str, str | None]
) -> dict[str, File]:
    files = {path: File(text.encode()) for path, text in texts.items() if text is not None}
    for path, source in sources.items():
        try:
            if path in files or path not in texts:
                data = files[path].data if path in files else workspace.tree.load(source)
                files[path] = File(data, _mode(workspace, source))
        except (UnreadableError, OSError) as error:
            raise UsageError(f"{workspace.shown(source)} can't be read: {error}") from error
    return files


def _mode(workspace: Workspace, source: str) -> int:
    checkout = workspace.tree.checkout
    if source in checkout.left_out:
        return 0o755 if checkout.is_executable(source) else 0o644
    return os.stat(f"{workspace.top}/{source}").st_mode & 0o777
