from collections.abc import Iterator

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, Stage
from skillzip_lint.edits.remove.unit_index import has_repeats
from skillzip_lint.rules.rule import rule


@rule("repeated-in-file", "redundancy", "warning", fix=(Stage.REMOVE, Stage.LINK))
def check(bundle: Bundle) -> Iterator[Finding]:
    """A section, paragraph or list item repeats an earlier one of the same file.

    Every copy costs tokens on each load, and the next edit will reach only one of them.

    ```markdown
    ## Rules
    - Never overwrite the input file.

    ## Lessons learned
    - **Never** overwrite the input file
    ```

    A section or a run of blocks that was pasted twice is one finding. `--fix` removes it whole,
    unless it may be meant twice, as a second rinse is. An equal section further down usually keeps
    its heading, and a link replaces its text. A link also replaces a repeated ordered list, table
    or code block.

    `--fix` removes a single paragraph or item when both copies stand under general headings, the
    file holds only rules and routes, and nothing between the two could be an exception. The two may
    differ in emphasis, spacing, list marker, first-letter case, final stop and contractions, and in
    nothing else. Any other copy may be a step, or a rule that is stated again after an exception.
    It stays, and each section with such copies gets one info finding.

    Every removal is recorded in `skillzip.lock`. See [when a repeat goes](../fix.md).
    """
    if not has_repeats(bundle):
        return
    from skillzip_lint.edits.remove.repeat_findings import repeat_findings

    yield from repeat_findings(bundle, check.name)
