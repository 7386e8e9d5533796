"""A process that is forked during a plot. Each test has a new process, in which a hang ends with an alarm."""

import os

import pytest
from support import python

pytestmark = pytest.mark.skipif(
    not hasattr(os, "fork") or "AOC_EXT_EMULATED" in os.environ,
    reason="needs fork, and qemu can abort when a child that was forked beside a thread starts one",
)

COMMON = """
import os, signal, sys, threading, time, warnings
from aoc_ext import MemoryGame

signal.alarm(100)
sys.stdout.reconfigure(write_through=False)  # parent and child print at the same time, so a line must be one write
warnings.simplefilter("ignore", DeprecationWarning)  # Python warns of any fork beside a thread
sys.unraisablehook = lambda failure: print(failure.exc_value, flush=True)  # a fork's hooks fail in this way

def plot(name):
    MemoryGame([0]).plot(name, 30_000)
    print(name, "data:image/png;base64" in open(name).read(), flush=True)

def started(name):
    thread = threading.Thread(target=plot, args=[name])
    thread.start()
    return thread

def paused_in_import(module):
    is_importing = threading.Event()

    def pause(event, arguments):
        if event == "import" and arguments[0] == module:
            is_importing.set()
            time.sleep(0.5)

    sys.addaudithook(pause)
    thread = started("parent.svg")
    is_importing.wait()
    return thread

def fork_and_plot(parent=None):
    if child := os.fork():
        if parent:
            parent.join()
        os.waitpid(child, 0)
        return
    signal.alarm(40)
    import matplotlib
    print("inline:", matplotlib.rcParams["svg.image_inline"], flush=True)
    plot("child.svg")
    started("child_thread.svg").join()
    os._exit(0)
"""
PLOTS = ["child.svg True", "child_thread.svg True", "parent.svg True"]


def lines(code, folder):
    return sorted(python(COMMON + code, cwd=folder).splitlines())


def test_a_fork_while_another_thread_draws(tmp_path):
    code = """
import matplotlib.image
matplotlib.rcParams["svg.image_inline"] = False
draw, is_drawing = matplotlib.image.AxesImage.draw, threading.Event()

def pause_and_draw(*arguments):
    is_drawing.set()
    time.sleep(0.2)
    draw(*arguments)

matplotlib.image.AxesImage.draw = pause_and_draw
parent = started("parent.svg")
is_drawing.wait()
fork_and_plot(parent)
"""
    assert lines(code, tmp_path) == sorted([*PLOTS, "inline: False"])


def test_a_fork_while_another_threads_first_plot_imports_matplotlib(tmp_path):
    """The import also takes the lock of `logging`, which a fork must not hold while it waits."""
    code = """
parent = paused_in_import("matplotlib.rcsetup")
fork_and_plot(parent)
"""
    assert lines(code, tmp_path) == sorted([*PLOTS, "inline: True"])


def test_a_fork_that_comes_before_a_first_plot_can_make_it_wait_is_named(tmp_path):
    code = """
parent = paused_in_import("aoc_ext.writing.formats")
if not os.fork():
    signal.alarm(40)
    try:
        plot("child.svg")
    except RuntimeError as error:
        print(error, flush=True)
    os._exit(0)
os.wait()
parent.join()
"""
    assert lines(code, tmp_path) == [
        "parent.svg True",
        "this process was forked as another thread began its first plot: fork earlier or later",
    ]


def test_a_fork_from_the_plotting_thread(tmp_path):
    code = """
import matplotlib.figure
matplotlib.rcParams["svg.image_inline"] = False
savefig = matplotlib.figure.Figure.savefig

def fork_and_save(*arguments, **options):
    matplotlib.figure.Figure.savefig = savefig
    fork_and_plot()
    savefig(*arguments, **options)

matplotlib.figure.Figure.savefig = fork_and_save
plot("parent.svg")
"""
    assert lines(code, tmp_path) == sorted([*PLOTS, "inline: False"])
