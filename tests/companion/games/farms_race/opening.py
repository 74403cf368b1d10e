"""A game of Farms Race, set up for the tests of its pages."""

from tests.companion.games.farms_race.lands import MAPS, PLAYERS, SPECIES, do

OPENING = [do("map", map=MAPS["Clover"])]
STARTS = ("b1", "b5", "e3")
for _player, _species, _home in zip(PLAYERS, SPECIES, STARTS, strict=False):
    OPENING += [
        do("choose", _player, species=_species, mutation="other"),
        do("settle", _player, region=_home),
    ]
OPENING.append(do("take", "green", resource="wood"))


def cards(player, *kinds):
    return [do("set-hand", player, resource=kind, by=1) for kind in kinds]
