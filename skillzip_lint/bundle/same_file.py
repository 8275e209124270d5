"""Whether the file that a dead link fits is the one it meant, and not one of the same name."""

from itertools import pairwise

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import WordList, regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.bundle.plain_reading import is_followed_by_the_agent, is_route
from skillzip_lint.bundle.script_imports import Scripts
from skillzip_lint.files.tree import Kind
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import CJK, own_text
from skillzip_lint.markdown.scopes import Scopes, is_general, label_of, title_of
from skillzip_lint.words import paraphrase_words, place_words, stop_words, text_words

NEAR_BYTES = 300

# These folders say what kind of file they hold. Any other may name a subject, as `aws` does.
_LAYOUT_FOLDERS = frozenset(
    "skills references reference docs doc scripts assets resources templates examples tools".split()
)
_ANOTHER_PLACE = WordList(place_words.ANOTHER_PLACE, place_words.THIS_FOLDER)
_HEADING_OF_ROUTES = regex(text_words.HEADING_OF_ROUTES)
_LIMIT = regex(rf"{paraphrase_words.NEGATION}|\bonly\b|仅|のみ")
_SMALL_WORDS = stop_words.STOP_WORDS.union(
    "our this here read see follow guide details more".split()
)
_WORD = regex(rf"[{CJK}](?<=\w)|[^\W_{CJK}]+")
_LABEL = regex(r"\[([^\]]*)\]")
_NAME = regex(r"(?<= )[A-Z]\w+|\b[A-Z]{2,}\b|\b\w*\d\w*")
"""A capital that opens the label shows no name."""
_ACRONYM = regex(r"(?<![A-Za-z])[A-Z]{1,4}(?![A-Za-z])|[A-Z]{2}[a-z]")
"""Or a flag or unit, as in `branch-D` and `MBps`."""
_AFTER_A_WORD = regex(r"(?<=\w )\w+")
_PATH = regex(r"[\w.-]*(?:/[\w.-]*)+")


def is_same_file(bundle: Bundle, document: Document, at: int, written: str, found: str) -> bool:
    """`written` is the path of the link that is used at this offset."""
    source, line = document.path, _line(document, at)
    parts = [part for part in written.replace("\\", "/").split("/") if part not in ("", ".")]
    ups, here = parts.count(".."), source.split("/")[:-1]
    is_folder = bundle.tree.kind(found) is Kind.FOLDER
    named = parts[ups:] if is_folder else parts[ups:-1]
    dead = [*here[: max(len(here) - ups, 0)], *named]
    fit = found.split("/") if is_folder else found.split("/")[:-1]
    # Any project may have a `setup.md` or a `docs/setup.md`, and a sample may link it.
    is_from_the_root = bool(named) and named == here[-len(named) :]
    stays_inside = bundle.holds(paths.join(paths.parent(source), written))
    is_telling = (stays_inside or bool(_subjects(named))) if ups else is_from_the_root
    is_telling = is_telling or paths.name(found) == paths.SKILL_FILE
    own = bundle.owner(source)
    if bundle.holds(found) and not stays_inside and paths.name(own) not in named:
        return False  # a link that leaves the bundle may mean a file that is installed beside it
    if not is_followed_by_the_agent(document, at, beyond_doubt=not is_telling):
        return False
    if not is_telling and is_named_rightly(bundle, found):
        return False  # the author knows the way to this file, and may mean another
    if not is_telling and document.derive(speaks_of_another_place):
        return False
    if not is_telling and _says_what_it_is_not(bundle, found):
        return False
    if not is_telling and _is_spoken_of(bundle, document, found):
        return False
    if not named and _belongs_to_another_reference(bundle, source, found):
        return False
    if not named and not _fits_its_place(bundle, document, at, found):
        return False
    is_own = bundle.holds(found) and bundle.owner(found) == own
    if is_own and _may_be_made(bundle, found):
        return False
    if not _holds(bundle, found, _label_at(document, at)):
        return False
    if not _subjects(named):
        crossed = _subjects(_beyond(dead, fit)) | _subjects(_beyond(fit, dead))
        crossed |= _subjects(_beyond(here, fit)) if is_own else set()
        crossed -= {paths.name(own)} if ups else set()
        return (
            not crossed
            and _has_fitting_title(bundle, found, line)
            and _fits_its_label(bundle, document, at, found)
            and (bool(ups) or _holds(bundle, found, _PATH.sub("", line)))
        )
    if ups <= len(here) and bundle.tree.kind("/".join(dead)):
        return False  # the folder is there, and it is the file that is missing
    if _subjects(_beyond(fit, here)) - set(named):
        return False
    dropped = _subjects(named) - set(fit)
    if not dropped:
        return True
    # `../../aws/deploy` is no way of writing `../deploy` in `gcp`, or in a sentence about AWS.
    entered = _subjects(_beyond(fit, dead)) - set(named)
    said = _words(_PATH.sub("", line))
    if entered or any(_words(folder) <= said for folder in dropped):
        return False
    # One link into a missing folder may mean that folder. Several show that it was dissolved.
    return all(len(bundle.derive(_fits_by_missing_folder).get(f, ())) > 1 for f in dropped)


