"""Finds the copies that an edit has not reached, for `stale-copy`."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from itertools import pairwise

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.basics.terminal import counted, shortened
from skillzip_lint.bundle.bundle import Bundle, Past
from skillzip_lint.bundle.edited_documents import edited_documents
from skillzip_lint.bundle.file_roles import is_housekeeping
from skillzip_lint.bundle.findings import Finding, Place, place_in
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.pairing import Pair, Pairing
from skillzip_lint.markdown.passages import Passage
from skillzip_lint.markdown.statements import Statement, compared_passages, statements
from skillzip_lint.rules.helpers import MAX_RELATED, is_a_record, is_shelved
from skillzip_lint.rules.rule import Repository

MIN_WORDS = 6
MAX_QUOTE = 200
MAX_IN_A_FILE = 3
"""With more stale passages, the file is a copy as a whole, and gets one finding."""
_COMMENT = regex(r" (?:#|//) .*")


def left_behind(repository: Repository) -> Iterator[Finding]:
    namesakes: dict[str, list[str]] = {}
    for root in repository.all_roots() if repository.changed else ():
        if not is_shelved(root):
            namesakes.setdefault(paths.name(root), []).append(root)
    reported = set()
    for root in sorted(repository.changed):
        if "stale-copy" not in repository.settings[root].rules or is_shelved(root):
            continue
        bundle = repository.bundle(root)
        if not bundle.past:
            continue
        mirrors = [each for each in namesakes.get(paths.name(root), ()) if each != root]
        for finding in (
            *_in_bundle(bundle, bundle.past),
            *_in_mirrors(bundle, bundle.past, mirrors),
        ):
            if finding.place[:2] not in reported:
                reported.add(finding.place[:2])
                yield finding


def _in_mirrors(bundle: Bundle, past: Past, mirrors: list[str]) -> Iterator[Finding]:
    for mirror in mirrors:
        stale = []
        for path in filter(bundle.files.__contains__, map(past.now_at, past.bundle.files)):
            local = bundle.local(path)
            copy, was = paths.child(mirror, local), paths.child(past.bundle.root, local)
            if is_housekeeping(local) or was not in past.bundle.files or not bundle.tree.kind(copy):
                continue
            old, new = _lines(past.bundle, was), _lines(bundle, path)
            if old != new and _lines(bundle, copy) == old:
                pairs = zip(old, new, strict=False)
                line = 1 + next(
                    (n for n, (a, b) in enumerate(pairs) if a != b), min(len(old), len(new)) - 1
                )
                stale.append((Place(copy, max(line, 1)), Place(path, max(line, 1), note="edited")))
        if stale:
            (first, edited), *others = stale
            more = f" and {counted(len(others), 'more file')}" if others else ""
            yield Finding(
                first,
                f"this mirror lacks the edit to `{edited.path}`{more}",
                f"copy the edited {'files' if others else 'file'} here, or make one folder a "
                "symlink to the other",
                (edited, *(copy._replace(note="also stale") for copy, _ in others[:MAX_RELATED])),
            )


def _lines(bundle: Bundle, path: str) -> list[bytes]:
    return (bundle.read(path) or b"").removeprefix(BOM_UTF8).rstrip().splitlines()


def _in_bundle(bundle: Bundle, past: Past) -> Iterator[Finding]:
    edited = list(edited_documents(bundle, past))
    if not any(old and new for old, new in edited):
        return
    pairing = Pairing((_passages(old), _passages(new)) for old, new in edited)
    edits = {
        pair.old[0].key: pair
        for pair in reversed(pairing.pairs)
        if _is_an_edit(pair) and not is_a_record(bundle, pair.new[0].path)
    }
    written = [*pairing.come, *(each for pair in pairing.pairs for each in pair.new)]
    touched = {(each.path, each.start) for each in written}
    kept = (pair.new[0] for pair in pairing.pairs if pair.is_same and not pair.differences())
    touched -= {(each.path, each.start) for each in kept}
    copies: dict[Statement, list[Statement]] = {}
    for document in bundle.derive(Graph).documents if edits else ():
        if not is_a_record(bundle, document.path):
            for copy in _holding(document, edits):
                pair = edits[copy.key]
                if (copy.path, copy.start) not in touched and not Pair(
                    pair.old, [copy]
                ).differences():
                    copies.setdefault(pair.old[0], []).append(copy)
    by_file: dict[str, list[Finding]] = {}
    for old, found in copies.items():
        by_file.setdefault(found[0].path, []).append(_finding(bundle, edits[old.key].new, found))
    for first, *others in by_file.values():
        if len(others) < MAX_IN_A_FILE:
            yield from (first, *others)
        else:
            also = (each.place._replace(note="also stale") for each in others[:MAX_RELATED])
            message = f"{first.message} and {len(others):,} more in this file"
            yield first._replace(message=message, related=(first.related[0], *also))


def _finding(bundle: Bundle, new: list[Statement], copies: list[Statement]) -> Finding:
    first, *others = copies
    text = shortened(new[0].document.text(new[0].start, new[-1].end), MAX_QUOTE)
    where = f"{bundle.local(new[0].path)}:{new[0].line}"
    return Finding(
        _place(first),
        f"the change edits a copy of this at `{where}`, and leaves this one",
        f"make the same edit here: `{text.replace('`', '')}`",
        (_place(new[0], "edited"), *(_place(o, "also stale") for o in others[:MAX_RELATED])),
    )


def _passages(document: Document | None) -> list[Passage]:
    return document.derive(compared_passages) if document else []


def _is_an_edit(pair: Pair) -> bool:
    old = pair.old[0]
    if len(pair.old) > 1 or len(old.words) < MIN_WORDS or old.kind == "heading":
        return False
    if old.kind == "row" and old.start <= old.block.start:
        return False
    if old.kind == "code" and len({_COMMENT.sub("", s.text) for s in (old, *pair.new)}) == 1:
        return False
    return pair.is_in_place and not (pair.is_same and not pair.differences())


def _holding(document: Document, edits: dict[str, Pair]) -> Iterator[Statement]:
    """Only a passage that has the first words of some edited statement is cut into statements."""
    starts = {tuple(pair.old[0].words[:2]) for pair in edits.values()}
    for passage in _passages(document):
        if not starts.isdisjoint(pairwise(passage.words)):
            yield from (each for each in statements(passage) if each.key in edits)


def _place(statement: Statement, note: str = "") -> Place:
    return place_in(statement.document, statement.start, statement.end, note)
