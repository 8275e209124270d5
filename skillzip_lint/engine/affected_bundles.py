"""Which bundles a change can have broken, found without reading the others."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UnreadableError
from skillzip_lint.basics.percent_escapes import unquote
from skillzip_lint.bundle.inbound_routes import roots_by_name, routes_from_the_rest
from skillzip_lint.engine.git_change import Delta
from skillzip_lint.files.discovery import enclosing_bundle
from skillzip_lint.files.tree import Kind, Tree
from skillzip_lint.markdown.references import path_words
from skillzip_lint.rules.routing.skill_mentions import possible_skills


class Affected:
    def __init__(self, delta: Delta) -> None:
        self._delta = delta
        self._changed = sorted(delta.touched.intersection(delta.difference.old))

    @cached_property
    def changed(self) -> set[str]:
        """The bundles that hold a changed file, themselves or through a symlink."""
        linked = [link for link in self._delta.symlinks if self._leads_to_a_change(link)]
        return _bundles_of(self._delta.head, [*self._changed, *linked])

    @cached_property
    def named(self) -> set[str]:
        """Those, and the ones that pre-commit asks about although they are as they were."""
        return self.changed | _bundles_of(self._delta.head, self._delta.touched)

    @cached_property
    def former(self) -> set[str]:
        """The bundles, as they stood before, that held a changed file."""
        return _bundles_of(self._delta.base, self._changed)

    def _leads_to_a_change(self, link: str) -> bool:
        tree = self._delta.head
        if tree.own_kind(link) is not Kind.LINK or not _bundles_of(tree, [link]):
            return False
        target = paths.join(paths.parent(link), tree.link_text(link))
        return not self._changed_places.isdisjoint((target, tree.resolve(link)))

    @cached_property
    def _changed_places(self) -> set[str]:
        return {place for path in self._changed for place in (path, *paths.ancestors(path))}

    @cached_property
    def neighbours(self) -> set[str]:
        """Unchanged bundles that link to what changed, or that gained or lost a link into them."""
        if not self._changed or self._delta.roots <= self.named:
            return set()
        return {*self._linking_in(), *self._linked_to(), *self._naming_a_lost_skill()} - self.named

    def _linking_in(self) -> Iterator[str]:
        delta = self._delta
        bundles = self.former | self.changed
        loose = [
            path
            for path in self._changed
            if bundles.isdisjoint(paths.ancestors(path))
            and (path in delta.difference.deleted or paths.is_markdown(path))
        ]
        emptied = {f for path in loose for f in paths.ancestors(path) if not delta.head.kind(f)}
        targets = roots_by_name([*bundles, *loose, *emptied])
        seen = set(self.named)
        for path in filter(paths.is_markdown, delta.naming(targets, only_markdown=True)):
            root = enclosing_bundle(delta.head, paths.parent(path))
            if root is not None and root not in seen and _names(delta.head, path, root, targets):
                seen.add(root)
                yield root

    def _naming_a_lost_skill(self) -> set[str]:
        delta = self._delta
        gone = (path for path in delta.difference.deleted if paths.name(path) == paths.SKILL_FILE)
        names = {paths.name(paths.parent(path)) for path in gone}
        files = delta.naming(names, only_markdown=True) if names else []
        return _bundles_of(delta.head, [f for f in files if _names_a_skill(delta.head, f, names)])

    def _linked_to(self) -> set[str]:
        """A new route can bypass a witness, and a lost one can strand a file."""
        delta, roots = self._delta, roots_by_name(self._delta.roots - self.changed)
        before, after = (
            set(routes_from_the_rest(tree, set(), roots, self._changed))
            for tree in (delta.base, delta.head)
        )
        return _bundles_of(delta.head, [target for target, _ in before ^ after])


def _bundles_of(tree: Tree, files: Collection[str]) -> set[str]:
    found = (enclosing_bundle(tree, folder) for folder in {paths.parent(path) for path in files})
    return {root for root in found if root is not None}


def _names_a_skill(tree: Tree, path: str, names: set[str]) -> bool:
    try:
        return any(name.rpartition(":")[2] in names for _, name in possible_skills(tree.read(path)))
    except UnreadableError:
        return False


def _names(tree: Tree, path: str, root: str, targets: Mapping[str, list[str]]) -> bool:
    """Whether a file has a path to one of the targets, or into one, and not just its name."""
    try:
        words = path_words(tree.read(path))
    except UnreadableError:
        return False
    bases = (paths.parent(path), root, paths.parent(root), "")
    for word in {unquote(word) for _, word in words if "/" in word}:
        parts = word.split("/")
        for number, part in enumerate(parts, 1):
            way = "/".join(parts[:number])
            for target in targets.get(part, ()):
                last_two = "/" + "/".join(target.split("/")[-2:])
                if way.endswith(last_two) or any(paths.join(b, way) == target for b in bases):
                    return True
    return False
