"""Running one task for each bundle, on several cores where that pays."""

import gc
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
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
USUAL_SECONDS = 0.004
"""What an item takes, on average over many."""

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


class Hints(NamedTuple):
    """What is known of the work beforehand. It never changes a result."""

    seconds: Callable[[Any], float] | None = None
    """A guess at how long an item takes. Of few items, the first say little about the others."""
    preload: Callable[[], object] | None = None
    """Loads something large that one item among many is sure to need."""


NO_HINTS = Hints()


def map_items(
    task: Callable[[Shared, Item], Result],
    shared: Shared,
    items: Sequence[Item],
    jobs: Jobs,
    hints: Hints = NO_HINTS,
) -> Iterator[Result]:
    """The results, in the order of the items."""
    if jobs is not None and not isinstance(jobs, int):
        return jobs.map(task, shared, items)
    if len(items) >= MANY_ITEMS:
        if hints.preload and _START_METHOD == "fork":
            hints.preload()  # so that all workers share one copy
        workers = min(jobs or _workers_for(len(items) * USUAL_SECONDS), len(items))
        if hints.seconds and workers >= _cores() > 1:  # a trial could not ask for more
            return _in_workers(task, shared, items, workers)
    elif hints.seconds and len(items) > 1 and jobs != 1:
        seconds = list(map(hints.seconds, items))
        # No number of workers shortens the longest item.
        ahead = min(sum(seconds), sum(seconds) - max(seconds) + WORKER_SECONDS)
        if (workers := min(jobs or _workers_for(ahead), len(items))) > 1:
            return _longest_first(task, shared, items, seconds, workers)
    return _after_a_trial(task, shared, items, jobs)


def _longest_first(
    task: Callable[[Shared, Item], Result],
    shared: Shared,
    items: Sequence[Item],
    seconds: list[float],
    workers: int,
) -> Iterator[Result]:
    order = sorted(range(len(items)), key=lambda index: -seconds[index])
    results = _in_workers(task, shared, [items[index] for index in order], workers)
    waiting, due = {}, 0
    for index, result in zip(order, results, strict=True):
        waiting[index] = result
        while due in waiting:
            yield waiting.pop(due)
            due += 1


def _after_a_trial(
    task: Callable[[Shared, Item], Result], shared: Shared, items: Sequence[Item], jobs: int | None
) -> Iterator[Result]:
    spent = slowest = 0.0
    for done, item in enumerate(items):
        left, workers = len(items) - done, jobs or 1
        if not jobs and done > 1 and spent > TRIAL_SECONDS:
            # The slowest item has usually loaded something that the others won't need to.
            workers = _workers_for((spent - slowest) / (done - 1) * left)
        if min(workers, left) > 1:
            yield from _in_workers(task, shared, items[done:], min(workers, left))
            return
        started = time.process_time()
        result = _do(task, shared, item, collect=left > 1)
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
    last = -workers * size  # these go one by one, so that all workers end together
    try:
        yield from chain(pool.map(_run, items[:last], chunksize=size), pool.map(_run, items[last:]))
    finally:
        pool.shutdown(cancel_futures=True)
        gc.unfreeze()


def _workers_for(seconds: float) -> int:
    return min(_cores(), int(seconds / WORKER_SECONDS))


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
    return _do(task, shared, item, collect=True)


def _do(
    task: Callable[[Shared, Item], Result], shared: Shared, item: Item, *, collect: bool
) -> Result:
    result = task(shared, item)
    if collect:  # a bundle is cheapest to free while it is still in the processor's cache
        gc.collect(0)
    return result
