"""Day 15. Read history.pxd, history.pyx, then game.pyx."""
