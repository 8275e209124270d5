from collections.abc import Iterator

from skillzip_lint import paths
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.locks import Locks
from skillzip_lint.documents.document import Document
from skillzip_lint.findings import Finding, Place, Stage, place_in
from skillzip_lint.repeats.reliance import reliances
from skillzip_lint.repeats.restoring import restoring_edit
from skillzip_lint.repeats.spots import Found, find_spot
from skillzip_lint.repeats.standing import MERGED, Reliance, State
from skillzip_lint.rules.rule import rule
from skillzip_lint.transforms.merging import unmerging_edit

QUOTED_CHARACTERS = 70


@rule("witness-lost", "redundancy", "error", fix=(Stage.REPAIR,))
def check(bundle: Bundle) -> Iterator[Finding]:
    """Text that `--fix` removed is no longer covered by its witness.

    Each removal is recorded in `skillzip.lock`, with the place where the same text still stood.
    Rewording that witness in place simply applies to every file that relied on it.

    It is an error when the witness was narrowed, by a heading, a lead-in or a condition, or when
    a new route or entry bypasses it. `--fix` then puts the copy back.

    It is a warning when the witness was deleted, because only you know whether the rule was meant
    to go everywhere. `skillzip-lint lock restore` puts the copies back, and
    `skillzip-lint lock forget` accepts the loss.
    """
    if not bundle.removals:
        return
    yield from restorations(bundle, ("lost",))
    yield from _deletions(bundle)


def _deletions(bundle: Bundle) -> Iterator[Finding]:
    """One finding for all that the same files have lost from one other."""
    by_text: dict[tuple[str, str], list[Reliance]] = {}
    for each in bundle.derive(reliances):
        if each.state == "deleted":
            by_text.setdefault((each.removal.witness.path, _quoted(each)), []).append(each)
    by_files: dict[tuple[str, str], list[list[Reliance]]] = {}
    for (source, _), copies in by_text.items():
        files = ", ".join(dict.fromkeys(bundle.local(_place(each).path) for each in copies))
        by_files.setdefault((source, files), []).append(copies)
    for (source, files), (copies, *others) in by_files.items():
        related = tuple(_place(each)._replace(note="it was removed here") for each in copies)
        yield Finding(
            _witness_place(bundle, copies[0]) or related[0],
            f"{_quoted(copies[0])} is gone from {source}{_with_more(len(others))}, "
            f"and {files} relied on it",
            "`skillzip-lint lock restore` puts the copies back; `lock forget` lets the rule go",
            related,
            severity="warning",
        )


def restorations(bundle: Bundle, states: tuple[State, ...]) -> Iterator[Finding]:
    """A finding for each file and cause, all with one edit that puts the removals back."""
    locks = bundle.derive(Locks)
    lost = [each for each in bundle.derive(reliances) if each.state in states]
    yield from _files_back(bundle, [each for each in lost if each.removal.rule == MERGED])
    lost = [each for each in lost if each.removal.rule != MERGED]
    edit = restoring_edit([each for each in lost if not locks.reason(_place(each).path)])
    by_cause: dict[tuple[str, str], list[Reliance]] = {}
    for each in lost:
        by_cause.setdefault((_place(each).path, each.reason), []).append(each)
    for first, *others in by_cause.values():
        place, witness, more = _place(first), first.witness, _with_more(len(others))
        related: tuple[Place, ...] = ()
        if witness:
            block = witness.block
            related = (place_in(witness.document, block.start, block.end, "the witness"),)
        message = (
            f"{_quoted(first)} was removed here{more}, and is no longer covered: {first.reason}"
        )
        if reason := locks.reason(place.path):
            yield Finding(place, message, f"put the copy back (--fix leaves it: {reason})", related)
        else:
            done = f"put back {_quoted(first)}{more}"
            yield Finding(place, message, "put the copy back", related, edit, done=done)


def _with_more(count: int) -> str:
    return f" with {count:,} more" if count else ""


def _files_back(bundle: Bundle, lost: list[Reliance]) -> Iterator[Finding]:
    edit = unmerging_edit(bundle, [each.removal for each in lost]) if lost else None
    for each in lost:
        path, survivor = each.removal.place.path, each.removal.witness.path
        skill = paths.child(bundle.owner(paths.child(bundle.root, path)), paths.SKILL_FILE)
        message = f"{path} was merged into {survivor}, but {each.reason}"
        yield Finding(
            Place(skill), message, "put the copy back", edit=edit, done=f"put back {path}"
        )


def _quoted(reliance: Reliance) -> str:
    text = " ".join(reliance.removal.text.split()).lstrip("-*+ ").replace("**", "")
    return f'"{text[:QUOTED_CHARACTERS]}{"…" * (len(text) > QUOTED_CHARACTERS)}"'


def _place(reliance: Reliance) -> Place:
    assert reliance.document and reliance.found
    return _near(reliance.document, reliance.found)


def _witness_place(bundle: Bundle, reliance: Reliance) -> Place | None:
    spot = reliance.removal.witness
    path = paths.child(bundle.root, spot.path)
    document = bundle.document(path) if path in bundle.files and paths.is_markdown(path) else None
    return _near(document, find_spot(document, spot)) if document else None


def _near(document: Document, found: Found) -> Place:
    block = found.after or found.before or found.heading
    return place_in(document, block.start, block.start) if block else Place(document.path)
