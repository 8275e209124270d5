"""The index: one SQLite file."""

import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal

from skillzip_lint.basics.errors import UsageError
from skillzip_lint.modes.library.skill_graph import Skill

VERSION = 1
APPLICATION_ID = int.from_bytes(b"SkZp")
TOKENIZE = "tokenize='porter unicode61 remove_diacritics 2'"
BUSY_SECONDS = 30

_SCHEMA = f"""
    PRAGMA application_id = {APPLICATION_ID};
    PRAGMA user_version = {VERSION};
    CREATE TABLE facts (key TEXT PRIMARY KEY, value BLOB NOT NULL);
    CREATE TABLE bundles (root BLOB PRIMARY KEY, digest TEXT NOT NULL) WITHOUT ROWID;
    CREATE TABLE skills (id INTEGER PRIMARY KEY, bundle BLOB NOT NULL, graph BLOB NOT NULL);
    CREATE INDEX skills_by_bundle ON skills (bundle);
    CREATE VIRTUAL TABLE cards USING fts5 (name, description, content='', {TOKENIZE});
    CREATE VIRTUAL TABLE bodies USING fts5 (titles, entry, others, content='', {TOKENIZE});
    CREATE TABLE shapes (
        skill INTEGER, section INTEGER, opens_file INTEGER, shape INTEGER, saving INTEGER,
        PRIMARY KEY (skill, section)
    ) WITHOUT ROWID;
    CREATE TABLE macros (
        id TEXT PRIMARY KEY, shapes TEXT NOT NULL,
        state TEXT DEFAULT 'active', detail TEXT DEFAULT 'contract',
        uses INTEGER DEFAULT 0, expansions INTEGER DEFAULT 0, failures INTEGER DEFAULT 0
    ) WITHOUT ROWID;
    CREATE TABLE occurrences (
        skill INTEGER, section INTEGER, length INTEGER, macro TEXT, PRIMARY KEY (skill, section)
    ) WITHOUT ROWID
"""


class Index:
    def __init__(self, file: str, db: sqlite3.Connection) -> None:
        self.db, self.folder = db, os.path.dirname(os.path.realpath(file))

    def fact(self, key: str) -> str:
        row = self.db.execute("SELECT value FROM facts WHERE key = ?", (key,)).fetchone()
        return os.fsdecode(row[0]) if row else ""

    def set_fact(self, key: str, value: str) -> None:
        self.db.execute("REPLACE INTO facts VALUES (?, ?)", (key, os.fsencode(value)))

    def skill(self, number: int) -> Skill:
        (graph,) = self.db.execute("SELECT graph FROM skills WHERE id = ?", (number,)).fetchone()
        return Skill.load(graph)

    def count(self, rows: str) -> int:
        found: int = self.db.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]
        return found


@contextmanager
def open_index(file: str, mode: Literal["read", "write", "create"] = "read") -> Iterator[Index]:
    """One transaction: a run that fails or is killed leaves the index as it was."""
    if mode != "create" and not os.path.isfile(file):
        raise UsageError(f"{file}: no such file (`skillzip-lint library index` makes one)")
    # Even a reader asks to write, where it may: only so can it undo what a killed run left.
    address = f"{Path(file).absolute().as_uri()}?mode={'rwc' if mode == 'create' else 'rw'}"
    try:
        with closing(
            sqlite3.connect(address, timeout=BUSY_SECONDS, isolation_level=None, uri=True)
        ) as db:
            db.execute("PRAGMA temp_store = MEMORY")
            db.execute("PRAGMA cache_size = -65536")
            db.execute("BEGIN" if mode == "read" else "BEGIN IMMEDIATE")
            if mode == "create" and not os.path.getsize(file):
                for statement in _SCHEMA.split(";"):
                    db.execute(statement)
            _require_ours(file, db)
            yield Index(file, db)
            db.execute("COMMIT")
    except (sqlite3.Error, zlib.error) as error:
        raise UsageError(f"{file} can't be used as an index: {error}") from error


def _require_ours(file: str, db: sqlite3.Connection) -> None:
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise UsageError(f"{file} is not an index of skills")
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version != VERSION:
        raise UsageError(
            f"{file} has format version {version}, and this release reads version {VERSION}: "
            "delete it and index again"
        )
