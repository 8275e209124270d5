"""The paths in a document's code and prose that lead nowhere, and the facts about each."""

from bisect import bisect_left
from collections import Counter
from functools import cached_property

from skillzip_lint.basics import paths
from skillzip_lint.basics.grouping import grouped
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle import file_roles
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.graph import Graph, is_in_link
from skillzip_lint.bundle.resolver import USUAL_FOLDERS, split_variable
from skillzip_lint.files.tree import Kind
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.list_markers import MARKER
from skillzip_lint.markdown.references import Reference, document_words, mention
from skillzip_lint.rules.helpers import is_a_record, is_shelved, teaches_skills
from skillzip_lint.rules.routing.path_sentence import PathSentence

MAX_STRAY_PATHS = 2
MIN_LOST_GUIDES = 3

MADE_UP = regex(
    r"(?:^|[/_.-])(?i:foo|baz|xx+|yyy|xyz|your|my|some|path/to|placeholder|n{3,}|yyyy|"
    r"filename)(?:$|[/_.-])|(?:script|file|skill|tool)[-_]name|(?:^|/)(?:SCRIPT|NAME|FILE|TOPIC)\.|"
    r"(?:^|/)bar[/.]|/(?:slug|name|topic|file|[xyz]|\d+-\d+)\.\w+$|"
    r"(?:[a-z_-]|^|/)[NX]{1,2}[/_.-]|\.\.\.|…|[\[\]{}<>$*%|]"
)
"""A placeholder or an invented name, as in `path/to/file.md`, `foo.py` or `<topic>.md`."""
EXTENSION = regex(r"\.[A-Za-z][A-Za-z0-9]{0,9}$")
_FILE_TYPES = tuple(
    file_roles.SCRIPT_SUFFIXES | file_roles.DATA_SUFFIXES | {".md", ".csv", ".svg", ".png", ".pdf"}
)
_NEVER_SHIPPED = regex(
    r"^[/~]|[:\\@]|(?:^|/)\.[^./]|^(?!\.\./.+/)(?:.*/)?SKILL\.md$|"
    r"^\w+\.(?:com|io|org|dev|ai)/|"
    r"(?:^|/)(?:dist|build|node_modules)/|\.(?:zip|gz|tar|bin|pt|onnx|log|env)$"
)
_NEARBY = regex(r"(?:\.\./)+(?:[\w-]+/)+(?:scripts/|[^/]+\.md$)")
_BARE_NAME = regex(r"`([\w-]+\.(?:md|json|ya?ml))`")
_ASSIGNMENT = regex(rb"(?m)^[ \t]*+(?:export )?(\w++)=(.*)")
_CHANGES_FOLDER = regex(
    rb"(?m)(?:^[ \t$]{0,12}|&& |; |[(`])(?:cd|pushd|git clone|WORKDIR) (?!\S{0,80}(?i:skill))"
)
_IN_A_DOT_FOLDER = regex(rb"(?<![\w.])\.[\w-]++/([\w-]++)/")
_OPENS_AN_ITEM = regex(rf"\s{{0,12}}(?:{MARKER}|\|) {{0,3}}[*`]{{0,3}}".encode())


