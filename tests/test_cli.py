import os
import signal
import subprocess
import sys
import sysconfig
from array import array
from concurrent.futures import ThreadPoolExecutor

import pytest
from reference import after, flipped, spoken
from support import COMMAND, ENVIRONMENT, MOVEMENTS, NUMBERS, assert_refused, cli, limited, linux_only, python, run

import aoc_ext
from aoc_ext import HexFloor
from aoc_ext._native.common.listing import numbered_lines
from aoc_ext.cli import main
from aoc_ext.cli.arguments import parse


@pytest.mark.parametrize(
    ("arguments", "output"),
    [
        ("15", "Part 1: 436\nPart 2: 175594"),
        ("15 - --part 1", "436"),
        ("--part 2 15", "175594"),
        ("15 --turns 2 -", "3"),
        ("15 --turns 2_020", "436"),
        ("15 --turns 2,020", "436"),
        ("15 --turns 2.02e3 --quiet", "436"),
        ("15 --turns 2020.00", "436"),
        ("15 --json", '{"day": 15, "part1": 436, "part2": 175594}'),
        ("15 --json --part 1", '{"day": 15, "part1": 436}'),
        ("15 --json --turns 10", '{"day": 15, "turns": 10, "value": 0}'),
        ("--version", f"aoc-ext {aoc_ext.__version__}"),
    ],
)
def test_day_15_from_a_pipe(arguments, output):
    result = cli(*arguments.split(), input="0,3,6\n")
    assert (result.returncode, result.stdout, result.stderr) == (0, output + "\n", "")


@pytest.mark.parametrize(
    ("arguments", "output"),
    [
        ("", "Part 1: 276\nPart 2: 3773"),
        ("--part 1", "276"),
        ("--days 1e2", "3773"),
        ("--days 0 --json", '{"day": 24, "days": 0, "value": 276}'),
        ("--list --part 1", "0 276"),
    ],
)
def test_day_24_from_a_file(arguments, output):
    result = cli(24, MOVEMENTS, *arguments.split())
    assert (result.returncode, result.stdout, result.stderr) == (0, output + "\n", "")


@pytest.mark.parametrize(("arguments", "turns"), [([], 2020), (["--part", 1], 2020), (["--turns", 140_000], 140_000)])
def test_listing_turns(arguments, turns):
    expected = [f"{turn} {number}" for turn, number in enumerate(spoken([0, 3, 6], turns), 1)]
    assert cli(15, "--list", *arguments, input="0,3,6").stdout.split("\n") == [*expected, ""]


@pytest.mark.parametrize(("code", "digits"), [("I", 9), ("Q", 15)])
def test_listed_numbers_of_every_length(code, digits):
    values = [*range(10_000), *range(0, 10**8, 9973), *(10**n + d for n in range(digits + 1) for d in (-1, 0, 1))]
    for first in (0, 10**8 - 50, 2**32 - 50):
        assert numbered_lines(first, array(code, values)) == "".join(f"{n} {v}\n" for n, v in enumerate(values, first))


def test_listing_days():
    lines = cli(24, MOVEMENTS, "--list").stdout.splitlines()
    black = flipped(MOVEMENTS.read_text().split())
    assert lines[:6] == [f"{day} {len(after(black, day))}" for day in range(6)]
    assert lines[100:] == ["100 3773"]


def test_listing_a_floor_that_dies_out():
    lines = cli(24, "--list", "--days", 140_000, input="e").stdout.splitlines()
    assert lines == [f"{day} {int(day == 0)}" for day in range(140_001)]


def test_a_saved_floor_resumes(tmp_path):
    saved = tmp_path / "floor.rle"
    count = cli(24, MOVEMENTS, "--days", 40, "-o", saved).stdout
    assert cli(24, saved).stdout == f"Part 1: {count}Part 2: 3773\n"
    assert cli(24, saved, "--list", "--days", 40).stdout == f"40 {count}"
    assert_refused(cli(24, saved, "--days", 39), "floor.rle", "day 40")
    cli(24, MOVEMENTS, "--days", 101, "-o", saved)
    assert_refused(cli(24, saved), "day 101", "--days", "--part 1")


