"""The entries that make a host run the hook."""

from typing import Any

from skillzip_lint.hook.events import HOSTS


def hook_settings(name: str) -> dict[str, Any]:
    """What belongs in the host's settings file."""
    host = HOSTS[name]
    # Some hosts refuse the edit if a hook fails, as it does where the program isn't installed.
    command = {"type": "command", "command": f"skillzip-lint hook {name}; exit 0"}
    matcher = {"matcher": "|".join(host.tools)}
    if name == "cursor":  # its event before a tool asks for a permission, which isn't ours to give
        return {"version": 1, "hooks": {host.after: [matcher | command]}}
    if name == "copilot":
        entries = [matcher | command]
        return {"version": 1, "hooks": {host.before: entries, host.after: entries}}
    groups = [{**matcher, "hooks": [command]}]
    return {"hooks": {host.before: groups, host.after: groups}}