class MissingPath:
    """A file that isn't there, with every mention of it in one document."""

    prefix = ""
    """What stands for the skill's or plugin's folder in front of one of the mentions."""
    is_among_project_paths = False
    """Several of the document's paths into folders other than `references/` lead nowhere."""
    is_among_foreign_paths = False
    """Two or more of its other paths lead into folders that the skill doesn't have."""
    is_in_lost_folder_of_guides = False

    def __init__(self, bundle: Bundle, document: Document, text: str, path: str) -> None:
        self.bundle, self.document, self.path = bundle, document, path
        self.text = text
        """As it is written, without the prefix."""
        self.references: list[Reference] = []

    @cached_property
    def sentences(self) -> list[PathSentence]:
        return [PathSentence(self.document, reference) for reference in self.references]

    @property
    def skill(self) -> str:
        return self.bundle.owner(self.document.path)

    @property
    def folder(self) -> str:
        """The first folder of the path, or ""."""
        return self.text.partition("/")[0] if "/" in self.text else ""

    @cached_property
    def has_folder(self) -> bool:
        """Whether the skill has the folder that the file would lie in."""
        folder = paths.parent(self.path)
        is_inside = self.folder not in ("", "..") and self.bundle.holds(folder)
        return is_inside and self.bundle.tree.kind(folder) is Kind.FOLDER

    @property
    def has_folder_at_the_top(self) -> bool:
        tree = self.bundle.tree
        return self.folder in tree.listing("") and tree.kind(paths.parent(self.text)) is Kind.FOLDER

    @property
    def is_in_usual_folder(self) -> bool:
        return self.text.startswith(USUAL_FOLDERS)

    @property
    def is_nearby(self) -> bool:
        """As `../shared/style.md` is, or `skills/charts/scripts/plot.py` if that skill is here."""
        if self.is_data:
            return False
        return bool(_NEARBY.match(self.text)) or self._is_from_the_top

    @property
    def is_in_a_nearby_folder(self) -> bool:
        folder = paths.parent(self.text if self._is_from_the_top else self.path)
        return self.is_nearby and self.bundle.tree.kind(folder) is Kind.FOLDER

    @property
    def _is_from_the_top(self) -> bool:
        """Its first two folders exist, and the first is the one that this skill lies in."""
        parts = self.text.split("/")
        is_beside = len(parts) > 2 and self.skill.startswith(f"{parts[0]}/")
        return is_beside and self.bundle.tree.kind("/".join(parts[:2])) is Kind.FOLDER

    @cached_property
    def found_by_its_end(self) -> str:
        """The file that the path leads to without its first folders, as after a renaming."""
        bundle, parts = self.bundle, self.text.split("/")
        if self.prefix or parts[0] in ("..", "skills") or parts[0].isupper():
            return ""  # it starts somewhere that only the reader knows
        bases = (self.skill, *paths.ancestors(self.skill))
        ends = ("/".join(parts[at:]) for at in range(1, len(parts) - 1))
        places = (paths.child(base, end) for end in ends for base in bases)
        return next((each for each in places if bundle.tree.kind(each) is Kind.FILE), "")

    @property
    def is_among_working_paths(self) -> bool:
        """Most of the document's paths that are written with this folder lead to a file."""
        working, dead = self.bundle.derive(_folder_uses)
        key = self.document.path, paths.parent(self.text)
        return working[key] > max(dead[key], 1)

    @property
    def is_of_this_project(self) -> bool:
        """The skill is installed in the repository, which has the folder that the path names."""
        top, _, rest = self.skill.partition("/")
        is_installed = top.startswith(".") and rest.startswith("skills/") and not self.prefix
        return is_installed and self.has_folder_at_the_top

    @property
    def has_redefined_prefix(self) -> bool:
        """The text sets `$SKILL_DIR` itself, to a path without this skill's name."""
        variable = self.prefix.partition("/")[0].strip("${}")
        values = self.document.derive(_assignments).get(variable) if variable else None
        name = self.bundle.folder_name(self.skill)
        return bool(values) and all("skills/" in each and name not in each for each in values or ())

    @property
    def is_data(self) -> bool:
        """It is neither Markdown nor a script, and isn't imported with `@`."""
        is_import = self.references[0].form == "import"
        return not (paths.is_markdown(self.text) or file_roles.is_script(self.text) or is_import)

    def exists_in(self, folder: str) -> bool:
        return self.bundle.tree.kind(paths.join(folder, self.text)) is Kind.FILE

    @property
    def is_listed_with_own_files(self) -> bool:
        """It opens an item or row, and files of the skill open at least half of the others."""
        # A bare data file that the text speaks of first is an input or an output.
        mentions = self.references[:1] if self.is_data and not self.folder else self.references
        listings = (_listing_opened_at(self.document, each.start) for each in mentions)
        return any(each and each in self.bundle.derive(_lists_of_own_files) for each in listings)

    @property
    def opens_an_item(self) -> bool:
        return any(_listing_opened_at(self.document, each.start) for each in self.references)

    def is_beside_a_foreign_name(self, sentence: PathSentence) -> bool:
        """Its sentence also has two bare names that the skill lacks, as `plan.md` and `spec.md`."""
        names = set(_BARE_NAME.findall(f"{sentence.before} {sentence.after}"))
        lacking = sum(paths.fold(name) not in self.bundle.by_name for name in names)
        return lacking > 1 and not self.has_folder

    @cached_property
    def follows_cd(self) -> bool:
        """Whether a command before a mention, in the same section, changes the folder."""
        changes = self.document.derive(_folder_changes)
        for reference in self.references:
            heading = self.document.heading_above(reference.start)
            section_start = heading.start if heading else 0
            if bisect_left(changes, section_start) < bisect_left(changes, reference.start):
                return True
        return False