@pytest.mark.parametrize(("arguments", "day"), [([], 100), (["--part", 1], 0), (["--list", "--days", 7], 7)])
def test_the_output_file_covers_the_span_asked_for(tmp_path, arguments, day):
    result = cli(24, MOVEMENTS, *arguments, "-o", tmp_path / "floor.RLE")
    floor = HexFloor.parse((tmp_path / "floor.RLE").read_bytes())
    assert (floor.day, len(floor)) == (day, int(result.stdout.split()[-1]))


@pytest.mark.parametrize("name", ["floor.rle", "floor.gif"])  # test_pictures.py has day 15's case
def test_an_output_file_leaves_the_list_whole(tmp_path, name):
    arguments = [24, MOVEMENTS, "--days", 7]
    listed = cli(*arguments, "--list").stdout
    assert listed.count("\n") > 7
    assert cli(*arguments, "--list", "-o", tmp_path / name).stdout == listed
    assert (tmp_path / name).stat().st_size


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "16",
        "15 --part 3",
        "15 --days 5",
        "24 --turns 5",
        "15 --part 1 --turns 5",
        "15 --json --list",
        "15 --turns 0",
        "15 --turns -5",
        "15 --turns 1.5",
        "15 --turns 2.020",
        "15 --turns 1.000.000",
        "15 --turns 1,5",
        "15 --turns 1e-3",
        "15 --turns nan",
        "15 --tur 5",
        "15 -o plot.gif",
        "24 -o floor.txt",
    ],
)
def test_bad_usage(arguments):
    assert_refused(cli(*arguments.split(), input="0,3,6"), "usage:", status=2)


@pytest.mark.parametrize(("day", "option"), [(15, "--turns"), (24, "--days")])
@pytest.mark.parametrize("whole", [1, 30, 100, 999])
def test_a_point_that_may_separate_thousands_is_bad_usage(day, option, whole):
    result = cli(day, option, f"{whole}.000")
    assert_refused(result, "usage:", option, "may separate thousands", f"write {whole}000 ", f"or {whole} ", status=2)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("2020.0", 2020),
        ("2020.000", 2020),
        ("1.000e3", 1000),
        ("1.000e0", 1),
        ("0.000", 0),
        ("010.000", 10),
        ("100.00", 100),
        ("100.0000", 100),
        ("1,000.000", 1000),
        ("1_0.000", 10),
    ],
)
def test_a_count_with_a_point_and_one_meaning(text, count):
    assert parse(["24", "--days", text], stdin_is_terminal=False).step == count


def test_usage_errors_are_escaped():
    result = cli(15, "-", "extra\x1b[31m\rword")
    assert_refused(result, r"extra\x1b[31m\rword", status=2)


def test_help_has_examples():
    assert "aoc-ext 24 movements.txt --days 1000" in cli("--help").stdout


def test_help_says_how_to_paste():
    assert "- also takes typed or pasted input" in " ".join(cli("--help").stdout.split())


def test_limits():
    assert_refused(cli(15, NUMBERS, "--turns", 2**32), "4,294,967,295")
    assert_refused(cli(15, NUMBERS, "--turns", "1e999999999"), "4,294,967,295")
    assert_refused(cli(24, MOVEMENTS, "--days", 10**9 + 1), "1,000,000,000")


def test_bad_input_names_the_file_and_is_escaped(tmp_path):
    (tmp_path / "bad.txt").write_text("e\nee\x1b[31m" + "x" * 5000)
    result = cli(24, "bad.txt", cwd=tmp_path)
    assert_refused(result, "bad.txt: line 2, column 3", r"'\x1b[31mxx")
    assert len(result.stderr) < 200
    assert_refused(cli(15, input=""), "standard input", "empty")


def test_a_pipe_longer_than_one_read():
    assert cli(24, "--part", 1, input="ee\n" * 50_000 + "w\nww\nwww").stdout == "3\n"


def test_a_file_that_grows_while_it_is_read_is_read_whole(tmp_path, monkeypatch, capsys):
    def fstat_and_grow(descriptor):
        status = fstat(descriptor)
        with open(path, "a") as file:
            file.write(",6")
        return status

    path, fstat = tmp_path / "input.txt", os.fstat
    path.write_text("0,3")
    monkeypatch.setattr(os, "fstat", fstat_and_grow)
    assert main(["15", str(path), "--part", "1"]) == 0
    assert capsys.readouterr().out == "436\n"


