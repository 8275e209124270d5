"""The text that a change adds anywhere, to which a passage may have moved out of its bundle."""

from functools import cached_property

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UnreadableError
from skillzip_lint.bundle.file_roles import only_tells_of_files
from skillzip_lint.engine.changes.standing_text import StandingText
from skillzip_lint.engine.git_change import Delta
from skillzip_lint.files.tree import Tree
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.pairing import Pair
from skillzip_lint.markdown.passages import Passage, passages
from skillzip_lint.markdown.statements import Statement


class OtherFiles:
    """Only added text counts, so that a mirror that always had a rule hides no loss of it."""

    def __init__(self, delta: Delta) -> None:
        self._delta = delta
        changed = filter(paths.is_markdown, delta.difference.old)
        self._paths = sorted(path for path in changed if not only_tells_of_files(path))

    def find(self, root: str, old: Statement) -> Pair | None:
        """The statement, word for word, outside the bundle at `root`."""
        if all(paths.within(path, root) for path in self._paths):
            return None
        pair = self._added.find(old)
        return pair if pair and pair.is_same and not paths.within(pair.new[0].path, root) else None

    @cached_property
    def _added(self) -> StandingText:
        delta, added = self._delta, list[Passage]()
        was_at = {new: old for old, new in delta.difference.renamed.items()}
        for path in self._paths:
            had = {each.text for each in _passages(delta.base, was_at.get(path, path))}
            added += (each for each in _passages(delta.head, path) if each.text not in had)
        return StandingText(added)


def _passages(tree: Tree, path: str) -> list[Passage]:
    try:
        return passages(Document(path, tree.read(path))) if tree.kind(path) else []
    except UnreadableError:
        return []
