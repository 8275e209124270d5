"""The findings of `witness-lost`, which only a bundle with records in the lock needs."""

from collections.abc import Iterator

from skillzip_lint.basics import paths
from skillzip_lint.basics.grouping import grouped
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, Place, place_in
from skillzip_lint.bundle.protected_files import ProtectedFiles
from skillzip_lint.edits.lock.recorded_places import Found, find_spot
from skillzip_lint.edits.lock.restoring import restoring_edit
from skillzip_lint.edits.lock.stand_in_status import MERGED, RemovalStatus, State
from skillzip_lint.edits.lock.witness_status import removal_statuses
from skillzip_lint.edits.remove.merge_files import unmerging_edit
from skillzip_lint.files.formats.lock_file import Removal
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.list_markers import NUMBER

QUOTED_CHARACTERS = 70

_STEP_NUMBER = regex(rf"(?m)^{NUMBER} ")


def witness_findings(bundle: Bundle) -> Iterator[Finding]:
    yield from restorations(bundle, ("lost",))
    yield from _changes(bundle)
    yield from _deletions(bundle)
    yield from _missed_files(bundle)
    for each in bundle.derive(removal_statuses):
        if each.is_unlinked:
            yield Finding(
                _place(each),
                f"the line that linked to {_quoted(each)} in {each.removal.witness.path} "
                "has been rewritten or deleted",
                "`skillzip-lint lock restore` puts the text back; `lock forget` stops watching it",
            )


def changed_witnesses(bundle: Bundle) -> list[list[RemovalStatus]]:
    """The removals that relied on each witness whose words have changed."""
    found: dict[tuple[str, str, str], list[RemovalStatus]] = {}
    for each in bundle.derive(removal_statuses):
        if each.new_words:
            old = _words(each.removal.witness_words)
            found.setdefault((each.removal.witness.path, old, each.new_words), []).append(each)
    return list(found.values())


