"""Copies of the process, which put other cores to work on Python code."""

import os
import signal
import sys
import threading
import warnings
from contextlib import suppress

_is_allowed = False
_copies: set[int] = set()


def allow_copies(is_wanted: bool = True) -> None:
    """For the command line, since a library should not start processes unasked.

    Only on Linux is a copy of a process safe to use.
    """
    global _is_allowed
    _is_allowed = is_wanted and sys.platform == "linux"


def may_copy_process() -> bool:
    """Beside a worker thread run others, whose locks would never be released in the copy."""
    return _is_allowed and threading.current_thread() is threading.main_thread()


def has_copies() -> bool:
    return bool(_copies)


def copy_process() -> int:
    """The copy's number, or 0 in the copy, which must leave by `os._exit`."""
    # The other threads are numpy's and the progress bar's, and a copy needs none of their locks.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        process = os.fork()
    _copies.add(process)
    return process


def end_process(process: int) -> None:
    _copies.discard(process)
    with suppress(OSError):
        os.kill(process, signal.SIGKILL)
        os.waitpid(process, 0)
