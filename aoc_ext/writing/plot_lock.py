"""One thread at a time imports Matplotlib or draws with it, and a fork waits for that thread.

Matplotlib has one set of settings for all threads. It also has locks of its own, as every import has, and a child that
was forked while another thread held one would wait for it for ever.
"""

# A plot uses `logging`, whose lock a fork also takes. Importing it first makes a fork take that lock after ours.
import logging  # noqa: F401
import os
import threading

lock = threading.RLock()  # a fork from the plotting thread itself takes it a second time


def _renew() -> None:
    global lock
    lock = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=lambda: lock.acquire(), after_in_parent=lambda: lock.release(), after_in_child=_renew)
