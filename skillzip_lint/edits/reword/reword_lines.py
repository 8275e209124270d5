"""The few words that folding and merging write, in the language of the file."""

from typing import NamedTuple

from skillzip_lint.edits.written_lines import phrases_of
from skillzip_lint.markdown.document import Document


class Phrases(NamedTuple):
    title: str
    """Takes the procedure's letter."""
    only_when_called: str
    call: str


_BY_WORD_FOR_STEPS = {
    "steps": Phrases(
        "Procedure {}", "Follow this only where a step calls it:", "Follow [{title}](#{anchor})."
    ),
    "步骤": Phrases("子流程 {}", "仅在某个步骤调用时执行：", "执行[{title}](#{anchor})。"),
    "手順": Phrases(
        "共通手順 {}",
        "手順から呼び出されたときだけ実行します：",
        "[{title}](#{anchor})を実行します。",
    ),
}


def procedure_phrases(document: Document) -> Phrases:
    return _BY_WORD_FOR_STEPS[document.derive(phrases_of).names["list"]]
