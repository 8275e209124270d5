"""The paths in code and prose whose file a change has deleted or moved."""

from collections.abc import Iterator

from skillzip_lint.basics import paths
from skillzip_lint.bundle import file_roles
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.graph import Graph, is_in_link
from skillzip_lint.markdown.references import document_words, mention
from skillzip_lint.rules.routing.missing_paths import MissingPath
from skillzip_lint.rules.routing.path_sentence import PathSentence


def deleted_paths(bundle: Bundle) -> Iterator[MissingPath]:
    """The paths that led to a file at the last commit, or at the base, and no longer do."""
    if bundle.past:
        before = bundle.past.bundle
    elif bundle.deleted:
        before = bundle.changed(dict.fromkeys(bundle.deleted, b""))
    else:
        return
    graph = bundle.derive(Graph)
    path_before = {paths.join(bundle.root, before.local(path)): path for path in before.files}
    gone = {old: now for now, old in path_before.items() if now not in bundle.files}
    names = {paths.name(path) for path in gone} - {paths.SKILL_FILE}
    for document in graph.documents:
        if not names or document.path not in path_before:
            continue
        found: dict[str, MissingPath] = {}
        resolve = before.derive(Graph).resolver.mentions_in(path_before[document.path])
        alive = {edge.reference.start for edge in graph.edges(document.path) if edge.targets}
        for start, word in document.derive(document_words):
            if paths.name(word) not in names or start in alive or is_in_link(document, start):
                continue
            led = resolve(word)
            path = gone.get(led.targets[0]) if led and led.targets else None
            reference = mention(document, start, word)
            if path and _meant(PathSentence(document, reference), bundle.in_skill(path)):
                new = MissingPath(bundle, document, bundle.in_skill(path), path)
                found.setdefault(path, new).references.append(reference)
        yield from found.values()


def _meant(sentence: PathSentence, local: str) -> bool:
    """Whether the word meant the deleted file. A bare name may have fitted by chance."""
    if sentence.is_output or sentence.is_optional or sentence.names_another_owner:
        return False
    word = sentence.reference.text.lstrip("@")
    if "/" in word and f"/{word}".endswith(f"/{local}"):
        return True
    if not paths.suffix(word):
        return False  # a command, as in `/browse`
    # A template deep in the skill has the name that its copy gets in the user's project.
    is_data = not (paths.is_markdown(local) or file_roles.is_script(local))
    is_template = is_data and file_roles.is_handed_on(local) and local.count("/") > 1
    return not (sentence.is_example or is_template or file_roles.is_housekeeping(local))
