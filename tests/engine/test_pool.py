"""Workers start where they pay, and never change what comes of the work."""

import itertools
import os

import pytest

from skillzip_lint.engine import pool


def with_process(shared, item):
    return shared * item, os.getpid()


@pytest.mark.parametrize(
    ("seconds", "cores", "jobs", "done_here"),
    [(1, 2, None, 2), (0.001, 2, None, 9), (1, 1, None, 9), (1, 2, 1, 9), (0.001, 1, 2, 0)],
)
def test_workers_start_where_they_pay(monkeypatch, seconds, cores, jobs, done_here):
    monkeypatch.setattr(pool, "_cores", lambda: cores)
    monkeypatch.setattr(pool.time, "process_time", itertools.count(0, seconds).__next__)
    results = list(pool.map_items(with_process, 10, range(9), jobs))
    assert [value for value, _ in results] == [10 * item for item in range(9)]
    assert sum(process == os.getpid() for _, process in results) == done_here


@pytest.mark.parametrize(("count", "loads"), [(pool.MANY_ITEMS - 1, 0), (pool.MANY_ITEMS, 1)])
def test_only_many_items_preload(monkeypatch, count, loads):
    monkeypatch.setattr(pool, "_START_METHOD", "fork")
    loaded = []
    list(pool.map_items(with_process, 1, range(count), 1, lambda: loaded.append(1)))
    assert len(loaded) == loads
