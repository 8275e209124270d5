"""Running rules over a bundle, and honouring what the author has silenced or locked."""

from collections.abc import Iterable, Iterator

from skillzip_lint.basics import paths
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Edit, Finding, Stage
from skillzip_lint.bundle.protected_files import ProtectedFiles
from skillzip_lint.files.config.settings import Settings
from skillzip_lint.markdown.directives import suppressions
from skillzip_lint.rules.catalog import RULES
from skillzip_lint.rules.helpers import is_shelved
from skillzip_lint.rules.rule import Rule


def selected(bundle: Bundle) -> list[Rule]:
    """The rules that are on, and that have all they need in this bundle."""
    scopes = ("bundle", "change") if bundle.past else ("bundle",)
    on = (rule for rule in RULES.values() if rule.name in bundle.settings.rules)
    # `unreadable-file` is last, because it reports what the others could not read.
    return sorted((r for r in on if r.scope in scopes), key=lambda r: r.name == "unreadable-file")


def run_rules(bundle: Bundle, rules: Iterable[Rule] | None = None) -> list[Finding]:
    findings: list[Finding] = []
    for rule in selected(bundle) if rules is None else rules:
        findings += reported(bundle, rule, rule.check(bundle))
    return in_order(findings)


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda each: (*each.place[:3], each.rule, each.message))


def reported(bundle: Bundle, rule: Rule, found: Iterable[Finding]) -> Iterator[Finding]:
    """Those of a rule's findings that aren't silenced, with its name and severity."""
    for each in found:
        if bundle.settings.reports(rule.name, each.place.path) and not _silenced(
            bundle, rule, each
        ):
            severity = each.severity or rule.severity
            if severity == "warning" and _is_moot(bundle, rule, each):
                severity = "info"
            yield _without_locked_edit(bundle, each._replace(rule=rule.name, severity=severity))


def with_set_severity(finding: Finding, settings: Settings) -> Finding:
    """As the config's `severity` has it. What a rule doubts, and so lowers to info, stays there."""
    severity = settings.severities.get(finding.rule)
    if not severity or (finding.severity == "info" and RULES[finding.rule].severity != "info"):
        return finding
    return finding._replace(severity=severity)


def _is_moot(bundle: Bundle, rule: Rule, finding: Finding) -> bool:
    """Nobody polishes an archived skill or a skeleton. A rule that a fix took away still counts."""
    path = finding.place.path
    is_about_config = rule.scope == "repository" and not bundle.holds(path)
    return rule.name != "witness-lost" and not is_about_config and is_shelved(bundle.owner(path))


def _silenced(bundle: Bundle, rule: Rule, finding: Finding) -> bool:
    place = finding.place
    is_document = place.path in bundle.files and paths.is_markdown(place.path)
    document = bundle.document(place.path) if is_document else None
    return bool(document) and any(
        each.start <= place.offset < each.end
        and (not each.rules or not each.rules.isdisjoint((rule.name, *rule.families)))
        for each in (document.derive(suppressions) if document else ())
    )


def _without_locked_edit(bundle: Bundle, finding: Finding) -> Finding:
    reason = locked_reason(bundle, finding.edit) if finding.edit else ""
    if not reason:
        return finding
    hint = f"{finding.hint} (--fix leaves it: {reason})".lstrip()
    return finding._replace(edit=None, hint=hint, kept="locked")


def locked_reason(bundle: Bundle, edit: Edit) -> str:
    touched = {splice.path for splice in edit.splices} | (edit.files.keys() & bundle.files.keys())
    protected = bundle.derive(ProtectedFiles)
    reason = protected.reason_against_split if edit.stage is Stage.SPLIT else protected.reason
    return next(filter(None, map(reason, sorted(touched))), "")
