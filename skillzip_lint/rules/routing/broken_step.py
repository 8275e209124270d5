from collections.abc import Iterator

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, place_in
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.markdown.heading_numbers import numbers
from skillzip_lint.markdown.plain_text import own_text
from skillzip_lint.rules.grading import graded
from skillzip_lint.rules.routing.step_mentions import (
    Mention,
    Steps,
    is_about_own_text,
    is_text,
    mentions_from_outside,
    mentions_within,
    numbers_defined,
    steps_of,
    title_after,
)
from skillzip_lint.rules.rule import rule

MAX_SHOWN = 20
MAX_PAST_THE_END = 2
"""A number further beyond the last heading counts the steps of something else."""


@rule("broken-step", "routing", "info")
def check(bundle: Bundle) -> Iterator[Finding]:
    """The text refers to a step or section that isn't there, or that has another title.

    Steps get renumbered, and "go on with Step 5" or "Step 3 (Sign the form)" stays as it was. The
    rule reads such mentions in a file whose headings are numbered with the same word, such as
    "Step", "Phase" or "步骤", and mentions that name a file, as in "`forms.md`, section 4".

    A step exists if any file of the skill has it as a heading or at the start of a line, so steps
    that `--split` has moved are found. An item of a numbered list may be meant too. A sentence that
    speaks of another skill or document, or of a former step, is left alone.

    A step past the last one of its own file is a warning, if no numbered list has such an item. Any
    other finding is information, because a step may be described without a heading, or stand in a
    document that the skill only quotes from. There is no fix, because only the author knows which
    step was meant.
    """
    for target in bundle.derive(Graph).documents:
        if not (by_word := target.derive(steps_of)):
            continue
        seen = set()
        for mention in (*mentions_from_outside(bundle, target), *mentions_within(target)):
            key, steps = (mention.source, mention.word, mention.number), by_word.get(mention.word)
            if not steps or key in seen:
                continue
            if mention.number in steps:
                finding = _other_title(mention, steps)
            else:
                finding = _missing(bundle, mention, steps)
            if finding:
                seen.add(key)
                yield graded(bundle, mention.source, finding)


def _is_meant(mention: Mention) -> bool:
    return is_text(mention) and is_about_own_text(mention)


def _missing(bundle: Bundle, mention: Mention, steps: Steps) -> Finding | None:
    document = mention.source
    written = document.text(mention.start, mention.end)
    if _may_be_unheaded(mention.number, steps) or not _is_meant(mention):
        return None
    defined, whole = bundle.derive(numbers_defined), mention.number.partition(".")[0]
    if (mention.word, mention.number) in defined.labels:
        return None
    if mention.number in mention.target.derive(steps_of).get("section", ()):
        return None  # "Step 5" for "## 5. Sign"
    wholes = [int(number.partition(".")[0]) for number in steps]
    if mention.target is document and int(whole) > max(wholes) + MAX_PAST_THE_END:
        return None
    lists = defined.items.get(whole, set())
    is_near = (document.path, document.heading_above(mention.start)) in lists
    # Steps may start in a list and go on as headings, or the other way round.
    is_outside = int(whole) > max(wholes) or int(whole) < min(wholes) - 1
    is_loose = written[0].islower() or mention.target is not document
    may_be_an_item = is_loose or (is_outside and (is_near or int(whole) < min(wholes)))
    if lists and may_be_an_item and mention.word != "section":
        return None
    where = "here" if mention.target is document else f"in `{bundle.in_skill(mention.target.path)}`"
    hint = f"the headings {where} have " + ", ".join([*steps][:MAX_SHOWN])
    place = place_in(document, mention.start, mention.end)
    is_past_the_last = mention.target is document and int(whole) > max(wholes)
    is_sure = is_past_the_last and mention.word != "section" and not lists
    return Finding(place, f"there is no {written}", hint, severity="warning" if is_sure else None)


def _may_be_unheaded(number: str, steps: Steps) -> bool:
    """ "Step 2" may stand for 2.1 and 2.2, and "Step 2.3" for the third item of step 2."""
    if any(each.startswith(f"{number}.") for each in steps):
        return True
    above = number.rpartition(".")[0]
    parts = sum(each.rpartition(".")[0] == above for each in steps)
    return bool(above) and parts < 2


def _other_title(mention: Mention, steps: Steps) -> Finding | None:
    """Only the very title of another step is evidence, since a mention may paraphrase its own."""
    said = title_after(mention)
    if not said:
        return None
    document, target = mention.source, mention.target
    titles = {number: target.derive(numbers)[heading].title for number, heading in steps.items()}
    if said in titles[mention.number]:
        return None
    meant = [number for number, title in titles.items() if title.partition(" (")[0] == said]
    if len(meant) != 1 or meant[0].partition(".")[0] == mention.number.partition(".")[0]:
        return None
    if not _is_meant(mention):
        return None
    heading = steps[mention.number]
    written = document.text(mention.start, mention.end)
    return Finding(
        place_in(document, mention.start, mention.end),
        f"{written} has another title: `{own_text(target, heading)}`",
        f"this title has the number {meant[0]}",
        (place_in(target, heading.start, heading.end, "the heading"),),
    )
