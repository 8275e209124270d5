from collections.abc import Iterator

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, Stage, place_in
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.markdown.directives import directives
from skillzip_lint.rules.rule import rule


@rule("inline-branch", "cost", "info", fix=(Stage.DEFER, Stage.REROUTE))
def check(bundle: Bundle) -> Iterator[Finding]:
    """A section that you have marked as being for one case is still loaded by every task.

    Put the marker directly under the section's heading:

    ```markdown
    ## Azure
    <!-- skillzip: when deploying to Azure -->
    ```

    `--fix` moves the section to a file in `references/`, and leaves the heading and one line:

    ```markdown
    ## Azure

    When deploying to Azure, read [the details](references/azure.md).
    ```

    Links, link definitions and links to its anchors follow. The tokens are deferred, not saved.
    Without a marker, a section moves only with `--split`: see `over-budget`.

    A marked section stays if words such as "above", "this file" or "step 4" would lose their
    meaning, or if it names another section, or is named in one, without a link. It also stays if a
    bold line, a general subheading or its last paragraph may be for other cases too, or if the
    skill speaks of all the files in `references/`.

    A marked section moves when `(1 - p) x body > 1.05 x routing line + 50` and the objective J
    falls, where `p` is `branch-probability` and 50 tokens are the charge for the extra read.

    With `--reword`, a heavy section of a SKILL.md also moves on a guard that a model, an agent or
    a person has given in `skillzip-verdicts.lock`.
    """
    if bundle.settings.reword:
        from skillzip_lint.edits.reword.judged_sections import guarded

        yield from guarded(bundle)
    if not any(each.derive(directives) for each in bundle.derive(Graph).documents):
        return
    from skillzip_lint.edits.move.marked_sections import branches

    for branch in bundle.derive(branches):
        heading = branch.body.heading
        place = place_in(branch.body.document, heading.start, heading.end)
        message = f"every task loads this section of {branch.tokens:,} tokens for one case"
        if branch.kept:
            yield branch.kept.finding(place, message)
        else:
            moved_file = bundle.local(branch.moved_file)
            done = f"moved the section to {moved_file}"
            yield Finding(place, message, f"move it to {moved_file}", edit=branch.edit, done=done)
