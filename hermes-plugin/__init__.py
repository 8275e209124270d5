"""A Hermes plugin that runs `skillzip-lint hook` around each edit, in Claude Code's format.

Hermes logs an error in a plugin's hook and goes on, so none is caught here.
"""

import json
import os
import subprocess
from typing import Any

from agent.skill_utils import get_all_skills_dirs, iter_skill_index_files

TIMEOUT_SECONDS = 20


def register(ctx: Any) -> None:
    ctx.register_hook("pre_tool_call", before_tool)
    ctx.register_hook("transform_tool_result", after_tool)


def before_tool(tool_name: str, args: dict[str, Any], session_id: str = "", **_: Any) -> None:
    _ask("PreToolUse", tool_name, args, session_id)


def after_tool(
    tool_name: str, args: dict[str, Any], result: str, session_id: str = "", **_: Any
) -> str | None:
    if feedback := _ask("PostToolUse", tool_name, args, session_id):
        # Hermes reads the result as JSON too, so the feedback goes inside it.
        return json.dumps(json.loads(result) | {"skillzip_lint": feedback}, ensure_ascii=False)
    return None


def _ask(stage: str, tool_name: str, args: dict[str, Any], session_id: str) -> str:
    file = _edited_file(args) if tool_name == "skill_manage" else None
    if not file:
        return ""
    event = {"hook_event_name": stage, "session_id": session_id, "tool_input": {"file_path": file}}
    reply = subprocess.run(
        ["skillzip-lint", "hook", "claude-code"],
        input=json.dumps(event).encode(),
        capture_output=True,
        timeout=TIMEOUT_SECONDS,
    ).stdout
    return json.loads(reply)["hookSpecificOutput"]["additionalContext"] if reply else ""


def _edited_file(args: dict[str, Any]) -> str | None:
    """`skill_manage` names a skill, which may lie in any category or external folder."""
    for folder in get_all_skills_dirs():
        for root in iter_skill_index_files(folder, "SKILL.md"):
            if root.parent.name == args.get("name"):
                return os.path.join(root.parent, args.get("file_path") or "SKILL.md")
    return None
