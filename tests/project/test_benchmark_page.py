"""The figures in the docs are those of the stored results."""

import json
from importlib import import_module

import pytest

from helpers import PROJECT


@pytest.mark.parametrize(
    "name", ["speed", "scale", "scale-split", "splitting", "savings", "replay"]
)
def test_the_tables_match_the_stored_results(name, monkeypatch):
    monkeypatch.syspath_prepend(PROJECT)
    page = import_module("benchmarks.page")
    stored = page.RESULTS / f"{name}.json"
    lay_out = page.PARTS.get(name) or import_module(f"benchmarks.{name}").lay_out
    parts = lay_out(json.loads(stored.read_text(encoding="utf-8")))
    docs = "".join(path.read_text(encoding="utf-8") for path in page.PAGES)
    assert [key for key, text in parts.items() if text not in docs] == []
