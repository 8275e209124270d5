"""Findings as the workflow commands that GitHub Actions shows beside the diff."""

from collections.abc import Iterable, Iterator

from skillzip_lint.basics.terminal import printable
from skillzip_lint.bundle.findings import Finding

_LEVELS = {"error": "error", "warning": "warning", "info": "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def workflow_command(level: str, *lines: str, **properties: object) -> str:
    listed = ",".join(f"{k}={str(v).translate(_IN_PROPERTY)}" for k, v in properties.items())
    message = "\n".join(map(printable, lines)).translate(_IN_MESSAGE)
    return f"::{level} {listed}::{message}" if listed else f"::{level}::{message}"


def annotations(findings: Iterable[Finding]) -> Iterator[str]:
    """GitHub shows ten of each level, so none is spent on what the base had too."""
    for finding in findings:
        if finding.status == "existing":
            continue
        place = finding.place
        related = [f"{each.path}:{each.line} {each.note}".rstrip() for each in finding.related[:6]]
        yield workflow_command(
            _LEVELS[finding.severity or "error"],
            # The log shows the message alone, so it says where too.
            f"{place.path}:{place.line}: {finding.message}",
            *filter(None, [finding.hint, *related]),
            title=f"skillzip-lint ({finding.rule})",
            file=printable(place.path),
            line=place.line,
            col=place.column,
            endColumn=place.end_column,
        )
