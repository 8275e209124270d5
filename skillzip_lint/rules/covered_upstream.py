from collections.abc import Iterator

from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.findings import Finding, Stage
from skillzip_lint.repeats.copies import UPSTREAM, Copies
from skillzip_lint.rules.rule import rule


@rule(UPSTREAM, "redundancy", "warning", fix=(Stage.REMOVE,), needs_inbound=True)
def check(bundle: Bundle) -> Iterator[Finding]:
    """A paragraph or list item repeats one in a file that the agent has always read first.

    That file is SKILL.md, or any other that lies on every route from every entry to this one, or
    one that this file says to read first.

    `--fix` removes the copy when the upstream text applies at least as widely, and records it in
    `skillzip.lock`. Public entries keep their copies, and so do files that something outside the
    bundle links to. A copy that can't be proven safe to remove is information, with the reason
    and the declaration that would free it.
    """
    copies = bundle.derive(Copies)
    for copy in copies.all:
        if copy.rule == UPSTREAM:
            yield copies.finding(copy, f"{bundle.local(copy.other.path)} already says this")
