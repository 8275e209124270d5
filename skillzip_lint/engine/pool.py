"""Running one task for each bundle, on several cores where that pays."""

import gc
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Result = TypeVar("Result")

MIN_ITEMS_PER_WORKER = 12
"""Fewer don't earn back the start of a process."""

_work: Any = None


def map_items(
    task: Callable[[Shared, Item], Result], shared: Shared, items: Sequence[Item], jobs: int | None
) -> Iterator[Result]:
    """The results, in the order of the items."""
    workers = min(jobs, len(items)) if jobs else min(_cores(), len(items) // MIN_ITEMS_PER_WORKER)
    if workers < 2:
        yield from (task(shared, item) for item in items)
        return
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(workers, context, _start_worker, (task, shared, os.getpid()))
    try:
        yield from pool.map(_run, items, chunksize=max(1, min(8, len(items) // (workers * 16))))
    finally:
        pool.shutdown(cancel_futures=True)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_worker(task: Any, shared: Any, parent: int) -> None:
    import signal
    import threading

    global _work
    _work = task, shared
    gc.freeze()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """A worker that outlived a killed run would hold its lock for ever."""
    import time

    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def _run(item: Any) -> Any:
    task, shared = _work
    return task(shared, item)
