from collections.abc import Iterator

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, Stage
from skillzip_lint.edits.remove.block_links import block_findings
from skillzip_lint.edits.remove.copies import IN_FILE, Copies
from skillzip_lint.rules.rule import rule


@rule(IN_FILE, "redundancy", "warning", fix=(Stage.REMOVE, Stage.LINK))
def check(bundle: Bundle) -> Iterator[Finding]:
    """A paragraph or list item repeats an earlier one of the same file.

    Every copy costs tokens on each load, and the next edit will reach only one of them.

    ```markdown
    ## Rules
    - Never overwrite the input file.

    ## Lessons learned
    - **Never** overwrite the input file
    ```

    `--fix` removes the later copy when both stand among rules, under general headings, the
    file holds only rules and routes, and nothing between the two speaks of the same subject.
    It records that in `skillzip.lock`. The two
    may differ in emphasis, spacing, list marker, first-letter case, final stop and contractions,
    and in nothing else. Any other copy may be a step, or a rule that is stated again after an
    exception, so it stays and is information, with the reason.

    A repeated ordered list, table or code block gives way to a one-line link to the other copy.
    """
    copies = bundle.derive(Copies)
    for copy in copies.all:
        if copy.rule == IN_FILE:
            line = copy.other.document.line_of(copy.other.block.start)
            yield copies.finding(copy, f"this repeats line {line}")
    yield from (finding for name, finding in bundle.derive(block_findings) if name == IN_FILE)
