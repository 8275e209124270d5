"""All that `--reword` finds in a bundle, and all that it would like to ask."""

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding
from skillzip_lint.edits.reword.claimed_text import RULE, Claims, rewordable
from skillzip_lint.edits.reword.fold_steps import folds
from skillzip_lint.edits.reword.judged_sections import sections
from skillzip_lint.edits.reword.lift_rules import lifts
from skillzip_lint.edits.reword.merge_guards import merges
from skillzip_lint.edits.reword.near_copies import links, near_copies
from skillzip_lint.edits.reword.paraphrases import pair_questions, paraphrases
from skillzip_lint.edits.reword.question import Ask


def restatements(bundle: Bundle) -> list[Finding]:
    """Edits that need no verdict have the first claim on a text."""
    claims = Claims(bundle)
    exact = [
        proposal
        for document in rewordable(bundle)
        if bundle.settings.reports(RULE, document.path)
        for transform in (folds, lifts, merges)
        for proposal in transform(claims, document)
    ]
    linked = links(bundle) if bundle.settings.reword else ()
    return [*claims.findings([*exact, *paraphrases(claims)]), *linked]


def questions(bundle: Bundle) -> list[Ask]:
    """Those whose answer could change a finding, answered or not."""
    return [
        *pair_questions(bundle),
        *(each.ask for each in bundle.derive(near_copies)),
        *(section.ask for section in bundle.derive(sections)),
    ]
