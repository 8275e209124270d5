"""Bringing an index up to date. Only the bundles that changed are parsed."""

import hashlib
import os
from dataclasses import dataclass, field
from typing import NamedTuple

from skillzip_lint import __version__
from skillzip_lint.basics import paths
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.engine.pool import Pace, map_items
from skillzip_lint.engine.workspace import Workspace
from skillzip_lint.files.gitignore import Ignores
from skillzip_lint.files.private_ignores import private_files, with_private_ignores
from skillzip_lint.modes.library import macros
from skillzip_lint.modes.library.motifs import form_of, shapes_of
from skillzip_lint.modes.library.search_text import columns
from skillzip_lint.modes.library.skill_graph import Skill, skills_of
from skillzip_lint.modes.library.store import Index


@dataclass
class Outcome:
    read: int = 0
    unchanged: int = 0
    removed: int = 0
    """Bundles."""
    promoted: int = 0
    """Macros."""
    notices: list[str] = field(default_factory=list)


class _Row(NamedTuple):
    graph: bytes
    columns: tuple[list[str], list[str]]
    shapes: list[tuple[int, bool, int, int]]


class _Read(NamedTuple):
    digest: str
    rows: list[_Row]
    unreadable: dict[str, str]


def update(index: Index, workspace: Workspace, pace: Pace) -> Outcome:
    db, outcome = index.db, Outcome()
    index.set_fact("top", os.path.relpath(workspace.top, index.folder))
    index.set_fact("tokenizer", workspace.settings.tokenizer)
    known = {os.fsdecode(root): digest for root, digest in db.execute("SELECT * FROM bundles")}
    roots = _shareable_roots(workspace)
    outcome.notices += (
        f"{workspace.shown(root)} was left out: git ignores it"
        for root in sorted({*workspace.roots} - {*roots})
    )
    items = [(root, known.pop(root, "")) for root in roots]
    results = pace.progress(map_items(_read, workspace, items, pace.jobs), len(items), "Indexing")
    for root, read in zip(roots, results, strict=True):
        if read is None:
            outcome.unchanged += 1
            continue
        outcome.read += 1
        _remove(index, os.fsencode(root))
        _insert(index, os.fsencode(root), read)
        outcome.notices += (
            f"{workspace.shown(path)} was left out: {cause}"
            for path, cause in read.unreadable.items()
        )
    for root in known:
        outcome.removed += 1
        _remove(index, os.fsencode(root))
    if outcome.read or outcome.removed:
        outcome.promoted = macros.settle(index)
    return outcome


def _shareable_roots(workspace: Workspace) -> list[str]:
    """Without the bundles that git ignores, unless the user named one."""
    start = workspace.starts[0]
    ignores = Ignores(with_private_ignores(workspace.tree, start))
    return [
        root
        for root in workspace.roots
        if paths.within(start, root)
        or not ignores.covers(paths.child(root, paths.SKILL_FILE), start)
    ]


def _read(workspace: Workspace, item: tuple[str, str]) -> _Read | None:
    root, known = item
    bundle = workspace.bundle(root)
    wanted = {path for path in bundle.files if not workspace.settings.excludes(path)}
    wanted.difference_update(private_files(workspace.tree, root))
    digest = hashlib.sha256(repr((__version__, sorted(wanted), bundle.removals)).encode())
    for path in filter(paths.is_markdown, bundle.files):
        digest.update(hashlib.sha256(bundle.read(path) or b"").digest())
    if digest.hexdigest() == known:
        return None
    documents = [each for each in bundle.derive(Graph).documents if each.path in wanted]
    rows = list(map(_row, skills_of(bundle, documents)))
    # A bundle with a file that can't be read is tried, and warned of, every time.
    return _Read("" if bundle.unreadable else digest.hexdigest(), rows, bundle.unreadable)


def _row(skill: Skill) -> _Row:
    sections = skill.sections
    forms = [form_of(section.text) for section in sections]
    shapes = [
        (number, sections[number - 1].path != sections[number].path, shape, macros.saving(form))
        for number, (shape, form) in enumerate(zip(shapes_of(sections, forms), forms, strict=True))
        if number
    ]
    return _Row(skill.dump(), columns(skill), shapes)


def _insert(index: Index, root: bytes, read: _Read) -> None:
    db = index.db
    db.execute("INSERT INTO bundles VALUES (?, ?)", (root, read.digest))
    for graph, (card, body), shapes in read.rows:
        skill = db.execute("INSERT INTO skills VALUES (NULL, ?, ?)", (root, graph)).lastrowid
        db.execute("INSERT INTO cards (rowid, name, description) VALUES (?, ?, ?)", (skill, *card))
        db.execute(
            "INSERT INTO bodies (rowid, titles, entry, others) VALUES (?, ?, ?, ?)", (skill, *body)
        )
        db.executemany("INSERT INTO shapes VALUES (?, ?, ?, ?, ?)", ((skill, *s) for s in shapes))


def _remove(index: Index, root: bytes) -> None:
    """The full-text tables keep no text, so they must be told what each row held."""
    db = index.db
    for (skill,) in db.execute("SELECT id FROM skills WHERE bundle = ?", (root,)).fetchall():
        card, body = columns(index.skill(skill))
        db.execute(
            "INSERT INTO cards (cards, rowid, name, description) VALUES ('delete', ?, ?, ?)",
            (skill, *card),
        )
        db.execute(
            "INSERT INTO bodies (bodies, rowid, titles, entry, others) "
            "VALUES ('delete', ?, ?, ?, ?)",
            (skill, *body),
        )
        db.execute("DELETE FROM shapes WHERE skill = ?", (skill,))
        db.execute("DELETE FROM skills WHERE id = ?", (skill,))
    db.execute("DELETE FROM bundles WHERE root = ?", (root,))
