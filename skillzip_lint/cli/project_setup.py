"""The files that `init` writes, in the working directory. Each step says what it did."""

import json
import os
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from importlib.metadata import distributions
from pathlib import Path
from typing import Any, NamedTuple, get_args

import yaml

from skillzip_lint.basics.errors import UsageError
from skillzip_lint.basics.terminal import counted
from skillzip_lint.engine.pool import Pace
from skillzip_lint.engine.run import Request, run
from skillzip_lint.files import atomic_write
from skillzip_lint.files.config.config_file import Options
from skillzip_lint.files.config.hosts import Host
from skillzip_lint.files.tree import Change
from skillzip_lint.hook.events import HOSTS
from skillzip_lint.hook.host_settings import hook_settings

PROGRAM = "skillzip-lint"
CONFIG_FILE = "skillzip.toml"
BASELINE = "skillzip-baseline.json"
SIGNS = {
    "claude-code": (".claude", ".claude-plugin", "CLAUDE.md"),
    "codex": (".codex", ".codex-plugin", ".agents/skills"),
    "gemini": (".gemini", "GEMINI.md"),
    "copilot": (".github/skills", ".github/hooks", ".github/copilot-instructions.md"),
    "cursor": (".cursor", ".cursor-plugin", ".cursorrules"),
}
"""What shows that a repository is used with a host."""

CONFIG = """\
# Settings for skillzip-lint. `skillzip-lint explain` lists the rules.

# The hosts whose limits apply.
hosts = {hosts}

# A SKILL.md over 5,000 tokens is a warning. A budget of your own is an error:
# budget.activation = 3000
"""
BASELINE_KEY = f"""
# Old findings that are set aside. `skillzip-lint --baseline ""` shows them.
baseline = "{BASELINE}"
"""
WORKFLOW = """\
name: Skills
on: pull_request
permissions: {{}}
jobs:
  check:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: {source.repository}@{source.ref}
"""
REMOTE_HOOK = """\
- repo: https://github.com/{source.repository}
  rev: "{source.ref}"
  hooks:
    - id: skillzip-lint
"""
LOCAL_HOOK = """\
- repo: local
  hooks:
    - id: skillzip-lint
      name: skillzip-lint
      entry: skillzip-lint check --pre-commit
      language: system
      types: []
      always_run: true
      require_serial: true
"""


class Source(NamedTuple):
    """This program's repository on GitHub."""

    repository: str
    ref: str


def installed_source() -> Source | None:
    """pip and uv record the URL and the commit of an install from git."""
    for distribution in distributions(name=PROGRAM):
        origin = json.loads(distribution.read_text("direct_url.json") or "{}")
        found = re.search(r"[/@]github\.com/([\w.-]+/[\w.-]+?)(?:\.git)?/?$", origin.get("url", ""))
        if found and "vcs_info" in origin:
            return Source(found[1], origin["vcs_info"]["commit_id"])
    return None


def set_up(hosts: Iterable[str], source: Source | None, *, in_git: bool) -> Iterator[str]:
    found = [name for name in HOSTS if name in hosts or any(map(os.path.exists, SIGNS[name]))]
    config = CONFIG.format(hosts=json.dumps([name for name in found if name in get_args(Host)]))
    in_pyproject = "tool.skillzip-lint" in _text("pyproject.toml")
    is_new = not in_pyproject and not os.path.lexists(CONFIG_FILE)
    yield "Kept the config in pyproject.toml." if in_pyproject else _create(CONFIG_FILE, config)
    yield _baseline()  # after the config, whose hosts bring findings of their own
    if is_new and os.path.exists(BASELINE):
        _write(CONFIG_FILE, Change(config.encode(), (config + BASELINE_KEY).encode()))
    elif os.path.exists(BASELINE) and BASELINE not in _text(CONFIG_FILE) + _text("pyproject.toml"):
        yield f'  To use it, add `baseline = "{BASELINE}"` to the config.'
    if in_git:
        yield _pre_commit(source)
        yield _workflow(source)
    else:
        yield "Skipped the pre-commit entry and the workflow: this is no git repository."
    yield from map(_agent_hook, found)
    if not found:
        yield "Skipped the agents' hooks: found no sign of a host. Name one with --host."


