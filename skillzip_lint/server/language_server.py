"""The messages of the Language Server Protocol."""

import asyncio
import os

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from skillzip_lint import __version__
from skillzip_lint.basics.skill_folder import skill_folder
from skillzip_lint.server.session import SOURCE, Session

PAUSE_SECONDS = 0.001
"""Long enough to read the keystrokes that came during a check, so that only the last is checked."""

server = LanguageServer(
    SOURCE, __version__, text_document_sync_kind=types.TextDocumentSyncKind.Full
)
session = Session()
published: dict[str, set[str]] = {}
"""For each bundle's folder, the URIs that show its diagnostics."""


@server.feature(types.INITIALIZED)
def initialized(_: types.InitializedParams) -> None:
    session.codec = server.workspace.position_codec


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def did_open(params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    session.buffers.look_again()
    _publish(_take(document.uri, document.version, document.text))


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def did_change(params: types.DidChangeTextDocumentParams) -> None:
    document = params.text_document
    file = _take(document.uri, document.version, params.content_changes[-1].text)

    def publish_if_latest() -> None:
        if file in session.opened and session.opened[file].version == document.version:
            _publish(file)

    asyncio.get_running_loop().call_later(PAUSE_SECONDS, publish_if_latest)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def did_save(params: types.DidSaveTextDocumentParams) -> None:
    session.buffers.look_again()
    _publish(_file(params.text_document.uri))


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def did_close(params: types.DidCloseTextDocumentParams) -> None:
    file = _file(params.text_document.uri)
    session.opened.pop(file, None)
    session.buffers.texts.pop(file, None)
    _publish(file)


@server.feature(
    types.TEXT_DOCUMENT_CODE_ACTION,
    types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix]),
)
def code_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
    folder = _bundle_folder(_file(params.text_document.uri))
    fixable: dict[str, list[types.Diagnostic]] = {}
    for each in params.context.diagnostics:
        if each.source == SOURCE and each.data == {"fixable": True}:
            fixable.setdefault(str(each.code), []).append(each)
    actions = []
    for rule, diagnostics in fixable.items():
        if folder and (edits := session.fix(folder, rule)):
            title = "Split this skill" if rule == "over-budget" else f"Fix {rule} in this skill"
            edit = types.WorkspaceEdit(document_changes=edits)
            actions.append(
                types.CodeAction(title, types.CodeActionKind.QuickFix, diagnostics, edit=edit)
            )
    return actions


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
def definition(params: types.DefinitionParams) -> list[types.Location]:
    return session.definitions(_file(params.text_document.uri), params.position)


@server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
def inlay_hints(params: types.InlayHintParams) -> list[types.InlayHint]:
    hints, shown = session.section_tokens(_file(params.text_document.uri)), params.range
    return [hint for hint in hints if shown.start.line <= hint.position.line <= shown.end.line]


def _file(uri: str) -> str:
    """Empty for a buffer that is no file."""
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return os.path.realpath(path) if path else ""


def _take(uri: str, version: int, text: str) -> str:
    if file := _file(uri):
        session.opened[file] = types.OptionalVersionedTextDocumentIdentifier(uri, version)
        session.buffers.texts[file] = text.encode(errors="replace")
    return file


def _bundle_folder(file: str) -> str | None:
    """A nested skill is checked with the skills around it."""
    folder = skill_folder(file)
    if folder and not os.path.lexists(os.path.join(folder, ".git")):
        return _bundle_folder(folder) or folder
    return folder


def _publish(file: str) -> None:
    """For the whole bundle, since an edit of one file can break or strand another."""
    if not (folder := _bundle_folder(file)):
        return
    is_open = any(each.startswith(os.path.join(folder, "")) for each in session.opened)
    found = session.diagnostics(folder) if is_open else {}
    for uri in sorted({*found, *published.get(folder, ()), session.uri(file)}):
        server.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(uri, found.get(uri, []))
        )
    published[folder] = set(found)
