"""Write a floor in the format that a file's extension names."""

from .._native import Floor, Progress
from ..checks import Destination
from . import formats
from .files import replace


def save_floor(floor: Floor, destination: Destination) -> None:
    suffix = formats.check(24, destination)
    if suffix == ".rle":
        from . import rle

        replace(destination, rle.file_chunks(floor))
    elif suffix == ".svg":
        from . import floor_svg

        replace(destination, [floor_svg.draw(floor).encode()])
    elif suffix == ".png":
        from . import floor_raster

        replace(destination, [floor_raster.png(floor)])
    else:
        raise ValueError("a .gif shows many days: write it with animate()")


def animate_floor(floor: Floor, destination: Destination, end: int, progress: Progress) -> None:
    if formats.check(24, destination) != ".gif":
        raise ValueError("an animation's file name must end in .gif")
    from . import floor_raster

    replace(destination, [floor_raster.gif(floor, end, progress)])
