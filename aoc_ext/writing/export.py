"""Write a floor in the format that a file's extension names."""

from .._native import Floor, Progress
from . import formats
from .files import Path, replace


def save_floor(floor: Floor, path: Path) -> None:
    suffix = formats.check(24, path)
    if suffix == ".rle":
        from . import rle

        replace(path, rle.file_chunks(floor))
    elif suffix == ".svg":
        from . import floor_svg

        replace(path, [floor_svg.draw(floor).encode()])
    elif suffix == ".png":
        from . import floor_raster

        replace(path, [floor_raster.png(floor)])
    else:
        raise ValueError("a .gif shows many days: write it with animate()")


def animate_floor(floor: Floor, path: Path, end: int, progress: Progress) -> None:
    if formats.check(24, path) != ".gif":
        raise ValueError("an animation's file name must end in .gif")
    from . import floor_raster

    replace(path, [floor_raster.gif(floor, end, progress)])
