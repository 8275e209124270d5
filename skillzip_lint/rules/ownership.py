"""Which of the paths in code and prose that lead nowhere were meant to be the skill's own."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.graph import Edge, Graph
from skillzip_lint.config.settings import Severity
from skillzip_lint.documents.document import Document
from skillzip_lint.rules import signs
from skillzip_lint.rules.certainty import (
    is_called_bundled,
    is_certain,
    is_for_a_project,
    may_be_state,
)
from skillzip_lint.rules.company import Company, Missing
from skillzip_lint.rules.deletions import deleted_paths
from skillzip_lint.rules.excuses import is_aside, is_excused
from skillzip_lint.rules.shared import is_shelved
from skillzip_lint.rules.sign_weights import AT_A_GLANCE, IN_FULL

LEAST_POINTS: dict[Severity, int] = {"error": 50, "warning": 25, "info": -20}
"""With fewer points, over a tenth of the warnings on repositories outside the fit were wrong."""
FOR_CERTAINTY = 15
HOPELESS = -40
"""With fewer points at a glance, the words around a path are not worth reading."""


class Dead(NamedTuple):
    mentions: list[Missing]
    severity: Severity


def dead_paths(bundle: Bundle) -> list[Dead]:
    """The files that the bundle should have and hasn't, once for each document that names them."""
    found: dict[tuple[str, str], Dead] = {}
    for company, mentions in candidates(bundle):
        if severity := _severity(company, mentions):
            found[company.document.path, mentions[0].path] = Dead(mentions, severity)
    deleted: dict[tuple[str, str], list[Missing]] = {}
    for each in deleted_paths(bundle):
        deleted.setdefault((each.cues.document.path, each.path), []).append(each)
    return [*(found | {key: Dead(group, "error") for key, group in deleted.items()}).values()]


def candidates(bundle: Bundle) -> Iterator[tuple[Company, list[Missing]]]:
    for document in bundle.derive(Graph).documents:
        if bundle.holds(bundle.files[document.path]):  # a mirror is checked where it lives
            company = Company(bundle, document)
            for mentions in () if is_shelved(company.skill) else company.missing.values():
                if not is_aside(company, mentions):
                    yield company, mentions


def _severity(company: Company, mentions: list[Missing]) -> Severity | None:
    found = signs.of_path(company, mentions)
    is_bundled = is_called_bundled(mentions)
    if (points(found, AT_A_GLANCE) < HOPELESS and not is_bundled) or is_excused(company, mentions):
        return None
    total = points(found | signs.of_context(company, mentions), IN_FULL)
    if is_certain(company, mentions):
        total += FOR_CERTAINTY
        if total >= LEAST_POINTS["error"] or any(each.anchor == "host" for each in mentions):
            return "error"
    least = LEAST_POINTS["error" if company.teaches_skills else "warning"]
    if is_bundled or (
        total >= least and not (is_for_a_project(company, mentions) or may_be_state(mentions))
    ):
        return "warning"
    return "info" if total >= LEAST_POINTS["info"] else None


def points(found: signs.Signs, weights: Mapping[str, int]) -> float:
    # Rounded, so that the order of the sum can't move a path across a threshold.
    return round(
        weights.get("", 0) + sum(weights.get(s, 0) * share for s, share in found.items()), 3
    )


def is_meant_path(bundle: Bundle, document: Document, edge: Edge) -> bool:
    return (document.path, edge.reference.start) in bundle.derive(_places)


def _places(bundle: Bundle) -> set[tuple[str, int]]:
    return {
        (each.cues.document.path, each.cues.reference.start)
        for dead in bundle.derive(dead_paths)
        if dead.severity != "info"
        for each in dead.mentions
    }
