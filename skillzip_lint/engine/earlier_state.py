"""What a bundle's earlier state says about its findings."""

from collections.abc import Iterator

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding
from skillzip_lint.engine.finding_identity import known_before
from skillzip_lint.engine.lock_findings import lock_finding
from skillzip_lint.files.formats.lock_file import Removal
from skillzip_lint.rules.routing.renames import NEW_NAME
from skillzip_lint.rules.run_rules import run_rules, selected


def one_for_each_cause(findings: list[Finding]) -> list[Finding]:
    lost = (each for each in findings if each.rule == "lost-route")
    explained = {place.path for each in lost for place in (each.place, *each.related)}
    renamed = {
        place.path
        for each in findings
        for place in each.related
        if place.note == NEW_NAME and each.rule != "broken-anchor"
    }
    effects = {"unreachable-file": explained | renamed, "lost-route": renamed}
    return [each for each in findings if each.place.path not in effects.get(each.rule, ())]


def marked(bundle: Bundle, findings: list[Finding]) -> list[Finding]:
    """Each as new or existing."""
    known = [False] * len(findings)
    if findings and bundle.past:
        before, now_at = bundle.past
        names = {finding.rule for finding in findings}
        # `unreadable-file` reports what the other rules came upon, so it can't run alone.
        rules = [r for r in selected(before) if r.name in names or "unreadable-file" in names]
        known = known_before(findings, run_rules(before, rules), now_at)
    return [
        finding._replace(status="existing" if is_known else "new")
        for finding, is_known in zip(findings, known, strict=True)
    ]


def dropped_records(
    bundle: Bundle, had: tuple[Removal, ...], lock: str, *, is_deleted: bool
) -> Iterator[Finding]:
    """Records that a change takes out of `lock`, although their text is not back.

    One whose witness is gone may be dropped on purpose, by `lock forget`, which leaves the lock.
    """
    from skillzip_lint.edits.lock.witness_status import removal_statuses

    # A fix renews a record's place or its words, but not both at once.
    kept = {key for each in bundle.removals for key in (each.text, each.place._replace(line=0))}
    dropped = tuple(
        each._replace(bundle=bundle.root)
        for each in had
        if kept.isdisjoint((each.text, each.place._replace(line=0)))
    )
    states = {each.state for each in bundle.changed({}, dropped).derive(removal_statuses)}
    if is_deleted and states - {"settled"}:
        message = f"the change deletes the lock, with what a fix removed from {bundle.name}"
        hint = "take it back from git: it may go once the removed text is back in its files"
        yield lock_finding(lock, message, hint)
    elif "covered" in states:
        message = f"the change drops records of what a fix removed from {bundle.name}"
        yield lock_finding(
            lock, message, "take them back from git, unless that is meant", "warning"
        )
