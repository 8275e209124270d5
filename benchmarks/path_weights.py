"""Fit the worth of the signs by which `broken-path` tells a skill's own paths from others.

    python -m benchmarks.path_weights REPOSITORY... [--write]

A logistic regression sets planted deletions, and the dead paths that `results/path-labels.csv`
calls real, against all other dead paths. It prints each path with many points and no label, and
how the thresholds fare on repositories that were left out of the fit. `--write` replaces
`skillzip_lint/rules/sign_weights.py`.
"""

import argparse
import csv
import json
import zlib
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.path_examples import Example, examples_of
from benchmarks.precision_sample import commit_of
from skillzip_lint.rules import sign_weights
from skillzip_lint.rules.ownership import LEAST_POINTS, points

LABELS = Path(__file__).parent / "results" / "path-labels.csv"
POINTS_PER_LOG_ODDS = 10
FOLDS = 5
MIN_REPOSITORIES, MIN_REPOSITORIES_FOR_A_WORD = 3, 25
PLANTED, UNLABELLED = "planted", ""
SHARES = {PLANTED: (0.3, 100), "yes": (2, 3), "no": (4, 10), UNLABELLED: (2, 100)}
"""What an example weighs, and past how many of its kind in a repository it weighs less."""


def verdicts_of(examples: list[Example]) -> list[str]:
    with LABELS.open(encoding="utf-8", newline="") as file:
        labels = {tuple(row[:3]): row[3] for row in csv.reader(file)}
    return [PLANTED if each.is_planted else labels.get(each[:3], UNLABELLED) for each in examples]


def fit(examples: list[Example], verdicts: list[str], *, part: str = "signs") -> dict[str, int]:
    """The points of each sign. The one without a name holds for every path."""
    signs = [getattr(each, part) for each in examples]
    uses = {(s, each.repository) for each, held in zip(examples, signs, strict=True) for s in held}
    # A word counts for half, which makes the fit twice as slow to give it points.
    scale = {
        sign: 0.5 if ": " in sign else 1
        for sign, count in Counter(sign for sign, _ in uses).items()
        if count >= (MIN_REPOSITORIES_FOR_A_WORD if ": " in sign else MIN_REPOSITORIES)
    }
    columns = DictVectorizer()
    table = columns.fit_transform(
        {s: held[s] * scale[s] for s in held if s in scale} for held in signs
    )
    table.indices, table.indptr = table.indices.astype("int32"), table.indptr.astype("int32")
    kinds = [(each.repository, verdict) for each, verdict in zip(examples, verdicts, strict=True)]
    counts = Counter(kinds)
    weights = [SHARES[v][0] * min(1, SHARES[v][1] / counts[r, v]) ** 0.5 for r, v in kinds]
    model = LogisticRegression(C=0.6, l1_ratio=1, solver="liblinear", tol=1e-3, random_state=1)
    model.fit(table, [verdict in (PLANTED, "yes") for verdict in verdicts], weights)
    found = {s: c * scale[s] for s, c in zip(columns.feature_names_, model.coef_[0], strict=True)}
    found[""] = model.intercept_[0]
    points = {sign: round(POINTS_PER_LOG_ODDS * worth) for sign, worth in sorted(found.items())}
    return {sign: worth for sign, worth in points.items() if worth}


def cross_validated(examples: list[Example], verdicts: list[str]) -> numpy.ndarray:
    folds = [zlib.crc32(each.repository.encode()) % FOLDS for each in examples]
    fits = []
    for fold in range(FOLDS):
        kept = [number for number, each in enumerate(folds) if each != fold]
        fits.append(fit([examples[n] for n in kept], [verdicts[n] for n in kept]))
    pairs = zip(examples, folds, strict=True)
    return numpy.array([points(each.signs, fits[fold]) for each, fold in pairs])


def as_module(tables: dict[str, dict[str, int]]) -> str:
    lines = ['"""The points of each sign. Written by `python -m benchmarks.path_weights`."""']
    for name, table in tables.items():
        entries = (f"    {json.dumps(s, ensure_ascii=False)}: {n}," for s, n in table.items())
        lines += ["", f"{name} = {{", *entries, "}"]
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args()
    tops = [top.resolve() for top in options.repositories]
    with ProcessPoolExecutor() as pool:
        examples = [each for found in pool.map(examples_of, tops) for each in found]
    verdicts = verdicts_of(examples)
    scores, kinds = cross_validated(examples, verdicts), numpy.array(verdicts)
    for example, verdict, score in zip(examples, verdicts, scores, strict=True):
        if verdict == UNLABELLED and score >= 0:
            print(*example[:3], " ".join(example.sentence.split()), sep=",")
    for level, least in LEAST_POINTS.items():
        over = Counter(kinds[scores >= least].tolist())
        share = over[PLANTED] / verdicts.count(PLANTED)
        print(f"{level}: {share:.1%} of planted, {over['yes']} real, {over['no']} not real")
    if options.write:
        tables = {"AT_A_GLANCE": fit(examples, verdicts, part="glance")}
        tables["IN_FULL"] = fit(examples, verdicts)
        Path(sign_weights.__file__).write_text(as_module(tables), "utf-8")
        used = {"version": 1, "repositories": {top.name: commit_of(top) for top in tops}}
        LABELS.with_suffix(".json").write_text(json.dumps(used, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
