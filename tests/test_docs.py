"""Run the examples in the README and in docs/."""

import doctest
import os
import re
import shutil
import sys

import pytest
from reference import after, destination, flipped, spoken
from support import ENVIRONMENT, MOVEMENTS, ROOT, linux_only, run

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language):
    found = {page.name: re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8")) for page in PAGES}
    return [pytest.param("".join(texts), id=name) for name, texts in found.items() if texts]


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "tests/data", tmp_path / "tests/data")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("session", blocks("pycon"))
def test_python_examples(session, checkout):
    results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(session, {}, "examples", None, 0))
    assert results.attempted and not results.failed


def test_the_recipe_for_finding_a_bug_tells_right_solutions_from_wrong_ones():
    section = (ROOT / "docs/python-api.md").read_text("utf-8").split("## Find the bug")[1].split("\n## ")[0]
    recipe = {}
    for example in doctest.DocTestParser().get_examples(section):
        exec(example.source, recipe)
    wrong_turn, wrong_walk, wrong_day = (recipe[f"first_wrong_{step}"] for step in ("turn", "walk", "day"))
    numbers, text = spoken([0, 3, 6], 2020), MOVEMENTS.read_text()
    assert wrong_turn(numbers, [0, 3, 6]) == wrong_walk(destination, text) == "no difference"
    assert wrong_turn(numbers[:-1], [0, 3, 6]) == "turn 2020: None, but it should be 436"
    assert wrong_turn(map(str, numbers), [0, 3, 6]) == "turn 1: '0', but it should be 0"
    assert wrong_day(flipped(text.split()), lambda black: after(black, 1), text) == "no difference"
    added = set(map(destination, text.split()))
    assert wrong_day(added, lambda black: after(black, 1), text).startswith("day 0: missing [], extra [(")


@linux_only
@pytest.mark.parametrize("session", blocks("console"))
def test_shell_examples(session, checkout):
    environment = ENVIRONMENT | {"PATH": os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])}
    examples = re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n)*)", session)
    assert examples
    for command, output in examples:
        assert run(["sh", "-c", f"({command}) 2>&1"], env=environment).stdout == output, command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
