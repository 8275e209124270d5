"""The paths of a document that lead nowhere, and what the rest of it says about them."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection
from functools import cached_property
from typing import Literal, NamedTuple

from skillzip_lint import paths
from skillzip_lint.bundles import roles
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.graph import Edge, Graph, is_in_link
from skillzip_lint.bundles.resolver import USUAL_FOLDERS, split_variable
from skillzip_lint.documents.blocks import Block
from skillzip_lint.documents.document import Document
from skillzip_lint.documents.references import Reference, document_words, mention
from skillzip_lint.patterns import regex
from skillzip_lint.rules.cues import Cues
from skillzip_lint.rules.evidence import EXTENSION, MADE_UP
from skillzip_lint.sources.tree import Kind

_CHANGES_FOLDER = regex(
    rb"(?m)(?:^[ \t$]{0,12}|&& |; |[(`])(?:cd|pushd|git clone|WORKDIR) (?!\S{0,80}(?i:skill))"
)
_SOURCE_TREE = regex(r"(?:\./)?(?:src|tests?|docs|packages|lib|configs?|examples|blocks)/\S*\.\w+$")
_INNER_FOLDER = regex(r"(\.?\w[\w-]*)/(references?)/")
_TEACHES = regex(
    r"skill|^_?template$|plugin-(?:structure|dev|creat|eval)|(?:hook|command|agent)-(?:dev|creat|writ)"
)
_OPENS_ITEM = regex(rb"\s{0,12}(?:[-+*|]|\d{1,3}\.) {0,3}[*`]{0,3}")
_NOT_SHIPPED = regex(
    r"^[/~]|[:\\@]|(?:^|/)(?:\.[^./]|SKILL\.md$|_[A-Z]+\.md)|^\w+\.(?:com|io|org|dev|ai)/|"
    r"\.(?:zip|gz|tar|bin|pt|onnx|log|env)$"
)
_ANY_PROJECTS = regex(
    r"(?i)(?:readme.*|agents|claude|gemini|contributing|changelog|security|design|product|"
    r"memory|plan|todo|spec|context|notes|index|architecture|deploy\w*|migration|install\w*|"
    r"(?:feedback|project|reference|user)_\w+)\.md|"  # the last are Claude Code's memory notes
    r"(?:build|install|setup|deploy|run|test|train|main|demo|tool|helper|script|start|release|ci|"
    r"dev|evaluate|health[-_]?check|lint|migrate|seed|__init__)\.\w+"
)
_USUAL_TYPES = frozenset(
    ".md .py .sh .js .mjs .ts .ps1 .json .yaml .yml .toml .txt .html .css .csv .tf .tex .dot "
    ".template .svg .png .pdf .docx .xlsx .pptx".split()
)
_HOST_VARIABLES = ("${CLAUDE_SKILL_DIR}", "{baseDir}")
NAME = regex(r"[A-Za-z0-9_-]+")
MAX_PROJECT_PATHS = 2
NEIGHBOURS = 6
"""On each side."""

Anchor = Literal["", "host", "variable", "installed", "named", "plugin"]
"""What stands for the skill's folder in front of a path, or for the plugin's."""


class Missing(NamedTuple):
    cues: Cues
    text: str
    """The path without its anchor."""
    path: str
    anchor: Anchor = ""

    @property
    def folder(self) -> str:
        """The first of its folders, or ""."""
        return _first_folder(self.text)

    @property
    def use(self) -> Literal["guide", "script", "data"]:
        if paths.is_markdown(self.text):
            return "guide"
        return "script" if roles.is_script(self.text) else "data"

    @property
    def has_a_common_name(self) -> bool:
        """Any project might have a file by it."""
        return bool(_ANY_PROJECTS.fullmatch(paths.name(self.text)))


def _first_folder(path: str) -> str:
    return path.partition("/")[0] if "/" in path else ""


class Company:
    def __init__(self, bundle: Bundle, document: Document) -> None:
        self.bundle, self.document = bundle, document
        self.skill = bundle.owner(document.path)
        self.beside = paths.parent(self.skill)
        self.is_entry = document.path == paths.child(self.skill, paths.SKILL_FILE)
        self._edges = bundle.derive(Graph).edges(document.path)

    @cached_property
    def missing(self) -> dict[str, list[Missing]]:
        """The mentions of each path that leads nowhere, and that a skill could ship."""
        found: dict[str, list[Missing]] = {}
        for missing in map(self._missing, self._dead_references()):
            if not (_NOT_SHIPPED.search(missing.text) or MADE_UP.search(missing.text)):
                found.setdefault(missing.text, []).append(missing)
        return found

    def _dead_references(self) -> list[Reference]:
        references = [
            edge.reference
            for edge in self._edges
            if edge.resolution.how == "missing"
            and not edge.is_link
            and EXTENSION.search(edge.reference.text)
        ]
        if self.is_entry:
            # The graph has no edge for a word that resembles nothing which the skill still has.
            document, seen = self.document, {edge.reference.start for edge in self._edges}
            references += [
                mention(document, start, word)
                for start, word in document.derive(document_words)
                if start not in seen
                and paths.suffix(word) in _USUAL_TYPES
                and not is_in_link(document, start)
            ]
        return sorted(references)

    def _missing(self, reference: Reference) -> Missing:
        cues, bundle, skill = Cues(self.document, reference), self.bundle, self.skill
        variable, text = split_variable(reference.text.lstrip("@").replace("\\_", "_"))
        head, own, rest = f"/{text}".rpartition(f"/{bundle.folder_name(skill)}/")
        is_installed = "skills" in head.split("/")[-2:] or (
            "skills/" in head and roles.is_script(rest)
        )
        is_a_clone = "/src" in head or head.startswith("/~/")  # of a project by the skill's name
        if own and (is_installed or (rest.startswith(USUAL_FOLDERS) and not is_a_clone)):
            anchor: Anchor = "installed" if is_installed else "named"
            return Missing(cues, rest, paths.join(skill, rest), anchor)
        if "PLUGIN_ROOT" in variable:
            return Missing(cues, text, paths.join(bundle.plugin_root, text), "plugin")
        if variable:
            anchor = "host" if variable.startswith(_HOST_VARIABLES) else "variable"
            return Missing(cues, text, paths.join(skill, text), anchor)
        base = paths.parent(self.document.path) if text.startswith("../") else skill
        return Missing(cues, text.removeprefix("./"), paths.join(base, text))

    def _is_found(self, edge: Edge) -> bool:
        return len(edge.targets) == 1 and self.bundle.holds(edge.targets[0])

    @cached_property
    def found(self) -> Counter[str]:
        """How many of the skill's files it names in each folder."""
        files = {edge.targets[0] for edge in self._edges if self._is_found(edge)}
        return Counter(_first_folder(self.bundle.in_skill(path)) for path in files)

    @cached_property
    def lost(self) -> Counter[str]:
        """How many files that don't exist it names in each folder."""
        return Counter(map(_first_folder, self.missing))

    @cached_property
    def _words(self) -> set[str]:
        return {word for _, word in self.document.derive(document_words)}

    @cached_property
    def spellings(self) -> Counter[str]:
        """In how many ways it writes the path of each file name."""
        return Counter(map(paths.name, self._words))

    @cached_property
    def teaches_skills(self) -> bool:
        """A guide to writing skills is full of the paths of imagined ones."""
        name = self.bundle.folder_name(self.skill).removesuffix("-skill")
        return bool(
            _TEACHES.search(name + ("" if self.is_entry else paths.name(self.document.path)))
        )

    @cached_property
    def inner_folders(self) -> set[str]:
        """The folders that it shows inside a folder of the project, as `notes/reference/`."""
        found = map(_INNER_FOLDER.match, self._words)
        beside = self.bundle.tree.listing(self.beside)
        return {each[2] for each in found if each and each[1] not in beside}

    @cached_property
    def installs_a_clone(self) -> bool:
        return b"git clone" in self.document.data or b"git+http" in self.document.data

    @cached_property
    def is_about_a_project(self) -> bool:
        if self.installs_a_clone:
            return True
        return sum(1 for word in self._words if _SOURCE_TREE.match(word)) > MAX_PROJECT_PATHS

    def is_file(self, folder: str, path: str) -> bool:
        return self.bundle.tree.kind(paths.join(folder, path)) is Kind.FILE

    def has_folder_of(self, missing: Missing) -> bool:
        folder = paths.parent(missing.path)
        return bool(missing.folder) and self.bundle.tree.kind(folder) is Kind.FOLDER

    def neighbours_with(self, missing: Missing) -> int:
        """How many of the nearest skills have a file by this path."""
        holders = self._neighbours_by_entry.get(missing.text.partition("/")[0], ())
        return sum(self.is_file(folder, missing.text) for folder in holders)

    @cached_property
    def _neighbours_by_entry(self) -> dict[str, list[str]]:
        # Skills that were made from one mould mostly have names that sort together.
        tree, found = self.bundle.tree, dict[str, list[str]]()
        names = tree.folders_in(self.beside) if self.skill else []
        at = bisect_left(names, paths.name(self.skill))
        for name in names[max(at - NEIGHBOURS, 0) : at + NEIGHBOURS + 1]:
            folder = paths.child(self.beside, name)
            for entry in tree.listing(folder):
                found.setdefault(entry, []).append(folder)
        return found

    def one_has(self, missing: Missing, names: Collection[str]) -> bool:
        """Whether a skill by one of these names, beside this one or in its bundle, has the file."""
        tree, nested = self.bundle.tree, self.bundle.derive(_skills_by_name)
        neighbours = tree.listing(self.beside)
        folders = [paths.child(self.beside, name) for name in names if name in neighbours]
        folders += [folder for name in names for folder in nested.get(name, ())]
        return any(
            folder != self.skill and self.is_file(folder, missing.text) for folder in folders
        )

    def has_left_the_skill(self, offset: int) -> bool:
        """Whether a command earlier in the section has changed the folder."""
        heading, changes = self.document.heading_above(offset), self._folder_changes
        return bisect_left(changes, heading.start if heading else 0) < bisect_left(changes, offset)

    @cached_property
    def _folder_changes(self) -> list[int]:
        return [found.start() for found in _CHANGES_FOLDER.finditer(self.document.data)]

    def is_listed_with_ours(self, offset: int) -> bool:
        """It opens an item or row, and files of the skill open most of the others."""
        listing = self._listing_opened_at(offset)
        if not listing:
            return False
        entries = (
            len(listing.children) or self.document.data.count(b"\n", listing.start, listing.end) - 2
        )
        return self._openers[listing] >= max(entries / 2, 1)

    @cached_property
    def _openers(self) -> Counter[Block | None]:
        found = filter(self._is_found, self._edges)
        return Counter(self._listing_opened_at(edge.reference.start) for edge in found)

    def _listing_opened_at(self, offset: int) -> Block | None:
        document = self.document
        if not _OPENS_ITEM.fullmatch(document.data, document.line_start(offset), offset):
            return None
        block = document.block_at(offset)
        return next((b for b in (block, *block.ancestors()) if b.kind in ("list", "table")), None)


def _skills_by_name(bundle: Bundle) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for folder in bundle.skills:
        found.setdefault(paths.name(folder), []).append(folder)
    return found
