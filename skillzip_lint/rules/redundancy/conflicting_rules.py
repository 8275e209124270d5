from collections.abc import Iterator

from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, place_of_passage
from skillzip_lint.bundle.look_alikes import look_alikes, opposed
from skillzip_lint.markdown.differences import differences
from skillzip_lint.markdown.passages import Passage
from skillzip_lint.markdown.units import modality_of
from skillzip_lint.rules.rule import rule

# "Queries that should match" and "queries that should not" are two kinds of thing.
_DESCRIBES = regex(r"(?i)\b(?:that|which|who) (?:should|must|may|do|does|never|always)")
_OF_OPPOSITES = {"negation", "modal"}


@rule("conflicting-rules", "redundancy", "warning")
def check(bundle: Bundle) -> Iterator[Finding]:
    """The same action is required in one place and forbidden in another.

    ```markdown
    SKILL.md           Always commit the lock file with the manifest.
    references/csv.md  Never commit the lock file with the manifest.
    ```

    The two must have the same words and the same condition, be read together, and stand in
    scopes that overlap. If one is an exception to the other, say so in its sentence. Boxes to tick
    in one list are choices, not rules.

    With `--reword`, rules in different words and overlapping sections are reported too, on a
    verdict of `conflicts`.
    """
    if bundle.settings.reword:
        from skillzip_lint.edits.reword.near_copies import conflicting_sections
        from skillzip_lint.edits.reword.paraphrases import conflicts

        yield from conflicts(bundle)
        yield from conflicting_sections(bundle)
    reported = set()
    for first, second in bundle.derive(look_alikes):
        is_rule = not (_DESCRIBES.search(first.text) or _are_choices(first, second))
        kinds = {each.kind for each in differences(first, second)}
        if is_rule and opposed(first, second) and kinds <= _OF_OPPOSITES and second not in reported:
            reported.add(second)
            forbids = modality_of(second.text) == "must_not"
            where = "an earlier line" if first.path == second.path else bundle.local(first.path)
            verbs = ("forbids", "requires") if forbids else ("requires", "forbids")
            message = f"this {verbs[0]} what {where} {verbs[1]}"
            hint = "keep one, or say which case each is for"
            related = (place_of_passage(first, "the opposite rule"),)
            yield Finding(place_of_passage(second), message, hint, related)


def _are_choices(first: Passage, second: Passage) -> bool:
    return first.block.parent is second.block.parent and first.text.startswith(("[ ]", "[x]"))
