from collections.abc import Iterator

from skillzip_lint import paths
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.documents.anchors import anchors
from skillzip_lint.findings import Finding
from skillzip_lint.patterns import regex
from skillzip_lint.rules.rule import rule
from skillzip_lint.rules.shared import did_you_mean, edge_place, edges_that

_ALWAYS_VALID = regex(r"top|readme|l\d+(?:c\d+)?(?:-l\d+(?:c\d+)?)?|:~:.*|.*[{<$].*")


@rule("broken-anchor", "routing", "warning")
def check(bundle: Bundle) -> Iterator[Finding]:
    """A link's `#fragment` matches no heading or HTML id of its target.

    The section was probably renamed or removed, and the agent has to guess which one was meant.
    Anchors follow GitHub: the heading in lower case, without punctuation, with a hyphen for each
    space, and with `-1`, `-2` ... after a repeated one.
    """
    for document, edge in edges_that(bundle, "file", "skill", "parent", "repository", "case"):
        fragment, path = edge.fragment.lower().removeprefix("user-content-"), edge.resolution.path
        if not fragment or not paths.is_markdown(path) or _ALWAYS_VALID.fullmatch(fragment):
            continue
        target = bundle.target(path) if edge.targets else None
        # An unclosed fence hides headings, and is reported as itself.
        if target and fragment not in target.derive(anchors) and not target.unclosed_fence:
            where = "this file" if path == edge.source else paths.name(path)
            hint = did_you_mean(f"#{fragment}", (f"#{a}" for a in target.derive(anchors)), 70)
            message = f"{where} has no heading or id `#{edge.fragment}`"
            yield Finding(edge_place(document, edge), message, hint)
