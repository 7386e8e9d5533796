from typing import Literal, TypeAlias

from ..floor import Floor

_Code: TypeAlias = Literal["truncated", "unknown_tag", "bad_count", "long_run", "far_run"]

def read_rle_body(floor: Floor, text: bytes, at: int, layout: dict[str, int]) -> tuple[int, _Code] | None: ...
