"""Run the examples in the README and in docs/."""

import doctest
import os
import re
import shutil
import sys

import pytest
from support import ENVIRONMENT, ROOT, linux_only, run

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
