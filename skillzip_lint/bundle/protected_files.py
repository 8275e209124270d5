"""Which files keep every byte, and why."""

from functools import cached_property, lru_cache

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import WordList, regex
from skillzip_lint.bundle import file_roles, file_uses, vendored
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.entries import Contracts
from skillzip_lint.bundle.graph import Edge, Graph
from skillzip_lint.bundle.script_imports import Scripts
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.fences import mispairing
from skillzip_lint.markdown.sentences import SENTENCE_END
from skillzip_lint.markdown.surrounding_text import sentence_around
from skillzip_lint.words import text_words

_GENERATED = regex(
    r"(?im)@generated|^[^\w\n]*+(?:note:\W*)?(?:do not|don't) (?:edit|modify)"
    r"(?: (?:this file|by hand|manually|directly)|\W*$)|"
    r"<!--(?:(?!-->)[^\0]){0,200}(?:generated|do not edit|don't edit)|"
    r"\b(?:file|document|page|skill) (?:is|was|has been) (?:auto-?|automatically )?generated|"
    r"^[^\w\n]*+(?:auto-?generated|automatically generated|generated (?:by|from|with|file))\b|"
    r"自动生成.{0,30}(?:勿|不要)|请勿(?:手动)?(?:编辑|修改)本|自動生成.{0,30}編集"
)
_GENERATED_HINTS = ("generated", "t edit", "t modify", "生成", "请勿")
"""Each sign above has one of these, which are far quicker to look for."""
_GENERATED_REGION = regex(rb"(?i)<!--[^>]{0,80}(?:generated|do not edit)")
_HANDS_ON = WordList(
    r"\b(?:sub-?agents?|dispatch\w{0,3}(?<!dispatcher)|spawn\w*|delegat\w+|teammates?|"
    r"(?:another|other|each|reviewer|worker|fresh|separate) agents?|task tool|as (?:the|a|its) "
    r"(?:\w+ )?(?:prompt|template)|paste|verbatim|fill (?:in|out)|"
    r"(?:pass|send|give|hand|show|print|append)\b.{0,60}\b(?:contents?|user))\b|"
    r"子代理|子 ?agent|复制|粘贴|原样|サブエージェント|コピー"
)
# "Copy the rows, as [the guide] describes" copies something else.
_COPIES_IT = regex(
    r"(?i)\bcop(?:y|ied)\b(?! of|\.md)(?:(?!, (?:as|see|per|following)\b|\(see\b).)*\Z"
)
_ADDRESSES_AN_AGENT = regex(r"(?m)^[^\w\n]*+(?:You are (?:an?|the) |你是一|あなたは)")
_LISTING_LINE = regex(r"[\s│├└─|`+*#>-]*[\w./-]*\Z")
_CHECKSUMS = regex(r"(?i)(?:(?:sha\d+|md5|b2)sums?|checksums?)(?:\.(?:txt|json|sha\d+))?")
_ON_PURPOSE, _FAULTS = WordList(text_words.ON_PURPOSE), WordList(text_words.FAULTS)
_HEAD_BYTES = 1500
_STEP_FILE = regex(r"(?i)(?:step|phase|stage)[-_]?\d")


