"""`server`, as a process that is spoken to in the protocol."""

import json
import os
import re
import subprocess

import pytest

from helpers import COMMAND, PROJECT, Link, filler, skill

NEOVIM = os.environ.get("SKILLZIP_TEST_NEOVIM")
ROOT, GUIDE = "pdf/SKILL.md", "pdf/references/guide.md"
FILES = {
    ROOT: "Read [the guide](references/guide.md#setup).\n",
    GUIDE: "# Guide\n\n## Setup\n\nGo on.\n",
}


class Editor:
    def __init__(self, repo, process):
        self.repo, self.process, self.version, self.shown = repo, process, 0, {}
        self.ask("initialize", processId=None, rootUri=repo.top.as_uri(), capabilities={})
        self.tell("initialized")

    def uri(self, name):
        return (self.repo.top / name).as_uri()

    def tell(self, method, number=None, **params):
        message = {"jsonrpc": "2.0", "method": method, "params": params}
        body = json.dumps(message | ({"id": number} if number else {})).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def read(self):
        head = b"".join(iter(lambda: self.process.stdout.readline().strip(), b""))
        message = json.loads(self.process.stdout.read(int(re.search(rb"Length: (\d+)", head)[1])))
        assert "error" not in message
        assert message.get("method") != "window/showMessage", message
        if message.get("method") == "textDocument/publishDiagnostics":
            self.shown[message["params"]["uri"]] = message["params"]["diagnostics"]
        return message

    def ask(self, method, **params):
        self.tell(method, 1, **params)
        while "id" not in (message := self.read()):
            pass
        return message["result"]

    def about(self, name, method, **params):
        return self.ask(f"textDocument/{method}", textDocument={"uri": self.uri(name)}, **params)

    def type(self, name, text, *, first=False):
        """Gives the diagnostics of this file."""
        self.version += 1
        document = {"uri": self.uri(name), "version": self.version}
        if first:
            document |= {"languageId": "markdown", "text": text}
            self.tell("textDocument/didOpen", textDocument=document)
        else:
            change = {"textDocument": document, "contentChanges": [{"text": text}]}
            self.tell("textDocument/didChange", **change)
        while self.read()["params"]["uri"] != self.uri(name):
            pass
        self.about(name, "definition", position={"line": 0, "character": 0})  # reads the rest
        return self.shown[self.uri(name)]

    def fixed(self, name, text, diagnostic):
        """The files that the one quick fix changes."""
        context = {"diagnostics": [diagnostic]}
        (action,) = self.about(name, "codeAction", range=diagnostic["range"], context=context)
        files, changed = self.repo.files() | {name: text}, {}
        for change in action["edit"]["documentChanges"]:
            for edit in change.get("edits", ()):
                path = change["textDocument"]["uri"].removeprefix(self.uri("") + "/")
                lines = files.get(path, "").splitlines(keepends=True)
                start, end = (
                    len("".join(lines[: at["line"]])) + at["character"]
                    for at in (edit["range"]["start"], edit["range"]["end"])
                )
                changed[path] = "".join(lines)[:start] + edit["newText"] + "".join(lines)[end:]
        return changed


@pytest.fixture
def start():
    processes = []

    def started(repo):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        processes.append(subprocess.Popen([*COMMAND, "server"], cwd=repo.top, **pipes))
        return Editor(repo, processes[-1])

    yield started
    for process in processes:
        with process:
            process.kill()


def test_diagnostics_follow_the_unsaved_text_of_the_whole_bundle(make_repo, start):
    repo = make_repo(FILES | {"pdf/references/linked.md": "# A\n", "b/SKILL.md": "Go.\n"})
    repo.write({"b/SKILL.md": "Read [it](../pdf/references/linked.md).\n"})
    editor, text = start(repo), repo.read(ROOT)
    assert editor.type(ROOT, text, first=True) == []
    (found,) = editor.type(ROOT, text + "\n😀 [a](gone.md)\n")
    assert (found["code"], found["severity"]) == ("broken-link", 1)
    assert [[*at.values()] for at in found["range"].values()] == [[6, 7], [6, 14]]
    assert editor.type(ROOT, text) == []
    editor.type(GUIDE, "# Guide\n\n## Start\n\nGo on.\n", first=True)
    assert {uri: [each["code"] for each in all_] for uri, all_ in editor.shown.items() if all_} == {
        editor.uri(ROOT): ["broken-anchor"]
    }
    editor.tell("textDocument/didClose", textDocument={"uri": editor.uri(GUIDE)})
    assert editor.type(ROOT, text) == []


