from ..floor import Floor

_Cells = list[tuple[int, int]]

def shade_cells(floor: Floor, grid: dict[str, int], paper: int, ink: int) -> tuple[bytes, _Cells, _Cells]: ...
