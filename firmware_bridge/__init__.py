"""Serial bytes in, timed events out. Knows no game."""
