"""Fixtures for every test. The helpers behind them are in `helpers.py`."""

import itertools
import os

import pytest

from helpers import Repo

OUTSIDE_SETTINGS = ("GIT_", "GITHUB_", "GH_", "OPENAI_", "PRE_COMMIT", "SKILLZIP_", "FORCE_COLOR")
NOBODY_LISTENS = "http://127.0.0.1:9"


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """Nothing of the machine's git config, cache, CI variables or services reaches a test."""
    for name in list(os.environ):
        if name.startswith((*OUTSIDE_SETTINGS, "NO_COLOR")):
            monkeypatch.delenv(name)
    home = tmp_path_factory.mktemp("home")
    settings = {
        "HOME": str(home),
        "XDG_CACHE_HOME": str(home / "cache"),
        "XDG_CONFIG_HOME": str(home / "config"),
        "GIT_CONFIG_NOSYSTEM": "1",
        "GITHUB_API_URL": NOBODY_LISTENS,
        "OPENAI_BASE_URL": NOBODY_LISTENS,
    }
    for role in ("AUTHOR", "COMMITTER"):
        settings |= {f"GIT_{role}_NAME": "Test", f"GIT_{role}_EMAIL": "test@example.invalid"}
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    # Most tests have one small bundle, and should still go through the cache.
    monkeypatch.setattr("skillzip_lint.engine.checking.MIN_CACHED_BYTES", 0)


@pytest.fixture
def make_repo(tmp_path):
    """`make_repo({"pdf/SKILL.md": "# PDF\\n"})` is a new git repository that holds these files."""
    numbers = itertools.count()

    def make(files=None, *, git=True):
        return Repo.create(tmp_path / f"repo{next(numbers) or ''}", files or {}, git=git)

    return make


@pytest.fixture
def removing_from_short_lists(monkeypatch):
    """Lets a test of something else make a removal with any list of two or three rules."""
    monkeypatch.setattr("skillzip_lint.edits.remove.copies.repeated_on_purpose", lambda *_: None)
    monkeypatch.setattr("skillzip_lint.edits.remove.copies.follows_an_exception", lambda *_: None)
    monkeypatch.setattr("skillzip_lint.edits.remove.guarantees.limits_a_rule_of", lambda *_: None)
    passes = "skillzip_lint.edits.remove.removal_rules.passes_an_exception"
    monkeypatch.setattr(passes, lambda *_: False)


@pytest.fixture
def removing_anywhere(monkeypatch, removing_from_short_lists):
    """Removes each copy that has a witness, as the fixes that wrote older locks did."""
    monkeypatch.setattr("skillzip_lint.edits.remove.copies.why_needed", lambda *_: None)
    monkeypatch.setattr("skillzip_lint.edits.remove.copies.other_text", lambda *_: None)
    return monkeypatch
