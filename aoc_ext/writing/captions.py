"""The words that name a game or a floor in a picture or a repr."""

from .._native import Floor, Game


def quantity(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def opening(game: Game, shown: int = 10) -> str:
    """The starting numbers, cut short after so many."""
    start = memoryview(game.start).cast("I")
    return ",".join(map(str, start[:shown])) + (",..." if len(start) > shown else "")


def caption(floor: Floor) -> str:
    return f"Day {floor.day:,}: {quantity(floor.count(), 'black tile')}"
