"""The rules of Ovni. Pure: no I/O, clock or randomness."""
