"""Real hosts edit a skill at the word of a scripted model, and the finding reaches that model.

Each test is skipped unless a variable names its host's program. docs/agents.md has the command.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import outside
from helpers import COMMAND, PROJECT, Link

ROOT = "skills/pdf/SKILL.md"
OLD, NEW = "See [the history](old.md).", "See [the history](old.md) and [the forms](form.md)."
FINDING = f"{ROOT}:5 broken-link: `form.md` does not exist"


class Model(BaseHTTPRequestHandler):
    """Answers each request that offers tools with the next step of the script."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        step = None
        if request.get("tools"):
            self.server.requests.append(json.dumps(request, ensure_ascii=False))
            step = self.server.steps.pop(0) if self.server.steps else None
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in self.server.events(step):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())


class Sandbox:
    """A repository, a model on loopback, and a home and an environment that hold nothing else."""

    def __init__(self, repo, home, model):
        self.repo, self.home, self.model = repo, home, model
        self.url = f"http://127.0.0.1:{model.server_port}"
        tools = [os.path.realpath(sys.executable), shutil.which("node") or "/usr/bin/node"]
        search = [str(home / "bin"), *map(os.path.dirname, tools), "/usr/bin", "/bin"]
        self.environment = {"HOME": str(home), "PATH": ":".join(search)}

    def write(self, name, text):
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(text)
        return self.home / name

    def install(self):
        script = f'#!/bin/sh\nPYTHONPATH={shlex.quote(str(PROJECT))} {shlex.join(COMMAND)} "$@"\n'
        self.write("bin/skillzip-lint", script).chmod(0o755)

    def run(self, *command, **variables):
        done = subprocess.run(
            command,
            cwd=self.repo.top,
            env=self.environment | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=100,
        )
        print(done.stdout, done.stderr)
        assert done.returncode == 0

    def assert_heard(self):
        *earlier, last = self.model.requests
        assert NEW in self.repo.read(ROOT), last[-1500:]
        assert [FINDING in each for each in (*earlier, last)] == [False] * len(earlier) + [True]
        assert last.count("does not exist") == earlier[-1].count("does not exist") + 1


@pytest.fixture
def sandbox(make_repo, tmp_path):
    assert outside.has_own_network(), "a host may only run with a network of its own"
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as model:
        model.requests = []
        threading.Thread(target=model.serve_forever, daemon=True).start()
        (tmp_path / "home").mkdir()
        yield Sandbox(make_repo({ROOT: OLD + "\n"}), tmp_path / "home", model)
        model.shutdown()


def needs(name):
    variable = f"SKILLZIP_TEST_{name}"
    program = os.environ.get(variable)
    skip = pytest.mark.skipif(not program, reason=f"{variable} doesn't name the program")
    return lambda test: skip(pytest.mark.parametrize("program", [program], ids=[name])(test))


@needs("GEMINI")
def test_gemini_cli(sandbox, program):
    def events(step):
        content = {"role": "model", "parts": [{"functionCall": step} if step else {"text": "Done"}]}
        yield {"candidates": [{"content": content, "finishReason": "STOP"}]}

    edit = {"file_path": ROOT, "instruction": "Link", "old_string": OLD, "new_string": NEW}
    sandbox.model.events, sandbox.model.steps = events, [{"name": "replace", "args": edit}]
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    }
    sandbox.write(".gemini/settings.json", json.dumps(settings))
    sandbox.write(
        ".gemini/trustedFolders.json", json.dumps({str(sandbox.repo.top): "TRUST_FOLDER"})
    )
    sandbox.install()
    sandbox.repo.run("init", "--host", "gemini")
    sandbox.run(
        *(program, "--approval-mode", "auto_edit", "--model", "scripted", "--prompt", "Edit it."),
        GEMINI_API_KEY="dummy",
        GOOGLE_GEMINI_BASE_URL=sandbox.url,
    )
    sandbox.assert_heard()


def approve_hooks(sandbox, program):
    """Codex runs a hook once its user has approved it. This stores what `/hooks` would."""
    messages = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "t", "version": "1"}}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(sandbox.repo.top)]}},
    ]
    how = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": sandbox.environment}
    with subprocess.Popen([program, "app-server"], cwd=sandbox.repo.top, text=True, **how) as codex:
        print(*map(json.dumps, messages), sep="\n", file=codex.stdin, flush=True)
        reply = next(each for each in map(json.loads, codex.stdout) if each.get("id") == 2)
    with open(sandbox.home / ".codex/config.toml", "a") as config:
        for hook in reply["result"]["data"][0]["hooks"]:
            assert "skillzip-lint hook codex" in json.dumps(hook)
            print(
                f'hooks.state."{hook["key"]}".trusted_hash = "{hook["currentHash"]}"', file=config
            )


