"""Day 15: the memory game."""
