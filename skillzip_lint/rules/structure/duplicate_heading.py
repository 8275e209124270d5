from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle import file_roles
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Edit, Finding, Splice, Stage, place_in
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.edits.link_text import link_by_number
from skillzip_lint.markdown.anchors import anchors
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.fences import is_mixed_up
from skillzip_lint.markdown.heading_numbers import TITLE_MARKS, number_in, siblings, title_of
from skillzip_lint.markdown.plain_text import own_text, word_count
from skillzip_lint.markdown.scopes import Scopes
from skillzip_lint.rules.grading import graded_among_siblings
from skillzip_lint.rules.helpers import MAX_RELATED
from skillzip_lint.rules.rule import rule

MAX_LABEL_WORDS = 4

_PLACEHOLDER = regex(r"\[[^\]]*+\]|\{.*\}|<[^>]*+>")

Pair = tuple[Block, Block]


@rule("duplicate-heading", "structure", "warning", fix=(Stage.REPAIR,))
def check(bundle: Bundle) -> Iterator[Finding]:
    """The same heading stands twice under one parent.

    An agent that adds to a skill often writes a second "Pitfalls" instead of finding the first. A
    reader who stops at one misses the other, and a link to the heading only reaches the first.
    Each group of sibling headings gets one finding.

    The rule skips templates, examples, placeholders such as "[Name]", and headings that recur by
    design, such as "Problem" and "Fix" for each of several cases. It also skips a short subheading
    that returns after other sections, since that usually belongs to the section before it. Two
    sections with the same text are reported by `repeated-in-file`.

    A second heading that the file links to, as with `#notes-1`, is taken as meant. In a file that
    `--split` wrote, the finding is only information, since the split regroups headings.

    `--fix` deletes a heading that is directly followed by the same heading and its text, unless
    the two may be a layout to fill in, the skill speaks of its headings, the paragraph above says
    what comes "first", or a link such as `#notes-2` counts on it. A heading with a subject of its
    own, such as "Chorus", may be one of a series. So it stays too if it heads a main section, a
    blank line parts the two, or it has under 200 bytes of text. Only the author can tell whether
    two sections should be joined or renamed.
    """
    for document in bundle.derive(Graph).documents:
        data, headings = document.data, document.headings
        keys = {(h.level, data[h.start : h.end].strip(TITLE_MARKS).lower()) for h in headings}
        if len(keys) == len(headings):
            continue
        if file_roles.is_handed_on(bundle.in_skill(document.path)):
            continue
        for group in siblings(document):
            if pairs := _doubled(document, group):
                yield graded_among_siblings(bundle, document, _finding(bundle, document, pairs))


def _doubled(document: Document, group: list[Block]) -> list[Pair]:
    by_title: dict[str, list[Block]] = {}
    for heading in group:
        by_title.setdefault(title_of(document, heading), []).append(heading)
    repeated = {title: same for title, same in by_title.items() if len(same) > 1 and _names(title)}
    pairs = [
        (first, second)
        for same in repeated.values()
        for first, second in pairwise(same)
        if not (is_mixed_up(document, first.start) or is_mixed_up(document, second.start))
        and second.start not in document.derive(_linked)
    ]
    stutters = [pair for pair in pairs if _is_a_stutter(document, *pair)]
    if stutters or not pairs:
        return stutters
    is_deep, is_root = group[0].level > 2, paths.name(document.path) == paths.SKILL_FILE
    recurs = any(document.derive(_uses)[title] > 2 for title in repeated)
    if recurs or (len(repeated) > 1 and (is_deep or not is_root)):
        return []  # a form
    neighbours = set(pairwise(group))
    return [
        (first, second)
        for first, second in pairs
        if not _is_pasted(document, first, second)
        and not (is_deep and (first, second) not in neighbours and _is_a_label(document, first))
    ]


def _names(title: str) -> bool:
    """It is neither empty nor a placeholder."""
    return bool(title) and not _PLACEHOLDER.fullmatch(title)


