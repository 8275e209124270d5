"""What `.ci/integration` installs for the tests. Those that need a missing part are skipped."""

import json
import os
import shutil
from functools import cache

from helpers import PROJECT, Repo

ACT = os.environ.get("SKILLZIP_TEST_ACT")
WHEELS = os.environ.get("SKILLZIP_TEST_WHEELS")
OPENAPI = os.environ.get("SKILLZIP_TEST_OPENAPI")
SARIF_SCHEMA = os.environ.get("SKILLZIP_TEST_SARIF_SCHEMA")
OUTER_NETWORK = os.environ.get("SKILLZIP_TEST_OUTER_NETWORK")
OFFLINE_PIP = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": WHEELS} if WHEELS else {}


@cache
def schema(file):
    with open(file, encoding="utf-8") as opened:
        return json.load(opened)


def has_own_network():
    """act opens a socket to a public address whenever it starts."""
    return bool(OUTER_NETWORK) and os.readlink("/proc/self/ns/net") != OUTER_NETWORK


def copy_of_project(top):
    """A repository of what users install, as it stands in the working tree."""
    copy = Repo.create(top, {})
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(PROJECT / "skillzip_lint", top / "skillzip_lint", ignore=ignored)
    names = "pyproject.toml README.md LICENSE action.yml action-requirements.txt"
    for name in [*names.split(), ".pre-commit-hooks.yaml"]:
        shutil.copy(PROJECT / name, top)
    copy.commit()
    return copy