def test_a_folder_is_not_input(tmp_path):
    assert_refused(cli(15, tmp_path), str(tmp_path), "this is a folder")


@linux_only
def test_unreadable_input(tmp_path):
    assert_refused(cli(15, tmp_path / "no\x1b\nfile"), r"no\x1b\nfile", "no such file")
    assert_refused(cli(24, "/dev/zero"), "/dev/zero", "256 MiB")
    with open(tmp_path / "large", "wb") as file:
        file.truncate(2**28 + 1)
    assert_refused(cli(24, tmp_path / "large"), "256 MiB")
    assert_refused(cli(24, preexec_fn=lambda: os.close(0)), "standard input")


@linux_only
def test_a_terminal_on_standard_input_gets_usage():
    leader, follower = os.openpty()
    assert_refused(
        cli(15, stdin=follower), "usage:", "FILE", "- to type or paste", "Ctrl-D", "Ctrl-Z and Enter", status=2
    )
    os.close(leader)
    os.close(follower)


def pasted(text, day, name="-", options=("--part", 1), mode="icrnl"):
    """The command's result for text that is pasted into a terminal, and ended by one Ctrl-D. All of it must be read."""
    leader, follower = os.openpty()
    subprocess.run(["stty", mode], stdin=follower, check=True)
    with open(leader, "wb") as keyboard, open(follower, "rb", buffering=0) as terminal, ThreadPoolExecutor() as pool:
        result = pool.submit(cli, day, name or os.ttyname(follower), *options, stdin=terminal, timeout=20)
        keyboard.write(text.encode() + b"\x04")
        keyboard.flush()
        result.result()
        os.set_blocking(follower, False)
        assert terminal.read(1) is None
    return result.result()


@linux_only
@pytest.mark.parametrize("typed", ["0,3,6\n", "0\n3\n6\n", "0,3,6".rjust(2046) + "\n"], ids=len)
def test_one_ctrl_d_ends_typed_input(typed):
    assert pasted(typed, 15).stdout == "436\n"


def screen(typed, arguments):
    """What a terminal shows after text is typed into the command. `arguments` may hold the shell's redirections."""
    leader, follower = os.openpty()
    with open(leader, "r+b", buffering=0) as keyboard, open(follower, "r+b", buffering=0) as terminal:
        keyboard.write(typed.encode() + b"\x04\x04")
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
        run(["sh", "-c", f'"$@" {arguments}; echo END', "sh", *COMMAND], timeout=20, **streams)
        shown = b""
        while not shown.endswith(b"END\r\n"):
            shown += keyboard.read(4096)
    return shown.decode().replace("\r\n", "\n").removesuffix("END\n")


@linux_only
@pytest.mark.parametrize("enter", ["", "\n"])
@pytest.mark.parametrize("file", ["-", "/dev/stdin", "- 2>/dev/null", "- 2>&1 | cat", '- <"$(tty)"'])
@pytest.mark.parametrize(("day", "typed", "answer"), [(15, "0,3,6", 436), (24, "e\nee", 2)])
def test_the_answer_stands_on_the_line_after_the_typed_input(day, typed, answer, file, enter):
    assert screen(typed + enter, f"{day} --part 1 {file}") == f"{typed}\n{answer}\n"


@linux_only
@pytest.mark.parametrize("typed", ["", "0,,6", "0" * 2047], ids=len)
def test_a_refusal_stands_on_the_line_after_the_typed_input(typed):
    *above, refusal = screen(typed, "15 -").splitlines()
    assert above == typed.splitlines() and refusal.startswith("aoc-ext: ")


@linux_only
def test_the_end_of_a_typed_line_goes_only_to_the_terminal(tmp_path):
    assert screen("0,3,6", f"15 - --part 1 >'{tmp_path}/out' 2>'{tmp_path}/errors'") == "0,3,6\n"
    assert screen("0,3,6", f"15 - --part 1 <\"$(tty)\" >>'{tmp_path}/out' 2>>'{tmp_path}/errors'") == "0,3,6"
    assert ((tmp_path / "out").read_text(), (tmp_path / "errors").read_text()) == ("436\n436\n", "")


