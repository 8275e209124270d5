from collections.abc import Iterator

from skillzip_lint.basics.terminal import counted
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, Stage, place_in
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.edits.remove.unit_index import has_repeats
from skillzip_lint.rules.copied_pages import CopiedPages
from skillzip_lint.rules.rule import rule

SLIGHT = 2
"""Tokens saved, for each document of the bundle."""


@rule("repeated-across-branches", "redundancy", "warning", fix=(Stage.SHARE,), needs_inbound=True)
def check(bundle: Bundle) -> Iterator[Finding]:
    """Several references say the same, and none is always read before the others.

    `--fix` moves their standing rules and identical sections to one file in `references/`, and
    starts each of them with a line that sends the agent there:

    ```markdown
    First read [the shared rules](shared-rules.md).
    ```

    Only those references link the file, and nothing moves into SKILL.md, which every task pays for.
    A section leaves its heading and a link. A reference reads at most two shared files, and a later
    run adds to one that exactly the same references read. A rule stays if text above it speaks of
    the same subject, since the agent would then read that text after the rule, and might let it
    win.

    The extra read costs each branch about 65 tokens, so this is done only where the objective J
    falls. Otherwise the repeat is information. It is also only information if the fix would save
    less than two tokens for each document of the bundle, or if the page seems to come from a
    website (see `broken-anchor`).
    """
    if len(bundle.derive(Graph).documents) < 3 or not has_repeats(bundle):
        return
    from skillzip_lint.edits.share.shared_modules import sharings
    from skillzip_lint.edits.share.sharing_groups import span_of

    for sharing in bundle.derive(sharings):
        first, *others = (
            place_in(place.document, *span_of(place))
            for place in map(sharing.repeats[0].places.__getitem__, sharing.branches)
        )
        related = tuple(place._replace(note="also here") for place in others)
        more = len(sharing.repeats) - 1
        what = f"this and {counted(more, 'more passage')}" if more else "this"
        message = f"{len(sharing.branches)} references repeat {what}"
        if sharing.kept:
            yield sharing.kept.finding(first, message, related)
        elif sharing.edit and sharing.edit.witness:
            module = bundle.local(sharing.edit.witness.path)
            names = ", ".join(map(bundle.local, sharing.branches))
            done = f"moved {counted(more + 1, 'passage')} to {module}, from {names}"
            is_theirs = bundle.derive(CopiedPages).is_synced(first.path)
            is_slight = sharing.edit.tokens < SLIGHT * len(bundle.derive(Graph).documents)
            yield Finding(
                first,
                message,
                f"say it once, in {module}",
                related,
                sharing.edit,
                severity="info" if is_slight or is_theirs else None,
                done=done,
            )
