"""Running one task for each bundle on a Dask cluster that sees the same files."""

import logging
import os
import pickle
import threading
import uuid
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple

from skillzip_lint import __version__
from skillzip_lint.basics.errors import UsageError
from skillzip_lint.engine.pool import Item, Result, Shared

CONNECT_SECONDS = 10
WORKER_SECONDS = 30
"""How long a run waits on a cluster that has no worker."""
MAX_BATCH = 16
BATCHES_AHEAD = 8
"""For each thread of the cluster. More would only pile up results there."""

_thread = threading.local()


class _Job(NamedTuple):
    key: str
    version: str
    needs: list[str]
    """The paths that a worker must see."""
    work: bytes


class Cluster:
    def __init__(self, client: Any, needs: list[str]) -> None:
        self._client, self._needs = client, needs

    def map(
        self, task: Callable[[Shared, Item], Result], shared: Shared, items: Sequence[Item]
    ) -> Iterator[Result]:
        from distributed import KilledWorker

        if not items:
            return
        try:
            for batch in self._batches(pickle.dumps((task, shared)), items):
                yield from batch
        except KilledWorker as error:
            raise UsageError("the same bundles killed several workers in a row") from error
        except (CancelledError, OSError) as error:
            raise UsageError(f"the run on the cluster broke off: {error}") from error

    def _batches(self, work: bytes, items: Sequence[Any]) -> Iterator[list[Any]]:
        client, threads = self._client, self._threads()
        # A task, since scattered data would be lost with the worker that holds it.
        fields = uuid.uuid4().hex, __version__, self._needs, work
        job = client.submit(_Job, *fields, pure=False)
        size = max(1, min(MAX_BATCH, len(items) // (threads * BATCHES_AHEAD)))
        futures = (
            client.submit(_run, job, pickle.dumps(items[at : at + size]), pure=False)
            for at in range(0, len(items), size)
        )
        running = deque(islice(futures, threads * BATCHES_AHEAD))
        while running:
            try:
                results = running[0].result(timeout=CONNECT_SECONDS)
            except TimeoutError:
                self._threads()
                continue
            running.popleft()
            running.extend(islice(futures, 1))
            yield results

    def _threads(self) -> int:
        try:
            self._client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError as error:
            raise UsageError(f"the cluster had no worker for {WORKER_SECONDS} seconds") from error
        return max(1, sum(self._client.nthreads().values()))


@contextmanager
def connected(address: str, needs: Sequence[str]) -> Iterator[Cluster]:
    try:
        from distributed import Client
    except ImportError as error:
        raise UsageError("--scheduler needs Dask: install the `cluster` extra") from error
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(f"no Dask scheduler answers at {address}: {error}") from error
    with client:
        yield Cluster(client, [os.path.realpath(path) for path in needs])


def _run(job: _Job, batch: bytes) -> list[Any]:
    # A tree remembers what it has listed, so no two threads may share one.
    if getattr(_thread, "key", None) != job.key:
        if job.version != __version__:
            raise UsageError(f"a worker runs skillzip-lint {__version__}, not {job.version}")
        for path in job.needs:
            if not os.path.exists(path):
                raise UsageError(f"a worker can't see {path}: mount it there at the same path")
        _thread.work, _thread.key = pickle.loads(job.work), job.key
    task, shared = _thread.work
    return [task(shared, item) for item in pickle.loads(batch)]
