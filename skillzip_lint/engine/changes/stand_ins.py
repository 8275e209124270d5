"""The lines that a fix writes in the place of text, which are no news to a reviewer."""

from collections.abc import Iterator

from skillzip_lint.basics import paths
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.edits.split.pointers import Pointer, pointer_at
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.passages import Passage
from skillzip_lint.markdown.statements import compared_passages
from skillzip_lint.words.fix_lines import MODULE_TITLES


def authors_passages(bundle: Bundle, document: Document | None) -> list[Passage]:
    if not document:
        return []
    lines = {removal.stand_in.strip() for removal in bundle.removals} | MODULE_TITLES
    pointed = set(_in_pointers(bundle, document))
    return [
        each
        for each in document.derive(compared_passages)
        if each not in pointed and each.text not in lines
    ]


def pointed_files(bundle: Bundle) -> set[str]:
    documents = bundle.derive(Graph).documents
    return {pointer.target.path for each in documents for pointer in _pointers(bundle, each)}


def _in_pointers(bundle: Bundle, document: Document) -> Iterator[Passage]:
    """The pointers of `--split`, with the titles and quotes that the moved text bears out."""
    owners = {
        inner: pointer
        for pointer in _pointers(bundle, document)
        for block in pointer.blocks
        for inner in document.blocks_in(block.start, block.end)
    }
    for passage in document.derive(compared_passages) if owners else ():
        owner = owners.get(passage.block)
        if owner and (passage.block is owner.line or owner.says(passage.text)):
            yield passage


def _pointers(bundle: Bundle, document: Document) -> Iterator[Pointer]:
    if paths.name(document.path) != paths.SKILL_FILE:
        return
    blocks = [
        inner
        for block in document.body.children
        for inner in (block.children if block.kind == "list" else [block])
    ]
    heading = None
    for index, block in enumerate(blocks):
        if block.kind == "heading":
            heading = block
        elif heading and (pointer := pointer_at(bundle, document, heading, blocks, index)):
            yield pointer
