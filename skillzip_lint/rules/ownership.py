"""Which of the paths in code and prose that lead nowhere were meant to be the skill's own."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from skillzip_lint import paths
from skillzip_lint.bundles import roles
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.graph import Edge, Graph
from skillzip_lint.bundles.resolver import PLACEHOLDER, USUAL_FOLDERS, split_variable
from skillzip_lint.documents.blocks import Block
from skillzip_lint.documents.document import Document
from skillzip_lint.documents.references import Reference, document_words
from skillzip_lint.patterns import regex
from skillzip_lint.rules.cues import Cues
from skillzip_lint.rules.evidence import EXTENSION, MADE_UP, is_template

_READING_FOLDERS = ("references", "reference")
_PROJECT_FOLDERS = frozenset(
    "src lib app docs doc test tests config configs data output outputs out build dist logs tmp "
    "cache components models tools bin skills agents commands hooks memory reports".split()
)
_PROJECT_DOCUMENT = regex(
    r"(?i)(?:readme.*|agents|claude|gemini|contributing|changelog|security|design|product|skill|"
    r"memory|plan|todo|spec|context|notes|index|architecture|deploy\w*|migration|install\w*)\.md"
)
_ANY_PROJECTS_SCRIPT = regex(
    r"(?:build|install|setup|deploy|run|test|train|main|demo|tool|helper|script|start|release|"
    r"dev|lint|migrate|seed|__init__)\.\w+"
)
_CHANGES_FOLDER = regex(
    rb"(?m)(?:^[ \t$]*|&& |; |[(`])(?:cd|pushd|git clone|WORKDIR) (?!\S*(?i:skill))"
)
_SOURCE_TREE = regex(r"(?:\./)?(?:src|tests?|docs|packages|lib|configs?|examples|blocks)/\S*\.\w+$")
_GUIDE = regex(r"[a-z0-9]+(?:-[a-z0-9]+)+\.md")
_GUIDE_FOLDER = regex(r"(?:checklist|example|guide|protocol|prompt|rubric|standard|workflow)s")
_DOWNLOADED = (".zip", ".gz", ".tar", ".bin", ".pt", ".onnx")
MAX_STRANGERS = 2
"""A document that names more files of a source tree than this is about some project."""


class Missing(NamedTuple):
    cues: Cues
    text: str
    """The path without what stands for the skill's folder."""
    path: str
    anchored: bool
    """The skill's folder is spelled out in front of it."""


def missing_paths(bundle: Bundle) -> list[Missing]:
    """Each mention of a file that the bundle should have, and hasn't."""
    found = [
        (owners, missing)
        for document in bundle.derive(Graph).documents
        if bundle.holds(bundle.files[document.path])  # a mirror is checked where it lives
        for owners in [_Owners(bundle, document)]
        for missing in owners.candidates
    ]
    meant = [missing for owners, missing in found if owners.is_ours(missing)]
    # A document says that a file is an output, or another's, where it first names it.
    names = {paths.name(missing.path) for missing in meant}
    firsts = {(each.cues.document, paths.name(each.path)): each for _, each in reversed(found)}
    excused = {name for (_, name), first in firsts.items() if name in names and _excuses(first)}
    return [
        missing
        for missing in meant
        if paths.name(missing.path) not in excused
        and not bundle.is_hidden(missing.path)
        and not bundle.ignores.covers(missing.path, bundle.root)
    ]


def is_meant_path(bundle: Bundle, document: Document, edge: Edge) -> bool:
    return (document.path, edge.reference.start) in bundle.derive(_places)


def _places(bundle: Bundle) -> set[tuple[str, int]]:
    found = bundle.derive(missing_paths)
    return {(each.cues.document.path, each.cues.reference.start) for each in found}


def _excuses(missing: Missing) -> bool:
    return missing.cues.is_made or missing.cues.is_anothers


