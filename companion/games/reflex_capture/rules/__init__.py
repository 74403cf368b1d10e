"""The rules of the capture game. Pure: no I/O, clock or randomness."""
