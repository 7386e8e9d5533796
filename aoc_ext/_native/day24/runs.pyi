from typing_extensions import disjoint_base

from .floor import Floor

RULE: str

def read_runs(floor: Floor | None, text: bytes, at: int, frame: dict[str, int]) -> tuple[int, str] | None: ...
def write_runs(pieces: list[tuple[int, int, int]], left: int, top: int) -> list[str]: ...

@disjoint_base
class Writer: ...
