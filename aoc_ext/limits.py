"""How far a game, a floor and an input may go."""

MAX_TURN = MAX_NUMBER = 4_294_967_295
MAX_DAY = MAX_COORDINATE = 1_000_000_000
MAX_INPUT = 256 << 20
MAX_RUN = 1_000_000  # black tiles in one item of RLE, so that a few bytes cannot ask for gigabytes


def reach(day: int) -> tuple[int, int]:
    """The largest magnitudes of x and y on `day`. A floor may grow past the limit on coordinates, by a tile a day."""
    return MAX_COORDINATE + 2 * day, MAX_COORDINATE + day
