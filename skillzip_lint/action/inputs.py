"""What the runner tells the Action: its inputs, and the event that started the workflow."""

import hashlib
import json
import os
import shlex
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, SecretStr

from skillzip_lint.action.validation import validate
from skillzip_lint.basics.errors import UsageError
from skillzip_lint.files.config.settings import FailOn

PREFIX = "SKILLZIP_INPUT_"


class Inputs(BaseModel):
    """As action.yml describes them. An empty one isn't given."""

    model_config = ConfigDict(alias_generator=lambda name: name.replace("_", "-"))

    paths: str = "."
    config: str | None = None
    baseline: str | None = None
    fail_on: FailOn | None = None
    comment: bool = True
    sarif_file: str | None = None
    fix: Literal["off", "suggest", "commit"] = "off"
    split: bool = False
    post_report: str | None = None
    token: SecretStr = SecretStr("")
    bot_login: str = "github-actions[bot]"

    @property
    def path_list(self) -> list[str]:
        """One to a line, or on one line as a shell would split them."""
        lines = [line.strip() for line in self.paths.splitlines() if line.strip()]
        try:
            return lines if len(lines) > 1 or os.path.lexists(lines[0]) else shlex.split(lines[0])
        except ValueError as error:
            raise UsageError(f"input `paths`: {error}") from error

    @property
    def key(self) -> str:
        """Jobs that check different paths keep different comments."""
        return hashlib.sha256(" ".join(self.paths.split()).encode()).hexdigest()[:8]


def read_inputs() -> Inputs:
    """They are taken out of the environment, so that no process that we start sees the token."""
    given = {
        name.removeprefix(PREFIX).lower().replace("_", "-"): os.environ.pop(name).strip()
        for name in list(os.environ)
        if name.startswith(PREFIX)
    }
    try:
        return validate(Inputs, {name: value for name, value in given.items() if value})
    except ValueError as error:
        raise UsageError(f"input {error}") from error


class Pull(NamedTuple):
    number: int
    base_sha: str
    head_sha: str
    branch: str
    is_fork: bool


def _variable(name: str) -> str:
    if not os.environ.get(name):
        raise UsageError(f"{name} is not set: this runs as a step of a GitHub Actions job")
    return os.environ[name]


@dataclass
class Context:
    inputs: Inputs = field(default_factory=read_inputs)
    event_name: str = field(default_factory=lambda: _variable("GITHUB_EVENT_NAME"))
    repository: str = field(default_factory=lambda: _variable("GITHUB_REPOSITORY"))
    server_url: str = field(default_factory=lambda: _variable("GITHUB_SERVER_URL"))
    api_url: str = field(default_factory=lambda: _variable("GITHUB_API_URL"))

    @cached_property
    def event(self) -> dict[str, Any]:
        return dict(json.loads(Path(_variable("GITHUB_EVENT_PATH")).read_bytes()))

    @cached_property
    def pull(self) -> Pull | None:
        if self.event_name != "pull_request":
            return None
        pull = self.event["pull_request"]
        head = pull["head"]
        is_fork = (head["repo"] or {}).get("full_name") != self.repository
        return Pull(pull["number"], pull["base"]["sha"], head["sha"], head["ref"], is_fork)

    @property
    def url(self) -> str:
        return f"{self.server_url}/{self.repository}"

    def run_link(self, run_id: object = None) -> str:
        address = f"{self.url}/actions/runs/{run_id or _variable('GITHUB_RUN_ID')}"
        return f"see [the run's summary]({address})"

    def append(self, file_variable: str, text: str) -> None:
        """To the file through which a step gives its outputs or its summary."""
        with open(_variable(file_variable), "a", encoding="utf-8", newline="\n") as file:
            file.write(text)

    def new_folder(self) -> Path:
        import tempfile

        return Path(tempfile.mkdtemp(prefix="skillzip-lint-", dir=_variable("RUNNER_TEMP")))
