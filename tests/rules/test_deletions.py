"""A plain check asks git which files were deleted since the last commit."""

import pytest

FILES = {
    "skills/pdf/SKILL.md": "The sizes are in `sizes.toml`.\n",
    "skills/pdf/sizes.toml": "",
    "skills/zip/SKILL.md": "The sizes are in `sizes.toml`.\n",
}
GONE = {"skills/pdf/sizes.toml": None}
DEAD = ["broken-path skills/pdf/SKILL.md:5"]


@pytest.fixture
def repo(make_repo):
    repo = make_repo(FILES)
    repo.commit()
    return repo


@pytest.mark.parametrize("args", [(), ("--no-cache",), ("--jobs=2",), ("--fix",), ("skills/pdf",)])
@pytest.mark.parametrize("is_staged", [False, True])
def test_a_deletion_counts_staged_or_not(repo, args, is_staged):
    repo.write(GONE)
    if is_staged:
        repo.git("add", "-A")
    assert repo.found(*args) == DEAD


def test_the_cache_follows_git(repo):
    assert repo.found() == []
    assert repo.write(GONE).found() == repo.found() == DEAD
    repo.commit()
    assert repo.found() == []
    repo.git("reset", "-q", "HEAD~1")
    assert repo.found() == DEAD
    repo.git("checkout", ".")
    assert repo.found() == []


def test_a_folder_whose_name_looks_like_a_pattern(make_repo):
    repo = make_repo({f":[a]*/{path}": text for path, text in FILES.items()})
    repo.commit()
    repo.write({":[a]*/skills/pdf/sizes.toml": None})
    assert repo.found() == ["broken-path :[a]*/skills/pdf/SKILL.md:5"]


def test_it_needs_neither_git_nor_a_commit(repo, make_repo):
    without_git = repo.write(GONE).spawn(env={"PATH": ""})
    unborn = make_repo(FILES).write(GONE).spawn()
    assert [(done.code, done.err) for done in (without_git, unborn)] == [(0, "")] * 2


def test_the_repositorys_config_starts_no_program(repo):
    repo.git("config", "core.fsmonitor", "touch started; false")
    repo.git("config", "filter.any.clean", "touch started; cat")
    repo.write({".gitattributes": "* filter=any\n", **GONE})
    assert repo.found() == DEAD
    assert not (repo.top / "started").exists()
