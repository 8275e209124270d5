"""From a path as it is written to the files that it means."""

import re
from collections.abc import Callable, Container
from functools import cache, cached_property, lru_cache, partial
from typing import Literal, NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.basics.percent_escapes import unquote
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.files.discovery import has_skill
from skillzip_lint.files.misnamed_skills import skill_file
from skillzip_lint.files.tree import Kind

How = Literal[
    "file",  # from the folder of the file that it stands in
    "skill",  # from the skill's root
    "parent",  # from the root of a skill around this one
    "repository",  # from the top of the repository or the plugin
    "name",  # the end of a file's path
    "pattern",
    "case",
    "missing",
    "escapes",
]

_SKILL_VARIABLE = regex(
    r"(?i)(?:\$\{?|\{\{?|<|%)\s*(?:base_?dir|(?:(?:claude|hermes|codex|this|current|local|the|"
    r"path[-_ ]to)[-_ ])*skill(?:[-_ ]?(?:dir|directory|root|path|base|folder|home))*)"
    r"\s*[}>%]*(?=/)|(?-i:(?:CLAUDE_)?SKILL_(?:DIR|ROOT|PATH))(?=/)"
)
_PLUGIN_VARIABLE = regex(r"\$\{?(?:CLAUDE|CODEX|CURSOR)_PLUGIN_ROOT\}?(?=/)")
PLACEHOLDER = regex(r"\$\{[^}]*\}|\$\w+|\{\{*+[^{}]*\}+|<[^<>]*>|\*\**|%s")
_PLACEHOLDER_STARTS = frozenset("${<*%")
_LEADING_DOTS = regex(r"^(?:\.{1,2}/)+")
_SOME_NAME, _EXTENSION = regex(r"\w\w"), regex(r"\.\w+$")
_DIRECT: tuple[How, ...] = ("file", "skill", "parent", "repository")
MAX_PLACEHOLDERS = 4
USUAL_FOLDERS = ("references/", "reference/", "scripts/", "assets/", "templates/", "resources/")
_SHIPPED_SUFFIXES = (".py", ".sh", ".js", ".mjs", ".json", ".yaml", ".txt", ".html")


class Resolution(NamedTuple):
    how: How
    path: str
    """The file or folder that was found, or else the one that was looked for."""
    targets: tuple[str, ...] = ()
    """The files that it leads to."""
    anchored: bool = False
    """It was written behind a variable for the skill's or the plugin's folder."""

    @property
    def is_direct(self) -> bool:
        """Whether the path, as written, is that of something that exists."""
        return self.how in _DIRECT


@lru_cache(maxsize=4096)
def split_link(destination: str) -> tuple[str, str]:
    """The path and the fragment of a link, decoded."""
    path, _, fragment = destination.partition("#")
    return unquote(path.partition("?")[0]), unquote(fragment)


def split_variable(text: str) -> tuple[str, str]:
    """A leading variable for the skill's or plugin's folder, with its slash, and the rest."""
    found = text[:1] in "${<%SC" and (_SKILL_VARIABLE.match(text) or _PLUGIN_VARIABLE.match(text))
    return (text[: found.end() + 1], text[found.end() + 1 :]) if found else ("", text)