def _baseline() -> str:
    if os.path.lexists(BASELINE):
        return f"Kept {BASELINE}."
    request = Request((), Options(), pace=Pace(cache=True))
    try:
        old = [finding for finding in run(request).findings if finding.severity != "info"]
    except UsageError as error:
        return f"Skipped the baseline: {error}"
    if not old:
        return "Skipped the baseline: no error or warning is left to set aside."
    run(request._replace(write_baseline=BASELINE))
    return f"Wrote {BASELINE}, which sets aside {counted(len(old), 'old finding')}."


def _pre_commit(source: Source | None) -> str:
    entry = REMOTE_HOOK.format(source=source) if source else LOCAL_HOOK

    def appended(old: str) -> str | None:
        first = re.search(r"(?m)^( *)- +repo:", old)
        new = old.removesuffix("\n") + "\n" + textwrap.indent(entry, first[1] if first else "  ")
        before = yaml.safe_load(old)
        wanted = before | {"repos": (before["repos"] or []) + yaml.safe_load(entry)}
        return new if yaml.safe_load(new) == wanted else None

    whole = "repos:\n" + textwrap.indent(entry, "  ")
    done = _add(".pre-commit-config.yaml", whole, appended)
    return done if done.startswith("Kept") else f"{done}\n  Then run `pre-commit install`."


def _workflow(source: Source | None) -> str:
    file = ".github/workflows/skills.yml"
    for other in sorted(Path(file).parent.glob("*.y*ml")):
        if PROGRAM in _text(str(other)):
            return f"Kept {other.as_posix()}, which runs {PROGRAM}."
    text = WORKFLOW.format(source=source or Source(f"OWNER/{PROGRAM}", "REF"))
    if source:
        return _create(file if not os.path.lexists(file) else file.replace("skills", PROGRAM), text)
    # GitHub would run whatever it finds under a guessed name.
    advice = "Fill in OWNER and REF and drop `.example`, or run init again with --source."
    return f"{_create(f'{file}.example', text)}\n  {advice}"


def _agent_hook(host: str) -> str:
    ours = hook_settings(host)

    def merged(old: str) -> str | None:
        settings = json.loads(old)
        first = re.search(r"(?m)^[ \t]+", old)
        indent = first[0] if first else "  "
        if "".join(_as_json(settings, indent).split()) != "".join(old.split()):
            return None  # writing it back would change more than its spacing
        for event, entries in ours["hooks"].items():
            settings.setdefault("hooks", {}).setdefault(event, []).extend(entries)
        return _as_json(ours | settings if "version" in ours else settings, indent)

    return _add(HOSTS[host].settings, _as_json(ours, "  "), merged)


def _as_json(data: Any, indent: str) -> str:
    return json.dumps(data, indent=indent, ensure_ascii=False) + "\n"


def _add(file: str, whole: str, extended: Callable[[str], str | None]) -> str:
    """Creates the file, or adds to it if that leaves all that it says as it is."""
    if not os.path.lexists(file):
        return _create(file, whole)
    if PROGRAM in _text(file):
        return f"Kept {file}, which names {PROGRAM}."
    try:
        old = Path(file).read_bytes()
        new = extended(old.decode("utf-8-sig").replace("\r\n", "\n"))
    except (OSError, ValueError, yaml.YAMLError, LookupError, TypeError, AttributeError):
        new = None  # it has comments, or another shape than its program documents
    if new is None or not _is_in_place(file):
        return f"Left {file} as it is. Add this to it:\n{textwrap.indent(whole, '    ')}"
    mark = "\ufeff" if old.startswith(b"\xef\xbb\xbf") else ""
    new = mark + (new.replace("\n", "\r\n") if b"\r\n" in old else new)
    _write(file, Change(old, new.encode()))
    return f"Added {PROGRAM} to {file}."


def _create(file: str, text: str) -> str:
    if os.path.lexists(file):
        return f"Kept {file}."
    if not _is_in_place(file):
        return f"Skipped {file}, which lies behind a symlink. It would hold:\n{text}"
    _write(file, Change(None, text.encode()))
    return f"Wrote {file}."


def _is_in_place(file: str) -> bool:
    """A symlink may lead to the user's own settings, or to another host's."""
    return os.path.realpath(file) == os.path.abspath(file)


def _write(file: str, change: Change) -> None:
    with atomic_write.exclusively(os.getcwd()):
        atomic_write.write(os.getcwd(), {file: change})


def _text(file: str) -> str:
    try:
        return Path(file).read_text("utf-8", "replace")
    except OSError:
        return ""
