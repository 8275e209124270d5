"""The names of a repository's skills, and the evidence that it lacks one."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, cached_property

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UnreadableError
from skillzip_lint.basics.patterns import regex
from skillzip_lint.files.discovery import find_bundles, walk
from skillzip_lint.files.gitignore import Ignores
from skillzip_lint.files.misnamed_skills import SPELLINGS
from skillzip_lint.files.tree import Kind, Tree
from skillzip_lint.rules.helpers import is_shelved
from skillzip_lint.words.route_words import HOST_PREFIXES

MIN_FAMILY = 5
MIN_FAMILY_IF_MOST = 3

_DECLARED = regex(rb"\nname:[ \t]*+[\"']?([\w:-]++)")
_CALLED_LIKE_SKILLS = frozenset(("agents", "commands"))


def _is_in_a_plugin(tree: Tree, root: str) -> bool:
    """Whether it lies in `plugins/NAME/skills/`, or in the `skills/` beside a plugin's manifest."""
    home = paths.parent(paths.parent(root))
    is_plugin = paths.name(paths.parent(home)) == "plugins" or ".claude-plugin" in tree.listing(
        home
    )
    return is_plugin and paths.name(paths.parent(root)) == "skills"


def declared_name(data: bytes) -> str:
    declared = _DECLARED.search(data)
    return declared[1].decode().rpartition(":")[2] if declared else ""


class SkillNames:
    """Each part is worked out on first use, and most runs need only the first."""

    def __init__(self, tree: Tree, declared: Mapping[str, str]) -> None:
        """`declared` has the names of the skills that were read already, by their folder."""
        self._tree, self._declared = tree, declared

    @cached_property
    def _roots(self) -> list[str]:
        return sorted(find_bundles(self._tree, Ignores(self._tree), [""]).roots)

    @cached_property
    def folders(self) -> set[str]:
        return {paths.name(root) for root in self._roots if not is_shelved(root)}

    @cached_property
    def _archived(self) -> dict[str, str]:
        return {
            paths.name(root): root
            for root in self._roots
            if "archive" in paths.parent(root) and is_shelved(root)
        }

    @cached_property
    def _plugins(self) -> set[str]:
        roots = (root for root in self._roots if _is_in_a_plugin(self._tree, root))
        return {paths.name(paths.parent(paths.parent(root))) or self._tree.name for root in roots}

    @cached_property
    def _families(self) -> Counter[str]:
        return Counter(name.partition("-")[0] for name in self.folders if "-" in name)

    def why_meant(self, written: str, speaker: str) -> str:
        """Why a name that no folder has should be of this repository, or "". `speaker` uses it."""
        plugin, _, name = written.rpartition(":")
        if name in self.folders:
            return ""
        if plugin:
            return f"its plugin `{plugin}` is here" if plugin in self._plugins else ""
        if name in self._archived:
            return f"it is archived in `{self._archived[name]}`"
        prefix, dash, _ = name.partition("-")
        size = self._families[prefix]
        is_a_family = size >= MIN_FAMILY or size >= max(MIN_FAMILY_IF_MOST, len(self.folders) / 2)
        if (
            dash
            and is_a_family
            and speaker.startswith(prefix + dash)
            and prefix not in HOST_PREFIXES
        ):
            return f"{size} skills here start with `{prefix}-`"
        return ""

    def has(self, name: str) -> bool:
        """Also as a nested skill, a name in front matter, a subagent or a command."""
        return name in self.folders or name in self._all

    @cached_property
    def _all(self) -> set[str]:
        found = set()
        is_called = cache(lambda folder: not _CALLED_LIKE_SKILLS.isdisjoint(folder.split("/")))
        for path, kind in walk(self._tree, Ignores(self._tree), set()):
            folder, _, name = path.rpartition("/")
            if name in SPELLINGS and not is_shelved(folder):
                found.add(paths.name(folder))
                with suppress(UnreadableError):
                    found.add(self._declared.get(folder) or declared_name(self._tree.read(path)))
            elif kind is Kind.LINK or is_called(folder):
                found.add(name.partition(".")[0])
        return found
