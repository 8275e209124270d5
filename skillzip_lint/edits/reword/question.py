"""A question for a judge, with what the judge is shown."""

from typing import NamedTuple

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Place
from skillzip_lint.files.formats.verdicts_file import Question, Verdicts, read_verdicts


class Ask(NamedTuple):
    question: Question
    shown: dict[str, str]
    """All that is sent to a model."""
    places: tuple[Place, ...] = ()


def pair_ask(question: Question, places: tuple[Place, ...] = ()) -> Ask:
    shown: dict[str, str] = {}
    for name, passage in zip(("first", "second"), question.about, strict=True):
        shown |= {name: passage.text, f"{name}_scope": " > ".join(passage.scope)}
    return Ask(question, shown, places)


def verdicts(bundle: Bundle) -> Verdicts:
    """Read through the bundle's tree, so that the cache knows what a result rests on."""
    return read_verdicts(bundle.tree)