@needs("CODEX")
def test_codex(sandbox, program):
    def events(step):
        text = [{"type": "output_text", "text": "Done"}]
        item = step or {"type": "message", "role": "assistant", "content": text}
        yield {"type": "response.output_item.done", "item": item}
        yield {"type": "response.completed", "response": {"id": "1"}}

    patch = f"*** Begin Patch\n*** Update File: {ROOT}\n@@\n-{OLD}\n+{NEW}\n*** End Patch\n"
    call = {"type": "custom_tool_call", "call_id": "1", "name": "apply_patch", "input": patch}
    sandbox.model.events, sandbox.model.steps = events, [call]
    sandbox.write(
        ".codex/config.toml",
        f"""
        model = "gpt-5.5"
        model_provider = "scripted"
        check_for_update_on_startup = false
        analytics.enabled = false
        features.plugins = false
        model_providers.scripted = {{ name = "scripted", base_url = "{sandbox.url}/v1" }}
        projects."{sandbox.repo.top}".trust_level = "trusted"
        """,
    )
    sandbox.install()
    sandbox.repo.run("init", "--host", "codex")
    approve_hooks(sandbox, program)
    sandbox.run(program, "exec", "--sandbox", "workspace-write", "Edit it.")
    sandbox.assert_heard()


@needs("CLAUDE")
def test_claude_code_with_the_plugin(sandbox, program, tmp_path):
    def events(step):
        usage = {"input_tokens": 1, "output_tokens": 1}
        number = len(sandbox.model.requests)
        message = {"id": f"m{number}", "role": "assistant", "content": [], "usage": usage}
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done"}
        if step:
            block = {"type": "tool_use", "id": f"t{number}", "name": step[0], "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(step[1])}
        yield {"type": "message_start", "message": message | {"model": "scripted"}}
        yield {"type": "content_block_start", "index": 0, "content_block": block}
        yield {"type": "content_block_delta", "index": 0, "delta": delta}
        yield {"type": "content_block_stop", "index": 0}
        stop = {"stop_reason": "tool_use" if step else "end_turn"}
        yield {"type": "message_delta", "delta": stop, "usage": usage}
        yield {"type": "message_stop"}

    file = {"file_path": str(sandbox.repo.top / ROOT)}
    sandbox.model.events = events
    sandbox.model.steps = [
        ("Bash", {"command": "skillzip-lint --version"}),
        ("Read", file),
        ("Edit", file | {"old_string": OLD, "new_string": NEW}),
    ]
    plugin = outside.copy_of_project(tmp_path / "plugin").top
    for folder in (".claude-plugin", "hooks", "skills"):
        shutil.copytree(PROJECT / folder, plugin / folder)
    sandbox.environment |= outside.OFFLINE_PIP | {
        "ANTHROPIC_BASE_URL": sandbox.url,
        "ANTHROPIC_API_KEY": "dummy",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    sandbox.run(program, "plugin", "validate", plugin)
    sandbox.run(program, "plugin", "marketplace", "add", plugin)
    sandbox.run(program, "plugin", "install", "skillzip-lint@skillzip-lint")
    sandbox.run(program, "--print", "Edit it.", "--allowedTools", "Edit,Bash(skillzip-lint *)")
    sandbox.assert_heard()
    assert sandbox.model.requests[0].count("skillzip-lint:slim-skill") == 1
    assert sandbox.model.requests[1].count(sandbox.repo.run("--version").out.strip()) == 1


@needs("HERMES")
def test_hermes_with_the_plugin(sandbox, program):
    def events(step):
        call = {"index": 0, "id": "1", "type": "function", "function": step}
        delta = {"tool_calls": [call]} if step else {"content": "Done"}
        reason = "tool_calls" if step else "stop"
        yield {"id": "1", "choices": [{"index": 0, "delta": delta, "finish_reason": reason}]}

    patch = {"action": "patch", "name": "pdf", "old_string": OLD, "new_string": NEW}
    call = {"name": "skill_manage", "arguments": json.dumps(patch)}
    sandbox.model.events, sandbox.model.steps = events, [call]
    model = {"provider": "custom", "default": "scripted", "base_url": f"{sandbox.url}/v1"}
    settings = {"model": model | {"api_key": "dummy", "context_length": 200_000}}
    sandbox.write(".hermes/config.yaml", json.dumps(settings))
    file = sandbox.write(f".hermes/{ROOT}", sandbox.repo.read(ROOT))
    sandbox.repo.write({ROOT: None}).write({ROOT: Link(str(file))})
    shutil.copytree(PROJECT / "hermes-plugin", sandbox.home / ".hermes/plugins/skillzip-lint")
    sandbox.install()
    sandbox.run(program, "plugins", "enable", "skillzip-lint")
    sandbox.run(program, "chat", "--toolsets", "skills", "--query", "Edit it.")
    sandbox.assert_heard()
