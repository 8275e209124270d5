"""Puts the stored recall and precision figures into docs/benchmarks.md.

python -m benchmarks.precision_tables
"""

import json
from typing import Any

from benchmarks.page import PAGES, RESULTS, filled, table
from benchmarks.tools import OURS

Results = dict[str, Any]


def precision_table(samples: list[Results]) -> str:
    rows = [
        [
            f"`{each['rule']}`, {each['severity']}",
            f"{each['findings']:,}",
            f"{each['repositories']} of {len(sample['repositories'])}",
            f"{each['right']} of {each['read']}",
            _share(each["right"], each["read"]),
        ]
        for sample in samples
        for each in sample["rules"]
    ]
    return table(["Rule", "Findings", "In repositories", "Right", ""], sorted(rows))


def recall_table(results: Results) -> str:
    faults = results["faults"]
    tools = list(next(iter(faults.values()))["noticed"])
    head = (tool.removeprefix(f"{OURS} ") for tool in tools)
    rows = (
        [kind.replace("-", " ").capitalize(), each["planted"]]
        + [_share(each["noticed"][tool], each["planted"]) for tool in tools]
        for kind, each in faults.items()
    )
    return table(["Fault", "Skills", *head], rows)


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.1%}".replace(".0%", "%") if whole else ""


def parts() -> dict[str, str]:
    stored = {path.stem: json.loads(path.read_text("utf-8")) for path in RESULTS.glob("*.json")}
    samples = [results for name, results in stored.items() if name.startswith("precision-")]
    found = {
        name: recall_table(each) for name, each in stored.items() if name.startswith("recall-")
    }
    return found | {"precision": precision_table(samples)}


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(filled(page.read_text("utf-8"), parts()), "utf-8")
