"""Journal lines of UFO Farmer, written in short."""

from tests.support import play, start

THREE = ("red", "blue", "green")


def cover(player, ship, animal=None):
    return {"do": "cover", "player": player, "ship": ship, "animal": animal}


def take(player, ship):
    return {"do": "capture", "player": player, "ship": ship}


def reveal(player, animals, **extra):
    return {"do": "reveal", "player": player, "animals": animals.split(), **extra}


def keep(player, animals=""):
    return {"do": "keep", "player": player, "animals": animals.split()}


def revealed(animals):
    return play(start("ufo-farmer"), reveal("red", animals, unwatched=True))
