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
            if led and led.targets and led.targets[0] in gone:
                cues, now = Cues(document, mention(document, start, word)), gone[led.targets[0]]
                if _meant_the_file(missing := Missing(cues, bundle.in_skill(now), now)):
                    yield missing


def was_deleted(bundle: Bundle, path: str) -> bool:
    """For a path that leads nowhere now."""
    return bool(bundle.past.bundle.tree.kind(path)) if bundle.past else path in bundle.deleted


def _before(bundle: Bundle) -> Bundle | None:
    if bundle.past:
        return bundle.past.bundle
    return bundle.changed(dict.fromkeys(bundle.deleted, b"")) if bundle.deleted else None


def _meant_the_file(missing: Missing) -> bool:
    """A name or the end of a path may have fitted by chance. The whole path didn't."""
    cues, local = missing.cues, missing.text
    if cues.is_made or cues.is_optional or cues.is_anothers:
        return False
    is_whole = f"/{cues.reference.text.lstrip('@')}".endswith(f"/{local}")
    if is_whole and "/" in cues.reference.text:
        return True
    # A template deep in the skill has the name that its copy gets in the user's project.
    is_copied = missing.use == "data" and roles.is_handed_on(local) and local.count("/") > 1
    return not (cues.is_sample or is_copied or roles.is_housekeeping(local))
