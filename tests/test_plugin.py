import os
import sysconfig

from support import ENVIRONMENT, MOVEMENT_ANSWERS, MOVEMENTS, linux_only, run

from aoc_ext.plugin import solve_puzzle

NO_NETWORK = """
import sys
def refuse(event, arguments):
    local = event == "socket.connect" and isinstance(arguments[1], str | bytes)  # a socket file, between processes
    if event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.connect") and not local:
        raise RuntimeError("this test must stay offline")
sys.addaudithook(refuse)
"""


def test_other_puzzles_are_declined():
    assert solve_puzzle(year=2020, day=14, data="") == solve_puzzle(year=2021, day=15, data="") == (None, None)


@linux_only
def test_the_real_runner(tmp_path):
    files = {"sitecustomize.py": NO_NETWORK, "token2id.json": '{"dummy": "test.test.0"}'}
    for day, data, answers in [(15, "0,3,6\n", (436, 175594)), (24, MOVEMENTS.read_text(), MOVEMENT_ANSWERS)]:
        files[f"test.test.0/2020_{day}_input.txt"] = data
        files[f"test.test.0/2020_{day}a_answer.txt"], files[f"test.test.0/2020_{day}b_answer.txt"] = map(str, answers)
        files[f"prose/2020_{day}_prose.0.html"] = f"<h2>--- Day {day}: Title ---</h2>"
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    environment = ENVIRONMENT | {
        "AOC_SESSION": "dummy",
        "AOCD_DIR": str(tmp_path),
        "AOCD_CONFIG_DIR": str(tmp_path),
        "PYTHONPATH": os.pathsep.join([str(tmp_path), ENVIRONMENT["PYTHONPATH"]]),
    }
    runner = os.path.join(sysconfig.get_path("scripts"), "aoc")
    result = run([runner, "-p", "aoc_ext", "-y", 2020, "-d", 15, 24, "--no-submit"], env=environment)
    assert result.returncode == 0, result.stdout + result.stderr
    assert result.stdout.count("\u2714") == 4 and "175594" in result.stdout and "3773" in result.stdout
