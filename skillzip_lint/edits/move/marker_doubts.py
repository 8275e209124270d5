"""What an author may have overlooked in marking a section as being for one case."""

from skillzip_lint.basics.patterns import WordList, regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.edits.move.section_body import Body
from skillzip_lint.edits.move.self_references import (
    names_another_section,
    pointer_across,
    points_outside,
)
from skillzip_lint.edits.remove.witnesses import Kept
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.plain_text import own_text
from skillzip_lint.markdown.scopes import is_general, label_of
from skillzip_lint.words import place_words, removal_words, rule_words

_TIED = "tied to its place"
_A_STEP = regex(rule_words.STEP_REFERENCE)
_THIS_FOLDER, _A_SECTION = WordList(place_words.THIS_FOLDER), WordList(place_words.SECTION)
_EVERY_CASE = WordList(
    removal_words.SWEEPING,
    removal_words.EVERYWHERE,
    removal_words.THE_OTHERS,
    place_words.EVERY_CASE,
)
_WHATEVER_THE_CASE = WordList(place_words.WHATEVER_THE_CASE)
_BOLD_LINE = regex(r"(\*\*|__)[^\n]+\1[:：]?[ \t\r]*(?:\n|\Z)")
_TERM = regex(r'(\*\*?|")(\w[\w -]{3,40})\1')
_VARIABLE = regex(r"(?<![\w${])[A-Z][A-Z_\d]+\b")
_ANY_REFERENCE = regex(rb"references(?:/[\w-]*[<{$*]|/?`? (?:folder|directory)|/?`|/\s)")


def overlooked(bundle: Bundle, body: Body) -> Kept | None:
    if kept := _leans_on_other_text(body) or _holds_other_text(body):
        return kept
    if bundle.derive(_speaks_of_all_references):
        reason = "the new file might be taken for another kind of reference"
        return Kept("no place for a new file", reason)
    return None


def _leans_on_other_text(body: Body) -> Kept | None:
    document, text = body.document, body.data.decode()
    if block := pointer_across(body):
        words = '"above", "previous" or "the same"'
        reason = f"line {document.line_of(block.start)} may point across it, with {words}"
        return Kept(_TIED, reason, "make that a link")
    if reason := points_outside(body):
        return Kept(_TIED, reason)
    if _THIS_FOLDER.found_in(text):
        return Kept(_TIED, "it speaks of the files beside it")
    texts = (block for block in body.blocks if block.kind != "heading")
    unlinked = (block for block in texts if "](" not in document.source(block))
    if _A_SECTION.found_in(text) or any(
        names_another_section(document, block.start, block.end) for block in unlinked
    ):
        return Kept(_TIED, "it speaks of other sections", "make that a link")
    if block := _named_elsewhere(body):
        reason = f"line {document.line_of(block.start)} speaks of it, and may need it"
        return Kept(_TIED, reason, "make that a link")
    around = document.text(0, body.start) + document.text(body.end, len(document.data))
    if any(block.ordered for block in body.blocks) and _A_STEP.search(around.lower()):
        return Kept(_TIED, "other text may refer to its steps by number")
    return None


def _named_elsewhere(body: Body) -> Block | None:
    """By a heading, term or variable, in another section. The opening only gives an overview."""
    document = body.document
    headings = (block for block in (body.heading, *body.blocks) if block.kind == "heading")
    names = [label for each in headings if not is_general(label := label_of(document, each))]
    names += (term.casefold() for _, term in _TERM.findall(body.data.decode()))
    if any(block.kind == "table" for block in body.blocks):
        names.append("the table")
    names += (f"${name.casefold()}" for name in _VARIABLE.findall(body.data.decode()))
    parent = document.parent_headings[body.heading]
    for block in document.blocks:
        is_outside = block.kind in ("paragraph", "item", "table", "code") and not body.holds(
            block.start
        )
        if is_outside and document.heading_above(block.start) not in (None, parent):
            text = document.source(block).casefold()
            if "](" not in text and any(name in text for name in names):
                return block
    return None


def _holds_other_text(body: Body) -> Kept | None:
    document = body.document
    if _WHATEVER_THE_CASE.found_in(body.data.decode()):
        return Kept(_TIED, "it holds a rule for every case", "move that rule out of it")
    for block in body.blocks[1:]:
        line = document.line_of(block.start)
        if block.kind == "paragraph" and _BOLD_LINE.match(document.source(block)):
            reason = f"the bold line {line} may start another section"
            return Kept(_TIED, reason, "make it a heading")
        if block.kind == "heading" and (
            is_general(label_of(document, block)) or _EVERY_CASE.found_in(own_text(document, block))
        ):
            reason = f"the subsection at line {line} may be for other cases too"
            return Kept(_TIED, reason, "name the case in its heading, or move it out")
    last = body.blocks[-1]
    is_prose = last.kind in ("paragraph", "quote")
    is_sweeping = is_prose and _EVERY_CASE.found_in(document.source(last))
    if body.blocks[1:] and (is_sweeping or last.kind == "html"):
        reason = f"line {document.line_of(last.start)} may be for other cases too"
        return Kept(_TIED, reason, "give it a heading, or move it up")
    if last.kind == "paragraph" and body.blocks[1:] and not document.data[last.end :].strip():
        reason = f"line {document.line_of(last.start)} may close the whole file"
        return Kept(_TIED, reason, "give it a heading, or move the section up")
    return None


def _speaks_of_all_references(bundle: Bundle) -> bool:
    return any(_ANY_REFERENCE.search(each.data) for each in bundle.derive(Graph).documents)
