from collections.abc import Iterator
from itertools import chain

from skillzip_lint.basics import paths
from skillzip_lint.basics.terminal import counted
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.costs.tokens import count_tokens
from skillzip_lint.bundle.findings import Finding, Place, place_of_passage
from skillzip_lint.bundle.overlaps import Overlap, Sketch, large_overlaps
from skillzip_lint.edits.split.earlier_splits import is_an_echo
from skillzip_lint.files.config.settings import Severity
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.rules.copied_pages import CopiedPages
from skillzip_lint.rules.helpers import MAX_RELATED
from skillzip_lint.rules.redundancy import (
    covered_upstream,
    repeated_across_branches,
    repeated_in_file,
)
from skillzip_lint.rules.rule import rule

MORE_THAN_A_SUMMARY = 1000
"""A weight: the bytes in common."""
MIN_SHARE_OF_BOTH = 3 / 4

_EXACT_RULES = (covered_upstream.check, repeated_in_file.check, repeated_across_branches.check)


@rule("overlapping-section", "redundancy", "warning")
def check(bundle: Bundle) -> Iterator[Finding]:
    """Another section of the skill contains most of this one.

    An agent that reads both pays twice, and the next edit will reach only one of them:

    ```markdown
    SKILL.md               ## Packing a pallet   (four paragraphs)
    references/loading.md  ## How to pack        (the same four, two of them reworded)
    ```

    The finding stands at the smaller copy. It gives the share of that copy which the other has
    too, the tokens at stake, the lines that differ, and the copy to keep. Neighbouring sections
    share one finding. `--fix` never removes a near copy, since the lines that differ need a
    decision. Exact copies are left to `repeated-in-file`, `covered-upstream` and
    `repeated-across-branches`.

    The sections must share at least 60% of the smaller one, and more than a short example or
    reminder. That means about 50 tokens of prose under the same heading, or 75 under another. A
    token of code counts less than half as much as one of prose. References that don't link to each
    other need the same heading and 150 tokens.

    The finding is a warning if one file holds both and they share about 250 tokens. It is also one
    if they are mainly prose and share three quarters of the larger one too. Otherwise it is
    information, since a summary or a sample often repeats part of a fuller text on purpose.

    Variants for different cases are left alone: sections of one file under different headings,
    references with the same outline or with names such as `sdk-ios.md` and `sdk-tvos.md`, and text
    that stands in more than four sections. The rule also skips templates, prompts, and pages that
    were copied from a site. If a copy is meant, put `<!-- skillzip: ignore overlapping-section -->`
    above it.
    """
    for run in bundle.derive(large_overlaps):
        pairs = [
            pair
            for pair in run
            if not is_an_echo(bundle, pair) and not _is_reported_as_exact(bundle, pair)
        ]
        files = (run[0].first.path, run[0].second.path)
        # `duplicate-file` speaks of two files that are the same as a whole.
        are_twins = files[0] != files[1] and bundle.read(files[0]) == bundle.read(files[1])
        if pairs and not are_twins and not all(map(bundle.derive(CopiedPages).is_synced, files)):
            yield _finding(bundle, pairs)


def _exact_copies(bundle: Bundle) -> dict[tuple[str, Block | None], list[Finding]]:
    """By file and heading."""
    found: dict[tuple[str, Block | None], list[Finding]] = {}
    on = (each for each in _EXACT_RULES if each.name in bundle.settings.rules)
    for finding in chain.from_iterable(each.check(bundle) for each in on):
        path, offset = finding.place.path, finding.place.offset
        if document := bundle.document(path):
            found.setdefault((path, document.heading_above(offset)), []).append(finding)
    return found


def _is_reported_as_exact(bundle: Bundle, pair: Overlap) -> bool:
    if pair.alignment.edited or pair.alignment.own:
        return False
    return any(
        pair.is_verbatim or finding.severity != "info"
        for side in (pair.first, pair.second)
        for finding in bundle.derive(_exact_copies).get((side.path, side.heading), ())
    )


def _finding(bundle: Bundle, pairs: list[Overlap]) -> Finding:
    sides = [pair.first for pair in pairs], [pair.second for pair in pairs]
    first_size, second_size = (sum(each.size for each in side) for side in sides)
    kept, contained = sides[::-1] if first_size < second_size else sides
    share = sum(p.alignment.common for p in pairs) / sum(p.smaller.size for p in pairs)
    tokens = share * count_tokens(b"".join(s.data for s in contained), bundle.settings.tokenizer)
    here, there = min(zip(contained, kept, strict=True), key=lambda each: each[0].start)
    differing = list(_differing(pairs, here))
    others = f"this and {counted(len(pairs) - 1, 'more section')}"
    what = others if pairs[1:] else "this section"
    message = (
        f"{int(share * 100)}% of {what} (about {round(tokens):,} tokens) "
        f"is also at {_where(bundle, there, here)}"
    )
    related = (there.place("the fuller copy"), *differing[:MAX_RELATED])
    hint = _hint(bundle, here, there, len(differing))
    severity: Severity | None = None if _is_worth_merging(pairs) else "info"
    return Finding(here.place(), message, hint, related, severity=severity)


def _is_worth_merging(pairs: list[Overlap]) -> bool:
    """A short excerpt of a longer section is a summary, and short samples are alike anyway."""
    is_one_file = pairs[0].first.path == pairs[0].second.path
    if is_one_file and sum(pair.weight for pair in pairs) >= MORE_THAN_A_SUMMARY:
        return True
    common = sum(pair.alignment.common for pair in pairs)
    is_prose = 2 * sum(p.smaller.code_size for p in pairs) < sum(p.smaller.size for p in pairs)
    return is_prose and common >= MIN_SHARE_OF_BOTH * sum(pair.larger.size for pair in pairs)


def _differing(pairs: list[Overlap], here: Sketch) -> Iterator[Place]:
    for pair in pairs:
        for own, other in pair.alignment.edited:
            if own.key != other.key:
                yield place_of_passage(own, f"differs from line {other.line} of the other copy")
        yield from (place_of_passage(own, "only in this copy") for own in pair.alignment.own)


def _where(bundle: Bundle, there: Sketch, here: Sketch) -> str:
    line = there.place().line
    return f"line {line}" if there.path == here.path else f"{bundle.local(there.path)}:{line}"


def _hint(bundle: Bundle, here: Sketch, there: Sketch, differing: int) -> str:
    lines = counted(differing, "differing line")
    merge = f"bring over what you need of {lines}, " if differing else ""
    if there.path == here.path:
        return f"keep the fuller copy, {merge}and delete this one"
    keep = f"keep the copy in {bundle.local(there.path)}, {merge}and link to it from here"
    if paths.name(there.path) == paths.SKILL_FILE:
        return f"{keep}; if few tasks need it, keep it here instead"
    return keep
