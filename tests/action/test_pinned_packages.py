"""action-requirements.txt keeps up with pyproject.toml."""

import re
import tomllib

from packaging.requirements import Requirement

from helpers import PROJECT

PINNED = (PROJECT / "action-requirements.txt").read_text()


def test_each_dependency_is_pinned_at_a_release_that_is_allowed():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    left_out = re.search(r"left_out=\((.*)\)", (PROJECT / ".ci/pin-action").read_text())[1].split()
    needed = map(Requirement, project["dependencies"] + project["optional-dependencies"]["github"])
    for each in needed:
        if each.name not in left_out:
            versions = re.findall(rf"(?m)^{each.name}==(\S+)", PINNED)
            assert versions and all(map(each.specifier.contains, versions)), "run .ci/pin-action"


def test_it_holds_nothing_but_releases_with_their_hashes():
    release = r"[\w-]+==\S+( ; [^\\]+)?( \\\n +--hash=sha256:\w{64})+\n"
    assert re.sub(rf"#.*\n|{release}", "", PINNED) == "" and "://" not in PINNED