def _linked(document: Document) -> set[int | None]:
    """An author who links to `#notes-1` knows that there are two."""
    fragments = (link.destination[1:] for link in document.links if link.destination[:1] == "#")
    return {document.derive(anchors).get(fragment.lower()) for fragment in fragments}


def _uses(document: Document) -> Counter[str]:
    return Counter(title_of(document, heading) for heading in document.headings)


def _is_a_stutter(document: Document, first: Block, second: Block) -> bool:
    return first.sibling(1) is second and (
        document.text(first.start, second.start).strip() == document.source(second).strip()
    )


def _may_be_a_form(bundle: Bundle, document: Document, first: Block, second: Block) -> bool:
    """A layout to fill in has empty headings, or text of its parent that introduces it."""
    from skillzip_lint.edits.move.self_references import may_be_sent_on
    from skillzip_lint.edits.remove.meant_twice import may_be_one_of_a_series
    from skillzip_lint.edits.remove.talk_of_repeats import (
        is_counted,
        speaks_of_headings,
        why_its_opening_may_repeat,
        why_place_may_tell_them_apart,
        why_text_may_be_meant,
    )
    from skillzip_lint.edits.remove.witnesses import needed_whole

    scopes, above = document.derive(Scopes), first.sibling(-1)
    if (
        scopes.around(first).quoted
        or may_be_sent_on(document, first.start)
        or needed_whole(bundle, document.path)
        or speaks_of_headings(bundle, document)
        or why_its_opening_may_repeat(bundle, document, first)
        or why_place_may_tell_them_apart(bundle, document, first)
        or is_counted(document, first)
        or may_be_one_of_a_series(document, first)
        or document.derive(_pairs_its_headings)
        or why_text_may_be_meant(bundle, document, first)
        or not document.data[second.end : document.section_end(second)].strip()
    ):
        return True
    if not above or above.kind == "heading":
        return False
    is_first = document.heading_above(above.start) is document.parent_headings[first]
    return is_first or scopes.leads_in(above)


def _pairs_its_headings(document: Document) -> bool:
    """One pair is a slip. Several are a layout, as in a file in two languages."""
    pairs = {
        (title_of(document, first), title_of(document, second))
        for group in siblings(document)
        for first, second in pairwise(group)
        if first.sibling(1) is second
    }
    return len(pairs) > 1


def _is_a_label(document: Document, heading: Block) -> bool:
    """Short, or the first step of a procedure, of which a section may have several."""
    number = number_in(title_of(document, heading))
    is_first = number is not None and number.parts == (1,)
    return is_first or word_count(own_text(document, heading)) <= MAX_LABEL_WORDS


def _is_pasted(document: Document, first: Block, second: Block) -> bool:
    one, other = (
        document.data[each.end : document.section_end(each)].rstrip(b"- \t\r\n").split()
        for each in (first, second)
    )
    return bool(one) and one == other


def _finding(bundle: Bundle, document: Document, pairs: list[Pair]) -> Finding:
    (first, second), *others = pairs
    place = place_in(document, second.start, second.end)
    message = f"the heading `{own_text(document, second)}` stands twice under the same parent"
    related = (
        place_in(document, first.start, first.end, "the first one"),
        *(place_in(document, b.start, b.end, "so does this") for _, b in others[:MAX_RELATED]),
    )
    followed = {above for above, _ in pairs}
    ends = (pair for pair in pairs if pair[1] not in followed)
    if (
        not _is_a_stutter(document, first, second)
        or any(_may_be_a_form(bundle, document, *pair) for pair in ends)
        or link_by_number(bundle, document, followed)
    ):
        return Finding(place, message, "join the two sections, or rename one", related)
    edit = Edit(Stage.REPAIR, tuple(Splice(document.path, a.start, b.start) for a, b in pairs))
    return Finding(place, message, "delete one", related, edit, done="took out a doubled heading")
