"""Whether two files with the same bytes may be two documents all the same."""

from functools import cached_property

from skillzip_lint.basics import paths
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.file_roles import is_host_metadata, may_choose_what_ships
from skillzip_lint.bundle.graph import Edge
from skillzip_lint.bundle.plain_reading import names_a_case
from skillzip_lint.edits.remove.files_of_rules import other_text
from skillzip_lint.edits.remove.identical_files import subject_of
from skillzip_lint.edits.remove.prose import body_text, with_upstream
from skillzip_lint.edits.remove.rule_lists import RuleLists
from skillzip_lint.edits.remove.used_alone import (
    introduced,
    named_for_a_reader,
    speaks_of_itself,
    spoken_of,
    subject_spoken_of,
)
from skillzip_lint.edits.remove.witnesses import Kept
from skillzip_lint.markdown.document import Document

MIN_COPIED_FILES = 3
"""So many equal files in one folder show that the folder was copied."""
MIN_HEADINGS_OF_A_MANUAL = 4
MIN_OWN_SENTENCES = 10

ANOTHER_SUBJECT = Kept(
    "another subject",
    "its name or folder differs, so the two may only happen to be equal",
    "if they are one document, delete this one and link to the other",
)
_BESIDE_OTHER_FILES = ANOTHER_SUBJECT._replace(
    reason="each copy may speak of the scripts or data of its own skill"
)


class TwoDocuments:
    def __init__(
        self, bundle: Bundle, documents: dict[str, Document], edges_to: dict[str, list[Edge]]
    ) -> None:
        """`edges_to` has each file that has a copy."""
        self._bundle, self._documents, self._edges_to = bundle, documents, edges_to

    def told_apart(self, path: str, other: str) -> Kept | None:
        """A file that links both by other words or under other headings knows of two documents."""
        for source in sorted({edge.source for edge in self._edges_to[path]}):
            ours, theirs = (self._labels(source, each) for each in (path, other))
            if theirs and ours != theirs:
                reason = f"{self._bundle.local(source)} tells the two apart"
                return ANOTHER_SUBJECT._replace(reason=reason)
        if self._manifest:
            reason = f"{self._bundle.local(self._manifest)} may ship only one of their folders"
            return Kept("tied to its place", reason)
        if self._bundle.owner(path) != self._bundle.owner(other):
            return self._belongs_to_its_skill(path, other)
        return self._may_be_explained(path) or self._may_be_explained(other)

    @cached_property
    def _manifest(self) -> str | None:
        return next(filter(may_choose_what_ships, self._bundle.files), None)

    def _belongs_to_its_skill(self, path: str, other: str) -> Kept | None:
        """Two clients' contacts are equal until one changes. A copied library stays equal."""
        bundle, document = self._bundle, self._documents[path]
        if {bundle.owner(path), bundle.owner(other)} & self._skills_with_material:
            return _BESIDE_OTHER_FILES
        if self._contents[paths.parent(path)] != self._contents[paths.parent(other)]:
            return _BESIDE_OTHER_FILES._replace(reason="it may speak of a file beside it")
        ours, theirs = self._said_by_its_skill(path), self._said_by_its_skill(other)
        if self._is_in_a_library(path) and _are_for_different_tasks(ours, theirs):
            return (
                speaks_of_itself(document)
                or subject_spoken_of(bundle, document)
                or introduced(bundle, document)
                or introduced(bundle, self._documents[other])
            )
        if ours or theirs or not _holds_only_rules(bundle, document):
            return ANOTHER_SUBJECT._replace(reason="it may be each skill's own notes or steps")
        return self._may_be_explained(path) or self._may_be_explained(other)

    def _is_in_a_library(self, path: str) -> bool:
        """A manual among others, in a folder with a name of its own."""
        return (
            len(self._contents[paths.parent(path)]) >= MIN_COPIED_FILES
            and len(self._documents[path].headings) >= MIN_HEADINGS_OF_A_MANUAL
            and len(subject_of(self._bundle, path)) > 1
        )

    def _said_by_its_skill(self, path: str) -> set[str]:
        root = self._bundle.skill_document(path)
        return set(root.derive(body_text) if root else ())

    @cached_property
    def _contents(self) -> dict[str, dict[str, bytes | None]]:
        """The files of each folder that has a copy, without its SKILL.md."""
        found: dict[str, dict[str, bytes | None]] = {paths.parent(p): {} for p in self._edges_to}
        for path in self._bundle.files:
            if paths.parent(path) in found and paths.name(path) != paths.SKILL_FILE:
                found[paths.parent(path)][paths.name(path)] = self._bundle.read(path)
        return found

    def _may_be_explained(self, path: str) -> Kept | None:
        """A condition, or prose on the way, may say why there are two."""
        bundle, document = self._bundle, self._documents[path]
        for edge in self._edges_to[path]:
            source = self._documents[edge.source]
            if names_a_case(source.source(source.block_at(edge.reference.used_at))):
                return ANOTHER_SUBJECT._replace(reason="it is read for a case of its own")
        _, *above = with_upstream(bundle, document)
        return (
            other_text(bundle, *above)
            or spoken_of(bundle, document)
            or named_for_a_reader(bundle, document)
        )

    def _labels(self, source: str, path: str) -> set[object]:
        """The heading and the text of each link from `source` to it."""
        document = self._bundle.document(source)
        places = [e.reference.used_at for e in self._edges_to[path] if e.source == source]
        return {
            (
                document.heading_above(link.start),
                document.text(link.start, link.end).partition("]")[0].casefold(),
            )
            for link in (document.links if document else ())
            if document and any(link.start <= at < link.end for at in places)
        }

    @cached_property
    def _skills_with_material(self) -> set[str]:
        """Those with a script, a Makefile or the like, which a text can mean without naming it."""
        bundle = self._bundle
        return {
            bundle.owner(path)
            for path in bundle.files
            if not paths.is_markdown(path) and not is_host_metadata(bundle.in_skill(path))
        }


def _holds_only_rules(bundle: Bundle, document: Document) -> bool:
    lists = document.derive(RuleLists).all
    has_only_orders = all(each.is_all_orders and not each.speaks_of_itself for each in lists)
    return has_only_orders and not other_text(bundle, document)


def _are_for_different_tasks(one: set[str], other: set[str]) -> bool:
    """Skills whose sentences are much the same are one skill for two clients or servers."""
    return min(len(one - other), len(other - one)) >= max(len(one & other), MIN_OWN_SENTENCES)