@linux_only
def test_a_file_with_no_final_newline_adds_no_line_to_the_terminal(tmp_path):
    (tmp_path / "input.txt").write_text("0,3,6")
    assert screen("", f"15 '{tmp_path}/input.txt' --part 1") == "436\n"


@linux_only
@pytest.mark.parametrize("name", ["-", "/dev/stdin", None])
@pytest.mark.parametrize(
    ("day", "text", "line", "answer"),
    [
        (15, ",".join(map(str, range(1, 1501))) + "\n", 1, "1774\n"),
        (24, "e" * 5000 + "\n" + "e" * 4095 + "\n", 1, "2\n"),
        (24, "w\n" + "e" * 2047 + "\nww\nwww\n", 2, "4\n"),
    ],
    ids=["list", "walks", "half full"],
)
def test_a_line_that_a_terminal_may_have_cut_is_refused(day, text, line, answer, name):
    assert_refused(pasted(text, day, name), f"line {line} ", "terminal may have cut", "a file or a pipe")
    assert cli(day, "--part", 1, input=text).stdout == answer


@linux_only
@pytest.mark.parametrize("erased", [1, 500])
def test_a_cut_line_is_refused_though_backspace_made_it_shorter(erased):
    text, options = ",".join(map(str, range(1000, 2000))), ("--turns", 5000)
    assert_refused(pasted(text + "7" * erased + "\x7f" * erased + "\n", 15, options=options), "terminal may have cut")
    assert cli(15, *options, input=text).stdout == "882\n"


@linux_only
def test_a_carriage_return_does_not_end_a_terminals_line():
    def paste(text):  # the first Ctrl-D only ends the terminal's line
        return pasted(text + "\x04", 24, mode="-icrnl")

    walks = "".join("e" * steps + "\r" for steps in range(1, 121))
    assert_refused(paste(walks), "terminal may have cut")
    assert cli(24, "--part", 1, input=walks).stdout == "120\n"
    assert paste("e\ree\r").stdout == "2\n"


@linux_only
@pytest.mark.parametrize(("arrived", "later"), [(b"", b"0,3,6"), (b"0,3", b",6")])
def test_a_non_blocking_pipe_gives_an_answer_only_once_it_has_ended(arrived, later):
    reader, writer = os.pipe()
    os.set_blocking(reader, False)
    os.write(writer, arrived)
    assert_refused(cli(15, "--part", 1, stdin=reader), "standard input", "non-blocking", "not ended")
    os.write(writer, arrived + later)
    os.close(writer)
    assert cli(15, "--part", 1, stdin=reader).stdout == "436\n"
    assert not os.get_blocking(reader)  # the parent shares this setting
    os.close(reader)


@linux_only
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_failed_writes(tmp_path, unbuffered):
    options = {"env": ENVIRONMENT | {"PYTHONUNBUFFERED": unbuffered}}
    with open("/dev/full", "w") as full:
        for arguments in ([24, MOVEMENTS], [15, NUMBERS, "--list"], ["--help"]):
            assert_refused(cli(*arguments, stdout=full, **options), "standard output", "no space")
    with open(tmp_path / "out", "w") as file:
        result = cli(15, NUMBERS, "--list", stdout=file, preexec_fn=limited("RLIMIT_FSIZE", 1000), **options)
    assert_refused(result, "too large")
    assert_refused(cli(24, MOVEMENTS, preexec_fn=lambda: os.close(1), **options), "closed")


