from collections.abc import Iterator

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, Stage
from skillzip_lint.edits.remove.unit_index import has_repeats
from skillzip_lint.rules.copied_pages import CopiedPages
from skillzip_lint.rules.rule import rule


@rule(
    "covered-upstream", "redundancy", "warning", fix=(Stage.REMOVE, Stage.LINK), needs_inbound=True
)
def check(bundle: Bundle) -> Iterator[Finding]:
    """A section, paragraph or item repeats one in a file that the agent has always read first.

    That file is SKILL.md, or any other that lies on every route from every entry to this one, or
    one that this file says to read first.

    A section that is identical to one of SKILL.md, under the same headings, keeps its heading, and
    a link replaces its text. It is only reported if the file may be printed or handed on.

    `--fix` removes a single paragraph or item when both copies stand under general headings, both
    files hold only rules and routes, and nothing that is read between them could be an exception.
    A title that names another subject narrows the rules under it. Every removal is recorded in
    `skillzip.lock`. See [when a repeat goes](../fix.md).

    Public entries keep their copies, and so do files that something outside the bundle links to. A
    copy that stays is information, with the reason and the declaration that would free it. A copy
    in a page that seems to come from a website (see `broken-anchor`) is also only information, but
    `--fix` removes it.

    A one-line link to the other copy replaces a repeated ordered list, table or code block.
    """
    if not has_repeats(bundle):
        return
    from skillzip_lint.edits.remove.repeat_findings import repeat_findings

    for finding in repeat_findings(bundle, check.name):
        is_theirs = finding.edit and bundle.derive(CopiedPages).is_synced(finding.place.path)
        yield finding._replace(severity="info") if is_theirs else finding
