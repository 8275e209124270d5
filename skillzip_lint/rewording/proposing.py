"""All that `--reword` finds in a bundle, and all that it would like to ask."""

from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.findings import Finding
from skillzip_lint.rewording.asking import Ask
from skillzip_lint.rewording.folding import folds
from skillzip_lint.rewording.ledger import RULE, Ledger, rewordable
from skillzip_lint.rewording.lifting import lifts
from skillzip_lint.rewording.paraphrases import pair_questions, paraphrases
from skillzip_lint.rewording.sections import sections
from skillzip_lint.rewording.variants import merges


def restatements(bundle: Bundle) -> list[Finding]:
    """Edits that need no verdict have the first claim on a text."""
    ledger = Ledger(bundle)
    exact = [
        proposal
        for document in rewordable(bundle)
        if bundle.settings.reports(RULE, document.path)
        for transform in (folds, lifts, merges)
        for proposal in transform(ledger, document)
    ]
    return ledger.findings([*exact, *paraphrases(ledger)])


def questions(bundle: Bundle) -> list[Ask]:
    """Those whose answer could change a finding, answered or not."""
    return [*pair_questions(bundle), *(section.ask for section in bundle.derive(sections))]
