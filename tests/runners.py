"""Running the Action against `FakeGitHub`: its Python in this process, or all of it in act."""

import io
import json
import os
import subprocess
import sys
import tempfile
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import yaml

import outside
from fake_github import BASIC, NAME, NUMBER, TOKEN
from helpers import PROJECT, Repo
from skillzip_lint.action.__main__ import main

ACTION = yaml.safe_load((PROJECT / "action.yml").read_text())
CHECKOUT = f"""
git init -q . && git remote add origin "$GITHUB_SERVER_URL/{NAME}"
header="http.extraheader=AUTHORIZATION: basic $BASIC"
git -c "$header" fetch -q $DEPTH origin "$REF"
eval "$BEFORE_CHECKOUT"
git -c "$header" checkout -q --detach FETCH_HEAD
"""
"""What actions/checkout does, with `persist-credentials: false`."""
STAND_INS = {
    "actions/checkout@v7": (["persist-credentials"], CHECKOUT),
    "actions/upload-artifact@v7": (["name", "path", "retention-days"], 'cp "$PLACE" "$KEPT"'),
    "actions/download-artifact@v8": (
        ["name", "path", "run-id", "github-token"],
        'mkdir -p "$PLACE" && cp "$KEPT/report.json" "$PLACE"',
    ),
}
"""act can't download actions here."""


@dataclass
class Job:
    failed: bool
    log: str
    outputs: dict
    summary: str


class Runner:
    def __init__(self, hub, folder):
        self.hub, self.kept = hub, folder / "artifact"
        self.kept.mkdir()
        self.ref, self.depth = f"refs/pull/{NUMBER}/merge", "--depth=1"
        self.before_checkout = "true"
        self.after_checkout = lambda workspace: None
        self._folder = folder

    def __call__(self, event_name="pull_request", event=None, **inputs):
        if event is None:
            self.hub.merge()
            event = {"number": NUMBER, "pull_request": self.hub.pull()}
        folder = Path(tempfile.mkdtemp(dir=self._folder))
        self.workspace = Repo.create(folder / "workspace", {}, git=False)
        repository = {"full_name": NAME, "default_branch": "main"}
        (folder / "event.json").write_text(json.dumps(event | {"repository": repository}))
        settings = {"GITHUB_API_URL": self.hub.url, "GITHUB_SERVER_URL": self.hub.url}
        settings |= {"GITHUB_REPOSITORY": NAME, "GITHUB_RUN_ID": "42", "NO_PROXY": "127.0.0.1"}
        settings |= {"REF": self.ref, "DEPTH": self.depth, "KEPT": str(self.kept)}
        settings["BEFORE_CHECKOUT"] = self.before_checkout
        inputs = {name.replace("_", "-"): value for name, value in inputs.items()}
        job = self._run(folder, event_name, settings, inputs)
        assert self.hub.faults == []
        assert all(secret not in job.log + job.summary for secret in (TOKEN, BASIC))
        return job


class InProcess(Runner):
    def _run(self, folder, event_name, settings, inputs):
        checkout = os.environ | settings | {"BASIC": BASIC}
        subprocess.run(["bash", "-ec", CHECKOUT], cwd=self.workspace.top, env=checkout, check=True)
        self.after_checkout(self.workspace)
        given = {name: each["default"] for name, each in ACTION["inputs"].items()}
        given |= {"token": TOKEN} | inputs
        for variable, expression in ACTION["runs"]["steps"][-1]["env"].items():
            settings[variable] = given.get(expression.strip("${ }").removeprefix("inputs."), "")
        files = {"GITHUB_OUTPUT": folder / "output", "GITHUB_STEP_SUMMARY": folder / "summary"}
        for file in files.values():
            file.touch()
        files |= {"GITHUB_EVENT_PATH": folder / "event.json", "RUNNER_TEMP": folder}
        settings |= {name: str(file) for name, file in files.items()} | {
            "GITHUB_EVENT_NAME": event_name
        }
        with (
            mock.patch.dict(os.environ, settings),
            mock.patch("skillzip_lint.action.github_api.sleep") as self.sleep,
            chdir(self.workspace.top),
            redirect_stdout(io.StringIO()) as log,
        ):
            code = main()
        outputs = dict(line.split("=", 1) for line in (folder / "output").read_text().splitlines())
        return Job(bool(code), log.getvalue(), outputs, (folder / "summary").read_text("utf-8"))


class Act(Runner):
    workflow = None
    """A workflow file to run as it is, in place of one that only has the given inputs."""

    def _run(self, folder, event_name, settings, inputs):
        assert outside.has_own_network()
        workflow = folder / "workflow.yml"
        workflow.write_text(
            self.workflow.read_text() if self.workflow else _workflow(event_name, inputs)
        )
        actions = {"OWNER/skillzip-lint@main": outside.copy_of_project(folder / "action").top}
        actions |= {name: _stand_in(folder / name, *STAND_INS[name]) for name in STAND_INS}
        settings |= outside.OFFLINE_PIP
        command = [outside.ACT, event_name, "-e", folder / "event.json", "-W", workflow, "--json"]
        command += "-P ubuntu-latest=-self-hosted --no-cache-server --action-offline-mode".split()
        command += "--container-daemon-socket - --no-skip-checkout --insecure-secrets".split()
        command += ["-s", f"GITHUB_TOKEN={TOKEN}", "--env", f"BASIC={BASIC}"]
        command += [f"--env={name}={value}" for name, value in settings.items()]
        command += [f"--local-repository={name}={place}" for name, place in actions.items()]
        search = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        done = subprocess.run(
            command,
            cwd=self.workspace.top,
            env=os.environ | {"ACT_DISABLE_VERSION_CHECK": "1", "PATH": search},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
        )
        entries = [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]
        print(*(each["msg"].rstrip() for each in entries if "jobID" in each), sep="\n")
        # act gives a summary twice: for the step, and for the action around it.
        summaries = [each["content"] for each in entries if each.get("command") == "summary"]
        kept = self.kept / "outputs.json"
        return Job(
            bool(done.returncode),
            "\n".join(each["msg"] for each in entries),
            json.loads(kept.read_text()) if kept.exists() else {},
            "".join(dict.fromkeys(summaries)),
        )


def _workflow(event_name, inputs):
    steps = [
        {"uses": "actions/checkout@v7"},
        {"uses": "OWNER/skillzip-lint@main", "id": "skills", "with": inputs},
        {
            "if": "always()",
            "env": {"OUTPUTS": "${{ toJSON(steps.skills.outputs) }}"},
            "run": 'echo "$OUTPUTS" > "$KEPT/outputs.json"',
        },
    ]
    return yaml.dump(
        {"on": event_name, "jobs": {"check": {"runs-on": "ubuntu-latest", "steps": steps}}}
    )


def _stand_in(folder, inputs, script):
    step = {"shell": "bash", "run": script, "env": {"PLACE": "${{ inputs.path }}"}}
    action = {"name": folder.name, "description": "A stand-in"}
    action["inputs"] = {name: {"description": name} for name in inputs}
    action["runs"] = {"using": "composite", "steps": [step]}
    return Repo.create(folder, {"action.yml": yaml.dump(action)}, git=False).top
