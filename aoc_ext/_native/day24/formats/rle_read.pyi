from ..floor import Floor

RULE: str

def read_runs(floor: Floor | None, text: bytes, at: int, frame: dict[str, int]) -> tuple[int, str] | None: ...