def _belongs_to_another_reference(bundle: Bundle, source: str, found: str) -> bool:
    """The deadlines that only `uk.md` leads to are not those that `us.md` is missing."""
    edges = bundle.derive(Graph).incoming.get(found, ())
    users = {edge.source for edge in edges if edge.resolution.is_direct}
    return (
        _is_a_reference(found)
        and bool(users)
        and source not in users
        and all(map(_is_a_reference, users))
    )


def _fits_its_place(bundle: Bundle, document: Document, at: int, found: str) -> bool:
    """Under "Payment networks", or in a reference on iOS, a file must speak of that subject."""
    heading = document.heading_above(at)
    while heading and _HEADING_OF_ROUTES.fullmatch(label_of(document, heading)):
        heading = document.parent_headings[heading]
    if not heading or is_general(label_of(document, heading)):
        return True
    if heading is title_of(document) and not _is_a_reference(document.path):
        return True  # every file of a skill has the skill's subject
    subject = _words(own_text(document, heading)) - _SMALL_WORDS
    target = _reference_at(bundle, found) if subject else None
    return not target or bool(subject & (_words(found) | target.derive(_all_words)))


def _says_what_it_is_not(bundle: Bundle, found: str) -> bool:
    """A file that opens with "Not for the P300" holds the link's words, and is still another."""
    target = _reference_at(bundle, found)
    if not target:
        return False
    opening = target.derive(Scopes).own_blocks(title_of(target))
    texts = (target.source(block) for block in opening if block.kind in ("paragraph", "quote"))
    return bool(_LIMIT.search(next(texts, "")))


def _is_spoken_of(bundle: Bundle, document: Document, found: str) -> bool:
    """Prose on "the brand voice" may say who keeps or makes a `brand-voice.md`, and where.

    Prose on its links may say what a dead one means.
    """
    name = _WORD.findall(paths.stem(found).casefold())
    speakers = bundle.derive(_documents_by_word_of_prose)
    if any(document.path in speakers.get(word, ()) for word in ("link", "links")):
        return True
    return bool(name) and bool(speakers.get(name[-1], set()) - {found})


def _documents_by_word_of_prose(bundle: Bundle) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for document in bundle.derive(Graph).documents:
        for block in document.blocks:
            if block.kind in ("paragraph", "item") and not is_route(document, block):
                for word in _words(own_text(document, block)):
                    found.setdefault(word, set()).add(document.path)
    return found


def _fits_by_missing_folder(bundle: Bundle) -> dict[str, set[str]]:
    """For each folder that dead links name, the files that those links fit."""
    found: dict[str, set[str]] = {}
    for _, edge in bundle.derive(Graph).all_edges():
        if edge.is_link and edge.targets and not edge.resolution.is_direct:
            for folder in edge.reference.text.replace("\\", "/").split("/")[:-1]:
                found.setdefault(folder, set()).add(edge.targets[0])
    return found


def is_same_but_for_case(
    bundle: Bundle, document: Document, at: int, written: str, found: str
) -> bool:
    """`IT.md` is not `it.md` for Italy, and `Polish.md` may not be `polish.md`."""
    if any(_ACRONYM.search(paths.stem(each)) for each in (written, found)):
        return False
    if _may_be_made(bundle, found) or all(map(_has_chosen_case, (written, found))):
        return False
    if _is_styled_like_a_neighbour(bundle, written, found):
        return False
    line, target = _line(document, at), bundle.target(found) if paths.is_markdown(found) else None
    stem, said = paths.stem(written), _PATH.sub("", line)
    if target and _has_an_inner_capital(stem) and stem.encode() not in target.data:
        return False  # `ReAct` is not `react`
    if _is_a_proper_name(stem, said):
        return False
    if _has_chosen_case(written) and stem != paths.stem(found):
        if _says_what_it_is_not(bundle, found):
            return False
        if stem.istitle() and not _fits_its_place(bundle, document, at, found):
            return False
    # A title can't tell SWIFT from Swift, or show what the line says that the file is for.
    needs_its_text = stem.isupper() or "for" in _words(line)
    if not target or (not needs_its_text and _has_fitting_title(bundle, found, line)):
        return True
    return _mostly_holds(target, said)


def _has_an_inner_capital(stem: str) -> bool:
    return any(one.islower() and two.isupper() for one, two in pairwise(stem))


def _is_a_proper_name(stem: str, line: str) -> bool:
    """In "For Polish, read ...", the capital belongs to the word."""
    return not stem.islower() and stem in _AFTER_A_WORD.findall(line)