class Resolver:
    """Generous about what counts as a route: rules decide which misses are faults."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle, self._tree = bundle, bundle.tree
        self._links: dict[tuple[str, str], Resolution] = {}
        self._mentions: dict[str, Callable[[str], Resolution | None]] = {}
        self._patterns: dict[tuple[str, str], tuple[str, ...]] = {}
        self._own_bases = cache(self._find_own_bases)
        self._wider_bases = cache(self._find_wider_bases)
        self._listed = cache(self._list)

    def link(self, source: str, text: str) -> Resolution:
        if not text:
            return Resolution("file", source, (source,))
        key = (paths.parent(self._bundle.files.get(source, source)), text)
        if key not in self._links:
            found = self._lookup(source, text, ())
            if found.how == "missing":
                found = self._respelled(source, text) or self._templated(source, text) or found
            self._links[key] = found
        return self._links[key]

    def mention(self, source: str, word: str) -> Resolution | None:
        """None for a word that can't be about this repository's files."""
        return self.mentions_in(source)(word)

    def mentions_in(self, source: str) -> Callable[[str], Resolution | None]:
        """`mention` for one file. The references of one folder share their answers."""
        key = source if self._bundle.is_skill_file(source) else paths.parent(source)
        if key not in self._mentions:
            self._mentions[key] = cache(partial(self._mention, source))
        return self._mentions[key]

    def _mention(self, source: str, written: str) -> Resolution | None:
        word = written.lstrip("@")
        if "\\" in word:
            word = word.replace("\\_", "_").replace("\\", "/")
        first, slash, _ = word.partition("/")
        name = paths.fold(word.rstrip("/").rpartition("/")[2] if slash else word)
        templated = not _PLACEHOLDER_STARTS.isdisjoint(word) and PLACEHOLDER.search(word)
        if not word.strip("./") or not (
            templated
            or name in self._known_names
            or name.endswith(".md")
            or (slash and (self._may_start(first) or "skills/" in word or "/scripts/" in word))
            or (
                not slash
                and name.endswith(_SHIPPED_SUFFIXES)
                and self._bundle.is_skill_file(source)
            )
        ):
            return None
        found = self._lookup(source, word, self._wider_bases(source))
        if found.how != "missing":
            return found
        if templated and (pattern := self._templated(source, word)):
            return pattern
        return self._respelled(source, word) or self._by_name(source, word, found) or found

    @cached_property
    def _known_names(self) -> set[str]:
        return {*self._bundle.by_name, *(paths.fold(paths.name(f)) for f in self._bundle.folders)}

    @cached_property
    def _known_starts(self) -> tuple[Container[str], ...]:
        """First parts that can begin a path into this bundle or one of thousands beside it."""
        usual = {".", "..", *(folder.rstrip("/") for folder in USUAL_FOLDERS)}
        beside = self._tree.listing(paths.parent(self._bundle.root))
        return {*usual, *map(paths.name, self._bundle.folders)}, beside, self._tree.listing("")

    def _may_start(self, first: str) -> bool:
        own, beside, top = self._known_starts
        return first in own or first in beside or first in top

    def _bases(self, source: str, text: str) -> tuple[list[tuple[How, str]], str, bool]:
        variable, rest = split_variable(text)
        if variable and _PLUGIN_VARIABLE.match(variable):
            # Without a manifest, the marketplace may make the skill's own folder the plugin.
            plugin = self._bundle.plugin_root
            is_sure = "plugin.json" in self._tree.listing(paths.child(plugin, ".claude-plugin"))
            own: list[tuple[How, str]] = [] if is_sure else [("skill", self._bundle.root)]
            return [("repository", plugin), *own], rest, True
        if text.startswith("/"):
            return [("repository", "")], text.lstrip("/"), False
        return [*self._own_bases(source, bool(variable))], rest, bool(variable)

    def _find_own_bases(self, source: str, variable: bool) -> list[tuple[How, str]]:
        bundle = self._bundle
        owner = bundle.owner(source) if bundle.holds(source) else paths.parent(source)
        bases: list[tuple[How, str]] = [("skill", owner)]
        real = bundle.files.get(source, source)
        if variable and real != source and paths.name(real) == paths.SKILL_FILE:
            bases.append(("skill", paths.parent(real)))
        if not variable:
            bases[:0] = [("file", paths.parent(each)) for each in dict.fromkeys((source, real))]
        while owner != bundle.root and bundle.holds(owner):
            owner = bundle.owner(owner)
            bases.append(("parent", owner))
        return bases

    def _find_wider_bases(self, source: str) -> tuple[str, ...]:
        beside = paths.parent(self._bundle.owner(source))
        return tuple(dict.fromkeys(("", self._bundle.plugin_root, beside)))

    def _lookup(self, source: str, text: str, wider: tuple[str, ...]) -> Resolution:
        bases, rest, anchored = self._bases(source, text)
        wanted = paths.join(bases[0][1], rest)
        # A bare `README.md` or `scripts/` is far more often the user's than the repository's.
        if not anchored and "/" in rest.removeprefix("./").rstrip("/") and rest[:3] != "../":
            bases += [("repository", base) for base in wider]
        for how, base in bases:
            path = paths.join(base, rest)
            targets = self._targets(path)
            if targets is not None:
                return Resolution(how, path, targets, anchored)
        escapes = self._tree.bounded and paths.escapes(self._tree.resolve(wanted) or wanted)
        return Resolution("escapes" if escapes else "missing", wanted, (), anchored)

    def _targets(self, path: str) -> tuple[str, ...] | None:
        bundle = self._bundle
        if path in bundle.files:
            return (path,)
        if path in bundle.folders and path not in bundle.skills:
            return bundle.folders[path]
        if path in bundle.escaping:
            return ()
        kind = self._tree.kind(path)
        if kind is Kind.FOLDER:
            folder = self._tree.resolve(path) or ""
            return (skill_file(self._tree, folder),) if has_skill(self._tree, folder) else ()
        return (self._tree.resolve(path) or path,) if kind is Kind.FILE else None

    def _respelled(self, source: str, text: str) -> Resolution | None:
        bases, rest, anchored = self._bases(source, text)
        for _, base in bases:
            path = self._tree.respell(paths.join(base, rest))
            if path is not None and (targets := self._targets(path)) is not None:
                return Resolution("case", path, targets, anchored)
        return None

    def _by_name(self, source: str, word: str, missed: Resolution) -> Resolution | None:
        """Files that the word names without giving a path that works as it stands."""
        bundle = self._bundle
        parts = [part for part in split_variable(word)[1].split("/") if part not in ("", ".", "..")]
        if not parts:
            return None
        named = bundle.by_name.get(paths.fold(parts[-1]), [])
        if len(parts) == 1 and parts[0] == paths.SKILL_FILE:
            return None
        if word.endswith("/") or not named:
            named = self._folders_by_name.get(parts[-1], [])
        tail = "/" + "/".join(parts)
        fits = [path for path in named if f"/{path}".endswith(tail) and not missed.anchored]
        for path in named:  # an installed path, or one behind a variable that we don't know
            local = "/" + bundle.in_skill(path)
            head = tail.removesuffix(local)
            skill = bundle.folder_name(bundle.owner(path))
            if head != tail and (
                paths.name(head) in (skill, bundle.name) or PLACEHOLDER.search(paths.name(head))
            ):
                fits.append(path)
        if not fits:
            return None
        own = [path for path in fits if bundle.owner(path) == bundle.owner(source)] or fits
        targets = tuple(dict.fromkeys(t for path in own for t in bundle.folders.get(path, (path,))))
        return Resolution("name", own[0], targets, missed.anchored)

    @cached_property
    def _folders_by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for folder in self._bundle.folders:
            if folder not in self._bundle.skills:
                found.setdefault(paths.name(folder), []).append(folder)
        return found

    def _templated(self, source: str, text: str) -> Resolution | None:
        """The files that a glob or a name with a placeholder can stand for."""
        rest = _LEADING_DOTS.sub("", split_variable(text)[1])
        literal = PLACEHOLDER.split(rest)
        if not 1 < len(literal) <= MAX_PLACEHOLDERS + 1 or "\0" in rest:
            return None
        # `*.md` or `<dir>/<name>.json` is about any file at all.
        if not _SOME_NAME.search(_EXTENSION.sub("", "".join(literal))):
            return None
        owner = self._bundle.owner(source)
        if (owner, rest) not in self._patterns:
            self._patterns[owner, rest] = self._matching(owner, literal)
        targets = self._patterns[owner, rest]
        return Resolution("pattern", paths.join(owner, rest), targets) if targets else None

    def _list(self, owner: str) -> str:
        """A skill's paths as one text, which is searched much faster than a list."""
        files = self._bundle.folders.get(owner, self._bundle.files)
        return "".join([f"/{path}\0" for path in files])

    def _matching(self, owner: str, literal: list[str]) -> tuple[str, ...]:
        longest, listed = max(literal, key=len), self._listed(owner)
        candidates, at = [], listed.find(longest)
        while at >= 0:
            end = listed.find("\0", at)
            candidates.append(listed[listed.rfind("\0", 0, at) + 1 : end] + "/")
            at = listed.find(longest, end + 1)
        if not candidates:
            return ()
        pattern = re.compile("/" + ".*?".join(map(re.escape, literal)).strip("/") + "/")
        start = len(paths.parent(owner)) + bool(paths.parent(owner))
        return tuple(path[1:-1] for path in candidates if pattern.search(path, start))
