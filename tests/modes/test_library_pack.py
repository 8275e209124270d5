"""`library pack` and `library expand`."""

import hashlib
import json
import os
import random
import re

import pytest

from helpers import Link, filler, skill


def body(name):
    return f"## Export\n\nWrite `{name}.csv`, {len(name)} rows at a time.\n\n{filler('e', 12)}"


SKILLS = {f"skills/{name}/SKILL.md": body(name) for name in ("ant", "bear", "camel", "donkey")}


def snapshot(top):
    found = {}
    for folder, folders, files in os.walk(top):
        folders[:] = [name for name in folders if name != ".git"]
        for path in (os.path.join(folder, name) for name in (".", *folders, *files)):
            if os.path.islink(path):
                content = os.readlink(path)
            elif os.path.isdir(path):
                content = None
            else:
                with open(path, "rb") as file:
                    content = file.read()
            found[os.path.relpath(path, top)] = os.lstat(path).st_mode, content
    return found


def round_trip(repo, path="."):
    before = snapshot(repo.top)
    packed = repo.run("library", "pack", path, "--out", "../pack")
    expanded = repo.run("library", "expand", "../pack", "--out", "../back")
    assert (packed.code, expanded.code) == (0, 0), packed.err + expanded.err
    assert snapshot(repo.top.parent / "back") == snapshot(repo.top / path)
    assert snapshot(repo.top) == before
    return packed.out


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_literals_become_parameters_and_beat_exact_deduplication(make_repo, newline):
    files = {path: skill("s", text).replace("\n", newline) for path, text in SKILLS.items()}
    repo = make_repo(files)
    ratio, exact = map(float, re.findall(r"([\d.]+)x", round_trip(repo)))
    assert ratio > 2 > exact
    (macro,) = (
        e["macro"] for e in json.loads(repo.read("../pack/shared.json"))["shared"] if "macro" in e
    )
    assert macro[:4] == ["## Export\n\nWrite ", 0, ", ", 1]


@pytest.mark.parametrize("path", [".", "skills", "skills/ant", "skills/ant/docs"])
def test_every_byte_and_mode_comes_back(make_repo, path):
    odd = {
        "docs/bom.md": "\ufeff# Title\r\n\r\n" + body("x").replace("\n", "\r\n"),
        "docs/mixed.md": "# One\r\ntwo\nthree\r",
        "docs/latin.md": b"caf\xe9\n",
        "docs/empty.md": "",
        "docs/matter.md": "---\na: b\n---",
        "docs/中 文.md": "# 标题\n\n\n",
        "docs/linked.md": Link("bom.md"),
        "docs/nowhere": Link("/no/such/place"),
        "docs/up": Link(".."),
        "nested/SKILL.md": body("nested"),
        "run.sh": "#!/bin/sh\n",
        "logo.png": bytes(range(256)),
        ".gitignore": "*.log\n",
    }
    repo = make_repo(SKILLS | {f"skills/ant/{name}": data for name, data in odd.items()})
    (repo.top / "skills/ant/hollow").mkdir(0o500)
    (repo.top / "skills/ant/run.sh").chmod(0o750)
    round_trip(repo, path)


@pytest.mark.parametrize("seed", range(8))
def test_generated_libraries_come_back(make_repo, seed):
    rng = random.Random(seed)
    blocks = [
        "# T\n",
        "## Verify\n",
        "### Step 1\n",
        "A\n===\n",
        "\n",
        "```\n# x\n",
        "> # q\n",
        " \n",
    ]
    blocks += [filler(n, 4) for n in range(3)] + [filler("long", 50) + "\nText.\n\n"]
    shared = [rng.choices(blocks, k=8) for _ in range(3)]
    files = {
        f"s{n}/{name}.md": "".join(
            block.replace(" the ", f" `{rng.randrange(3)}` ", 1)
            for block in rng.choices(blocks, k=2) + rng.choice(shared) * rng.randint(1, 2)
        )
        for n in range(5)
        for name in ("SKILL", "more")
    }
    round_trip(make_repo(files))


def test_a_pack_of_private_files_is_private(make_repo):
    repo = make_repo(SKILLS | {"key": "secret"})
    (repo.top / "key").chmod(0o600)
    round_trip(repo)
    assert (repo.top.parent / "pack").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("out", "message"), [("inner", "lies inside"), ("../way/in", "lies inside"), ("..", "empty")]
)
def test_where_a_pack_may_not_go(make_repo, out, message):
    repo = make_repo(SKILLS | {"../way": Link("repo")})
    before = snapshot(repo.top.parent)
    done = repo.run("library", "pack", ".", "--out", out)
    assert (done.code, message in done.err) == (2, True)
    assert snapshot(repo.top.parent) == before


EMPTY = {"mode": 0o644, "parts": [], "sha256": hashlib.sha256().hexdigest()}


@pytest.mark.parametrize(
    "entries",
    [
        [EMPTY | {"path": "../escaped"}],
        [EMPTY | {"path": "{outside}/escaped"}],
        [{"path": "way", "link": ".."}, EMPTY | {"path": "way/escaped"}],
        [{"path": "way", "link": "../escaped"}, EMPTY | {"path": "way"}],
        [EMPTY | {"path": "a", "parts": ["changed"]}],
        [EMPTY | {"path": "a", "parts": [99]}],
        [{"path": "a", "mode": 0o644, "sha256": "../files.json"}],
        [{"mode": 0o644}],
    ],
)
def test_a_damaged_pack_writes_nothing(make_repo, entries):
    repo = make_repo(SKILLS)
    repo.run("library", "pack", ".", "--out", "../pack")
    files = json.loads(repo.read("../pack/files.json"))
    text = json.dumps(files | {"files": files["files"] + entries})
    repo.write({"../pack/files.json": text.replace("{outside}", str(repo.top.parent))})
    before = snapshot(repo.top.parent)
    assert repo.run("library", "expand", "../pack", "--out", "../back").code == 2
    assert snapshot(repo.top.parent) == before


def test_another_version_is_refused(make_repo):
    repo = make_repo({"pack/files.json": '{"version": 2}'})
    assert "format version 2" in repo.run("library", "expand", "pack", "--out", "back").err
