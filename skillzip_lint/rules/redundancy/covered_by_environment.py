from collections.abc import Iterator

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, Stage, Witness, place_in
from skillzip_lint.files.formats.lock_file import Spot
from skillzip_lint.rules.rule import rule


@rule("covered-by-environment", "redundancy", "warning", fix=(Stage.REMOVE,))
def check(bundle: Bundle) -> Iterator[Finding]:
    """A paragraph or list item repeats what the host already tells the agent.

    It needs an environment contract, given by `--environment` or the `environment` key:

    ```json
    {"version": 1, "guarantees": [
      {"id": "no-secrets", "type": "rule", "modality": "must_not",
       "content": "Never print a secret to the log."}]}
    ```

    `--fix` removes a copy that has the guarantee's words and guard, in a file that matches its
    `resources`, unless earlier text has the same subject, or an order above it in its list could be
    an exception. It also stays if the next item may go on from it, or if the file speaks of its
    rules. The declared type and modality are taken as given. Workflow text is removed only with
    `allow_workflow`. Workflow text means a guarantee of type `workflow`, text under a heading such
    as Steps, or text that stands twice in a section whose heading names a subject.

    A skill may also state a rule so as to check the user's code against it, to teach it, or to
    build it into what it makes. So `resources` should name the files whose copies only bind the
    agent. Without it, a copy goes only from a file with no other order than guaranteed ones and
    duties to report, in a skill whose title and description name no such work. A list of
    nothing but guaranteed rules stays too.

    The lock records the guarantee and the contract's SHA-256, and `witness-lost` reports it if the
    guarantee is later narrowed or dropped.
    """
    environment = bundle.settings.environment
    if not environment:
        return
    from skillzip_lint.edits.remove.copies import Copies, removal_edit

    copies = bundle.derive(Copies)
    for copy in copies.guaranteed:
        unit, name = copy.unit, copy.guarantee.id
        place = place_in(unit.document, unit.block.start, unit.block.end)
        message = f"the environment already says this, as `{name}`"
        if copy.kept:
            yield copy.kept.finding(place, message)
            continue
        record = copies.recorder.removal(unit, check.name, "environment", Spot(environment.path))
        record = record._replace(guarantee=name, sha256=environment.sha256)
        witness = Witness("environment", environment.path, 1, 0, name, environment.sha256)
        edit = removal_edit(bundle, unit, copy.heading, witness, record)
        yield Finding(place, message, "remove this copy", edit=edit)