def _folder_uses(bundle: Bundle) -> tuple[Counter[tuple[str, str]], Counter[tuple[str, str]]]:
    """For each document and each folder as it writes it, how many files exist, and don't."""
    found = {
        (edge.source, split_variable(edge.reference.text)[1].removeprefix("./")): edge.resolution
        for _, edge in bundle.derive(Graph).all_edges()
        if "/" in edge.reference.text and EXTENSION.search(edge.reference.text)
    }
    uses = [((source, paths.parent(text)), led) for (source, text), led in found.items()]
    working = Counter(key for key, led in uses if led.is_direct)
    return working, Counter(key for key, led in uses if not led.targets)


def missing_paths(bundle: Bundle, document: Document) -> list[MissingPath]:
    """Those that a skill could ship, and that aren't placeholders."""
    found: dict[str, MissingPath] = {}
    for word, references in grouped(_dead_references(bundle, document), lambda r: r.text).items():
        prefix, text, path = _locate(bundle, document, word)
        if not (_NEVER_SHIPPED.search(text) or MADE_UP.search(text)):
            missing = found.setdefault(text, MissingPath(bundle, document, text, path))
            missing.prefix = missing.prefix or prefix
            missing.references = sorted(missing.references + references)
    if not found:
        return []
    strays = sum(each.folder not in ("", "references") for each in found.values())
    foreign = Counter(each.folder for each in found.values() if each.folder and not each.has_folder)
    total = foreign.total()
    for missing in found.values():
        missing.is_among_project_paths = strays > MAX_STRAY_PATHS
        missing.is_among_foreign_paths = total - foreign[missing.folder] >= MAX_STRAY_PATHS
    guides = (each for each in found.values() if _may_be_a_lost_guide(each))
    for group in grouped(guides, lambda each: each.folder).values():
        if len(group) >= MIN_LOST_GUIDES and _is_for_reading(group):
            listed = [each for each in group if each.sentences[0].is_instruction]
            for missing in listed:
                missing.is_in_lost_folder_of_guides = len(listed) >= MIN_LOST_GUIDES
    return list(found.values())


def gives_instructions(bundle: Bundle, path: str) -> bool:
    """Whether it is a SKILL.md, or a guide that one leads to: no record, template or lesson."""
    skill = bundle.owner(path)
    if is_shelved(skill) or teaches_skills(bundle, path) or not bundle.holds(bundle.files[path]):
        return False
    return path == bundle.skill_file(skill) or (
        path in bundle.derive(Graph).routed
        and not (is_a_record(bundle, path) or file_roles.is_handed_on(bundle.in_skill(path)))
    )


