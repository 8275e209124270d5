"""The documents of a bundle that a change has edited, added, deleted or renamed."""

from collections.abc import Iterator

from skillzip_lint.bundle.bundle import Bundle, Past
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.markdown.document import Document


def edited_documents(
    bundle: Bundle, past: Past
) -> Iterator[tuple[Document | None, Document | None]]:
    """Each before and after. One that can't be read now is reported as that, and left out."""
    new = {document.path: document for document in bundle.derive(Graph).documents}
    for old in past.bundle.derive(Graph).documents:
        path = past.now_at(old.path)
        now = new.pop(path, None) or (bundle.document(path) if path in bundle.files else None)
        if path not in bundle.unreadable and not (now and now.data == old.data):
            yield old, now
    yield from ((None, document) for document in new.values())
