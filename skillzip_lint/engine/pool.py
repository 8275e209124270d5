"""Running one task for each bundle, on several cores where that pays."""

import gc
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Result = TypeVar("Result")

_START_METHOD = "fork" if sys.platform == "linux" else "spawn"
TRIAL_SECONDS = 0.04
"""Work goes on in this process for so long, to see how much of it there is."""
WORKER_SECONDS = 0.1 if _START_METHOD == "fork" else 0.6
"""With less to do, a worker doesn't earn back its start."""
MANY_ITEMS = 60
"""One among so many is sure to need what `preload` loads."""

_work: Any = None


class Executor(Protocol):
    """Somewhere other than this machine's cores. Its arguments and results are pickled."""

    def map(
        self, task: Callable[[Shared, Item], Result], shared: Shared, items: Sequence[Item]
    ) -> Iterator[Result]: ...


Jobs = int | Executor | None
"""So many processes, or an executor, or as many processes as pay."""


class Pace(NamedTuple):
    jobs: Jobs = None
    progress: Callable[[Iterator[Any], int, str], Iterable[Any]] = lambda results, *_: results
    cache: bool = False


def map_items(
    task: Callable[[Shared, Item], Result],
    shared: Shared,
    items: Sequence[Item],
    jobs: Jobs,
    preload: Callable[[], object] | None = None,
) -> Iterator[Result]:
    """The results, in the order of the items. Workers start once the first show that they pay."""
    if jobs is not None and not isinstance(jobs, int):
        yield from jobs.map(task, shared, items)
        return
    if preload and len(items) >= MANY_ITEMS and _START_METHOD == "fork":
        preload()  # so that all workers share one copy
    spent = slowest = 0.0
    for done, item in enumerate(items):
        left, workers = len(items) - done, jobs or 1
        if not jobs and done > 1 and spent > TRIAL_SECONDS:
            # The slowest item has usually loaded something that the others won't need to.
            seconds = (spent - slowest) / (done - 1) * left
            workers = min(_cores(), int(seconds / WORKER_SECONDS))
        if min(workers, left) > 1:
            yield from _in_workers(task, shared, items[done:], min(workers, left))
            return
        started = time.process_time()
        result = task(shared, item)
        took = time.process_time() - started
        spent, slowest = spent + took, max(slowest, took)
        yield result


def _in_workers(
    task: Callable[[Shared, Item], Result], shared: Shared, items: Sequence[Item], workers: int
) -> Iterator[Result]:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    gc.freeze()  # so that no collection copies the pages that workers share with this process
    context = multiprocessing.get_context(_START_METHOD)
    pool = ProcessPoolExecutor(workers, context, _start_worker, (task, shared, os.getpid()))
    size = max(1, min(4, len(items) // (workers * 16)))
    try:
        yield from pool.map(_run, items, chunksize=size)
    finally:
        pool.shutdown(cancel_futures=True)
        gc.unfreeze()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_worker(task: Any, shared: Any, parent: int) -> None:
    import signal
    import threading

    global _work
    _work = task, shared
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """A worker that outlived a killed run would hold its lock for ever."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def _run(item: Any) -> Any:
    task, shared = _work
    return task(shared, item)
