"""When one piece of text can stand in for another."""

from bisect import bisect_left
from operator import attrgetter
from typing import NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.costs.tokens import lines_within
from skillzip_lint.bundle.entries import Contracts
from skillzip_lint.bundle.findings import Finding, Place
from skillzip_lint.bundle.graph import Edge, Graph
from skillzip_lint.bundle.plain_reading import used_otherwise
from skillzip_lint.bundle.protected_files import ProtectedFiles
from skillzip_lint.bundle.read_order import ReadOrder
from skillzip_lint.markdown.dependence import dependence_as_witness
from skillzip_lint.markdown.directives import suppressions
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.scopes import Scope
from skillzip_lint.markdown.units import Unit

KEPT_ROOT_TOKENS = 5000
"""A host that compacts a conversation keeps this much of a skill."""
_USED_AT = attrgetter("reference.used_at")


class Kept(NamedTuple):
    """Why a copy stays."""

    category: str
    reason: str
    remedy: str = ""

    def finding(self, place: Place, message: str, related: tuple[Place, ...] = ()) -> Finding:
        message = f"{message}, but it stays: {self.reason}"
        return Finding(place, message, self.remedy, related, None, "info", kept=self.category)


def objection(bundle: Bundle, witness: Unit, path: str, scope: Scope) -> Kept | None:
    """Why `witness` doesn't speak for text at this scope of this file. None if it does."""
    read_order = bundle.derive(ReadOrder)
    same_file = witness.path == path
    if kept := _unread(bundle, witness, path):
        return kept
    if not witness.is_whole and (dependence := dependence_as_witness(witness)):
        return Kept("tied to its place", f"the other copy can't stand in for it: {dependence}")
    if scope.counter_example:
        return Kept("tied to its place", "it stands among examples of what not to do")
    own = witness.scope
    same_place = same_file and own.labels == scope.labels
    if own.counter_example or (own.lead_in and not same_place and not witness.is_whole):
        return _narrower(own, scope)
    if not own.covers(scope):
        routed = not same_file and witness.path in read_order.upstream(path)
        if not routed or not own.covers(Scope(read_order.route_scope(witness.path, path))):
            return _narrower(own, scope)
    return _too_deep(bundle, witness)


def not_loaded_first(bundle: Bundle, witness: Unit, path: str) -> Kept | None:
    return _unread(bundle, witness, path) or _too_deep(bundle, witness)


def _unread(bundle: Bundle, witness: Unit, path: str) -> Kept | None:
    if witness.path == path:
        return None
    if witness.path not in bundle.derive(ReadOrder).loaded_before(path):
        return _not_loaded(bundle, witness.path, path)
    if witness.path in bundle.derive(ProtectedFiles).handed_on:
        return Kept("tied to its place", "the other copy is in a template, example or prompt")
    return None


def _too_deep(bundle: Bundle, witness: Unit) -> Kept | None:
    if is_past_kept_part(bundle, witness):
        return Kept(
            "witness too deep",
            f"the other copy lies past the first {KEPT_ROOT_TOKENS:,} tokens of its SKILL.md, "
            "which a host may drop",
            "move it nearer the top",
        )
    return None


def is_past_kept_part(bundle: Bundle, unit: Unit) -> bool:
    document = unit.document
    if paths.name(unit.path) != paths.SKILL_FILE or unit.block.end <= KEPT_ROOT_TOKENS:
        return False
    kept = lines_within(document.data, KEPT_ROOT_TOKENS, bundle.settings.tokenizer)
    return document.line_of(unit.span[1] - 1) > kept


def _narrower(own: Scope, copy: Scope) -> Kept:
    names = [[label.split(" (")[0] for label in each.labels] for each in (own, copy)]
    narrower = [name[:60] for name in names[0] if name not in names[1]]
    if own.counter_example:
        reason = "the other copy stands among examples of what not to do"
    elif narrower:
        reason = f'the other copy holds only under "{narrower[-1]}"'
    else:
        reason = "each copy has a heading or lead-in of its own, which may be for another case"
    return Kept("narrower scope", reason, 'state it once under a general heading, such as "Rules"')


def must_work_alone(bundle: Bundle, path: str) -> Kept:
    skill = bundle.local(paths.child(bundle.derive(Contracts).home(path), paths.SKILL_FILE))
    table = f'[bundle."{paths.relative(bundle.root, bundle.settings.base)}"]'
    remedy = f'declare `private = ["{skill}"]` under `{table}` if it is never used alone'
    return Kept("public entry", "its skill must work alone", remedy)


def _not_loaded(bundle: Bundle, witness: str, path: str) -> Kept:
    contracts, open_entries = bundle.derive(Contracts), bundle.derive(ReadOrder).open_entries
    if not paths.within(witness, contracts.home(path)):
        return must_work_alone(bundle, path)
    if path in contracts.entries:
        remedy = "declare it `conditional`, with the other file as its context"
        return Kept("public entry", "it is an entry that must work alone", remedy)
    if path in open_entries:
        return Kept("another route", f"it can be read alone: {open_entries[path]}")
    sources = (edge.source for edge in bundle.derive(Graph).incoming.get(path, ()))
    source = next(
        (each for each in sources if each in open_entries and each not in (witness, bundle.entry)),
        "",
    )
    route = f"the route from {bundle.local(source)}" if source else "a route to it"
    return Kept("another route", f"{route} bypasses {bundle.local(witness)}")


def frozen(bundle: Bundle, unit: Unit) -> Kept | None:
    """Why no compressing edit may touch this unit's lines."""
    return frozen_lines(bundle, unit.document, *unit.span)


def frozen_lines(bundle: Bundle, document: Document, start: int, end: int) -> Kept | None:
    if reason := bundle.derive(ProtectedFiles).reason(document.path):
        return Kept("locked", f"its file is locked: {reason}")
    if is_suppressed(document, start, end):
        return Kept("locked", "a `skillzip: ignore` comment covers it")
    return None


def needed_whole(bundle: Bundle, path: str) -> Kept | None:
    """Why nothing may be taken from this file: it, or one that leads to it, is not merely read."""
    uses = bundle.derive(used_otherwise)
    for each in (path, *bundle.derive(ReadOrder).upstream(path)) if uses else ():
        if (edge := uses.get(each)) and (source := bundle.document(edge.source)):
            place = f"{bundle.local(edge.source)}:{source.line_of(edge.reference.used_at)}"
            reason = f"{place} may do more with {bundle.local(each)} than have it read"
            return Kept("used whole", reason, 'if it is only read, say "read" or "see" there')
    return None


def is_suppressed(document: Document, start: int, end: int) -> bool:
    return any(each.start < end and start < each.end for each in document.derive(suppressions))


def edges_in(bundle: Bundle, path: str, start: int, end: int) -> list[Edge]:
    edges = bundle.derive(Graph).edges(path)
    return edges[bisect_left(edges, start, key=_USED_AT) : bisect_left(edges, end, key=_USED_AT)]


def is_routing(bundle: Bundle, unit: Unit) -> bool:
    """Whether it names a file or an anchor, or leans on a link definition."""
    document, (start, end) = unit.document, unit.span
    links = document.links[
        bisect_left(document.links, (start,)) : bisect_left(document.links, (end,))
    ]
    return any(link.label for link in links) or any(
        edge.is_link or edge.targets or edge.reference.text.startswith(".")
        for edge in edges_in(bundle, unit.path, start, end)
    )
