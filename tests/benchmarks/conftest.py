import pytest


def pytest_addoption(parser):
    parser.addoption("--small", action="store_true", help="run every benchmark at a small size, to check that it works")


def pytest_configure(config):
    config.addinivalue_line("markers", "sizes(name, full, small): parametrize by size, with other values for --small")


def pytest_generate_tests(metafunc):
    for mark in metafunc.definition.iter_markers("sizes"):
        name, full, small = mark.args
        metafunc.parametrize(name, small if metafunc.config.getoption("--small") else full)


@pytest.fixture
def measure(benchmark):
    """Times `work` in the named group, and checks its result."""

    def run(group, work, expected):
        benchmark.group = group
        assert benchmark(work) == expected

    return run
