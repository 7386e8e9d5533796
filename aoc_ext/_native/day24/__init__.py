"""Day 24. Read blocks.pxd, blocks.pyx, rule.pxd, backends.pyx, then floor.pyx."""
