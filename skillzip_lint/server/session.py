"""What the server works out from an editor's buffers."""

import os
from collections.abc import Iterator
from contextlib import chdir, suppress
from pathlib import Path

from lsprotocol import types
from pygls.workspace import PositionCodec

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UsageError
from skillzip_lint.basics.skill_folder import skill_folder
from skillzip_lint.basics.terminal import counted
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.costs.tokens import count_tokens
from skillzip_lint.bundle.findings import Finding, Place
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.engine.edited_workspace import Buffers
from skillzip_lint.engine.run import Request, open_request, run
from skillzip_lint.files.config.config_file import Options
from skillzip_lint.files.tree import Change, Kind
from skillzip_lint.markdown.anchors import anchors
from skillzip_lint.markdown.document import Document
from skillzip_lint.server.positions import Text

SOURCE = "skillzip-lint"
MAX_TARGETS = 100
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "info": types.DiagnosticSeverity.Hint,
}
_Edit = types.TextDocumentEdit | types.CreateFile


class Session:
    """Files are named by their real, absolute paths."""

    def __init__(self) -> None:
        self.buffers = Buffers()
        self.codec = PositionCodec()
        self.opened: dict[str, types.OptionalVersionedTextDocumentIdentifier] = {}
        """The editor's own name for each open file, which may lead through a symlink."""

    def uri(self, file: str) -> str:
        return self.opened[file].uri if file in self.opened else Path(file).as_uri()

    def diagnostics(self, folder: str) -> dict[str, list[types.Diagnostic]]:
        """For each file of this skill's bundle that has findings."""
        beside = os.path.dirname(folder)
        try:
            with chdir(beside):  # outside git a run searches its working directory
                findings = run(Request([folder], Options(), buffers=self.buffers)).findings
        except UsageError as error:
            files = (file for file in self.opened if file.startswith(os.path.join(folder, "")))
            findings = [Finding(Place(file), str(error)) for file in files]
        found: dict[str, list[types.Diagnostic]] = {}
        texts: dict[str, Text] = {}

        def location(place: Place) -> types.Location:
            file = os.path.realpath(os.path.join(beside, place.path))
            if file not in texts:
                texts[file] = self._text(file)
            return types.Location(self.uri(file), texts[file].range_of(place))

        for finding in findings:
            where = location(finding.place)
            found.setdefault(where.uri, []).append(
                types.Diagnostic(
                    where.range,
                    f"{finding.message}\n{finding.hint}".rstrip(),
                    _SEVERITIES[finding.severity or "error"],
                    code=finding.rule or None,
                    source=SOURCE,
                    related_information=[
                        types.DiagnosticRelatedInformation(location(each), each.note or "see here")
                        for each in finding.related
                    ],
                    data={"fixable": bool(finding.edit or finding.split)},
                )
            )
        return found

    def fix(self, folder: str, rule: str) -> list[_Edit]:
        """What `--fix --select RULE` would do to the bundle, audit and lock included."""
        from skillzip_lint.engine import fixing

        self.buffers.look_again()  # a link that is new on disk may forbid the fix
        options = Options(select=(rule,), split=rule == "over-budget")
        with chdir(os.path.dirname(folder)):
            report = run(Request([folder], options, fixing.fix, buffers=self.buffers))
        if any(change.new is None for change in report.changes.values()):
            return []  # the file would go at once, while the links that replace it are unsaved
        files = {os.path.realpath(f"{report.top}/{p}"): c for p, c in report.changes.items()}
        return [edit for file, change in files.items() for edit in self._edits(file, change)]

    def _edits(self, file: str, change: Change) -> Iterator[_Edit]:
        uri = self.uri(file)
        if change.old is None:
            yield types.CreateFile(uri)
        name = self.opened.get(file) or types.OptionalVersionedTextDocumentIdentifier(uri)
        edit = Text(change.old or b"", self.codec).edit_to(change.new or b"")
        yield types.TextDocumentEdit(name, [edit])

    def definitions(self, file: str, position: types.Position) -> list[types.Location]:
        """Where the route at this position leads."""
        if not (parsed := self._parsed(file)):
            return []
        top, bundle, document = parsed
        offset = self._text(file).offset_of(position)
        # Anywhere in a link counts, its text included.
        link = next((each for each in document.links if each.start <= offset < each.end), None)
        return [
            self._target(top, bundle, path, edge.fragment)
            for edge in bundle.derive(Graph).edges(document.path)
            if edge.reference.start <= offset < edge.reference.end
            or (link and link.start <= edge.reference.used_at < link.end)
            for path in edge.targets[:MAX_TARGETS]
            if bundle.tree.kind(path) is Kind.FILE
        ]

    def _target(self, top: str, bundle: Bundle, path: str, fragment: str) -> types.Location:
        target = bundle.target(path) if fragment and paths.is_markdown(path) else None
        line = target.line_of(target.derive(anchors).get(fragment.lower(), 0)) if target else 1
        return types.Location(self.uri(os.path.realpath(f"{top}/{path}")), _line_start(line))

    def section_tokens(self, file: str) -> list[types.InlayHint]:
        """At the end of each heading, the tokens of its section, subsections included."""
        if not (parsed := self._parsed(file)):
            return []
        _, bundle, document = parsed
        text, hints = self._text(file), []
        for heading in document.headings:
            section = document.data[heading.start : document.section_end(heading)]
            label = counted(count_tokens(section, bundle.settings.tokenizer), "token")
            end = text.range_of(Place(file, document.line_of(heading.start))).end
            hints.append(types.InlayHint(end, label, padding_left=True))
        return hints

    def _parsed(self, file: str) -> tuple[str, Bundle, Document] | None:
        """With the top of its repository. None unless it is Markdown in a skill."""
        folder = skill_folder(file)
        if not folder or not paths.is_markdown(file):
            return None
        request = Request([folder], Options(), buffers=self.buffers)
        with suppress(UsageError), open_request(request) as (workspace,):
            for bundle in map(workspace.bundle, workspace.roots):
                if document := bundle.document(paths.from_disk(file, workspace.top)):
                    return workspace.top, bundle, document
        return None

    def _text(self, file: str) -> Text:
        data = self.buffers.texts.get(file)
        if data is None and paths.is_markdown(file) and os.path.isfile(file):
            with suppress(OSError):
                data = Path(file).read_bytes()
        return Text(data or b"", self.codec)


def _line_start(line: int) -> types.Range:
    return types.Range(types.Position(line - 1, 0), types.Position(line - 1, 0))
