"""Day 24. Read blocks.pxd, rule.pxd, days.pyx, then floor.pyx."""
