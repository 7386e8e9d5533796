import math
import pickle
import sys

import pytest
from support import MOVEMENTS, NUMBERS, assert_refused, measures_memory, python, run

from aoc_ext import HexFloor, solve
from aoc_ext._native import system_memory
from aoc_ext._native.day24.formats.rle_write import concatenate

MIB = 2**20


def fake_system(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return system_memory.headrooms(str(root))


def peak_growth(work, setup="", **options):
    """By how many MiB a new process's peak memory rises during `work`."""
    code = f"""
from pathlib import Path
from aoc_ext import *
{setup}
peak = lambda: int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
before = peak()
{work}
print((peak() - before) / 1024)
"""
    return float(python(code, **options))


def with_room(mebibytes, code):
    """`code`, limited to so much more address space than Python has by then. That varies by build, up to a GiB."""
    return f"""
import resource, aoc_ext.cli.arguments
from pathlib import Path
from aoc_ext import *
limit = int(Path("/proc/self/status").read_text().split("VmSize:")[1].split()[0]) * 1024 + {mebibytes * MIB}
resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
{code}
"""


def cli_with_room(mebibytes, *arguments):
    return run([sys.executable, "-c", with_room(mebibytes, "raise SystemExit(aoc_ext.cli.main())"), *arguments])


def test_a_system_that_reports_nothing(tmp_path):
    assert fake_system(tmp_path, {}) == []


def test_available_memory_and_address_space(tmp_path):
    files = {
        "proc/meminfo": "MemTotal:  900 kB\nMemAvailable:     500 kB\n",
        "proc/self/limits": "Max address space         4096       unlimited            bytes\n",
        "proc/self/status": "VmSize:\t       3 kB\n",
    }
    assert fake_system(tmp_path, files) == [(512_000, "the system"), (1024, "RLIMIT_AS")]


def test_cgroup_v2_counts_ancestors_and_reclaimable_cache(tmp_path):
    files = {
        "proc/self/cgroup": "0::/outer/inner\n",
        "sys/fs/cgroup/outer/memory.max": "1000\n",
        "sys/fs/cgroup/outer/memory.current": "700\n",
        "sys/fs/cgroup/outer/memory.stat": "active_file 5\ninactive_file 200\n",
        "sys/fs/cgroup/outer/inner/memory.max": "max\n",
    }
    assert fake_system(tmp_path, files) == [(505, "the cgroup limit")]


def test_a_game_fits_in_a_cgroup_v2_that_is_full_of_reclaimable_slab(tmp_path, monkeypatch):
    files = {
        "proc/self/cgroup": "0::/\n",
        "sys/fs/cgroup/memory.max": f"{512 * MIB}\n",
        "sys/fs/cgroup/memory.current": f"{475 * MIB}\n",
        "sys/fs/cgroup/memory.stat": f"slab_reclaimable {455 * MIB}\nslab_unreclaimable {MIB}\nslab {456 * MIB}\n",
    }
    rooms = fake_system(tmp_path, files)
    monkeypatch.setattr(system_memory, "headrooms", lambda: rooms)
    assert solve(15, "0,3,6") == (436, 175594)
    assert rooms == [(492 * MIB, "the cgroup limit")]


def test_cgroup_v1_in_a_container_that_sees_only_its_own_group(tmp_path):
    files = {
        "proc/self/cgroup": "5:cpu:/other\n4:memory,hugetlb:/docker/abc\n",
        "sys/fs/cgroup/memory/memory.limit_in_bytes": "1000\n",
        "sys/fs/cgroup/memory/memory.usage_in_bytes": "400\n",
    }
    assert fake_system(tmp_path, files) == [(600, "the cgroup limit")]


def test_cgroup_v1_that_is_full_of_cache(tmp_path):
    files = {
        "proc/self/cgroup": "4:memory:/\n",
        "sys/fs/cgroup/memory/memory.limit_in_bytes": "1000\n",
        "sys/fs/cgroup/memory/memory.usage_in_bytes": "1000\n",
        "sys/fs/cgroup/memory/memory.stat": "active_file 1\ntotal_inactive_file 20\ntotal_active_file 900\n",
    }
    assert fake_system(tmp_path, files) == [(920, "the cgroup limit")]


def test_the_tightest_limit_is_named(monkeypatch):
    monkeypatch.setattr(system_memory, "headrooms", lambda: [(90 * MIB, "the system"), (50 * MIB, "the cgroup limit")])
    system_memory.require_memory(50 * MIB)
    with pytest.raises(MemoryError, match="60 MiB needed, but the cgroup limit leaves 50 MiB"):
        system_memory.require_memory(60 * MIB)


@pytest.mark.parametrize(("size", "room"), [(4 * MIB + 2, 4 * MIB + 1), (5 * MIB, 5 * MIB - 1)])
def test_what_is_needed_is_always_shown_as_more_than_what_is_left(monkeypatch, size, room):
    monkeypatch.setattr(system_memory, "headrooms", lambda: [(room, "RLIMIT_AS")])
    with pytest.raises(MemoryError, match="5 MiB needed, but RLIMIT_AS leaves 4 MiB"):
        system_memory.require_memory(size)


@measures_memory
def test_a_game_that_cannot_fit_is_refused():
    result = cli_with_room(300, 15, NUMBERS, "--turns", "1e9")
    assert_refused(result, "not enough memory", "MiB", "RLIMIT_AS")


@measures_memory
def test_a_floor_that_outgrows_memory_fails_cleanly():
    result = cli_with_room(20, 24, MOVEMENTS, "--days", "1e6")
    assert_refused(result, "not enough memory", "MiB")


@measures_memory
def test_an_allocation_that_fails_despite_the_check_leaves_the_game_valid():
    code = """
from aoc_ext._native import Game, system_memory
system_memory.require_memory = lambda size: None
game = Game(bytes(4))
game.advance_to(3, None)
try:
    game.advance_to(10**9, None)
except MemoryError as error:
    print("MiB" in str(error), game.take(6).tolist())
"""
    assert python(with_room(300, code)) == "True [0, 2, 0, 2, 2, 1]\n"


@measures_memory
@pytest.mark.parametrize(
    ("work", "most"),
    [
        ("MemoryGame([0, 3, 6]).advance_to(2020)", 1),
        ("solve(15, '0,3,6')", 52),
        ("game = MemoryGame([0, 3, 6]); game.advance_to(30_000_000); next(game); game.take(500_000)", 56),
        ("HexFloor((1000 * (i % 300), 1000 * (i // 300)) for i in range(100_000)).step()", 200),
        ("HexFloor([(-10**9, 0), (2 - 10**9, 0), (0, 10**9), (2, 10**9)]).advance_to(100)", 1),
    ],
)
def test_peak_memory(work, most):
    assert peak_growth(work) < most


READ_INPUT = "from aoc_ext.cli.options import Options; from aoc_ext.cli.input_file import read_input"


@measures_memory
def test_input_that_arrives_a_line_at_a_time_costs_only_its_bytes():
    """This kind of socket keeps its messages apart, however busy the machine is. A pipe may join them."""
    setup = f"""{READ_INPUT}
import os, socket
reader, writer = socket.socketpair(type=socket.SOCK_SEQPACKET)
if os.fork() == 0:
    reader.close()
    for _ in range(200_000):
        writer.send(b"ee\\n")
    os._exit(0)
writer.close()
os.dup2(reader.fileno(), 0)
"""
    assert peak_growth("assert read_input(Options()) == b'ee\\n' * 200_000", setup) < 4


@measures_memory
def test_a_large_file_is_held_once(tmp_path):
    (tmp_path / "walks.txt").write_bytes(b"eee\n" * 8 * MIB)
    with open(tmp_path / "walks.txt", "rb") as file:
        assert peak_growth(f"assert len(read_input(Options())) == {32 * MIB}", READ_INPUT, stdin=file) < 34


SOLID = "x = 0, y = 0, rule = B2/S12H\n" + "1000000o$" * 400 + "!"  # 80 MiB of blocks


@measures_memory
@pytest.mark.parametrize("work", ["floor.to_rle()", "pickle.dumps(floor)", "floor.save('floor.rle')"])
def test_writing_rle_takes_little_memory(work, tmp_path):
    assert peak_growth(work, f"import pickle; floor = HexFloor.parse({SOLID!r})", cwd=tmp_path) < 10


@pytest.fixture(scope="module")
def many_blocks():
    return HexFloor.parse("x = 0, y = 0, rule = B2/S12H\n" + "1000000o80$" * 8 + "!")


@pytest.mark.parametrize("write", [HexFloor.to_rle, pickle.dumps, lambda floor: floor.save("floor.rle")])
def test_writing_rle_goes_through_the_memory_check(write, many_blocks, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(system_memory, "headrooms", lambda: [(MIB, "the system")])
    with pytest.raises(MemoryError, match="the system leaves 1 MiB"):
        write(many_blocks)


def test_pickling_asks_for_room_to_copy_the_text(monkeypatch):
    floor = HexFloor.parse("x = 0, y = 0, rule = B2/S12H\n" + ("ob" * 30_000 + "$") * 80 + "!")
    monkeypatch.setattr(system_memory, "headrooms", lambda: [(MIB, "the system")])
    assert len(floor.to_rle()) > 4 * MIB  # it grows by steps that are too small to be checked
    with pytest.raises(MemoryError, match="5 MiB needed"):
        pickle.dumps(floor)


def test_text_goes_through_the_memory_check(check_with):
    sizes = []
    check_with(sizes.append)
    assert concatenate([b"a" * MIB] * 100) == "a" * 100 * MIB
    assert 60 * MIB < sum(sizes) < 120 * MIB


@measures_memory
@pytest.mark.parametrize(
    "work",
    [
        "len(HexFloor.parse('x = 0, y = 0, rule = B2/S12H\\n' + '1000000o80$' * 8 + '!')) // 48",
        "len(HexFloor((96 * i, 0) for i in range(166_666)))",  # a block at a time
    ],
)
def test_a_floor_that_fits_is_not_refused(work):
    """Its tables take 141 MiB."""
    assert python(with_room(160, f"print({work})")) == "166666\n"


@pytest.mark.parametrize(
    ("body", "blocks"),
    [
        ("960000o80$" * 50, 20_000 * 50),
        ("960000o$" * 160, 20_000 * 2),  # rows that share their blocks
        ("".join(f"{960_000 * row + 48}b960000o$" for row in range(50)), 20_000 * 50),  # and rows that do not
        (("o95b" * 60_000 + "$") * 5, 60_000),
        ("2o45b2o47b" * 30_000, 60_000),  # runs that start in a counted block, and end one tile past it
        (
            "".join(f"{47 * row + 1}b960000o960000o$" for row in range(80)),
            40_078,
        ),  # ends at every place in a group of columns
    ],
    ids=["apart", "stacked", "stairs", "dots", "across edges", "slanted"],
)
def test_rle_that_cannot_fit_is_refused_before_any_of_it_is_built(body, blocks, monkeypatch):
    monkeypatch.setattr(system_memory, "headrooms", lambda: [(20 * MIB, "the system")])
    with pytest.raises(MemoryError, match=f" {math.ceil(blocks * 768 / MIB):,} MiB needed"):
        HexFloor.parse(f"x = 0, y = 0, rule = B2/S12H\n{body}!")


def test_rle_far_past_any_memory_is_refused_before_all_of_it_is_counted(monkeypatch):
    monkeypatch.setattr(system_memory, "headrooms", lambda: [(20 * MIB, "the system")])
    with pytest.raises(MemoryError):
        HexFloor.parse("x = 0, y = 0, rule = B2/S12H\n" + "1000000o80$" * 4000 + "?")
