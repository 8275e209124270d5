"""One commit gives one verdict and one fix, whatever a checkout leaves out or ignores."""

import os
from pathlib import Path

import pytest

from helpers import Link, Repo, filler
from patching import INK, ROOT, SIGNED, SKILL, A, B, update

pytestmark = pytest.mark.usefixtures("removing_from_short_lists")

LINKED = {f"skills/{path}": text for path, text in SKILL.items()} | {
    "skills/s/SKILL.md": ROOT + "\nRead [the notes](../../docs/bot.md#use).\n",
    "skills/s/a.md": A + SIGNED,
    "skills/s/b.md": B + SIGNED,
    "docs/bot.md": "# Use\n\nGive the bot skills/s/a.md.\n",
}
FIXED = {"skills/s/b.md": B}
MARKED = ROOT + f"\n## Banners\n<!-- skillzip: when the job is a banner -->\n\n{filler('x', 30)}"
SECRET = "placeholder-for-a-secret"


def sparse(make_repo, files, *patterns):
    repo = make_repo(files)
    repo.commit()
    repo.git("sparse-checkout", "set", *patterns)
    return repo


@pytest.mark.parametrize(
    "patterns", [["skills"], ["--sparse-index", "skills"], ["--no-cone", "/skills/", "*.lock"]]
)
def test_a_sparse_checkout_gives_the_verdict_and_fix_of_a_full_one(make_repo, patterns):
    files = LINKED | {"skillzip.toml": 'ignore = ["skill-name"]', "more/t/SKILL.md": ROOT}
    full, repo = make_repo(files), sparse(make_repo, files, *patterns)
    assert not (repo.top / "docs").exists()
    assert repo.findings() == repo.findings("--no-cache", "--jobs", "2") == full.findings()
    assert repo.fix() == full.fix() == FIXED


def test_a_sparse_worktree_is_known_too(make_repo, tmp_path):
    repo, tree = make_repo(LINKED), Repo(tmp_path / "tree")
    repo.commit()
    repo.git("worktree", "add", "-q", str(tree.top))
    tree.git("sparse-checkout", "set", "skills")
    assert tree.fix() == FIXED


@pytest.mark.parametrize("mode", [["--staged"], ["--base", "HEAD"]])
def test_a_fix_of_a_change_sees_the_links_that_are_left_out(make_repo, mode):
    repo = sparse(make_repo, LINKED, "skills")
    repo.write({"skills/s/b.md": B + INK + SIGNED}).git("add", "skills")
    repo.report(*mode, "--fix")
    assert (repo.read("skills/s/a.md"), repo.read("skills/s/b.md")) == (A + SIGNED, B + INK)


def test_a_bundle_that_is_left_out_is_not_written_to(make_repo):
    repo = sparse(make_repo, LINKED, "docs")
    assert repo.fix() == {}
    assert "the sparse checkout leaves out skills/s/" in repo.report("--fix")["notices"][0]


def test_a_file_that_is_left_out_is_in_a_view_and_takes_no_patch(make_repo, tmp_path):
    repo = sparse(make_repo, LINKED, "--no-cone", "/*", "!a.md")
    repo.report("view", "skills/s", "--out", str(tmp_path / "view"))
    assert (tmp_path / "view/a.md").read_text() == A
    run = repo.run("update", "skills/s", "-", "--append", "a.md", stdin=INK)
    assert (run.code, "leaves out skills/s/a.md" in run.err) == (2, True)


def test_a_partial_clone_fetches_nothing_and_only_repairs(make_repo, tmp_path):
    broken = {
        "skills/s/a.md": A + SIGNED + "\n## Guides\n\nSee [books](../S/b.md).\n",
        "more/t/SKILL.md": ROOT,
    }
    origin, clone = make_repo(LINKED | broken), Repo(tmp_path / "clone")
    origin.commit()
    origin.git("config", "uploadpack.allowFilter", "true")
    origin.git("clone", "-q", "--sparse", "--filter=blob:none", origin.top.as_uri(), str(clone.top))
    clone.git("sparse-checkout", "set", "skills")
    packs = sorted(os.listdir(clone.top / ".git/objects/pack"))
    assert clone.fix() == {"skills/s/a.md": A + SIGNED + "\n## Guides\n\nSee [books](../s/b.md).\n"}
    report = clone.report("--fix")
    assert "has not fetched docs/bot.md" in report["notices"][0]
    assert [each for each in report["findings"] if each["severity"] == "error"] == []
    clone.git("add", "skills")
    clone.report("--staged", "--fix")
    clone.report("update", "skills/s", "-", "--append", "b.md", stdin=INK)
    assert clone.read("skills/s/b.md") == B + SIGNED + INK
    assert sorted(os.listdir(clone.top / ".git/objects/pack")) == packs


def test_a_link_into_a_submodule_is_judged_only_once_that_is_checked_out(make_repo):
    modules = '[submodule "lib"]\n\tpath = lib\n\turl = ../lib\n'
    repo = make_repo({".gitmodules": modules, "s/SKILL.md": "Read [it](../lib/guide.md).\n"})
    (repo.top / "lib").mkdir()
    assert repo.found() == []
    assert repo.write({"lib/other.md": ""}).found() == ["broken-link s/SKILL.md:5"]


