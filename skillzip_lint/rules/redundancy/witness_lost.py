from collections.abc import Iterator

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, Stage
from skillzip_lint.rules.rule import rule


@rule("witness-lost", "redundancy", "error", fix=(Stage.REPAIR,))
def check(bundle: Bundle) -> Iterator[Finding]:
    """Text that `--fix` removed is no longer covered by its witness.

    Each removal is recorded in `skillzip.lock`, with the place where the same text still stood.

    If that witness now stands under a narrower heading or lead-in, or a new route or entry
    bypasses it, `--fix` puts the copy back.

    If its words were changed or deleted, `--fix` leaves the error, because only you know what the
    other files need. `skillzip-lint lock accept` applies the new words to them too,
    `skillzip-lint lock restore` puts the copies back, and `skillzip-lint lock forget` drops the
    rule everywhere. `restore` and `forget` also apply when someone has rewritten the link that
    replaced the text.

    The rule also reports a lock that a merge has left with a conflict or as invalid JSON. `--fix`
    writes it out with the records of both sides. See [the lock](../lock.md).
    """
    if bundle.removals:
        from skillzip_lint.rules.redundancy.lost_witnesses import witness_findings

        yield from witness_findings(bundle)
