"""The JSON report."""

import json
from typing import TYPE_CHECKING, Any

from skillzip_lint.bundle.costs.meter import Costs
from skillzip_lint.bundle.findings import Finding, MadeEdit
from skillzip_lint.engine.results import BundleResult, Report

if TYPE_CHECKING:
    from skillzip_lint.bundle.text_changes import TextChange

JSON_VERSION = 1


def as_json(content: dict[str, Any]) -> str:
    return json_text({"version": JSON_VERSION, **content})


def json_text(content: dict[str, Any]) -> str:
    text = json.dumps(content, ensure_ascii=False, check_circular=False)
    # The same string, but no longer a command to a CI runner that reads the log.
    return text.replace("##[", "##\\u005b")


def report_data(report: Report) -> dict[str, Any]:
    return {
        "tokenizer": report.tokenizer,
        "bundles": [bundle_data(bundle) for bundle in report.bundles],
        "findings": [finding_data(finding) for finding in report.findings],
        "edits": [edit_data(edit) for edit in report.edits],
        "baselined": sum(bundle.baselined for bundle in report.bundles),
        "notices": report.notices,
    }


def bundle_data(bundle: BundleResult) -> dict[str, Any]:
    costs = {"cost_before": bundle.cost_before, "cost": bundle.cost}
    known = {key: cost_data(cost) for key, cost in costs.items() if cost}
    listed = {} if bundle.text_changes is None else {"changes": changes_data(bundle.text_changes)}
    return {"path": bundle.path, "name": bundle.name, **known, **listed}


def changes_data(changes: "list[TextChange]") -> list[dict[str, Any]]:
    from dataclasses import asdict

    return [asdict(change) for change in changes]


def cost_data(costs: Costs) -> dict[str, Any]:
    return {**costs._asdict(), "path_mean": round(costs.path_mean, 1)}


def finding_data(finding: Finding) -> dict[str, Any]:
    place = finding.place
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "path": place.path,
        "line": place.line,
        "column": place.column,
        "message": finding.message,
        "hint": finding.hint,
        "fixable": finding.edit is not None,
        "related": [{"path": p.path, "line": p.line, "note": p.note} for p in finding.related],
        **({"status": finding.status} if finding.status else {}),
        **({"kept": finding.kept} if finding.kept else {}),
        **({"split": finding.split._asdict()} if finding.split else {}),
    }


def edit_data(edit: MadeEdit) -> dict[str, Any]:
    witness = edit.witness and {
        k: v for k, v in edit.witness._asdict().items() if v and k != "offset"
    }
    return {
        "rule": edit.rule,
        "path": edit.path,
        "line": edit.line,
        "message": edit.message,
        "tokens": edit.tokens,
        "deferred": edit.deferred,
        "witness": witness,
    }
