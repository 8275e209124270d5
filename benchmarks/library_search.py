"""`library hydrate` beside whole-skill BM25, on the tasks of library_tasks.jsonl.

    python -m benchmarks.library_search INDEX [--split tuning]

The tasks are model-labelled, and were written from the skills' folder names alone.
"""

import argparse
import json
import sqlite3
from collections import Counter
from pathlib import Path
from statistics import mean, median
from typing import Any

from skillzip_lint.basics import paths
from skillzip_lint.bundle.costs.tokens import count_tokens
from skillzip_lint.modes.library.hydration import DEFAULT_BUDGET, Context, hydrate
from skillzip_lint.modes.library.library_sections import NEEDED
from skillzip_lint.modes.library.search_text import searchable, task_words
from skillzip_lint.modes.library.skill_graph import Skill
from skillzip_lint.modes.library.store import TOKENIZE, Index, open_index

TASKS = Path(__file__).with_name("library_tasks.jsonl")


def tasks(split: str | None = None) -> list[dict[str, Any]]:
    rows = map(json.loads, TASKS.read_text(encoding="utf-8").splitlines())
    return [row for row in rows if split in (None, row["split"])]


def texts_of(skill: Skill) -> dict[str, str]:
    """The three things that "a whole skill" may mean."""
    card = f"{skill.name}\n{skill.description}\n"
    body = skill.sections[1:]
    return {
        "name and description": card,
        "SKILL.md": card + "".join(each.text for each in body if each.path == paths.SKILL_FILE),
        "all Markdown": card + "".join(each.text for each in body),
    }


def baseline(skills: list[Skill], kind: str, rows: list[dict[str, Any]]) -> dict[str, float]:
    """BM25 with the same stemmer and stop words, and the tokens of its best five."""
    texts = [texts_of(skill)[kind] for skill in skills]
    db = sqlite3.connect(":memory:")
    db.execute(f"CREATE VIRTUAL TABLE skills USING fts5(text, content='', {TOKENIZE})")
    db.executemany(
        "INSERT INTO skills (rowid, text) VALUES (?, ?)", enumerate(map(searchable, texts))
    )
    hits, tokens = [], []
    for row in rows:
        query = " OR ".join(task_words(row["task"]))
        best = [
            n for (n,) in db.execute("SELECT rowid FROM skills(?) ORDER BY rank LIMIT 5", [query])
        ]
        hits.append(bool(best) and paths.name(skills[best[0]].folder) in row["skills"])
        tokens.append(sum(count_tokens(texts[n].encode(), "cl100k_base") for n in best))
    return {"first_hit": mean(hits), "tokens": mean(tokens)}


def kept_edges(context: Context) -> Counter[tuple[str, bool]]:
    """The recorded edges of each section that is given in full, by whether their target is too."""
    full = [piece for piece in context.pieces if piece.detail == "source" or piece.same_as]
    given = {(piece.source, number) for piece in full for number in piece.numbers}
    return Counter(
        ("verifiers" if kind == "verifies" else "dependencies", (source, target) in given)
        for source, number in given
        for kind, target in source.skill.sections[number].edges
        if kind in NEEDED
    )


def hydrated(index: Index, rows: list[dict[str, Any]], budget: int) -> dict[str, Any]:
    contexts = [hydrate(index, row["task"], budget) for row in rows]
    ranks = [
        [paths.name(piece.source.skill.folder) in row["skills"] for piece in context.pieces]
        for row, context in zip(rows, contexts, strict=True)
    ]
    edges = sum(map(kept_edges, contexts), Counter[tuple[str, bool]]())
    tokens = [context.tokens for context in contexts]
    return {
        "first_hit": mean(any(each[:1]) for each in ranks),
        "anywhere": mean(map(any, ranks)),
        "tokens": mean(tokens),
        "median_tokens": median(tokens),
        "most_tokens": max(tokens),
        "incomplete": sum(bool(context.missing) for context in contexts),
    } | {
        kind: {"kept": edges[kind, True], "of": edges[kind, True] + edges[kind, False]}
        for kind in ("dependencies", "verifiers")
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", help="what `library index` made of the corpus")
    parser.add_argument("--split", choices=["tuning", "held-out"], default="held-out")
    parser.add_argument("--budget", type=int, nargs="+", default=[DEFAULT_BUDGET])
    args = parser.parse_args()
    rows = tasks(args.split)
    with open_index(args.index) as index:
        skills = [Skill.load(graph) for (graph,) in index.db.execute("SELECT graph FROM skills")]
        results = {
            "split": args.split,
            "tasks": len(rows),
            "skills": len(skills),
            "bm25": {kind: baseline(skills, kind, rows) for kind in texts_of(skills[0])},
            "hydrate": {budget: hydrated(index, rows, budget) for budget in args.budget},
        }
    print(json.dumps(results, indent=1))


if __name__ == "__main__":
    main()
