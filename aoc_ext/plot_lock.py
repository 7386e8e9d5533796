"""The lock that lets one thread at a time import for a plot, or draw one.

Matplotlib has one set of settings for all threads. It also has locks of its own, as every import has, and a child that
was forked while another thread held one would wait for it for ever. So such a child may not plot. A fork never waits
for this lock: Python would drop a Ctrl-C that came during the wait, and the caller may hold a lock that the plot needs.
"""

import os
from _thread import RLock  # importing `threading` would slow every start-up

_lock: RLock | None = RLock()  # None in a child that may not plot


def plot_lock() -> RLock:
    """The lock, for a `with` statement. The thread that holds it may take it again, as from a signal handler."""
    if _lock is None:
        raise RuntimeError(
            "this process cannot plot, since it was forked while another thread was plotting:"
            " use the spawn or forkserver start method"
        )
    return _lock


def _note_fork() -> None:
    """A child that may plot gets a new lock, since it may never return to a plot that its own thread was drawing."""
    global _lock
    is_held_by_another_thread = _lock is None or not _lock.acquire(blocking=False)
    _lock = None if is_held_by_another_thread else RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_note_fork)
