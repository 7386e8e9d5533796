"""The floor as SVG. Needs no library."""

from .._native import Floor
from .captions import caption
from .cells import Cells
from .frame import CAPTION_HEIGHT, FONT_SIZE, GROUT, GROUT_FROM, INK, MARK, PAPER, ROW_PITCH, Frame

MAX_TILES = 100_000  # about 10 MB
NOTEBOOK_TILES = 2_000

_RING = '<circle cx="{:.2f}" cy="{:.2f}" r="{:.2f}" fill="none" stroke-width="{:.2f}" stroke="{}"/>'
_DOT = '<circle cx="{:.2f}" cy="{:.2f}" r="{}" stroke="none"/>'
_CORNERS = [(0, -2 / 3), (1, -1 / 3), (1, 1 / 3), (0, 2 / 3), (-1, 1 / 3), (-1, -1 / 3)]  # in doubled coordinates


def draw(floor: Floor) -> str:
    if floor.count() > MAX_TILES:
        raise ValueError(
            f"an SVG of {floor.count():,} tiles would be huge (the limit is {MAX_TILES:,}): a .png scales down"
        )
    frame = Frame([floor.bounds()], 900)
    width, height = frame.width, frame.height + CAPTION_HEIGHT
    outlined = frame.tile_width >= GROUT_FROM
    # Below a pixel wide, an outline in ink is what keeps the tiles visible.
    stroke = GROUT if outlined else INK if frame.tile_width < 1 else "none"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">',
        f'<rect width="{width}" height="{height}" fill="{PAPER}"/>',
        _white_tiles(frame) if outlined else "",
        f'<g fill="{INK}" stroke="{stroke}" stroke-linecap="round">',
        *(_hexagon(frame, x, y) for x, y in sorted(floor.tiles())),
        *(_DOT.format(across, down, dot / 2) for across, down, dot in Cells(frame).shade(floor)[1]),
        "</g>",
        _RING.format(*frame.mark, MARK) if frame.mark else "",
        f'<text x="{width / 2}" y="{height - (CAPTION_HEIGHT - FONT_SIZE) / 2 - 3}" text-anchor="middle"'
        f' font-family="sans-serif" font-size="{FONT_SIZE}" fill="{INK}">{caption(floor)}</text>',
        "</svg>\n",
    ]
    return "\n".join(filter(None, parts))


def _hexagon(frame: Frame, x: int, y: int) -> str:
    points = " ".join("{:.2f},{:.2f}".format(*frame.pixel(x + dx, y + dy)) for dx, dy in _CORNERS)
    return f'<polygon points="{points}"/>'


def _white_tiles(frame: Frame) -> str:
    """The grid, as a pattern one tile wide and two rows high that starts at the centre of a tile."""
    half, third = frame.tile_width / 2, frame.tile_width * ROW_PITCH / 3
    left, top = frame.pixel(2 * round(frame.centre[0] / 2), 2 * round(frame.centre[1] / 2))
    lines = [[(1, 0), (1, 1)], [(0, 4), (0, 2), (1, 1), (2, 2), (2, 4), (1, 5), (0, 4)], [(1, 5), (1, 6)]]
    path = " ".join("M" + " ".join(f"{x * half:.3f},{y * third:.3f}" for x, y in line) for line in lines)
    name = f"grid{left:.2f}-{top:.2f}-{half:.3f}"  # pictures in one notebook share their ids
    return (
        f'<defs><pattern id="{name}" patternUnits="userSpaceOnUse"'
        f' x="{left:.3f}" y="{top:.3f}" width="{2 * half:.5f}" height="{6 * third:.5f}">'
        f'<path d="{path}" fill="none" stroke="{GROUT}"/></pattern></defs>\n'
        f'<rect width="{frame.width}" height="{frame.height}" fill="url(#{name})"/>'
    )
