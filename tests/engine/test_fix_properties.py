"""The fixer's promises, on generated bundles. The checks share no code with the product."""

import os
import posixpath
import re

import pytest

from generated import Generator

SEEDS = range(int(os.environ.get("PROPERTY_SEEDS", "16")))
LINK = re.compile(r"\]\(([^)#]*)(?:#[^)]*)?\)")
SENTENCE = re.compile(r"(?:Always|You should|Then) [a-z, ]+\.")


def said(text):
    return set(SENTENCE.findall(" ".join(text.split())))


def linked(files, path):
    targets = filter(None, LINK.findall(files[path]))
    return {posixpath.normpath(posixpath.join(posixpath.dirname(path), t)) for t in targets}


def reached(files, starts, through=lambda path: True):
    found = list(starts)
    for path in found:
        found += [t for t in linked(files, path) if t not in found and through(t)]
    return set(found)


def entries(files):
    return [path for path in files if path.endswith("/SKILL.md")]


def always_before(files, path):
    """The files without which no entry leads to `path`."""
    return {
        other
        for other in files
        if other != path and path not in reached(files, set(entries(files)) - {other}, other.__ne__)
    }


def objective(cost):
    return cost["catalog"] + cost["activation"] + cost["path_mean"] + 0.05 * cost["deployment"]


def documents(repo):
    return {path: text for path, text in repo.files().items() if path.endswith(".md")}


def habits(text):
    return text.startswith("\ufeff"), text.endswith("\n"), set(re.findall(r"\r?\n", text))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_fix_keeps_its_promises(make_repo, seed):
    repo = make_repo(Generator(seed).files())
    options = ("--extend-select", "layout-waste") if seed % 4 == 0 else ()
    before = documents(repo)
    report = repo.report("--fix", *options)
    after = documents(repo)

    assert repo.fix(*options) == {}, "it is idempotent"
    warnings = [f for f in report["findings"] if f["severity"] != "info"]
    left = {f["rule"] for f in warnings if "unless it is meant" not in (f.get("hint") or "")}
    assert left <= {"overlapping-section", "duplicate-heading"}, "only what has no fix remains"
    (bundle,) = report["bundles"]
    assert after == before or objective(bundle["cost"]) < objective(bundle["cost_before"])
    assert reached(after, entries(after)) == set(after), "every file has a route"

    for path, text in before.items():
        home = path if path in after else next(p for p in after if before.get(p) == text)
        own = reached(after, [home], lambda target: target not in before)
        loaded = own if path in entries(before) else own | always_before(after, home)
        assert said(text) <= set().union(*(said(after[p]) for p in loaded)), f"{path} lost text"
        assert set().union(*(said(after[p]) for p in own)) <= said(text), f"{path} gained text"
        leads_to = {before.get(target) for p in own for target in linked(after, p)}
        assert {before[target] for target in linked(before, path)} <= leads_to
        assert habits(after[home]) == habits(before[home])
        if not options:
            old_lines = iter(before[home].lstrip("\ufeff").splitlines())
            lines = after[home].lstrip("\ufeff").splitlines()
            assert all(line in old_lines for line in lines if line and "](" not in line)
    for path in reached(after, ["s/sub/SKILL.md"]) if "s/sub/SKILL.md" in after else ():
        assert path.startswith("s/sub/")


@pytest.mark.parametrize("seed", SEEDS[::4])
def test_a_file_that_becomes_public_says_everything_again(make_repo, seed):
    repo = make_repo(Generator(seed).files())
    before = documents(repo)
    repo.fix()
    public = [path.removeprefix("s/") for path in before if path in documents(repo)]
    repo.write({"skillzip.toml": f"[bundle.s]\npublic = {public}\n"})
    repo.fix("--select", "witness-lost")
    assert repo.found("--select", "witness-lost") == []
    after = documents(repo)
    for path in before.keys() & after.keys():
        own = reached(after, [path], lambda target: target not in before)
        assert said(before[path]) <= set().union(*(said(after[p]) for p in own)), path


def test_the_generator_exercises_every_transform(make_repo):
    edits = [
        edit
        for seed in SEEDS[:12]
        for edit in make_repo(Generator(seed).files()).report("--diff")["edits"]
    ]
    assert {edit["rule"] for edit in edits} == {
        "covered-upstream",
        "duplicate-file",
        "inline-branch",
        "repeated-across-branches",
        "repeated-in-file",
    }
    assert any("linked to it" in edit["message"] for edit in edits)
