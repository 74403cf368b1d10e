"""The rules of UFO Farmer. Pure: no I/O, clock or randomness."""
