"""Stopping a write part of the way through."""

import itertools
import os
import signal
import sys

from skillzip_lint.basics.errors import UsageError
from skillzip_lint.files.gitignore import JOURNAL_FOLDER


def writes(event, args):
    if event == "open":
        return bool(args[2] & (os.O_WRONLY | os.O_RDWR)) and JOURNAL_FOLDER in str(args[0])
    return event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod", "os.chown")


def disturbed(action, disturb):
    """Runs `action` in a child, which calls `disturb(number, event, args)` before each write."""
    child = os.fork()
    if child:
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        return {0: "done", 2: "refused", 3: "interrupted", -signal.SIGKILL: "killed"}[code]
    numbers, code = itertools.count(), 1
    sys.addaudithook(lambda *call: writes(*call) and disturb(next(numbers), *call))
    try:
        action()
        code = 0
    except UsageError:
        code = 2
    except KeyboardInterrupt:
        code = 3
    finally:
        os._exit(code)


def kill_at(step):
    return lambda number, *call: number == step and os.kill(os.getpid(), signal.SIGKILL)