@pytest.fixture(params=["info/exclude", "core.excludesFile", "global", "worktree"])
def ignoring(request, make_repo, tmp_path):
    """`ignoring(files, patterns)` commits the files, and ignores the patterns for this user."""

    def make(files, patterns):
        repo = make_repo(files)
        repo.commit()
        file = repo.top / ".git/info/exclude"
        if request.param == "core.excludesFile":
            file = Path.home() / "my ignores"
            repo.git("config", "core.excludesFile", "~/my ignores")
        elif request.param == "global":
            file = Path(os.environ["XDG_CONFIG_HOME"], "git/ignore")
        elif request.param == "worktree":
            repo.git("worktree", "add", "-q", str(tmp_path / "tree"))
            repo = Repo(tmp_path / "tree")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(patterns)
        return repo

    return make


@pytest.mark.parametrize("pattern", ["references/", "*.md", "/s/", "*", "banners.md"])
def test_no_text_goes_to_a_file_that_git_ignores(ignoring, pattern):
    repo = ignoring(SKILL | {"s/SKILL.md": MARKED, "s/a.md": A + SIGNED}, pattern)
    assert repo.fix()["s/a.md"] == A
    update(repo, INK, "--append", "b.md", "--repack")
    assert "s/" not in repo.git("ls-files", "--others", "--ignored", "--exclude-standard")


def test_nor_does_any_when_a_change_is_fixed(ignoring):
    repo = ignoring(SKILL, "references/").write({"s/SKILL.md": MARKED, "s/a.md": A + SIGNED})
    assert repo.fix("--base", "HEAD") == {"s/a.md": A}


def test_a_skill_that_was_added_by_force_gets_no_new_file(make_repo):
    repo = make_repo(SKILL | {"s/SKILL.md": MARKED})
    repo.commit()
    assert repo.write({".gitignore": "/s/\n"}).fix("s") == {}


def test_a_skill_that_git_ignores_whole_is_fixed_like_any_other(ignoring, make_repo):
    files = SKILL | {"s/SKILL.md": MARKED, "s/a.md": A + SIGNED}
    expected = make_repo(files).fix()
    assert ignoring({}, "s/**\n").write(files).fix() == expected != {}


def test_an_ignored_file_is_no_witness(ignoring, make_repo):
    posters = A.replace("\n\n", "\n\nFirst read [the rules](local.md).\n\n", 1)
    files, local = SKILL | {"s/a.md": posters + INK}, {"s/local.md": "# Rules\n\n" + INK}
    assert ignoring(files, "local.md\n").write(local).fix() == {}
    assert make_repo(files | local, git=False).fix() == {"s/a.md": posters}


def test_a_check_finds_the_same_for_every_user(ignoring, make_repo):
    files = SKILL | {"s/SKILL.md": MARKED, "s/a.md": A + SIGNED + "\nSee [sizes](sizes.md).\n"}
    expected = make_repo(files).findings()
    assert ignoring(files, "*.md\n").findings("--no-cache") == expected != []


def with_secrets(ignoring):
    files = {
        ".gitignore": ".env\n*.log\n/vault/\n",
        "s/SKILL.md": ROOT + "\nRun `run.sh`. See [mine](local.md), [keys](keys.md), `settings`.\n",
        "s/run.sh": ". .env; cat settings.ini token.json\n",
        "s/settings.ini": Link("../.env"),
        "s/keys.md": Link("../vault/keys.md"),
        "s/kept.json": "{}",
    }
    repo = ignoring(SKILL | files, "local.md\n*.json\nmine/\n")
    names = [".env", "s/.env", "s/token.json", "s/local.md", "vault/keys.md", "mine/SKILL.md"]
    return repo.write({name: f"# Notes\n\n{SECRET} {filler('n', 9)}" for name in names})


def contents(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_a_pack_leaves_out_what_git_ignores(ignoring, tmp_path):
    repo = with_secrets(ignoring).write({"s/forced.log": "tracked", "t/SKILL.md": filler("n", 9)})
    repo.git("add", "-f", "s/forced.log")
    Repo.create(repo.top / "inner", {".git/info/exclude": "own.txt\n", "own.txt": SECRET})
    run = repo.run("library", "pack", ".", "--out", str(tmp_path / "pack"))
    assert "s/.env was left out: git ignores it" in run.err
    assert SECRET.encode() not in contents(tmp_path / "pack")
    repo.run("library", "expand", str(tmp_path / "pack"), "--out", str(tmp_path / "back"))
    assert {"s/forced.log", "s/kept.json", "t/SKILL.md"} <= Repo(tmp_path / "back").files().keys()


def test_a_view_leaves_out_what_git_ignores(ignoring, tmp_path):
    report = with_secrets(ignoring).report("view", "s", "--out", str(tmp_path / "view"))
    assert SECRET.encode() not in contents(tmp_path / "view")
    assert "kept.json" in report["files"]
    assert {"s/keys.md", "s/local.md", "s/settings.ini"} <= set(report["lacking"])


def test_a_view_drops_a_file_once_git_ignores_it(make_repo, tmp_path):
    repo = make_repo(SKILL)
    assert "a.md" in repo.report("view", "s", "--out", str(tmp_path / "view"))["files"]
    repo.write({".git/info/exclude": "a.md\n"}).report("view", "s", "--out", str(tmp_path / "view"))
    assert not (tmp_path / "view/a.md").exists()


def test_an_index_leaves_out_what_git_ignores(ignoring, tmp_path):
    repo, index = with_secrets(ignoring), str(tmp_path / "skills.db")
    assert "holds 1 skill," in repo.run("library", "index", ".", "--out", index).out
    assert SECRET not in repo.run("library", "hydrate", index, f"notes {SECRET} posters").out
