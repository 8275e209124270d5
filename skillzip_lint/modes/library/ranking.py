"""Ranking skills and their sections together for a task."""

import sqlite3
from collections import defaultdict
from contextlib import closing
from math import log
from typing import NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.files.misnamed_skills import SPELLINGS
from skillzip_lint.modes.library.library_sections import Section
from skillzip_lint.modes.library.search_text import searchable, task_words
from skillzip_lint.modes.library.section_roles import Role
from skillzip_lint.modes.library.skill_graph import Skill
from skillzip_lint.modes.library.store import TOKENIZE, Index

SHORTLIST = 50
CANDIDATES = 5
CANDIDATE_SHARE = 0.6
"""Of the best skill's score. The sections of a skill with less are not looked at."""
MAX_WORDS = 32
MAX_POSTINGS = 30_000
"""Scoring takes time for each skill that holds each word. Past this, the commonest words go."""
_TABLES = {"cards": "3, 1", "bodies": "3, 1, 0.3"}
"""The weights of each table's columns."""
_SECTION_WEIGHT = 0.15
_ROUTE_CHARACTERS = 120
_WORTH: dict[Role, float] = {"intent": 0.5, "trigger": 0.3, "resource": 0.6, "precondition": 0.7}
"""These name the task's words readily, and help little alone. Rules come with any step."""


class Hit(NamedTuple):
    score: float
    skill: int
    section: int
    words: frozenset[str]
    """Those of the task that the section holds."""


class Ranking(NamedTuple):
    skills: dict[int, Skill]
    scores: dict[int, float]
    """Of the skills, best first, as shares of the best."""
    hits: list[Hit]
    """Best first."""


def rank(index: Index, task: str) -> Ranking:
    words = task_words(task)
    skills, scores = _candidates(index, _skill_scores(index.db, words))
    matches = _section_matches(skills, words[:MAX_WORDS])
    tops = dict.fromkeys(skills, 0.0)
    for hit in matches:
        tops[hit.skill] = max(tops[hit.skill], hit.score)
    top = max(tops.values(), default=0) or 1
    joint = {n: score + _SECTION_WEIGHT * tops[n] / top for n, score in scores.items()}
    scores = {n: joint[n] / max(joint.values()) for n in sorted(joint, key=lambda n: -joint[n])}
    # A skill's best section ranks as the skill does, and the rest by how near they come to it.
    hits = [
        hit._replace(score=scores[hit.skill] ** 4 * hit.score / tops[hit.skill]) for hit in matches
    ]
    return Ranking(skills, scores, sorted(hits, key=lambda hit: -hit.score))


def _candidates(
    index: Index, best: list[tuple[int, float]]
) -> tuple[dict[int, Skill], dict[int, float]]:
    """Of a skill and its mirrors, one is enough."""
    skills: dict[int, Skill] = {}
    for number, score in best:
        if len(skills) == CANDIDATES or score < CANDIDATE_SHARE * best[0][1]:
            break
        skill = index.skill(number)
        if all((skill.name, skill.description) != (s.name, s.description) for s in skills.values()):
            skills[number] = skill
    return skills, {number: score / best[0][1] for number, score in best if number in skills}


def _skill_scores(db: sqlite3.Connection, words: list[str]) -> list[tuple[int, float]]:
    scores = defaultdict[int, float](float)
    for table, columns in _TABLES.items():
        if query := " OR ".join(_rarest(db, table, words)):
            rows = db.execute(
                f"SELECT rowid, bm25({table}, {columns}) AS score FROM {table}(?) "
                "ORDER BY score LIMIT ?",
                (query, SHORTLIST),
            )
            for skill, score in rows:
                scores[skill] -= score
    return sorted(scores.items(), key=lambda each: -each[1])[:SHORTLIST]


def _rarest(db: sqlite3.Connection, table: str, words: list[str]) -> list[str]:
    count = f"SELECT count(*) FROM (SELECT 1 FROM {table}(?) LIMIT {MAX_POSTINGS})"
    holders = {word: db.execute(count, (word,)).fetchone()[0] for word in words}
    kept, postings = list[str](), 0
    for word in sorted(filter(holders.get, words), key=holders.__getitem__)[:MAX_WORDS]:
        postings += holders[word]
        if kept and postings > MAX_POSTINGS:
            break
        kept.append(word)
    return kept


def _section_matches(skills: dict[int, Skill], words: list[str]) -> list[Hit]:
    """Among these few skills alone, so that a word which they all dwell on counts for less."""
    places = [(n, at) for n, skill in skills.items() for at in range(1, len(skill.sections))]
    sections = [skills[n].sections[at] for n, at in places]
    scores, held = defaultdict[int, float](float), dict[int, set[str]]()
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(f"CREATE VIRTUAL TABLE sections USING fts5(title, text, content='', {TOKENIZE})")
        db.executemany(
            "INSERT INTO sections (rowid, title, text) VALUES (?, ?, ?)",
            ((row, _heading(s), searchable(s.text)) for row, s in enumerate(sections)),
        )
        for word in words:
            query = "SELECT rowid, -bm25(sections, 3, 1) FROM sections(?)"
            found = dict(db.execute(query, (word,)).fetchall())
            # FTS5 gives no weight to a word in half the rows, which here may be the task's subject.
            weight = log(1 + len(sections) / len(found)) / max(found.values()) if found else 0
            for row, score in found.items():
                scores[row] += weight * score
                held.setdefault(row, set()).add(word)
    top = max(scores.values(), default=1)
    return [
        Hit(score, *places[row], frozenset(held.get(row, ())))
        for row, section in enumerate(sections)
        if (score := _worth(section, scores[row] / top))
    ]


def _heading(section: Section) -> str:
    """A reference's name says what all its sections are about."""
    name = "" if section.path in SPELLINGS else paths.stem(section.path)
    return searchable(f"{name} {section.title}")


def _worth(section: Section, match: float) -> float:
    """A skill may fit by its description alone. Then the steps of its SKILL.md are the answer."""
    is_main = section.path in SPELLINGS
    base = 0.0
    if is_main:
        base = 0.25 if section.role == "operation" else 0.02
    # A list of routes names every subject, and the answer is at the end of one.
    routes = sum(kind == "uses" for kind, _ in section.edges)
    role: Role = "resource" if routes * _ROUTE_CHARACTERS > len(section.text) else section.role
    return (base + match) * _WORTH.get(role, 1) * (1 if is_main else 0.8)
