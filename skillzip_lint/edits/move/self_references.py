"""Signs in a section's words that it is needed where it stands."""

from skillzip_lint.basics.patterns import WordList, regex
from skillzip_lint.edits.move.section_body import Body
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.dependence import depends_on_place
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import own_text
from skillzip_lint.markdown.scopes import Scopes, title_of
from skillzip_lint.markdown.units import Unit
from skillzip_lint.words import place_words

_WORD = regex(r"[^\W\d_]+")
_LOOKS_UP = regex(place_words.ABOVE)
_LOOKS_DOWN = regex(place_words.BELOW)
_PARENT_FOLDER = regex(r"\w \.\.(?![.\w])")
"""As in `cd ..`, which a link's path never has."""
_GREETING = regex(r"[^\n.]{2,40}[,，][ \t\r]*(?:\n|\Z)")
_WRITING_HERE = WordList(place_words.WRITING_HERE)
_THE_SAME = WordList(place_words.THE_SAME)
_A_SECTION = WordList(place_words.SECTION)
_THIS_FILE = WordList(place_words.THIS_FILE)
_THIS_FOLDER = WordList(place_words.THIS_FOLDER)
_THIS_SUBJECT = regex(place_words.THIS_SUBJECT)


def speaks_of_its_folder(document: Document) -> bool:
    text = document.text(document.body_start, len(document.data))
    return _THIS_FOLDER.found_in(text) or bool(_PARENT_FOLDER.search(text))


def asks_to_be_written_to(document: Document) -> bool:
    return _WRITING_HERE.found_in(document.text(document.body_start, len(document.data)))


def points_outside(body: Body) -> str:
    """Why a section would read differently in another file, or ""."""
    first, last = (body.document.source(body.blocks[end]) for end in (0, -1))
    steps = next((block for block in body.blocks if block.ordered), None)
    if steps and steps.detail > 1:
        return "it goes on with a list of steps that began above it"
    if _LOOKS_UP.search(first) or _LOOKS_DOWN.search(last) or _THIS_FILE.found_in(_prose(body)):
        return "it points at the text around it"
    return ""


def pointer_across(body: Body) -> Block | None:
    """A block whose "above" or "below" may reach into this section, or out of it."""
    before = body.heading.sibling(-1)
    for block, is_up in body.document.derive(_loose_pointers):
        if body.holds(block.start) or (block.start >= body.end if is_up else block is before):
            return block
    return None


def may_be_sent_on(document: Document, at: int) -> bool:
    """Whether text above this place speaks of all that follows, or greets a reader."""
    return document.derive(_first_sign_of_a_message) < at


def _first_sign_of_a_message(document: Document) -> int:
    starts = [block.start for block, is_up in document.derive(_loose_pointers) if not is_up]
    for block in document.body.children:
        if block.kind == "paragraph" and _GREETING.match(document.source(block)):
            starts.append(block.start)
    opening = document.derive(Scopes).own_blocks(title_of(document))
    starts += (block.start for block in opening if _LOOKS_DOWN.search(document.source(block)))
    return min(starts, default=len(document.data))


def _loose_pointers(document: Document) -> list[tuple[Block, bool]]:
    """Blocks that point up, or else down, with no list, table or code there in their section."""
    found = []
    for heading in (None, *document.headings):
        blocks = document.derive(Scopes).own_blocks(heading)
        shown = [n for n, block in enumerate(blocks) if block.kind in ("list", "table", "code")]
        for number, block in enumerate(blocks):
            text = "" if block.kind == "code" else document.source(block)
            may_stay_inside = bool(shown) and not _A_SECTION.found_in(text)
            looks_up = _LOOKS_UP.search(text) or _THE_SAME.found_in(text)
            if looks_up and not (may_stay_inside and shown[0] < number):
                found.append((block, True))
            if _LOOKS_DOWN.search(text) and not (may_stay_inside and shown[-1] > number):
                found.append((block, False))
    return found


def reads_differently_elsewhere(unit: Unit) -> bool:
    """For steps, a table or code. In code, only a few words are sure to be prose."""
    if unit.block.kind == "code":
        text = unit.source
        return bool(_LOOKS_UP.search(text) or _LOOKS_DOWN.search(text) or _THIS_FILE.found_in(text))
    return depends_on_place(unit.source) or names_another_section(unit.document, *unit.span)


def names_another_section(document: Document, start: int, end: int) -> bool:
    """As "run the smoke test" does, in a file with a section "Smoke test" of its own."""
    text = f" {_spaced(document.text(start, end))} "
    return any(
        (f" {name} " if name.isascii() else name) in text
        for heading, name in document.derive(_section_names)
        if heading.start >= end or document.section_end(heading) <= start
    )


def _section_names(document: Document) -> list[tuple[Block, str]]:
    names = ((heading, _spaced(own_text(document, heading))) for heading in document.headings)
    return [(heading, name) for heading, name in names if name]


def _spaced(text: str) -> str:
    return " ".join(_WORD.findall(text.casefold()))


def leans_on_its_subject(body: Body) -> bool:
    """Whether it opens with "This ...", which means something else in each file."""
    return bool(_THIS_SUBJECT.match(body.document.source(body.blocks[0])))


def _prose(body: Body) -> str:
    return " ".join(body.document.source(block) for block in body.blocks if block.kind != "code")
