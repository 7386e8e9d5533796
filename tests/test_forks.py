"""A process that is forked during a plot. Each test has a new process, in which a hang ends with an alarm."""

import os
import sys

import pytest
from support import run

pytestmark = pytest.mark.skipif(
    not hasattr(os, "fork") or "AOC_EXT_EMULATED" in os.environ,
    reason="needs fork, and qemu can abort when a child that was forked beside a thread starts one",
)

COMMON = """
import os, signal, sys, threading, warnings
from aoc_ext import MemoryGame

signal.alarm(100)
warnings.filterwarnings("ignore", ".*fork", DeprecationWarning)  # Python warns of any fork beside a thread
is_paused, may_go_on = threading.Event(), threading.Event()

def plot(name, progress=None):
    try:
        MemoryGame([0]).plot(name, 30_000, progress=progress)
        print(name, "data:image/png;base64" in open(name).read(), flush=True)
    except RuntimeError as error:
        print(name, error, flush=True)

def started(*arguments):
    thread = threading.Thread(target=plot, args=arguments)
    thread.start()
    return thread

def pause(*arguments):
    if not is_paused.is_set():
        is_paused.set()
        may_go_on.wait()

def on_import(module, action):
    sys.addaudithook(lambda event, arguments: event == "import" and arguments[0] == module and action())

def on_saving(action):
    from matplotlib.figure import Figure

    def act_and_save(*arguments, **options):
        Figure.savefig = savefig
        action()
        savefig(*arguments, **options)

    savefig, Figure.savefig = Figure.savefig, act_and_save

def in_a_child(work):
    if child := os.fork():
        assert os.waitpid(child, 0)[1] == 0
    else:
        signal.alarm(40)
        work()
        os._exit(0)

def plot_on_two_threads():
    plot("child.svg")
    started("child_thread.svg").join()

def beside_a_paused_plot(work, progress=None):
    # The plot goes on only after the work, so a fork that waited for it would hang.
    thread = started("parent.svg", progress)
    is_paused.wait()
    work()
    may_go_on.set()
    thread.join()
"""
PAUSES = {
    "importing our kernel": 'on_import("aoc_ext._native.day15.histogram", pause)',
    "importing our writer": 'on_import("aoc_ext.writing.formats", pause)',
    "importing Matplotlib": 'on_import("matplotlib.rcsetup", pause)',
    "importing while it draws": 'on_import("matplotlib.backends._backend_agg", pause)',
    "drawing": "on_saving(pause)",
}
REFUSAL = (
    "this process cannot plot, since it was forked while another thread was plotting:"
    " use the spawn or forkserver start method"
)
PLOTS = ["child.svg True", "child_thread.svg True", "parent.svg True"]


@pytest.fixture
def lines(tmp_path):
    """Gives the lines that a script prints. It must succeed, and write nothing to standard error."""

    def printed(code):
        (tmp_path / "script.py").write_text(COMMON + code)
        result = run([sys.executable, "script.py"], cwd=tmp_path)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout.splitlines()

    return printed


@pytest.fixture(scope="module", autouse=True)
def font_list():
    """Matplotlib may write to standard error while it first lists the fonts."""
    import matplotlib.font_manager  # noqa: F401


@pytest.mark.parametrize("moment", PAUSES)
def test_a_child_forked_during_another_threads_plot_is_refused_and_a_later_one_is_not(lines, moment):
    code = f"""
{PAUSES[moment]}
beside_a_paused_plot(lambda: in_a_child(plot_on_two_threads))
in_a_child(lambda: plot("later.svg"))
"""
    assert lines(code) == [f"child.svg {REFUSAL}", f"child_thread.svg {REFUSAL}", "parent.svg True", "later.svg True"]


def test_the_child_of_a_refused_child_is_refused(lines):
    code = """
on_saving(pause)
beside_a_paused_plot(lambda: in_a_child(lambda: in_a_child(lambda: plot("grandchild.svg"))))
"""
    assert lines(code) == [f"grandchild.svg {REFUSAL}", "parent.svg True"]


@pytest.mark.parametrize(
    "code",
    [
        "beside_a_paused_plot(lambda: in_a_child(plot_on_two_threads), progress=pause)",
        "plot('parent.svg', lambda done, total: in_a_child(plot_on_two_threads))",
        "on_saving(lambda: in_a_child(plot_on_two_threads)); plot('parent.svg')",
    ],
    ids=["while another thread counts turns", "from a progress callback", "from the thread that draws"],
)
def test_any_other_child_can_plot(lines, code):
    assert lines(code) == PLOTS


@pytest.mark.parametrize("module", ["aoc_ext.writing.formats", "matplotlib"])
def test_a_child_can_plot_after_ctrl_c_stopped_the_first_plots_imports(lines, module):
    code = f"""
signals = [signal.SIGINT]
on_import({module!r}, lambda: signals and signal.raise_signal(signals.pop()))
try:
    plot("stopped.svg")
except KeyboardInterrupt:
    in_a_child(plot_on_two_threads)
plot("parent.svg")
"""
    assert lines(code) == PLOTS


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_is_not_lost_by_starting_a_process_during_a_plot(lines, name):
    code = f"""
import multiprocessing, time

def start_a_process():
    try:
        signal.signal(signal.{name}, signal.default_int_handler)
        threading.Timer(0.5, signal.pthread_kill, [threading.get_ident(), signal.{name}]).start()
        multiprocessing.get_context("fork").Process().start()
        time.sleep(30)
    except KeyboardInterrupt:
        print("interrupted", flush=True)

on_saving(pause)
beside_a_paused_plot(start_a_process)
"""
    assert lines(code) == ["interrupted", "parent.svg True"]


def test_a_fork_under_a_lock_that_the_plot_needs_does_not_deadlock(lines):
    """`dictConfig` holds the lock of `logging` while it calls a factory, and importing Matplotlib takes that lock."""
    code = """
import logging.config

def handler():
    may_go_on.set()
    in_a_child(lambda: print("child", flush=True))
    return logging.NullHandler()

on_import("matplotlib.rcsetup", pause)
beside_a_paused_plot(lambda: logging.config.dictConfig({"version": 1, "handlers": {"mine": {"()": handler}}}))
"""
    assert lines(code) == ["child", "parent.svg True"]


@pytest.mark.parametrize("method", ["spawn", "forkserver", "fork"])
def test_the_way_out_that_the_refusal_names(lines, method):
    """Each pool is made before its plot. One forks at its first `submit`, and the other when it replaces a worker."""
    code = f"""
import multiprocessing
from concurrent.futures import ProcessPoolExecutor

def plot_in_a_new_worker():
    pool.map(abs, [1, 2], chunksize=1)
    pool.apply(plot, ["worker.svg"])

if __name__ == "__main__":
    context = multiprocessing.get_context({method!r})
    with ProcessPoolExecutor(1, context) as executor:
        on_saving(pause)
        beside_a_paused_plot(lambda: executor.submit(plot, "child.svg").result())
    with context.Pool(2, maxtasksperchild=1) as pool:
        on_saving(plot_in_a_new_worker)
        plot("main.svg")
"""
    outcome = REFUSAL if method == "fork" else True
    assert lines(code) == [f"child.svg {outcome}", "parent.svg True", f"worker.svg {outcome}", "main.svg True"]
