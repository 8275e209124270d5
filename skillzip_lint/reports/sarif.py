"""Findings as SARIF 2.1.0, with what GitHub's code scanning asks for."""

import os
from collections import Counter
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

from skillzip_lint import __version__
from skillzip_lint.bundle.findings import Finding, Place
from skillzip_lint.engine.finding_identity import Key, key_of
from skillzip_lint.reports.json_report import json_text
from skillzip_lint.rules.catalog import RULES
from skillzip_lint.rules.rule import Rule

MAX_RESULTS = 25_000
MAX_RELATED = 100
MAX_DESCRIPTION = 1024
_LEVELS = {"error": "error", "warning": "warning", "info": "note"}
_STATES = {"new": "new", "existing": "unchanged"}
_INDEX = {name: number for number, name in enumerate(RULES)}
_NO_LINK = str.maketrans({"[": "\\[", "]": "\\]", "\\": "\\\\", "{": "{{", "}": "}}"})


def as_sarif(findings: Iterable[Finding]) -> str:
    ranked = sorted(findings, key=lambda each: list(_LEVELS).index(each.severity or "error"))
    seen = Counter[Key]()
    run: dict[str, Any] = {
        "tool": {
            "driver": {
                "name": "skillzip-lint",
                "version": __version__,
                "rules": [_rule(rule) for rule in RULES.values()],
            }
        },
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, seen) for finding in ranked[:MAX_RESULTS]],
    }
    if cut := len(ranked[MAX_RESULTS:]):
        note = {"message": {"text": f"{cut:,} results past the first {MAX_RESULTS:,} were cut."}}
        run["invocations"] = [{"executionSuccessful": True, "toolExecutionNotifications": [note]}]
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json_text({"$schema": schema, "version": "2.1.0", "runs": [run]})


def _rule(rule: Rule) -> dict[str, Any]:
    opening = " ".join(" ".join(rule.explanation.split("\n\n")[:2]).split())
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": opening if len(opening) <= MAX_DESCRIPTION else rule.summary},
        "help": {"text": rule.explanation, "markdown": rule.explanation},
        "defaultConfiguration": {"level": _LEVELS[rule.severity], "enabled": rule.default},
        "properties": {"tags": [rule.family]},
    }


def _result(finding: Finding, seen: Counter[Key]) -> dict[str, Any]:
    seen[key := key_of(finding)] += 1
    related = [
        {"id": number, **_location(place), **({"message": _text(place.note)} if place.note else {})}
        for number, place in enumerate(finding.related[:MAX_RELATED], 1)
    ]
    return {
        "ruleId": finding.rule,
        "ruleIndex": _INDEX[finding.rule],
        "level": _LEVELS[finding.severity or "error"],
        "message": _text("; ".join(filter(None, [finding.message, finding.hint]))),
        "locations": [_location(finding.place)],
        "partialFingerprints": {"skillzipLint/v1": f"{key[2]}:{seen[key]}"},
        **({"relatedLocations": related} if related else {}),
        **({"baselineState": _STATES[finding.status]} if finding.status else {}),
    }


def _text(text: str) -> dict[str, str]:
    """In a SARIF message, brackets make a link and braces a placeholder."""
    return {"text": text.translate(_NO_LINK)}


def _location(place: Place) -> dict[str, Any]:
    region = {
        "startLine": place.line,
        "startColumn": place.column,
        "endLine": place.line,
        "endColumn": max(place.end_column, place.column),
    }
    file = {"uri": quote(os.fsencode(place.path)), "uriBaseId": "%SRCROOT%"}
    return {"physicalLocation": {"artifactLocation": file, "region": region}}