class _Owners:
    """The evidence that one document gives."""

    def __init__(self, bundle: Bundle, document: Document) -> None:
        self._bundle, self._document = bundle, document
        self._skill = bundle.owner(document.path)
        self._edges = bundle.derive(Graph).edges(document.path)
        self._is_entry = paths.name(document.path) == paths.SKILL_FILE

    @cached_property
    def candidates(self) -> list[Missing]:
        return [
            self._missing(edge.reference, edge.resolution.path)
            for edge in self._edges
            if edge.resolution.how == "missing"
            and not edge.is_link
            and EXTENSION.search(edge.reference.text)
        ]

    def _missing(self, reference: Reference, looked_for: str) -> Missing:
        cues = Cues(self._document, reference)
        variable, text = split_variable(reference.text.lstrip("@").replace("\\_", "_"))
        head, own, rest = f"/{text}".rpartition(f"/{self._bundle.folder_name(self._skill)}/")
        is_installed = head.endswith("/skills")
        if own and (is_installed or (rest.startswith(USUAL_FOLDERS) and _is_variable(head))):
            return Missing(cues, rest, paths.join(self._skill, rest), is_installed)
        if variable or text.startswith("../"):
            return Missing(cues, text, looked_for, bool(variable))
        return Missing(cues, text.removeprefix("./"), paths.join(self._skill, text), False)

    def is_ours(self, missing: Missing) -> bool:
        cues, text, bundle = missing.cues, missing.text, self._bundle
        first, slash, _ = text.partition("/")
        if missing.anchored:
            fits = self._is_shipped_kind(missing)
        elif cues.reference.form == "front-matter":
            fits = cues.before.rpartition("license:")[1] != "" and text.startswith("LICENSE")
        elif not slash:
            fits = self._is_bare_name_ours(missing)
        elif first == "..":
            fits = paths.is_markdown(text) and self._is_in_a_skill(missing.path)
        elif first in _READING_FOLDERS:
            fits = paths.is_markdown(text) or self._is_entry or self._has_folder(missing)
        else:
            fits = self._is_shared_folder_ours(missing)
        return (
            fits
            and not (
                MADE_UP.search(text)
                or PLACEHOLDER.search(text)
                or "/." in f"/{text}".replace("/..", "")
            )
            and not roles.is_housekeeping(bundle.in_skill(self._document.path))
            and (missing.anchored or not is_template(bundle, self._document.path))
            and (self._is_entry or cues.directs or first == "..")
            and not cues.is_shown_not_meant
            and (missing.anchored or cues.sends_to or not self._teaches_skills(missing))
            and not self._is_another_skills(missing)
        )

    def _is_shipped_kind(self, missing: Missing) -> bool:
        """Skills also keep their state, logs and the user's settings in their own folder."""
        if missing.text.startswith(USUAL_FOLDERS) or roles.is_script(missing.text):
            return paths.suffix(missing.text) not in (".log", ".env")
        return missing.cues.reference.text.startswith("@") or (
            paths.is_markdown(missing.text)
            and missing.text.partition("/")[0] not in _PROJECT_FOLDERS
        )

    def _is_bare_name_ours(self, missing: Missing) -> bool:
        name, cues = missing.text, missing.cues
        if not self._is_entry or cues.block.kind == "code" or _PROJECT_DOCUMENT.fullmatch(name):
            return False
        is_distinct = "-" in name or "_" in name
        if not (
            (cues.is_bundled and is_distinct)
            or (paths.is_markdown(name) and cues.sends_to)
            or (_GUIDE.fullmatch(name) and cues.is_read_for)
            or ((is_distinct or not name.endswith(".json")) and self._is_listed_with_ours(cues))
        ):
            return False
        words = self._document.derive(document_words)
        return not cues.is_elsewhere and not (
            any(word.endswith("/" + name) for _, word in words)
            or any(other.endswith(" " + name.lower()) for other in self._bundle.by_name)
            or any(name in self._bundle.tree.listing(f) for f in paths.ancestors(self._skill))
        )

    def _is_listed_with_ours(self, cues: Cues) -> bool:
        """It opens an item or row, and files of the skill open all the others that name one."""
        listing = _listing_opened(cues)
        if listing is None:
            return False
        opening = [
            bool(edge.targets) and self._bundle.holds(edge.targets[0])
            for edge in self._edges
            if listing.start <= edge.reference.start < listing.end
            and _listing_opened(Cues(self._document, edge.reference)) is listing
        ]
        return opening.count(False) == 1 and opening.count(True) >= 2

    def _is_shared_folder_ours(self, missing: Missing) -> bool:
        """A folder such as `scripts/` or `assets/`, which the user's project may have too."""
        cues, text, first = missing.cues, missing.text, missing.text.partition("/")[0]
        has_folder = self._has_folder(missing)
        if not (has_folder or self._may_have_been_alone(missing)) or text.endswith(_DOWNLOADED):
            return False
        found, lost = self._tally[first, True], self._tally[first, False]
        if cues.is_argument and not (
            self._is_entry and found >= 3 * lost and cues.block.language != ""
        ):
            return False
        if paths.is_markdown(text) and first == "scripts" and not cues.is_to_read:
            return False
        if cues.is_bundled or (cues.sends_to and not cues.is_elsewhere):
            return True
        same = (
            [cues] if cues.directs else [each.cues for each in self.candidates if each.text == text]
        )
        if (
            any(each.is_elsewhere for each in same)
            or self._has_left_the_skill(cues)
            or _ANY_PROJECTS_SCRIPT.fullmatch(paths.name(text))
        ):
            return False
        if first in _PROJECT_FOLDERS or not self._is_entry:
            return has_folder and found > lost
        if has_folder and (found >= lost or paths.is_markdown(text)):
            return True
        return lost == 1 and (paths.is_markdown(text) or self._strangers <= MAX_STRANGERS)

    def _has_folder(self, missing: Missing) -> bool:
        return paths.parent(missing.path) in self._bundle.folders

    def _may_have_been_alone(self, missing: Missing) -> bool:
        """A folder goes with its last file."""
        folder, _, name = missing.text.partition("/")
        if not self._is_entry or "/" in name:
            return False
        return f"{folder}/" in USUAL_FOLDERS or bool(
            _GUIDE_FOLDER.fullmatch(folder) and _GUIDE.fullmatch(name) and missing.cues.directs
        )

    def _has_left_the_skill(self, cues: Cues) -> bool:
        """A command of this section has changed the folder."""
        heading = self._document.heading_above(cues.reference.start)
        start = heading.start if heading else 0
        return bool(_CHANGES_FOLDER.search(self._document.data, start, cues.reference.start))

    @cached_property
    def _tally(self) -> Counter[tuple[str, bool]]:
        """How many different paths into each folder are the skill's, and how many are missing."""
        found = {
            self._bundle.in_skill(edge.targets[0])
            for edge in self._edges
            if len(edge.targets) == 1 and self._bundle.holds(edge.targets[0])
        }
        lost = {
            each.text
            for each in self.candidates
            if "/" in each.text and not (MADE_UP.search(each.text) or each.cues.is_anothers)
        }
        return Counter((text.partition("/")[0], text in found) for text in found | lost)

    @cached_property
    def _strangers(self) -> int:
        words = {word for _, word in self._document.derive(document_words)}
        return sum(1 for word in words if _SOURCE_TREE.match(word))

    def _teaches_skills(self, missing: Missing) -> bool:
        """A guide to writing skills is full of the paths of imagined ones."""
        names = self._bundle.folder_name(self._skill) + paths.name(self._document.path)
        first = missing.text.partition("/")[0]
        found, lost = self._tally[first, True], self._tally[first, False]
        return "skill" in names and (lost > max(found, 1) or not self._is_entry)

    def _is_in_a_skill(self, path: str) -> bool:
        tree = self._bundle.tree
        return bool(tree.kind(paths.parent(path))) and any(
            paths.SKILL_FILE in tree.listing(folder) for folder in paths.ancestors(path)
        )

    def _is_another_skills(self, missing: Missing) -> bool:
        """A skill that is named close by has a file at this path, or the plugin has."""
        tree, block = self._bundle.tree, missing.cues.block
        written = missing.cues.reference.text
        if missing.anchored and not (written.startswith(("<", "{")) and "baseDir" not in written):
            return False  # only a placeholder can stand for some other skill's folder
        start = missing.cues.reference.start
        near = self._document.text(max(start - 300, 0), min(block.end, start + 200))
        return any(
            (missing.anchored or paths.name(folder) in near)
            and tree.kind(paths.join(folder, missing.text))
            for folder in self._other_skills()
        )

    def _other_skills(self) -> Iterator[str]:
        beside = paths.parent(self._skill)
        neighbours = (paths.child(beside, name) for name in self._bundle.tree.listing(beside))
        return (each for each in (*neighbours, *self._bundle.skills) if each != self._skill)


def _is_variable(head: str) -> bool:
    return not head or bool(PLACEHOLDER.fullmatch(paths.name(head)))


def _listing_opened(cues: Cues) -> Block | None:
    """The list or table, if the path is the first thing in one of its items or rows."""
    block = cues.block
    line = cues.document.text(cues.document.line_start(cues.reference.start), cues.reference.start)
    if line.strip("-+*|`[0123456789. \t") or not line.strip("*`[ \t"):
        return None
    return next(
        (each for each in (block, *block.ancestors()) if each.kind in ("list", "table")), None
    )
