"""`repeated-across-skills`, which needs every bundle at once."""

from collections.abc import Iterator, Sequence
from typing import Literal

from skillzip_lint import paths
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.engine.checking import Pace
from skillzip_lint.engine.pool import map_items
from skillzip_lint.engine.results import BundleResult
from skillzip_lint.engine.workspace import Workspace
from skillzip_lint.findings import Finding, Place, place_in
from skillzip_lint.review.workspace import ChangedWorkspace, wanted_roots
from skillzip_lint.rules import repeated_across_skills
from skillzip_lint.rules.running import run_rules
from skillzip_lint.siblings.groups import Group, Spot, groups_of, left_behind
from skillzip_lint.siblings.prints import Prints, prints_of
from skillzip_lint.sources.memory import MemoryTree

Status = Literal["", "new", "existing"]


def add_findings(workspace: Workspace, results: list[BundleResult], pace: Pace) -> None:
    """Of the bundles as a fix leaves them."""
    change = workspace if isinstance(workspace, ChangedWorkspace) else None
    if change and not change.changed:
        return
    roots = wanted_roots(change, change.tree, change.delta.roots) if change else workspace.roots
    fixed = {path: each.new for result in results for path, each in result.changes.items()}
    tree = MemoryTree(fixed, workspace.tree) if fixed else workspace.tree
    now = Workspace(workspace.top, tree, workspace.settings, roots)
    skills = _prints(now, roots, pace)
    homes = {skill.folder: skill.bundle for skill in skills}
    found: dict[str, list[tuple[Group, Status]]] = {}
    for each in _of_change(change, skills, pace) if change else _of_all(skills):
        found.setdefault(homes[each[0].spots[0].skill], []).append(each)
    for result in (each for each in results if each.path in found):
        findings = [*result.findings, *_findings(now.bundle(result.path), found[result.path])]
        result.findings = sorted(findings, key=lambda finding: finding.place[:3])


def _prints(workspace: Workspace, roots: Sequence[str], pace: Pace) -> list[Prints]:
    results = map_items(_of_bundle, workspace, roots, pace.jobs)
    return [skill for own in pace.progress(results, len(roots), "Comparing") for skill in own]


def _of_bundle(workspace: Workspace, root: str) -> list[Prints]:
    return prints_of(Bundle(workspace.tree, root, workspace.settings))


def _of_all(skills: list[Prints]) -> Iterator[tuple[Group, Status]]:
    return ((group, "") for group in groups_of(skills))


def _of_change(
    change: ChangedWorkspace, skills: list[Prints], pace: Pace
) -> Iterator[tuple[Group, Status]]:
    """The groups that a changed skill is in, each placed there."""
    new: Status = "" if change.delta.is_staged else "new"
    existing: Status = "" if change.delta.is_staged else "existing"
    changed = {skill.folder for skill in skills if skill.bundle in change.changed}
    before = _prints(change.before, sorted([*change.former.values(), *change.removed]), pace)
    for group in left_behind(before, skills):
        yield group, new
    moved = {old: root for root, old in change.former.items()}
    now_at = {
        s.folder: paths.join(moved[s.bundle], paths.relative(s.folder, s.bundle))
        for s in before
        if s.bundle in moved
    }
    earlier = groups_of([*before, *(skill for skill in skills if skill.folder not in changed)])
    known = [(g.note, {now_at.get(spot.skill, spot.skill) for spot in g.spots}) for g in earlier]
    for group in groups_of(skills):
        members = {spot.skill for spot in group.spots}
        if members & changed:
            is_known = any(note == group.note and members <= old for note, old in known)
            spots = sorted(group.spots, key=lambda spot: spot.skill not in changed)
            yield group._replace(spots=spots), existing if is_known else new


def _findings(bundle: Bundle, groups: list[tuple[Group, Status]]) -> list[Finding]:
    def place(spot: Spot, note: str = "") -> Place:
        document = bundle.target(spot.path) if paths.is_markdown(spot.path) else None
        if not document:
            return Place(spot.path, note=note)
        start, _ = document.line_span(spot.start, len(document.data))
        return place_in(document, start, document.line_end(start), note)

    findings = [
        Finding(
            place(group.spots[0]),
            group.message,
            group.hint,
            tuple(place(spot, group.note) for spot in group.spots[1:]),
            status=status,
        )
        for group, status in groups
    ]
    return run_rules(bundle, [repeated_across_skills.check._replace(check=lambda _: findings)])