def _is_for_reading(group: list[MissingPath]) -> bool:
    """Skills also list the notes of a project or a knowledge base, which they don't ship."""
    return group[0].folder in file_roles.GUIDE_FOLDERS or any(
        sentence.is_to_read for each in group for sentence in each.sentences
    )


def _may_be_a_lost_guide(missing: MissingPath) -> bool:
    return (
        missing.text.count("/") == 1
        and missing.folder not in ("..", "docs", "doc")
        and paths.is_markdown(missing.text)
        and not missing.bundle.tree.kind(paths.join(missing.skill, missing.folder))
        and not _is_placed_elsewhere(missing)
    )


def _is_placed_elsewhere(missing: MissingPath) -> bool:
    """The text gives the folder's place in a project, as `.claude/rules/` does for `rules/`."""
    return missing.folder.encode() in missing.document.derive(_folders_in_dot_folders)


def _folders_in_dot_folders(document: Document) -> set[bytes]:
    return set(_IN_A_DOT_FOLDER.findall(document.data))


def _dead_references(bundle: Bundle, document: Document) -> list[Reference]:
    edges = bundle.derive(Graph).edges(document.path)
    dead = [edge for edge in edges if edge.resolution.how == "missing" and not edge.is_link]
    references = [edge.reference for edge in dead if EXTENSION.search(edge.reference.text)]
    if document.path != bundle.skill_file(bundle.owner(document.path)):
        return sorted(each for each in references if "/" in each.text)  # bare names say too little
    # The graph has no edge for a word that resembles nothing which the skill still has.
    seen = {edge.reference.start for edge in edges}
    for start, word in document.derive(document_words):
        is_file = start not in seen and word.lower().endswith(_FILE_TYPES)
        if is_file and paths.suffix(word) and not is_in_link(document, start):
            references.append(mention(document, start, word))
    return sorted(references)


def _locate(bundle: Bundle, document: Document, word: str) -> tuple[str, str, str]:
    """The prefix that stands for the skill's folder, the rest, and where the file would be."""
    skill = bundle.owner(document.path)
    variable, text = split_variable(word.lstrip("@").replace("\\_", "_"))
    head, name, rest = f"/{text}".rpartition(f"/{bundle.folder_name(skill)}/")
    is_installed = "skills" in head.split("/")[-3:]
    is_clone = head.startswith("/~/") or "/src" in head  # of a project with the skill's name
    if name and (is_installed or (rest.startswith(USUAL_FOLDERS) and not is_clone)):
        return variable + text.removesuffix(rest), rest, paths.join(skill, rest)
    base = skill
    if "PLUGIN_ROOT" in variable:
        base = bundle.plugin_root
    elif text.startswith("../") and not variable:
        base = paths.parent(document.path)
    return variable, text.removeprefix("./"), paths.join(base, text)


def _assignments(document: Document) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, value in _ASSIGNMENT.findall(document.data):
        found.setdefault(name.decode(), []).append(value.decode(errors="replace"))
    return found


def _folder_changes(document: Document) -> list[int]:
    return [found.start() for found in _CHANGES_FOLDER.finditer(document.data)]


def _listing_opened_at(document: Document, offset: int) -> Block | None:
    if not _OPENS_AN_ITEM.fullmatch(document.data, document.line_start(offset), offset):
        return None
    block = document.block_at(offset)
    return next((b for b in (block, *block.ancestors()) if b.kind in ("list", "table")), None)


def _lists_of_own_files(bundle: Bundle) -> set[Block]:
    own = Counter(
        (document, _listing_opened_at(document, edge.reference.start))
        for document, edge in bundle.derive(Graph).all_edges()
        if len(edge.targets) == 1 and bundle.holds(edge.targets[0])
    )
    found = set()
    for (document, listing), count in own.items():
        if listing and count > 1:
            rows = document.data.count(b"\n", listing.start, listing.end) - 2
            others = (len(listing.children) or rows) - 1
            if count >= others / 2:
                found.add(listing)
    return found
