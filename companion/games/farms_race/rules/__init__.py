"""The rules of Farms Race. Pure: no I/O, clock or randomness."""
