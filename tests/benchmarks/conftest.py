import pytest


def pytest_addoption(parser):
    parser.addoption("--small", action="store_true", help="run every benchmark at a small size, to check that it works")


@pytest.fixture
def size(request):
    """Picks between a benchmark's full size and its small one."""
    return lambda full, small: small if request.config.getoption("--small") else full


@pytest.fixture
def measure(benchmark):
    """Times `work` in the named group, and checks its result."""

    def run(group, work, expected):
        benchmark.group = group
        assert benchmark(work) == expected

    return run
