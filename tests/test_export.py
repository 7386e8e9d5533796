import contextlib
import errno
import hashlib
import os
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import (
    COMMAND,
    ENVIRONMENT,
    MOVEMENTS,
    NUMBERS,
    assert_refused,
    cli,
    limited,
    linux_only,
    measures_memory,
    python,
    run,
)

from aoc_ext import HexFloor, MemoryGame
from aoc_ext.cli import main
from aoc_ext.writing import floor_raster, rle

ENDLESS = [24, MOVEMENTS, "--days", "1e9"]  # a refusal that came after the work would never come


def test_a_bad_destination_is_reported_before_the_work(tmp_path):
    assert_refused(cli(*ENDLESS, "-o", tmp_path / "missing/floor.png"), "floor.png", "folder does not exist")
    (tmp_path / "folder.png").mkdir()
    assert_refused(cli(*ENDLESS, "-o", tmp_path / "folder.png"), "not a file")


@linux_only
@pytest.mark.parametrize(("arguments", "name"), [(ENDLESS, "f.rle"), (ENDLESS, "sub/f.gif"), ([15, "0,3,6"], "f.png")])
def test_a_deleted_working_folder_is_a_missing_folder(tmp_path, monkeypatch, capsys, arguments, name):
    monkeypatch.chdir(tmp_path)
    tmp_path.rmdir()
    assert main([*map(str, arguments), "-o", name]) == 1
    assert capsys.readouterr() == ("", f"aoc-ext: {name}: its folder does not exist\n")


@linux_only
def test_a_working_folder_that_is_deleted_during_the_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileNotFoundError, match=r"No such file or directory: 'f\.gif'"):
        HexFloor().animate("f.gif", 1, progress=lambda done, total: shutil.rmtree(tmp_path, ignore_errors=True))


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("f.png", lambda name, move: MemoryGame([0]).plot(name, 30_000, progress=move)),
        ("f.gif", lambda name, move: HexFloor().animate(name, 1, progress=move)),
    ],
)
def test_a_callback_that_changes_the_working_folder_does_not_move_the_file(tmp_path, monkeypatch, name, write):
    other = tmp_path / "other" / name
    other.parent.mkdir()
    other.write_bytes(b"precious")
    monkeypatch.chdir(tmp_path)
    write(name, lambda done, total: os.chdir(other.parent))
    assert other.parent.samefile(".") and other.read_bytes() == b"precious"
    assert (tmp_path / name).stat().st_size


@pytest.mark.parametrize(
    "call", ["MemoryGame([0]).plot('f.svg')", "HexFloor().save('f.rle')", "HexFloor().animate('f.gif')"]
)
def test_the_path_is_resolved_before_the_imports_during_which_another_thread_may_change_folder(tmp_path, call):
    (tmp_path / "other").mkdir()
    code = f"""
import os, sys
from aoc_ext import HexFloor, MemoryGame
other = os.path.abspath("other")
sys.addaudithook(lambda event, arguments: event == "import" and os.chdir(other))
{call}
print(os.path.samefile(".", other), os.listdir())
"""
    assert python(code, cwd=tmp_path) == "True []\n"
    assert len(list(tmp_path.glob("f.*"))) == 1


@pytest.mark.parametrize("name", ["x" * 300, *(["what?", "a|b", "12:30", "a<b"] if sys.platform == "win32" else [])])
def test_an_impossible_name_is_reported_before_the_work(tmp_path, name):
    assert_refused(cli(*ENDLESS, "-o", tmp_path / f"{name}.rle"), f"{name}.rle", "name")
    assert not list(tmp_path.iterdir())


def test_a_drive_that_numbers_every_file_0(tmp_path, monkeypatch, capsys):
    def unnumbered(stat):
        return lambda *arguments, **options: os.stat_result(
            ((status := stat(*arguments, **options))[0], 0, *status[2:])
        )

    source, other = shutil.copy(MOVEMENTS, tmp_path / "input.rle"), tmp_path / "other.rle"
    other.touch()
    monkeypatch.setattr(os, "stat", unnumbered(os.stat))
    monkeypatch.setattr(os, "fstat", unnumbered(os.fstat))
    assert main(["24", str(source), "-o", str(other)]) == 0 and other.stat().st_size
    assert main(["24", str(source), "-o", os.path.join(tmp_path, ".", "input.rle")]) == 1
    assert "is the input" in capsys.readouterr().err
    standard_input = os.dup(0)
    try:
        for output, status in [(other, 0), (source, 1)]:
            with open(source) as file:
                os.dup2(file.fileno(), 0)
            assert main(["24", "-", "-o", str(output)]) == status
    finally:
        os.dup2(standard_input, 0)
        os.close(standard_input)
    assert "is the input" in capsys.readouterr().err and source.read_bytes() == MOVEMENTS.read_bytes()


