from ..floor import Floor

RULE: str

def read_rle_body(floor: Floor | None, text: bytes, at: int, frame: dict[str, int]) -> tuple[int, str] | None: ...
