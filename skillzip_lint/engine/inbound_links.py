"""Finding the links into bundles from the rest of the repository."""

from collections.abc import Iterable
from functools import cache
from itertools import chain

from skillzip_lint.basics import paths
from skillzip_lint.bundle.file_roles import may_be_a_manifest, only_tells_of_files
from skillzip_lint.bundle.inbound_routes import (
    Route,
    roots_by_name,
    routes_from_files,
    routes_from_the_rest,
)
from skillzip_lint.engine.pool import Jobs, map_items
from skillzip_lint.engine.workspace import Inbound, Workspace
from skillzip_lint.files.discovery import walk
from skillzip_lint.files.gitignore import Ignores
from skillzip_lint.files.tree import Kind

BATCH_FILES = 200


def find_inbound(
    workspace: Workspace, roots: list[str], among: Iterable[str] | None = None
) -> Inbound:
    """The routes into these bundles. `among` spares the walk: no other file names one of them."""
    if not roots:
        return {}
    return by_bundle(
        routes_from_the_rest(workspace.tree, set(), roots_by_name(roots), among), roots
    )


def find_all_inbound(workspace: Workspace, jobs: Jobs) -> Inbound:
    """The routes into every bundle. That reads every file, so the work is shared out."""
    files = list(walk(workspace.tree, Ignores(workspace.tree), set()))
    batches = [files[at : at + BATCH_FILES] for at in range(0, len(files), BATCH_FILES)]
    found = map_items(_routes_from_files, workspace, batches, jobs)
    return by_bundle(chain.from_iterable(found), workspace.roots)


def _routes_from_files(workspace: Workspace, files: list[tuple[str, Kind]]) -> set[Route]:
    return set(routes_from_files(workspace.tree, files, workspace.by_name))


def by_bundle(routes: Iterable[Route], roots: list[str]) -> Inbound:
    found: Inbound = {}
    wanted = set(roots)
    # Only one source is kept for each file, and a README's mention must not hide a real route.
    weakness = cache(_weakness)
    ranked = {(target, weakness(source), source) for target, source in routes}
    for target, _, source in sorted(ranked):
        for root in wanted.intersection(paths.ancestors(target)):
            if not paths.within(source, root):
                found.setdefault(root, {}).setdefault(target, source)
    return found


def _weakness(source: str) -> tuple[bool, bool]:
    """A real route comes first, then a manifest, which forbids new files, then a README."""
    return only_tells_of_files(source), not may_be_a_manifest(source)
