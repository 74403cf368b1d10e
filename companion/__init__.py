"""The games and the referee."""