def change_of(status: RemovalStatus) -> str:
    """Both texts, from a little before the first word that differs."""
    old, new = (_words(text) for text in (status.removal.witness_words, status.new_words))
    same = next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), None)
    lead = (min(len(old), len(new)) if same is None else same) - QUOTED_CHARACTERS // 2
    if lead > 0 and max(len(old), len(new)) > QUOTED_CHARACTERS:
        start = old.find(" ", lead, lead + QUOTED_CHARACTERS // 4) + 1 or lead
        old, new = "…" + old[start:], "…" + new[start:]
    return f"{_cut(old)} now reads {_cut(new)}"


def changed_place(status: RemovalStatus) -> Place:
    """A guarantee has no place in the bundle, so that of its copy serves."""
    witness = status.witness
    if not witness:
        return _place(status)
    return place_in(witness.document, witness.block.start, witness.block.end)


def _changes(bundle: Bundle) -> Iterator[Finding]:
    for copies in changed_witnesses(bundle):
        first = copies[0]
        what = "witness" if first.witness else f"guarantee `{first.removal.guarantee}`"
        yield Finding(
            changed_place(first),
            f"the {what} {change_of(first)}, and {_files(bundle, copies)} relied on the old words",
            "`skillzip-lint lock accept` lets the new words hold there too; "
            "`lock restore` puts the old ones back there",
            _removed_at(copies),
        )


def _files(bundle: Bundle, copies: list[RemovalStatus]) -> str:
    return ", ".join(dict.fromkeys(bundle.local(_place(each).path) for each in copies))


def _removed_at(copies: list[RemovalStatus]) -> tuple[Place, ...]:
    return tuple(_place(each)._replace(note="it was removed here") for each in copies)


def _deletions(bundle: Bundle) -> Iterator[Finding]:
    """One finding for all that the same files have lost from one other."""
    by_text: dict[tuple[str, str], list[RemovalStatus]] = {}
    for each in bundle.derive(removal_statuses):
        is_text = each.removal.rule != MERGED
        if is_text and each.state == "deleted" and not each.new_words and not each.is_unlinked:
            by_text.setdefault((each.removal.witness.path, _quoted(each)), []).append(each)
    by_files: dict[tuple[str, str], list[list[RemovalStatus]]] = {}
    for (source, _), copies in by_text.items():
        by_files.setdefault((source, _files(bundle, copies)), []).append(copies)
    for (source, files), (copies, *others) in by_files.items():
        related = _removed_at(copies)
        yield Finding(
            _witness_place(bundle, copies[0]) or related[0],
            f"{_quoted(copies[0])} is gone from {source}{_with_more(len(others))}, "
            f"and {files} relied on it",
            "`skillzip-lint lock restore` puts the copies back; `lock forget` drops the rule",
            related,
        )


def restorations(bundle: Bundle, states: tuple[State, ...]) -> Iterator[Finding]:
    """A finding for each file and cause, all with one edit that puts the removals back."""
    protected = bundle.derive(ProtectedFiles)
    lost = [each for each in bundle.derive(removal_statuses) if each.state in states]
    merged = (each for each in lost if each.removal.rule == MERGED)
    yield from _files_back(bundle, [each for each in merged if each.state == "lost"])
    lost = [each for each in lost if each.removal.rule != MERGED]
    edit = restoring_edit([each for each in lost if not protected.reason(_place(each).path)])
    by_cause = grouped(lost, lambda each: (_place(each).path, each.reason))
    for first, *others in by_cause.values():
        place, witness, more = _place(first), first.witness, _with_more(len(others))
        related: tuple[Place, ...] = ()
        if witness:
            block = witness.block
            related = (place_in(witness.document, block.start, block.end, "the witness"),)
        message = (
            f"{_quoted(first)} was removed here{more}, and is no longer covered: {first.reason}"
        )
        if reason := protected.reason(place.path):
            yield Finding(place, message, f"put the copy back (--fix leaves it: {reason})", related)
        else:
            done = f"put back {_quoted(first)}{more}"
            yield Finding(place, message, "put the copy back", related, edit, done=done)


def _with_more(count: int) -> str:
    return f" with {count:,} more" if count else ""


def _files_back(bundle: Bundle, lost: list[RemovalStatus]) -> Iterator[Finding]:
    edit = unmerging_edit(bundle, [each.removal for each in lost]) if lost else None
    for each in lost:
        path, survivor = each.removal.place.path, each.removal.witness.path
        skill = paths.child(bundle.owner(paths.child(bundle.root, path)), paths.SKILL_FILE)
        message = f"{path} was merged into {survivor}, but {each.reason}"
        yield Finding(
            Place(skill), message, "put the copy back", edit=edit, done=f"put back {path}"
        )


def deleted_survivors(bundle: Bundle) -> dict[str, list[Removal]]:
    """The files that others were merged into, and that are gone although links lead to them."""
    statuses = bundle.derive(removal_statuses)
    gone = [e.removal for e in statuses if e.removal.rule == MERGED and e.state == "deleted"]
    return grouped(gone, lambda each: paths.child(bundle.root, each.witness.path))


def _missed_files(bundle: Bundle) -> Iterator[Finding]:
    for survivor, removals in deleted_survivors(bundle).items():
        copies = ", ".join(each.place.path for each in removals)
        yield Finding(
            Place(bundle.entry),
            f"{bundle.local(survivor)} is gone, and {copies} had been merged into it",
            "`skillzip-lint lock restore` puts the file back; `lock forget` stops watching it",
        )


def _quoted(status: RemovalStatus) -> str:
    return _cut(_words(status.removal.text))


def _words(text: str) -> str:
    return " ".join(_STEP_NUMBER.sub("", text).split()).lstrip("-*+ ").replace("**", "")


def _cut(text: str) -> str:
    return f'"{text[:QUOTED_CHARACTERS]}…"' if len(text) > QUOTED_CHARACTERS else f'"{text}"'


def _place(status: RemovalStatus) -> Place:
    assert status.document and status.found
    return _near(status.document, status.found)


def _witness_place(bundle: Bundle, status: RemovalStatus) -> Place | None:
    spot = status.removal.witness
    path = paths.child(bundle.root, spot.path)
    document = bundle.document(path) if path in bundle.files and paths.is_markdown(path) else None
    return _near(document, find_spot(document, spot)) if document else None


def _near(document: Document, found: Found) -> Place:
    block = found.after or found.before or found.heading
    return place_in(document, block.start, block.start) if block else Place(document.path)