RULE = "- Never send a draft to the printer before it is signed.\n"


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        ("Read [the guide](references/Guide.md).", "path-case"),
        (f"{FILES[ROOT]}\n## Rules\n\n{RULE}{RULE}".replace("\n", "\r\n"), "repeated-in-file"),
        (f"{FILES[ROOT]}\n## Troubleshooting\n\n{filler(1, 300)}", "over-budget"),
    ],
    ids=["no final newline", "CRLF", "new files"],
)
def test_a_quick_fix_is_what_the_command_line_would_write(make_repo, start, body, rule):
    repo, text = make_repo(FILES), skill("pdf", body)
    editor, saved = start(repo), repo.files()
    found = next(each for each in editor.type(ROOT, text, first=True) if each["code"] == rule)
    changed = editor.fixed(ROOT, text, found)
    assert repo.files() == saved
    repo.write({ROOT: text}).run("--fix", "--split", "--select", rule, ".")
    assert ROOT in changed
    assert saved | changed == repo.files()


def test_routes_lead_to_their_heading_and_headings_show_their_tokens(make_repo, start):
    repo = make_repo(FILES | {"mirror": Link("pdf")})
    editor = start(repo)
    text = repo.read(ROOT) + "\nOr é `references/guide.md`.\n"
    editor.type("mirror/SKILL.md", text, first=True)

    def leads_to(line, character):
        at = {"line": line, "character": character}
        found = editor.about("mirror/SKILL.md", "definition", position=at)
        return [(each["uri"], each["range"]["start"]["line"]) for each in found]

    assert leads_to(4, 8) == leads_to(4, 25) == [(editor.uri(GUIDE), 2)]
    assert leads_to(6, 6) == [(editor.uri(GUIDE), 0)]
    assert leads_to(4, 1) == []
    whole = {"start": {"line": 0, "character": 0}, "end": {"line": 9, "character": 0}}
    hints = editor.about(GUIDE, "inlayHint", range=whole)
    assert [(each["position"]["line"], each["label"]) for each in hints] == [
        (0, "9 tokens"),
        (2, "6 tokens"),
    ]


def test_a_bad_config_is_shown_as_a_diagnostic(make_repo, start):
    repo = make_repo(FILES | {"skillzip.toml": "nonsense = 1\n"})
    (found,) = start(repo).type(ROOT, repo.read(ROOT), first=True)
    assert "nonsense" in found["message"]


def test_other_buffers_are_left_alone_and_the_server_ends_when_told(make_repo, start):
    editor = start(make_repo(FILES | {"README.md": ""}))
    for uri in (editor.uri("README.md"), "untitled:1"):
        document = {"uri": uri, "version": 1, "languageId": "markdown", "text": "[a](gone.md)"}
        editor.tell("textDocument/didOpen", textDocument=document)
    assert editor.ask("shutdown") is None
    editor.tell("exit")
    editor.process.stdin.close()
    assert (editor.process.wait(60), editor.shown) == (0, {})


NEOVIM_STEPS = """
local function wait(done) assert(vim.wait(60000, done), "timed out") end
vim.cmd.edit("pdf/SKILL.md")
wait(function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end)
local function fix(lines, rule)
  vim.api.nvim_buf_set_lines(0, 4, -1, true, lines)
  wait(function() return #vim.diagnostic.get(0) > 0 end)
  local found = vim.diagnostic.get(0)[1]
  assert(found.code == rule, found.code)
  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
  vim.lsp.buf.code_action({ apply = true })
  wait(function() return #vim.diagnostic.get(0) == 0 end)
end
fix({ "😀 Read [the guide](references/Guide.md)." }, "path-case")
local lines = vim.api.nvim_buf_get_lines(0, 4, -1, true)
fix(vim.list_extend(lines, vim.fn.readfile("more.txt")), "over-budget")
vim.cmd.wall()
"""


@pytest.mark.skipif(not NEOVIM, reason="SKILLZIP_TEST_NEOVIM doesn't name Neovim")
def test_neovim_shows_diagnostics_and_applies_fixes_with_the_documented_setup(make_repo):
    setup = re.search(r"(?s)```lua\n(.*?)```", (PROJECT / "docs/editors.md").read_text())[1]
    setup = setup.replace('"skillzip-lint", "server"', json.dumps([*COMMAND, "server"])[1:-1])
    more = f"\n## Troubleshooting\n\n{filler(1, 300)}"
    repo = make_repo(FILES | {"init.lua": setup, "steps.lua": NEOVIM_STEPS, "more.txt": more})
    command = [NEOVIM, "--headless", "-u", "init.lua", "-l", "steps.lua"]
    done = subprocess.run(command, cwd=repo.top, capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stderr
    assert "😀 Read [the guide](references/guide.md)." in repo.read(ROOT)
    assert all(line in "".join(repo.files().values()) for line in more.splitlines())
    assert repo.write({"more.txt": None}).found() == []
