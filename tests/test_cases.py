"""Tables of known answers, from the folder that AOC_EXT_CASES names. Skipped without it."""

import csv
import os
from pathlib import Path

import pytest
from support import assert_refused, cli

from aoc_ext import HexFloor, MemoryGame

CASES = Path(os.environ["AOC_EXT_CASES"]).resolve() if os.environ.get("AOC_EXT_CASES") else None

pytestmark = pytest.mark.skipif(CASES is None, reason="AOC_EXT_CASES is not set")


def table(name):
    if CASES is None:
        return []
    with open(CASES / name, newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    huge = [pytest.mark.huge]
    return [
        pytest.param(row, id=" ".join([*row.values()][:2]), marks=huge if int(row.get("turn", 0)) > 30_000_000 else [])
        for row in rows
    ]


@pytest.mark.parametrize("row", table("day15.tsv"))
def test_day_15(row):
    assert MemoryGame.parse(row["start"]).advance_to(int(row["turn"])) == int(row["number"])


@pytest.mark.parametrize("row", table("day24.tsv"))
def test_day_24(row, backend):
    assert HexFloor.parse((CASES / row["file"]).read_bytes()).advance_to(int(row["day"])) == int(row["black"])


@pytest.mark.parametrize("row", table("inputs.tsv") + table("reported.tsv") + table("misreads.tsv"))
def test_inputs(row):
    """The file is piped, so that its name cannot match."""
    result = cli(row["day"], "--part", 1, "-", input=(CASES / row["file"]).read_bytes(), text=False)
    result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode().replace(os.linesep, "\n")
    if row["part1"]:
        assert result.stdout == row["part1"] + "\n"
    else:
        assert_refused(result, row["error_mentions"])


def test_van_ecks_sequence_is_the_oeis_b_file():
    listed = cli(15, "--list", "--turns", 100_000, input="0").stdout
    assert listed.splitlines() == (CASES / "b181391.txt").read_text().rstrip().splitlines()


def test_the_puzzle_example_resumes_from_day_40(tmp_path):
    assert cli(24, CASES / "day24/example.txt", "--days", 40, "-o", tmp_path / "floor.rle").stdout == "406\n"
    assert cli(24, tmp_path / "floor.rle", "--days", 100).stdout == "2208\n"
