"""Judging a rewrite that something else made."""

from dataclasses import dataclass, field
from functools import partial

from skillzip_lint.audit.gate import audit_cost, audit_meaning, contents
from skillzip_lint.audit.terms import Fault
from skillzip_lint.basics import paths
from skillzip_lint.bundle.bundle import Bundle, Past
from skillzip_lint.bundle.costs.meter import Costs, compare
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.bundle.text_changes import TextChange
from skillzip_lint.engine.changed_workspace import ChangedWorkspace
from skillzip_lint.engine.changes.list_changes import list_changes
from skillzip_lint.engine.inbound_links import find_inbound
from skillzip_lint.engine.workspace import Workspace


@dataclass
class Verdict:
    path: str
    name: str
    faults: list[Fault]
    """With paths as the user would type them."""
    costs: tuple[Costs, Costs] | None = None
    """Before and after, if anything changed."""
    changes: list[TextChange] = field(default_factory=list)


def judge(before: Workspace, after: Workspace) -> list[Verdict]:
    """Each bundle of `before` against the one at the same place in `after`."""
    old, new = _by_place(before), _by_place(after)
    inbound = find_inbound(before, before.roots)
    verdicts = []
    for place, root in old.items():
        bundle = before.bundle(root, inbound.get(root))
        if place in new:
            rewritten = after.bundle(new[place])
            verdict = _verdict(bundle, contents(rewritten), after.shown(rewritten.root))
            if verdict.costs:
                past = Past(bundle, partial(_same_place, root, rewritten.root))
                changes = list_changes(rewritten, past)
                verdict.changes = [each.seen_from(after.shown, before.shown) for each in changes]
        else:
            verdict = _gone(bundle, before)
        verdicts.append(verdict)
    return verdicts


def judge_change(workspace: Workspace) -> list[Verdict]:
    """Each bundle that a change edits or deletes, against its earlier state."""
    assert isinstance(workspace, ChangedWorkspace)
    roots = sorted(workspace.changed & workspace.former.keys())
    inbound = workspace.inbound_of(roots) or {}
    verdicts = []
    for root in roots:
        bundle = workspace.bundle(root, inbound.get(root))
        assert bundle.past
        verdict = _verdict(bundle.past.bundle, contents(bundle), workspace.shown(root))
        changes = workspace.text_changes(bundle)
        verdict.changes = [each.seen_from(workspace.shown) for each in changes]
        verdicts.append(verdict)
    return verdicts + [
        _gone(workspace.before.bundle(root), workspace) for root in workspace.removed
    ]


def _gone(bundle: Bundle, workspace: Workspace) -> Verdict:
    fault = Fault("entry", workspace.shown(bundle.entry), 1, "is gone")
    return Verdict(workspace.shown(bundle.root), bundle.name, [fault])


def _same_place(old_root: str, root: str, path: str) -> str:
    return paths.join(root, paths.relative(path, old_root))


def _by_place(workspace: Workspace) -> dict[str, str]:
    """Roots by their path below the folder that the user named."""
    start = workspace.starts[0]
    return {
        paths.inside(r, start) if paths.within(r, start) and r != start else "": r
        for r in workspace.roots
    }


def _verdict(bundle: Bundle, rewritten: dict[str, bytes], shown: str) -> Verdict:
    """The rewrite is read in the original's place, under the original's contracts."""
    original = contents(bundle)
    changes = {
        paths.child(bundle.root, path): rewritten.get(path)
        for path in {*original, *rewritten}
        if original.get(path) != rewritten.get(path)
    }
    if not changes:
        return Verdict(shown, bundle.name, [])
    candidate = bundle.changed(changes)
    faults = audit_meaning(bundle, candidate)
    costs = compare(bundle, candidate)
    if costs[1].objective > costs[0].objective and _defects(candidate) >= _defects(bundle):
        faults += audit_cost(bundle, candidate)
    located = [fault._replace(path=paths.join(shown, fault.path)) for fault in faults]
    return Verdict(shown, bundle.name, located, costs)


def _defects(bundle: Bundle) -> int:
    """A rewrite that fixes some of these may cost more."""
    graph = bundle.derive(Graph)
    dead = sum(
        edge.resolution.how in ("missing", "escapes", "case") for _, edge in graph.all_edges()
    )
    return dead + sum(bool(d.front_matter and d.front_matter.error) for d in graph.documents)
