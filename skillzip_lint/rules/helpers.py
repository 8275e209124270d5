"""What several rules need."""

from collections.abc import Collection, Iterator
from functools import lru_cache

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.entries import Contracts, Declared
from skillzip_lint.bundle.file_roles import Role, file_role
from skillzip_lint.bundle.findings import Edit, Place, Splice, Stage, place_in, place_of_text
from skillzip_lint.bundle.graph import Edge, Graph
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.front_matter_parser import FrontMatter

MAX_RELATED = 5

MAX_HINT_COMPARISONS = 1_000_000

_NAME_TO_FILL_IN = regex(rb"\nname: *+[\"']?[\w-]*+\{\{")
_TEACHES_SKILLS = regex(r"skill|(?:plugin|hook|command|agent)-(?:structure|dev|creat|writ|eval)")
_MAKES_A_SKILL = regex(r"(?:^|-)(?:create|write|make|build|add|new)-(?:a-)?skill$")
_SHELVED = regex(
    r"(?:^|/)(?:[._]archived?|archived-skills|(?<!plugins/)archived?(?=/[^/]+/)|\.evals|"
    r"[\w-]+-workspace/(?:iteration-\d+|[\w-]*snapshot[\w-]*))/|"
    r"(?i:(?:^|/)(?:[_.]?(?:skill[-_]?)?(?:template|tpl|skeleton)|(?:template|example)[-_]skill|"
    r"skill[-_]name|invalid)/SKILL\.md$)"
)
"""Archives, what evals left behind, skeletons for new skills, and samples of what is wrong."""


@lru_cache(maxsize=64)
def is_shelved(skill: str) -> bool:
    return bool(_SHELVED.search(paths.child(skill, paths.SKILL_FILE)))


def teaches_skills(bundle: Bundle, path: str) -> bool:
    """Whether a document is a guide to writing skills, which names imagined files."""
    name = bundle.folder_name(bundle.owner(path)).lower()
    if not _MAKES_A_SKILL.search(name):
        name = name.removesuffix("-skill")  # `pdf-skill` is about PDFs
    if paths.name(path) != paths.SKILL_FILE:
        name += " " + paths.name(path)
    return bool(_TEACHES_SKILLS.search(name))


def is_a_record(bundle: Bundle, path: str) -> bool:
    """Whether a document tells of the past or is for people, so that it may stay as it was."""
    role = file_role(bundle.in_skill(path).lower())  # SKILL.md and FORMS.md are for the agent
    return role in (Role.HOUSEKEEPING, Role.FOR_AUTHORS, Role.NOTE)


def skill_documents(bundle: Bundle) -> Iterator[Document]:
    """Each SKILL.md that a host would list, and that is meant to be."""
    contracts = bundle.derive(Contracts)
    for folder in bundle.skills:
        path = bundle.skill_file(folder)
        if path in bundle.files and not (contracts.is_private(path) or is_shelved(folder)):
            document = bundle.document(path)
            if document and not _NAME_TO_FILL_IN.search(document.data, 0, document.body_start):
                yield document


def valid_front_matter(bundle: Bundle) -> Iterator[tuple[Document, FrontMatter]]:
    for document in skill_documents(bundle):
        if document.front_matter and not document.front_matter.error:
            yield document, document.front_matter


def key_place(document: Document, matter: FrontMatter, key: str) -> Place:
    field = matter.fields.get(key)
    return place_in(document, field.start, field.value_end) if field else start_of(document)


def start_of(document: Document) -> Place:
    return place_in(document, document.line_start(0), document.line_end(0))


def edges_that(bundle: Bundle, *hows: str) -> Iterator[tuple[Document, Edge]]:
    """The edges that resolved in one of these ways. A definition that is used twice comes once."""
    seen = set()
    for document, edge in bundle.derive(Graph).all_edges():
        if edge.resolution.how in hows and (edge.source, edge.reference.start) not in seen:
            seen.add((edge.source, edge.reference.start))
            yield document, edge


def edge_place(document: Document, edge: Edge, note: str = "") -> Place:
    return place_in(document, edge.reference.start, edge.reference.end, note)


def declared_place(bundle: Bundle, declared: Declared) -> Place:
    text = bundle.settings.texts.get(declared.source, "")
    if declared.source in bundle.files:
        text = (bundle.read(declared.source) or b"").decode("utf-8-sig", "replace")
    return place_of_text(declared.source, text, declared.text)


def repair(splice: Splice | None) -> Edit | None:
    return Edit(Stage.REPAIR, (splice,)) if splice else None


class _Effort:
    """Thousands of dead names among thousands of live ones would take a time that is squared."""

    def __init__(self, bundle: Bundle) -> None:
        self.left = MAX_HINT_COMPARISONS


def did_you_mean(
    bundle: Bundle, text: str, choices: Collection[str], cutoff: int, prefix: str = ""
) -> str:
    effort = bundle.derive(_Effort)
    effort.left -= len(choices)
    if not choices or effort.left < 0:
        return ""
    from rapidfuzz import fuzz, process

    marked = [prefix + choice for choice in choices] if prefix else sorted(choices)
    found = process.extractOne(prefix + text, marked, scorer=fuzz.ratio, score_cutoff=cutoff)
    return f"did you mean `{found[0]}`?" if found else ""


def similar_file(bundle: Bundle, wanted: str, folder: str) -> str:
    """A hint at the file of the bundle that is most like a missing one, as seen from `folder`."""
    same_name = bundle.by_name.get(paths.fold(paths.name(wanted)), [])
    if len(same_name) == 1 and paths.name(wanted) != paths.SKILL_FILE and bundle.holds(wanted):
        return f"did you mean `{paths.relative(same_name[0], folder)}`?"
    beside = bundle.tree.listing(paths.parent(wanted)) if bundle.holds(wanted) else ()
    hint = did_you_mean(bundle, paths.name(wanted), beside, 85)
    prefix = paths.parent(paths.relative(wanted, folder))
    return hint.replace("`", f"`{prefix}/", 1) if prefix else hint
