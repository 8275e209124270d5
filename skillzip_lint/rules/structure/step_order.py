from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, place_in
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.files.config.settings import Severity
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.fences import is_mixed_up
from skillzip_lint.markdown.heading_numbers import Number, numbers, siblings
from skillzip_lint.rules.grading import graded_among_siblings
from skillzip_lint.rules.rule import rule

MAX_SHOWN = 20

Series = list[tuple[Block, Number]]


@rule("step-order", "structure", "warning")
def check(bundle: Bundle) -> Iterator[Finding]:
    """Numbered headings use a number twice, or stand out of order.

    This happens when a step is inserted and the others keep their numbers. "Go back to step 3" then
    has two meanings, and the order of the numbers contradicts the order of the text. The rule
    compares sibling headings that are numbered alike: "3.", "3.1", "Step 3:", "Pitfall 3:" or
    "三、". Each series gets one finding.

    Two neighbouring steps with the same number are a warning. The rest is information: numbers out
    of order, which may be the steps of a loop; labels such as "Level 2"; headings such as "Phase 2
    checks", which may only speak of a phase; two titles that start alike, as "Option A" and
    "Option B" do; and numbers that are written differently, such as "01" and "1".

    Gaps are left alone, and so are a series that starts again from 1, one that only counts down,
    and variants of one step, such as "Step 3a" or "Step 3 (Windows)". In a file that `--split`
    wrote, the finding is only information, since the split regroups headings.

    There is no fix, because either the numbers or the order may be wrong, and other text may refer
    to the numbers.
    """
    for document in bundle.derive(Graph).documents:
        for series in _series(document):
            faults = list(_faults(document, series))
            if faults and not _is_no_sequence([number for _, number in series]):
                finding = next((each for each in faults if each.severity != "info"), faults[0])
                yield graded_among_siblings(bundle, document, finding)


def _series(document: Document) -> Iterator[Series]:
    numbered = document.derive(numbers)
    if all(before.parts < number.parts for before, number in pairwise(numbered.values())):
        return
    for group in siblings(document):
        alike: dict[tuple[str, bool], Series] = {}
        for heading in filter(numbered.__contains__, group):
            number = numbered[heading]
            alike.setdefault((number.series, number.has_mark), []).append((heading, number))
        yield from alike.values()


def _faults(document: Document, series: Series) -> Iterator[Finding]:
    for index, ((above, before), (heading, number)) in enumerate(pairwise(series)):
        if _may_follow(before, number) or _starts_again(series, index + 1):
            continue
        if is_mixed_up(document, heading.start) or is_mixed_up(document, above.start):
            continue
        severity: Severity | None = "info"
        if number.parts == before.parts:
            message = f"the number {number.written} is used twice"
            is_step = (number.is_step and number.has_mark) or not number.series.strip("、步")
            are_variants = number.title.split()[:1] == before.title.split()[:1]
            if is_step and not are_variants and number.written == before.written:
                severity = None
        else:
            message = f"number {number.written} comes after {before.written}"
        shown = series[max(index - MAX_SHOWN // 2, 0) :][:MAX_SHOWN]
        hint = "renumber them: they run " + ", ".join(each.written for _, each in shown)
        related = (place_in(document, above.start, above.end, "the one before it"),)
        place = place_in(document, heading.start, heading.end)
        yield Finding(place, message, hint, related, severity=severity)


def _may_follow(before: Number, number: Number) -> bool:
    if number.parts == before.parts:
        # The same title twice is for `duplicate-heading` to report.
        return number.title == before.title or number.title.startswith(("(", "（"))
    are_decimals = len(before.parts) == len(number.parts) == 2  # 1.25 is squeezed in before 1.5
    return number.parts > before.parts or (
        are_decimals and float(number.written) > float(before.written)
    )


def _starts_again(series: Series, index: int) -> bool:
    before, *after = (number.parts for _, number in series[index - 1 : index + 2])
    return after in ([(0,), (1,)], [(1,), (2,)]) and before > after[0]


def _is_no_sequence(series: list[Number]) -> bool:
    """Versions and logs have the newest first, and a number used three times names a group."""
    if max(Counter(number.parts for number in series).values()) > 2:
        return series == sorted(series, key=lambda number: number.parts)
    if all(len(number.parts) > 1 for number in series):
        return all(before.parts >= number.parts for before, number in pairwise(series))
    return len(series) > 2 and all(a.parts > b.parts for a, b in pairwise(series))
