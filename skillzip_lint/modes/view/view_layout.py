"""An entry's closure as a skill folder: where each file goes, with the paths that must follow."""

import json
import re
from collections.abc import Collection, Iterator
from functools import cached_property

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.entries import Entry
from skillzip_lint.bundle.findings import Splice, spliced
from skillzip_lint.bundle.graph import Edge, Graph
from skillzip_lint.bundle.resolver import split_link, split_variable
from skillzip_lint.edits.link_text import destination, path_splice
from skillzip_lint.edits.share.shared_modules import opening_line
from skillzip_lint.edits.written_lines import lines_of
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import own_text
from skillzip_lint.markdown.scopes import title_of
from skillzip_lint.modes.view.closure import Closure
from skillzip_lint.words.fix_lines import NO_WORDS

MAX_NAME, MAX_DESCRIPTION = 64, 1024

_NOT_IN_LABEL = regex(r"[][\\]")


class Layout:
    """The entry's own skill is the top. The rest of the bundle keeps its shape in one folder."""

    def __init__(self, bundle: Bundle, entry: Entry, private: Collection[str] = ()) -> None:
        self._bundle, self._entry = bundle, entry
        self.closure = Closure(bundle, entry, private)
        self._home = self.closure.home
        self.sources = {self.place(path): path for path in sorted(self.closure.files)}
        """The bundle's file behind each path of the view."""
        self.rewritten: dict[str, bytes] = {}
        """The files that differ from their source, or have none."""
        for place, path in self.sources.items():
            document = bundle.document(path) if paths.is_markdown(path) else None
            if document and (splices := sorted(set(self._splices(document)))):
                self.rewritten[place] = spliced(document.data, 0, len(document.data), splices)
        if paths.SKILL_FILE not in self.sources:
            self.rewritten[paths.SKILL_FILE] = self._doorway()

    def place(self, path: str) -> str:
        if paths.within(path, self._home):
            return paths.inside(path, self._home)
        return paths.join(self._annex, self._bundle.local(path))

    @cached_property
    def _annex(self) -> str:
        name, taken = self._bundle.folder_name(self._bundle.root), self._bundle.tree.listing
        while paths.fold(name) in map(paths.fold, taken(self._home)):
            name += "-parent"
        return name

    def _splices(self, document: Document) -> Iterator[Splice]:
        for edge in self._bundle.derive(Graph).edges(document.path):
            if (text := self._respelled(edge)) and (splice := path_splice(document, edge, text)):
                yield splice
        if self.place(document.path) == paths.SKILL_FILE:
            yield from self._opening(document)

    def _respelled(self, edge: Edge) -> str:
        """The path that an edge must give in the view, if its own would lead elsewhere."""
        bundle, resolution = self._bundle, edge.resolution
        written = split_link(edge.reference.text)[0] if edge.is_link else edge.reference.text
        is_taken = any(each in self.closure.files for each in edge.targets)
        if not (written and is_taken and resolution.is_direct and bundle.holds(resolution.path)):
            return ""
        prefix = "@" if written.startswith("@") else ""
        variable, rest = split_variable(written.removeprefix(prefix))
        target = self.place(resolution.path)
        folder = paths.parent(self.place(edge.source))
        skill = self.place(bundle.owner(edge.source))
        base = folder if resolution.how == "file" else skill
        if resolution.how != "repository" and paths.join(base, rest) == target:
            return ""
        if "PLUGIN_ROOT" in variable:
            variable = "${CLAUDE_SKILL_DIR}/" if "CLAUDE" in variable else ""
        base = folder if edge.is_link and not variable else base
        slash = "/" if written.endswith("/") else ""
        return prefix + variable + paths.relative(target, base) + slash

    def _links(self, skill: str) -> list[str]:
        """To the entry's context and the entry, but for the SKILL.md that is to name them."""
        return [
            f"[{_NOT_IN_LABEL.sub('', self._bundle.local(path))}]"
            f"({destination(paths.SKILL_FILE, self.place(path))})"
            for path in (*self._entry.context, self._entry.path)
            if path != skill
        ]

    def _opening(self, document: Document) -> Iterator[Splice]:
        """A host loads only SKILL.md, which so has to send the agent to the rest."""
        links = self._links(document.path)
        lines = [lines_of(document).first.format(link) for link in links]
        if document.path in self._entry.context:
            lines = [lines_of(document).afterwards.format(" → ".join(links))]
        if links:
            yield opening_line(document, (2 * document.newline).join(map(str.encode, lines)))

    def _doorway(self) -> bytes:
        """The entry keeps its own file: a host would expand its `$1` in a SKILL.md."""
        bundle, path = self._bundle, self._entry.path
        document = bundle.document(path) if paths.is_markdown(path) else None
        title = title_of(document) if document else None
        subject = own_text(document, title) if document and title else paths.stem(path)
        skill = bundle.document(paths.child(self._home, paths.SKILL_FILE))
        name = (skill and skill.field("name")) or bundle.folder_name(self._home)
        name = re.sub(r"[\W_]+", "-", f"{name} {paths.stem(path)}".lower())[:MAX_NAME].strip("-")
        description = f"{subject}. {skill.field('description') if skill else ''}".strip()
        fields = {"name": name, "description": description[:MAX_DESCRIPTION]}
        front = "".join(f"{k}: {json.dumps(v, ensure_ascii=False)}\n" for k, v in fields.items())
        *context, entry = self._links("")
        lines = lines_of(sample) if (sample := document or skill) else NO_WORDS
        body = "\n\n".join([*map(lines.first.format, context), lines.plain.format(entry)])
        return f"---\n{front}---\n{body}\n".encode()
