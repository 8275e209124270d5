"""Hints decide where work is done, and never what comes of it."""

import os

import pytest

from skillzip_lint.engine import pool
from skillzip_lint.engine.pool import Hints, map_items


def with_process(shared, item):
    return shared * item, os.getpid()


@pytest.mark.parametrize(
    ("seconds", "jobs", "in_workers"),
    [
        ([1, 5, 2, 4, 3], None, True),
        ([1, 5, 2, 4, 3], 1, False),
        ([0.001, 0.005, 0.002], None, False),
        ([0.001, 0.005, 0.002], 2, True),
        ([0.001, 50, 0.002], None, False),
        ([50], 2, False),
    ],
)
def test_workers_start_at_once_where_they_pay(monkeypatch, seconds, jobs, in_workers):
    monkeypatch.setattr(pool, "_cores", lambda: 2)
    items = range(len(seconds))
    results = list(map_items(with_process, 10, items, jobs, Hints(seconds.__getitem__)))
    assert [value for value, _ in results] == [10 * item for item in items]
    assert {process != os.getpid() for _, process in results} == {in_workers}


@pytest.mark.parametrize(
    ("cores", "jobs", "in_workers"), [(2, None, True), (2, 1, False), (1, None, False)]
)
def test_many_bundles_need_no_trial(monkeypatch, cores, jobs, in_workers):
    monkeypatch.setattr(pool, "_cores", lambda: cores)
    items = range(pool.MANY_ITEMS)
    results = list(map_items(with_process, 10, items, jobs, Hints(lambda item: 1)))
    assert [value for value, _ in results] == [10 * item for item in items]
    assert {process != os.getpid() for _, process in results} == {in_workers}
