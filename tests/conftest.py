import pytest
from hypothesis import HealthCheck, settings

from aoc_ext._native import floor

# The back end is the same for every example, so sharing its fixture between them is harmless.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")
pytest.register_assert_rewrite("support")


@pytest.fixture(params=floor.BACKENDS)
def backend(request):
    """Runs a test on each back end that this CPU has."""
    previous = floor.use_backend(request.param)
    yield request.param
    floor.use_backend(previous)
