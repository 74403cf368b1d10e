"""Reads the dice that lie on the table."""

from vision.dice.faces import read_faces
from vision.dice.printed import sorted_out
from vision.pictures import Picture
from vision.sighting import Die


def read_dice(picture: Picture) -> list[Die]:
    """The top face of every real die, from the top of the picture down."""
    return sorted_out(picture, read_faces(picture))[0]