@pytest.mark.parametrize("arguments", [[15, NUMBERS, "--turns", "1e8"], [24, MOVEMENTS, "--days", "1e9"]])
@pytest.mark.parametrize(
    ("stop", "status"),
    [
        (lambda child: child.stdout.close(), 1),
        pytest.param(lambda child: child.send_signal(signal.SIGINT), 130, marks=linux_only),
    ],
)
def test_a_closed_pipe_or_ctrl_c_stops_a_list_quietly(arguments, stop, status):
    with subprocess.Popen(
        [*COMMAND, *map(str, arguments), "--list"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=ENVIRONMENT,
    ) as child:
        assert child.stdout.readline() in (b"1 8\n", b"0 276\n")
        stop(child)
        errors = child.stderr.read() if child.stdout.closed else child.communicate(timeout=60)[1]
        assert (errors, child.wait(60)) == (b"", status)


def test_a_plain_run_imports_nothing_it_does_not_need():
    code = f"""
import sys
before = set(sys.modules)
from aoc_ext.cli import main
main(["24", {str(MOVEMENTS)!r}])
print(*set(sys.modules) - before)
"""
    loaded = set(python(code).split())
    assert "aoc_ext.cli" in loaded
    assert not loaded & {
        "argparse",
        "json",
        "re",
        "threading",
        "typing",
        "tqdm",
        "numpy",
        "aoc_ext.writing",
        "aoc_ext.reading.decoding",
    }


@pytest.mark.parametrize("setting", ["off", "plain", "portable", "avx2", "avx512", "", "on", "Plain", "OFF", "plain "])
def test_the_setting_chooses_a_back_end(setting):
    code = "from aoc_ext._native.day24.rule.backends import *; print(use_backend('plain'), *BACKENDS)"
    chosen, *available = python(code, env=ENVIRONMENT | {"AOC_EXT_SIMD": setting}).split()
    name = setting.strip().lower()
    assert chosen == ("portable" if name == "off" else name if name in available else available[-1])


@pytest.mark.parametrize("options", [[], ["--list"], ["-o", "f.rle", "-o", "f.svg"]])
def test_no_file_is_opened_in_the_default_encoding(options, tmp_path):
    strict = [sys.executable, "-X", "warn_default_encoding", "-W", "error", "-m", "aoc_ext"]
    result = run([*strict, 24, MOVEMENTS, *options], cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "") and result.stdout.endswith(" 3773\n")


def test_the_script():
    script = os.path.join(sysconfig.get_path("scripts"), "aoc-ext")
    assert run([script, 24, MOVEMENTS, "--part", 2]).stdout == "3773\n"


def test_a_list_in_place_of_the_file(tmp_path):
    assert cli(15, "0,3,6", cwd=tmp_path).stdout == "Part 1: 436\nPart 2: 175594\n"
    assert cli(15, "[1, 3, 2]", "--part", 1, cwd=tmp_path).stdout == "1\n"
    assert_refused(cli(15, "0,,6", cwd=tmp_path), "column 3", "missing")
    assert_refused(cli(15, "0,3\u31646", cwd=tmp_path), "no such file")  # a Hangul filler counts as a letter here
    for day, name in [(15, "15"), (15, "0 3 6"), (15, "1,2.txt"), (15, "1,2 #3"), (15, "1,2/3"), (24, "0,3,6")]:
        assert_refused(cli(day, name, cwd=tmp_path), "no such file")
    (tmp_path / "0,3,6").write_text("1,2,3")
    assert cli(15, "0,3,6", "--part", 1, cwd=tmp_path).stdout == "27\n"


@pytest.mark.parametrize(
    ("before", "after"), [("\u202d", "\u202c"), ("\u2066", "\u2069"), ("\u200b", "\xad")], ids=ascii
)
def test_invisible_marks_in_an_argument_a_pipe_and_a_file(before, after, tmp_path):
    (tmp_path / "input.txt").write_text(f"{before}0,3,6{after}", "utf-8")
    assert cli(15, f"{before}0,3,6{after}", "--part", 1, cwd=tmp_path).stdout == "436\n"
    assert cli(15, "input.txt", "--part", 1, cwd=tmp_path).stdout == "436\n"
    assert cli(24, "--part", 1, input=f"{before}e\nee{after}", encoding="utf-8").stdout == "2\n"
    assert_refused(cli(15, f"{before}7{after}", cwd=tmp_path, errors="replace"), "add a comma: 7,\n")


def test_one_number_in_place_of_the_file_needs_its_comma(tmp_path):
    assert_refused(cli(15, "0", cwd=tmp_path), "no such file", "add a comma: 0,\n")
    assert cli(15, "0,", "--turns", 10, cwd=tmp_path).stdout == "6\n"
    assert "comma" not in cli(24, "0", cwd=tmp_path).stderr
