from collections.abc import Iterator

from skillzip_lint.basics import paths
from skillzip_lint.bundle import file_roles
from skillzip_lint.bundle.bundle import Bundle, Past
from skillzip_lint.bundle.entries import Contracts
from skillzip_lint.bundle.findings import Finding, place_in
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.edits.remove.unit_index import UnitIndex
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import rough_key, word_count, wording
from skillzip_lint.markdown.units import Unit, units
from skillzip_lint.rules.helpers import start_of
from skillzip_lint.rules.rule import rule

MIN_WORDS = 4
REWORDED = 70
"""How alike, out of 100, new text must be to count as an edit of the text that went."""


@rule("entry-lost-content", "entry", "error", scope="change")
def check(bundle: Bundle) -> Iterator[Finding]:
    """Text left a public entry, and now stands only in a file that the entry doesn't load.

    It runs with `--base`, `--staged` and the hooks. The usual cause is tidying up: a rule is taken
    out of a nested skill because the root says it too. Read from the root nothing is missing, but
    whoever loads the nested skill directly no longer gets the rule. Put the text back, link the
    file that holds it, or declare the entry `conditional` or `private`.

    Text that was deleted, reworded, or moved to a file that the entry leads to is not reported, nor
    is boilerplate that only neighbouring skills still have. Text that moved to a stranded file is
    reported only if it is a rule, and never if that file is a note for the authors, such as
    `docs/history.md`.
    """
    assert bundle.past
    before, now_at = bundle.past
    entries = bundle.derive(Contracts).entries
    for entry in before.derive(Contracts).entries.values():
        path = now_at(entry.path)
        if entry.contract != "public" or path not in entries or entries[path].contract != "public":
            continue
        if before.read(entry.path) != bundle.read(path):
            old, new = before.document(entry.path), bundle.document(path)
            if old and new and (lost := list(_lost(bundle, bundle.past, old, new))):
                yield _finding(bundle, new, lost)


def _lost(bundle: Bundle, past: Past, old: Document, new: Document) -> Iterator[Unit]:
    """Where each text that the entry has lost stands now."""
    was, now = ({_key(unit): unit for unit in units(each)} for each in (old, new))
    gone = [unit for key, unit in was.items() if key not in now]
    added = [unit.source for key, unit in now.items() if key not in was]
    graph, end = bundle.derive(Graph), 0
    loaded = graph.reach([new.path]) if gone else set()
    fixed = {wording(each.text) for each in bundle.removals if each.kind == "environment"}
    for unit in gone:
        if unit.block.start < end or word_count(unit.source) < MIN_WORDS:
            continue
        copies = _copies(bundle, unit)
        if not copies or unit.wording in fixed or any(copy.path in loaded for copy in copies):
            continue
        held = {past.now_at(copy.path) for copy in _copies(past.bundle, unit)}
        # That an unrelated file happens to say the same doesn't make a deletion a move.
        heirs = [c for c in copies if c.path not in held or _is_above(bundle, c.path, new.path)]
        if held - {new.path}:  # boilerplate, which neighbours gain and lose by themselves
            heirs = [c for c in heirs if paths.within(new.path, bundle.owner(c.path))]
        heirs = [c for c in heirs if c.path in graph.reachable or _is_a_stranded_rule(bundle, c)]
        if heirs and not _is_reworded(unit, added) and _key(unit) not in rough_key(new.data):
            end = unit.block.end
            yield heirs[0]


def _is_a_stranded_rule(bundle: Bundle, unit: Unit) -> bool:
    """Background and credits are moved out of the agent's way on purpose."""
    return unit.modality != "info" and not file_roles.is_for_authors(bundle.in_skill(unit.path))


def _key(unit: Unit) -> bytes:
    return rough_key(unit.document.data[unit.block.start : unit.block.end])


def _copies(bundle: Bundle, unit: Unit) -> list[Unit]:
    return [c for c in bundle.derive(UnitIndex).like(unit.source) if c.wording == unit.wording]


def _is_above(bundle: Bundle, holder: str, entry: str) -> bool:
    return holder == bundle.entry or entry in bundle.derive(Graph).reach([holder])


def _is_reworded(unit: Unit, added: list[str]) -> bool:
    from rapidfuzz import fuzz, process

    return bool(process.extractOne(unit.source, added, scorer=fuzz.ratio, score_cutoff=REWORDED))


def _finding(bundle: Bundle, entry: Document, lost: list[Unit]) -> Finding:
    what = "text" if len(lost) == 1 else f"{len(lost)} pieces of text"
    holders = ", ".join(f"`{bundle.local(path)}`" for path in sorted({u.path for u in lost}))
    return Finding(
        start_of(entry),
        f"this public entry lost {what} to {holders}, which it doesn't load",
        "put it back, link the file that holds it, or declare the entry conditional or private",
        tuple(place_in(u.document, u.block.start, u.block.end, "now only here") for u in lost),
    )
