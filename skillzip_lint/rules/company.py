"""The paths of a document that lead nowhere, and what the rest of it says about them."""

from bisect import bisect_left
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from skillzip_lint import paths
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.graph import Edge, Graph
from skillzip_lint.bundles.resolver import USUAL_FOLDERS, split_variable
from skillzip_lint.bundles.roles import is_script
from skillzip_lint.config.settings import Severity
from skillzip_lint.documents.blocks import Block
from skillzip_lint.documents.document import Document
from skillzip_lint.documents.references import document_words
from skillzip_lint.patterns import regex
from skillzip_lint.rules.cues import Cues
from skillzip_lint.rules.evidence import EXTENSION, MADE_UP

_CHANGES_FOLDER = regex(
    rb"(?m)(?:^[ \t$]{0,12}|&& |; |[(`])(?:cd|pushd|git clone|WORKDIR) (?!\S{0,80}(?i:skill))"
)
_SOURCE_TREE = regex(r"(?:\./)?(?:src|tests?|docs|packages|lib|configs?|examples|blocks)/\S*\.\w+$")
_INNER_FOLDER = regex(r"(\.?\w[\w-]*)/(references?)/")
_OPENS_ITEM = regex(rb"\s{0,12}(?:[-+*|]|\d{1,3}\.) {0,3}[*`]{0,3}")
MAX_PROJECT_PATHS = 2


class Missing(NamedTuple):
    cues: Cues
    text: str
    """The path without what stands for the skill's folder."""
    path: str
    anchored: bool
    """The skill's folder is spelled out in front of it."""

    severity: Severity = "error"

    @property
    def folder(self) -> str:
        """The first of its folders, or ""."""
        return self.text.partition("/")[0] if "/" in self.text else ""


class Company:
    def __init__(self, bundle: Bundle, document: Document) -> None:
        self.bundle, self.document = bundle, document
        self.skill = bundle.owner(document.path)
        self.is_entry = paths.name(document.path) == paths.SKILL_FILE
        self._edges = bundle.derive(Graph).edges(document.path)
        self.missing = [
            self._missing(edge)
            for edge in self._edges
            if edge.resolution.how == "missing"
            and not edge.is_link
            and EXTENSION.search(edge.reference.text)
        ]

    def _missing(self, edge: Edge) -> Missing:
        cues = Cues(self.document, edge.reference)
        variable, text = split_variable(edge.reference.text.lstrip("@").replace("\\_", "_"))
        head, own, rest = f"/{text}".rpartition(f"/{self.bundle.folder_name(self.skill)}/")
        is_installed = "skills" in head.split("/")[-2:] or ("skills/" in head and is_script(rest))
        if own and (is_installed or rest.startswith(USUAL_FOLDERS)):
            return Missing(cues, rest, paths.join(self.skill, rest), is_installed)
        if variable or text.startswith("../"):
            return Missing(cues, text, edge.resolution.path, bool(variable))
        return Missing(cues, text.removeprefix("./"), paths.join(self.skill, text), False)

    def _is_found(self, edge: Edge) -> bool:
        return len(edge.targets) == 1 and self.bundle.holds(edge.targets[0])

    @cached_property
    def found(self) -> Counter[str]:
        """How many of the skill's files it names in each folder."""
        files = {edge.targets[0] for edge in self._edges if self._is_found(edge)}
        return Counter(self.bundle.in_skill(path).partition("/")[0] for path in files)

    @cached_property
    def lost(self) -> Counter[str]:
        """How many files that don't exist it names in each folder."""
        folders = {
            each.text: each.folder
            for each in self.missing
            if each.folder and not (MADE_UP.search(each.text) or each.cues.is_anothers)
        }
        return Counter(folders.values())

    @cached_property
    def mentions(self) -> Counter[str]:
        """How often it has each file name."""
        return Counter(paths.name(word) for _, word in self.document.derive(document_words))

    @cached_property
    def placed_elsewhere(self) -> set[str]:
        """The paths that some sentence puts in a repository or project."""
        return {each.text for each in self.missing if each.folder and each.cues.is_elsewhere}

    @cached_property
    def names_with_a_folder(self) -> set[str]:
        return {paths.name(word) for _, word in self.document.derive(document_words) if "/" in word}

    @cached_property
    def inner_folders(self) -> set[str]:
        """The folders that it shows inside a folder of the project, as `notes/reference/`."""
        found = (_INNER_FOLDER.match(word) for _, word in self.document.derive(document_words))
        beside = self.bundle.tree.listing(paths.parent(self.skill))
        return {each[2] for each in found if each and each[1] not in beside}

    @cached_property
    def installs_a_clone(self) -> bool:
        return b"git clone" in self.document.data or b"git+http" in self.document.data

    @cached_property
    def is_about_a_project(self) -> bool:
        if self.installs_a_clone:
            return True
        words = {word for _, word in self.document.derive(document_words)}
        return sum(1 for word in words if _SOURCE_TREE.match(word)) > MAX_PROJECT_PATHS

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
        if not listing or self._openers[listing, False] != 1:
            return False
        entries = (
            len(listing.children) or self.document.data.count(b"\n", listing.start, listing.end) - 2
        )
        return self._openers[listing, True] >= max(entries / 2, 2)

    @cached_property
    def _openers(self) -> Counter[tuple[Block | None, bool]]:
        return Counter(
            (self._listing_opened_at(edge.reference.start), self._is_found(edge))
            for edge in self._edges
        )

    def _listing_opened_at(self, offset: int) -> Block | None:
        document = self.document
        if not _OPENS_ITEM.fullmatch(document.data, document.line_start(offset), offset):
            return None
        block = document.block_at(offset)
        return next((b for b in (block, *block.ancestors()) if b.kind in ("list", "table")), None)
