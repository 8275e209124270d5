"""Each host's hook events and replies.

For a file in no skill nothing else is loaded, so this module imports next to nothing.
"""

import json
import os
import re
import sys

from skillzip_lint.basics.skill_folder import skill_folder


class Host:
    def __init__(self, settings: str, before: str, after: str, tools: str) -> None:
        self.settings = settings
        """The file in a repository that lists the host's hooks."""
        self.before, self.after = before, after
        """The names of the events around a tool call."""
        self.tools = tools.split()
        """Those that edit files."""


HOSTS = {
    "claude-code": Host(
        ".claude/settings.json", "PreToolUse", "PostToolUse", "Edit MultiEdit Write"
    ),
    "codex": Host(".codex/hooks.json", "PreToolUse", "PostToolUse", "apply_patch"),
    "gemini": Host(".gemini/settings.json", "BeforeTool", "AfterTool", "write_file replace"),
    "copilot": Host(
        ".github/hooks/skillzip-lint.json",
        "preToolUse",
        "postToolUse",
        "create edit str_replace_editor apply_patch",
    ),
    "cursor": Host(".cursor/hooks.json", "preToolUse", "postToolUse", "Write Edit Delete"),
}
_PATCHED_FILE = r"(?m)^\*\*\* (?:Add File|Update File|Delete File|Move to): (.+)"


def answer(host: str) -> None:
    """Reads one event and prints the reply, if there is one."""
    try:
        if reply := _reply(host, json.loads(sys.stdin.buffer.read())):
            print(json.dumps(reply))
    except Exception as error:  # a host takes a failing hook for a veto of the edit
        from skillzip_lint.basics.terminal import printable, shortened

        cause = f"the event is not JSON: {error}" if type(error) is json.JSONDecodeError else error
        print(printable(shortened(f"skillzip-lint hook: {cause}", 500)), file=sys.stderr)


def _reply(host: str, event: object) -> dict[str, object] | None:
    if not isinstance(event, dict):
        raise ValueError("the event is not a JSON object")
    tool = _first(event, "tool_name", "toolName")
    if tool and tool not in HOSTS[host].tools:
        return None
    cwd = str(event.get("cwd") or (event.get("workspace_roots") or ["."])[0])
    named = _edited_files(_first(event, "tool_input", "toolArgs"))
    files = [os.path.realpath(os.path.join(cwd, name)) for name in named]
    files = [file for file in files if skill_folder(file)]
    if not files:
        return None
    from skillzip_lint.hook import earlier_text

    session = f"{host} {_first(event, 'session_id', 'sessionId', 'conversation_id')}"
    if _is_before_the_edit(host, event):
        earlier_text.remember(session, files)
        return None
    from skillzip_lint.hook.feedback import feedback

    earlier = {file: earlier_text.recall(session, file) for file in files}
    earlier_text.remember(session, files)
    text = feedback(earlier, os.path.realpath(cwd))
    if not text:
        return None
    if host == "copilot":
        return {"additionalContext": text}
    if host == "cursor":
        return {"additional_context": text}
    return {"hookSpecificOutput": {"hookEventName": HOSTS[host].after, "additionalContext": text}}


def _first(data: dict[str, object], *keys: str) -> object:
    return next((data[key] for key in keys if data.get(key)), None)


def _is_before_the_edit(host: str, event: dict[str, object]) -> bool:
    if name := event.get("hook_event_name"):
        return str(name).lower() == HOSTS[host].before.lower()
    return "toolArgs" in event and "toolResult" not in event  # Copilot doesn't name its events


def _edited_files(arguments: object) -> list[str]:
    """A tool's arguments are an object, that object as JSON text, or a patch."""
    if isinstance(arguments, str) and arguments.lstrip().startswith("{"):
        arguments = json.loads(arguments)
    if isinstance(arguments, dict):
        if file := _first(arguments, "file_path", "path"):
            return [str(file)]
        arguments = _first(arguments, "command", "input", "patch")
    if not isinstance(arguments, str):
        raise ValueError("the event names no edited file")
    return [name.strip() for name in re.findall(_PATCHED_FILE, arguments)]
