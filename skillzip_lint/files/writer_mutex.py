"""One writer at a time in a folder. The system lifts the lock when its process dies."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

if sys.platform == "win32":

    @contextmanager
    def sole_writer(folder: str) -> Iterator[None]:
        import hashlib
        import tempfile

        from filelock import FileLock

        name = hashlib.sha256(os.fsencode(os.path.normcase(folder))).hexdigest()[:24]
        with FileLock(os.path.join(tempfile.gettempdir(), f"skillzip-lint-{name}.lock")):
            yield

else:
    import fcntl

    @contextmanager
    def sole_writer(folder: str) -> Iterator[None]:
        """Locking the folder itself leaves no file, and holds across users and containers."""
        handle = os.open(folder, os.O_RDONLY)
        try:
            try:
                fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                import logging

                logging.getLogger(__name__).warning("Waiting for another skillzip-lint to finish.")
                fcntl.flock(handle, fcntl.LOCK_EX)
            yield
        finally:
            fcntl.flock(handle, fcntl.LOCK_UN)  # a forked worker may hold a copy of the handle
            os.close(handle)
