"""Frames in, sightings and dice out. Knows no game."""