class ProtectedFiles:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._reasons: dict[str, str] = {}

    def reason(self, path: str) -> str:
        """Why `path` is never rewritten, or ""."""
        if reason := self.reason_against_split(path):
            return reason
        root, document = self._bundle.skill_document(path), self._bundle.document(path)
        if any(each.derive(_has_faults_on_purpose) for each in (root, document) if each):
            return "the skill says that a fault or a repeat is meant"
        return "it has a mispaired fence" if document and document.derive(mispairing) else ""

    def reason_against_split(self, path: str) -> str:
        """A split can still move what lies before a mispaired fence."""
        if path not in self._reasons:
            self._reasons[path] = self._reason(path)
        return self._reasons[path]

    def _reason(self, path: str) -> str:
        bundle = self._bundle
        if paths.name(bundle.entry) != paths.SKILL_FILE:
            return f"`{paths.name(bundle.entry)}` must first be renamed to SKILL.md"
        if self.signed(path):
            return "the bundle is signed"
        if any(paths.within(path, paths.parent(sums)) for sums in self._checksum_files):
            return "a file of checksums covers it"
        if bundle.derive(vendored.is_vendored):
            return "the skill is vendored"
        if bundle.settings.protects(path) or bundle.settings.excludes(path):
            return "the config locks it"
        for each in bundle.settings.unmatched:
            return f"`{each.glob}` in {each.source} matches nothing, and may mean this skill"
        for declared, _ in bundle.derive(Contracts).missing:
            return f"`{declared.text}` in {declared.source} matches nothing, and may mean this file"
        if not bundle.derive(Contracts).complete:
            return f"{file_roles.ENTRY_POINTS_FILE} can't be read"
        if bundle.files.get(path) != path:
            return "it is a symlink" if path in bundle.files else "it is not part of the bundle"
        document = bundle.document(path) if paths.is_markdown(path) else None
        if not document:
            return "it is not readable Markdown"
        if file_roles.is_housekeeping(bundle.in_skill(path)):
            return "it is for people or tools"
        if _is_generated(document):
            return "it is generated"
        if vendored.says_it_is_a_copy(bundle, document):
            return "it is a copy of a page that is kept elsewhere"
        script = self._scripts.get(path)
        if script:
            return f"the script {paths.relative(script, bundle.root)} names it"
        if path in self._cited_by_line:
            return "other text picks lines out of it"
        return "it is a template, example or prompt" if path in self.handed_on else ""

    def signed(self, path: str) -> bool:
        return any(paths.within(path, folder) for folder in self._signed_folders)

    @cached_property
    def _signed_folders(self) -> list[str]:
        bundle = self._bundle
        return [f for f in bundle.skills if file_roles.SIGNATURE_FILE in bundle.tree.listing(f)]

    @cached_property
    def _checksum_files(self) -> list[str]:
        return [path for path in self._bundle.files if _CHECKSUMS.fullmatch(paths.name(path))]

    @cached_property
    def _scripts(self) -> dict[str, str]:
        outside = self._bundle.inbound.items()
        named = {path: source for path, source in outside if file_roles.is_script(source)}
        return named | self._bundle.derive(Scripts).named_documents

    @cached_property
    def _cited_by_line(self) -> set[str]:
        return {
            edge.targets[0]
            for document, edge in self._bundle.derive(Graph).all_edges()
            if len(edge.targets) == 1
            and paths.is_markdown(edge.targets[0])
            and edge.targets[0] != document.path  # whoever reads this has the whole file
            and file_uses.picks_its_lines(document, edge)
        }

    @cached_property
    def handed_on(self) -> set[str]:
        """The documents that are used whole, by a reader that may have seen nothing else."""
        bundle, graph = self._bundle, self._bundle.derive(Graph)
        found = {
            document.path
            for document in graph.documents
            if file_roles.is_handed_on(bundle.in_skill(document.path)) or _is_prompt(document)
        }
        skills = {paths.child(folder, paths.SKILL_FILE) for folder in bundle.skills}
        found |= skills  # so that no link to one is looked at
        for document, edge in graph.all_edges():
            if (
                not found.issuperset(edge.targets)
                and paths.is_markdown(edge.targets[0])
                and bundle.holds(edge.targets[0])
                and _hands_on(document, edge)
            ):
                found.update(edge.targets)
        return found - skills

    @cached_property
    def read_alone(self) -> set[str]:
        """The documents that something other than a route from an entry may open."""
        linked = {real for path, real in self._bundle.files.items() if path != real}
        graph = self._bundle.derive(Graph)
        documents = graph.documents
        alone = {d.path for d in documents if file_uses.says_it_stands_alone(d) or _was_a_skill(d)}
        indexes = {each.path for each in documents if file_uses.says_its_files_stand_alone(each)}
        alone |= graph.reach(indexes, through_scripts=False) - indexes
        # A workflow can be resumed at any step, so its steps repeat their rules on purpose.
        steps = (each.path for each in documents if _STEP_FILE.match(paths.name(each.path)))
        return {*self.handed_on, *self._scripts, *linked, *alone, *steps}


def _is_generated(document: Document) -> bool:
    head = document.text(0, document.body_start + _HEAD_BYTES)
    may = any(map(head.lower().__contains__, _GENERATED_HINTS))
    return bool((may and _GENERATED.search(head)) or _GENERATED_REGION.search(document.data))


def _has_faults_on_purpose(document: Document) -> bool:
    """As an exercise has, or a file that repeats itself for emphasis."""
    text = document.text(0, len(document.data))
    if not _ON_PURPOSE.found_in(text):
        return False
    sentences = (each for part in text.split("\n\n") for each in SENTENCE_END.split(part))
    return any(_ON_PURPOSE.found_in(each) and _FAULTS.found_in(each) for each in sentences)


def _was_a_skill(document: Document) -> bool:
    """A SKILL.md under another name was written to be read with nothing before it."""
    matter = document.front_matter if paths.name(document.path) != paths.SKILL_FILE else None
    return bool(matter and matter.text("name") and matter.text("description"))


def _is_prompt(document: Document) -> bool:
    matter = document.front_matter
    defines_agent = matter and matter.text("name") and {"tools", "model"} & matter.fields.keys()
    head = document.text(document.body_start, document.body_start + 400)
    return bool(defines_agent or _ADDRESSES_AN_AGENT.search(head))


def _hands_on(document: Document, edge: Edge) -> bool:
    at = edge.reference.used_at
    before, after = sentence_around(document, at, at + len(edge.reference.text))
    if edge.reference.form == "fence":  # a command's argument or a prompt, unless a file listing
        return not _LISTING_LINE.match(before)
    if file_uses.goes_to_another_reader(document, edge):
        return True
    heading = document.heading_above(at)
    title = document.source(heading) if heading and heading.level > 1 else ""
    return _speaks_of_handing_on(f"{before} {after}") or _speaks_of_handing_on(title)


@lru_cache(maxsize=64)
def _speaks_of_handing_on(text: str) -> bool:
    text = " ".join(text.lower().split())
    return _HANDS_ON.found_in(text) or ("cop" in text and bool(_COPIES_IT.search(text)))
