"""The recall and precision benchmarks, on a synthetic repository and without the peers."""

import csv
import json
import subprocess
import sys
from importlib import import_module

from helpers import PROJECT

SKILL = (
    "Read [dates](references/forms.md#dates).\n\n"
    "Run `scripts/fill_form.py`.\n\n"
    "`flatten.py` comes last.\n"
)
FILES = {
    "pdf/SKILL.md": SKILL,
    "pdf/references/forms.md": "# Forms\n\n## Dates\n",
    "pdf/scripts/fill_form.py": "",
    "pdf/scripts/flatten.py": "",
}


def run(module, *args):
    argv = [sys.executable, "-m", f"benchmarks.{module}", *map(str, args)]
    return subprocess.run(argv, cwd=PROJECT, capture_output=True, check=True, text=True).stdout


def test_recall_plants_each_fault_in_a_copy_and_counts_what_is_noticed(make_repo):
    repo = make_repo(FILES)
    before = repo.files()
    tools = ("skillzip-lint", "skillzip-lint once committed")
    faults = json.loads(run("recall", repo.top, "--tools", *tools))["faults"]
    assert {kind: [*each["noticed"].values()] for kind, each in faults.items()} == {
        "deleted-file": [1, 1],
        "deleted-file-named-loosely": [1, 0],
        "renamed-heading": [1, 1],
        "changed-case": [1, 1],
        "stranded-file": [1, 1],
    }
    assert repo.files() == before


def test_precision_samples_evenly_and_keeps_verdicts(make_repo, tmp_path):
    many = make_repo({"a/SKILL.md": "".join(f"[x](gone{n}.md)\n" for n in range(9))})
    few = make_repo({"b/SKILL.md": "[x](gone.md) [y](lost.md)\n"})
    labels = tmp_path / "labels.csv"
    assert "gone.md" in run("precision", labels, many.top, few.top, "--size=4")
    rows = list(csv.DictReader(labels.read_text().splitlines()))
    assert sorted(row["path"] for row in rows) == ["a/SKILL.md"] * 2 + ["b/SKILL.md"] * 2
    labels.write_text(labels.read_text().replace(",\n", ",yes\n", 3).replace(",\n", ",no\n"))
    assert "| 11 | 2 of 2 | 3 of 4 | 75% |" in run(
        "precision", labels, many.top, few.top, "--size=4"
    )


def test_precision_takes_half_from_personal_repositories_and_hides_them(
    make_repo, tmp_path, monkeypatch
):
    links = "".join(f"[x](gone{n}.md)\n" for n in range(9))
    *public, personal = (make_repo({f"{name}/SKILL.md": links}).top for name in ("a", "b", "diary"))
    monkeypatch.syspath_prepend(PROJECT)
    precision = import_module("benchmarks.precision")
    monkeypatch.setattr(precision, "RESULTS", tmp_path)
    args = [tmp_path / "labels.csv", *public, "--personal", personal, "--size=8", "--publish=x"]
    monkeypatch.setattr(sys, "argv", ["precision", *map(str, args)])
    precision.main()
    stored = "".join(path.read_text() for path in tmp_path.glob("precision-x.*"))
    assert stored.count("agent-written-1,") == 4
    assert "diary" not in stored
    assert personal.name not in stored


def test_history_finds_repairs_and_checks_their_parents(make_repo, tmp_path):
    repo = make_repo(FILES | {"pdf/SKILL.md": "Run `scripts/fill.py`.\n\n`flat.py` is last.\n"})
    repo.commit()
    edits = {"fill.py": "fill_form.py", "flat.py": "scripts/flatten.py", "is last": "goes last"}
    for old, new in edits.items():
        repo.replace("pdf/SKILL.md", old, new)
        repo.commit()
    labels = tmp_path / "labels.csv"
    assert "scripts/fill.py -> scripts/fill_form.py" in run("recall_history", labels, repo.top)
    labels.write_text(labels.read_text().replace(",,\n", ",yes,\n"))
    assert "2 candidates; 1 of 2 repairs noticed" in run("recall_history", labels, repo.top)