def test_the_whole_file_is_on_the_disk_before_it_takes_its_name(tmp_path, monkeypatch):
    path, synced = tmp_path / "floor.rle", []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append((os.fstat(descriptor).st_size, path.exists())))
    HexFloor([(0, 0)]).save(path)
    assert synced == [(path.stat().st_size, False)]


@pytest.mark.parametrize("locked", ["folder", "floor.rle"])
def test_a_destination_that_may_not_be_written_is_refused(tmp_path, monkeypatch, locked):
    path = tmp_path / "folder/floor.rle"
    path.parent.mkdir()
    path.write_text("old")
    monkeypatch.setattr(os, "access", lambda name, mode: os.path.basename(name) != locked)  # chmod would not stop root
    with pytest.raises(PermissionError, match=r"floor\.rle"):
        HexFloor().save(path)
    assert path.read_text() == "old"


@pytest.mark.parametrize(
    ("arguments", "name"), [(ENDLESS, "a.png"), (ENDLESS, "a.gif"), ([15, NUMBERS, "--turns", "4e9"], "a.png")]
)
def test_a_missing_extra_is_reported_before_the_work(tmp_path, arguments, name):
    code = "import sys; sys.modules['PIL'] = sys.modules['matplotlib'] = None; import aoc_ext.cli as c; exit(c.main())"
    result = run([sys.executable, "-c", code, *arguments, "-o", tmp_path / name])
    assert_refused(result, "pip install " + {15: "matplotlib`", 24: "pillow`"}[arguments[0]], "pipx", "uvx")


@pytest.mark.parametrize("form", ["--json", "--list"])
@pytest.mark.parametrize(
    ("day", "names"), [(24, ["a.png", "a.gif", "a.rle", "b.GIF", "a.svg", "a.png"]), (15, ["a.png", "b.png"])]
)
def test_every_file_is_written_as_it_would_be_alone(tmp_path, monkeypatch, capsys, day, names, form):
    monkeypatch.chdir(tmp_path)
    command = ["24", str(MOVEMENTS), "--days=3"] if day == 24 else ["15", "0,3,6", "--turns=30000"]
    assert main([*command, form, *(f"-o{name}" for name in names)]) == 0
    printed = capsys.readouterr()
    for name in set(names):
        assert main([*command, form, "-o", f"alone-{name}"]) == 0 and capsys.readouterr() == printed
        assert (tmp_path / name).read_bytes() == (tmp_path / f"alone-{name}").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "suffixes"),
    [
        ([15, "0,3,6", "--turns", 500], "png svg"),
        ([15, "0,3,6", "--turns", 30_000], "png svg"),
        ([24, MOVEMENTS, "--days", 3], "gif png rle svg"),
    ],
)
def test_the_same_command_writes_the_same_bytes(tmp_path, arguments, suffixes):
    names = [f"a.{suffix}" for suffix in suffixes.split()]

    def written(seed):
        environment = ENVIRONMENT | {"PYTHONHASHSEED": seed}
        assert cli(*arguments, *(f"-o{name}" for name in names), cwd=tmp_path, env=environment).returncode == 0
        return [hashlib.sha256((tmp_path / name).read_bytes()).hexdigest() for name in names]

    assert written("1") == written("2")


@pytest.mark.parametrize(("name", "status"), [("missing/b.png", 1), ("b.txt", 2), ("input.rle", 1)])
def test_every_path_is_checked_before_the_work(tmp_path, name, status):
    shutil.copy(MOVEMENTS, tmp_path / "input.rle")
    result = cli(24, "input.rle", "--days", "1e9", "-o", "a.rle", "-o", name, "-o", "c.rle", cwd=tmp_path)
    assert_refused(result, name, status=status)
    assert os.listdir(tmp_path) == ["input.rle"]


@linux_only
def test_two_formats_cannot_share_a_file(tmp_path):
    (tmp_path / "link.svg").symlink_to("floor.rle")
    assert_refused(cli(*ENDLESS, "-o", "floor.rle", "-o", "link.svg", cwd=tmp_path), "link.svg", "same file")


