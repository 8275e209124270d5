"""The files that one entry needs."""

import os
from collections.abc import Collection, Iterator

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UsageError
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle import file_roles
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.entries import Contracts, Entry
from skillzip_lint.bundle.graph import Edge, Graph
from skillzip_lint.rules.reachability.loose_routes import reached_loosely

MAX_LISTED = 8

_LEGAL = regex(r"(?i)(?:^|[-_])(?:licen[cs]es?|copying|notices?|ofl)(?:$|[-_.])")
_TEST_OR_HIDDEN = regex(r"(?i)(?:^|/)(?:\.|_*tests?_*/|evals?/)")
_RUNS_SCRIPTS = regex(
    r"(?i)__init__\.py|py\.typed|requirements.*\.txt|pyproject\.toml|setup\.cfg|package\.json|"
    r"(?:ts|js)config.*\.json|go\.(?:mod|sum)|cargo\.toml|.*(?<!skillzip)\.lockb?|"
    r".*-lock\.(?:json|yaml)|\.python-version|\.nvmrc"
)


def entry_named(bundle: Bundle, folder: str, name: str | None) -> Entry:
    """`name` is relative to the skill in `folder` or to the bundle, and may be a skill's folder."""
    if paths.name(bundle.entry) != paths.SKILL_FILE:
        raise UsageError(f"{bundle.entry} must first be renamed to SKILL.md")
    entries = bundle.derive(Contracts).entries
    tried = [paths.join(base, name or paths.SKILL_FILE) for base in (folder, bundle.root)]
    for path in tried if name else tried[:1]:
        if entry := entries.get(path) or entries.get(paths.child(path, paths.SKILL_FILE)):
            return entry
    listed = ", ".join(map(bundle.local, list(entries)[:MAX_LISTED]))
    if len(entries) > MAX_LISTED:
        listed += ", …"
    is_private = any(path in bundle.files for path in tried)
    cause = "is private; declare it `public` or `conditional`" if is_private else "does not exist"
    raise UsageError(f"{name or bundle.local(tried[0])} {cause}. The entries are {listed}")


class Closure:
    def __init__(self, bundle: Bundle, entry: Entry, private: Collection[str]) -> None:
        self._private = set(private)
        self._bundle, self._graph = bundle, bundle.derive(Graph)
        self._for_agent = set(bundle.for_agent)
        self.home = bundle.owner(entry.path)
        """The folder of the skill that the entry is, or belongs to."""
        self.files: set[str] = set()
        self.lacking: set[str] = set()
        """What it leads to and can't take along: other skills, ignored and unreadable files."""
        self._follow([entry.path, *entry.context])
        self._follow(list(self._belongings()))
        self._follow(self._loosely_named())
        self.spare = set(self._within_reach_of_scripts()) - self.files - self._private
        """The files that are only kept because a script may want them."""
        self.files |= self.spare
        self.files |= set(self._accompanying()) - self._private

    def _follow(self, todo: list[str]) -> None:
        while todo:
            path = todo.pop()
            if path in self.files:
                continue
            is_shipped = path not in self._private and paths.name(path) != file_roles.SIGNATURE_FILE
            if path not in self._bundle.files or not is_shipped:
                self.lacking.add(path)
                continue
            self.files.add(path)
            todo += (
                self._from_document(path) if paths.is_markdown(path) else self._from_script(path)
            )

    def _from_document(self, path: str) -> Iterator[str]:
        bundle = self._bundle
        for edge in self._graph.edges(path):
            resolution, targets = edge.resolution, edge.targets
            if len(targets) > 1:  # a folder, less its tests and signature, or a pattern
                yield from [each for each in targets if each in self._for_agent] or targets
            elif targets:
                yield targets[0]
            elif (resolution.is_direct and resolution.path) or bundle.is_hidden(resolution.path):
                self.lacking.add(resolution.path)
            elif resolution.how == "missing" and "/" in edge.reference.text:
                self.lacking.update(self._in_neighbours(edge))

    def _in_neighbours(self, edge: Edge) -> Iterator[str]:
        """As in "see `references/x.md` of the pdf skill"."""
        bundle, beside = self._bundle, paths.parent(self._bundle.owner(edge.source))
        data = bundle.read(edge.source) or b""
        for name in bundle.tree.listing(beside):
            path = paths.join(beside, f"{name}/{edge.reference.text}")
            if os.fsencode(name) in data and bundle.tree.kind(path):
                yield path

    def _from_script(self, path: str) -> Iterator[str]:
        """A script gives bare names, and means those of its own skill before a neighbour's."""
        owner = self._bundle.owner(path)
        for group in self._graph.successors(path):
            named = [
                each
                for each in group
                if paths.name(each) not in (paths.SKILL_FILE, file_roles.SIGNATURE_FILE)
                and (len(group) == 1 or each in self._for_agent)
            ]
            for each in [each for each in named if self._bundle.owner(each) == owner] or named:
                if paths.within(each, self.home) == paths.within(path, self.home):
                    yield each
                else:  # it would stand elsewhere in the view, and a script is never rewritten
                    self.lacking.add(each)

    def _belongings(self) -> Iterator[str]:
        """What the skills of the closure must ship with, though no route need lead there."""
        bundle = self._bundle
        skills = self._skills()
        for declared, files in bundle.derive(Contracts).required.items():
            yield from files if declared.folder in {*skills, self.home} else ()
        for path in bundle.files:
            if bundle.owner(path) in skills and file_roles.is_host_metadata(bundle.in_skill(path)):
                yield path

    def _skills(self) -> set[str]:
        return {paths.parent(path) for path in self.files if paths.name(path) == paths.SKILL_FILE}

    def _loosely_named(self) -> list[str]:
        """What the text may mean without giving a path, as `unreachable-file` grants too."""
        bundle, skills = self._bundle, self._skills()
        unrouted = self._for_agent - self.files - self._graph.reachable
        rest = [path for path in bundle.files if path in unrouted and bundle.owner(path) in skills]
        return list(reached_loosely(bundle, rest, self.files)) if rest else []

    def _within_reach_of_scripts(self) -> Iterator[str]:
        """A script can build any name as it runs, so a skill that has one keeps its files."""
        bundle, skills = self._bundle, self._skills()
        usable = [path for path in bundle.files if self._is_usable(path)]
        scripted = {
            bundle.owner(path)
            for path in filter(file_roles.is_script, {*usable, *self.files})
            if path in self.files or bundle.owner(path) in skills
        }
        return (path for path in usable if bundle.owner(path) in scripted)

    def _is_usable(self, path: str) -> bool:
        """A module may have a name such as `version.py`, or lie in `vendor/`."""
        local = self._bundle.in_skill(path)
        is_code = file_roles.is_script(path) or "vendor" in local.split("/")
        is_wanted = path in self._for_agent or (is_code and not _TEST_OR_HIDDEN.search(local))
        return is_wanted and local != paths.SKILL_FILE

    def _accompanying(self) -> Iterator[str]:
        """Licences, and what scripts need in order to be imported or installed."""
        folders = {folder for path in self.files for folder in paths.ancestors(path)}
        scripts = filter(file_roles.is_script, self.files)
        of_scripts = {folder for path in scripts for folder in paths.ancestors(path)}
        for path in self._bundle.files:
            folder, name = paths.parent(path), paths.name(path)
            is_legal = folder in folders and path not in self._for_agent and _LEGAL.search(name)
            if is_legal or (folder in of_scripts and _RUNS_SCRIPTS.fullmatch(name)):
                yield path
