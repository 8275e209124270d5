"""The paths in a document's code and prose that lead nowhere, and the facts about each."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from skillzip_lint.basics import paths
from skillzip_lint.basics.grouping import grouped
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle import file_roles
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.graph import Graph, is_in_link
from skillzip_lint.bundle.resolver import USUAL_FOLDERS, split_variable
from skillzip_lint.files.discovery import has_skill
from skillzip_lint.files.tree import Kind
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.list_markers import MARKER
from skillzip_lint.markdown.references import Reference, document_words, mention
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
_FILE_TYPES = (
    file_roles.SCRIPT_SUFFIXES | file_roles.DATA_SUFFIXES | {".md", ".csv", ".svg", ".png", ".pdf"}
)
_NEVER_SHIPPED = regex(
    r"^[/~]|[:\\@]|(?:^|/)\.[^./]|^(?!\.\./.+/)(?:.*/)?SKILL\.md$|"
    r"^\w+\.(?:com|io|org|dev|ai)/|"
    r"(?:^|/)(?:dist|build|node_modules)/|\.(?:zip|gz|tar|bin|pt|onnx|log|env)$"
)
_NEARBY = regex(r"(?:\.\./)+(?:[\w-]+/)+(?:scripts/|[^/]+\.md$)")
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

    @property
    def has_folder(self) -> bool:
        """Whether the skill has the folder that the file would lie in."""
        folder = paths.parent(self.path)
        is_inside = self.folder not in ("", "..") and self.bundle.holds(folder)
        return is_inside and self.bundle.tree.kind(folder) is Kind.FOLDER

    @property
    def is_in_usual_folder(self) -> bool:
        return self.text.startswith(USUAL_FOLDERS)

    @property
    def is_nearby(self) -> bool:
        """As `../shared/style.md` is, or `skills/charts/scripts/plot.py` if that skill is here."""
        if self.is_data:
            return False
        beside = paths.parent(self.skill)
        other, _, rest = self.text.removeprefix(f"{beside}/").partition("/")
        is_from_the_top = (
            self.text.startswith(f"{beside}/")
            and rest.startswith(USUAL_FOLDERS)
            and has_skill(self.bundle.tree, paths.child(beside, other))
        )
        return is_from_the_top or bool(_NEARBY.match(self.text))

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


def missing_paths(bundle: Bundle, document: Document) -> list[MissingPath]:
    """Those that a skill could ship, and that aren't placeholders."""
    found: dict[str, MissingPath] = {}
    for reference in _dead_references(bundle, document):
        prefix, text, path = _locate(bundle, document, reference.text)
        if not (_NEVER_SHIPPED.search(text) or MADE_UP.search(text)):
            missing = found.setdefault(text, MissingPath(bundle, document, text, path))
            missing.prefix = missing.prefix or prefix
            missing.references.append(reference)
    strays = sum(each.folder not in ("", "references") for each in found.values())
    for missing in found.values():
        missing.is_among_project_paths = strays > MAX_STRAY_PATHS
    guides = (each for each in found.values() if _may_be_a_lost_guide(each))
    for group in grouped(guides, lambda each: each.folder).values():
        if len(group) >= MIN_LOST_GUIDES and _is_for_reading(group):
            listed = [each for each in group if each.sentences[0].is_instruction]
            for missing in listed:
                missing.is_in_lost_folder_of_guides = len(listed) >= MIN_LOST_GUIDES
    return list(found.values())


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
    if document.path == bundle.skill_file(bundle.owner(document.path)):
        # The graph has no edge for a word that resembles nothing which the skill still has.
        seen = {edge.reference.start for edge in edges}
        for start, word in document.derive(document_words):
            is_file = start not in seen and paths.suffix(word) in _FILE_TYPES
            if is_file and not is_in_link(document, start):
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


def deleted_paths(bundle: Bundle) -> Iterator[MissingPath]:
    """The paths that led to a file at the last commit, or at the base, and no longer do."""
    if bundle.past:
        before = bundle.past.bundle
    elif bundle.deleted:
        before = bundle.changed(dict.fromkeys(bundle.deleted, b""))
    else:
        return
    graph = bundle.derive(Graph)
    path_before = {paths.join(bundle.root, before.local(path)): path for path in before.files}
    gone = {old: now for now, old in path_before.items() if now not in bundle.files}
    names = {paths.name(path) for path in gone} - {paths.SKILL_FILE}
    for document in graph.documents:
        if not names or document.path not in path_before:
            continue
        found: dict[str, MissingPath] = {}
        resolve = before.derive(Graph).resolver.mentions_in(path_before[document.path])
        alive = {edge.reference.start for edge in graph.edges(document.path) if edge.targets}
        for start, word in document.derive(document_words):
            if paths.name(word) not in names or start in alive or is_in_link(document, start):
                continue
            led = resolve(word)
            path = gone.get(led.targets[0]) if led and led.targets else None
            reference = mention(document, start, word)
            if path and _meant(PathSentence(document, reference), bundle.in_skill(path)):
                new = MissingPath(bundle, document, bundle.in_skill(path), path)
                found.setdefault(path, new).references.append(reference)
        yield from found.values()


def _meant(sentence: PathSentence, local: str) -> bool:
    """Whether the word meant the deleted file. A bare name may have fitted by chance."""
    if sentence.is_output or sentence.is_optional or sentence.names_another_owner:
        return False
    word = sentence.reference.text.lstrip("@")
    if "/" in word and f"/{word}".endswith(f"/{local}"):
        return True
    if not paths.suffix(word):
        return False  # a command, as in `/browse`
    # A template deep in the skill has the name that its copy gets in the user's project.
    is_data = not (paths.is_markdown(local) or file_roles.is_script(local))
    is_template = is_data and file_roles.is_handed_on(local) and local.count("/") > 1
    return not (sentence.is_example or is_template or file_roles.is_housekeeping(local))
