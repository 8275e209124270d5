"""The text of a shared module, new or added to."""

from skillzip_lint.bundle.findings import Splice, spliced
from skillzip_lint.edits.move.section_body import Body
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.dependence import dependence_as_witness
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import own_text
from skillzip_lint.markdown.scopes import Scopes, label_of, title_of
from skillzip_lint.markdown.units import Unit, units
from skillzip_lint.words.fix_lines import MODULE_TITLES


def is_module(document: Document) -> bool:
    """Only a file that a fix made is added to: an author's own has a purpose of its own."""
    title = title_of(document)
    return bool(title and own_text(document, title) in MODULE_TITLES)


class ModuleText:
    """Rules come first, as one list and then as paragraphs. Whole sections follow."""

    def __init__(self, old: Document, additions: list[Unit | Body]) -> None:
        self._old = old
        general = old.body.children[: old.headings[1].index if len(old.headings) > 1 else None]
        self._general = [block for block in general if not old.derive(Scopes).of(block).labels]
        self.splices = self._insertions(additions)
        self.document = Document(old.path, spliced(old.data, 0, len(old.data), self.splices))
        self._rules = {
            unit.wording: unit
            for unit in units(self.document)
            if not unit.is_whole and not unit.scope.labels and not dependence_as_witness(unit)
        }
        self._sections: dict[str, list[Block]] = {}
        for heading in self.document.headings:
            self._sections.setdefault(label_of(self.document, heading), []).append(heading)

    def witness(self, place: Unit | Body) -> Unit | None:
        """What stands in for `place` here, if its new neighbours leave it fit to."""
        if isinstance(place, Unit):
            return self._rules.get(place.wording)
        headings = self._sections.get(label_of(place.document, place.heading), [])
        headings = [heading for heading in headings if heading.level == place.heading.level]
        return Unit(self.document, headings[0]) if len(headings) == 1 else None

    def _insertions(self, additions: list[Unit | Body]) -> list[Splice]:
        old = self._old
        rules = [each for each in additions if isinstance(each, Unit)]
        lists = [block for block in self._general if block.kind == "list" and not block.ordered]
        marker = old.source(lists[-1]).lstrip()[0] if lists else "-"
        items = "".join(f"\n{marker}{u.source[1:]}" for u in rules if u.block.kind == "item")
        paragraphs = "".join(f"\n\n{u.source}" for u in rules if u.block.kind != "item")
        sections = "".join(
            "\n\n" + body.document.text(body.heading.start, body.end).replace("\r\n", "\n")
            for body in additions
            if isinstance(body, Body)
        )
        texts: dict[int, str] = {}
        for block, text in (
            (lists[-1], items) if lists else (old.headings[0], items and "\n" + items),
            (self._general[-1], paragraphs),
            (old.body.children[-1], sections),
        ):
            end = len(old.data[: old.line_span(block.start, block.end)[1]].rstrip(b"\r\n"))
            texts[end] = texts.get(end, "") + text
        return [
            Splice(old.path, at, at, text.encode().replace(b"\n", old.newline))
            for at, text in sorted(texts.items())
            if text
        ]
