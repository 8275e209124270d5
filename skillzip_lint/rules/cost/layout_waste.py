from collections.abc import Iterator

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.costs.tokens import count_tokens
from skillzip_lint.bundle.findings import Edit, Finding, Stage, place_in, spliced
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.bundle.protected_files import ProtectedFiles
from skillzip_lint.edits.whitespace import layout_splices
from skillzip_lint.rules.rule import rule

MIN_TOKENS = 5


@rule("layout-waste", "cost", "warning", fix=(Stage.LAYOUT,), default=False)
def check(bundle: Bundle) -> Iterator[Finding]:
    """Table padding and hard wraps cost tokens and tell the agent nothing.

    `--fix` takes the padding out of table cells and joins wrapped lines, where the parse tree
    stays the same and the file gets cheaper. Code, quotes and line breaks that look meant stay.

    It is off by default, because a formatter such as Prettier puts both back. Turn it on with
    `extend-select = ["layout-waste"]`.
    """
    for document in bundle.derive(Graph).documents:
        splices = (
            [] if bundle.derive(ProtectedFiles).reason(document.path) else layout_splices(document)
        )
        if not splices:
            continue
        tight = spliced(document.data, 0, len(document.data), splices)
        had, has = (
            count_tokens(data, bundle.settings.tokenizer) for data in (document.data, tight)
        )
        if had - has >= MIN_TOKENS:
            yield Finding(
                place_in(document, splices[0].start, splices[0].end),
                f"table padding and hard wraps cost {had - has:,} tokens in this file",
                edit=Edit(Stage.LAYOUT, tuple(splices), tokens=had - has),
                done="took out table padding and hard wraps",
            )
