"""Day 24: the hexagonal floor."""
