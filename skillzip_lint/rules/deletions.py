"""Words that led to a file until a change deleted or moved it. They need no other evidence."""

from collections.abc import Iterator

from skillzip_lint import paths
from skillzip_lint.bundles import roles
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.graph import Graph, is_in_link
from skillzip_lint.documents.references import document_words, mention
from skillzip_lint.rules.company import Missing
from skillzip_lint.rules.cues import Cues
from skillzip_lint.rules.excuses import may_exist


def deleted_paths(bundle: Bundle) -> Iterator[Missing]:
    before = _before(bundle)
    if not before:
        return
    graph = bundle.derive(Graph)
    shifted = {paths.join(bundle.root, before.local(path)): path for path in before.files}
    gone = {
        path: now
        for now, path in shifted.items()
        if now not in bundle.files and not may_exist(bundle, now)
    }
    names = {paths.name(path) for path in gone} - {paths.SKILL_FILE}
    for document in graph.documents if names else ():
        source = shifted.get(document.path)
        taken = {edge.reference.start for edge in graph.edges(document.path) if edge.targets}
        for start, word in document.derive(document_words) if source else ():
            if paths.name(word) not in names or start in taken or is_in_link(document, start):
                continue
            led = before.derive(Graph).resolver.mention(source or "", word)
            if led and led.path in gone:
                cues, now = Cues(document, mention(document, start, word)), gone[led.path]
                if _meant_the_file(cues, bundle.in_skill(now)):
                    yield Missing(cues, bundle.in_skill(now), now)


def _before(bundle: Bundle) -> Bundle | None:
    if bundle.past:
        return bundle.past.bundle
    return bundle.changed(dict.fromkeys(bundle.deleted, b"")) if bundle.deleted else None


def _meant_the_file(cues: Cues, local: str) -> bool:
    """A name alone may have fitted by chance, as `README.md` does. A path with a folder didn't."""
    if cues.is_made or cues.is_optional or cues.is_anothers:
        return False
    return "/" in cues.reference.text or not (cues.is_sample or roles.is_housekeeping(local))
