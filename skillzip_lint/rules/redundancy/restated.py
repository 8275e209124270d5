from collections.abc import Iterator

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, Stage
from skillzip_lint.rules.rule import rule


@rule("restated", "redundancy", "warning", fix=(Stage.REWORD,), default=False)
def check(bundle: Bundle) -> Iterator[Finding]:
    """Text says again what other text says, and only rewording can make it one.

    ```markdown
    - Always run the tests before you commit.
    - You must execute the tests before committing.
    ```

    `--reword` turns this rule on, and with `--fix` it makes these edits:

    - Steps that several lists of a file share are folded into one named procedure.
    - A rule that every sibling section states is lifted above them.
    - Neighbouring rules that differ only in their condition are merged.
    - A paraphrase is removed on a verdict in `skillzip-verdicts.lock`, from `--model` or from
      `skillzip-lint review`. Until there is one, the pair is information.
    - On such a verdict, a link replaces a section that only rewords one in SKILL.md.

    A paraphrase must have the same numbers, literals, negations, modal verbs and conditions as
    the rule that stays, whatever the verdict. A prohibition, an exemption or an output contract
    always stays. Each removal is recorded in `skillzip.lock`.
    """
    from skillzip_lint.edits.reword.proposals import restatements

    yield from bundle.derive(restatements)