@pytest.mark.parametrize(
    ("error", "words"), [(MemoryError(), "not enough memory"), (RuntimeError("odd"), "odd"), (OSError("full"), "full")]
)
def test_a_failed_file_does_not_stop_the_others(tmp_path, monkeypatch, capsys, error, words):
    def fail(floor):
        raise error

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(floor_raster, "png", fail)
    assert main(["24", str(MOVEMENTS), "--days=1000", "-o", "a.png", "-o", "huge.svg", "-o", "a.rle"]) == 1
    first, second = capsys.readouterr().err.splitlines()
    assert first.startswith("aoc-ext: huge.svg: an SVG of 233,981 tiles") and second == f"aoc-ext: a.png: {words}"
    assert os.listdir() == ["a.rle"] and len(HexFloor.parse((tmp_path / "a.rle").read_bytes())) == 233_981


def test_an_import_of_numpy_that_ends_the_process_costs_no_file_that_needs_none(tmp_path):
    (tmp_path / "numpy.py").write_text("import os; os._exit(9)")
    result = cli(24, MOVEMENTS, "-o", "a.png", "-o", "a.rle", "-o", "a.gif", "-o", "a.svg", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (9, "Part 1: 276\nPart 2: 3773\n")
    assert sorted(path.name for path in tmp_path.glob("a.*")) == ["a.rle", "a.svg"]


NO_BLAS_SETTING = {name: value for name, value in ENVIRONMENT.items() if not name.endswith("_NUM_THREADS")}


@measures_memory
def test_a_picture_is_written_where_no_thread_can_start(tmp_path):
    limits = 'ulimit -s 1900000 || exit 99; ulimit -v 1800000; exec "$@"'  # there is no room for a thread's stack
    result = run(["sh", "-c", limits, "sh", *COMMAND, 24, MOVEMENTS, "-o", "a.png"], cwd=tmp_path, env=NO_BLAS_SETTING)
    if result.returncode == 99:
        pytest.skip("needs a higher limit on the stack")
    assert (result.returncode, os.listdir(tmp_path)) == (0, ["a.png"])


@pytest.mark.parametrize("name", ["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"])
@pytest.mark.parametrize(("value", "expected"), [(None, "None 1"), ("2", "2 2")])
def test_only_the_command_limits_the_threads_of_openblas_and_only_by_default(tmp_path, name, value, expected):
    setting = {name: value} if value else {}
    code = f"""
import os, aoc_ext.cli
aoc_ext.HexFloor().save("a.png")
before = os.environ.get({name!r})
aoc_ext.cli.main(["24", {str(MOVEMENTS)!r}, "-o", "a.png"])
print(before, os.environ.get({name!r}))
"""
    assert python(code, cwd=tmp_path, env=NO_BLAS_SETTING | setting).splitlines()[-1] == expected


def test_ctrl_c_during_an_animation_loses_no_file_of_the_last_day(tmp_path, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(floor_raster, "gif", interrupt)
    names = ["a.GIF", "a.rle", "b.gif", "a.svg", "a.png"]
    assert main(["24", str(MOVEMENTS), "--days=3", *(f"-o{name}" for name in names)]) == 130
    assert sorted(os.listdir()) == ["a.png", "a.rle", "a.svg"]


@linux_only
def test_the_input_is_never_overwritten(tmp_path):
    source = shutil.copy(MOVEMENTS, tmp_path / "floor.rle")
    os.symlink(source, tmp_path / "soft.rle")
    os.link(source, tmp_path / "hard.rle")
    for name in ("floor.rle", "soft.rle", "hard.rle"):
        assert_refused(cli(24, source, "-o", tmp_path / name), "is the input")
    with open(source) as file:
        assert_refused(cli(24, "-o", source, stdin=file), "is the input")
    assert source.read_bytes() == MOVEMENTS.read_bytes()


@linux_only
def test_a_failed_write_leaves_the_old_file_whole(tmp_path):
    (tmp_path / "floor.rle").write_text("old")
    result = cli(24, MOVEMENTS, "-o", tmp_path / "floor.rle", preexec_fn=limited("RLIMIT_FSIZE", 1000))
    assert_refused(result, "floor.rle", "too large", printed="Part 1: 276\nPart 2: 3773\n")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("floor.rle", "old")]


@pytest.mark.parametrize("form", ["--list", "--json"])
def test_a_closed_pipe_does_not_cost_the_file(tmp_path, form):
    reader, writer = os.pipe()
    os.close(reader)
    result = cli(24, MOVEMENTS, form, "-o", tmp_path / "floor.rle", stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (1, "")
    assert HexFloor.parse((tmp_path / "floor.rle").read_bytes()).day == 100


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("device", [None, pytest.param("/dev/full", marks=linux_only)])
def test_a_message_that_cannot_be_printed_costs_no_file(tmp_path, device, unbuffered):
    reader, writer = os.pipe()
    os.close(reader)
    arguments = [24, MOVEMENTS, "--days", 1000, "--list", "-o", "huge.svg", "-o", "huge2.svg", "-o", "floor.rle"]
    with open(writer, "w") as pipe, open(device or os.devnull, "w") as full:
        streams = {"stdout": pipe, "stderr": full if device else pipe}
        result = cli(*arguments, cwd=tmp_path, env=ENVIRONMENT | {"PYTHONUNBUFFERED": unbuffered}, **streams)
    assert result.returncode == 1
    assert HexFloor.parse((tmp_path / "floor.rle").read_bytes()).day == 1000


@linux_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_fatal_signal_leaves_no_temporary_file(tmp_path, name):
    code = f"""
import os, signal
from aoc_ext import HexFloor
signal.signal(signal.{name}, signal.SIG_DFL)
os.fsync = lambda descriptor: os.kill(os.getpid(), signal.{name})
HexFloor().save({str(tmp_path / "floor.rle")!r})
"""
    (tmp_path / "floor.rle").write_text("old")
    assert run([sys.executable, "-c", code]).returncode == -getattr(signal, name)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("floor.rle", "old")]


@pytest.mark.parametrize("handler", [signal.SIG_DFL, signal.SIG_IGN, print])
def test_saving_leaves_the_signal_handler_as_it_was_and_works_on_any_thread(tmp_path, handler):
    previous = signal.signal(signal.SIGTERM, handler)
    HexFloor().save(tmp_path / "main.rle")
    with ThreadPoolExecutor(1) as pool:
        pool.submit(HexFloor().save, tmp_path / "other.rle").result()
    assert signal.signal(signal.SIGTERM, previous) == handler
    assert sorted(os.listdir(tmp_path)) == ["main.rle", "other.rle"]


@pytest.mark.parametrize(
    ("call", "number", "written"),
    [
        ("chmod", errno.EPERM, True),
        ("chmod", errno.ENOTSUP, True),
        ("fsync", errno.EINVAL, True),
        ("fsync", errno.EIO, False),
    ],
)
def test_a_drive_that_refuses_a_side_matter(call, number, written, tmp_path, monkeypatch):
    def refuse(*arguments):
        raise OSError(number, os.strerror(number))

    path = tmp_path / "floor.rle"
    path.write_text("old")
    monkeypatch.setattr(os, call, refuse)
    with contextlib.nullcontext() if written else pytest.raises(OSError):
        HexFloor([(0, 0)]).save(path)
    assert (path.read_text() != "old", os.listdir(tmp_path)) == (written, ["floor.rle"])


@linux_only
def test_replacing_keeps_links_and_permissions(tmp_path):
    target, link = tmp_path / "target.rle", tmp_path / "link.rle"
    target.touch(0o600)
    link.symlink_to(target)
    HexFloor([(0, 0)]).save(link)
    assert link.is_symlink() and target.stat().st_mode & 0o777 == 0o600
    assert target.read_text().endswith("o!\n")


def test_rle_too_large_to_read_back_is_not_written(tmp_path, monkeypatch):
    monkeypatch.setattr(rle, "MAX_INPUT", 20)
    with pytest.raises(ValueError, match="read back"):
        HexFloor([(0, 0)]).save(tmp_path / "floor.rle")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("write", "name", "words"),
    [
        (HexFloor().save, "floor.gif", "animate"),
        (HexFloor().save, "floor", ".png, .svg"),
        (HexFloor().animate, "floor.png", ".gif"),
        (MemoryGame([0]).plot, "plot.rle", ".png, .svg"),
    ],
)
def test_wrong_extensions_from_python(tmp_path, write, name, words):
    with pytest.raises(ValueError, match=words):
        write(tmp_path / name)
    assert not list(tmp_path.iterdir())