def _is_styled_like_a_neighbour(bundle: Bundle, written: str, found: str) -> bool:
    """Beside `German.md`, a `Polish.md` is no slip: it may be a file that is yet to come."""
    folders = bundle.derive(_folders_with_capitalised_names)
    return paths.stem(written).istitle() and paths.parent(found) in folders


def _folders_with_capitalised_names(bundle: Bundle) -> set[str]:
    return {paths.parent(path) for path in bundle.files if paths.stem(path).istitle()}


def _has_chosen_case(path: str) -> bool:
    """`NewClient` and `newClient` are two names, as are `GBps` and `Gbps`."""
    stem = paths.stem(path)
    return stem not in (stem.lower(), stem.upper())


def _holds(bundle: Bundle, found: str, text: str) -> bool:
    """`terms.md` may be a glossary, and not "our terms of sale"."""
    target = _reference_at(bundle, found)
    return not target or _mostly_holds(target, text)


def _reference_at(bundle: Bundle, path: str) -> Document | None:
    return bundle.target(path) if _is_a_reference(path) else None


def _is_a_reference(path: str) -> bool:
    return paths.is_markdown(path) and paths.name(path) != paths.SKILL_FILE


def _mostly_holds(target: Document, text: str) -> bool:
    """Over half of the words that say more than its path does."""
    said = _words(text) - _words(target.path) - _SMALL_WORDS
    return 2 * len(said - target.derive(_all_words)) < max(len(said), 1)


def _all_words(document: Document) -> set[str]:
    return _words(document.text(0, len(document.data)))


def _label_at(document: Document, at: int) -> str:
    """The text of the link that is used at this offset, or "" for a bare path."""
    label = _LABEL.match(document.text(at, min(at + NEAR_BYTES, document.line_end(at))))
    return label[1] if label else ""


def _may_be_made(bundle: Bundle, found: str) -> bool:
    """A script or command that names such a file may write the one that the link leads to."""
    return _is_a_reference(found) and (
        found in bundle.derive(Scripts).named_documents
        or paths.fold(paths.name(found)) in bundle.derive(_missing_in_commands)
    )


def _missing_in_commands(bundle: Bundle) -> set[str]:
    return {
        paths.fold(paths.name(edge.reference.text))
        for document, edge in bundle.derive(Graph).all_edges()
        if not edge.is_link and not edge.resolution.is_direct
        for block in [document.block_at(edge.reference.used_at)]
        if block.kind != "body" and not is_route(document, block)
    }


def _line(document: Document, at: int) -> str:
    """Only the near part of a long line, which may hold thousands of links."""
    start, end = document.line_start(at), document.line_end(at)
    return document.text(max(start, at - NEAR_BYTES), min(end, at + NEAR_BYTES))


def is_named_rightly(bundle: Bundle, path: str) -> bool:
    """Whether some link or path of the bundle leads to it as written."""
    return path in bundle.derive(_rightly_named)


def is_spelled_rightly(bundle: Bundle, path: str) -> bool:
    """Whether its name is written as it is on disk somewhere, with whatever folder."""
    return path in bundle.derive(_rightly_spelled)


def speaks_of_another_place(document: Document) -> bool:
    return _ANOTHER_PLACE.found_in(document.text(0, len(document.data)))


def _rightly_named(bundle: Bundle) -> set[str]:
    edges = bundle.derive(Graph).all_edges()
    return {edge.resolution.path for _, edge in edges if edge.resolution.is_direct}


def _rightly_spelled(bundle: Bundle) -> set[str]:
    return {
        edge.resolution.path
        for _, edge in bundle.derive(Graph).all_edges()
        if edge.resolution.is_direct
        or paths.name(edge.reference.text.partition("#")[0]) == paths.name(edge.resolution.path)
    }


def _subjects(folders: list[str]) -> set[str]:
    return {folder for folder in folders if folder.lower() not in _LAYOUT_FOLDERS}


def _beyond(path: list[str], other: list[str]) -> list[str]:
    """The folders of `path` below the last one that it shares with `other`."""
    shared = (n for n in range(len(path), -1, -1) if path[:n] == other[:n])
    return path[next(shared) :]


def _has_fitting_title(bundle: Bundle, found: str, line: str) -> bool:
    """A bare name shows little, so the title must name nothing that the link's line doesn't."""
    document = bundle.target(found) if paths.is_markdown(found) else None
    title = document and title_of(document)
    if not document or not title:
        return True
    return _words(own_text(document, title)) <= _words(f"{line} {found}")


def _fits_its_label(bundle: Bundle, document: Document, at: int, found: str) -> bool:
    """ "The GCP quotas" are not in a file that never names GCP."""
    names = _words(" ".join(_NAME.findall(_label_at(document, at))))
    target = bundle.target(found) if names and paths.is_markdown(found) else None
    return not target or names <= _words(found) | target.derive(_all_words)


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))
