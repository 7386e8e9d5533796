import signal

import pytest
from hypothesis import HealthCheck, settings

from aoc_ext._native import system_memory
from aoc_ext._native.day24.rule import backends

# The back end is the same for every example, so sharing its fixture between them is harmless.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with Ctrl-C ignored
pytest.register_assert_rewrite("support")


@pytest.fixture(params=backends.BACKENDS)
def backend(request):
    """Runs a test on each back end that this CPU has."""
    previous = backends.use_backend(request.param)
    yield request.param
    backends.use_backend(previous)


@pytest.fixture
def check_with(monkeypatch):
    """Gives a function that replaces the check which every large allocation goes through."""
    return lambda require_memory: monkeypatch.setattr(system_memory, "require_memory", require_memory)
